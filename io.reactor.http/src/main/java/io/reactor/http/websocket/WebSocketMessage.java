package io.reactor.http.websocket;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reactor.base.ReferenceCounted;
import io.reactor.base.internal.Ownership;
import io.reactor.buffer.Buffer;

/**
 * A text or binary message, or a fragment of one, for reading and for writing. It owns its content, and belongs to one
 * thread at a time.
 */
public final class WebSocketMessage extends ReferenceCounted {
    private final Buffer content;
    private final int contentMark;
    private final boolean text;
    private boolean first = true;
    private boolean last = true;

    WebSocketMessage(Buffer content, boolean text) {
        this.content = content;
        this.contentMark = Ownership.mark(content);
        this.text = text;
    }

    /** Returns a text message. */
    public static WebSocketMessage text(CharSequence text) {
        return text(Buffer.wrap(text.toString().getBytes(UTF_8)));
    }

    /**
     * Returns a text message that takes the buffer over. The caller vouches for its UTF-8: if that is bad, the peer
     * closes.
     */
    public static WebSocketMessage text(Buffer utf8) {
        return new WebSocketMessage(utf8.keep(), true);
    }

    /** Returns a binary message that takes the buffer over. */
    public static WebSocketMessage binary(Buffer content) {
        return new WebSocketMessage(content.keep(), false);
    }

    /** Returns a binary message on the array, which must not change until the message has been sent. */
    public static WebSocketMessage binary(byte[] content) {
        return binary(Buffer.wrap(content));
    }

    /**
     * Makes this one fragment of a longer message, and returns it. From the first fragment to the last, no other message
     * can be written to the channel.
     */
    public WebSocketMessage fragment(boolean isFirst, boolean isLast) {
        first = isFirst;
        last = isLast;
        return this;
    }

    /** Returns whether this is text rather than binary. Received text is valid UTF-8, in each fragment by itself. */
    public boolean isText() {
        return text;
    }

    /** Returns whether a message begins here, as it does unless this is a later fragment. */
    public boolean isFirst() {
        return first;
    }

    /** Returns whether a message ends here, as it does unless more fragments follow. */
    public boolean isLast() {
        return last;
    }

    /** Returns the bytes. They are released with this message, unless they have been handed on or kept. */
    public Buffer content() {
        checkLive();
        return content;
    }

    /** Decodes the content's readable bytes as UTF-8, anew at each call. */
    public String text() {
        return content().toString(UTF_8);
    }

    @Override
    public WebSocketMessage share() {
        return new WebSocketMessage(content().share(), text).fragment(first, last);
    }

    @Override
    public WebSocketMessage keep() {
        super.keep();
        return this;
    }

    @Override
    public long sizeInBytes() {
        return content.isReleased() ? 0 : content.readableBytes();
    }

    /** Gives the kind and the size, but nothing of what the peer wrote. */
    @Override
    public String toString() {
        return (text ? "text " : "binary ") + (first && last ? "message" : "fragment") + " of " + sizeInBytes()
                + " bytes";
    }

    @Override
    protected void deallocate() {
        Ownership.releaseUnlessHandedOn(content, contentMark);
    }
}
