package io.reactor.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.Buffer;
import io.reactor.http.internal.Fields;
import io.reactor.http.internal.HeadParser;
import io.reactor.http.internal.Http2Error;
import io.reactor.http.internal.Keyword;
import io.reactor.http.internal.Limits;
import io.reactor.http.internal.hpack.HeaderField;
import io.reactor.http.internal.hpack.HpackDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class HeadersTest {
    private static final String TOKEN = "[-!#$%&'*+.^_`|~0-9A-Za-z]";

    @Test
    void behavesAsAListOfPairs() {
        var random = new Random(1);
        List<String> names =
                List.of("a", "A", "ab", "aB", "ac", "^", "~", "Content-Type", "content-type", "Content-Tape");
        for (int round = 0; round < 200; round++) {
            HttpHeaders headers = round % 2 == 0 ? HttpHeaders.create() : parsed("Ab:  x \r\n~:\r\nHost:h\r\n");
            var model = new ArrayList<>(pairsOf(headers));
            for (int step = 0; step < 40; step++) {
                String name = names.get(random.nextInt(names.size()));
                String value = "v".repeat(random.nextInt(60));
                int action = random.nextInt(4);
                if (action < 2) {
                    model.removeIf(pair -> pair.getKey().equalsIgnoreCase(name));
                }
                if (action > 0) {
                    model.add(Map.entry(name, value));
                }
                switch (action) {
                    case 0 -> headers.remove(name);
                    case 1 -> headers.set(name, value);
                    case 2 -> headers.add(name, " " + value + "\t");
                    default -> headers.addAll(HttpHeaders.create().add(name, value));
                }
                assertEquals(model, pairsOf(headers));
                assertEquals(model, pairsOf(parsed(headers.toString())));
                String sought = names.get(random.nextInt(names.size()));
                List<String> values = model.stream()
                        .filter(pair -> pair.getKey().equalsIgnoreCase(sought))
                        .map(Map.Entry::getValue)
                        .toList();
                assertEquals(values, headers.getAll(sought));
                assertEquals(values.isEmpty() ? null : values.getFirst(), headers.get(sought));
            }
        }
    }

    @Test
    void everyWayInAllowsExactlyTheLegalCharactersAtEveryPlaceInAWord() throws Http2Error {
        for (char c = 0; c < 256; c++) {
            for (int place = 1; place <= 9; place++) {
                String text = "x".repeat(place) + c + "x";
                boolean isToken = text.matches(TOKEN + "+");
                boolean isValue = c == '\t' || (c >= ' ' && c != 0x7f);
                String what = "character " + (int) c + " at " + place;
                assertEquals(isToken, allows(() -> HttpHeaders.create().add(text, "v")), what);
                assertEquals(isToken && !Character.isUpperCase(c), passesHpack(text, "v"), what);
                assertEquals(isToken, allows(() -> HttpRequest.of(text, "/")), what);
                assertEquals(isToken || c == ':', parsed(text + ": v\r\n") != null, what);
                assertEquals(isValue, allows(() -> HttpHeaders.create().set("n", text)), what);
                assertEquals(isValue, passesHpack("n", text), what);
                HttpHeaders read = parsed("n: " + text + "\r\n");
                assertEquals(isValue ? text : null, read == null ? null : read.get("n"), what);
                assertEquals(c > ' ' && c < 0x7f, allows(() -> HttpRequest.get(text)), what);
                assertEquals(
                        c > ' ' && c < 0x7f, allows(() -> HttpRequest.get("/").target(text)), what);
            }
        }
    }

    @Test
    void namesAndValuesEndWhereTheyShouldAtEveryPlaceInABlock() {
        var random = new Random(2);
        for (int round = 0; round < 300; round++) {
            var lines = new StringBuilder();
            var expected = new ArrayList<Map.Entry<String, String>>();
            // Long heads and short ones take turns, so that each finds another's marks left behind.
            for (int count = random.nextInt(round % 2 == 0 ? 100 : 3); count >= 0; count--) {
                String name = "n" + textOf(random, "aZ-9_~", 70);
                String value = "v" + textOf(random, "a :\t~\u0080\u00ff", 150) + "v";
                lines.append(name).append(": ").append(value).append("\r\n");
                expected.add(Map.entry(name, value));
            }
            assertEquals(expected, pairsOf(parsed(lines.toString())));
            int place = random.nextInt(lines.length());
            lines.setCharAt(place, "\0\u001f\u007f".charAt(round % 3));
            assertNull(parsed(lines.toString()), "a control character at " + place);
        }
    }

    @Test
    void keywordsAreFoundWhereASearchFindsThem() {
        var random = new Random(3);
        List<Keyword> keywords = List.of(
                Keyword.HOST,
                Keyword.CONNECTION,
                Keyword.CONTENT_LENGTH,
                Keyword.TRANSFER_ENCODING,
                Keyword.CONTENT_ENCODING,
                Keyword.EXPECT,
                Keyword.UPGRADE,
                Keyword.DATE);
        for (int round = 0; round < 200; round++) {
            var fields = new Fields();
            // Some begin with nearly as many fields as a byte can number.
            for (int i = round % 4 == 0 ? 250 : 0; i > 0; i--) {
                fields.add("other", "v");
            }
            for (int step = 0; step < 20; step++) {
                var name = new StringBuilder(keywords.get(random.nextInt(8)).text);
                int place = random.nextInt(name.length());
                name.setCharAt(place, random.nextBoolean() ? 'q' : Character.toUpperCase(name.charAt(place)));
                switch (random.nextInt(4)) {
                    case 0 -> fields.remove(name.toString());
                    case 1 -> fields.set(name.toString(), "v");
                    case 2 -> fields.addAll(parsed(name + ":\r\n"));
                    default -> fields.add(name.toString(), "");
                }
                for (Keyword keyword : keywords) {
                    int count = fields.getAll(keyword.text).size();
                    assertEquals(count > 1 ? Fields.SEVERAL : fields.find(keyword.text, 0), fields.only(keyword));
                    assertEquals(count > 0, fields.contains(keyword));
                }
            }
        }
    }

    @Test
    void aRefusedFieldChangesNothing() {
        HttpHeaders headers = HttpHeaders.create().add("Name", "old");
        var refusal = assertThrows(IllegalArgumentException.class, () -> headers.set("Name", "a\r\nOther: b"));
        assertEquals("The value of Name cannot hold U+000D, at index 1", refusal.getMessage());
        // Cut to one byte, this would be a line feed.
        assertThrows(IllegalArgumentException.class, () -> headers.add("Name", "\u010a"));
        assertThrows(IllegalArgumentException.class, () -> headers.add("", "v"));
        assertEquals("Name: old\r\n", headers.toString());
        assertNull(headers.get(""));
    }

    @Test
    void listsSpanFieldsAndRespectQuotes() {
        HttpHeaders headers =
                HttpHeaders.create().add("L", "one , ,\"a,\\\"close,b\"").add("l", "Keep-Alive,closed");
        assertEquals(List.of("one", "\"a,\\\"close,b\"", "Keep-Alive", "closed"), headers.getElements("L"));
        assertTrue(headers.containsToken("L", "keep-alive"));
        assertFalse(headers.containsToken("L", "close"));
    }

    private static String textOf(Random random, String characters, int maxLength) {
        var text = new StringBuilder();
        for (int i = random.nextInt(maxLength); i > 0; i--) {
            text.append(characters.charAt(random.nextInt(characters.length())));
        }
        return text.toString();
    }

    private static boolean passesHpack(String name, String value) throws Http2Error {
        byte[] literal = ("\0" + (char) name.length() + name + (char) value.length() + value).getBytes(ISO_8859_1);
        var fields = new ArrayList<HeaderField>();
        new HpackDecoder().decode(literal, literal.length, fields::add);
        assertEquals(value, fields.getFirst().value());
        return fields.getFirst().isValid;
    }

    private static HttpHeaders parsed(String lines) {
        try (Buffer in = Buffer.wrap((lines + "\r\n").getBytes(ISO_8859_1))) {
            return new HeadParser("HTTP", Limits.DEFAULT, false).readTrailers(in);
        } catch (HttpException _) {
            return null;
        }
    }

    private static List<Map.Entry<String, String>> pairsOf(HttpHeaders headers) {
        var pairs = new ArrayList<Map.Entry<String, String>>();
        headers.forEach((name, value) -> pairs.add(Map.entry(name, value)));
        return pairs;
    }

    private static boolean allows(Runnable action) {
        try {
            action.run();
            return true;
        } catch (IllegalArgumentException _) {
            return false;
        }
    }
}
