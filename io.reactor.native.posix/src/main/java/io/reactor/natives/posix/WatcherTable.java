package io.reactor.natives.posix;

import io.reactor.channel.readiness.Poller;

/** A poller's watchers, by token. */
public final class WatcherTable extends SlotTable<Poller.Watcher> {
    public WatcherTable() {}
}
