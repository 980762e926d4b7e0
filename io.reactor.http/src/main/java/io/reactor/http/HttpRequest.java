package io.reactor.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reactor.buffer.Buffer;
import io.reactor.http.internal.Fields;
import io.reactor.http.internal.Keyword;
import io.reactor.http.internal.Names;
import io.reactor.http.internal.Syntax;
import io.reactor.http.internal.Targets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A request. {@link HttpMessage} says who owns its body. */
public final class HttpRequest extends HttpMessage {
    private final String method;
    private String target;

    private HttpRequest(String method, String target) {
        this.method = method;
        this.target = target;
    }

    /**
     * Returns a request without a body, owned by the caller.
     *
     * @param method such as {@code GET}; its case matters
     * @param target such as {@code /search?q=a%20b}, already percent-encoded
     * @throws IllegalArgumentException if the method is not a token, or the target is not all visible ASCII
     */
    public static HttpRequest of(String method, String target) {
        return new HttpRequest(Syntax.checkToken("A method", method), Syntax.checkTarget(target));
    }

    /** Returns a {@code GET} request, as {@link #of} does. */
    public static HttpRequest get(String target) {
        return of("GET", target);
    }

    /** Returns the method, such as {@code GET}. */
    public String method() {
        return method;
    }

    /** Returns the target as it was sent: a path and query, a whole URL, {@code host:port} or {@code *}. */
    public String target() {
        return target;
    }

    /** Changes the target, under the rules of {@link #of}. */
    public HttpRequest target(String target) {
        try {
            this.target = Syntax.checkTarget(target);
            return this;
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Returns the target's path, still percent-encoded. For {@code host:port} and {@code *} it is the target. */
    public String path() {
        return Targets.path(target);
    }

    /**
     * Returns what lies between the slashes of the path, decoded as UTF-8. A segment may be {@code ..} or hold a slash.
     */
    public List<String> pathSegments() {
        return Arrays.stream(path().split("/", -1))
                .skip(1)
                .map(Targets::percentDecode)
                .toList();
    }

    /** Parses the target's query. */
    public Parameters query() {
        int mark = target.indexOf('?');
        return Parameters.parse(mark < 0 ? "" : target.substring(mark + 1));
    }

    /**
     * Parses the whole body as a form, without reading or releasing it.
     *
     * @throws HttpException with 415 if it is not {@code application/x-www-form-urlencoded}, or with 413 if it has more
     *     than 10,000 fields
     */
    public Parameters form() throws HttpException {
        if (!Syntax.withoutParameters(headers().get(Names.CONTENT_TYPE)).equals(Parameters.FORM_TYPE)) {
            throw new HttpException(415, "The body is not " + Parameters.FORM_TYPE);
        }
        String text = body().toString(UTF_8);
        if (text.chars().filter(c -> c == '&').count() >= Parameters.MAX_FORM_FIELDS) {
            throw new HttpException(413, "The form has more than " + Parameters.MAX_FORM_FIELDS + " fields");
        }
        return Parameters.parse(text);
    }

    /** Makes the form the whole body, and sets its type. */
    public HttpRequest form(Parameters form) {
        return header(Names.CONTENT_TYPE, Parameters.FORM_TYPE).body(form.toString());
    }

    /** Returns the cookies by name, in order. Of two with one name it has the first, which has the longer path. */
    public Map<String, String> cookies() {
        return Cookie.parsePairs(headers().getAll(Names.COOKIE));
    }

    /** Adds the cookie's name and value to the {@code Cookie} header. */
    public HttpRequest cookie(Cookie cookie) {
        var pairs = new ArrayList<>(headers().getAll(Names.COOKIE));
        pairs.add(cookie.name() + "=" + cookie.value());
        return header(Names.COOKIE, String.join("; ", pairs));
    }

    @Override
    public boolean isUpgrade() {
        return ((Fields) headers()).contains(Keyword.UPGRADE)
                && version() == HttpVersion.HTTP_1_1
                && headers().containsToken(Names.CONNECTION, "upgrade");
    }

    @Override
    public HttpRequest header(String name, String value) {
        return (HttpRequest) super.header(name, value);
    }

    @Override
    public HttpRequest streamed() {
        return (HttpRequest) super.streamed();
    }

    @Override
    public HttpRequest body(Buffer body) {
        return (HttpRequest) super.body(body);
    }

    @Override
    public HttpRequest body(byte[] body) {
        return (HttpRequest) super.body(body);
    }

    @Override
    public HttpRequest body(String body) {
        return (HttpRequest) super.body(body);
    }

    @Override
    public HttpRequest trailers(HttpHeaders trailers) {
        return (HttpRequest) super.trailers(trailers);
    }

    @Override
    public HttpRequest removeHopByHopHeaders() {
        return (HttpRequest) super.removeHopByHopHeaders();
    }

    @Override
    public HttpRequest keep() {
        return (HttpRequest) super.keep();
    }

    /** Returns a request with a copy of the headers and a share of the body. */
    @Override
    public HttpRequest share() {
        var copy = new HttpRequest(method, target);
        shareWith(copy);
        return copy;
    }

    @Override
    public String toString() {
        return method + " " + target + " " + version();
    }
}
