package io.reactor.codec;

import java.io.Serial;

/** A frame is longer than its limit. */
public final class FrameTooLongException extends CodecException {
    @Serial
    private static final long serialVersionUID = 1;

    /** Names the frame's length and the limit. */
    public FrameTooLongException(long frameBytes, long limitBytes) {
        this(Long.toString(frameBytes), limitBytes);
    }

    FrameTooLongException(String length, long limitBytes) {
        super("A frame of " + length + " bytes is over the limit of " + limitBytes + " bytes");
    }
}
