package io.reactor.channel.internal;

import io.reactor.base.internal.Logs;
import io.reactor.base.internal.NativeModules;
import io.reactor.channel.Transport;
import io.reactor.channel.nio.NioTransport;
import io.reactor.channel.spi.Driver;
import io.reactor.channel.spi.TransportProvider;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.atomic.AtomicBoolean;

/** A transport that was seen to work, with a driver for each loop. */
record TransportChoice(Transport transport, String reason, List<Driver> drivers) {
    private static final AtomicBoolean FALLBACK_LOGGED = new AtomicBoolean();

    static TransportChoice open(Transport wanted, int loops) {
        if (wanted != Transport.AUTO) {
            return openOrThrow(wanted, "it was asked for", loops);
        }
        try {
            return open(Transport.EPOLL, "it is the fastest that works here", loops);
        } catch (IOException e) {
            String reason = "epoll is unavailable: " + e.getMessage();
            if (!FALLBACK_LOGGED.getAndSet(true)) {
                Logs.of(TransportChoice.class).info("Using nio because {}", reason);
            }
            return openOrThrow(Transport.NIO, reason, loops);
        }
    }

    private static TransportChoice openOrThrow(Transport transport, String reason, int loops) {
        try {
            return open(transport, reason, loops);
        } catch (IOException e) {
            throw new UnsupportedOperationException(transport + " is unavailable: " + e.getMessage(), e);
        }
    }

    private static TransportChoice open(Transport transport, String reason, int loops) throws IOException {
        var problems = new LinkedHashSet<String>();
        for (TransportProvider provider : providersOf(transport)) {
            try {
                return new TransportChoice(transport, reason, openAll(provider, loops));
            } catch (IOException e) {
                problems.add(e.getMessage());
            }
        }
        throw new IOException(String.join("; ", problems));
    }

    private static List<Driver> openAll(TransportProvider provider, int loops) throws IOException {
        var drivers = new ArrayList<Driver>();
        try {
            while (drivers.size() < loops) {
                drivers.add(provider.open());
            }
        } catch (NoClassDefFoundError e) {
            throw NativeModules.unloadable(e);
        } finally {
            if (drivers.size() < loops) {
                drivers.forEach(Driver::close);
            }
        }
        return drivers;
    }

    /** Modules for different systems may offer the same transport, and they come in no fixed order. */
    private static List<TransportProvider> providersOf(Transport transport) throws IOException {
        if (transport == Transport.NIO) {
            return List.of(new NioTransport());
        }
        var found = new ArrayList<TransportProvider>();
        var services = ServiceLoader.load(TransportProvider.class, TransportProvider.class.getClassLoader());
        for (TransportProvider provider : NativeModules.load(services)) {
            if (provider.transport() == transport) {
                found.add(provider);
            }
        }
        if (!found.isEmpty()) {
            return found;
        }
        String system = transport == Transport.KQUEUE ? "macos" : "linux";
        String actual = System.getProperty("os.name");
        if (!actual.equals(transport == Transport.KQUEUE ? "Mac OS X" : "Linux")) {
            throw new IOException(actual + " does not have it");
        }
        throw NativeModules.missing(system);
    }
}
