package io.reactor.base.internal;

import org.jspecify.annotations.Nullable;

/** Jobs in order of arrival, for one thread. */
public final class JobList {
    private @Nullable Job head;
    private @Nullable Job tail;

    public JobList() {}

    public boolean isEmpty() {
        return head == null;
    }

    public void add(Job job) {
        addChain(job, job);
    }

    public @Nullable Job poll() {
        Job job = head;
        if (job != null) {
            head = job.next;
            job.next = null;
            if (head == null) {
                tail = null;
            }
        }
        return job;
    }

    void addChain(Job first, Job last) {
        if (tail == null) {
            head = first;
        } else {
            tail.next = first;
        }
        tail = last;
    }
}
