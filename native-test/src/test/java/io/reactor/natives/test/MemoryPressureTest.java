package io.reactor.natives.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.Buffer;
import io.reactor.channel.ChannelOption;
import io.reactor.codec.LengthFrames;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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
        peer.send(ByteBuffer.allocate(3 * MIB).putInt(4 * MIB).array());
        letLoopTurn();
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

    private List<Buffer> fillPoolTo(long bytes) {
        var ballast = new ArrayList<Buffer>();
        while (allocator.stats().usedBytes() < bytes) {
            ballast.add(allocator.allocate(MIB));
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
