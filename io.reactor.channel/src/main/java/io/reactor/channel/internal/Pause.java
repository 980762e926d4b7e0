package io.reactor.channel.internal;

import io.reactor.channel.ReadPause;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** One reason not to read. It counts towards the channel's pauses unless it is resumed or owes messages. */
final class Pause implements ReadPause {
    private final DefaultChannel channel;
    private final @Nullable HandlerContext reader;
    private long owedMessages;
    private boolean resumed;

    private Pause(DefaultChannel channel, @Nullable HandlerContext reader) {
        this.channel = channel;
        this.reader = reader;
    }

    static ReadPause begin(DefaultChannel channel, @Nullable HandlerContext reader) {
        channel.onLoop(null, channel.input::addPause);
        return new Pause(channel, reader);
    }

    @Override
    public void resume() {
        channel.onLoop(null, () -> {
            if (!resumed && owedMessages == 0) {
                channel.input.removePause();
            }
            resumed = true;
        });
    }

    @Override
    public void readOne() {
        channel.onLoop(null, () -> {
            Input input = channel.input;
            if (!resumed && owedMessages++ == 0) {
                if (input.awaitingOne == null) {
                    input.awaitingOne = new ArrayList<>(1);
                }
                input.awaitingOne.add(this);
                input.removePause();
            }
        });
    }

    /** Called just before a handler gets a message. Returns whether this pause has stopped waiting. */
    boolean countArrivalAt(HandlerContext context) {
        if (resumed) {
            return true;
        }
        boolean arrived = (reader != null && reader.readsMessages()) ? context == reader : context.isLastReader();
        if (!arrived || --owedMessages > 0) {
            return false;
        }
        channel.input.addPause();
        return true;
    }
}
