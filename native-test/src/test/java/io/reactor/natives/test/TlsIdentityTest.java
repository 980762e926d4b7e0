package io.reactor.natives.test;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.reactor.buffer.Buffer;
import io.reactor.tls.TlsContext;
import io.reactor.tls.TlsIdentity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys and certificates as people have them, and settings that make no sense. */
class TlsIdentityTest {
    private static final String PASSWORD = "s3cret";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "rsa,     pkey,              PRIVATE KEY",
        "rsa,     rsa -traditional,  RSA PRIVATE KEY",
        "ec,      pkey,              PRIVATE KEY",
        "ec,      ec,                EC PRIVATE KEY",
        "p384,    ec -no_public,     EC PRIVATE KEY",
        "ed25519, pkey,              PRIVATE KEY",
        "rsa-pss, pkey,              PRIVATE KEY",
        "bound,   pkey,              PRIVATE KEY",
        "ec,      pkey -text,        PRIVATE KEY"
    })
    void everyLayoutOfKeyShakesHands(String type, String conversion, String label) throws Exception {
        Path key = convert(issued(type), conversion);
        Contract.assertMentions(Files.readString(key), "-----BEGIN " + label);
        assertServes(TlsIdentity.fromPem(issued(type).certificate(), key));
    }

    @ParameterizedTest
    @CsvSource({
        "rsa, pkey, RSA PRIVATE KEY",
        "ec, pkey, EC PRIVATE KEY",
        "rsa, rsa -traditional, PRIVATE KEY",
        "ec, ec, PRIVATE KEY"
    })
    void aKeyMayHaveTheLabelOfAnotherLayout(String type, String conversion, String label) throws Exception {
        Path key = write(read(convert(issued(type), conversion)).replaceAll("(RSA |EC )?PRIVATE KEY", label));
        assertServes(TlsIdentity.fromPem(issued(type).certificate(), key));
    }

    @ParameterizedTest
    @ValueSource(strings = {"(?m)^", "(?m)^(?=-)"})
    void aBlockThatIsCommentedOutIsSkipped(String commentedLines) throws Exception {
        Pki.Issued leaf = issued("chained");
        String issuer = read(Pki.intermediate().certificate()).replaceAll(commentedLines, "# ");
        assertEquals(
                List.of(leaf.leaf()),
                TlsIdentity.fromPem(write(issuer + read(leaf.certificate())), leaf.key())
                        .chain());
    }

    @Test
    void certificatesThatAreValidNowComeFirst() throws Exception {
        Pki.Issued leaf = issued("ec");
        String der = new String(leaf.leaf().getEncoded(), ISO_8859_1);
        // Both dates move to 2049. Nothing checks the signature at this point.
        Path renewed = Files.writeString(
                folder.resolve("renewed.der"), der.replaceAll("(?<=\\x17\\r)\\d\\d(?=\\d{10}Z)", "49"), ISO_8859_1);
        Pki.Issued signer = Pki.selfSigned();
        Path root = Pki.root().certificate();
        String expiredCrossSigned = Pki.openssl(
                "x509 -days -1 -set_serial 99 -in", root, "-CA", signer.certificate(), "-CAkey", signer.key());
        Path all = write(
                Pki.openssl("x509 -inform DER -in", renewed) + expiredCrossSigned + read(leaf.certificate(), root));
        assertEquals(
                List.of(leaf.leaf(), Pki.root().leaf()),
                TlsIdentity.fromPem(all, leaf.key()).chain());
    }

    @Test
    void curveParametersMayComeFirst() throws Exception {
        Path key = write(Pki.openssl("ecparam -name prime256v1") + Files.readString(convert(issued("ec"), "ec")));
        assertServes(TlsIdentity.fromPem(issued("ec").certificate(), key));
    }

    @ParameterizedTest
    @CsvSource({
        "ec,      pkcs8 -topk8 -v2 aes-256-cbc,                      pässwörd",
        "ed25519, pkcs8 -topk8 -v2 aes-128-cbc -v2prf hmacWithSHA1,  s3cret",
        "rsa,     pkcs8 -topk8 -v2 des3 -v2prf hmacWithSHA512,       s3cret",
        "rsa,     pkcs8 -topk8 -v1 PBE-SHA1-3DES,                    s3cret",
        "rsa,     rsa -traditional -aes256,                          pässwörd",
        "ec,      ec -des3,                                          s3cret"
    })
    void anEncryptedKeyNeedsItsPassword(String type, String conversion, String password) throws Exception {
        Path certificate = issued(type).certificate();
        Path key = convert(issued(type), conversion + " -passout file:" + write(password));
        assertServes(TlsIdentity.fromPem(certificate, key, password.toCharArray()));
        assertRefused(() -> TlsIdentity.fromPem(certificate, key), key.toString(), "no password was given");
        assertRefused(() -> TlsIdentity.fromPem(certificate, key, "wrong".toCharArray()), "password is wrong");
    }

    @Test
    void aWrongPasswordIsNamedEvenWhenThePaddingHappensToFit() throws Exception {
        Path certificate = issued("ec").certificate();
        Path key = convert(issued("ec"), "ec -aes128 -passout pass:" + PASSWORD);
        for (int i = 0; i < 1500; i++) {
            char[] wrong = Integer.toString(i).toCharArray();
            assertRefused(() -> TlsIdentity.fromPem(certificate, key, wrong), "password is wrong");
        }
    }

    static Stream<Named<UnaryOperator<String>>> savedForms() {
        return Map.<String, UnaryOperator<String>>of(
                        "CRLF", pem -> pem.replace("\n", "\r\n"),
                        "CR", pem -> pem.replace('\n', '\r'),
                        "BOM", pem -> "\u00ef\u00bb\u00bf" + pem,
                        "indented", pem -> pem.indent(4).replace("\n", " \t\n\n"),
                        "no-break spaces", pem -> pem.replace("\n", "\u00c2\u00a0\n"),
                        "one line", pem -> pem.replace("\n", ""),
                        "other text",
                                pem -> pem.replace(
                                        "-----BEGIN", "Bag Attributes\n    name: caf\u00e9\n# \u00ff\n-----BEGIN"))
                .entrySet()
                .stream()
                .map(form -> Named.of(form.getKey(), form.getValue()));
    }

    @ParameterizedTest
    @MethodSource("savedForms")
    void howAFileWasSavedDoesNotMatter(UnaryOperator<String> save) throws Exception {
        Pki.Issued leaf = issued("chained");
        String pem = save.apply(
                read(leaf.key(), leaf.certificate(), Pki.intermediate().certificate()));
        Path both = Files.writeString(folder.resolve("both.pem"), pem, ISO_8859_1);
        TlsIdentity identity = TlsIdentity.fromPem(both, both);
        assertEquals(leaf.identity().key(), identity.key());
        assertEquals(List.of(leaf.leaf(), Pki.intermediate().leaf()), identity.chain());
    }

    @Test
    void keyAndChainAreFoundInAnyOrder() throws Exception {
        Pki.Issued leaf = issued("chained");
        var files = new ArrayList<>(List.of(
                leaf.key(),
                leaf.certificate(),
                Pki.intermediate().certificate(),
                Pki.root().certificate(),
                Pki.client().certificate()));
        var random = new Random(1);
        for (int i = 0; i < 20; i++) {
            Collections.shuffle(files, random);
            Path both = write(read(files.toArray(Path[]::new)));
            TlsIdentity identity = TlsIdentity.fromPem(both, both);
            assertEquals(
                    List.of(leaf.leaf(), Pki.intermediate().leaf(), Pki.root().leaf()), identity.chain());
            if (i == 0) {
                assertServes(identity);
            }
        }
    }

    @Test
    void whatIsWrongWithAFileIsNamed() throws Exception {
        Path certificate = issued("ec").certificate();
        Path key = issued("ec").key();
        String pem = read(key);
        assertRefused(() -> TlsIdentity.fromPem(certificate, Pki.client().key()), "does not match", "CN=ec");
        assertRefused(() -> TlsIdentity.fromPem(certificate, issued("rsa").key()), "RSA key does not match");
        assertRefused(() -> TlsIdentity.fromPem(key, certificate), "has no private key, only [CERTIFICATE]");
        assertRefused(() -> TlsIdentity.fromPem(key, key), "has no certificate");
        assertRefused(() -> TlsIdentity.fromPem(certificate, write(pem + pem)), "2 private keys");
        assertRefused(() -> TlsIdentity.fromPem(certificate, write("\n" + pem.substring(0, 99))), "line 2", "no END");
        assertRefused(() -> TlsIdentity.fromPem(certificate, write(pem.replaceFirst("\n.*", ""))), "damaged");
        assertRefused(
                () -> TlsIdentity.fromPem(certificate, write(pem.replace("PRIVATE", "OPENSSH PRIVATE"))), "PKCS#8");
        assertRefused(() -> TlsIdentity.fromPem(certificate, convert(issued("ec"), "pkey -outform DER")), "is not PEM");
        assertRefused(() -> TlsIdentity.fromPem(certificate, folder.resolve("absent")), "absent", "no such file");
        assertRefused(() -> TlsIdentity.fromPem(certificate, write(pem.substring(0, 99) + pem)), "line 1", "no END");
        assertRefused(() -> TlsIdentity.fromPem(certificate, write(pem.replace("\n", "\\n"))), "line ends");
        assertRefused(() -> TlsIdentity.fromPem(certificate, write(pem.replace("\n", "\n> "))), "has a >");
        Path explicit = convert(issued("ec"), "ec -param_enc explicit");
        assertRefused(() -> TlsIdentity.fromPem(certificate, explicit), "named curve");
        Path scrypt = convert(issued("ec"), "pkcs8 -topk8 -scrypt -passout pass:" + PASSWORD);
        assertRefused(() -> TlsIdentity.fromPem(certificate, scrypt, PASSWORD.toCharArray()), "not supported");
    }

    @ParameterizedTest
    @CsvSource({
        "-keypbe aes-256-cbc,s3cret",
        "-keypbe PBE-SHA1-3DES -certpbe PBE-SHA1-3DES -macalg sha1,s3cret",
        "-name x,''",
        "-name x,pässwörd"
    })
    void pkcs12LoadsWithItsPassword(String options, String password) throws Exception {
        Pki.Issued leaf = issued("chained");
        Path file = export(options, password);
        assertServes(TlsIdentity.fromPkcs12(file, password.toCharArray()));
        assertRefused(() -> TlsIdentity.fromPkcs12(file, "wrong".toCharArray()), "password is wrong");
        assertRefused(
                () -> TlsIdentity.fromPkcs12(leaf.key(), password.toCharArray()), leaf.key() + " as PKCS#12", "is PEM");
    }

    @ParameterizedTest
    @CsvSource({
        "-nocerts,                                     s3cret,   no certificate",
        "-nokeys,                                      s3cret,   has 0",
        "-keypbe NONE -certpbe NONE,                   '',       unencrypted",
        "-keypbe aes-192-cbc,                          s3cret,   cipher",
        "-keypbe PBE-SHA1-3DES -certpbe PBE-SHA1-3DES, pässwörd, ASCII"
    })
    void whatIsWrongWithAPkcs12FileIsNamed(String options, String password, String cause) throws Exception {
        Path file = export(options, password);
        assertRefused(() -> TlsIdentity.fromPkcs12(file, password.toCharArray()), file.toString(), cause);
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 100));
        assertRefused(() -> TlsIdentity.fromPkcs12(file, password.toCharArray()), "cut short");
    }

    @Test
    void settingsThatCannotWorkFailAtOnce() throws Exception {
        TlsIdentity identity = issued("ec").identity();
        Path root = Pki.root().certificate();
        List<Executable> mistakes = List.of(
                () -> TlsContext.forServer(identity)
                        .clientAuth(TlsContext.ClientAuth.REQUIRED)
                        .build(),
                () -> TlsContext.forServer(identity).trust(root).build(),
                () -> TlsContext.forClient(Pki.jdkContext(null)).trust(root).build(),
                () -> TlsContext.forClient().trust(List.of()),
                () -> TlsContext.forClient().protocols("TLSv1.1"),
                () -> TlsContext.forClient().cipherSuites("TLS_NO_SUCH").build(),
                () -> TlsContext.forClient().applicationProtocols("").build(),
                () -> TlsContext.forClient().handshakeTimeout(Duration.ZERO),
                () -> TlsContext.forClient().build().newHandler("two words"));
        mistakes.forEach(mistake -> assertThrows(IllegalArgumentException.class, mistake));
    }

    @Test
    void anAuthorityWithTheIssuersNameAndAnotherKeyIsLeftOut() throws Exception {
        Pki.Issued leaf = issued("ec");
        String namesake = Pki.openssl(
                "req -x509 -days 99 -subj /CN=root -key", Pki.selfSigned().key());
        Path all = write(namesake + read(leaf.certificate(), Pki.root().certificate()));
        assertEquals(
                List.of(leaf.leaf(), Pki.root().leaf()),
                TlsIdentity.fromPem(all, leaf.key()).chain());
    }

    private static Pki.Issued issued(String type) throws Exception {
        return switch (type) {
            case "rsa" -> Pki.localhost(type, Pki.RSA, Pki.root());
            case "ec" -> Pki.localhost(type, Pki.EC, Pki.root());
            case "p384" -> Pki.localhost(type, Pki.EC.replace("256", "384"), Pki.root());
            case "bound" ->
                Pki.localhost(
                        type,
                        "rsa-pss -pkeyopt rsa_pss_keygen_md:sha384 -pkeyopt rsa_pss_keygen_mgf1_md:sha384"
                                + " -pkeyopt rsa_pss_keygen_saltlen:48",
                        Pki.root());
            case "chained" -> Pki.localhost(type, Pki.EC, Pki.intermediate());
            default -> Pki.localhost(type, type, Pki.root());
        };
    }

    /** A client that trusts only the root must accept the identity, and get its greeting. */
    private static void assertServes(TlsIdentity identity) throws Exception {
        for (var engine : List.of(TlsContext.Engine.JDK, TlsContext.Engine.AUTO)) {
            TlsContext serving = TlsContext.forServer(identity)
                    .engine(engine)
                    .handshakeExecutor(Runnable::run)
                    .build();
            TlsContext calling = TlsContext.forClient()
                    .engine(engine)
                    .trust(Pki.root().certificate())
                    .handshakeExecutor(Runnable::run)
                    .build();
            assertEquals(calling.engine(), serving.engine(), serving::engineReason);
            try (var pair = new EmbeddedTls(calling, serving)) {
                pair.server().writeOutbound(Buffer.wrap(new byte[] {42}));
                pair.exchange(4);
                try (Buffer greeting = pair.client().readInbound(Buffer.class)) {
                    assertEquals(42, greeting.readByte());
                }
            }
        }
    }

    private static void assertRefused(Executable load, String... words) {
        Contract.assertError(IOException.class, assertThrows(IOException.class, load), words);
    }

    private Path convert(Pki.Issued issued, String conversion) throws Exception {
        Path converted = write("");
        Pki.openssl(conversion, "-in", issued.key(), "-out", converted);
        return converted;
    }

    private Path export(String options, String password) throws Exception {
        Pki.Issued leaf = issued("chained");
        Path all = write(read(leaf.key(), leaf.certificate(), Pki.intermediate().certificate()));
        Path file = folder.resolve("identity.p12");
        Pki.openssl("pkcs12 -export " + options + " -passout file:" + write(password + "\n"), "-in", all, "-out", file);
        return file;
    }

    private Path write(String text) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "", ".pem"), text);
    }

    private static String read(Path... files) throws IOException {
        var text = new StringBuilder();
        for (Path file : files) {
            text.append(Files.readString(file));
        }
        return text.toString();
    }
}
