package io.reactor.benchmarks.network;

import io.reactor.benchmarks.load.Load;
import io.reactor.benchmarks.netty.NettyAllocator;
import io.reactor.benchmarks.netty.NettyPipeline;
import io.reactor.benchmarks.netty.NettyTransport;
import io.reactor.benchmarks.report.Goal;
import io.reactor.benchmarks.trial.NettyChoices;
import io.reactor.benchmarks.trial.TunedRow;
import io.reactor.channel.Transport;
import java.util.List;

/**
 * A load on a process of each library.
 *
 * @param pipelines Netty's ways to do the same, the likely best first. With none, the rival is plain JDK sockets.
 */
public record NetworkRow(
        String name, String work, Goal goal, Load load, OurServer ours, List<NettyPipeline> pipelines, Setup setup)
        implements TunedRow {
    public NetworkRow(String name, String work, Goal goal, Load load, OurServer ours, NettyPipeline... pipelines) {
        this(name, work, goal, load, ours, List.of(pipelines), Setup.USUAL);
    }

    /** Returns a row that differs from this one in its set-up only. */
    public NetworkRow with(Setup other, String otherName, String difference, Goal otherGoal) {
        return new NetworkRow(otherName, like(difference), otherGoal, load, ours, pipelines, other);
    }

    /** Returns a row that differs from this one in its load only. */
    public NetworkRow with(Load other, String otherName, String otherWork, Goal otherGoal) {
        return new NetworkRow(otherName, otherWork, otherGoal, other, ours, pipelines, setup);
    }

    /** Returns a row that differs from this one in Netty's handlers only. */
    public NetworkRow with(NettyPipeline other, String otherName, String difference, Goal otherGoal) {
        return new NetworkRow(otherName, like(difference), otherGoal, load, ours, List.of(other), setup);
    }

    @Override
    public NettyChoices choices() {
        NettyPipeline first = pipelines.isEmpty() ? NettyPipeline.NONE : pipelines.getFirst();
        if (first == NettyPipeline.NONE || first.isUntuned()) {
            return new NettyChoices(List.of(NettyTransport.NIO), List.of(NettyAllocator.ADAPTIVE), List.of(first));
        }
        List<NettyTransport> transports;
        if (setup.transport() == Transport.NIO) {
            transports = List.of(NettyTransport.NIO);
        } else if (first.isDatagram()) {
            transports = List.of(NettyTransport.EPOLL, NettyTransport.IO_URING); // They never use a buffer ring.
        } else {
            transports = List.of(NettyTransport.EPOLL, NettyTransport.IO_URING, NettyTransport.IO_URING_BUFFER_RING);
        }
        return new NettyChoices(transports, NettyChoices.ALLOCATORS, pipelines);
    }

    private String like(String difference) {
        return "as " + name + ", but " + difference;
    }
}
