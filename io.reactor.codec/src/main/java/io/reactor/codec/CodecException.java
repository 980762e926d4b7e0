package io.reactor.codec;

import java.io.IOException;
import java.io.Serial;

/** Input that cannot be decoded, or a message that cannot be encoded. */
public class CodecException extends IOException {
    @Serial
    private static final long serialVersionUID = 1;

    /** Says what is wrong. */
    public CodecException(String message) {
        super(message);
    }

    /** Says what is wrong, and how it was found. */
    public CodecException(String message, Throwable cause) {
        super(message, cause);
    }
}
