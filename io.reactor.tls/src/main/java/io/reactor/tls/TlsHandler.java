package io.reactor.tls;

import io.reactor.base.Future;
import io.reactor.base.Promise;
import io.reactor.base.internal.Ownership;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.Transfer;
import io.reactor.channel.spi.ApplicationProtocol;
import io.reactor.channel.spi.Layer;
import io.reactor.tls.spi.ServerName;
import io.reactor.tls.spi.TlsEngine;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.channels.ClosedChannelException;
import java.util.Objects;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * Encrypts what is written and decrypts what is read. Get one for each channel from {@link TlsContext}, and put it before
 * the handlers that deal in plain text. It takes buffers and transfers.
 *
 * <p>The handshake begins when the channel is active, and writes wait for it. If it fails, or a record is bad, the cause
 * goes to {@link ChannelHandler#exceptionCaught} and the channel closes. Closing, or shutting down the output, sends
 * close_notify, and the peer's arrives as {@link ChannelHandler#channelInputEnded}.
 *
 * <p>To go on in the clear, call {@link #endTls}. Removing the handler in any other way aborts the channel.
 */
public final class TlsHandler extends ChannelHandler {

    private final TlsContext context;
    private final TlsConnection connection;
    private final TlsOutput output;
    private @Nullable ServerName serverName;
    private int serverPort;
    private @Nullable Future<Channel> connecting;
    private @Nullable Throwable channelError;

    TlsHandler(TlsContext context, @Nullable ServerName serverName, @Nullable Object startTlsReply) {
        this.context = context;
        this.serverName = serverName;
        connection = new TlsConnection(context, this, startTlsReply);
        output = connection.output;
    }

    /**
     * Returns the future of the handshake, which is done before the first decrypted byte is passed on. Listeners that
     * are added before that run on the loop. In TLS 1.3 a client finishes first, so it learns that its own certificate
     * was refused from an error just afterwards.
     */
    public Future<TlsSession> handshakeFuture() {
        return connection.established;
    }

    /**
     * Returns whether the peer has sent close_notify. If input has ended without it, someone else may have cut the
     * connection, which matters to a protocol whose messages do not show where they end. Callable from any thread.
     */
    public boolean receivedCloseNotify() {
        return connection.input.receivedCloseNotify();
    }

    /**
     * Ends TLS and keeps the connection, as the peer must do too. What was written before this call is encrypted. What
     * is written after it waits for the peer's close_notify, and then goes in the clear. Callable from any thread, until
     * that close_notify has been passed on as the end of input.
     *
     * @return a future that succeeds when this handler has left the pipeline, before any plain input is passed on
     * @throws IllegalStateException if the handler has not been added yet
     */
    public Future<Channel> endTls() {
        return connection.end();
    }

    @Override
    public boolean hasUnreadInput() {
        return connection.input.records.bytes() > 0;
    }

    @Override
    public boolean passesTransfer(Transfer transfer) {
        return output.writesInTheClear();
    }

    @Override
    public void handlerAdded(ChannelHandlerContext ctx) {
        connection.attach(ctx);
        Layer layer = Layer.of(ctx);
        if (layer == null) {
            connection.fail(new IllegalStateException("The TLS handler must run on the loop. See handshakeExecutor."));
            return;
        }
        layer.lendWriteRoom(output);
        ctx.channel().attributes().set(ApplicationProtocol.KEY, connection.applicationProtocol);
        if (ctx.channel().isActive()) {
            refusePlainInput(layer);
            if (layer.missedEndOfInput()) {
                connection.socketEnded();
            }
            connection.begin();
        }
    }

    @Override
    public void connect(
            ChannelHandlerContext ctx, SocketAddress remote, @Nullable SocketAddress local, Promise<Channel> promise) {
        connecting = promise;
        if (context.isClient() && remote instanceof InetSocketAddress address) {
            serverName = serverName != null ? serverName : ServerName.of(address.getHostString());
            serverPort = address.getPort();
        }
        ctx.connect(remote, local, promise);
    }

    @Override
    public void channelActive(ChannelHandlerContext ctx) {
        ctx.fireChannelActive();
        connection.begin();
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        if (message instanceof Buffer bytes) {
            connection.received(bytes);
        } else {
            Ownership.discard(message);
            connection.fail(new SSLException(
                    "TLS reads only Buffers, and got a " + message.getClass().getName()));
        }
    }

    @Override
    public void channelReadResumed(ChannelHandlerContext ctx) {
        connection.run();
    }

    @Override
    public void channelInputEnded(ChannelHandlerContext ctx) {
        connection.socketEnded();
    }

    @Override
    public void channelInactive(ChannelHandlerContext ctx) {
        if (channelError == null && output.holdsUnwatchedWrites()) {
            ctx.fireExceptionCaught(new ClosedChannelException());
        }
        ctx.fireChannelInactive();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
        if (channelError == null) {
            channelError = cause;
        }
        ctx.fireExceptionCaught(cause);
    }

    @Override
    public void write(ChannelHandlerContext ctx, Object message, @Nullable Promise<Channel> promise)
            throws IOException {
        output.write(message, promise);
    }

    @Override
    public void flush(ChannelHandlerContext ctx) {
        output.flush();
    }

    @Override
    public void shutdownOutput(ChannelHandlerContext ctx) {
        output.shutDown();
    }

    @Override
    public void close(ChannelHandlerContext ctx) {
        output.close();
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext ctx) {
        if (ctx.channel().attributes().get(ApplicationProtocol.KEY) == connection.applicationProtocol) {
            ctx.channel().attributes().remove(ApplicationProtocol.KEY);
        }
        if (connection.isInTheClear() && ctx.channel().isOpen()) {
            return;
        }
        boolean wouldGoOnInTheClear = ctx.channel().isOpen();
        if (wouldGoOnInTheClear) {
            ctx.channel().abort();
            ctx.fireExceptionCaught(new IllegalStateException("The TLS handler was removed without endTls()"));
        }
        releaseAll();
    }

    /** The channel has closed. */
    void releaseAll() {
        connection.stop(channelError);
        if (connection.established.isDone()) {
            return;
        }
        Throwable cause = channelError != null ? channelError : new ClosedChannelException();
        if (connecting != null && !connecting.isDone()) {
            // A connect learns why it failed only after the handlers have left.
            connecting.addListener(
                    result -> connection.failHandshake(Objects.requireNonNullElse(result.cause(), cause)));
        } else {
            connection.failHandshake(cause);
        }
    }

    TlsEngine newEngine(Channel channel) throws SSLException {
        if (!context.isClient()) {
            return context.engines().newServerEngine();
        }
        if (serverName == null) {
            throw new SSLHandshakeException("There is no name to verify, as the TLS handler saw no connect to a host."
                    + " Give the name to newHandler.");
        }
        if (serverPort == 0 && channel.remoteAddress() instanceof InetSocketAddress address) {
            serverPort = address.getPort();
        }
        return context.engines().newClientEngine(serverName, serverPort);
    }

    private void refusePlainInput(Layer layer) {
        String holder = layer.laterHolderOfInput();
        if (holder != null) {
            connection.fail(new SSLHandshakeException(
                    "Cannot start TLS: " + holder + " holds plain input, which would pass for decrypted"));
        }
    }
}
