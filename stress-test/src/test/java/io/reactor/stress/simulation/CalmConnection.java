package io.reactor.stress.simulation;

import io.reactor.buffer.BufferAllocator;
import io.reactor.channel.Channel;
import io.reactor.channel.internal.ChannelKind;
import io.reactor.channel.internal.ChannelSpec;
import io.reactor.channel.internal.SimulatedLoop;
import io.reactor.channel.internal.Unhandled;
import java.lang.foreign.MemorySegment;
import java.time.Duration;

/** A channel whose peer takes everything at once, on a loop that any one thread can turn. For races and set scenes. */
public final class CalmConnection {
    private final Script script = new Script(0);
    final Wire wire = new Wire(script, Script.noise(0, 100), this::peerReceives);
    private final CompletionBackEnd backEnd = new CompletionBackEnd(script, wire);
    final SimulatedLoop loop = new SimulatedLoop(backEnd, BufferAllocator.shared(), 0);
    private Channel channel;
    private int bytesAtPeer;

    public CalmConnection() {
        script.calm = true;
        var spec = ChannelSpec.of(ChannelKind.ACCEPTED).withInitializer(pipeline -> channel = pipeline.channel());
        loop.accept(backEnd, spec, Unhandled.BY_DEFAULT);
        loop.leaveThread();
    }

    public Channel channel() {
        return channel;
    }

    public int bytesAtPeer() {
        return bytesAtPeer;
    }

    public void runUntilIdle() {
        do {
            loop.turnOnce();
        } while (!loop.isTerminated() && (!loop.wouldSleep() || backEnd.hasEvents()));
        loop.leaveThread();
    }

    public void shutDown() {
        loop.shutdownGracefully(Duration.ZERO);
        while (!loop.isTerminated()) {
            loop.turnOnce();
        }
    }

    void setPeerReading(boolean reading) {
        script.calm = reading;
    }

    private void peerReceives(MemorySegment bytes) {
        bytesAtPeer += (int) bytes.byteSize();
    }
}
