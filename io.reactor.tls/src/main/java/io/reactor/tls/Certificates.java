package io.reactor.tls;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.InvalidAlgorithmParameterException;
import java.security.Key;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAKey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Puts chains in order, and says why one was not trusted. */
final class Certificates {
    private static final byte[] PROBE = new byte[32];

    private Certificates() {}

    static List<X509Certificate> chainOf(PrivateKey key, Collection<X509Certificate> certificates) {
        byte[] signature = sign(key);
        // A renewed certificate may have been added to the file that has the old one.
        X509Certificate link = certificates.stream()
                .filter(each -> verifies(each.getPublicKey(), signature))
                .max(Comparator.comparing(Certificates::isCurrent).thenComparing(X509Certificate::getNotAfter))
                .orElseThrow(() -> new IllegalArgumentException("the " + key.getAlgorithm()
                        + " key does not match any of the certificates "
                        + certificates.stream()
                                .map(X509Certificate::getSubjectX500Principal)
                                .toList()));
        var chain = new ArrayList<X509Certificate>();
        while (link != null) {
            chain.add(link);
            link = hasIssued(link, link) ? null : issuerOf(chain, certificates);
        }
        return List.copyOf(chain);
    }

    static X509TrustManager trustManagerFor(Collection<X509Certificate> authorities) {
        if (authorities.isEmpty()) {
            throw new IllegalArgumentException("There must be at least one certificate to trust");
        }
        try {
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (X509Certificate authority : authorities) {
                store.setCertificateEntry(Integer.toString(store.size()), authority);
            }
            var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(store);
            return (X509TrustManager) factory.getTrustManagers()[0];
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalArgumentException("Cannot trust these certificates: " + e.getMessage(), e);
        }
    }

    /** The JDK's own words for the commonest refusals hide the reason. */
    static Throwable explain(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            String reason = switch (cause) {
                case CertificateExpiredException _ -> "has expired";
                case CertificateNotYetValidException _ -> "is not valid yet";
                case CertPathBuilderException _ -> "was not issued by a trusted authority";
                case InvalidAlgorithmParameterException e
                when String.valueOf(e.getMessage()).contains("trustAnchors") ->
                    "cannot be checked, because the trust store is empty. Install the system's CA certificates, or"
                            + " give the TlsContext some with trust(...)";
                default -> null;
            };
            if (reason != null) {
                return new SSLHandshakeException(
                        "The peer's certificate " + reason + ": " + cause.getMessage(), failure);
            }
        }
        if (failure instanceof SSLException
                && failure.getCause() instanceof RuntimeException fault
                && String.valueOf(failure.getMessage()).contains("Unhandled exception")) {
            return new SSLHandshakeException("The TLS handshake failed: " + fault, failure);
        }
        return failure;
    }

    /** Prefers a cross-signed authority, while it is valid, to its self-signed twin: more clients can follow it. */
    private static @Nullable X509Certificate issuerOf(List<X509Certificate> chain, Collection<X509Certificate> all) {
        return all.stream()
                .filter(each -> !chain.contains(each) && hasIssued(each, chain.getLast()))
                .max(Comparator.comparing(Certificates::isCurrent)
                        .thenComparing(each -> !hasIssued(each, each))
                        .thenComparing(X509Certificate::getNotAfter))
                .orElse(null);
    }

    private static boolean isCurrent(X509Certificate certificate) {
        try {
            certificate.checkValidity();
            return true;
        } catch (CertificateExpiredException | CertificateNotYetValidException e) {
            return false;
        }
    }

    private static boolean hasIssued(X509Certificate issuer, X509Certificate subject) {
        if (!issuer.getSubjectX500Principal().equals(subject.getIssuerX500Principal())) {
            return false;
        }
        try {
            subject.verify(issuer.getPublicKey());
            return true;
        } catch (GeneralSecurityException e) {
            return false;
        }
    }

    /** Signing works for every type of key, also one that cannot be read out of its device. */
    private static byte[] sign(PrivateKey key) {
        try {
            Signature signer = signatureFor(key);
            signer.initSign(key);
            signer.update(PROBE);
            return signer.sign();
        } catch (GeneralSecurityException e) {
            throw new IllegalArgumentException("the " + key.getAlgorithm() + " key cannot sign: " + e.getMessage(), e);
        }
    }

    private static boolean verifies(PublicKey key, byte[] signature) {
        try {
            Signature verifier = signatureFor(key);
            verifier.initVerify(key);
            verifier.update(PROBE);
            return verifier.verify(signature);
        } catch (GeneralSecurityException otherTypeOrSize) {
            return false;
        }
    }

    private static Signature signatureFor(Key key) throws GeneralSecurityException {
        if (key instanceof RSAKey rsa && rsa.getParams() != null) {
            // The key is bound to one hash.
            Signature bound = Signature.getInstance("RSASSA-PSS");
            bound.setParameter(rsa.getParams());
            return bound;
        }
        return Signature.getInstance(
                switch (key.getAlgorithm()) {
                    case "RSA", "RSASSA-PSS" -> "SHA256withRSA";
                    case "EC" -> "SHA256withECDSA";
                    default -> key.getAlgorithm();
                });
    }
}
