package io.reactor.natives.openssl;

import static io.reactor.natives.openssl.Constants.OPENSSL_INIT_LOAD_SSL_STRINGS;
import static io.reactor.natives.openssl.Constants.OPENSSL_INIT_NO_ATEXIT;
import static io.reactor.natives.openssl.Constants.OPENSSL_VERSION_STRING;

import io.reactor.natives.posix.NativeAccess;
import io.reactor.natives.posix.RawMemory;
import io.reactor.natives.posix.SharedLibrary;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** The functions of OpenSSL that are used, under their own names. None may be called before {@link #load}. */
enum Libssl {
    BIO_ctrl,
    BIO_new,
    BIO_s_mem,
    CRYPTO_free,
    CRYPTO_zalloc,
    ERR_clear_error,
    ERR_peek_error,
    ERR_reason_error_string,
    EVP_PKEY_free,
    OPENSSL_cipher_name,
    OPENSSL_init_ssl,
    OPENSSL_sk_free,
    OPENSSL_sk_new_null,
    OPENSSL_sk_num,
    OPENSSL_sk_push,
    OPENSSL_sk_value,
    OpenSSL_version,
    SSL_CIPHER_standard_name,
    SSL_CTX_callback_ctrl,
    SSL_CTX_clear_options,
    SSL_CTX_ctrl,
    SSL_CTX_free,
    SSL_CTX_get_security_level,
    SSL_CTX_new,
    SSL_CTX_set_alpn_protos,
    SSL_CTX_set_alpn_select_cb,
    SSL_CTX_set_cert_cb,
    SSL_CTX_set_cert_verify_callback,
    SSL_CTX_set_cipher_list,
    SSL_CTX_set_ciphersuites,
    SSL_CTX_set_client_hello_cb,
    SSL_CTX_set_num_tickets,
    SSL_CTX_set_options,
    SSL_CTX_set_timeout,
    SSL_CTX_set_verify,
    SSL_CTX_use_cert_and_key,
    SSL_SESSION_free,
    SSL_SESSION_get0_ticket_appdata,
    SSL_SESSION_is_resumable,
    SSL_SESSION_set1_ticket_appdata,
    SSL_certs_clear,
    SSL_check_chain,
    SSL_client_hello_get0_ext,
    SSL_client_hello_get0_legacy_version,
    SSL_ctrl,
    SSL_do_handshake,
    SSL_free,
    SSL_get0_alpn_selected,
    SSL_get0_peer_CA_list,
    SSL_get0_peer_certificate,
    SSL_get_current_cipher,
    SSL_get_error,
    SSL_get_pending_cipher,
    SSL_get_session,
    SSL_get_shutdown,
    SSL_get_version,
    SSL_in_init,
    SSL_key_update,
    SSL_new,
    SSL_read,
    SSL_session_reused,
    SSL_set0_rbio,
    SSL_set0_wbio,
    SSL_set_accept_state,
    SSL_set_client_CA_list,
    SSL_set_connect_state,
    SSL_set_num_tickets,
    SSL_set_session,
    SSL_set_session_id_context,
    SSL_shutdown,
    SSL_use_cert_and_key,
    SSL_write,
    TLS_method,
    X509_STORE_CTX_get0_cert,
    X509_STORE_CTX_get0_untrusted,
    X509_STORE_CTX_set_error,
    X509_free,
    d2i_AutoPrivateKey,
    d2i_SSL_SESSION,
    d2i_X509,
    d2i_X509_NAME,
    i2d_SSL_SESSION,
    i2d_X509,
    i2d_X509_NAME;

    private static @Nullable String version;

    @SuppressWarnings("ImmutableEnumChecker") // Set once, under the lock that every user has passed.
    private MemorySegment address = MemorySegment.NULL;

    /** Returns the library's name and version. */
    static synchronized String load() throws IOException {
        if (version == null) {
            if (!System.getProperty("os.name").equals("Linux")
                    || !List.of("amd64", "aarch64").contains(System.getProperty("os.arch"))) {
                throw new IOException("the engine needs Linux on x86-64 or aarch64");
            }
            NativeAccess.require();
            var library = new SharedLibrary("libssl.so.3");
            for (Libssl function : values()) {
                function.address = library.find(function.name());
            }
            // Left to itself, OpenSSL frees its tables when the process exits, under threads that are still running.
            OPENSSL_init_ssl.require(OPENSSL_INIT_NO_ATEXIT | OPENSSL_INIT_LOAD_SSL_STRINGS, 0);
            version = "OpenSSL " + RawMemory.stringAt(OpenSSL_version.call(OPENSSL_VERSION_STRING));
        }
        return version;
    }

    /** Calls a function that returns a pointer, a {@code long} or nothing. */
    long call(long a, long b, long c, long d) {
        return SharedLibrary.call(address, a, b, c, d, 0, 0);
    }

    long call(long a, long b, long c) {
        return call(a, b, c, 0);
    }

    long call(long a, long b) {
        return call(a, b, 0, 0);
    }

    long call(long a) {
        return call(a, 0, 0, 0);
    }

    /** Calls a function that returns an {@code int}. */
    int callInt(long a, long b, long c, long d) {
        return (int) call(a, b, c, d);
    }

    int callInt(long a, long b, long c) {
        return (int) call(a, b, c, 0);
    }

    int callInt(long a, long b) {
        return (int) call(a, b, 0, 0);
    }

    int callInt(long a) {
        return (int) call(a, 0, 0, 0);
    }

    /** Calls a function that returns a positive {@code int} unless it fails. */
    void require(long a, long b, long c, long d, long e) throws SSLException {
        if ((int) SharedLibrary.call(address, a, b, c, d, e, 0) <= 0) {
            throw failure();
        }
    }

    void require(long a, long b, long c, long d) throws SSLException {
        require(a, b, c, d, 0);
    }

    void require(long a, long b, long c) throws SSLException {
        require(a, b, c, 0, 0);
    }

    void require(long a, long b) throws SSLException {
        require(a, b, 0, 0, 0);
    }

    /** Calls a function that returns a new object, or null if it fails. */
    long create(long a, long b, long c) throws SSLException {
        long made = call(a, b, c);
        if (made == 0) {
            throw failure();
        }
        return made;
    }

    long create(long a) throws SSLException {
        return create(a, 0, 0);
    }

    SSLException failure() {
        return new SSLException(name() + " failed: " + ErrorQueue.takeReason());
    }
}
