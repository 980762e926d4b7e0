package io.reactor.channel;

import java.util.Objects;

/** The handler behind {@link ChannelHandler#onRead}. */
final class OnRead<T> extends TypedHandler<T> {
    private final ReadCallback<? super T> callback;

    OnRead(Class<T> type, ReadCallback<? super T> callback) {
        super(type);
        this.callback = Objects.requireNonNull(callback, "callback");
    }

    @Override
    public boolean isSharable() {
        return true;
    }

    @Override
    protected void messageReceived(ChannelHandlerContext ctx, T message) throws Exception {
        callback.accept(ctx, message);
    }
}
