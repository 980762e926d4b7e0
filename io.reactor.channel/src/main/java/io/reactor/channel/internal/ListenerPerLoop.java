package io.reactor.channel.internal;

import io.reactor.base.Future;
import io.reactor.base.Promise;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.EventLoop;
import io.reactor.channel.EventLoopGroup;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.List;

/** Binds one address once on each loop, so that the system spreads connections and none changes thread. */
public final class ListenerPerLoop {
    private final List<? extends EventLoop> loops;
    private final ChannelSpec listener;
    private final ChannelSpec children;
    private final List<Channel> bound = new ArrayList<>();
    private final Promise<List<Channel>> all = Promise.create();

    private ListenerPerLoop(EventLoopGroup group, ChannelSpec listener, ChannelSpec children) {
        this.loops = group.executors();
        this.listener = listener.withOption(ChannelOption.SO_REUSEPORT, true);
        this.children = children;
    }

    public static Future<List<Channel>> bind(
            EventLoopGroup group, ChannelSpec listener, ChannelSpec children, SocketAddress address) {
        var binding = new ListenerPerLoop(group, listener, children);
        binding.bindNext(address);
        return binding.all;
    }

    /** One at a time, because the first picks the port. */
    private void bindNext(SocketAddress address) {
        EventLoop loop = loops.get(bound.size());
        DefaultChannel.bind(loop, listener, loop, children, address).addListener(result -> {
            Throwable cause = result.cause();
            if (cause != null) {
                bound.forEach(Channel::close);
                all.tryFailure(cause);
                return;
            }
            bound.add(result.resultNow());
            if (bound.size() < loops.size() && !all.isDone()) {
                bindNext(result.resultNow().localAddress());
            } else if (!all.trySuccess(List.copyOf(bound))) {
                bound.forEach(Channel::close);
            }
        });
    }
}
