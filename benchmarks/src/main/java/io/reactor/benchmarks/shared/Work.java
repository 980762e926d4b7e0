package io.reactor.benchmarks.shared;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;

/** What both sides' programs and their loads agree on. */
public final class Work {
    /** The body of a small HTTP response. */
    public static final String GREETING = "Hello, World!";

    /** How many copies of a datagram a burst server sends back. */
    public static final int BURST = 32;

    public static final int BROADCAST_BYTES = 64;
    public static final int LARGE_BODY_BYTES = 1 << 20;

    /** Where a server binds. */
    public static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    private Work() {}

    public static byte[] largeBody() {
        return Payloads.randomBytes(0, LARGE_BODY_BYTES);
    }

    /** A server of several protocols has one port, and a loopback address for each: frames, HTTP, WebSocket. */
    public static InetSocketAddress protocolAddress(int protocol, SocketAddress first) {
        return new InetSocketAddress("127.0.0." + (1 + protocol), ((InetSocketAddress) first).getPort());
    }
}
