package io.reactor.tls;

import io.reactor.base.internal.NativeModules;
import io.reactor.tls.spi.EngineFactory;
import io.reactor.tls.spi.EngineProvider;
import io.reactor.tls.spi.TlsSettings;
import java.io.IOException;
import java.util.List;
import java.util.ServiceLoader;

/** The engine of a context, and why it is that one. */
record EngineChoice(TlsContext.Engine engine, String reason, EngineFactory factory) {
    static EngineChoice of(TlsContext.Engine wanted, TlsSettings settings) {
        if (wanted == TlsContext.Engine.JDK) {
            return jdk(settings, "it was demanded");
        }
        try {
            EngineFactory factory = openSsl(settings);
            String why = wanted == TlsContext.Engine.AUTO ? " can honour the settings" : " was demanded";
            return new EngineChoice(TlsContext.Engine.OPENSSL, factory.name() + why, factory);
        } catch (IOException e) {
            String problem = "OpenSSL cannot be used: " + e.getMessage();
            if (wanted == TlsContext.Engine.OPENSSL) {
                throw new UnsupportedOperationException(problem, e);
            }
            return jdk(settings, problem);
        }
    }

    private static EngineChoice jdk(TlsSettings settings, String reason) {
        var factory = new JdkEngines(settings);
        return new EngineChoice(TlsContext.Engine.JDK, factory.name() + " is used because " + reason, factory);
    }

    private static EngineFactory openSsl(TlsSettings settings) throws IOException {
        List<EngineProvider> found =
                NativeModules.load(ServiceLoader.load(EngineProvider.class, EngineProvider.class.getClassLoader()));
        if (found.isEmpty()) {
            throw NativeModules.missing("openssl");
        }
        try {
            return found.getFirst().open(settings);
        } catch (NoClassDefFoundError e) {
            throw NativeModules.unloadable(e);
        }
    }
}
