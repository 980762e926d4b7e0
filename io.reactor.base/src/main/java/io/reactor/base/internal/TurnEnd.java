package io.reactor.base.internal;

/** When a turn of an executor ended, which is no earlier than anything that happened in it. */
final class TurnEnd {
    static final long NOT_YET = -1;

    // Other threads read it only to estimate a delay.
    long nanos = NOT_YET;
}
