package io.reactor.channel.internal;

import io.reactor.base.Promise;
import io.reactor.base.internal.Handles;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelOption;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts a channel's pending output, wherever it is, against the water marks and the hard limit. */
final class Writability {
    private static final VarHandle WRITABLE =
            Handles.field(MethodHandles.lookup(), Writability.class, "writable", boolean.class);

    long heldByHandlers;

    /** The part of {@link #heldByHandlers} that waits behind transfers. */
    long heldBySpools;

    private final DefaultChannel channel;
    private final OutboundQueue queue;
    // Other threads may only turn it off, and always queue a write after that, so the loop always looks again.
    private volatile boolean writable;
    private boolean writableAtLastUpdate = true;
    private boolean changed;
    private boolean ended;
    private boolean pausingReads;
    private long largestMessageBytes;
    private long excusedBytes;
    private @Nullable List<Promise<Channel>> waiting;

    Writability(DefaultChannel channel, OutboundQueue queue) {
        this.channel = channel;
        this.queue = queue;
        ended = channel.kind == ChannelKind.LISTENER;
        WRITABLE.setRelease(this, !ended);
    }

    boolean isWritable() {
        return writable;
    }

    boolean isAboveHighWater() {
        return queue.bytes() + heldByHandlers > channel.options.highWaterBytes;
    }

    /** Returns whether it is worth trying the socket before turning producers away. */
    boolean isCrossingHighWater() {
        return isAboveHighWater() && (writable || queue.bytes() > channel.options.highWaterBytes);
    }

    boolean isPausingReads() {
        return pausingReads;
    }

    boolean isOverLimit() {
        return isOver(channel.options.writeLimitBytes, null);
    }

    /** The largest message stands for the one being sent, which may be of any size. Approximate off the loop. */
    boolean isOver(long limitBytes, @Nullable ChannelInbox inbox) {
        long pending = queue.bytes() + heldByHandlers + (inbox == null ? 0 : inbox.bytes()) - excusedBytes;
        return pending > limitBytes
                && pending - Math.max(largestMessageBytes, inbox == null ? 0 : inbox.largestWriteBytes()) > limitBytes;
    }

    IOException limitExceeded() {
        return new IOException(
                "More than " + channel.options.writeLimitBytes + " bytes (" + ChannelOption.WRITE_LIMIT_BYTES
                        + ") are waiting to be sent. Stop writing while the channel is not writable.");
    }

    void noteMessageSize(long bytes) {
        if (bytes > largestMessageBytes) {
            largestMessageBytes = bytes;
        }
    }

    /** Keeps out of the hard limit what a writer could not have known of: the channel was writable when it wrote. */
    void excuse(long bytes) {
        excusedBytes += bytes;
    }

    /** Called off the loop. Returns how much more can be written before the next mark or limit is reached. */
    long noteForeignWrite() {
        Options options = channel.options;
        long pending = pendingBytes();
        if (writable && pending > options.highWaterBytes) {
            writable = false;
        }
        // If it is not writable, it may turn so again at any moment, as low as the low mark.
        long toMark = options.highWaterBytes - (writable ? pending : options.lowWaterBytes);
        return Math.min(toMark, options.writeLimitBytes - pending);
    }

    void update() {
        Options options = channel.options;
        long pending = pendingBytes();
        ChannelInbox inbox = channel.inboxIfAny();
        if (inbox != null) {
            inbox.expireRoom();
        }
        if (pending <= options.lowWaterBytes) {
            largestMessageBytes = 0;
        }
        boolean before = writable;
        boolean after = pending <= (before ? options.highWaterBytes : options.lowWaterBytes);
        if (excusedBytes != 0) {
            excusedBytes = after ? 0 : Math.min(excusedBytes, pending);
        }
        // If another thread turned it off, handlers have yet to hear of that.
        if (!ended && (after != before || after != writableAtLastUpdate)) {
            writable = after;
            writableAtLastUpdate = after;
            changed = true;
        }
        boolean pause = options.pauseOnBacklog
                && backlogBytes() > (pausingReads ? options.lowWaterBytes : options.highWaterBytes);
        if (pause != pausingReads) {
            pausingReads = pause;
            if (pause) {
                channel.input.addPause();
            } else {
                channel.input.removePause();
            }
        }
    }

    void end() {
        ended = true;
        WRITABLE.setRelease(this, false);
        changed = waiting != null;
    }

    void completeWhenWritable(Promise<Channel> promise) {
        if (writable || ended) {
            complete(promise);
            return;
        }
        if (waiting == null) {
            waiting = new ArrayList<>();
        }
        // Callers that gave up must not pile up. Looking each time the list doubles keeps that linear.
        if (Integer.bitCount(waiting.size()) == 1) {
            waiting.removeIf(Promise::isDone);
        }
        waiting.add(promise);
    }

    boolean hasNews() {
        return changed;
    }

    void announce() {
        if (!changed) {
            return;
        }
        changed = false;
        List<Promise<Channel>> ready = writable || ended ? waiting : null;
        if (ready != null) {
            waiting = null;
            ready.forEach(this::complete);
        }
        if (!ended) {
            channel.pipeline.head.fireChannelWritabilityChanged();
        }
    }

    private void complete(Promise<Channel> promise) {
        if (ended) {
            promise.tryFailure(channel.output.endCause());
        } else {
            promise.trySuccess(channel);
        }
    }

    /** Returns the output that moves without further input, which a stream or a handler that holds bytes may need. */
    private long backlogBytes() {
        boolean behindFiles = heldBySpools > 0
                && heldBySpools == heldByHandlers
                && channel.output.spools.stream().allMatch(TransferSpool::readsFile);
        return queue.bytes() + (behindFiles ? heldBySpools : 0);
    }

    private long pendingBytes() {
        ChannelInbox inbox = channel.inboxIfAny();
        return queue.bytes() + heldByHandlers + (inbox == null ? 0 : inbox.bytes() + inbox.guessedBytes());
    }
}
