package io.reactor.http.websocket;

import java.nio.ByteBuffer;

/**
 * The event that a pong has come, in answer to a {@link WebSocketPing}, to the codec's own empty ping, or to none. Written,
 * it is a heartbeat that asks for no answer.
 *
 * @param content up to 125 bytes, which are copied
 */
public record WebSocketPong(ByteBuffer content) {
    /** Throws {@link IllegalArgumentException} if the content is too long. */
    public WebSocketPong {
        content = Frames.copyOfControlPayload(content);
    }

    /** Returns a read-only view. */
    @Override
    public ByteBuffer content() {
        return content.duplicate();
    }
}
