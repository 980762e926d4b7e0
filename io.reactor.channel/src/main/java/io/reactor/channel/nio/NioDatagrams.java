package io.reactor.channel.nio;

import io.reactor.base.internal.FastThreadLocal;
import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.channel.Datagram;
import io.reactor.channel.readiness.NonBlockingDatagrams;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.ProtocolFamily;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.MembershipKey;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A JDK datagram channel. */
final class NioDatagrams extends NioHandle implements NonBlockingDatagrams {
    private static final FastThreadLocal<MemorySegment> SCRATCH =
            new FastThreadLocal<>(() -> Arena.ofAuto().allocate(RECEIVE_BYTES));

    private static final List<SocketOption<?>> MULTICAST_OPTIONS = List.of(
            StandardSocketOptions.IP_MULTICAST_IF,
            StandardSocketOptions.IP_MULTICAST_TTL,
            StandardSocketOptions.IP_MULTICAST_LOOP);

    private final DatagramChannel datagrams;
    private final Map<List<Object>, MembershipKey> memberships = new HashMap<>();

    private NioDatagrams(DatagramChannel channel, ProtocolFamily family) throws IOException {
        super(channel, family);
        datagrams = channel;
    }

    static NioDatagrams open(SocketAddress address) throws IOException {
        try {
            return new NioDatagrams(DatagramChannel.open(familyOf(address)), familyOf(address));
        } catch (UnsupportedOperationException e) {
            throw new SocketException(e.getMessage(), e);
        }
    }

    @Override
    public boolean connect(SocketAddress address) throws IOException {
        remote = address;
        datagrams.connect(address);
        return true;
    }

    @Override
    public boolean receive(Receiver receiver) throws IOException {
        MemorySegment scratch = SCRATCH.get();
        ByteBuffer view = scratch.asByteBuffer();
        var sender = (InetSocketAddress) datagrams.receive(view);
        if (sender != null) {
            receiver.received(scratch.asSlice(0, view.position()), view.position(), sender);
        }
        return sender != null;
    }

    @Override
    public int send(Datagram[] batch, int count) throws IOException {
        int sent = sendOne(batch[0]);
        try {
            // A connected socket may report an earlier datagram's error, once, so its errors must not be put off.
            while (remote == null && sent > 0 && sent < count && sendOne(batch[sent]) == 1) {
                sent++;
            }
        } catch (IOException e) {
            // That datagram is first in the next call, and fails there.
        }
        return sent;
    }

    private int sendOne(Datagram datagram) throws IOException {
        ByteBuffer content =
                ((ContiguousBuffer) datagram.content()).readableSegment().asByteBuffer();
        try {
            if (remote != null && !content.hasRemaining()) {
                sendEmptyFromTwin(datagram.peer());
                return 1;
            }
            // The JDK gives zero both for no room and for an empty datagram, which is therefore taken as sent.
            datagrams.send(content, datagram.peer());
            return content.hasRemaining() ? 0 : 1;
        } catch (UnsupportedAddressTypeException e) {
            throw new SocketException("an IPv4 socket cannot reach an IPv6 address", e);
        }
    }

    @Override
    public void setMembership(InetAddress group, NetworkInterface through, boolean member) throws IOException {
        List<Object> key = List.of(group, through.getName());
        try {
            if (member) {
                memberships.put(key, datagrams.join(group, through));
            } else {
                Objects.requireNonNull(memberships.remove(key)).drop();
            }
        } catch (IllegalArgumentException e) {
            throw new SocketException(e.getMessage(), e);
        }
    }

    /**
     * The JDK skips an empty write on a connected channel, and reconnecting would throw input away. So an unconnected
     * socket shares the address for this one call. The peer's datagrams still go to the connected one.
     */
    private void sendEmptyFromTwin(InetSocketAddress peer) throws IOException {
        boolean shared = datagrams.getOption(StandardSocketOptions.SO_REUSEADDR);
        try (var twin = DatagramChannel.open(family)) {
            datagrams.setOption(StandardSocketOptions.SO_REUSEADDR, true);
            copy(StandardSocketOptions.SO_REUSEADDR, twin);
            copy(StandardSocketOptions.SO_BROADCAST, twin);
            if (peer.getAddress().isMulticastAddress()) {
                for (SocketOption<?> option : MULTICAST_OPTIONS) {
                    copy(option, twin);
                }
            }
            twin.configureBlocking(false);
            twin.bind(datagrams.getLocalAddress()).send(ByteBuffer.allocate(0), peer);
        } finally {
            datagrams.setOption(StandardSocketOptions.SO_REUSEADDR, shared);
        }
    }

    private <T> void copy(SocketOption<T> option, DatagramChannel twin) throws IOException {
        T value = datagrams.getOption(option);
        if (value != null) {
            twin.setOption(option, value);
        }
    }
}
