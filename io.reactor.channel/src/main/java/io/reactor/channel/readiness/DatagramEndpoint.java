package io.reactor.channel.readiness;

import io.reactor.base.internal.Ownership;
import io.reactor.buffer.MemoryLimitException;
import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.Datagram;
import io.reactor.channel.internal.Addresses;
import io.reactor.channel.spi.SendQueue;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.PortUnreachableException;
import java.net.SocketAddress;
import java.net.SocketException;
import java.util.HashSet;
import java.util.Set;

/** A UDP socket. Datagrams arrive whole in scratch memory, and are copied to buffers of their own size. */
final class DatagramEndpoint extends PolledEndpoint<NonBlockingDatagrams> implements NonBlockingDatagrams.Receiver {
    private static final int RECEIVES_PER_TURN = 16;

    private final Set<Membership> memberships = new HashSet<>();
    private int maxBytes = ChannelOption.MAX_DATAGRAM_BYTES.defaultValue();

    DatagramEndpoint(ReadinessDriver driver, NonBlockingDatagrams socket) {
        super(socket);
        this.driver = driver;
    }

    @Override
    public <T> void setOption(ChannelOption<T> option, T value) throws IOException {
        if (option == ChannelOption.MAX_DATAGRAM_BYTES) {
            maxBytes = (Integer) value;
        } else {
            super.setOption(option, value);
        }
    }

    @Override
    public void listen(SocketAddress local, int backlog) throws IOException {
        socket.bind(local);
    }

    @Override
    public void setMembership(InetAddress group, NetworkInterface through, boolean member) throws IOException {
        if (group instanceof Inet6Address
                && ((InetSocketAddress) socket.localAddress()).getAddress() instanceof Inet4Address) {
            throw new SocketException("an IPv4 socket cannot be in an IPv6 group");
        }
        var membership = new Membership(group, through.getName());
        if (member == memberships.contains(membership)) {
            throw new SocketException(member ? "it is a member already" : "it is not a member");
        }
        socket.setMembership(group, through, member);
        if (member) {
            memberships.add(membership);
        } else {
            memberships.remove(membership);
        }
    }

    @Override
    public long probe() {
        return 0;
    }

    @Override
    public void shutdownOutput() {
        // UDP has no way to tell the peer.
    }

    @Override
    public void received(MemorySegment bytes, int datagramBytes, InetSocketAddress sender) {
        SocketAddress only = socket.remoteAddress();
        if (only != null && !only.equals(sender)) {
            // It arrived between binding and connecting.
            return;
        }
        long offset = 0;
        do {
            int length = (int) Math.min(datagramBytes, bytes.byteSize() - offset);
            deliver(bytes, offset, length, sender);
            offset += length;
        } while (offset < bytes.byteSize());
    }

    @Override
    boolean finishConnect() {
        return true;
    }

    @Override
    void receiveBatch() {
        for (int i = 0; i < RECEIVES_PER_TURN && readable && receiveWanted; i++) {
            try {
                readable = socket.receive(this);
            } catch (PortUnreachableException e) {
                results.datagramLost(refusal());
            } catch (IOException e) {
                results.datagramLost(e);
            }
        }
        results.receiveBatchEnded();
    }

    @Override
    boolean sendOnce(SendQueue queue) {
        Datagram[] batch = driver.datagrams;
        int sent;
        try {
            sent = socket.send(batch, queue.peek(batch));
        } catch (PortUnreachableException e) {
            results.earlierDatagramRefused(refusal());
            return true;
        } catch (IOException e) {
            String failed = "Cannot send " + batch[0].content().readableBytes() + " bytes to "
                    + Addresses.format(batch[0].peer()) + ": " + e.getMessage();
            results.datagramNotSent(new SocketException(failed, e));
            return true;
        }
        for (int i = 0; i < sent; i++) {
            Ownership.discard(queue.poll());
        }
        return sent > 0;
    }

    private PortUnreachableException refusal() {
        return new PortUnreachableException("Nothing listens at " + Addresses.format(socket.remoteAddress()));
    }

    private void deliver(MemorySegment bytes, long offset, int length, InetSocketAddress sender) {
        if (length > maxBytes) {
            results.datagramLost(new SocketException("Dropped a datagram of " + length + " bytes from "
                    + Addresses.format(sender) + ": " + ChannelOption.MAX_DATAGRAM_BYTES + " is " + maxBytes));
            return;
        }
        ContiguousBuffer content;
        try {
            content = (ContiguousBuffer) allocator.allocate(length);
        } catch (MemoryLimitException e) {
            results.datagramLost(e);
            return;
        }
        MemorySegment.copy(bytes, offset, content.writableSegment(), 0, length);
        content.advanceWriter(length);
        results.received(Datagram.of(content, sender));
    }

    private record Membership(InetAddress group, String interfaceName) {}
}
