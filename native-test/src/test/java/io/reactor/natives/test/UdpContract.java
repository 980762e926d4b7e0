package io.reactor.natives.test;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import io.reactor.base.Future;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.Datagram;
import io.reactor.channel.DatagramBootstrap;
import io.reactor.channel.DatagramChannel;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** What the tests of UDP share. */
abstract class UdpContract extends Contract {
    /** Enough for any burst of these tests, so that the system drops none of it. */
    private static final int ROOMY_BYTES = 2 * MIB;

    final DatagramBootstrap udp(ChannelHandler... handlers) {
        return new DatagramBootstrap(loops)
                .option(ChannelOption.SO_RCVBUF, ROOMY_BYTES)
                .pipeline(pipeline -> pipeline.addLast(handlers));
    }

    final DatagramChannel bound(ChannelHandler... handlers) throws Exception {
        return done(udp(handlers).bind(ANY_PORT));
    }

    final UdpPeer udpPeer() throws IOException {
        return udpPeer(ANY_PORT);
    }

    final UdpPeer udpPeer(InetSocketAddress local) throws IOException {
        DatagramSocket socket = closeLater(new DatagramSocket(local));
        socket.setSoTimeout((int) PATIENCE.toMillis());
        socket.setReceiveBufferSize(ROOMY_BYTES);
        return new UdpPeer(socket);
    }

    final Datagram datagram(byte[] bytes, InetSocketAddress peer) {
        return Datagram.of(allocator.copyOf(bytes), peer);
    }

    /** Writes them all in one task, so that they are sent as a batch. */
    final List<Future<Channel>> burst(Channel sender, List<Datagram> datagrams) throws Exception {
        return done(loops.submit(
                () -> datagrams.stream().map(sender::writeWithFuture).toList()));
    }

    final void burst(Channel sender, List<byte[]> payloads, InetSocketAddress peer) throws Exception {
        for (Future<Channel> sent : burst(
                sender, payloads.stream().map(bytes -> datagram(bytes, peer)).toList())) {
            done(sent);
        }
    }

    /** Returns payloads that differ from each other. */
    static List<byte[]> payloads(int count, int length) {
        var random = new Random(length);
        return Stream.generate(() -> new byte[length])
                .limit(count)
                .peek(random::nextBytes)
                .toList();
    }

    static InetSocketAddress addressOf(Channel channel) {
        return (InetSocketAddress) channel.localAddress();
    }

    static InetSocketAddress at(String literal, int port) {
        return new InetSocketAddress(InetAddress.ofLiteral(literal), port);
    }

    /** A blocking JDK socket. */
    record UdpPeer(DatagramSocket socket) {
        InetSocketAddress address() {
            return (InetSocketAddress) socket.getLocalSocketAddress();
        }

        void send(byte[] bytes, SocketAddress to) throws IOException {
            socket.setSendBufferSize(128 * KIB);
            socket.send(new DatagramPacket(bytes, bytes.length, to));
        }

        /** Returns the sender. */
        SocketAddress expect(byte[] bytes) throws IOException {
            var packet = new DatagramPacket(new byte[64 * KIB], 64 * KIB);
            socket.receive(packet);
            assertArrayEquals(bytes, Arrays.copyOf(packet.getData(), packet.getLength()));
            return packet.getSocketAddress();
        }

        void expect(List<byte[]> payloads) throws IOException {
            for (byte[] bytes : payloads) {
                expect(bytes);
            }
        }

        void expectEcho(byte[] bytes, SocketAddress server) throws IOException {
            send(bytes, server);
            assertEquals(server, expect(bytes));
        }
    }

    /** Notes datagrams as well. */
    static class Mailbox extends Recorder {
        final BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();

        @Override
        public final void channelRead(ChannelHandlerContext ctx, Object message) throws Exception {
            try (var datagram = (Datagram) message) {
                arrivals.add(new Arrival(datagram.content().toByteArray(), datagram.peer()));
            }
            afterRead(ctx);
        }

        /** Returns the sender. */
        final InetSocketAddress expect(byte[] bytes) throws InterruptedException {
            Arrival next = arrivals.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            assertNotNull(next, () -> "No datagram arrived. Errors: " + errors);
            assertArrayEquals(bytes, next.bytes);
            return next.sender;
        }

        final void expect(List<byte[]> payloads) throws InterruptedException {
            for (byte[] bytes : payloads) {
                expect(bytes);
            }
        }

        @SuppressWarnings("ArrayRecordComponent") // Never compared.
        record Arrival(byte[] bytes, InetSocketAddress sender) {}
    }
}
