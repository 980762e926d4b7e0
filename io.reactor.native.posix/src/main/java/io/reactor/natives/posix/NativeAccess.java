package io.reactor.natives.posix;

import java.io.IOException;

/** Tells whether restricted calls are allowed, without making one, which would print a warning. */
public final class NativeAccess {
    private NativeAccess() {}

    /** Throws, naming the flag to add, unless the application has granted access. */
    public static void require() throws IOException {
        Module module = NativeAccess.class.getModule();
        if (!module.isNativeAccessEnabled()) {
            throw new IOException("native access is not granted; start Java with --enable-native-access="
                    + (module.isNamed() ? module.getName() : "ALL-UNNAMED"));
        }
    }
}
