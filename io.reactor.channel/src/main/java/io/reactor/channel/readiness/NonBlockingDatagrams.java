package io.reactor.channel.readiness;

import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.channel.Datagram;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;

/** A UDP socket. */
public interface NonBlockingDatagrams extends PollableSocket {
    /** More than any datagram holds, so that none is ever cut. */
    int RECEIVE_BYTES = 64 << 10;

    /** Makes one call, and gives what it gets to the receiver. Returns whether more may be waiting. */
    boolean receive(Receiver receiver) throws IOException;

    /**
     * Sends from the front of the array, whose contents are lendable {@link ContiguousBuffer}s.
     *
     * @return how many were sent, zero if there is no room
     * @throws java.net.PortUnreachableException if an earlier datagram was refused, in which case none was sent
     * @throws IOException if the first cannot be sent
     */
    int send(Datagram[] datagrams, int count) throws IOException;

    void setMembership(InetAddress group, NetworkInterface through, boolean member) throws IOException;

    /** Takes bytes that are valid only during the call. */
    interface Receiver {
        /** The bytes are one or more datagrams of this size, of which the last may be shorter. */
        void received(MemorySegment bytes, int datagramBytes, InetSocketAddress sender);
    }
}
