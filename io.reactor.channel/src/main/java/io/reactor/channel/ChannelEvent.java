package io.reactor.channel;

/** What the library itself tells handlers through {@link ChannelHandler#userEventTriggered}. Each may be ignored. */
public enum ChannelEvent {
    /** From {@link Channel#drain}: finish the work that has begun, take on no more, and close. */
    DRAIN,

    /** No byte has arrived for {@link ChannelOption#READ_IDLE_TIME}. */
    READ_IDLE,

    /** No byte has left for {@link ChannelOption#WRITE_IDLE_TIME}. */
    WRITE_IDLE,

    /** No byte has moved either way for {@link ChannelOption#ALL_IDLE_TIME}. */
    ALL_IDLE
}
