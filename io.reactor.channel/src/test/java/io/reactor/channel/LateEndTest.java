package io.reactor.channel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.channel.testing.EmbeddedChannel;
import java.util.ArrayDeque;
import java.util.Queue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A link passes on an end that came before it as soon as the input before that end has gone, while the clock stands still. */
class LateEndTest extends PipelineFixture {
    private final EmbeddedChannel other = new EmbeddedChannel();
    private final Holder holder = new Holder();

    @BeforeEach
    void endBehindHeldInputAndLink() {
        pipeline.addLast(holder);
        embedded.writeInbound("early");
        embedded.endInput();
        channel.link(other.channel());
        embedded.runPendingTasks();
        assertFalse(other.isOutputEnded());
    }

    @AfterEach
    void closeOther() {
        other.close();
    }

    @Test
    void whenTheHolderPassesItsInputOn() {
        holder.context.fireChannelRead(holder.held.remove());
        assertEquals("early", other.readOutbound(String.class));
        assertEnds();
    }

    @Test
    void whenTheHolderIsRemoved() {
        pipeline.remove(holder);
        assertEnds();
    }

    @Test
    void whenTheLastPauseIsResumed() {
        ReadPause pause = channel.pauseReads();
        pipeline.remove(holder);
        embedded.runPendingTasks();
        assertFalse(other.isOutputEnded());
        pause.resume();
        assertEnds();
    }

    private void assertEnds() {
        embedded.runPendingTasks();
        assertTrue(other.isOutputEnded());
    }

    private static final class Holder extends Stamp {
        final Queue<Object> held = new ArrayDeque<>();

        Holder() {
            super("");
        }

        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) {
            held.add(message);
        }

        @Override
        public void channelInputEnded(ChannelHandlerContext ctx) {}

        @Override
        public void handlerRemoved(ChannelHandlerContext ctx) {
            held.clear();
        }

        @Override
        public boolean hasUnreadInput() {
            return !held.isEmpty();
        }
    }
}
