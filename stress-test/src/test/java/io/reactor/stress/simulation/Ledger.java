package io.reactor.stress.simulation;

import io.reactor.base.Future;
import io.reactor.channel.Channel;
import io.reactor.channel.internal.DefaultChannel;
import io.reactor.channel.internal.SimulatedLoop;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** Knows every write and future, and reads the output as the peer. A write's first byte is its number. */
final class Ledger {
    /** Whether an error has reached a handler, or the future of the connect. */
    boolean failureReported;

    private final Script script;
    private final boolean framed;
    private final List<Write> writes = new ArrayList<>();
    private final List<Future<?>> futures = new ArrayList<>();
    private int listenerCalls;
    private int clock;
    private boolean endRequested;
    private Write arriving;
    private int headerBytesSeen;
    private int frameBytesLeft;

    Ledger(Script script, boolean framed) {
        this.script = script;
        this.framed = framed;
    }

    Write begin(Channel channel, int length, boolean foreign) {
        var write = new Write(writes.size(), length, foreign);
        write.began = ++clock;
        write.jumpsTheInbox = !foreign && SimulatedLoop.isActingForAnotherThread(channel);
        write.couldBeReported = channel.isOpen();
        write.owed = !endRequested && ((DefaultChannel) channel).takesWrites();
        writes.add(write);
        return write;
    }

    void returned(Write write) {
        write.returned = ++clock;
    }

    void watch(Write write, Future<Channel> future, Runnable then) {
        write.future = future;
        watch(future, () -> {
            script.note(write, future.isSuccess() ? "succeeds" : "fails");
            if (future.isSuccess()) {
                script.check(write.isWhole(), "a write succeeds only once it is sent");
                checkNothingIsSkippedBefore(write);
            }
            then.run();
        });
    }

    void watch(Future<?> future, Runnable then) {
        futures.add(future);
        var heard = new AtomicBoolean();
        future.addListener(_ -> {
            script.check(!heard.getAndSet(true), "a listener runs once");
            listenerCalls++;
            then.run();
        });
    }

    /** Returns the write of which this is still the whole, untouched message. */
    Write find(Object message) {
        return writes.stream()
                .filter(write -> write.message == message)
                .findAny()
                .orElse(null);
    }

    void noteEndRequested() {
        endRequested = true;
    }

    /** A write whose call is still under way may come behind the end, and so may those that the end has jumped. */
    void noteEndPassed(Channel channel) {
        boolean jumps = SimulatedLoop.isActingForAnotherThread(channel);
        for (Write write : writes) {
            write.owed &= write.returned != Integer.MAX_VALUE && !(jumps && write.foreign);
        }
    }

    void peerReceives(MemorySegment bytes) {
        for (long at = 0; at < bytes.byteSize(); ) {
            if (framed && (headerBytesSeen > 0 || frameBytesLeft == 0)) {
                frameBytesLeft = (frameBytesLeft << 8) | (bytes.get(ValueLayout.JAVA_BYTE, at++) & 0xff);
                headerBytesSeen = (headerBytesSeen + 1) % Integer.BYTES;
                continue;
            }
            int count =
                    readPayload(bytes.asSlice(at, Math.min(bytes.byteSize() - at, framed ? frameBytesLeft : 1 << 30)));
            frameBytesLeft -= framed ? count : 0;
            at += count;
        }
    }

    void checkAllSent() {
        script.check(writes.stream().allMatch(write -> !write.isMissing()), "a sound connection sends every write");
    }

    void checkAtTheEnd(boolean peerSawCleanEnd) {
        script.check(listenerCalls == futures.size(), "every future settles");
        for (Write write : writes) {
            if (write.isWhole()) {
                continue;
            }
            script.check(
                    write.future != null ? !write.future.isSuccess() : failureReported || !write.couldBeReported,
                    "a write is sent or its failure is reported");
            script.check(
                    !peerSawCleanEnd || (write.sentBytes == 0 && (write.refused || !write.owed)),
                    "a stream that was cut does not end as a whole one");
        }
    }

    long wholeWrites() {
        return writes.stream().filter(Write::isWhole).count();
    }

    private int readPayload(MemorySegment bytes) {
        if (arriving == null) {
            int number = bytes.get(ValueLayout.JAVA_BYTE, 0) & 0xff;
            if (number >= writes.size() || writes.get(number).isWhole()) {
                script.check(false, "the peer gets only what was written, once");
                return (int) bytes.byteSize();
            }
            arriving = writes.get(number);
            checkNothingIsSkippedBefore(arriving);
        }
        Write write = arriving;
        int count = (int) Math.min(bytes.byteSize(), write.bytes.length - write.sentBytes);
        MemorySegment expected = MemorySegment.ofArray(write.bytes).asSlice(write.sentBytes, count);
        script.check(expected.mismatch(bytes.asSlice(0, count)) < 0, "a write's bytes arrive together and unchanged");
        write.sentBytes += count;
        arriving = write.isWhole() ? null : write;
        return count;
    }

    private void checkNothingIsSkippedBefore(Write later) {
        for (Write earlier : writes) {
            boolean ordered = earlier.returned < later.began && !(earlier.foreign && later.jumpsTheInbox);
            script.check(!ordered || !earlier.isMissing(), "writes keep their order, with no hole");
        }
    }

    /** Also serves as a message whose size only its encoder knows. */
    static final class Write {
        final byte[] bytes;
        Object message;
        /** A handler threw before passing any of it on, which leaves no hole. */
        boolean refused;

        private final int number;
        private final boolean foreign;
        private int began;
        private int returned = Integer.MAX_VALUE;
        // What a request from another thread leads to comes before the requests behind it.
        private boolean jumpsTheInbox;
        private boolean couldBeReported;
        private boolean owed;
        private int sentBytes;
        private Future<Channel> future;

        private Write(int number, int length, boolean foreign) {
            this.number = number;
            this.foreign = foreign;
            bytes = Script.noise(number * 101, length).toArray(ValueLayout.JAVA_BYTE);
            if (length > 0) {
                bytes[0] = (byte) number;
            }
        }

        private boolean isWhole() {
            return sentBytes == bytes.length;
        }

        private boolean isMissing() {
            return !isWhole() && !refused;
        }

        @Override
        public String toString() {
            return "write " + number + " of " + bytes.length;
        }
    }
}
