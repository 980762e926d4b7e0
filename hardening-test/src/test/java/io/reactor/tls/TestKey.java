package io.reactor.tls;

import static io.reactor.parsers.Bytes.ascii;

import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.HexFormat;
import java.util.List;
import javax.security.auth.x500.X500Principal;

/** Keys that are the same in every run, each with a certificate that it has signed itself. */
@SuppressWarnings("ImmutableEnumChecker") // Keys and certificates do not change.
public enum TestKey {
    EC("EC", 256, "SHA256withECDSA", "06082a8648ce3d040302"),
    RSA("RSA", 1024, "SHA256withRSA", "06092a864886f70d01010b0500"),
    ED25519("Ed25519", 255, "Ed25519", "06032b6570");

    private static final int BIT_STRING = 0x03;
    private static final int UTC_TIME = 0x17;

    private final KeyPair pair;
    private final byte[] certificateDer;
    private final X509Certificate certificate;

    TestKey(String type, int bits, String signatureName, String signatureIdentifier) {
        try {
            SecureRandom seeded = SecureRandom.getInstance("SHA1PRNG");
            seeded.setSeed(bits);
            var generator = KeyPairGenerator.getInstance(type);
            generator.initialize(bits, seeded);
            pair = generator.generateKeyPair();

            byte[] algorithm = Der.encode(Der.SEQUENCE, HexFormat.of().parseHex(signatureIdentifier));
            byte[] name = new X500Principal("CN=" + name()).getEncoded();
            byte[] validity = Der.encode(
                    Der.SEQUENCE,
                    Der.encode(UTC_TIME, ascii("200101000000Z")),
                    Der.encode(UTC_TIME, ascii("491231000000Z")));
            byte[] serial = Der.encode(Der.INTEGER, new byte[] {1});
            byte[] signed = Der.encode(
                    Der.SEQUENCE,
                    serial,
                    algorithm,
                    name,
                    validity,
                    name,
                    pair.getPublic().getEncoded());
            var signer = Signature.getInstance(signatureName);
            signer.initSign(pair.getPrivate(), seeded);
            signer.update(signed);
            certificateDer =
                    Der.encode(Der.SEQUENCE, signed, algorithm, Der.encode(BIT_STRING, new byte[1], signer.sign()));
            certificate = (X509Certificate) CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(certificateDer));
        } catch (GeneralSecurityException e) {
            throw new AssertionError(e);
        }
    }

    public X509Certificate certificate() {
        return certificate;
    }

    public TlsIdentity identity() {
        return TlsIdentity.of(pair.getPrivate(), List.of(certificate));
    }

    byte[] certificateDer() {
        return certificateDer.clone();
    }

    byte[] pkcs8() {
        return pair.getPrivate().getEncoded();
    }
}
