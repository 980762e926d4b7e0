package io.reactor.tls;

import static io.reactor.parsers.Bytes.ascii;
import static io.reactor.parsers.Bytes.repeated;
import static io.reactor.tls.KeyFiles.armour;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.parsers.Feed;
import io.reactor.parsers.Outcome;
import io.reactor.parsers.ParserContract;
import io.reactor.parsers.Sample;
import io.reactor.parsers.Shape;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;

/** Damage to base64 rarely leaves much of the DER within, so that is also given bare, and armoured here. */
class PemTest extends ParserContract<PemTest.Part> {
    private static final Path FILE = newFile();
    private static final String KEY = armour("PRIVATE KEY", "", TestKey.EC.pkcs8());
    private static final String CERTIFICATES = Stream.of(TestKey.values())
            .map(key -> armour("CERTIFICATE", "", key.certificateDer()))
            .collect(Collectors.joining());

    enum Part {
        WHOLE_FILE,
        KEY,
        ENCRYPTED_KEY,
        CERTIFICATE
    }

    private enum Form {
        PKCS8,
        OLDER,
        AES_128,
        AES_256,
        PKCS12_CIPHER,
        PBES1,
        TRADITIONAL,
        TEXT,
        CERTIFICATE
    }

    @Override
    protected List<Part> setups() {
        return List.of(Part.values());
    }

    @Override
    protected boolean takesPieces() {
        return false;
    }

    @Override
    protected Arbitrary<Sample<Part>> samples() {
        return Combinators.combine(
                        Arbitraries.of(TestKey.class),
                        Arbitraries.of(Form.class),
                        Arbitraries.of("\n", "\r\n", " \n"),
                        Arbitraries.of("", "\u00ef\u00bb\u00bf", "Bag Attributes\n", "# -----BEGIN CERTIFICATE-----\n"))
                .as((key, form, lineEnd, before) -> {
                    try {
                        return sample(key, form, text -> ascii((before + text + CERTIFICATES).replace("\n", lineEnd)));
                    } catch (GeneralSecurityException | IOException e) {
                        throw new AssertionError(e);
                    }
                });
    }

    @Override
    protected Outcome parse(Part part, Feed feed) throws IOException {
        Files.write(
                FILE,
                switch (part) {
                    case WHOLE_FILE -> feed.bytes();
                    case KEY -> ascii(armour("PRIVATE KEY", "", feed.bytes()) + CERTIFICATES);
                    case ENCRYPTED_KEY -> ascii(armour("ENCRYPTED PRIVATE KEY", "", feed.bytes()) + CERTIFICATES);
                    case CERTIFICATE -> ascii(armour("CERTIFICATE", "", feed.bytes()) + KEY);
                });
        try {
            // It loads only if the key signs what the certificate verifies.
            return Outcome.of(List.of(TlsIdentity.fromPem(FILE, FILE, KeyFiles.PASSWORD.toCharArray())
                    .toString()));
        } catch (IOException e) {
            if (!e.getMessage().contains(FILE.toString()) || e.getMessage().endsWith("null")) {
                throw new AssertionError("This error does not name both the file and the cause", e);
            }
            return Outcome.refused(e);
        }
    }

    @Override
    protected List<Shape<Part>> shapes() {
        String rest = KEY + armour("CERTIFICATE", "", TestKey.EC.certificateDer());
        return List.of(
                shape("text around the blocks", size -> repeated("# ---- -----BEGIN \n", size) + rest),
                shape("blocks that are commented out", size -> repeated("# -----BEGIN A-----\n", size) + rest),
                shape("many blocks", size -> repeated(armour("A", "", new byte[3]), size) + rest),
                shape("space in a block", size -> rest.replaceFirst("\n", repeated(" \n", size))));
    }

    @Example
    void anAbsurdCountOfIterationsIsRefusedAtOnce() throws Exception {
        String valid = HexFormat.of().formatHex(KeyFiles.encryptedPkcs8(TestKey.EC, "PBEWithHmacSHA256AndAES_256"));
        // The count of two takes the place of the key's length, which is optional, so that no length changes.
        byte[] absurd = HexFormat.of().parseHex(valid.replace("020102020120", "02047fffffff"));
        String message = parse(Part.ENCRYPTED_KEY, Feed.whole(absurd)).refusal().getMessage();
        assertTrue(message.endsWith("its count of iterations is not from 1 to 10000000"), message);
    }

    /** Checking a signature costs as much as reading a hundred kilobytes, so these are longer than others. */
    private static Shape<Part> shape(String name, IntFunction<String> ofSize) {
        return new Shape<>(name, Part.WHOLE_FILE, size -> ascii(ofSize.apply(10 * size)));
    }

    private static Sample<Part> sample(TestKey key, Form form, Function<String, byte[]> asFile)
            throws GeneralSecurityException, IOException {
        List<String> loaded = List.of("TlsIdentity[CN=" + (form == Form.CERTIFICATE ? TestKey.EC : key) + "]");
        return switch (form) {
            case PKCS8 -> new Sample<>(Part.KEY, key.pkcs8(), loaded);
            case OLDER -> new Sample<>(Part.KEY, KeyFiles.olderForm(key), loaded);
            case AES_128 -> encrypted(key, "PBEWithHmacSHA1AndAES_128", loaded);
            case AES_256 -> encrypted(key, "PBEWithHmacSHA256AndAES_256", loaded);
            case PKCS12_CIPHER -> encrypted(key, "PBEWithSHA1AndDESede", loaded);
            case PBES1 -> encrypted(key, "PBEWithMD5AndDES", loaded);
            case TRADITIONAL -> new Sample<>(Part.WHOLE_FILE, asFile.apply(KeyFiles.traditional(key)), loaded);
            case TEXT -> new Sample<>(Part.WHOLE_FILE, asFile.apply(armour("PRIVATE KEY", "", key.pkcs8())), loaded);
            case CERTIFICATE -> new Sample<>(Part.CERTIFICATE, TestKey.EC.certificateDer(), loaded);
        };
    }

    private static Sample<Part> encrypted(TestKey key, String scheme, List<String> loaded)
            throws GeneralSecurityException, IOException {
        return new Sample<>(Part.ENCRYPTED_KEY, KeyFiles.encryptedPkcs8(key, scheme), loaded);
    }

    private static Path newFile() {
        try {
            Path file = Files.createTempFile("identity", ".pem");
            file.toFile().deleteOnExit();
            return file;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
