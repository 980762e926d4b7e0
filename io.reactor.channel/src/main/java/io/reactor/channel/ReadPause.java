package io.reactor.channel;

/** One reason for a channel not to read. Callable from any thread. */
public interface ReadPause {
    /** Withdraws this reason for good. Further calls do nothing. */
    void resume();

    /**
     * Lifts this pause until one more message has reached the handler whose context made it. For a pause made on the
     * channel, that is the last handler that reads. Calls add up.
     */
    void readOne();
}
