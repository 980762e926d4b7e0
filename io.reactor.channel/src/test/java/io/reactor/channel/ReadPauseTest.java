package io.reactor.channel;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.Buffer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReadPauseTest extends PipelineFixture {
    @Test
    void oneCauseCannotUndoAnother() {
        ReadPause first = channel.pauseReads();
        ReadPause second = channel.pauseReads();
        embedded.writeInbound(1, 2);
        first.resume();
        first.resume();
        first.readOne();
        assertReceived();
        onAnotherThread(second::resume);
        assertReceived(1, 2);
    }

    @Test
    void theEndOfInputWaitsBehindHeldMessages() {
        ReadPause pause = channel.pauseReads();
        embedded.writeInbound(1, 2);
        embedded.endInput();
        pause.readOne();
        assertReceived(1);
        assertTrue(channel.isOpen());
        pause.resume();
        assertReceived(2);
        assertFalse(channel.isOpen());
    }

    @Test
    void readOnesAddUpAndCountEachMessageOnce() {
        pipeline.addLast(new Stamp("a"), new Stamp("b"));
        ReadPause pause = channel.pauseReads();
        pause.readOne();
        pause.readOne();
        embedded.writeInbound(1, 2, 3);
        assertReceived("1ab", "2ab");
    }

    @Test
    void aHandlerMayAskForEachNextMessageBeforePassingOneOn() {
        ReadPause pause = channel.pauseReads();
        pipeline.addLast(ChannelHandler.onRead((ctx, message) -> {
            pause.readOne();
            ctx.fireChannelRead(message);
        }));
        Object[] messages = IntStream.range(0, 5000).boxed().toArray();
        embedded.writeInbound(messages);
        pause.readOne();
        assertReceived(messages);
    }

    @Test
    void readOneCountsAtTheHandlerThatPaused() {
        var reader = new Stamp("a");
        pipeline.addLast(ChannelHandler.onRead(String.class, (_, _) -> {}), reader, new Stamp("b"));
        ReadPause pause = reader.context.pauseReads();
        embedded.writeInbound("dropped", "dropped", 1, 2);
        pause.readOne();
        assertReceived("1ab");
    }

    @Test
    void readOneWaitsForOtherPauses() {
        ReadPause stepping = channel.pauseReads();
        ReadPause other = channel.pauseReads();
        embedded.writeInbound(1, 2, 3);
        stepping.readOne();
        assertReceived();
        other.resume();
        assertReceived(1);
        stepping.readOne();
        stepping.resume();
        assertReceived(2, 3);
        channel.pauseReads();
        embedded.writeInbound(4);
        assertReceived();
    }

    @Test
    void closingReleasesHeldInput() {
        Buffer held = bytes(1);
        channel.pauseReads();
        embedded.writeInbound(held);
        channel.close();
        assertReceived();
        assertTrue(held.isReleased());
    }
}
