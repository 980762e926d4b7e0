package io.reactor.http.tunnel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.reactor.base.Future;
import io.reactor.base.Promise;
import io.reactor.base.internal.Nanos;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.Transfer;
import io.reactor.codec.Decoder;
import io.reactor.http.HttpException;
import io.reactor.http.HttpHeaders;
import io.reactor.http.internal.HeadParser;
import io.reactor.http.internal.HeldWrites;
import io.reactor.http.internal.Limits;
import io.reactor.http.internal.Names;
import io.reactor.http.internal.Statuses;
import io.reactor.http.internal.Syntax;
import io.reactor.http.internal.Targets;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Sends a connect to the proxy, and keeps the connection from later handlers until it leads to the target. */
final class TunnelOpener extends Decoder {
    private final SocketAddress proxy;
    private final HttpHeaders headers;
    private final HeadParser parser = new HeadParser("HTTP", Limits.DEFAULT, true);
    private final HeldWrites held = new HeldWrites();
    private boolean shutdownHeld;
    private @Nullable Attempt attempt;
    private @Nullable Future<?> timer;
    private boolean established;

    TunnelOpener(SocketAddress proxy, HttpHeaders headers) {
        this.proxy = proxy;
        this.headers = headers;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext ctx) {
        if (ctx.channel().remoteAddress() != null) {
            throw new IllegalStateException("A tunnel's handler must be added to a client before it connects");
        }
    }

    @Override
    public void connect(
            ChannelHandlerContext ctx, SocketAddress remote, @Nullable SocketAddress local, Promise<Channel> promise) {
        if (!(remote instanceof InetSocketAddress target) || !Syntax.isHost(Targets.host(target))) {
            throw new IllegalArgumentException("The target of a tunnel must be a port and a host that a URL can hold");
        }
        attempt = new Attempt(authority(target), promise, Nanos.now());
        Promise<Channel> toProxy = ctx.eventLoop().newPromise();
        toProxy.addListener(result -> {
            Throwable cause = result.cause();
            if (cause != null) {
                promise.tryFailure(cause);
            }
        });
        ctx.connect(proxy, local, toProxy);
    }

    @Override
    public void channelActive(ChannelHandlerContext ctx) {
        Attempt begun = Objects.requireNonNull(attempt, "The tunnel's handler saw no connect");
        Duration timeout = ctx.channel().option(ChannelOption.CONNECT_TIMEOUT);
        timer = ctx.eventLoop()
                .schedule(
                        () -> fail(
                                ctx,
                                new SocketTimeoutException(describe("timed out after " + timeout.toMillis() + " ms"))),
                        Nanos.of(timeout) - (Nanos.now() - begun.startNanos),
                        TimeUnit.NANOSECONDS);
        HttpHeaders fields = HttpHeaders.create().addAll(headers).set(Names.HOST, begun.target);
        String head = "CONNECT " + begun.target + " HTTP/1.1\r\n" + fields + "\r\n";
        ctx.write(Buffer.wrap(head.getBytes(ISO_8859_1)));
    }

    @Override
    protected @Nullable Object decode(ChannelHandlerContext ctx, Buffer in) {
        try {
            if (!established && parser.readHead(in) != null) {
                answered(ctx);
            }
        } catch (HttpException e) {
            fail(ctx, refusal("its answer is malformed: " + e.getMessage(), null));
        }
        // Leaving hands on the target's first bytes, which must wait if a handler has just paused.
        if (established && !ctx.isReadPaused()) {
            ctx.pipeline().remove(this);
        }
        return null;
    }

    @Override
    protected @Nullable Object decodeLast(ChannelHandlerContext ctx, Buffer in) {
        if (!established) {
            fail(ctx, refusal("it ended the connection without an answer", null));
        }
        return null;
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
        if (established || attempt == null) {
            ctx.fireExceptionCaught(cause);
        } else {
            fail(ctx, refusal(cause.toString(), cause));
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext ctx) {
        if (established) {
            ctx.fireChannelInactive();
        } else if (ctx.channel().closeCause() instanceof IOException cause) {
            fail(ctx, refusal(cause.toString(), cause));
        }
    }

    @Override
    public boolean passesTransfer(Transfer transfer) {
        return true;
    }

    @Override
    public void write(ChannelHandlerContext ctx, Object message, @Nullable Promise<Channel> promise) {
        if (established) {
            ctx.write(message, promise);
        } else if (shutdownHeld) {
            HeldWrites.drop(message, promise, null);
        } else {
            held.add(ctx, message, promise);
        }
    }

    @Override
    public void shutdownOutput(ChannelHandlerContext ctx) {
        if (established) {
            ctx.shutdownOutput();
        } else {
            shutdownHeld = true;
        }
    }

    @Override
    protected void releaseState() {
        stopTimer();
        held.dropAll(null);
    }

    private void answered(ChannelHandlerContext ctx) {
        int status = parser.status();
        if (!parser.isResponse() || parser.version() / 10 != 1) {
            fail(ctx, refusal("its answer is not an HTTP/1 response", null));
        } else if (status >= 300 || status == 101) {
            // The usual phrase, as the proxy's own could say anything.
            String answer = ("it answered " + status + " " + Statuses.reason(status)).strip();
            fail(ctx, refusal(answer, new HttpException(status == 101 ? 502 : status, answer)));
        } else if (status >= 200) {
            establish(ctx);
        }
    }

    private void establish(ChannelHandlerContext ctx) {
        stopTimer();
        held.passOn(ctx);
        established = true;
        if (shutdownHeld) {
            ctx.shutdownOutput();
        }
        ctx.fireChannelActive();
        Objects.requireNonNull(attempt).promise.trySuccess(ctx.channel());
    }

    private void fail(ChannelHandlerContext ctx, IOException cause) {
        Objects.requireNonNull(attempt).promise.tryFailure(cause);
        ctx.channel().abort();
    }

    private void stopTimer() {
        if (timer != null) {
            timer.cancel(false);
        }
    }

    private ConnectException refusal(String reason, @Nullable Throwable cause) {
        var failure = new ConnectException(describe(reason));
        failure.initCause(cause);
        return failure;
    }

    private String describe(String reason) {
        return "Cannot connect to " + Objects.requireNonNull(attempt).target + " through the proxy "
                + (proxy instanceof InetSocketAddress address ? authority(address) : proxy) + ": " + reason;
    }

    private static String authority(InetSocketAddress address) {
        return Targets.host(address) + ":" + address.getPort();
    }

    private record Attempt(String target, Promise<Channel> promise, long startNanos) {}
}
