package io.reactor.http.rtsp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reactor.http.HttpHeaders;
import io.reactor.http.internal.Fields;
import io.reactor.http.internal.Names;
import java.util.Objects;

/**
 * A request or a response, with its whole body. It needs no releasing, belongs to one thread at a time, and must not
 * change once it has been written. The codec sets {@code Content-Length}.
 */
public abstract sealed class RtspMessage permits RtspRequest, RtspResponse {
    static final String SEQUENCE = "CSeq";
    static final String VERSION = "RTSP/1.0";
    private static final byte[] EMPTY = {};
    private static final int MAX_SEQUENCE_DIGITS = 18;

    final Fields fields;
    byte[] body = EMPTY;

    RtspMessage(Fields fields) {
        this.fields = fields;
    }

    /** Returns the header fields, which have the syntax of HTTP's. */
    public final HttpHeaders headers() {
        return fields;
    }

    /** Sets a header, as {@link HttpHeaders#set} does. */
    public RtspMessage header(String name, String value) {
        fields.set(name, value);
        return this;
    }

    /** Returns the number that pairs a request with its response, or -1 if {@code CSeq} is not one number. */
    public final long sequence() {
        int field = fields.find(SEQUENCE, 0);
        if (field < 0 || fields.find(SEQUENCE, field + 1) >= 0) {
            return -1;
        }
        int start = fields.valueStart(field);
        int end = fields.valueEnd(field);
        long number = 0;
        for (int at = start; at < end; at++) {
            int digit = fields.array()[at] - '0';
            if (digit < 0 || digit > 9) {
                return -1;
            }
            number = 10 * number + digit;
        }
        return end > start && end - start <= MAX_SEQUENCE_DIGITS ? number : -1;
    }

    /** Returns the body, which may be empty. It is not copied. */
    public final byte[] body() {
        return body;
    }

    /** Makes the array the body, without a copy, and sets its {@code Content-Type}. */
    public RtspMessage body(String type, byte[] content) {
        Objects.requireNonNull(content, "content");
        fields.set(Names.CONTENT_TYPE, type);
        body = content;
        return this;
    }

    /** Makes the text, in UTF-8, the body, and sets its {@code Content-Type}. */
    public RtspMessage body(String type, String text) {
        return body(type, text.getBytes(UTF_8));
    }

    /** Returns the body decoded as UTF-8. */
    public final String bodyText() {
        return new String(body, UTF_8);
    }

    /** Returns the start line. */
    @Override
    public abstract String toString();

    abstract boolean mayHaveBody();
}
