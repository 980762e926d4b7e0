package io.reactor.natives.linux;

import static io.reactor.natives.linux.Linux.EPOLLERR;
import static io.reactor.natives.linux.Linux.EPOLLET;
import static io.reactor.natives.linux.Linux.EPOLLHUP;
import static io.reactor.natives.linux.Linux.EPOLLIN;
import static io.reactor.natives.linux.Linux.EPOLLOUT;
import static io.reactor.natives.linux.Linux.EPOLLPRI;
import static io.reactor.natives.linux.Linux.EPOLLRDHUP;
import static io.reactor.natives.linux.Linux.LIBC;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.reactor.base.internal.Nanos;
import io.reactor.channel.readiness.PollableSocket;
import io.reactor.channel.readiness.Poller;
import io.reactor.natives.posix.CFunction;
import io.reactor.natives.posix.PosixHandle;
import io.reactor.natives.posix.Scratch;
import io.reactor.natives.posix.SlotTable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Readiness from epoll. An internet socket is registered once, for all edges, so pausing costs no system call. A Unix
 * socket is watched by level, which spares it an empty receive after each batch, and an event whenever its peer reads.
 */
final class EpollPoller implements Poller {
    private static final CFunction EPOLL_CREATE1 = new CFunction("epoll_create1");
    private static final CFunction EPOLL_CTL = new CFunction("epoll_ctl");
    private static final CFunction EPOLL_WAIT = new CFunction("epoll_wait");

    private static final int MAX_EVENTS = 512;
    private static final int SIGNAL_SET_BYTES = 8;
    private static final long NANOS_PER_MILLI = 1_000_000;
    private static final int BROKEN = EPOLLERR | EPOLLHUP;

    private final int epoll;
    private final EventFd wakeUps;
    private final Linux linux;
    private final MemorySegment events;
    private final SlotTable<Watcher> watchers = new SlotTable<>();
    private boolean hasPreciseWait = true;
    private int readyCount;

    private EpollPoller(int epoll, EventFd wakeUps, Linux linux) {
        this.epoll = epoll;
        this.wakeUps = wakeUps;
        this.linux = linux;
        this.events = Arena.ofAuto().allocate((long) MAX_EVENTS * linux.architecture.epollEventBytes, Long.BYTES);
    }

    static EpollPoller open(Linux linux) throws IOException {
        int epoll = LIBC.check(EPOLL_CREATE1.call(Linux.O_CLOEXEC, 0, 0, 0));
        EventFd wakeUps = null;
        try {
            wakeUps = new EventFd();
            var poller = new EpollPoller(epoll, wakeUps, linux);
            poller.add(wakeUps.descriptor, EPOLLIN, _ -> {});
            return poller;
        } catch (Throwable e) {
            if (wakeUps != null) {
                wakeUps.close();
            }
            LIBC.close(epoll);
            throw e;
        }
    }

    @Override
    public Registration register(PollableSocket socket, Watcher watcher) throws IOException {
        var handle = (PosixHandle) socket;
        if (handle.mayStopReceivingEarly()) {
            return new Levels(handle.descriptor(), add(handle.descriptor(), 0, watcher));
        }
        long token = add(handle.descriptor(), EPOLLIN | EPOLLOUT | EPOLLRDHUP | EPOLLPRI, watcher);
        return new Registration() {
            @Override
            public void interest(int flags) {}

            // Closing the socket takes it out of the epoll set. If a forked child delays that, the token is stale.
            @Override
            public void cancel() {
                watchers.remove(token);
            }
        };
    }

    @Override
    public void await(long timeoutNanos) throws IOException {
        int result = timeoutNanos != 0 && timeoutNanos != Nanos.FOREVER && hasPreciseWait
                ? waitNanos(timeoutNanos)
                : waitMillis(timeoutNanos);
        readyCount = result == -Linux.EINTR ? 0 : LIBC.check(result);
    }

    @Override
    public void dispatch() {
        int count = readyCount;
        readyCount = 0;
        for (int i = 0; i < count; i++) {
            long offset = (long) i * linux.architecture.epollEventBytes;
            Watcher watcher =
                    watchers.get(events.get(JAVA_LONG_UNALIGNED, offset + linux.architecture.epollDataOffset));
            if (watcher != null) {
                watcher.ready(flagsOf(events.get(JAVA_INT, offset)));
            }
        }
    }

    @Override
    public void wakeUp() {
        wakeUps.signal();
    }

    @Override
    public void close() {
        wakeUps.close();
        LIBC.close(epoll);
    }

    static int flagsOf(int events) {
        return ((events & EPOLLIN) != 0 ? READABLE : 0)
                | ((events & (EPOLLOUT | BROKEN)) != 0 ? WRITABLE : 0)
                | ((events & (EPOLLRDHUP | EPOLLPRI | BROKEN)) != 0 ? READABLE | EXCEPTIONAL : 0);
    }

    private long add(int descriptor, int wanted, Watcher watcher) throws IOException {
        long token = watchers.add(watcher);
        int result = control(Linux.EPOLL_CTL_ADD, descriptor, wanted | EPOLLET, token);
        if (result < 0) {
            watchers.remove(token);
        }
        LIBC.check(result);
        return token;
    }

    private int control(int operation, int descriptor, int wanted, long token) {
        MemorySegment event = Scratch.current().value;
        event.set(JAVA_INT, 0, wanted);
        event.set(JAVA_LONG_UNALIGNED, linux.architecture.epollDataOffset, token);
        return EPOLL_CTL.call(epoll, operation, descriptor, event.address());
    }

    private int waitMillis(long timeoutNanos) {
        long millis = timeoutNanos == Nanos.FOREVER
                ? -1
                : Math.min(Math.ceilDiv(timeoutNanos, NANOS_PER_MILLI), Integer.MAX_VALUE);
        return EPOLL_WAIT.call(epoll, events.address(), MAX_EVENTS, millis);
    }

    /** By number, because musl and older glibc lack the function. Kernels before 5.11 and some sandboxes refuse it. */
    private int waitNanos(long timeoutNanos) {
        long timespec = Scratch.writeTimespec(Scratch.current().value, timeoutNanos);
        int result = (int) CFunction.syscall(
                Linux.SYS_EPOLL_PWAIT2, epoll, events.address(), MAX_EVENTS, timespec, 0, SIGNAL_SET_BYTES);
        hasPreciseWait = result != -Linux.ENOSYS && result != -Linux.EPERM;
        return hasPreciseWait ? result : waitMillis(timeoutNanos);
    }

    /** The kernel reports a hang-up whether asked or not, so a socket that wants nothing goes back to edges. */
    private final class Levels implements Registration {
        private final int descriptor;
        private final long token;

        Levels(int descriptor, long token) {
            this.descriptor = descriptor;
            this.token = token;
        }

        @Override
        public void interest(int flags) throws IOException {
            int wanted = ((flags & READABLE) != 0 ? EPOLLIN : 0) | ((flags & WRITABLE) != 0 ? EPOLLOUT : 0);
            LIBC.check(control(Linux.EPOLL_CTL_MOD, descriptor, wanted == 0 ? EPOLLET : wanted, token));
        }

        @Override
        public void cancel() {
            // A forked child may keep the socket in the set for a while, where a level would make the loop spin.
            control(Linux.EPOLL_CTL_MOD, descriptor, EPOLLET, token);
            watchers.remove(token);
        }
    }
}
