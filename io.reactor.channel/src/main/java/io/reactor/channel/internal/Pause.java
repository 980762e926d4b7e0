package io.reactor.channel.internal;

import io.reactor.channel.ReadPause;
import java.util.ArrayList;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One reason not to read. It counts towards the channel's pauses unless it is resumed or owes messages. */
final class Pause implements ReadPause {
    private final DefaultChannel channel;
    private final @Nullable HandlerContext reader;
    private @Nullable HandlerContext nextStage;
    private long owedMessages;
    private boolean resumed;
    private boolean holding;

    private Pause(DefaultChannel channel, @Nullable HandlerContext reader) {
        this.channel = channel;
        this.reader = reader;
    }

    static ReadPause begin(DefaultChannel channel, @Nullable HandlerContext reader) {
        var pause = new Pause(channel, reader);
        channel.onLoop(pause::update);
        return pause;
    }

    @Override
    public void resume() {
        channel.onLoop(() -> {
            resumed = true;
            update();
        });
    }

    @Override
    public void readOne() {
        channel.onLoop(() -> {
            Input input = channel.input;
            if (!resumed && owedMessages++ == 0) {
                if (input.awaitingOne == null) {
                    input.awaitingOne = new ArrayList<>(1);
                }
                input.awaitingOne.add(this);
                update();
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
        update();
        return true;
    }

    /** Goes by the state alone, since the loop may resume a pause before it has heard that another thread began it. */
    private void update() {
        boolean wanted = !resumed && owedMessages == 0;
        if (wanted != holding) {
            holding = wanted;
            if (wanted) {
                hold();
            } else {
                letGo();
            }
        }
    }

    /** A handler's pause holds nothing beyond the next stage: it may await the answer to a message that is in there. */
    private void hold() {
        Stages stages = channel.input.stages;
        nextStage = stages == null || reader == null ? null : stages.firstAfter(reader, _ -> true);
        if (stages != null && nextStage != null) {
            stages.holdBefore(nextStage);
        } else {
            channel.input.addPause();
        }
    }

    private void letGo() {
        if (nextStage != null) {
            Objects.requireNonNull(channel.input.stages).letGoBefore(nextStage);
        } else {
            channel.input.removePause();
        }
    }
}
