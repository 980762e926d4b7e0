package io.reactor.http.internal.http2;

import io.reactor.http.HttpEnd;
import io.reactor.http.HttpException;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import io.reactor.http.HttpVersion;
import io.reactor.http.internal.Fields;
import io.reactor.http.internal.Http2Error;
import io.reactor.http.internal.Limits;
import io.reactor.http.internal.Messages;
import io.reactor.http.internal.hpack.FieldName;
import io.reactor.http.internal.hpack.HeaderField;
import io.reactor.http.internal.hpack.HpackDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The fields of one decoded block, checked against the rules of RFC 9113 and made into a message. It is reused. */
final class HeaderList implements HpackDecoder.Sink {
    /** A list over the limit is refused on its own stream. One this many times over it ends the connection. */
    static final int EXCESS_FACTOR = 4;

    private final Limits limits;
    private final List<HeaderField> regular = new ArrayList<>();
    private final List<HeaderField> cookies = new ArrayList<>(0);
    private @Nullable HeaderField method;
    private @Nullable HeaderField scheme;
    private @Nullable HeaderField authority;
    private @Nullable HeaderField path;
    private @Nullable HeaderField status;
    private @Nullable HeaderField host;
    private @Nullable String fault;
    private int size;
    private int lineBytes;

    HeaderList(Limits limits) {
        this.limits = limits;
    }

    void clear() {
        regular.clear();
        cookies.clear();
        method = null;
        scheme = null;
        authority = null;
        path = null;
        status = null;
        host = null;
        fault = null;
        size = 0;
        lineBytes = 0;
    }

    @Override
    public void add(HeaderField field) throws Http2Error {
        size += field.size();
        if (size > limits.maxHeadBytes()) {
            if (size > EXCESS_FACTOR * limits.maxHeadBytes()) {
                throw Http2Error.excess("A header list expands far beyond " + limits.maxHeadBytes() + " bytes");
            }
            return;
        }
        if (!field.isValid) {
            fault = "A field is an unknown pseudo-header, or holds a character that is not allowed";
            return;
        }
        switch (field.role) {
            case METHOD -> method = pseudo(method, field);
            case SCHEME -> scheme = pseudo(scheme, field);
            case AUTHORITY -> authority = pseudo(authority, field);
            case PATH -> path = pseudo(path, field);
            case STATUS -> status = pseudo(status, field);
            case COOKIE -> cookies.add(field);
            case FORBIDDEN -> fault = "A field is specific to an HTTP/1.1 connection";
            default -> addRegular(field);
        }
    }

    void reject(String reason) {
        fault = reason;
    }

    /** Throws with 400 if the list is malformed, and with another status if it is too large. */
    HttpRequest toRequest() throws HttpException {
        check();
        if (method == null || status != null) {
            throw malformed("A request lacks :method, or has :status");
        }
        HeaderField target = method.value().equals("CONNECT") ? connectTarget() : pathTarget();
        if (target.valueLength() > limits.maxLineBytes()) {
            throw new HttpException(414, "The target is longer than " + limits.maxLineBytes() + " bytes");
        }
        if (authority != null && host != null && !authority.value().equalsIgnoreCase(host.value())) {
            throw malformed("Host and :authority differ");
        }
        Fields fields = toFields(authority != null && host == null ? authority.asHost() : null);
        try {
            return Messages.received(HttpRequest.of(method.value(), target.value()), HttpVersion.HTTP_2, fields);
        } catch (IllegalArgumentException e) {
            throw malformed(Objects.requireNonNull(e.getMessage()));
        }
    }

    HttpResponse toResponse() throws HttpException {
        check();
        if (status == null || hasRequestFields()) {
            throw malformed("A response lacks :status, or has a request's pseudo-header");
        }
        String digits = status.value();
        int code = 0;
        for (int i = 0; i < digits.length() && code >= 0; i++) {
            int digit = digits.charAt(i) - '0';
            code = digit >= 0 && digit <= 9 ? 10 * code + digit : -1;
        }
        if (digits.length() != 3 || code < 100 || code == 101) {
            throw malformed("The status is not one that HTTP/2 has");
        }
        return Messages.received(HttpResponse.of(code), HttpVersion.HTTP_2, toFields(null));
    }

    HttpEnd toTrailers() throws HttpException {
        check();
        if (status != null || hasRequestFields()) {
            throw malformed("Trailers hold a pseudo-header");
        }
        return HttpEnd.of(toFields(null));
    }

    static HttpException malformed(String reason) {
        return new HttpException(400, reason);
    }

    private HeaderField pseudo(@Nullable HeaderField earlier, HeaderField field) {
        if (earlier != null || !regular.isEmpty() || !cookies.isEmpty()) {
            fault = "A pseudo-header is repeated, or follows another field";
        }
        return field;
    }

    private void addRegular(HeaderField field) {
        if (field.role == FieldName.Role.HOST) {
            host = field;
        } else if (field.role == FieldName.Role.TE && !field.value().equalsIgnoreCase("trailers")) {
            fault = "TE holds something other than trailers";
        }
        regular.add(field);
        lineBytes += field.line.length;
    }

    private void check() throws HttpException {
        if (size > limits.maxHeadBytes()) {
            throw limits.headTooLong();
        }
        if (regular.size() > limits.maxHeaders()) {
            throw limits.tooManyFields();
        }
        if (fault != null) {
            throw malformed(fault);
        }
    }

    private boolean hasRequestFields() {
        return method != null || scheme != null || authority != null || path != null;
    }

    private HeaderField connectTarget() throws HttpException {
        if (authority == null || scheme != null || path != null) {
            throw malformed("CONNECT lacks :authority, or has :scheme or :path");
        }
        return authority;
    }

    private HeaderField pathTarget() throws HttpException {
        if (scheme == null
                || path == null
                || !(path.value().startsWith("/") || path.value().equals("*"))) {
            throw malformed("A request lacks :scheme, or a :path that begins with a slash");
        }
        return path;
    }

    private Fields toFields(@Nullable HeaderField first) {
        var fields = new Fields(new byte[lineBytes + (first == null ? 0 : first.line.length)], regular.size() + 1);
        if (first != null) {
            fields.addCheckedLine(first.line, first.nameLength);
        }
        for (int i = 0; i < regular.size(); i++) {
            HeaderField field = regular.get(i);
            fields.addCheckedLine(field.line, field.nameLength);
        }
        if (!cookies.isEmpty()) {
            // HTTP/2 may split the one field that applications and HTTP/1.1 expect.
            fields.add("cookie", cookies.stream().map(HeaderField::value).collect(Collectors.joining("; ")));
        }
        return fields;
    }
}
