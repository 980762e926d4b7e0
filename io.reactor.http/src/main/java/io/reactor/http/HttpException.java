package io.reactor.http;

import io.reactor.codec.CodecException;
import io.reactor.codec.internal.Checks;
import java.io.Serial;
import java.util.Objects;

/** The peer sent something malformed, ambiguous or too large, stopped in mid-message, or took too long. */
public final class HttpException extends CodecException {
    @Serial
    private static final long serialVersionUID = 1;

    private final int status;

    /**
     * Says what is wrong, and which status tells a client so. If a server's handler throws this and no handler takes
     * it, the client gets the status and the message, and the connection closes.
     *
     * @throws IllegalArgumentException if the status is not from 300 to 999
     */
    public HttpException(int status, String message) {
        super(Objects.requireNonNull(message, "message"));
        this.status = Checks.inRange("The status of a failure", status, 300, 999);
    }

    /** Returns the status that tells a client of this. For a bad or late response it is 502 or 504, as a proxy says. */
    public int status() {
        return status;
    }
}
