package io.reactor.base.internal;

import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.spi.SLF4JServiceProvider;

/**
 * Where the library's loggers come from. Ask when there is something to log, and keep none in a static field, so that a
 * quiet program never pays for starting SLF4J.
 *
 * <p>Without a provider SLF4J would print three lines about itself and then drop every error, so standard error stands in.
 */
public final class Logs {
    private static volatile boolean searched;
    private static volatile boolean hasProvider;

    private Logs() {}

    public static Logger of(Class<?> source) {
        return named(source.getName());
    }

    public static Logger named(String name) {
        return findProvider() ? LoggerFactory.getLogger(name) : new StandardErrorLogger(name);
    }

    /** Tells whether SLF4J has a provider, without starting it. This opens their JARs, which takes descriptors. */
    public static boolean findProvider() {
        if (!searched) {
            try {
                hasProvider = System.getProperty("slf4j.provider") != null || isProviderInstalled();
            } catch (ServiceConfigurationError | LinkageError e) {
                // A broken provider, or SLF4J 1, which has no services. It knows best what to do about either.
                hasProvider = true;
            }
            searched = true;
        }
        return hasProvider;
    }

    private static boolean isProviderInstalled() {
        return ServiceLoader.load(SLF4JServiceProvider.class, LoggerFactory.class.getClassLoader())
                .iterator()
                .hasNext();
    }
}
