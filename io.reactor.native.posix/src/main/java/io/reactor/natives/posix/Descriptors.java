package io.reactor.natives.posix;

import java.net.SocketException;

/** Shorthands for code that only ever uses the system's own C library. */
public final class Descriptors {
    private Descriptors() {}

    public static void close(int descriptor) {
        CLibrary.system().close(descriptor);
    }

    public static int check(long result) throws SocketException {
        return CLibrary.system().check(result);
    }
}
