package io.reactor.stress.simulation;

import io.reactor.channel.spi.Driver;

/** A driver for one connection over a {@link Wire}. */
interface BackEnd {
    Driver driver();

    /** Returns whether a sleeping loop would be woken. */
    boolean hasEvents();
}
