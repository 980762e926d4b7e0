package io.reactor.channel.internal;

import io.reactor.base.Future;
import io.reactor.base.Promise;
import io.reactor.base.internal.Handles;
import io.reactor.base.internal.Logs;
import io.reactor.base.internal.Ownership;
import io.reactor.buffer.Buffer;
import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.channel.Channel;
import io.reactor.channel.Datagram;
import io.reactor.channel.DatagramChannel;
import io.reactor.channel.EventLoop;
import io.reactor.channel.spi.Endpoint;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.channels.ClosedChannelException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The channel, with what only UDP has. */
public final class DefaultDatagramChannel extends DefaultChannel implements DatagramChannel {
    private static final VarHandle CONTENT_MARK =
            Handles.field(MethodHandles.lookup(), Datagram.class, "contentMark", int.class);

    private final AtomicLong failures = new AtomicLong();

    private DefaultDatagramChannel(EventLoop loop, ChannelSpec spec) {
        super(loop, spec, null, new Unhandled() {
            private long errors;

            // Any peer can cause these, so the log grows only with the logarithm of their number.
            @Override
            public void error(DefaultChannel channel, Throwable cause) {
                if (Long.bitCount(++errors) == 1) {
                    Logs.of(Unhandled.class).warn("No handler of {} took error number {}", channel, errors, cause);
                }
            }
        });
    }

    @SuppressWarnings("unchecked") // The future's value is the channel.
    public static Future<DatagramChannel> open(
            EventLoop loop, ChannelSpec spec, @Nullable InetSocketAddress local, @Nullable InetSocketAddress remote) {
        var channel = new DefaultDatagramChannel(loop, spec);
        Future<? extends Channel> opened = channel.open(spec, promise -> {
            if (remote != null) {
                channel.pipeline.tail.connect(remote, local, promise);
            } else {
                channel.pipeline.tail.bind(Objects.requireNonNull(local), promise);
            }
        });
        return (Future<DatagramChannel>) opened;
    }

    @Override
    public InetSocketAddress localAddress() {
        return (InetSocketAddress) super.localAddress();
    }

    @Override
    public @Nullable InetSocketAddress remoteAddress() {
        return (InetSocketAddress) super.remoteAddress();
    }

    @Override
    public Future<Channel> join(InetAddress group, NetworkInterface through) {
        return setMembership(group, through, true);
    }

    @Override
    public Future<Channel> leave(InetAddress group, NetworkInterface through) {
        return setMembership(group, through, false);
    }

    @Override
    public long failedDatagrams() {
        return failures.get();
    }

    @Override
    void countFailedDatagram() {
        failures.incrementAndGet();
    }

    /** Takes the message, and returns a datagram of the queue's own whose content the kernel may be given. */
    Datagram prepare(Object message) {
        try {
            InetSocketAddress connected = remoteAddress();
            if (message instanceof Datagram datagram) {
                InetSocketAddress peer = Addresses.asDestination(datagram.peer());
                if (connected != null && !connected.equals(peer)) {
                    throw new IllegalArgumentException(this + " cannot send to " + Addresses.format(peer));
                }
                Buffer content = datagram.content();
                boolean kept = Ownership.mark(content) != (int) CONTENT_MARK.get(datagram);
                return Datagram.of(lendable(content, kept), peer);
            }
            if (message instanceof Buffer content && connected != null) {
                return Datagram.of(lendable(content, false), connected);
            }
            throw new IllegalArgumentException("A UDP socket takes Datagrams, or Buffers once it is connected, not a "
                    + message.getClass().getName());
        } finally {
            Ownership.discard(message);
        }
    }

    private Buffer lendable(Buffer content, boolean keptByWriter) {
        int length = content.readableBytes();
        if (content instanceof ContiguousBuffer whole && whole.isLendable()) {
            return keptByWriter ? whole.readSlice(length) : whole.moveReadable();
        }
        try (Buffer copy = allocator().allocate(length)) {
            return copy.writeBytes(content).share();
        }
    }

    private Future<Channel> setMembership(InetAddress group, NetworkInterface through, boolean member) {
        if (!group.isMulticastAddress()) {
            throw new IllegalArgumentException(group + " is not a multicast address");
        }
        Objects.requireNonNull(through, "through");
        Promise<Channel> promise = newPromise();
        onLoop(promise, () -> {
            Endpoint endpoint = lifecycle.connection();
            try {
                if (endpoint == null) {
                    throw new ClosedChannelException();
                }
                endpoint.setMembership(group, through, member);
                promise.trySuccess(this);
            } catch (SocketException e) {
                promise.tryFailure(new SocketException(
                        "Cannot " + (member ? "join " : "leave ") + group.getHostAddress() + " on " + through.getName()
                                + ": " + e.getMessage(),
                        e));
            } catch (IOException e) {
                promise.tryFailure(e);
            }
        });
        return promise;
    }
}
