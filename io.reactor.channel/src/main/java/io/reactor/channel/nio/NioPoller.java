package io.reactor.channel.nio;

import io.reactor.base.internal.Logs;
import io.reactor.base.internal.Nanos;
import io.reactor.channel.readiness.PollableSocket;
import io.reactor.channel.readiness.Poller;
import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.function.Consumer;

/** Readiness from the JDK's selector, as levels. */
final class NioPoller implements Poller {
    private static final int READ_OPS = SelectionKey.OP_READ | SelectionKey.OP_ACCEPT;
    private static final int WRITE_OPS = SelectionKey.OP_WRITE | SelectionKey.OP_CONNECT;

    private final Selector selector;
    private final ArrayDeque<SelectionKey> selected = new ArrayDeque<>();
    private final Consumer<SelectionKey> collect = selected::addLast;

    NioPoller(Selector selector) {
        this.selector = selector;
    }

    @Override
    public Registration register(PollableSocket socket, Watcher watcher) throws IOException {
        SelectableChannel channel = ((NioHandle) socket).channel;
        SelectionKey key = channel.register(selector, 0, watcher);
        return new Registration() {
            @Override
            public void interest(int flags) {
                int write = channel instanceof SocketChannel client && client.isConnectionPending()
                        ? SelectionKey.OP_CONNECT
                        : SelectionKey.OP_WRITE;
                int ops = ((flags & READABLE) != 0 ? READ_OPS : 0) | ((flags & WRITABLE) != 0 ? write : 0);
                key.interestOps(ops & channel.validOps());
            }

            @Override
            public void cancel() {
                key.cancel();
            }
        };
    }

    @Override
    public void await(long timeoutNanos) throws IOException {
        if (timeoutNanos == 0) {
            selector.selectNow(collect);
        } else {
            selector.select(collect, timeoutNanos == Nanos.FOREVER ? 0 : Math.ceilDiv(timeoutNanos, 1_000_000));
        }
    }

    @Override
    public void dispatch() {
        for (SelectionKey key; (key = selected.pollFirst()) != null; ) {
            if (key.isValid()) {
                int ops = key.readyOps();
                ((Watcher) Objects.requireNonNull(key.attachment()))
                        .ready(((ops & READ_OPS) != 0 ? READABLE : 0) | ((ops & WRITE_OPS) != 0 ? WRITABLE : 0));
            }
        }
    }

    @Override
    public void wakeUp() {
        selector.wakeup();
    }

    @Override
    public void close() {
        try {
            selector.close();
        } catch (IOException e) {
            Logs.of(NioPoller.class).warn("Cannot close a selector", e);
        }
    }
}
