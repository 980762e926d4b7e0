package io.reactor.parsers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.reactor.buffer.Buffer;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.testing.EmbeddedChannel;
import java.io.ByteArrayOutputStream;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** Makes, joins and damages input. Text stands for bytes, one for each character. */
public final class Bytes {
    private static final byte[] TELLING = {0, 1, '\t', '\n', '\r', ' ', '"', ',', '0', ':', ';', 0x7f, -128, -1};

    private Bytes() {}

    public static byte[] ascii(String text) {
        return text.getBytes(ISO_8859_1);
    }

    public static String text(byte[] bytes) {
        return new String(bytes, ISO_8859_1);
    }

    public static byte[] concat(byte[]... parts) {
        var all = new ByteArrayOutputStream();
        Stream.of(parts).forEach(all::writeBytes);
        return all.toByteArray();
    }

    /** Returns as many copies as fit the size. */
    public static String repeated(String unit, int size) {
        return unit.repeat(size / unit.length());
    }

    /** Returns text that fills the size with units that all differ, from a format that takes a number. */
    public static String numbered(String format, int size) {
        return IntStream.range(0, size / format.formatted(0).length())
                .mapToObj(format::formatted)
                .collect(Collectors.joining());
    }

    /** Returns any bytes: mostly a few, and now and then up to the most. */
    static Arbitrary<String> upTo(int most) {
        Arbitrary<String> many = Arbitraries.integers().between(0, most).map(Bytes::noise);
        Arbitrary<String> few =
                Arbitraries.strings().withCharRange('\0', '\u00ff').ofMaxLength(Math.min(most, 12));
        return Arbitraries.oneOf(few, few, few, many);
    }

    /** Returns any characters, short of lone surrogates. */
    static Arbitrary<String> unicode() {
        return Arbitraries.oneOf(
                        Arbitraries.integers().between(0, 0x7ff),
                        Arbitraries.integers().between(0x800, 0xd7ff),
                        Arbitraries.integers().between(0xe000, Character.MAX_CODE_POINT))
                .map(Character::toString)
                .list()
                .ofMaxSize(40)
                .map(characters -> String.join("", characters));
    }

    static String noise(int length) {
        var bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return text(bytes);
    }

    /** Takes all that the channel has sent. */
    static byte[] sentBy(EmbeddedChannel embedded) {
        var all = new ByteArrayOutputStream();
        for (Buffer next; (next = embedded.readOutbound(Buffer.class)) != null; next.release()) {
            all.writeBytes(next.toByteArray());
        }
        return all.toByteArray();
    }

    /** Returns what the handler makes of these messages. */
    static byte[] encode(ChannelHandler encoder, Stream<?> messages) {
        try (var embedded = new EmbeddedChannel(encoder)) {
            messages.forEach(embedded::writeOutbound);
            embedded.channel().shutdownOutput();
            return sentBy(embedded);
        }
    }

    static byte[] damaged(byte[] input, Random random) {
        var text = new StringBuilder(text(input));
        for (int edits = 1 + random.nextInt(3); edits > 0 && !text.isEmpty(); edits--) {
            int at = random.nextInt(text.length());
            int end = Math.min(text.length(), at + 1 + random.nextInt(16));
            switch (random.nextInt(8)) {
                case 0 -> text.delete(at, end);
                case 1 -> text.insert(random.nextInt(text.length()), text.substring(at, end));
                case 2 -> text.setLength(at);
                case 3, 4 -> text.setCharAt(at, (char) (TELLING[random.nextInt(TELLING.length)] & 0xff));
                default -> text.setCharAt(at, (char) (text.charAt(at) ^ (1 << random.nextInt(Byte.SIZE))));
            }
        }
        return ascii(text.toString());
    }
}
