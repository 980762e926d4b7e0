package io.reactor.buffer.internal;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import io.reactor.buffer.Buffer;
import io.reactor.buffer.BufferAllocator;
import io.reactor.stress.races.Rendezvous;
import java.lang.foreign.MemorySegment;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.I_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;
import org.openjdk.jcstress.infra.results.Z_Result;

/** In this package to see a block's count, and to give an actor a loop's shelf. */
public final class BufferRaces {
    private static final int BYTES = 64;
    private static final PooledAllocator POOL = new PooledAllocator(false, 64 << 20, BufferAllocator.LeakCheck.OFF);

    private BufferRaces() {}

    private static Block newBlock() {
        return new Block(MemorySegment.ofArray(new byte[BYTES]), UnpooledAllocator.HEAP, null);
    }

    private static ContiguousBuffer handleOn(Block block) {
        return new ContiguousBuffer(block, 0, BYTES, BYTES, BYTES);
    }

    private static Shelf giveHome(Block block, Executor loop) {
        var shelf = new Shelf(new SizeClass(0, POOL, null), 4, loop);
        block.shelf = shelf;
        return shelf;
    }

    private static void releaseUnlessBeaten(Buffer buffer) {
        try {
            buffer.release();
        } catch (IllegalStateException expected) {
            // The other thread was first.
        }
    }

    @JCStressTest
    @State
    @Outcome(id = "true", expect = ACCEPTABLE, desc = "The last of two owners frees the block")
    public static class LastTwoOwners {
        private final Block block = newBlock();
        private final Buffer first = handleOn(block);
        private final Buffer second = first.share();

        @Actor
        public void releaseFirst() {
            first.release();
        }

        @Actor
        public void shareAndReleaseSecond() {
            second.share().release();
            second.release();
        }

        @Arbiter
        public void look(Z_Result result) {
            result.r1 = block.isReturned;
        }
    }

    @JCStressTest
    @State
    @Outcome(id = "false, true", expect = ACCEPTABLE, desc = "The block lives exactly as long as its last handle")
    public static class FrameReleasedWhileItsBlockIsCut {
        private final Block block = newBlock();
        private final ContiguousBuffer input = handleOn(block);
        private final Rendezvous start = new Rendezvous();
        private Buffer frame;

        @Actor
        public void decode() {
            ContiguousBuffer.SliceRun run = input.beginSlicing();
            frame = input.readSlice(1);
            start.meet();
            input.readSlice(1).release();
            run.end();
        }

        @Actor
        public void releaseFrame() {
            start.meet();
            frame.release();
        }

        @Arbiter
        public void look(ZZ_Result result) {
            result.r1 = block.isReturned;
            input.release();
            result.r2 = block.isReturned;
        }
    }

    @JCStressTest
    @State
    @Outcome(id = "true", expect = ACCEPTABLE, desc = "It counts once, so the other owner keeps the block")
    public static class OneHandleReleasedTwice {
        private final Block block = newBlock();
        private final Buffer contested = handleOn(block);
        private final Rendezvous start = new Rendezvous();

        public OneHandleReleasedTwice() {
            block.retain(1, 1);
        }

        @Actor
        public void first() {
            start.meet();
            releaseUnlessBeaten(contested);
        }

        @Actor
        public void second() {
            first();
        }

        @Arbiter
        public void look(Z_Result result) {
            result.r1 = block.isHeldOnlyBy(1) && !block.isReturned;
        }
    }

    @JCStressTest
    @State
    @Outcome(id = "1", expect = ACCEPTABLE, desc = "The block is free in one place")
    public static class OneHandleReleasedOnAndOffItsLoop {
        private final Block block = newBlock();
        private final Buffer contested = handleOn(block);
        private final Queue<Runnable> loopTasks = new ConcurrentLinkedQueue<>();
        private final Rendezvous start = new Rendezvous();
        private volatile boolean otherHasFinished;

        @Actor
        public void loop(I_Result result) {
            Shelf shelf = giveHome(block, loopTasks::add);
            start.meet();
            releaseUnlessBeaten(contested);
            Rendezvous.await(() -> otherHasFinished);
            loopTasks.forEach(Runnable::run);
            result.r1 = (int) (shelf.bytes() / BYTES) + (block.isReturned ? 1 : 0);
        }

        @Actor
        public void other() {
            start.meet();
            releaseUnlessBeaten(contested);
            otherHasFinished = true;
        }
    }

    @JCStressTest
    @State
    @Outcome(id = "0, 1", expect = ACCEPTABLE, desc = "It counts once, so the decoder keeps its input")
    public static class OneFrameReleasedOnAndOffItsLoop {
        private final Block block = newBlock();
        private final ContiguousBuffer input = handleOn(block);
        private final Rendezvous start = new Rendezvous();
        private Buffer frame;
        private volatile boolean otherHasFinished;

        @Actor
        public void decode(II_Result result) {
            Shelf shelf = giveHome(block, _ -> {});
            ContiguousBuffer.SliceRun run = input.beginSlicing();
            frame = input.readSlice(1);
            start.meet();
            releaseUnlessBeaten(frame);
            run.end();
            Rendezvous.await(() -> otherHasFinished);
            shelf.refill();
            result.r1 = (int) (shelf.bytes() / BYTES);
            input.release();
            result.r2 = (int) (shelf.bytes() / BYTES);
        }

        @Actor
        public void other() {
            start.meet();
            releaseUnlessBeaten(frame);
            otherHasFinished = true;
        }
    }

    @JCStressTest
    @State
    @Outcome(id = "true", expect = ACCEPTABLE, desc = "A release is not left to a loop that has ended")
    public static class ForeignReleaseAgainstTheEndOfItsLoop {
        private final Block block = newBlock();
        private final Buffer foreign = handleOn(block);
        private final Rendezvous start = new Rendezvous();

        @Actor
        public void loop() {
            block.retain(1, 1);
            Shelf shelf = giveHome(block, _ -> {});
            start.meet();
            shelf.close();
        }

        @Actor
        public void release() {
            start.meet();
            foreign.release();
        }

        @Arbiter
        public void look(Z_Result result) {
            result.r1 = block.isHeldOnlyBy(1);
        }
    }

    @JCStressTest
    @State
    @Outcome(id = "true", expect = ACCEPTABLE, desc = "Each gets a block of its own")
    public static class FreesAndAllocationsOnTwoThreads {
        private Buffer first = POOL.allocate(BYTES);
        private Buffer second = POOL.allocate(BYTES);

        @Actor
        public void renewFirst() {
            first.release();
            first = POOL.allocate(BYTES).writeInt(1);
        }

        @Actor
        public void renewSecond() {
            second.release();
            second = POOL.allocate(BYTES).writeInt(2);
        }

        @Arbiter
        public void look(Z_Result result) {
            result.r1 = first.readInt() == 1 && second.readInt() == 2;
            first.release();
            second.release();
        }
    }
}
