package io.reactor.natives.test;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.channel.Channel;
import io.reactor.channel.ReadPause;
import io.reactor.codec.DelimitedFrames;
import io.reactor.codec.LengthFrames;
import java.nio.ByteBuffer;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Receiving: sizes, pauses, and what can hide behind one edge. */
class ReadTest extends Contract {
    private final Recorder recorder = new Recorder();

    @Test
    void receiveBuffersGrowAndShrinkWithTheTraffic() throws Exception {
        Peer peer = accept(recorder).peer();
        peer.send(new byte[MIB]);
        recorder.awaitBytes(MIB);
        assertTrue(recorder.capacities.getFirst() <= 4 * KIB);
        assertEquals(64 * KIB, Collections.max(recorder.capacities));
        for (int i = 1; i <= 40; i++) {
            peer.send("x");
            recorder.awaitBytes(MIB + i);
        }
        assertTrue(recorder.capacities.getLast() <= KIB);
    }

    @Test
    void readingNeedsEveryPauseResumed() throws Exception {
        Connection connection = accept(recorder);
        ReadPause first = connection.channel().pauseReads();
        ReadPause second = connection.channel().pauseReads();
        letLoopTurn();
        connection.peer().send("held");
        first.resume();
        first.resume();
        LoopThread.of(loops).assertGoesIdle();
        assertEquals("", recorder.text());
        second.resume();
        recorder.awaitBytes(4);
    }

    @Test
    void smallStepsDeliverEveryByteAndThenTheEnd() throws Exception {
        Connection connection = accept(recorder);
        ReadPause pause = connection.channel().pauseReads();
        letLoopTurn();
        byte[] bytes = noise(40 * KIB);
        connection.peer().send(bytes);
        connection.peer().endOutput();
        for (int step = 1; recorder.input.size() < bytes.length; step++) {
            int before = recorder.input.size();
            pause.readOne();
            recorder.awaitBytes(before + 1);
            letLoopTurn();
            assertEquals(step, recorder.capacities.size());
        }
        pause.readOne();
        recorder.await("inputEnded");
        assertArrayEquals(bytes, recorder.input.toByteArray());
    }

    @Test
    void readOneReadsUntilAWholeFrameIsOut() throws Exception {
        Connection connection = accept(DelimitedFrames.lines(), recorder);
        ReadPause pause = connection.channel().pauseReads();
        pause.readOne();
        connection.peer().send("o");
        letLoopTurn();
        connection.peer().send("ne\ntwo\nthree\n");
        recorder.awaitBytes(3);
        letLoopTurn();
        assertEquals("one", recorder.text());
        pause.resume();
        recorder.awaitBytes(11);
        assertEquals("onetwothree", recorder.text());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2 * KIB, 40 * KIB})
    void dataAndItsEndInOneEvent(int size) throws Exception {
        Peer peer = accept(recorder).peer();
        Runnable release = holdLoop();
        peer.send(noise(size));
        peer.endOutput();
        release.run();
        recorder.await("inputEnded");
        assertArrayEquals(noise(size), recorder.input.toByteArray());
    }

    @Test
    void urgentDataDoesNotHideWhatFollowsIt() throws Exception {
        Peer peer = accept(recorder).peer();
        Runnable release = holdLoop();
        peer.send("before");
        peer.socket().sendUrgentData('!');
        peer.send("after");
        release.run();
        recorder.awaitBytes(11);
        assertEquals("beforeafter", recorder.text());
        peer.socket().sendUrgentData('!');
        LoopThread.of(loops).assertGoesIdle();
        peer.send(".");
        recorder.awaitBytes(12);
    }

    @Test
    void idleConnectionsHoldNoBuffer() throws Exception {
        Channel listener = listen(server().childPipeline(pipeline -> pipeline.addLast(LengthFrames.int32(), ECHO)));
        for (int i = 0; i < 10; i++) {
            dial(listener)
                    .expectEcho(ByteBuffer.allocate(4 + i * 10_000)
                            .putInt(i * 10_000)
                            .array());
        }
        letLoopTurn();
        assertEquals(0, allocator.stats().usedBytes());
    }
}
