package io.reactor.natives.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.Buffer;
import io.reactor.buffer.MemoryLimitException;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelOption;
import io.reactor.codec.LengthFrames;
import io.reactor.http.HttpServerCodec;
import java.io.IOException;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Near the pool's limit, those who hold memory and do nothing with it pay first. */
class MemoryPressureTest extends Contract {
    @Override
    long poolLimitBytes() {
        return 32L * MIB;
    }

    @Test
    void theLargestStalledWriterIsClosedAndOthersGoOn() throws Exception {
        Connection active = accept(ECHO);
        var largest = new Recorder();
        // First, or on a slow machine the small one would be the only one that has stalled for long enough.
        stalledWriter(largest, 20);
        Connection small = stalledWriter(new Recorder(), 6);
        eventually("the largest is closed", () -> {
            active.peer().expectEcho();
            return largest.events.contains("removed");
        });
        assertError(IOException.class, largest.onlyError(), "near its limit of " + poolLimitBytes());
        small.peer().expect(new byte[6 * MIB]);
        active.peer().expectEcho(noise(MIB));
    }

    @Test
    void anUnfinishedFrameCountsAsHeld() throws Exception {
        Connection active = accept(ECHO);
        var stalled = new Recorder();
        Peer peer = accept(LengthFrames.int32(), stalled).peer();
        sendMostOfAFrame(peer);
        List<Buffer> ballast = fillPoolTo(26L * MIB);
        try {
            stalled.await("removed");
            assertError(IOException.class, stalled.errors.getFirst(), "near its limit");
            active.peer().expectEcho();
        } finally {
            ballast.forEach(Buffer::close);
        }
    }

    @Test
    void aTrickleIsNoProgress() throws Exception {
        var trickling = new Recorder();
        Peer peer = accept(LengthFrames.int32(), trickling).peer();
        sendMostOfAFrame(peer);
        List<Buffer> ballast = fillPoolTo(26L * MIB);
        try {
            assertThrows(
                    SocketException.class,
                    () -> eventually("the peer is closed", () -> {
                        peer.send("x");
                        return false;
                    }));
            trickling.await("removed");
            assertError(IOException.class, trickling.errors.getFirst(), "Stalled");
        } finally {
            ballast.forEach(Buffer::close);
        }
    }

    @Test
    void neitherInputNorALargeBlockTakesWhatIsKeptForSmallWrites() throws Exception {
        var kept = new ConcurrentLinkedQueue<Buffer>();
        Connection writer = accept();
        Peer flood = accept(ChannelHandler.onRead(Buffer.class, (_, bytes) -> kept.add(bytes.keep())))
                .peer();
        kept.addAll(fillPoolTo(28L * MIB));
        try {
            var _ = flood.sendInBackground(new byte[FLOOD_BYTES]);
            eventually(
                    "input has about all that it can get",
                    () -> allocator.stats().usedBytes() > 29L * MIB + MIB / 2);
            letLoopTurn();
            assertFails(MemoryLimitException.class, loops.submit(() -> kept.add(allocator.allocate(MIB))));
            onLoop(loops, () -> writer.channel().write(zeros(60 * KIB)));
            writer.peer().expect(new byte[60 * KIB]);
        } finally {
            done(loops.shutdownGracefully(Duration.ZERO));
            kept.forEach(Buffer::close);
        }
    }

    @Test
    void anHttp2StreamThatIsResetWhileThePoolIsFullStillEnds() throws Exception {
        var opened = new CompletableFuture<Channel>();
        Peer peer = accept(HttpServerCodec.builder().build(stream -> opened.complete(stream.channel())))
                .peer();
        peer.send(Http2Caller.PREFACE);
        String settings = "000000040000000000";
        String headersOfAPost = "000006010400000001838684010168";
        String startOfItsBody = "00000100000000000178";
        peer.send(HexFormat.of().parseHex(settings + headersOfAPost + startOfItsBody));
        Channel stream = opened.get();
        letLoopTurn();

        onLoop(loops, () -> {
            List<Buffer> ballast = fillPoolToTheLastBlock();
            try {
                stream.abort();
            } finally {
                ballast.forEach(Buffer::close);
            }
        });

        done(stream.closeFuture());
    }

    @Test
    void readingWaitsForMemoryAndLosesNothing() throws Exception {
        var recorder = new Recorder();
        Peer peer = accept(recorder).peer();
        List<Buffer> ballast = fillPoolTo(poolLimitBytes());
        peer.send("patient");
        letLoopTurn();
        String early = recorder.text();
        ballast.forEach(Buffer::close);
        assertEquals("", early);
        recorder.awaitBytes(7);
        assertEquals(List.of(), recorder.errors);
    }

    @Test
    @Tag("long")
    void aPoolThatTheApplicationFilledCostsNeitherASmallHolderNorASteadyUpload() throws Exception {
        var small = new Recorder();
        var uploading = new Recorder();
        Peer quiet = accept(LengthFrames.int32(), small).peer();
        Peer steady = accept(LengthFrames.int32(), uploading).peer();
        quiet.send(ByteBuffer.allocate(KIB).putInt(KIB).array());
        steady.send(ByteBuffer.allocate(Integer.BYTES).putInt(512 * KIB).array());
        letLoopTurn();
        List<Buffer> ballast = fillPoolTo(25L * MIB);
        try {
            for (int piece = 0; piece < 32; piece++) {
                steady.send(new byte[16 * KIB]);
                done(loops.schedule(() -> {}, 50, TimeUnit.MILLISECONDS));
            }
            uploading.awaitBytes(512 * KIB);
            quiet.send(new byte[Integer.BYTES]);
            small.awaitBytes(KIB);
        } finally {
            ballast.forEach(Buffer::close);
        }
    }

    @Test
    void aSmallSliceThatWaitsToBeSentDoesNotPinItsBlock() throws Exception {
        Connection connection = accept();
        long pinned = done(loops.submit(() -> {
            try (Buffer large = allocator.copyOf(noise(MIB))) {
                connection.channel().write(large.readSlice(2 * KIB));
            }
            return allocator.stats().usedBytes();
        }));
        assertTrue(pinned < 64 * KIB, pinned + " bytes are pinned");
        connection.peer().expect(Arrays.copyOf(noise(MIB), 2 * KIB));
    }

    private void sendMostOfAFrame(Peer peer) throws Exception {
        int bytes = 3 * MIB - 64 * KIB;
        peer.send(ByteBuffer.allocate(bytes).putInt(4 * MIB).array());
        eventually("it has arrived", () -> loops.next().stats().receivedBytes() >= bytes);
    }

    private List<Buffer> fillPoolTo(long bytes) {
        var ballast = new ArrayList<Buffer>();
        while (allocator.stats().usedBytes() < bytes) {
            ballast.add(allocator.allocate(MIB));
        }
        return ballast;
    }

    private List<Buffer> fillPoolToTheLastBlock() {
        var ballast = new ArrayList<Buffer>();
        for (int bytes = 128 * KIB; bytes > 0; ) {
            try {
                ballast.add(allocator.allocate(bytes));
            } catch (MemoryLimitException _) {
                bytes /= 2;
            }
        }
        return ballast;
    }

    private Connection stalledWriter(Recorder recorder, int mebibytes) throws Exception {
        Connection connection = accept(server(recorder).childOption(ChannelOption.SO_SNDBUF, 64 * KIB));
        for (int i = 0; i < mebibytes; i++) {
            connection.channel().write(zeros(MIB));
        }
        return connection;
    }
}
