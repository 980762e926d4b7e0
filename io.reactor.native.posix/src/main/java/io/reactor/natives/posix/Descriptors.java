package io.reactor.natives.posix;

import java.net.SocketException;

/** Calls that apply to any descriptor. */
public final class Descriptors {
    private static final CFunction CLOSE = new CFunction("close");

    private Descriptors() {}

    /** The descriptor is gone whatever the result, so this is never retried. */
    public static void close(int descriptor) {
        CLOSE.call(descriptor, 0, 0, 0);
    }

    /** Returns the result of a call, or throws the error that it stands for. */
    public static int check(long result) throws SocketException {
        if (result < 0) {
            throw new SocketException(CFunction.describe((int) -result));
        }
        return (int) result;
    }
}
