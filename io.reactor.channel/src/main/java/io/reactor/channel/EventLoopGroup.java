package io.reactor.channel;

import io.reactor.base.EventExecutorGroup;
import io.reactor.base.internal.ExecutorGroup;
import io.reactor.base.internal.ExecutorThread;
import io.reactor.buffer.BufferAllocator;
import io.reactor.channel.internal.LoopGroup;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;

/**
 * A fixed set of event loops. Shutting it down stops accepting, closes its channels gracefully up to the deadline,
 * aborts the rest, and cancels its timers.
 */
public interface EventLoopGroup extends EventExecutorGroup {
    /** Starts one loop for each processor, on the transport that {@link Transport#AUTO} picks. */
    static EventLoopGroup create() {
        return builder().build();
    }

    /** Starts this many loops, on the transport that {@link Transport#AUTO} picks. */
    static EventLoopGroup create(int threads) {
        return builder().threads(threads).build();
    }

    /** Begins a group with other settings. */
    static Builder builder() {
        return new Builder();
    }

    @Override
    EventLoop next();

    @Override
    List<? extends EventLoop> executors();

    /** Returns the transport in use, which is never {@link Transport#AUTO}. */
    Transport transport();

    /** Returns why that transport is in use, with what kept any faster one from working. */
    String transportReason();

    /** Returns the allocator that the channels use. */
    BufferAllocator allocator();

    /** Settings for a new group. */
    final class Builder {
        private int threads = ExecutorGroup.defaultSize();
        private Supplier<ThreadFactory> threadFactory = () -> ExecutorThread.numberedFactory("reactor-loop");
        private Transport transport = Transport.AUTO;
        private BufferAllocator allocator = BufferAllocator.shared();
        private int ioPercent = 50;
        private boolean busyPoll;
        private Duration blockedLoopWarning = Duration.ofSeconds(1);

        private Builder() {}

        /** Sets the number of loops. The default is the number of processors. */
        public Builder threads(int threads) {
            this.threads = ExecutorGroup.checkSize(threads);
            return this;
        }

        /** Names the threads {@code name-N} instead of {@code reactor-loop-G-N}. */
        public Builder threadName(String name) {
            Objects.requireNonNull(name, "name");
            threadFactory = () -> ExecutorThread.factory(name);
            return this;
        }

        /** Runs the loops on the caller's threads, on which allocation is a little slower. */
        public Builder threadFactory(ThreadFactory factory) {
            Objects.requireNonNull(factory, "factory");
            threadFactory = () -> factory;
            return this;
        }

        /** Demands a transport. The default is {@link Transport#AUTO}. */
        public Builder transport(Transport transport) {
            this.transport = Objects.requireNonNull(transport, "transport");
            return this;
        }

        /** Uses this allocator instead of the shared one. It must be native, and stays the caller's to close. */
        public Builder allocator(BufferAllocator allocator) {
            if (!allocator.isNative()) {
                throw new IllegalArgumentException("Event loops need a native allocator: sockets cannot use the heap");
            }
            this.allocator = allocator;
            return this;
        }

        /** Sets the share of a busy loop's time that goes to I/O rather than tasks, from 1 to 99. The default is 50. */
        public Builder ioPercent(int ioPercent) {
            if (ioPercent < 1 || ioPercent > 99) {
                throw new IllegalArgumentException("ioPercent must be from 1 to 99: " + ioPercent);
            }
            this.ioPercent = ioPercent;
            return this;
        }

        /** Makes idle loops poll instead of sleep: lower latency, for a whole processor each. */
        public Builder busyPoll(boolean busyPoll) {
            this.busyPoll = busyPoll;
            return this;
        }

        /** Logs the stack of a loop that stays in one turn for this long. The default is a second; zero is never. */
        public Builder blockedLoopWarning(Duration time) {
            if (time.isNegative()) {
                throw new IllegalArgumentException("blockedLoopWarning cannot be negative: " + time);
            }
            blockedLoopWarning = time;
            return this;
        }

        /**
         * Starts the loops.
         *
         * @throws UnsupportedOperationException with the reason, if the demanded transport does not work here
         */
        public EventLoopGroup build() {
            return LoopGroup.start(
                    threads, threadFactory.get(), transport, allocator, ioPercent, busyPoll, blockedLoopWarning);
        }
    }
}
