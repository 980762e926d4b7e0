package io.reactor.natives.macos;

import static io.reactor.natives.macos.Darwin.EVFILT_READ;
import static io.reactor.natives.macos.Darwin.EVFILT_USER;
import static io.reactor.natives.macos.Darwin.EVFILT_WRITE;
import static io.reactor.natives.macos.Darwin.EV_ADD;
import static io.reactor.natives.macos.Darwin.EV_CLEAR;
import static io.reactor.natives.macos.Darwin.EV_DISABLE;
import static io.reactor.natives.macos.Darwin.EV_ENABLE;
import static io.reactor.natives.macos.Darwin.EV_EOF;
import static io.reactor.natives.macos.Darwin.EV_ERROR;
import static io.reactor.natives.macos.Darwin.NOTE_TRIGGER;

import io.reactor.base.internal.Nanos;
import io.reactor.channel.readiness.PollableSocket;
import io.reactor.channel.readiness.Poller;
import io.reactor.natives.posix.PosixHandle;
import io.reactor.natives.posix.PosixSystem;
import io.reactor.natives.posix.Scratch;
import io.reactor.natives.posix.SlotTable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;

/**
 * Readiness from kqueue, as levels: an edge would not say that urgent data will cut the next read short. Changes of
 * interest go to the kernel with the next wait, so they cost no system call.
 */
final class KqueuePoller implements Poller {
    /** Also the most changes in a call, so that each failed one has room to be reported. */
    private static final int MAX_EVENTS = 512;

    private static final int FILTERS_PER_SOCKET = 2;
    private static final int WAKE_UP_IDENT = 0;

    /** The kernel refuses more. */
    private static final long MAX_WAIT_NANOS = TimeUnit.SECONDS.toNanos(Integer.MAX_VALUE);

    private final Darwin darwin;
    private final int kqueue;
    private final Kevents changes = new Kevents(MAX_EVENTS);
    private final Kevents events = new Kevents(MAX_EVENTS);
    private final Kevents wakeUp = new Kevents(1);
    private final SlotTable<Watcher> watchers = new SlotTable<>();
    private final ArrayDeque<Filters> changed = new ArrayDeque<>();
    private int readyCount;
    private boolean closed;

    private KqueuePoller(Darwin darwin, int kqueue) {
        this.darwin = darwin;
        this.kqueue = kqueue;
        wakeUp.set(0, WAKE_UP_IDENT, EVFILT_USER, 0, NOTE_TRIGGER, 0);
    }

    static KqueuePoller open(Darwin darwin) throws IOException {
        int kqueue = darwin.library().check(darwin.kqueue.call(0, 0, 0, 0));
        try {
            var poller = new KqueuePoller(darwin, kqueue);
            poller.changes.set(0, WAKE_UP_IDENT, EVFILT_USER, EV_ADD | EV_CLEAR, 0, 0);
            darwin.library().check(poller.submit(poller.changes, 1));
            return poller;
        } catch (Throwable e) {
            darwin.library().close(kqueue);
            throw e;
        }
    }

    /** Adding a filter can fail for lack of memory, so both are added now, while the caller can be told. */
    @Override
    public Registration register(PollableSocket socket, Watcher watcher) throws IOException {
        var filters = new Filters(((PosixHandle) socket).descriptor(), watchers.add(watcher));
        filters.write(0, EVFILT_READ, EV_ADD | EV_DISABLE);
        filters.write(1, EVFILT_WRITE, EV_ADD | EV_DISABLE);
        int result = submit(changes, FILTERS_PER_SOCKET);
        if (result < 0) {
            filters.cancel();
        }
        darwin.library().check(result);
        return filters;
    }

    @Override
    public void await(long timeoutNanos) throws IOException {
        int changeCount = 0;
        while (!changed.isEmpty() && changeCount <= MAX_EVENTS - FILTERS_PER_SOCKET) {
            changeCount = changed.removeFirst().writeChanges(changeCount);
        }
        long timeout = timespec(changed.isEmpty() ? timeoutNanos : 0);
        int result = darwin.kevent.call(kqueue, changes.address(), changeCount, events.address(), MAX_EVENTS, timeout);
        // A signal ends only the wait: the changes were made before it.
        readyCount = result == -darwin.value(PosixSystem.Constant.EINTR)
                ? 0
                : darwin.library().check(result);
    }

    @Override
    public void dispatch() {
        int count = readyCount;
        readyCount = 0;
        for (int i = 0; i < count; i++) {
            int filter = events.filter(i);
            Watcher watcher = filter == EVFILT_USER ? null : watchers.get(events.token(i));
            if (watcher != null) {
                watcher.ready(flagsOf(filter, events.flags(i)));
            }
        }
    }

    /** The lock keeps the call off a reused descriptor. */
    @Override
    public synchronized void wakeUp() {
        if (!closed) {
            submit(wakeUp, 1);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        darwin.library().close(kqueue);
    }

    private static int flagsOf(int filter, int flags) {
        if ((flags & EV_ERROR) != 0) {
            // Switching a filter fails only if the descriptor is gone, which the socket's next call reports.
            return READABLE | WRITABLE | EXCEPTIONAL;
        }
        if (filter == EVFILT_WRITE) {
            return WRITABLE;
        }
        return (flags & EV_EOF) != 0 ? READABLE | EXCEPTIONAL : READABLE;
    }

    /** Returns the address of the timeout, which is null for none. */
    private static long timespec(long timeoutNanos) {
        if (timeoutNanos == Nanos.FOREVER) {
            return 0;
        }
        return Scratch.writeTimespec(Scratch.current().value, Math.min(timeoutNanos, MAX_WAIT_NANOS));
    }

    /** With no room for events, the call does not wait. */
    private int submit(Kevents list, int count) {
        return darwin.kevent.call(kqueue, list.address(), count, 0, 0, 0);
    }

    /** One socket's read and write filters. */
    private final class Filters implements Registration {
        private final int descriptor;
        private final long token;
        private int wanted;
        private int enabled;
        private boolean queued;

        Filters(int descriptor, long token) {
            this.descriptor = descriptor;
            this.token = token;
        }

        @Override
        public void interest(int flags) {
            wanted = flags;
            if (!queued) {
                queued = true;
                changed.addLast(this);
            }
        }

        /** Closing the socket removes its filters. A change still queued would hit the next owner of its number. */
        @Override
        public void cancel() {
            wanted = enabled;
            watchers.remove(token);
        }

        /** Returns the index after the last change. */
        int writeChanges(int index) {
            int next = switchFilter(switchFilter(index, READABLE, EVFILT_READ), WRITABLE, EVFILT_WRITE);
            enabled = wanted;
            queued = false;
            return next;
        }

        /** Every change carries the token, because the kernel stores it anew each time. */
        void write(int index, int filter, int flags) {
            changes.set(index, descriptor, filter, flags, 0, token);
        }

        private int switchFilter(int index, int flag, int filter) {
            if ((wanted & flag) == (enabled & flag)) {
                return index;
            }
            write(index, filter, (wanted & flag) != 0 ? EV_ENABLE : EV_DISABLE);
            return index + 1;
        }
    }
}
