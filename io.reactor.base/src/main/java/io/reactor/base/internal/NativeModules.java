package io.reactor.base.internal;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/** Finds the optional native modules, and says how to enable one that is not there. */
public final class NativeModules {
    private NativeModules() {}

    /**
     * Makes each provider. The caller passes the loader, because only its module declares that it uses the service.
     *
     * @throws IOException if one is there but cannot be loaded, which must not stop a program that can do without it
     */
    public static <T> List<T> load(ServiceLoader<T> loader) throws IOException {
        var providers = new ArrayList<T>();
        try {
            for (T provider : loader) {
                providers.add(provider);
            }
        } catch (ServiceConfigurationError | LinkageError e) {
            throw unloadable(e);
        }
        return providers;
    }

    /** Explains a module that lacks the one it builds on, or is not on the same path as the rest. */
    public static IOException unloadable(Error cause) {
        return new IOException(
                "a native module cannot be loaded; put it and the artifact io.reactor.native.posix on the "
                        + (onModulePath() ? "module" : "class") + " path (" + cause + ")",
                cause);
    }

    /** Names every step that enables a module, so that taking one does not just bring up the next. */
    public static IOException missing(String name) {
        String remedy = onModulePath()
                ? "add it (for jlink, also to --add-modules) and start Java with --enable-native-access=io.reactor.natives.posix"
                : "add it (when shading, merge META-INF/services) and start Java with --enable-native-access=ALL-UNNAMED";
        return new IOException("the module io.reactor.natives." + name + " (artifact io.reactor.native." + name
                + ") is missing; " + remedy);
    }

    private static boolean onModulePath() {
        return NativeModules.class.getModule().isNamed();
    }
}
