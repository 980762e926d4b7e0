package io.reactor.channel;

import io.reactor.base.Promise;
import io.reactor.base.internal.Logs;
import io.reactor.buffer.Buffer;
import io.reactor.channel.internal.Addresses;
import io.reactor.channel.internal.LogText;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Logs all that passes its place in the pipeline, at level INFO, with a hex dump of the first 1 KiB of each buffer. What it
 * logs may be secret. Control characters in messages are escaped. One instance can serve many channels.
 */
public final class LoggingHandler extends ChannelHandler {
    private static final int MAX_SHOWN = 1024;

    private final Logger log;

    /** Logs under this class's name. */
    public LoggingHandler() {
        this(LoggingHandler.class.getName());
    }

    /** Logs under the given name, by which it can be switched off. */
    public LoggingHandler(String loggerName) {
        log = Logs.named(loggerName);
    }

    @Override
    public boolean isSharable() {
        return true;
    }

    @Override
    public boolean passesTransfer(Transfer transfer) {
        return true;
    }

    @Override
    public void channelActive(ChannelHandlerContext ctx) {
        log(ctx, "ACTIVE", null);
        ctx.fireChannelActive();
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) {
        log(ctx, "READ", message);
        ctx.fireChannelRead(message);
    }

    @Override
    public void channelInputEnded(ChannelHandlerContext ctx) {
        log(ctx, "INPUT ENDED", null);
        ctx.fireChannelInputEnded();
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext ctx) {
        log(ctx, ctx.channel().isWritable() ? "WRITABLE" : "UNWRITABLE", null);
        ctx.fireChannelWritabilityChanged();
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
        log(ctx, "EVENT", event);
        ctx.fireUserEventTriggered(event);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
        log(ctx, "ERROR", cause);
        ctx.fireExceptionCaught(cause);
    }

    @Override
    public void channelInactive(ChannelHandlerContext ctx) {
        log(ctx, "INACTIVE", null);
        ctx.fireChannelInactive();
    }

    @Override
    public void bind(ChannelHandlerContext ctx, SocketAddress local, Promise<Channel> promise) {
        log(ctx, "BIND", Addresses.format(local));
        ctx.bind(local, promise);
    }

    @Override
    public void connect(
            ChannelHandlerContext ctx, SocketAddress remote, @Nullable SocketAddress local, Promise<Channel> promise) {
        log(ctx, "CONNECT", Addresses.format(remote));
        ctx.connect(remote, local, promise);
    }

    @Override
    public void write(ChannelHandlerContext ctx, Object message, @Nullable Promise<Channel> promise) {
        log(ctx, "WRITE", message);
        ctx.write(message, promise);
    }

    @Override
    public void shutdownOutput(ChannelHandlerContext ctx) {
        log(ctx, "SHUTDOWN OUTPUT", null);
        ctx.shutdownOutput();
    }

    @Override
    public void close(ChannelHandlerContext ctx) {
        log(ctx, "CLOSE", null);
        ctx.close();
    }

    @Override
    public String toString() {
        return "LoggingHandler[" + log.getName() + "]";
    }

    private void log(ChannelHandlerContext ctx, String what, @Nullable Object detail) {
        if (log.isInfoEnabled()) {
            log.info("{} {}{}", ctx.channel(), what, detail == null ? "" : " " + describe(detail));
        }
    }

    private static String describe(Object detail) {
        return switch (detail) {
            case Buffer bytes -> dump(bytes);
            case byte[] bytes -> {
                try (Buffer view = Buffer.wrap(bytes)) {
                    yield dump(view);
                }
            }
            case Datagram datagram -> Addresses.format(datagram.peer()) + " " + dump(datagram.content());
            default -> LogText.of(detail);
        };
    }

    private static String dump(Buffer bytes) {
        int length = bytes.readableBytes();
        try (Buffer shown = bytes.slice(bytes.readerIndex(), Math.min(length, MAX_SHOWN))) {
            return (length + (length > MAX_SHOWN ? " bytes, of which the first:\n" : " bytes\n") + shown.hexDump())
                    .stripTrailing();
        }
    }
}
