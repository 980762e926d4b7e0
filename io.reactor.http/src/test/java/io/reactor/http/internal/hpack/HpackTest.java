package io.reactor.http.internal.hpack;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.*;

import io.reactor.http.internal.Fields;
import io.reactor.http.internal.Http2Error;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HpackTest {
    private final Random random = new Random(7541);
    private final HpackEncoder encoder = new HpackEncoder();
    private final HpackDecoder decoder = new HpackDecoder();

    @Test
    void anyBytesSurviveTheHuffmanCode() throws Http2Error {
        for (int length = 0; length < 300; length++) {
            var text = new byte[length];
            random.nextBytes(text);
            var encoded = new byte[Huffman.encodedBytes(text, 0, length)];
            assertEquals(encoded.length, Huffman.encode(text, 0, length, encoded, 0));
            var decoded = new byte[Huffman.mostDecodedBytes(encoded.length)];
            assertArrayEquals(text, Arrays.copyOf(decoded, Huffman.decode(encoded, 0, encoded.length, decoded, 0)));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "80",
                "be",
                "ff",
                "ffffffffff7f",
                "0001",
                "0005ab",
                "0181ff",
                "018100",
                "0184ffffffff",
                "3fe21f",
                "3f8080808010",
                "8220"
            })
    void aBadBlockIsACompressionError(String hex) {
        byte[] block = HexFormat.of().parseHex(hex);
        Http2Error error = assertThrows(Http2Error.class, () -> decoder.decode(block, block.length, _ -> {}));
        assertEquals(Http2Error.COMPRESSION_ERROR, error.code);
    }

    @Test
    void bothTablesStayInStepThroughEvictionsAndResizes() throws Http2Error {
        List<String> names =
                List.of("Accept", "x-one", "X-One", "ETag", "Cookie", "a", "Set-Cookie", "x-" + "n".repeat(200));
        for (int round = 0; round < 3000; round++) {
            while (random.nextInt(40) == 0) {
                encoder.allow(random.nextInt(6000));
            }
            var fields = new Fields();
            var expected = new StringBuilder();
            for (int i = random.nextInt(8); i > 0; i--) {
                String name = names.get(random.nextInt(names.size()));
                String value = "v\u00e9".repeat(random.nextInt(3) * random.nextInt(12) * random.nextInt(12));
                fields.add(name, value);
                expected.append(name.toLowerCase(Locale.ROOT))
                        .append(": ")
                        .append(value)
                        .append("\r\n");
            }
            byte[] block = encode(fields);
            var decoded = new StringBuilder();
            decoder.decode(block, block.length, field -> decoded.append(new String(field.line, ISO_8859_1)));
            assertEquals(expected.toString(), decoded.toString());
        }
    }

    @Test
    void aPathIsTakenForTheLastOneOnlyIfItIsTheSame() throws Http2Error {
        for (String path : List.of("/a", "/a", "/b", "/bb", "/b", "/b")) {
            byte[] block = ("\4" + (char) path.length() + path).getBytes(ISO_8859_1);
            var values = new ArrayList<String>();
            decoder.decode(block, block.length, field -> values.add(field.value()));
            assertEquals(List.of(path), values);
        }
    }

    @Test
    void aRepeatedFieldTakesOneByteUnlessItIsSecret() {
        Fields ordinary = new Fields().add("User-Agent", "a rather long name");
        encode(ordinary);
        assertEquals(1, encode(ordinary).length);
        for (String name : List.of("Authorization", "Cookie")) {
            Fields secret = new Fields().add(name, "a=1234");
            byte[] first = encode(secret);
            assertEquals(0x10, first[0] & 0xf0);
            assertArrayEquals(first, encode(secret));
        }
    }

    private byte[] encode(Fields fields) {
        var block = new byte[HpackEncoder.mostBytes(null, fields)];
        return Arrays.copyOf(block, encoder.encode(null, fields, false, block, 0));
    }
}
