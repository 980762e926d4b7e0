package io.reactor.base.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Carries jobs from any thread to one consumer. One word holds a stack of jobs, or that the consumer sleeps, or that it
 * has gone, so a single atomic step enqueues a job, decides who wakes the consumer and settles a race with shutdown.
 */
public final class Inbox {
    /** What became of an offered job. */
    public enum Offer {
        ACCEPTED,
        /** Accepted, and the caller is the one who must wake the consumer. */
        WAKE,
        REJECTED
    }

    private static final VarHandle TOP = Handles.field(MethodHandles.lookup(), Inbox.class, "top", Job.class);
    private static final Job ASLEEP = Job.of(() -> {});
    private static final Job CLOSED = Job.of(() -> {});

    private volatile @Nullable Job top;

    public Inbox() {}

    public Offer offer(Job job) {
        Job seen = top;
        while (seen != CLOSED) {
            job.next = seen == ASLEEP ? null : seen;
            Job witness = (Job) TOP.compareAndExchange(this, seen, job);
            if (witness == seen) {
                return seen == ASLEEP ? Offer.WAKE : Offer.ACCEPTED;
            }
            seen = witness;
        }
        job.next = null;
        return Offer.REJECTED;
    }

    public boolean hasJobs() {
        return isJob(top);
    }

    public boolean isClosed() {
        return top == CLOSED;
    }

    /** Moves all jobs to the list, oldest first. */
    public void drainTo(JobList list) {
        if (hasJobs()) {
            append((Job) TOP.getAndSet(this, (Job) null), list);
        }
    }

    /** Asks to be woken for the next job. Returns false if one is here already. */
    public boolean trySleep() {
        return TOP.compareAndSet(this, (Job) null, ASLEEP);
    }

    public void markAwake() {
        TOP.compareAndSet(this, ASLEEP, (Job) null);
    }

    /** Moves the last jobs to the list and rejects all later ones. */
    public void close(JobList list) {
        Job newest = (Job) TOP.getAndSet(this, CLOSED);
        if (isJob(newest)) {
            append(newest, list);
        }
    }

    private static boolean isJob(@Nullable Job top) {
        return top != null && top != ASLEEP && top != CLOSED;
    }

    private static void append(Job newest, JobList list) {
        Job reversed = newest;
        Job older = newest.next;
        newest.next = null;
        while (older != null) {
            Job job = older;
            older = job.next;
            job.next = reversed;
            reversed = job;
        }
        list.addChain(reversed, newest);
    }
}
