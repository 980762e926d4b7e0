package io.reactor.tls;

import static io.reactor.parsers.Bytes.ascii;
import static io.reactor.parsers.Bytes.concat;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.PBEParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Writes keys in each of the forms that we read. */
final class KeyFiles {
    static final String PASSWORD = "secret";

    private static final byte[] SALT = ascii("sixteen of these");
    private static final int ITERATIONS = 2;
    private static final int EC_PARAMETERS_TAG = 0xa0;
    private static final int OBJECT_IDENTIFIER = 0x06;

    private KeyFiles() {}

    static String armour(String label, String headers, byte[] der) {
        String base64 = Base64.getMimeEncoder(64, ascii("\n")).encodeToString(der);
        return "-----BEGIN " + label + "-----\n" + headers + base64 + "\n-----END " + label + "-----\n";
    }

    /** Returns the key in PKCS#1 or SEC1, or in PKCS#8 if its type has no older form. */
    static byte[] olderForm(TestKey key) throws GeneralSecurityException {
        Der pkcs8 = Der.parse(key.pkcs8());
        byte[] inner = pkcs8.child(2).content();
        return switch (key) {
            case RSA -> inner;
            case EC -> {
                byte[] curve =
                        Der.encode(OBJECT_IDENTIFIER, pkcs8.child(1).child(1).content());
                yield Der.encode(Der.SEQUENCE, Der.parse(inner).content(), Der.encode(EC_PARAMETERS_TAG, curve));
            }
            case ED25519 -> key.pkcs8();
        };
    }

    @SuppressWarnings("InsecureCryptoUsage") // Files come with such ciphers.
    static byte[] encryptedPkcs8(TestKey key, String scheme) throws GeneralSecurityException, IOException {
        boolean isPbes2 = scheme.contains("AES");
        var parameters = isPbes2
                ? new PBEParameterSpec(SALT, ITERATIONS, new IvParameterSpec(SALT))
                : new PBEParameterSpec(Arrays.copyOf(SALT, 8), ITERATIONS);
        Cipher cipher = Cipher.getInstance(scheme);
        var secret = SecretKeyFactory.getInstance(scheme).generateSecret(new PBEKeySpec(PASSWORD.toCharArray()));
        cipher.init(Cipher.ENCRYPT_MODE, secret, parameters);
        byte[] encrypted = cipher.doFinal(key.pkcs8());
        if (!isPbes2) {
            return new EncryptedPrivateKeyInfo(cipher.getParameters(), encrypted).getEncoded();
        }
        byte[] pbes2 = Der.encode(OBJECT_IDENTIFIER, HexFormat.of().parseHex("2a864886f70d01050d"));
        return Der.encode(
                Der.SEQUENCE,
                Der.encode(Der.SEQUENCE, pbes2, cipher.getParameters().getEncoded()),
                Der.encode(Der.OCTET_STRING, encrypted));
    }

    /** OpenSSL's own encryption, with AES-128. */
    @SuppressWarnings("InsecureCryptoUsage") // As above.
    static String traditional(TestKey key) throws GeneralSecurityException {
        byte[] secret = MessageDigest.getInstance("MD5").digest(concat(ascii(PASSWORD), Arrays.copyOf(SALT, 8)));
        Cipher cipher = Cipher.getInstance("AES/CBC/PKCS5Padding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(secret, "AES"), new IvParameterSpec(SALT));
        String headers = "Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,"
                + HexFormat.of().formatHex(SALT) + "\n\n";
        return armour(
                key == TestKey.RSA ? "RSA PRIVATE KEY" : "EC PRIVATE KEY", headers, cipher.doFinal(olderForm(key)));
    }
}
