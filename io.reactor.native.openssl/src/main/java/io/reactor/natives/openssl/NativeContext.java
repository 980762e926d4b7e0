package io.reactor.natives.openssl;

import static io.reactor.natives.openssl.Constants.SSL_CTRL_MODE;
import static io.reactor.natives.openssl.Constants.SSL_CTRL_SET_CLIENT_SIGALGS_LIST;
import static io.reactor.natives.openssl.Constants.SSL_CTRL_SET_DH_AUTO;
import static io.reactor.natives.openssl.Constants.SSL_CTRL_SET_GROUPS_LIST;
import static io.reactor.natives.openssl.Constants.SSL_CTRL_SET_MAX_CERT_LIST;
import static io.reactor.natives.openssl.Constants.SSL_CTRL_SET_MAX_PROTO_VERSION;
import static io.reactor.natives.openssl.Constants.SSL_CTRL_SET_MIN_PROTO_VERSION;
import static io.reactor.natives.openssl.Constants.SSL_CTRL_SET_READ_AHEAD;
import static io.reactor.natives.openssl.Constants.SSL_CTRL_SET_SESS_CACHE_MODE;
import static io.reactor.natives.openssl.Constants.SSL_CTRL_SET_SIGALGS_LIST;
import static io.reactor.natives.openssl.Constants.SSL_CTRL_SET_TLSEXT_SERVERNAME_CB;
import static io.reactor.natives.openssl.Constants.SSL_MODE_NO_AUTO_CHAIN;
import static io.reactor.natives.openssl.Constants.SSL_MODE_RELEASE_BUFFERS;
import static io.reactor.natives.openssl.Constants.SSL_OP_ALLOW_NO_DHE_KEX;
import static io.reactor.natives.openssl.Constants.SSL_OP_CIPHER_SERVER_PREFERENCE;
import static io.reactor.natives.openssl.Constants.SSL_OP_LEGACY_SERVER_CONNECT;
import static io.reactor.natives.openssl.Constants.SSL_OP_NO_COMPRESSION;
import static io.reactor.natives.openssl.Constants.SSL_OP_NO_EXTENDED_MASTER_SECRET;
import static io.reactor.natives.openssl.Constants.SSL_OP_NO_RENEGOTIATION;
import static io.reactor.natives.openssl.Constants.SSL_SESS_CACHE_OFF;
import static io.reactor.natives.openssl.Constants.SSL_VERIFY_FAIL_IF_NO_PEER_CERT;
import static io.reactor.natives.openssl.Constants.SSL_VERIFY_NONE;
import static io.reactor.natives.openssl.Constants.SSL_VERIFY_PEER;
import static io.reactor.natives.openssl.Constants.TLS1_2_VERSION;
import static io.reactor.natives.openssl.Constants.TLS1_3_VERSION;
import static io.reactor.natives.openssl.Libssl.OPENSSL_cipher_name;
import static io.reactor.natives.openssl.Libssl.SSL_CTX_callback_ctrl;
import static io.reactor.natives.openssl.Libssl.SSL_CTX_clear_options;
import static io.reactor.natives.openssl.Libssl.SSL_CTX_ctrl;
import static io.reactor.natives.openssl.Libssl.SSL_CTX_free;
import static io.reactor.natives.openssl.Libssl.SSL_CTX_get_security_level;
import static io.reactor.natives.openssl.Libssl.SSL_CTX_new;
import static io.reactor.natives.openssl.Libssl.SSL_CTX_set_alpn_protos;
import static io.reactor.natives.openssl.Libssl.SSL_CTX_set_alpn_select_cb;
import static io.reactor.natives.openssl.Libssl.SSL_CTX_set_cert_cb;
import static io.reactor.natives.openssl.Libssl.SSL_CTX_set_cert_verify_callback;
import static io.reactor.natives.openssl.Libssl.SSL_CTX_set_cipher_list;
import static io.reactor.natives.openssl.Libssl.SSL_CTX_set_ciphersuites;
import static io.reactor.natives.openssl.Libssl.SSL_CTX_set_client_hello_cb;
import static io.reactor.natives.openssl.Libssl.SSL_CTX_set_num_tickets;
import static io.reactor.natives.openssl.Libssl.SSL_CTX_set_options;
import static io.reactor.natives.openssl.Libssl.SSL_CTX_set_timeout;
import static io.reactor.natives.openssl.Libssl.SSL_CTX_set_verify;
import static io.reactor.natives.openssl.Libssl.SSL_CTX_use_cert_and_key;
import static io.reactor.natives.openssl.Libssl.SSL_certs_clear;
import static io.reactor.natives.openssl.Libssl.SSL_free;
import static io.reactor.natives.openssl.Libssl.SSL_new;
import static io.reactor.natives.openssl.Libssl.SSL_use_cert_and_key;
import static io.reactor.natives.openssl.Libssl.TLS_method;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.reactor.base.internal.SharedCleaner;
import io.reactor.natives.posix.RawMemory;
import io.reactor.tls.TlsIdentity;
import io.reactor.tls.spi.Identities;
import io.reactor.tls.spi.TlsSettings;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.Arena;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.charset.StandardCharsets;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.net.ssl.SSLException;

/** An {@code SSL_CTX} and its identities. They are freed once no factory or handshake refers to this object. */
final class NativeContext {
    /** As in the JDK. */
    static final Duration SESSION_LIFETIME = Duration.ofDays(1);

    /** The smallest Diffie-Hellman group at each of OpenSSL's security levels. */
    private static final List<Integer> MIN_DH_BITS = List.of(0, 1024, 2048, 3072, 7680, 15_360);

    private final long createdNanos = System.nanoTime();
    private final Map<TlsIdentity, NativeIdentity> identities = new HashMap<>();
    private final long context;

    NativeContext(TlsSettings settings, JdkPolicy policy) throws SSLException {
        ErrorQueue.clear();
        context = SSL_CTX_new.create(TLS_method.call(0));
        Cleaner.Cleanable cleanable = SharedCleaner.register(this, freeing(context, identities.values()));
        try (var arena = Arena.ofConfined()) {
            setBehaviour();
            setAlgorithms(policy, arena);
            loadIdentities(settings.identities());
            if (settings.isClient()) {
                setUpClient(settings, arena);
            } else {
                setUpServer(settings);
            }
        } catch (SSLException | CertificateException e) {
            cleanable.clean();
            throw new SSLException(e.getMessage(), e);
        } finally {
            ErrorQueue.clear();
            Reference.reachabilityFence(this);
        }
    }

    /** OpenSSL never changes the key of a context's tickets, so whoever stole it could read all resumed sessions. */
    boolean isDueForRenewal() {
        return System.nanoTime() - createdNanos > SESSION_LIFETIME.toNanos();
    }

    long newConnection() throws SSLException {
        try {
            return SSL_new.create(context);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /** Lets the connection present these identities only. Of those with one type of key, the first counts. */
    void present(long ssl, List<TlsIdentity> chosen) throws SSLException {
        SSL_certs_clear.call(ssl);
        install(SSL_use_cert_and_key, ssl, chosen);
    }

    NativeIdentity nativeOf(TlsIdentity identity) {
        return Objects.requireNonNull(identities.get(identity));
    }

    private void setBehaviour() {
        // The system's openssl.cnf may have set these, and the JDK does neither.
        SSL_CTX_clear_options.call(context, SSL_OP_NO_EXTENDED_MASTER_SECRET | SSL_OP_ALLOW_NO_DHE_KEX);
        // Like the JDK, a client accepts a server that cannot renegotiate safely. It never renegotiates.
        SSL_CTX_set_options.call(
                context,
                SSL_OP_NO_COMPRESSION
                        | SSL_OP_NO_RENEGOTIATION
                        | SSL_OP_CIPHER_SERVER_PREFERENCE
                        | SSL_OP_LEGACY_SERVER_CONNECT);
        SSL_CTX_ctrl.call(context, SSL_CTRL_MODE, SSL_MODE_RELEASE_BUFFERS | SSL_MODE_NO_AUTO_CHAIN);
        // It is offered one record at a time, and so takes that in one read.
        SSL_CTX_ctrl.call(context, SSL_CTRL_SET_READ_AHEAD, 1);
        SSL_CTX_set_timeout.call(context, SESSION_LIFETIME.toSeconds());
        SSL_CTX_set_cert_verify_callback.call(context, Callbacks.VERIFY_CHAIN, 0);
    }

    private void setAlgorithms(JdkPolicy policy, Arena arena) throws SSLException {
        var modern = new ArrayList<String>();
        var older = new ArrayList<String>();
        // The level is all that limits the size of a group, and raising it would also refuse keys that the JDK takes.
        int level = Math.clamp(SSL_CTX_get_security_level.callInt(context), 0, MIN_DH_BITS.size() - 1);
        boolean allowsDh = MIN_DH_BITS.get(level) >= policy.minDhBits();
        for (String suite : policy.cipherSuites()) {
            String name = RawMemory.stringAt(
                    OPENSSL_cipher_name.call(arena.allocateFrom(suite).address()));
            if (!name.equals("(NONE)") && (allowsDh || !suite.startsWith("TLS_DHE_"))) {
                (suite.contains("_WITH_") ? older : modern).add(name);
            }
        }
        boolean hasModern = !modern.isEmpty() && policy.protocols().contains("TLSv1.3");
        boolean hasOlder = !older.isEmpty() && policy.protocols().contains("TLSv1.2");
        if (!hasModern && !hasOlder) {
            throw new SSLException("it has none of " + policy.cipherSuites() + " for " + policy.protocols());
        }
        SSL_CTX_ctrl.require(context, SSL_CTRL_SET_MIN_PROTO_VERSION, hasOlder ? TLS1_2_VERSION : TLS1_3_VERSION);
        SSL_CTX_ctrl.require(context, SSL_CTRL_SET_MAX_PROTO_VERSION, hasModern ? TLS1_3_VERSION : TLS1_2_VERSION);
        SSL_CTX_set_ciphersuites.require(context, listOf(modern, arena));
        if (hasOlder) {
            SSL_CTX_set_cipher_list.require(context, listOf(older, arena));
        }
        SSL_CTX_ctrl.require(context, SSL_CTRL_SET_DH_AUTO, 1);
        SSL_CTX_ctrl.require(context, SSL_CTRL_SET_GROUPS_LIST, 0, listOf(policy.groups(), arena));
        long signatures = listOf(policy.handshakeSignatures(), arena);
        SSL_CTX_ctrl.require(context, SSL_CTRL_SET_SIGALGS_LIST, 0, signatures);
        SSL_CTX_ctrl.require(context, SSL_CTRL_SET_CLIENT_SIGALGS_LIST, 0, signatures);
        SSL_CTX_ctrl.call(context, SSL_CTRL_SET_MAX_CERT_LIST, policy.maxMessageBytes());
    }

    private void loadIdentities(Identities wanted) throws SSLException, CertificateException {
        long trial = newConnection();
        try {
            for (TlsIdentity identity : Set.copyOf(wanted.all())) {
                var loaded = new NativeIdentity();
                identities.put(identity, loaded);
                loaded.load(identity);
                // One that OpenSSL finds too weak should be refused now, not in a handshake.
                loaded.install(SSL_use_cert_and_key, trial);
            }
        } finally {
            SSL_free.call(trial);
        }
        install(SSL_CTX_use_cert_and_key, context, wanted.forName(null));
    }

    private void setUpClient(TlsSettings settings, Arena arena) throws SSLException {
        SSL_CTX_set_verify.call(context, SSL_VERIFY_PEER, 0);
        SSL_CTX_ctrl.call(context, SSL_CTRL_SET_SESS_CACHE_MODE, SSL_SESS_CACHE_OFF);
        if (settings.identities().all().size() > 1) {
            SSL_CTX_set_cert_cb.call(context, Callbacks.CHOOSE_CLIENT_IDENTITY, 0);
        }
        var offer = new ByteArrayOutputStream();
        for (String protocol : settings.applicationProtocols()) {
            offer.write(protocol.length());
            offer.writeBytes(protocol.getBytes(StandardCharsets.ISO_8859_1));
        }
        long names = arena.allocateFrom(JAVA_BYTE, offer.toByteArray()).address();
        // Unlike the others, this function returns zero for success.
        if (offer.size() > 0 && SSL_CTX_set_alpn_protos.callInt(context, names, offer.size()) != 0) {
            throw SSL_CTX_set_alpn_protos.failure();
        }
    }

    private void setUpServer(TlsSettings settings) throws SSLException {
        switch (settings.clientAuth()) {
            case NONE -> SSL_CTX_set_verify.call(context, SSL_VERIFY_NONE, 0);
            case OPTIONAL -> SSL_CTX_set_verify.call(context, SSL_VERIFY_PEER, 0);
            case REQUIRED -> SSL_CTX_set_verify.call(context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, 0);
        }
        SSL_CTX_set_num_tickets.require(context, 1);
        SSL_CTX_set_client_hello_cb.call(context, Callbacks.READ_HELLO, 0);
        SSL_CTX_callback_ctrl.require(context, SSL_CTRL_SET_TLSEXT_SERVERNAME_CB, Callbacks.ACKNOWLEDGE_NAME);
        if (!settings.applicationProtocols().isEmpty()) {
            SSL_CTX_set_alpn_select_cb.call(context, Callbacks.CHOOSE_PROTOCOL, 0);
        }
    }

    private void install(Libssl useCertAndKey, long target, List<TlsIdentity> chosen) throws SSLException {
        for (TlsIdentity identity : chosen.reversed()) {
            nativeOf(identity).install(useCertAndKey, target);
        }
    }

    private static long listOf(List<String> names, Arena arena) {
        return arena.allocateFrom(String.join(":", names)).address();
    }

    private static Runnable freeing(long context, Collection<NativeIdentity> identities) {
        return () -> {
            identities.forEach(NativeIdentity::free);
            SSL_CTX_free.call(context);
        };
    }
}
