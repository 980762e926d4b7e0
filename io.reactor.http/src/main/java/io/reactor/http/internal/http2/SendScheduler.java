package io.reactor.http.internal.http2;

import io.reactor.channel.Channel;
import java.util.ArrayDeque;

/** Shares a connection, and its window, among the streams that have output: each in turn sends one frame of DATA. */
final class SendScheduler {
    /**
     * What may be encoded ahead of the socket. A stream that begins to send waits behind no more. Each send has a cost of
     * its own, so this is as many full frames as one send can gather, each with its header.
     */
    private static final int BATCH_BYTES = 31 * Frames.MAX_PAYLOAD_BYTES;

    private static final int BATCHES_PER_TASK = 2;
    private static final int FRAMES_AT_ONCE = 4;

    /** For looking at the front of a stream's queue. */
    final Object[] front = new Object[2];

    int windowBytes = Frames.DEFAULT_WINDOW_BYTES;
    /** Grows whenever any stream has had a turn. */
    long turns;

    private final Http2Connection connection;
    private final Channel channel;
    private final FrameWriter writer;
    private final ArrayDeque<StreamSender> ready = new ArrayDeque<>(0);
    // Apart, so that they do not hold up heads and trailers, which need no window.
    private final ArrayDeque<StreamSender> awaitingWindow = new ArrayDeque<>(0);
    private boolean taskDue;

    SendScheduler(Http2Connection connection, Channel channel, FrameWriter writer) {
        this.connection = connection;
        this.channel = channel;
        this.writer = writer;
    }

    /** Lets a stream write at once if no other is waiting, and has it wait with the rest. */
    void offer(StreamSender sender) {
        for (int i = 0; i < FRAMES_AT_ONCE && !hasWork() && hasRoom() && sender.canWrite(); i++) {
            sender.takeTurn();
        }
        add(sender);
    }

    /** Gives a stream a place in the line, if it has something that its own window allows. */
    void add(StreamSender sender) {
        if (!sender.inLine && sender.hasWork()) {
            sender.inLine = true;
            (sender.canWrite() ? ready : awaitingWindow).addLast(sender);
            wake();
        }
    }

    void remove(StreamSender sender) {
        if (sender.inLine && !ready.remove(sender)) {
            awaitingWindow.remove(sender);
        }
        sender.inLine = false;
    }

    /** Goes on in a task, since the caller may be in the middle of a stream's handlers. */
    void wake() {
        if (!taskDue && hasWork() && channel.isWritable()) {
            taskDue = connection.loop.offer(this::run);
        }
    }

    private void run() {
        try {
            for (int batch = 0; batch < BATCHES_PER_TASK && hasWork() && channel.isWritable(); batch++) {
                while (hasWork() && hasRoom()) {
                    serve((windowBytes > 0 && !awaitingWindow.isEmpty() ? awaitingWindow : ready).removeFirst());
                }
                if (hasWork()) {
                    channel.flush();
                }
            }
        } finally {
            taskDue = false;
        }
        wake();
    }

    private void serve(StreamSender sender) {
        sender.inLine = false;
        boolean writes = sender.canWrite();
        if (writes) {
            turns++;
            sender.takeTurn();
        }
        add(sender);
        if (writes) {
            sender.reportSent();
        }
    }

    private boolean hasWork() {
        return !ready.isEmpty() || (windowBytes > 0 && !awaitingWindow.isEmpty());
    }

    private boolean hasRoom() {
        return writer.pendingBytes() < BATCH_BYTES && channel.isWritable();
    }
}
