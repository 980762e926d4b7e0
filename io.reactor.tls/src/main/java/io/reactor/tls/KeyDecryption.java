package io.reactor.tls;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.spec.InvalidKeySpecException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/** Takes the password off a private key. A wrong one shows as bad padding, or as bytes that are no key. */
final class KeyDecryption {
    // Object identifiers are given as their encoded bytes.
    private static final String PBES2 = "2a864886f70d01050d";
    private static final String PBKDF2 = "2a864886f70d01050c";
    private static final Map<String, String> HASHES = Map.of(
            "2a864886f70d0207", "SHA1",
            "2a864886f70d0208", "SHA224",
            "2a864886f70d0209", "SHA256",
            "2a864886f70d020a", "SHA384",
            "2a864886f70d020b", "SHA512");

    /** Several times what is advised today, and seconds of work. Damage could ask for an hour. */
    private static final BigInteger MAX_ITERATIONS = BigInteger.valueOf(10_000_000);

    private enum Scheme {
        AES_128_CBC("608648016503040102", "AES", 16),
        AES_192_CBC("608648016503040116", "AES", 24),
        AES_256_CBC("60864801650304012a", "AES", 32),
        DES_EDE3_CBC("2a864886f70d0307", "DESede", 24);

        final String identifier;
        final String algorithm;
        final int keyBytes;

        Scheme(String identifier, String algorithm, int keyBytes) {
            this.identifier = identifier;
            this.algorithm = algorithm;
            this.keyBytes = keyBytes;
        }

        static Scheme find(Predicate<Scheme> test) throws NoSuchAlgorithmException {
            return Stream.of(values()).filter(test).findFirst().orElseThrow(() -> unsupported("a cipher"));
        }

        @SuppressWarnings("InsecureCryptoUsage") // The file has chosen the cipher.
        byte[] decrypt(byte[] key, byte[] iv, byte[] encrypted) throws GeneralSecurityException {
            Cipher cipher = Cipher.getInstance(algorithm + "/CBC/PKCS5Padding");
            cipher.init(Cipher.DECRYPT_MODE, new SecretKeySpec(key, 0, keyBytes, algorithm), new IvParameterSpec(iv));
            return cipher.doFinal(encrypted);
        }
    }

    private KeyDecryption() {}

    /** The JDK's own PBES2 lacks triple DES, which {@code openssl req} 3.0 uses by default. */
    static byte[] pkcs8(byte[] der, char[] password) throws GeneralSecurityException, IOException {
        Der info = Der.parse(der);
        if (!info.child(0).child(0).hex().equals(PBES2)) {
            return olderPkcs8(new EncryptedPrivateKeyInfo(der), password);
        }
        Der derivation = info.child(0).child(1).child(0);
        Der encryption = info.child(0).child(1).child(1);
        if (!derivation.child(0).hex().equals(PBKDF2)) {
            throw unsupported("a key derivation");
        }
        String cipherIdentifier = encryption.child(0).hex();
        Scheme scheme = Scheme.find(each -> each.identifier.equals(cipherIdentifier));
        Der parameters = derivation.child(1);
        Der last = parameters.children().getLast();
        String hash = last.tag() == Der.SEQUENCE ? HASHES.get(last.child(0).hex()) : "SHA1";
        if (hash == null) {
            throw unsupported("a hash");
        }
        int iterations = iterationsOf(parameters.child(1));
        var spec = new PBEKeySpec(password, parameters.child(0).content(), iterations, scheme.keyBytes * Byte.SIZE);
        byte[] key = SecretKeyFactory.getInstance("PBKDF2WithHmac" + hash)
                .generateSecret(spec)
                .getEncoded();
        return scheme.decrypt(key, encryption.child(1).content(), info.child(1).content());
    }

    /** OpenSSL's own format: a header names the cipher and the IV, and the key is a chain of MD5 hashes. */
    static byte[] traditional(String dekInfo, byte[] encrypted, char[] password) throws GeneralSecurityException {
        int comma = dekInfo.indexOf(',');
        Scheme scheme = Scheme.find(each -> dekInfo.startsWith(each.name().replace('_', '-') + ","));
        byte[] iv = HexFormat.of().parseHex(dekInfo.substring(comma + 1));
        MessageDigest md5 = MessageDigest.getInstance("MD5");
        var key = new ByteArrayOutputStream();
        for (byte[] hash = {}; key.size() < scheme.keyBytes; key.writeBytes(hash)) {
            md5.update(hash);
            md5.update(StandardCharsets.UTF_8.encode(CharBuffer.wrap(password)));
            hash = md5.digest(Arrays.copyOf(iv, 8));
        }
        return scheme.decrypt(key.toByteArray(), iv, encrypted);
    }

    /** Says why a password did not open a key or a key store. */
    static String explainRefusal(char[] password) {
        return CharBuffer.wrap(password).chars().allMatch(c -> c <= '~')
                ? "the password is wrong"
                : "the password is wrong, or the cipher is an older one, with which the JDK needs a password in ASCII";
    }

    private static int iterationsOf(Der count) throws GeneralSecurityException {
        var iterations = new BigInteger(1, count.content());
        if (iterations.signum() == 0 || iterations.compareTo(MAX_ITERATIONS) > 0) {
            throw new GeneralSecurityException("its count of iterations is not from 1 to " + MAX_ITERATIONS);
        }
        return iterations.intValue();
    }

    private static byte[] olderPkcs8(EncryptedPrivateKeyInfo info, char[] password) throws GeneralSecurityException {
        var key = SecretKeyFactory.getInstance(info.getAlgName()).generateSecret(new PBEKeySpec(password));
        try {
            return info.getKeySpec(key).getEncoded();
        } catch (InvalidKeyException e) {
            throw new InvalidKeySpecException(e);
        }
    }

    private static NoSuchAlgorithmException unsupported(String part) {
        return new NoSuchAlgorithmException(
                "it is encrypted with " + part + " that is not supported. Convert it with: openssl pkcs8 -topk8");
    }
}
