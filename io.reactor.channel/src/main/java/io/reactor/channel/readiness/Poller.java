package io.reactor.channel.readiness;

import java.io.IOException;

/** Tells when sockets are ready. It may report once for each change (edges) or for as long as they are (levels). */
public interface Poller {
    int READABLE = 1;
    int WRITABLE = 2;

    /** With {@link #READABLE}: an end, an error or a mark lies ahead, so a short read does not mean that all was read. */
    int EXCEPTIONAL = 4;

    /** The watcher is told the flags that apply, and nothing once the registration is cancelled. */
    Registration register(PollableSocket socket, Watcher watcher) throws IOException;

    /** A socket that was closed before this call has released its descriptor after it. */
    void await(long timeoutNanos) throws IOException;

    void dispatch();

    /** Callable from any thread, also after {@link #close}. */
    void wakeUp();

    void close();

    /** Told of one socket's readiness. */
    interface Watcher {
        void ready(int flags);
    }

    /** One socket's place in the poller. */
    interface Registration {
        /** Sets the flags that are wanted. A poller of edges may ignore it and report all. */
        void interest(int flags) throws IOException;

        /** Called just before the socket is closed. */
        void cancel();
    }
}
