package io.reactor.http;

import io.reactor.base.AttributeKey;
import io.reactor.base.Future;
import io.reactor.base.internal.Logs;
import io.reactor.base.internal.Ownership;
import io.reactor.base.internal.SerialExecutor;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelPool;
import io.reactor.channel.ReadPause;
import io.reactor.http.internal.Names;
import io.reactor.http.internal.Statuses;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One request and its response on their way through a reverse proxy. All its state belongs to the client's loop. */
final class RelayedExchange {
    private static final Set<String> IDEMPOTENT = Set.of("GET", "HEAD", "OPTIONS", "TRACE", "PUT", "DELETE");
    private static final AttributeKey<Boolean> USED = AttributeKey.named("used by a relay");
    private static final long CONTINUE_WAIT_MILLIS = 1000;

    private final ChannelHandlerContext client;
    private final ChannelPool pool;
    private final boolean expectsContinue;
    private final List<String> offeredProtocols;
    private final ArrayDeque<Object> unsent = new ArrayDeque<>(2);
    private final Valve clientInput;
    private boolean mayRetry;
    private @Nullable Future<ChannelPool.Lease> borrowing;
    private @Nullable Origin origin;
    /** A copy of the request, for as long as it may be sent again. */
    private @Nullable HttpRequest spare;

    private @Nullable Future<?> continueWait;
    private boolean requestEnded;
    private boolean responseBegun;
    private boolean responseEnded;
    private boolean over;

    /** Takes the request over. */
    RelayedExchange(ChannelHandlerContext client, ChannelPool pool, HttpRequest request) {
        this.client = client;
        this.pool = pool;
        clientInput = new Valve(client.channel());
        requestEnded = !request.isStreamed();
        expectsContinue = !requestEnded && request.headers().containsToken(Names.EXPECT, "100-continue");
        mayRetry = requestEnded && IDEMPOTENT.contains(request.method());
        offeredProtocols = request.headers().getElements(Names.UPGRADE);
        unsent.add(request);
    }

    void borrow() {
        if (!requestEnded) {
            clientInput.shut();
        }
        sendOver(pool.acquire());
    }

    private void sendOver(Future<ChannelPool.Lease> asked) {
        borrowing = asked;
        boolean wasIdle = asked.isDone();
        asked.addListener(result -> onClientLoop(() -> {
            Throwable cause = result.cause();
            if (cause != null) {
                fail(cause);
            } else if (over) {
                result.resultNow().close();
            } else {
                sendHead(result.resultNow(), wasIdle);
            }
        }));
    }

    /** Takes over a piece of the request's body, or its end. */
    void relayRequest(Object part) {
        requestEnded |= part instanceof HttpEnd;
        if (over) {
            Ownership.discard(part);
        } else if (origin == null) {
            unsent.add(part);
        } else {
            origin.channel.write(part);
            paceOrFinish();
        }
    }

    void cancelIfClientHasGone() {
        if (!client.channel().isOpen()) {
            cancel();
        }
    }

    void cancel() {
        if (origin != null) {
            origin.abort();
        }
        end();
    }

    /** A failed send leaves its channel open until the input has been read, which a pause may put off for ever. */
    private void abandonClient() {
        if (!over) {
            cancel();
            client.close();
        }
    }

    private void sendHead(ChannelPool.Lease lease, boolean wasIdle) {
        var borrowed = new Origin(lease);
        origin = borrowed;
        var request = (HttpRequest) unsent.removeFirst();
        boolean mayBeStale = borrowed.channel.attributes().set(USED, true) != null || wasIdle;
        spare = mayBeStale && mayRetry ? request.share() : null;
        if (expectsContinue) {
            // While the client's reads are paused its codec sends no 100, so the origin gets to decide.
            continueWait = client.eventLoop()
                    .schedule(this::stopWaitingForContinue, CONTINUE_WAIT_MILLIS, TimeUnit.MILLISECONDS);
        }
        borrowed.channel.pipeline().addLast(borrowed);
        Future<Channel> sent = borrowed.channel.writeWithFuture(request);
        while (!unsent.isEmpty()) {
            borrowed.channel.write(unsent.removeFirst());
        }
        sent.addListener(_ -> borrowed.noteIfFatal(sent.cause()));
        if (continueWait == null) {
            clientInput.open();
        }
    }

    private void stopWaitingForContinue() {
        if (continueWait != null) {
            continueWait.cancel(false);
            continueWait = null;
            clientInput.open();
        }
    }

    private void relayResponse(Origin from, Object part) {
        if (from != origin) {
            Ownership.discard(part);
        } else if (part instanceof HttpResponse head) {
            relayHead(from, head);
        } else {
            responseEnded = part instanceof HttpEnd;
            client.write(part);
            paceOrFinish();
        }
    }

    private void relayHead(Origin from, HttpResponse head) {
        // Some servers say this as they close an idle connection, so it may have crossed the request.
        if (head.status() == 408 && spare != null) {
            head.release();
            retry(from, spare);
            return;
        }
        dropSpare();
        boolean originCloses = head.headers().containsToken(Names.CONNECTION, "close");
        head.removeHopByHopHeaders();
        if (head.isUpgrade()) {
            link(from, head);
            return;
        }
        if (!head.isInterim()) {
            responseBegun = true;
            responseEnded = !head.isStreamed();
            if (originCloses) {
                refuseRestOfRequest(head);
            }
        }
        if (responseBegun || head.status() == 100) {
            stopWaitingForContinue();
        }
        client.write(head);
        paceOrFinish();
    }

    private void paceOrFinish() {
        Origin current = origin;
        if (current == null) {
            return;
        }
        if (requestEnded && responseEnded) {
            current.detach();
            current.lease.close();
            end();
            return;
        }
        if (!requestEnded) {
            clientInput.shutWhileFull(current.channel);
        }
        if (!responseEnded) {
            current.input.shutWhileFull(client.channel());
        }
        cancelIfClientHasGone();
    }

    private void link(Origin from, HttpResponse head) {
        if (offeredProtocols.stream().noneMatch(name -> head.headers().containsToken(Names.UPGRADE, name))) {
            // The origin may still be reading HTTP, and a link would take requests to it past the router.
            head.release();
            fail(new HttpException(502, "The server's 101 names no protocol that was offered"));
            return;
        }
        from.detach();
        end();
        client.write(head);
        client.pipeline().remove(client.name());
        client.channel().link(from.lease.detach());
    }

    private void lost(Origin from, Throwable cause) {
        if (from != origin) {
            return;
        }
        boolean wasClosed = cause instanceof HttpException
                ? cause.getCause() instanceof EOFException
                : !(cause instanceof SocketTimeoutException);
        if (spare != null && wasClosed) {
            retry(from, spare);
        } else {
            fail(cause);
        }
    }

    private void retry(Origin stale, HttpRequest request) {
        stale.abort();
        spare = null;
        mayRetry = false;
        unsent.add(request);
        // Whatever ended that connection may have ended the other idle ones too.
        sendOver(pool.acquireNew());
    }

    private void fail(Throwable cause) {
        boolean clientWaits = !over && !responseEnded;
        cancel();
        if (!clientWaits) {
            return;
        }
        Logs.of(HttpRelay.class)
                .warn("Cannot relay a request of {} through {}: {}", client.channel(), pool, cause.toString());
        if (responseBegun) {
            // The codec leaves the response visibly unfinished.
            client.close();
        } else {
            client.write(refuseRestOfRequest(Statuses.gatewayFailure(cause)));
        }
    }

    private HttpResponse refuseRestOfRequest(HttpResponse response) {
        return requestEnded ? response : response.header(Names.CONNECTION, "close");
    }

    private void end() {
        over = true;
        if (borrowing != null) {
            borrowing.cancel(false);
        }
        while (!unsent.isEmpty()) {
            Ownership.discard(unsent.removeFirst());
        }
        dropSpare();
        stopWaitingForContinue();
        clientInput.open();
    }

    private void dropSpare() {
        Ownership.discard(spare);
        spare = null;
    }

    /** Once the loop has ended the exchange is over, and the task only releases what it holds. */
    private void onClientLoop(Runnable task) {
        var loop = (SerialExecutor) client.eventLoop();
        if (loop.inEventLoop() || !loop.offer(task)) {
            task.run();
        }
    }

    /** Holds back one channel's input. */
    private final class Valve {
        private final Channel source;
        private @Nullable ReadPause pause;

        Valve(Channel source) {
            this.source = source;
        }

        void shut() {
            if (pause == null) {
                pause = source.pauseReads();
            }
        }

        /** If the origin's output ends instead, the valve stays shut until the exchange is over. */
        void shutWhileFull(Channel sink) {
            if (pause == null && !sink.isWritable()) {
                shut();
                sink.whenWritable().addListener(room -> {
                    if (room.isSuccess()) {
                        onClientLoop(this::open);
                    } else if (sink == client.channel()) {
                        onClientLoop(RelayedExchange.this::abandonClient);
                    }
                });
            }
        }

        void open() {
            if (pause != null) {
                pause.resume();
                pause = null;
            }
        }
    }

    /** The end of the borrowed connection's pipeline, which may be on another loop. */
    private final class Origin extends ChannelHandler {
        final ChannelPool.Lease lease;
        final Channel channel;
        final Valve input;
        // Belongs to the origin's loop. A batch can be empty, as it is after each pause.
        private boolean batchHasMessages;

        Origin(ChannelPool.Lease lease) {
            this.lease = lease;
            channel = lease.channel();
            input = new Valve(channel);
        }

        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) {
            batchHasMessages = true;
            if (message instanceof HttpResponse head && head.isUpgrade()) {
                // The codec keeps what follows until the link is there to take it.
                pauseDuring(ctx, () -> relayResponse(this, head));
            } else {
                onClientLoop(() -> relayResponse(this, message));
            }
        }

        @Override
        public void channelReadComplete(ChannelHandlerContext ctx) {
            if (batchHasMessages && !client.eventLoop().inEventLoop()) {
                // So that no more than one batch is ever on its way between the loops.
                pauseDuring(ctx, () -> {});
            }
            batchHasMessages = false;
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
            if (channel.isOpen()) {
                ctx.fireExceptionCaught(cause);
            }
            noteIfFatal(cause);
        }

        @Override
        public void channelInactive(ChannelHandlerContext ctx) {
            noteIfFatal(Objects.requireNonNullElseGet(channel.closeCause(), ClosedChannelException::new));
        }

        /** A failed send is not: the origin may have answered before it stopped reading. */
        void noteIfFatal(@Nullable Throwable cause) {
            if (cause != null && !(cause instanceof IOException && channel.isOpen())) {
                onClientLoop(() -> lost(this, cause));
            }
        }

        void detach() {
            origin = null;
            channel.pipeline().remove(this);
            input.open();
        }

        void abort() {
            origin = null;
            channel.abort();
            lease.discard();
        }

        private void pauseDuring(ChannelHandlerContext ctx, Runnable task) {
            ReadPause pause = ctx.pauseReads();
            onClientLoop(() -> {
                task.run();
                pause.resume();
            });
        }
    }
}
