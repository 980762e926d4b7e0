package io.reactor.channel;

import io.reactor.base.Future;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import org.jspecify.annotations.Nullable;

/**
 * A UDP socket. It reads {@link Datagram}s and writes them; a connected one also writes plain buffers. An error fails the
 * one datagram, and the channel stays open.
 */
public interface DatagramChannel extends Channel {
    @Override
    InetSocketAddress localAddress();

    /** Returns the peer of a connected socket, or else null. */
    @Override
    @Nullable
    InetSocketAddress remoteAddress();

    /** Receives what is sent to the multicast group on this interface. */
    Future<Channel> join(InetAddress group, NetworkInterface through);

    /** Undoes {@link #join}. */
    Future<Channel> leave(InetAddress group, NetworkInterface through);

    /** Returns how many datagrams could not be sent or received. */
    long failedDatagrams();
}
