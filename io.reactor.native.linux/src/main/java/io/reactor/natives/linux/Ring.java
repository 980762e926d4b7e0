package io.reactor.natives.linux;

import static io.reactor.natives.linux.Linux.LIBC;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.reactor.base.internal.Nanos;
import io.reactor.natives.linux.Uring.BufReg;
import io.reactor.natives.linux.Uring.Cqe;
import io.reactor.natives.linux.Uring.GeteventsArg;
import io.reactor.natives.linux.Uring.Params;
import io.reactor.natives.linux.Uring.Sqe;
import io.reactor.natives.posix.CFunction;
import io.reactor.natives.posix.RawMemory;
import io.reactor.natives.posix.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.concurrent.TimeUnit;

/** One io_uring instance: its queues of submissions and completions, and the buffers that it receives into. */
final class Ring {
    // Some kernels count the queues as locked memory. With the list of buffers they take 32 KiB.
    static final int SUBMISSIONS = 128;
    static final int COMPLETIONS = 1024;

    private static final CFunction MMAP = new CFunction("mmap");
    private static final VarHandle INT = JAVA_INT.varHandle();
    // The kernel adds the timeout to its clock, which a huge one would overflow.
    private static final long LONGEST_WAIT_NANOS = TimeUnit.DAYS.toNanos(1);

    final ProvidedBuffers buffers;

    private final int descriptor;
    private final Arena arena;
    private final MemorySegment queues;
    private final MemorySegment submissions;
    private final MemorySegment timespec;
    private final MemorySegment waitArgument;
    private final MemorySegment bufferRegistration;
    private final int submissionHeadOffset;
    private final int submissionTailOffset;
    private final int completionHeadOffset;
    private final int completionTailOffset;
    private final int completionsOffset;
    private final int waitFlags;
    private int submissionTail;
    private int unsubmitted;
    private int completionHead;

    private Ring(int descriptor, MemorySegment params, Arena arena) throws IOException {
        this.descriptor = descriptor;
        this.arena = arena;
        submissionHeadOffset = params.get(JAVA_INT, Params.SQ_OFF_HEAD);
        submissionTailOffset = params.get(JAVA_INT, Params.SQ_OFF_TAIL);
        completionHeadOffset = params.get(JAVA_INT, Params.CQ_OFF_HEAD);
        completionTailOffset = params.get(JAVA_INT, Params.CQ_OFF_TAIL);
        completionsOffset = params.get(JAVA_INT, Params.CQ_OFF_CQES);
        // Otherwise the system's statistics show an idle loop as waiting for a disk.
        boolean canWaitAsIdle = (params.get(JAVA_INT, Params.FEATURES) & Uring.IORING_FEAT_NO_IOWAIT) != 0;
        waitFlags = Uring.IORING_ENTER_GETEVENTS | (canWaitAsIdle ? Uring.IORING_ENTER_NO_IOWAIT : 0);

        int indicesOffset = params.get(JAVA_INT, Params.SQ_OFF_ARRAY);
        int queuesBytes =
                Math.max(indicesOffset + SUBMISSIONS * Integer.BYTES, completionsOffset + COMPLETIONS * Cqe.BYTES);
        queues = map(queuesBytes, descriptor, Uring.IORING_OFF_SQ_RING, arena);
        submissions = map(SUBMISSIONS * Sqe.BYTES, descriptor, Uring.IORING_OFF_SQES, arena);
        for (int i = 0; i < SUBMISSIONS; i++) {
            queues.set(JAVA_INT, indicesOffset + (long) i * Integer.BYTES, i);
        }
        timespec = arena.allocate(JAVA_LONG, 2);
        waitArgument = arena.allocate(GeteventsArg.BYTES, Long.BYTES);
        waitArgument.set(JAVA_LONG, GeteventsArg.TS, timespec.address());
        buffers = new ProvidedBuffers(map(ProvidedBuffers.MEMORY_BYTES, -1, 0, arena));
        bufferRegistration = arena.allocate(BufReg.BYTES, Long.BYTES);
    }

    /**
     * Makes a ring and tries each system call on it. It takes no requests until {@link #enable}.
     *
     * @param forOneThread whether one system thread will make all calls. The kernel then works on requests only during
     *     those calls, which is cheaper.
     */
    @SuppressWarnings("MustBeClosedChecker") // The ring closes its arena.
    static Ring open(boolean forOneThread) throws IOException {
        Arena arena = Arena.ofShared();
        int descriptor = -1;
        try {
            MemorySegment params = arena.allocate(Params.BYTES, Long.BYTES);
            int flags = Uring.IORING_SETUP_CQSIZE | Uring.IORING_SETUP_R_DISABLED | Uring.IORING_SETUP_SUBMIT_ALL;
            int oneThread = Uring.IORING_SETUP_SINGLE_ISSUER | Uring.IORING_SETUP_DEFER_TASKRUN;
            params.set(JAVA_INT, Params.FLAGS, forOneThread ? flags | oneThread : flags);
            params.set(JAVA_INT, Params.CQ_ENTRIES, COMPLETIONS);
            descriptor = (int) check(
                    "io_uring_setup",
                    CFunction.syscall(Uring.SYS_IO_URING_SETUP, SUBMISSIONS, params.address(), 0, 0, 0, 0));
            var ring = new Ring(descriptor, params, arena);
            ring.registerBuffers();
            // A ring that is not yet enabled answers EBADFD, so anything else comes from a filter.
            long entered = CFunction.syscall(Uring.SYS_IO_URING_ENTER, descriptor, 0, 0, 0, 0, 0);
            check("io_uring_enter", entered == -Linux.EBADFD ? 0 : entered);
            return ring;
        } catch (Throwable e) {
            if (descriptor >= 0) {
                LIBC.close(descriptor);
            }
            arena.close();
            throw e;
        }
    }

    /** Makes the calling thread the ring's user. */
    void enable() throws IOException {
        check("io_uring_register", register(Uring.IORING_REGISTER_ENABLE_RINGS, 0, 0));
    }

    /** Queues a request for the next {@link #enter}. What the last four arguments mean depends on the opcode. */
    void add(int opcode, int flags, long tag, int target, int modes, long address, int length, int callFlags) {
        if (unsubmitted == SUBMISSIONS) {
            makeRoom();
        }
        // The fields that are not written here are never written, and so stay zero.
        long entry = (long) (submissionTail & (SUBMISSIONS - 1)) * Sqe.BYTES;
        submissions.set(JAVA_BYTE, entry + Sqe.OPCODE, (byte) opcode);
        submissions.set(JAVA_BYTE, entry + Sqe.FLAGS, (byte) flags);
        submissions.set(JAVA_SHORT, entry + Sqe.IOPRIO, (short) modes);
        submissions.set(JAVA_INT, entry + Sqe.FD, target);
        submissions.set(JAVA_LONG, entry + Sqe.ADDR, address);
        submissions.set(JAVA_INT, entry + Sqe.LEN, length);
        submissions.set(JAVA_INT, entry + Sqe.MSG_FLAGS, callFlags);
        submissions.set(JAVA_LONG, entry + Sqe.USER_DATA, tag);
        submissionTail++;
        unsubmitted++;
    }

    boolean hasUnsubmitted() {
        return unsubmitted > 0;
    }

    /** Submits what is queued and waits for a completion. A timeout of zero only looks. */
    void enter(long timeoutNanos) throws IOException {
        if (timeoutNanos == 0 || timeoutNanos == Nanos.FOREVER) {
            enter(timeoutNanos == 0 ? 0 : 1, waitFlags, 0, 0);
        } else {
            enterFor(1, Math.min(timeoutNanos, LONGEST_WAIT_NANOS));
        }
    }

    /** Does not wait, but has the kernel do all the work that is due, where it would stop after a few requests. */
    void enterAndCatchUp() throws IOException {
        enterFor(COMPLETIONS, 0);
    }

    /** Hands over the completions that are there now. The receiver may add requests. */
    void reap(Completions receiver) {
        int tail = (int) INT.getAcquire(queues, (long) completionTailOffset);
        while (completionHead != tail) {
            long entry = completionsOffset + (long) (completionHead & (COMPLETIONS - 1)) * Cqe.BYTES;
            long tag = queues.get(JAVA_LONG, entry + Cqe.USER_DATA);
            int result = queues.get(JAVA_INT, entry + Cqe.RES);
            int flags = queues.get(JAVA_INT, entry + Cqe.FLAGS);
            completionHead++;
            INT.setRelease(queues, (long) completionHeadOffset, completionHead);
            receiver.completed(tag, result, flags);
        }
    }

    void close() {
        // The kernel tears a ring down in the background, so it must lose the buffers before they are unmapped.
        register(
                Uring.IORING_UNREGISTER_PBUF_RING,
                bufferRegistration.fill((byte) 0).address(),
                1);
        LIBC.close(descriptor);
        arena.close();
    }

    private void registerBuffers() throws IOException {
        bufferRegistration.set(JAVA_LONG, BufReg.RING_ADDR, buffers.listAddress());
        bufferRegistration.set(JAVA_INT, BufReg.RING_ENTRIES, ProvidedBuffers.COUNT);
        check("io_uring_register", register(Uring.IORING_REGISTER_PBUF_RING, bufferRegistration.address(), 1));
    }

    private long register(int opcode, long argument, int count) {
        return CFunction.syscall(Uring.SYS_IO_URING_REGISTER, descriptor, opcode, argument, count, 0, 0);
    }

    private void makeRoom() {
        try {
            enter(0, 0, 0, 0);
            if (unsubmitted == SUBMISSIONS) {
                throw new IOException("The kernel takes no more io_uring requests");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void enterFor(int completions, long timeoutNanos) throws IOException {
        Scratch.writeTimespec(timespec, timeoutNanos);
        enter(completions, waitFlags | Uring.IORING_ENTER_EXT_ARG, waitArgument.address(), GeteventsArg.BYTES);
    }

    private void enter(int completions, int flags, long argument, int argumentBytes) throws IOException {
        INT.setRelease(queues, (long) submissionTailOffset, submissionTail);
        int result = (int) CFunction.syscall(
                Uring.SYS_IO_URING_ENTER, descriptor, unsubmitted, completions, flags, argument, argumentBytes);
        unsubmitted = submissionTail - (int) INT.getAcquire(queues, (long) submissionHeadOffset);
        if (result != -Linux.ETIME && result != -Linux.EBUSY && !Uring.wasInterrupted(result)) {
            check("io_uring_enter", result);
        }
    }

    /** Maps a part of the ring, or new memory if the descriptor is -1. */
    private static MemorySegment map(int bytes, int descriptor, int offset, Arena arena) throws IOException {
        int flags = descriptor < 0 ? Uring.MAP_PRIVATE | Uring.MAP_ANONYMOUS : Uring.MAP_SHARED;
        long address = MMAP.callLong(0, bytes, Uring.PROT_READ | Uring.PROT_WRITE, flags, descriptor, offset);
        return RawMemory.adoptMapping(check("mmap", address), bytes, arena);
    }

    private static long check(String call, long result) throws IOException {
        if (result >= 0) {
            return result;
        }
        int errno = (int) -result;
        String likelyCause = switch (errno) {
            case Linux.EPERM -> " (a seccomp filter, as in most containers, or kernel.io_uring_disabled blocks it)";
            case Linux.ENOSYS -> " (the kernel lacks it, or a sandbox hides it)";
            case Linux.EINVAL -> " (it needs Linux 6.1 or later)";
            case Linux.ENOMEM -> " (the limit on locked memory, ulimit -l, may be too low)";
            default -> "";
        };
        throw new IOException(call + " failed: " + LIBC.describe(errno) + likelyCause);
    }

    /** Takes completions. */
    interface Completions {
        void completed(long tag, int result, int flags);
    }
}
