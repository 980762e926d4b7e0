package io.reactor.http;

import io.reactor.http.internal.Http2Error;
import java.io.Serial;
import java.net.SocketException;
import org.jspecify.annotations.Nullable;

/**
 * An exchange's stream ended before the exchange did: the peer reset it, or its connection is going away or gone. A
 * stream's handlers get this, and so does a client that is refused a stream.
 */
public final class StreamResetException extends SocketException {
    @Serial
    private static final long serialVersionUID = 1;

    private final int errorCode;

    /** Says what happened, with an error code of RFC 9113, and what led to it if that is known. */
    public StreamResetException(String message, int errorCode, @Nullable Throwable cause) {
        super(message, cause);
        this.errorCode = errorCode;
    }

    /** Returns the error code of RFC 9113, such as 8 for {@code CANCEL}, which also stands for a lost connection. */
    public int errorCode() {
        return errorCode;
    }

    /** Returns whether the server is known not to have acted on the request, so that any request may be sent again. */
    public boolean wasNeverProcessed() {
        return errorCode == Http2Error.REFUSED_STREAM;
    }
}
