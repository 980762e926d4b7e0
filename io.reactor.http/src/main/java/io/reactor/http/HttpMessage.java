package io.reactor.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reactor.base.ReferenceCounted;
import io.reactor.base.internal.Ownership;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Transfer;
import io.reactor.http.internal.Fields;
import io.reactor.http.internal.Names;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A request or a response. It is either <em>whole</em>, and holds its body, or <em>streamed</em>: then the body follows
 * as {@link Buffer}s, or when writing also as {@link Transfer}s, and one {@link HttpEnd} ends it. A message that arrives
 * without a body is always whole. It belongs to one thread at a time.
 *
 * <p>It owns its body, and releases it when it is released, unless the body was handed on or kept by then. All else
 * stays readable after release. A setter that refuses its argument releases the message, so that a chain of calls leaks
 * nothing. The codec sets {@code Content-Length} and {@code Transfer-Encoding}; give a streamed message a length only
 * if you know it.
 */
public abstract sealed class HttpMessage extends ReferenceCounted permits HttpRequest, HttpResponse {
    private static final byte[] EMPTY = {};
    private static final List<String> HOP_BY_HOP = List.of(
            Names.CONNECTION,
            "Keep-Alive",
            "Proxy-Connection",
            "Proxy-Authenticate",
            "Proxy-Authorization",
            "TE",
            Names.TRANSFER_ENCODING,
            Names.UPGRADE);

    private static final Pattern CARRIES_REQUESTS = Pattern.compile("(?i)(h2c?|http|tls)(/.*)?");

    // The codecs reach the version, headers, array and end through Messages.
    private HttpVersion version = HttpVersion.HTTP_1_1;
    private @Nullable Fields headers;
    // The body, until someone asks for it as a buffer.
    private byte[] array = EMPTY;
    private @Nullable Buffer buffer;
    private int bufferMark;
    private boolean streamed;
    private HttpEnd end = HttpEnd.of();

    HttpMessage() {}

    /** Returns the version that the message arrived in, or HTTP/1.1 for one that was made here. */
    public final HttpVersion version() {
        return version;
    }

    /** Returns the header fields, which may be changed until the message is handed on. */
    public final HttpHeaders headers() {
        if (headers == null) {
            headers = new Fields();
        }
        return headers;
    }

    /** Sets a header, as {@link HttpHeaders#set} does. */
    public HttpMessage header(String name, String value) {
        try {
            headers().set(name, value);
            return this;
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Returns whether the body follows as separate messages. */
    public final boolean isStreamed() {
        return streamed;
    }

    /** Announces that the body follows as separate messages, in place of any that this one holds. */
    public HttpMessage streamed() {
        replaceBody(EMPTY, null);
        streamed = true;
        return this;
    }

    /**
     * Returns the whole body, which may be empty. It stays the message's, unless it is handed on or kept.
     *
     * @throws IllegalStateException if the message is streamed or was released
     */
    public final Buffer body() {
        checkWhole();
        if (buffer == null) {
            replaceBody(EMPTY, Buffer.wrap(array));
        }
        return Objects.requireNonNull(buffer);
    }

    /** Takes the buffer over as the whole body. */
    public HttpMessage body(Buffer body) {
        replaceBody(EMPTY, Objects.requireNonNull(body, "body"));
        return this;
    }

    /** Makes the array the whole body. It is not copied, and must not change until the write has completed. */
    public HttpMessage body(byte[] body) {
        replaceBody(Objects.requireNonNull(body, "body"), null);
        return this;
    }

    /** Makes the text, in UTF-8, the whole body. */
    public HttpMessage body(String body) {
        return body(body.getBytes(UTF_8));
    }

    /** Returns the number of unread bytes in the whole body, under the rules of {@link #body()}. */
    public final int bodyLength() {
        checkWhole();
        return buffer == null ? array.length : buffer.readableBytes();
    }

    /** Returns the whole body decoded as UTF-8, without reading it, under the rules of {@link #body()}. */
    public final String bodyText() {
        return body().toString(UTF_8);
    }

    /** Returns a copy of the trailers of a whole message. Those of a streamed one are in its {@link HttpEnd}. */
    public final HttpHeaders trailers() {
        return end.trailers();
    }

    /** Gives a whole message a copy of the trailers, under the rules of {@link HttpEnd#of(HttpHeaders)}. */
    public HttpMessage trailers(HttpHeaders trailers) {
        end = HttpEnd.of(trailers);
        return this;
    }

    /** Returns whether this asks for another protocol through {@code Upgrade}, or agrees to one with 101. */
    public abstract boolean isUpgrade();

    /**
     * Removes the headers that concern only the connection that this arrived on, as a proxy must. It keeps {@code Host},
     * {@code TE: trailers}, and the offer or acceptance of an upgrade, except to a version of HTTP or to TLS, which would
     * carry further requests past the proxy.
     */
    public HttpMessage removeHopByHopHeaders() {
        var fields = (Fields) headers();
        boolean takesTrailers = fields.containsToken("TE", "trailers");
        List<String> protocols = isUpgrade() ? fields.getElements(Names.UPGRADE) : List.of();
        fields.removeNamedByConnection();
        HOP_BY_HOP.forEach(fields::remove);
        if (takesTrailers) {
            fields.add(Names.CONNECTION, "TE").add("TE", "trailers");
        }
        String passed = protocols.stream()
                .filter(name -> !CARRIES_REQUESTS.matcher(name).matches())
                .collect(Collectors.joining(", "));
        if (!passed.isEmpty()) {
            fields.add(Names.CONNECTION, "upgrade").add(Names.UPGRADE, passed);
        }
        return this;
    }

    /** Returns the size of the headers and the whole body together. */
    @Override
    public final long sizeInBytes() {
        long bodyBytes = buffer == null ? array.length : buffer.readableBytes();
        return bodyBytes + (headers == null ? 0 : headers.sizeInBytes());
    }

    @Override
    protected final void deallocate() {
        if (buffer != null) {
            Ownership.releaseUnlessHandedOn(buffer, bufferMark);
        }
    }

    final void shareWith(HttpMessage copy) {
        checkLive();
        copy.replaceBody(array, buffer == null ? null : buffer.share());
        copy.version = version;
        copy.streamed = streamed;
        copy.end = end;
        copy.headers().addAll(headers());
    }

    private void replaceBody(byte[] newArray, @Nullable Buffer newBuffer) {
        if (isReleased()) {
            Ownership.discard(newBuffer);
            checkLive();
        }
        int mark = newBuffer == null ? 0 : Ownership.mark(newBuffer.keep());
        deallocate();
        array = newArray;
        buffer = newBuffer;
        bufferMark = mark;
        streamed = false;
    }

    private void checkWhole() {
        checkLive();
        if (streamed) {
            throw new IllegalStateException("The message is streamed: its body follows as Buffers and an HttpEnd");
        }
    }
}
