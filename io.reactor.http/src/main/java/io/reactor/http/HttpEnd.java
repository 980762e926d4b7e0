package io.reactor.http;

import io.reactor.http.internal.Names;
import org.jspecify.annotations.Nullable;

/** Ends the body of a {@linkplain HttpMessage#isStreamed() streamed} message. It is immutable, and needs no releasing. */
public final class HttpEnd {
    private static final HttpEnd PLAIN = new HttpEnd(null);

    private final @Nullable HttpHeaders trailers;

    private HttpEnd(@Nullable HttpHeaders trailers) {
        this.trailers = trailers;
    }

    /** Returns the end without trailers. */
    public static HttpEnd of() {
        return PLAIN;
    }

    /**
     * Returns an end with a copy of the trailers, less those that would frame or route a message. HTTP/1.1 cannot send
     * trailers after a body with a {@code Content-Length}, nor to an HTTP/1.0 client, and leaves them out.
     */
    public static HttpEnd of(HttpHeaders trailers) {
        HttpHeaders allowed = HttpHeaders.create()
                .addAll(trailers)
                .remove(Names.CONTENT_LENGTH)
                .remove(Names.TRANSFER_ENCODING)
                .remove(Names.CONNECTION)
                .remove(Names.HOST);
        return allowed.isEmpty() ? PLAIN : new HttpEnd(allowed);
    }

    /** Returns whether there are any trailers. */
    public boolean hasTrailers() {
        return trailers != null;
    }

    /** Returns a copy of the trailers. */
    public HttpHeaders trailers() {
        return trailers == null ? HttpHeaders.create() : HttpHeaders.create().addAll(trailers);
    }

    @Override
    public String toString() {
        return trailers == null ? "HttpEnd" : "HttpEnd[" + trailers.size() + " trailers]";
    }
}
