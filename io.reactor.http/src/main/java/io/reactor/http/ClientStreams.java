package io.reactor.http;

import io.reactor.base.Future;
import io.reactor.base.Promise;
import io.reactor.base.internal.SerialExecutor;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelEvent;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelPipeline;
import io.reactor.channel.spi.ApplicationProtocol;
import io.reactor.codec.ExpansionLimit;
import io.reactor.http.internal.Http2Error;
import io.reactor.http.internal.exchange.ClientExchange;
import io.reactor.http.internal.exchange.ClientStreamHandler;
import io.reactor.http.internal.exchange.StreamSource;
import io.reactor.http.internal.http1.Http1Client;
import io.reactor.http.internal.http1.Http1Streams;
import io.reactor.http.internal.http2.Http2Client;
import io.reactor.http.internal.http2.Http2Limits;
import java.net.SocketAddress;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Puts the codec of the right version in front of itself, and hands out streams in the order they were asked for. */
final class ClientStreams extends ChannelHandler {
    private final ClientExchange.Settings settings;
    private final Http2Limits http2Limits;
    private final boolean priorKnowledge;
    private final ArrayDeque<Waiter> waiters = new ArrayDeque<>(2);
    private @Nullable ChannelHandlerContext ctx;
    private @Nullable SocketAddress server;
    private @Nullable StreamSource source;
    private @Nullable Throwable failure;
    private boolean spent;
    private boolean serveDue;

    ClientStreams(ClientExchange.Settings settings, Http2Limits http2Limits, boolean priorKnowledge) {
        this.settings = settings;
        this.http2Limits = http2Limits;
        this.priorKnowledge = priorKnowledge;
    }

    /** Callable from any thread. If the response is to be whole, nothing but the final one is delivered. */
    static Future<Channel> open(Channel connection, boolean whole, Consumer<ChannelPipeline> handlers) {
        ClientStreams streams = connection.pipeline().get(ClientStreams.class);
        if (streams == null && connection.isOpen()) {
            throw new IllegalArgumentException(connection + " has no codec from HttpClientCodec.multiplexed()");
        }
        var loop = (SerialExecutor) connection.eventLoop();
        var waiter = new Waiter(loop.newPromise(), whole, handlers);
        if (streams == null || !loop.offer(() -> streams.add(waiter))) {
            waiter.promise.tryFailure(refusal(connection.closeCause()));
        }
        return waiter.promise;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext ctx) {
        this.ctx = ctx;
        if (ctx.channel().isActive()) {
            chooseVersion(ctx);
        }
    }

    @Override
    public void connect(
            ChannelHandlerContext ctx, SocketAddress remote, @Nullable SocketAddress local, Promise<Channel> promise) {
        server = remote;
        ctx.connect(remote, local, promise);
    }

    @Override
    public void channelActive(ChannelHandlerContext ctx) {
        chooseVersion(ctx);
        ctx.fireChannelActive();
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
        if (event == ChannelEvent.DRAIN) {
            refuseAll();
            if (source == null) {
                ctx.close();
            }
        }
        ctx.fireUserEventTriggered(event);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
        failure = failure != null ? failure : cause;
        ctx.fireExceptionCaught(cause);
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext ctx) {
        refuseAll();
    }

    private void chooseVersion(ChannelHandlerContext ctx) {
        Future<String> protocol = ctx.channel().attributes().get(ApplicationProtocol.KEY);
        if (protocol == null) {
            speak(ctx, priorKnowledge);
        } else {
            protocol.addListener(agreed -> {
                if (agreed.isSuccess()) {
                    speak(ctx, agreed.resultNow().equals("h2"));
                } else {
                    failure = agreed.cause();
                }
            });
        }
    }

    private void speak(ChannelHandlerContext ctx, boolean http2) {
        if (source != null || !ctx.channel().isActive()) {
            return;
        }
        String name = ctx.name();
        if (http2) {
            var client = new Http2Client(settings.limits(), http2Limits, this::serveLater);
            ctx.pipeline().addBefore(name, name + "/h2", client);
            source = client;
        } else {
            var relaying =
                    new ClientExchange.Settings(settings.limits(), _ -> true, false, ExpansionLimit.DEFAULT, true);
            var streams = new Http1Streams(this::serveLater);
            ctx.pipeline().addBefore(name, name + "/http1", new Http1Client(relaying));
            ctx.pipeline().addBefore(name, name + "/streams", streams);
            source = streams;
        }
        serveLater();
    }

    private void add(Waiter waiter) {
        // Callers that gave up must not pile up. Looking each time the line doubles keeps that linear.
        if (Integer.bitCount(waiters.size()) == 1) {
            waiters.removeIf(each -> each.promise.isDone());
        }
        waiters.addLast(waiter);
        serve();
    }

    private void serveLater() {
        if (!serveDue && !waiters.isEmpty()) {
            serveDue = ((SerialExecutor) Objects.requireNonNull(ctx).eventLoop()).offer(() -> {
                serveDue = false;
                serve();
            });
        }
    }

    private void serve() {
        while (!waiters.isEmpty()) {
            if (spent || (source != null && source.isSpent())) {
                refuseAll();
            } else if (source != null && source.hasRoom()) {
                openFor(waiters.removeFirst(), source);
            } else {
                return;
            }
        }
    }

    private void openFor(Waiter waiter, StreamSource from) {
        if (waiter.promise.isDone()) {
            return;
        }
        ClientExchange.Settings chosen = waiter.whole
                ? new ClientExchange.Settings(
                        settings.limits(), _ -> false, settings.decompresses(), settings.expansionLimit(), false)
                : settings;
        Channel stream = from.open(new ClientStreamHandler(chosen, server), waiter.handlers);
        Throwable cause = stream.closeCause();
        if (cause != null) {
            waiter.promise.tryFailure(cause);
        } else if (!waiter.promise.trySuccess(stream)) {
            stream.abort();
        }
    }

    private void refuseAll() {
        spent = true;
        for (Waiter waiter; (waiter = waiters.pollFirst()) != null; ) {
            waiter.promise.tryFailure(refusal(failure));
        }
    }

    private static StreamResetException refusal(@Nullable Throwable cause) {
        String why = cause == null ? "" : ": " + cause.getMessage();
        return new StreamResetException(
                "The connection takes no more requests" + why, Http2Error.REFUSED_STREAM, cause);
    }

    private record Waiter(Promise<Channel> promise, boolean whole, Consumer<ChannelPipeline> handlers) {}
}
