package io.reactor.benchmarks.trial;

import io.reactor.benchmarks.report.Row;

/** A row that Netty can be set up for in several ways. */
public interface TunedRow extends Row {
    NettyChoices choices();
}
