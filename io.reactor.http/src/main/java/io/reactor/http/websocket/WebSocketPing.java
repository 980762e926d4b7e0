package io.reactor.http.websocket;

import java.nio.ByteBuffer;

/**
 * Written, asks the peer for a {@link WebSocketPong} with the same content. The codec answers the peer's pings by itself.
 *
 * @param content up to 125 bytes, which are copied
 */
public record WebSocketPing(ByteBuffer content) {
    /** Throws {@link IllegalArgumentException} if the content is too long. */
    public WebSocketPing {
        content = Frames.copyOfControlPayload(content);
    }

    /** Returns a read-only view. */
    @Override
    public ByteBuffer content() {
        return content.duplicate();
    }
}
