package io.reactor.http;

import io.reactor.buffer.Buffer;
import io.reactor.http.internal.Names;
import io.reactor.http.internal.Statuses;
import java.util.List;

/** A response. {@link HttpMessage} says who owns its body. */
public final class HttpResponse extends HttpMessage {
    private static final HttpHeaders PLAIN_TEXT =
            HttpHeaders.create().add(Names.CONTENT_TYPE, "text/plain; charset=utf-8");

    private final int status;

    private HttpResponse(int status) {
        this.status = status;
    }

    /**
     * Returns a response without a body, owned by the caller.
     *
     * @throws IllegalArgumentException if the status is not from 100 to 999
     */
    public static HttpResponse of(int status) {
        return new HttpResponse(Statuses.check(status));
    }

    /** Returns a response whose body is this text, as {@code text/plain} in UTF-8. */
    public static HttpResponse text(int status, String text) {
        HttpResponse response = of(status).body(text);
        response.headers().addAll(PLAIN_TEXT);
        return response;
    }

    /** Returns the status code. */
    public int status() {
        return status;
    }

    /** Returns whether another response to the same request follows: the status is 1xx, but not 101. */
    public boolean isInterim() {
        return status < 200 && status != 101;
    }

    /** Returns the cookies that this sets, leaving out any that are malformed. */
    public List<Cookie> cookies() {
        return headers().getAll(Names.SET_COOKIE).stream()
                .flatMap(text -> Cookie.parse(text).stream())
                .toList();
    }

    /** Adds a {@code Set-Cookie} header. */
    public HttpResponse cookie(Cookie cookie) {
        headers().add(Names.SET_COOKIE, cookie.toString());
        return this;
    }

    @Override
    public boolean isUpgrade() {
        return status == 101;
    }

    @Override
    public HttpResponse header(String name, String value) {
        return (HttpResponse) super.header(name, value);
    }

    @Override
    public HttpResponse streamed() {
        return (HttpResponse) super.streamed();
    }

    @Override
    public HttpResponse body(Buffer body) {
        return (HttpResponse) super.body(body);
    }

    @Override
    public HttpResponse body(byte[] body) {
        return (HttpResponse) super.body(body);
    }

    @Override
    public HttpResponse body(String body) {
        return (HttpResponse) super.body(body);
    }

    @Override
    public HttpResponse trailers(HttpHeaders trailers) {
        return (HttpResponse) super.trailers(trailers);
    }

    @Override
    public HttpResponse removeHopByHopHeaders() {
        return (HttpResponse) super.removeHopByHopHeaders();
    }

    @Override
    public HttpResponse keep() {
        return (HttpResponse) super.keep();
    }

    /** Returns a response with a copy of the headers and a share of the body. */
    @Override
    public HttpResponse share() {
        var copy = new HttpResponse(status);
        shareWith(copy);
        return copy;
    }

    @Override
    public String toString() {
        return (version() + " " + status + " " + Statuses.reason(status)).strip();
    }
}
