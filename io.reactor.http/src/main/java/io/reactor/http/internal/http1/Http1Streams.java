package io.reactor.http.internal.http1;

import io.reactor.base.internal.Ownership;
import io.reactor.base.internal.SerialExecutor;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelPipeline;
import io.reactor.channel.ReadPause;
import io.reactor.channel.spi.Multiplexer;
import io.reactor.channel.spi.SendQueue;
import io.reactor.http.HttpEnd;
import io.reactor.http.HttpMessage;
import io.reactor.http.HttpResponse;
import io.reactor.http.StreamResetException;
import io.reactor.http.internal.Http2Error;
import io.reactor.http.internal.exchange.StreamSource;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lends an HTTP/1.1 connection to one stream at a time. It stands behind a codec that relays all it reads. */
public final class Http1Streams extends ChannelHandler implements StreamSource {
    private final Runnable onChange;

    @SuppressWarnings("NullAway.Init") // Set when the handler is added, before any other call.
    private ChannelHandlerContext ctx;

    @SuppressWarnings("NullAway.Init")
    private Multiplexer multiplexer;

    private @Nullable Loan loan;
    private boolean spent;

    public Http1Streams(Runnable onChange) {
        this.onChange = onChange;
    }

    @Override
    public boolean hasRoom() {
        return loan == null;
    }

    @Override
    public boolean isSpent() {
        return spent || !ctx.channel().isActive();
    }

    @Override
    public Channel open(ChannelHandler codec, Consumer<ChannelPipeline> handlers) {
        loan = new Loan();
        return multiplexer.open(loan, codec, handlers);
    }

    @Override
    public void handlerAdded(ChannelHandlerContext ctx) {
        this.ctx = ctx;
        multiplexer = new Multiplexer(ctx.channel());
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        if (loan == null) {
            Ownership.discard(message);
        } else {
            loan.deliver(message);
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext ctx) {
        // Later, since this may come in the middle of the stream's own send.
        later(() -> {
            if (loan != null) {
                loan.sendWhileWritable();
            }
        });
        ctx.fireChannelWritabilityChanged();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
        if (loan != null && loan.isUnderWay() && !loan.responseEnded) {
            spent = true;
            loan.results().failed(cause);
        } else {
            ctx.fireExceptionCaught(cause);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext ctx) {
        if (loan != null) {
            loan.connectionEnded();
        }
        ctx.fireChannelInactive();
    }

    private void later(Runnable task) {
        ((SerialExecutor) ctx.eventLoop()).offerOrRun(task);
    }

    private final class Loan extends Multiplexer.Stream {
        boolean responseEnded;
        private boolean requestBegan;
        private boolean requestEnded;
        private boolean closed;
        private @Nullable SendQueue queue;
        private @Nullable ReadPause pause;

        Loan() {
            super(multiplexer);
        }

        boolean isUnderWay() {
            return requestBegan && !closed;
        }

        void deliver(Object message) {
            if (closed) {
                Ownership.discard(message);
                return;
            }
            boolean isInterim = message instanceof HttpResponse response && response.isInterim();
            responseEnded = isLast(message) && !isInterim;
            results().received(message);
            results().receiveBatchEnded();
            if (responseEnded && !closed) {
                results().inputEnded();
            }
        }

        void connectionEnded() {
            int code = requestBegan ? Http2Error.CANCEL : Http2Error.REFUSED_STREAM;
            var cause = new StreamResetException(
                    "The connection ended before the exchange",
                    code,
                    ctx.channel().closeCause());
            if (!closed && !responseEnded) {
                results().failed(cause);
            } else if (!closed && !requestEnded) {
                results().sendFailed(cause);
            }
            queue = null;
        }

        void sendWhileWritable() {
            boolean moved = false;
            for (Object message; queue != null && ctx.channel().isWritable() && (message = queue.poll()) != null; ) {
                moved = true;
                requestBegan = true;
                requestEnded = isLast(message);
                ctx.write(message);
            }
            if (queue != null && queue.isEmpty()) {
                queue = null;
            }
            if (moved) {
                results().sent();
            }
        }

        @Override
        public void receive(boolean wanted) {
            if (!wanted && pause == null) {
                pause = ctx.pauseReads();
            } else if (wanted && pause != null) {
                pause.resume();
                pause = null;
            }
        }

        @Override
        public void send(SendQueue output) {
            queue = output;
            sendWhileWritable();
        }

        /** One long piece may take a while to leave, and the connection has a watch of its own for that. */
        @Override
        public long probe() {
            return queue == null ? 0 : Math.abs(((SerialExecutor) ctx.eventLoop()).nowNanos());
        }

        @Override
        public void shutdownOutput() {}

        @Override
        public void close(boolean reset) {
            closed = true;
            queue = null;
            receive(true);
            if (requestBegan && !(requestEnded && responseEnded)) {
                // HTTP/1.1 has no other way to give up an exchange.
                spent = true;
                ctx.channel().abort();
            }
            later(() -> {
                loan = null;
                reportClosed();
                onChange.run();
            });
        }

        private static boolean isLast(Object message) {
            return message instanceof HttpEnd || (message instanceof HttpMessage head && !head.isStreamed());
        }
    }
}
