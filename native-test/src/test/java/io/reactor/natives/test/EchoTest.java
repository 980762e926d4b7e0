package io.reactor.natives.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import io.reactor.buffer.Buffer;
import io.reactor.buffer.BufferAllocator;
import io.reactor.channel.Channel;
import io.reactor.channel.EventLoop;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.ServerBootstrap;
import io.reactor.codec.DelimitedFrames;
import io.reactor.codec.LengthFrames;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bytes arrive whole and in order, whatever their size, memory, framing, address family or loop settings. */
class EchoTest extends Contract {
    private static final List<Integer> SIZES =
            List.of(1, 255, KIB, KIB + 1, 2 * KIB, 32 * KIB, 64 * KIB + 1, MIB + 7, 16 * MIB);

    @Test
    void serverEchoesEverySize() throws Exception {
        Peer peer = accept(ECHO).peer();
        for (int size : SIZES) {
            peer.expectEcho(noise(size));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"native", "heap", "array", "direct", "segment", "composite"})
    void clientSendsEveryKindOfBuffer(String kind) throws Exception {
        Connection connection = connect(client());
        try (var heap = BufferAllocator.builder()
                .heap()
                .leakCheck(BufferAllocator.LeakCheck.EXACT)
                .build()) {
            for (int size : SIZES) {
                byte[] bytes = noise(size);
                Future<Channel> written = connection.channel().writeWithFuture(buffer(kind, bytes, heap));
                connection.peer().expect(bytes);
                done(written);
            }
        }
    }

    @Test
    void mixedWritesKeepTheirOrderThroughAFullSocket() throws Exception {
        Connection connection = accept();
        var expected = new ByteArrayOutputStream();
        var random = new Random(1);
        List<String> kinds = List.of("native", "array", "segment", "composite");
        onLoop(loops, () -> {
            for (int i = 0; i < 1500; i++) {
                byte[] bytes = noise(random.nextInt(1 << random.nextInt(18)));
                expected.writeBytes(bytes);
                connection.channel().write(buffer(kinds.get(random.nextInt(kinds.size())), bytes, allocator));
            }
            connection.channel().close();
        });
        connection.peer().expect(expected.toByteArray());
        connection.peer().expectEnd();
    }

    @Test
    void lengthFramesOfEverySize() throws Exception {
        Peer peer = accept(LengthFrames.int32(), ECHO).peer();
        var stream = new ByteArrayOutputStream();
        for (int size : SIZES) {
            stream.writeBytes(ByteBuffer.allocate(4).putInt(size).array());
            stream.writeBytes(noise(size));
        }
        peer.expectEcho(stream.toByteArray());
        peer.expectEcho(new byte[400]);
    }

    @Test
    void linesOfEverySize() throws Exception {
        Peer peer =
                accept(DelimitedFrames.of(16 * MIB, new byte[] {'\n'}), ECHO).peer();
        for (int size : SIZES) {
            peer.expectEcho(("x".repeat(size) + "\n").getBytes(UTF_8));
        }
    }

    @Test
    void anOversizedFrameEndsOnlyItsConnection() throws Exception {
        Channel listener = listen(server().childPipeline(pipeline -> pipeline.addLast(LengthFrames.int32(), ECHO)));
        Peer good = dial(listener);
        Peer bad = dial(listener);
        bad.send(new byte[] {127, 0, 0, 0});
        bad.expectEnd();
        good.expectEcho(new byte[] {0, 0, 0, 1, 42});
    }

    @Test
    void ourClientAndServerDoNotDeadlockOnALargeEcho() throws Exception {
        var recorder = new Recorder();
        byte[] bytes = noise(FLOOD_BYTES);
        done(client(recorder).connect(echoServer(loops).localAddress())).write(Buffer.wrap(bytes));
        recorder.awaitBytes(bytes.length);
        assertArrayEquals(bytes, recorder.input.toByteArray());
    }

    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1", "::1"})
    void bothEndsKnowBothAddresses(String host) throws Exception {
        if (host.contains(":")) {
            Platform.requireIpv6();
        }
        var accepted = new CompletableFuture<Channel>();
        Channel listener = done(server(ECHO)
                .childPipeline(pipeline -> accepted.complete(pipeline.channel()))
                .bind(host, 0));
        Channel client = done(client().connect(host, portOf(listener.localAddress())));
        Channel child = done(accepted);
        done(client.close());
        done(child.closeFuture());

        assertEquals(InetAddress.ofLiteral(host), ((InetSocketAddress) listener.localAddress()).getAddress());
        assertNull(listener.remoteAddress());
        assertEquals(listener.localAddress(), client.remoteAddress());
        assertEquals(listener.localAddress(), child.localAddress());
        assertEquals(client.localAddress(), child.remoteAddress());
        assertSame(listener, child.parent());
        dial(listener).expectEcho(noise(MIB));
    }

    @Test
    void aBarePortServesBothFamilies() throws Exception {
        Platform.requireIpv6();
        var children = new CopyOnWriteArrayList<Channel>();
        Channel listener = done(server(ECHO)
                .childPipeline(pipeline -> children.add(pipeline.channel()))
                .bind(0));
        for (String host : List.of("127.0.0.1", "::1")) {
            var address = new InetSocketAddress(InetAddress.ofLiteral(host), portOf(listener.localAddress()));
            Peer peer = dial(address);
            peer.expectEcho();
            assertEquals(address, children.getLast().localAddress());
            assertEquals(
                    peer.socket().getLocalSocketAddress(), children.getLast().remoteAddress());
        }
    }

    @Test
    void workersTakeTurnsAndTheAcceptorServesNone() throws Exception {
        EventLoopGroup workers = group(settings -> settings.threads(2));
        var used = new CopyOnWriteArrayList<EventLoop>();
        Channel listener = listen(new ServerBootstrap(loops, workers).childPipeline(pipeline -> {
            assertTrue(pipeline.channel().eventLoop().inEventLoop());
            used.add(pipeline.addLast(ECHO).channel().eventLoop());
        }));
        for (int i = 0; i < 4; i++) {
            dial(listener).expectEcho();
        }
        assertSame(loops.next(), listener.eventLoop());
        workers.executors().forEach(worker -> assertEquals(2, Collections.frequency(used, worker)));
    }

    @Test
    void aBurstOfConnectionsIsServed() throws Exception {
        Channel listener = echoServer(loops);
        Runnable release = holdLoop();
        var burst = new ArrayList<Peer>();
        for (int i = 0; i < 100; i++) {
            burst.add(dial(listener));
            burst.getLast().send("from " + i);
        }
        release.run();
        for (int i = 0; i < burst.size(); i++) {
            burst.get(i).expect("from " + i);
        }
    }

    private Buffer buffer(String kind, byte[] bytes, BufferAllocator heap) {
        int half = bytes.length / 2;
        return switch (kind) {
            case "native" -> allocator.copyOf(bytes);
            case "heap" -> heap.copyOf(bytes);
            case "array" -> Buffer.wrap(bytes);
            case "direct" ->
                Buffer.wrap(ByteBuffer.allocateDirect(bytes.length).put(bytes).flip());
            case "segment" -> Buffer.wrap(Arena.ofAuto().allocateFrom(ValueLayout.JAVA_BYTE, bytes));
            default ->
                Buffer.composite(
                        allocator.copyOf(Arrays.copyOf(bytes, half)),
                        Buffer.wrap(Arrays.copyOfRange(bytes, half, bytes.length)));
        };
    }
}
