package io.reactor.channel.spi;

import io.reactor.buffer.BufferAllocator;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.ChannelPipeline;
import io.reactor.channel.internal.ChannelSpec;
import io.reactor.channel.internal.DefaultChannel;
import io.reactor.channel.internal.HandlerContext;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.SocketException;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes channels of the streams that share one connection. They carry messages, and all run on its loop. */
public final class Multiplexer {
    private final DefaultChannel connection;
    private final ChannelSpec streams;

    /** Streams get the water marks, limits and write timeouts that the connection has now. */
    public Multiplexer(Channel connection) {
        this.connection = (DefaultChannel) connection;
        streams = this.connection.streamSpec();
    }

    /** Returns a stream's channel, which is active unless setting it up failed. The codec is its first handler. */
    public Channel open(Stream stream, ChannelHandler codec, Consumer<ChannelPipeline> handlers) {
        return connection.openStream(streams.withInitializer(handlers), stream, codec);
    }

    /** Has the connection's handlers flushed before the loop sleeps. */
    public void flushSoon() {
        connection.flushSoon();
    }

    /** Aborts the connection, with a cause for its handlers. */
    public void abort(Throwable cause) {
        connection.abort(cause);
    }

    /** As {@link ChannelHandlerContext#shutdownOutput()}, inside an outbound call, without the cost of a future. */
    public static void endOutput(ChannelHandlerContext ctx) {
        if (!(ctx instanceof HandlerContext onLoop && onLoop.tryEndOutput())) {
            ctx.shutdownOutput();
        }
    }

    /** The back end of one stream. It has no socket, and its addresses are the connection's. */
    public abstract static class Stream implements Endpoint {
        private final Channel connection;
        private @Nullable EndpointResults results;

        protected Stream(Multiplexer multiplexer) {
            connection = multiplexer.connection;
        }

        /** Only for a stream whose channel has become active. */
        public final EndpointResults results() {
            return Objects.requireNonNull(results);
        }

        /** Lets the channel finish closing. Call it after {@link #close}, when none of its handlers is running. */
        public final void reportClosed() {
            if (results != null) {
                results.closed();
            }
        }

        @Override
        public final void attach(Driver driver, EndpointResults results, BufferAllocator allocator) {
            this.results = results;
        }

        @Override
        public final <T> void setOption(ChannelOption<T> option, T value) throws IOException {
            throw new SocketException("a stream has no socket of its own");
        }

        @Override
        public final SocketAddress localAddress() {
            return connection.localAddress();
        }

        @Override
        public final @Nullable SocketAddress remoteAddress() {
            return connection.remoteAddress();
        }
    }
}
