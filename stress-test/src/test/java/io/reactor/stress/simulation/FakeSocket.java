package io.reactor.stress.simulation;

import io.reactor.buffer.internal.ContiguousBuffer;
import io.reactor.channel.ChannelOption;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.List;

/** What both back ends make of the calls that need no waiting. */
abstract class FakeSocket {
    final Script script;
    final Wire wire;

    FakeSocket(Script script, Wire wire) {
        this.script = script;
        this.wire = wire;
    }

    public <T> void setOption(ChannelOption<T> option, T value) {
        script.check(!wire.closed, "a closed socket gets no option");
    }

    public void bind(SocketAddress local) {
        throw new UnsupportedOperationException();
    }

    public void listen(SocketAddress local, int backlog) {
        throw new UnsupportedOperationException();
    }

    public SocketAddress localAddress() {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), 50_000);
    }

    public SocketAddress remoteAddress() {
        return Wire.ADDRESS;
    }

    public void shutdownOutput() throws IOException {
        wire.shutdownOutput();
    }

    static List<MemorySegment> segmentsOf(ContiguousBuffer[] buffers, int count) {
        var segments = new ArrayList<MemorySegment>(count);
        for (int i = 0; i < count; i++) {
            segments.add(buffers[i].readableSegment());
        }
        return segments;
    }
}
