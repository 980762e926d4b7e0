package io.reactor.tls;

import io.reactor.base.Future;
import io.reactor.base.internal.Ownership;
import io.reactor.channel.Channel;
import io.reactor.tls.spi.EngineFactory;
import io.reactor.tls.spi.Identities;
import io.reactor.tls.spi.ServerName;
import io.reactor.tls.spi.TlsSettings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.Provider;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * The TLS settings of a server or a client, and the sessions that it can resume. Make one and share it: it is safe to use
 * from any thread.
 *
 * <pre>{@code
 * var tls = TlsContext.forServer(TlsIdentity.fromPem(chainFile, keyFile)).build();
 * server.childPipeline(p -> p.addLast(tls.newHandler(), new MyHandler()));
 * }</pre>
 */
public final class TlsContext {
    /** Whether a server asks clients for a certificate. One that is presented must be trusted. */
    public enum ClientAuth {
        /** It does not ask. */
        NONE,
        /** It asks, and also accepts a client that has none. */
        OPTIONAL,
        /** It refuses a client that has none. */
        REQUIRED
    }

    /** What does the cryptography. Both engines leave trust and names to the same trust manager. */
    public enum Engine {
        /** OpenSSL if it is there and can honour the settings, or else the JDK's. */
        AUTO,
        /** The JDK's {@code SSLEngine}, or that of another JSSE provider. */
        JDK,
        /** The system's OpenSSL 3. It needs Linux, the module {@code io.reactor.natives.openssl} and native access. */
        OPENSSL
    }

    private static final int MAX_PROTOCOL_NAME_BYTES = 255;
    private static final List<String> PROTOCOLS = List.of("TLSv1.3", "TLSv1.2");

    final Duration handshakeTimeout;
    final Executor handshakeExecutor;
    private final TlsSettings settings;
    private final Engine wantedEngine;
    private volatile EngineChoice choice;

    private TlsContext(TlsSettings settings, Builder builder) {
        this.settings = settings;
        handshakeTimeout = builder.handshakeTimeout;
        handshakeExecutor = builder.handshakeExecutor;
        wantedEngine = builder.engine;
        choice = EngineChoice.of(wantedEngine, settings);
    }

    /**
     * Begins a server's settings. A client gets the identity whose certificate has the name that it asks for (SNI), or
     * else the first. Several may have the same names and different types of key.
     */
    public static Builder forServer(TlsIdentity identity, TlsIdentity... more) {
        return new Builder(false, listOf(identity, more), null);
    }

    /** Begins the settings of a server whose keys and trust are those of this context. */
    public static Builder forServer(SSLContext sslContext) {
        return new Builder(false, List.of(), Objects.requireNonNull(sslContext, "sslContext"));
    }

    /** Begins a client's settings. It checks the server's name, and its chain against the JDK's trusted authorities. */
    public static Builder forClient() {
        return new Builder(true, List.of(), null);
    }

    /** As {@link #forClient()}, for a client that presents a certificate if the server asks for one. */
    public static Builder forClient(TlsIdentity identity, TlsIdentity... more) {
        return new Builder(true, listOf(identity, more), null);
    }

    /** Begins the settings of a client whose keys and trust are those of this context. The name is still checked. */
    public static Builder forClient(SSLContext sslContext) {
        return new Builder(true, List.of(), Objects.requireNonNull(sslContext, "sslContext"));
    }

    /**
     * Returns the handler for one channel. A client's handler verifies the host that is given to {@code connect}, so it
     * must be in the pipeline by then; otherwise its handshake fails.
     */
    public TlsHandler newHandler() {
        return new TlsHandler(this, null, null);
    }

    /**
     * Returns a client's handler that asks for this name and verifies it, whatever address is dialled.
     *
     * @param serverName a host name or an IP address
     * @throws IllegalStateException if this is a server's context
     */
    public TlsHandler newHandler(String serverName) {
        if (!isClient()) {
            throw new IllegalStateException("This is a server's context, and only a client verifies a name");
        }
        return new TlsHandler(this, ServerName.of(serverName), null);
    }

    /**
     * Answers a client's request for TLS. The reply goes through the pipeline and leaves in the clear, and all that is
     * written after this call is encrypted. If any handler holds plain input, no reply is sent, the future fails and
     * the channel closes.
     *
     * @param reply the message that tells the client to begin, which the caller no longer owns
     * @throws IllegalStateException if this is a client's context, or the channel has TLS already
     */
    public Future<TlsSession> startTlsAsServer(Channel channel, Object reply) {
        Ownership.handOn(reply);
        try {
            if (isClient()) {
                throw new IllegalStateException("This is a client's context");
            }
            return startTls(channel, new TlsHandler(this, null, reply));
        } catch (RuntimeException e) {
            Ownership.discard(reply);
            throw e;
        }
    }

    /**
     * Begins TLS once the server has agreed to it. All that is written after this call is encrypted. If any handler
     * holds plain input, the future fails and the channel closes.
     *
     * @param serverName the host name or IP address to verify
     * @throws IllegalStateException if this is a server's context, or the channel has TLS already
     */
    public Future<TlsSession> startTlsAsClient(Channel channel, String serverName) {
        return startTls(channel, newHandler(serverName));
    }

    /**
     * Replaces the identities for all handshakes that begin from now on. Open connections go on, and earlier sessions
     * can no longer be resumed.
     *
     * @throws IllegalStateException if the keys are those of the caller's own {@code SSLContext}
     * @throws UnsupportedOperationException if OpenSSL was demanded and cannot use these identities
     */
    public void reload(TlsIdentity identity, TlsIdentity... more) {
        if (settings.sslContext() != null) {
            throw new IllegalStateException("The keys of this context belong to the SSLContext that it was given");
        }
        choice = EngineChoice.of(wantedEngine, settings.with(new Identities(listOf(identity, more))));
    }

    /** Returns the engine of new connections, which is never {@link Engine#AUTO}. */
    public Engine engine() {
        return choice.engine();
    }

    /** Returns that engine's name and version and why it is in use, with what kept OpenSSL from working. */
    public String engineReason() {
        return choice.reason();
    }

    boolean isClient() {
        return settings.isClient();
    }

    EngineFactory engines() {
        return choice.factory();
    }

    private static Future<TlsSession> startTls(Channel channel, TlsHandler handler) {
        if (channel.pipeline().get(TlsHandler.class) != null) {
            throw new IllegalStateException(channel + " has TLS already");
        }
        // Writes that handlers hold back were made in the clear.
        channel.flush();
        channel.pipeline().addFirst(handler);
        // A pipeline that has closed takes no handler, and does not say so.
        channel.closeFuture().addListener(_ -> handler.releaseAll());
        return handler.handshakeFuture();
    }

    private static List<TlsIdentity> listOf(TlsIdentity first, TlsIdentity[] more) {
        return Stream.concat(Stream.of(first), Stream.of(more)).toList();
    }

    /** Settings for a new context. It belongs to one thread at a time. */
    public static final class Builder {
        private final boolean isClient;
        private final Identities identities;
        private final @Nullable SSLContext sslContext;
        private @Nullable X509TrustManager trust;
        private ClientAuth clientAuth = ClientAuth.NONE;
        private List<String> protocols = PROTOCOLS;
        private List<String> cipherSuites = List.of();
        private List<String> applicationProtocols = List.of();
        private @Nullable Provider provider;
        private Engine engine = Engine.AUTO;
        private Duration handshakeTimeout = Duration.ofSeconds(10);
        private Executor handshakeExecutor = Handshake.SHARED_WORKERS;

        private Builder(boolean isClient, List<TlsIdentity> identities, @Nullable SSLContext sslContext) {
            this.isClient = isClient;
            this.identities = new Identities(identities);
            this.sslContext = sslContext;
        }

        /** Trusts the certificates in this PEM file, and no others. It blocks to read the file. */
        public Builder trust(Path pemBundle) throws IOException {
            return trust(PemFile.read(pemBundle).certificates());
        }

        /** Trusts these certificates, and no others. */
        public Builder trust(Collection<X509Certificate> authorities) {
            return trust(Certificates.trustManagerFor(authorities));
        }

        /**
         * Lets this manager decide on the peer's chain, off the loop. An {@code X509ExtendedTrustManager} also takes
         * over the check of the server's name; for any other, that check is still made.
         */
        public Builder trust(X509TrustManager manager) {
            trust = Objects.requireNonNull(manager, "manager");
            return this;
        }

        /** Sets whether a server asks for client certificates. It must also be told whom to {@code trust}. */
        public Builder clientAuth(ClientAuth clientAuth) {
            if (isClient) {
                throw new IllegalStateException("Only a server asks for client certificates");
            }
            this.clientAuth = Objects.requireNonNull(clientAuth, "clientAuth");
            return this;
        }

        /**
         * Sets the protocols to negotiate with ALPN, the most wanted first. A server refuses a client that offers only
         * others, and accepts one that offers none.
         */
        public Builder applicationProtocols(String... names) {
            for (String name : names) {
                if (name.isEmpty()
                        || name.length() > MAX_PROTOCOL_NAME_BYTES
                        || !StandardCharsets.ISO_8859_1.newEncoder().canEncode(name)) {
                    throw new IllegalArgumentException(
                            "An application protocol's name has 1 to 255 characters of ISO 8859-1: \"" + name + "\"");
                }
            }
            applicationProtocols = List.of(names);
            return this;
        }

        /** Allows only these of {@code "TLSv1.3"} and {@code "TLSv1.2"}. The default is both. */
        public Builder protocols(String... versions) {
            if (versions.length == 0 || !PROTOCOLS.containsAll(List.of(versions))) {
                throw new IllegalArgumentException(
                        "The protocols must be among " + PROTOCOLS + ": " + List.of(versions));
            }
            protocols = List.of(versions);
            return this;
        }

        /** Allows only these cipher suites, by their standard names, the most wanted first. The default is the JDK's. */
        public Builder cipherSuites(String... names) {
            if (names.length == 0) {
                throw new IllegalArgumentException("At least one cipher suite is needed");
            }
            cipherSuites = List.of(names);
            return this;
        }

        /** Demands an engine. The default is {@link Engine#AUTO}. */
        public Builder engine(Engine engine) {
            this.engine = Objects.requireNonNull(engine, "engine");
            return this;
        }

        /** Uses this provider's {@code SSLEngine} instead of the default one. */
        public Builder provider(Provider provider) {
            this.provider = Objects.requireNonNull(provider, "provider");
            return this;
        }

        /** Limits how long a handshake, or the ending of TLS, may take in all. The default is 10 seconds. */
        public Builder handshakeTimeout(Duration timeout) {
            if (!timeout.isPositive()) {
                throw new IllegalArgumentException("The handshake timeout must be positive: " + timeout);
            }
            handshakeTimeout = timeout;
            return this;
        }

        /**
         * Sets where the public-key work of handshakes runs. A handshake fails if the executor rejects it. By default
         * all contexts share up to one thread for each processor, for which 8,192 handshakes may wait.
         * {@code Runnable::run} keeps the work on the loop.
         */
        public Builder handshakeExecutor(Executor executor) {
            handshakeExecutor = Objects.requireNonNull(executor, "executor");
            return this;
        }

        /**
         * Returns the context.
         *
         * @throws IllegalArgumentException if the settings contradict each other, or the engine cannot honour them
         * @throws UnsupportedOperationException that says why, if OpenSSL was demanded and cannot be used
         */
        public TlsContext build() {
            if (sslContext != null && (trust != null || provider != null)) {
                throw new IllegalArgumentException("An SSLContext has its own trust and provider");
            }
            if (!isClient && sslContext == null && (trust != null) != (clientAuth != ClientAuth.NONE)) {
                throw new IllegalArgumentException("To check clients, a server needs both clientAuth and trust");
            }
            var settings = new TlsSettings(
                    isClient,
                    identities,
                    trust,
                    clientAuth,
                    protocols,
                    cipherSuites,
                    applicationProtocols,
                    provider,
                    sslContext);
            return new TlsContext(settings, this);
        }
    }
}
