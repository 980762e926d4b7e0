package io.reactor.natives.linux;

import static io.reactor.natives.linux.Linux.LIBC;

import io.reactor.natives.posix.CFunction;
import java.io.IOException;

/** A descriptor that other threads make readable to end a loop's wait. */
final class EventFd {
    private static final CFunction EVENTFD = new CFunction("eventfd");
    private static final CFunction EVENTFD_WRITE = new CFunction("eventfd_write");

    final int descriptor;

    private boolean closed;

    EventFd() throws IOException {
        descriptor = LIBC.check(EVENTFD.call(0, Linux.O_NONBLOCK | Linux.O_CLOEXEC, 0, 0));
    }

    /** Each write is a new edge, so the 64-bit counter is never read. The lock keeps a write off a reused number. */
    synchronized void signal() {
        if (!closed) {
            EVENTFD_WRITE.call(descriptor, 1, 0, 0);
        }
    }

    synchronized void close() {
        closed = true;
        LIBC.close(descriptor);
    }
}
