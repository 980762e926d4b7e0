package io.reactor.parsers;

import static io.reactor.parsers.Bytes.ascii;
import static io.reactor.parsers.Bytes.concat;
import static io.reactor.parsers.Bytes.repeated;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.Buffer;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.testing.EmbeddedChannel;
import io.reactor.codec.CodecException;
import io.reactor.codec.Compression;
import io.reactor.codec.ExpansionLimit;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;

class CompressionTest extends ParserContract<Compression> {
    private static final int PLAIN_HEADER_BYTES = 10;
    private static final int FLAGS_AT = 3;
    private static final int HEADER_CRC = 2;
    private static final int EXTRA = 4;
    private static final int NAME = 8;
    private static final int COMMENT = 16;
    private static final ExpansionLimit LIMIT = new ExpansionLimit(256 << 10, 0);

    @Override
    protected List<Compression> setups() {
        return List.of(Compression.values());
    }

    @Override
    protected Arbitrary<Sample<Compression>> samples() {
        Arbitrary<List<String>> writes = Bytes.upTo(2_000)
                .map(text -> text.repeat(3))
                .list()
                .ofMinSize(1)
                .ofMaxSize(3);
        Arbitrary<Sample<Compression>> streams = Combinators.combine(
                        Arbitraries.of(Compression.class),
                        Arbitraries.integers().between(0, 9),
                        writes)
                .as((format, level, texts) ->
                        new Sample<>(format, deflate(format, level, texts), List.of(String.join("", texts))));
        Arbitrary<Sample<Compression>> members = Combinators.combine(
                        Arbitraries.integers().between(0, 31), Bytes.upTo(300), writes)
                .as((flags, filling, texts) -> new Sample<>(
                        Compression.GZIP,
                        concat(texts.stream()
                                .map(text -> member(flags, filling, text))
                                .toArray(byte[][]::new)),
                        List.of(String.join("", texts))));
        return Arbitraries.oneOf(streams, members);
    }

    @Override
    protected Outcome parse(Compression format, Feed feed) {
        var transcript = new Transcript(CodecException.class::isInstance);
        var text = new StringBuilder();
        Outcome outcome = transcript.run(
                feed,
                format.decoder(LIMIT),
                ChannelHandler.onRead(Buffer.class, (_, piece) -> text.append(piece.toString(ISO_8859_1))));
        // Output is only known to be right once the input has ended well.
        return outcome.isClean() ? Outcome.of(List.of(text.toString())) : outcome;
    }

    @Override
    protected List<Shape<Compression>> shapes() {
        String empty = Bytes.text(member(0, "", ""));
        return List.of(
                new Shape<>("long header fields", Compression.GZIP, size -> member(31, "a".repeat(size / 4), "b")),
                new Shape<>("many members", Compression.GZIP, size -> ascii(repeated(empty, size))),
                new Shape<>(
                        "much data",
                        Compression.ZLIB,
                        size -> deflate(Compression.ZLIB, 6, List.of(Bytes.noise(size / 4)))),
                new Shape<>(
                        "empty blocks",
                        Compression.RAW_DEFLATE,
                        size -> ascii(repeated("\0\0\0\u00ff\u00ff", size / 4) + "\3\0")));
    }

    @Example
    void tinyMembersInARowDoNotEachTakeALargeBuffer() {
        try (var embedded = new EmbeddedChannel(Compression.GZIP.decoder())) {
            embedded.writeInbound(
                    Buffer.wrap(ascii(Bytes.text(member(0, "", "a")).repeat(1_000))));
            long heldBytes = embedded.allocator().stats().usedBytes();
            assertTrue(heldBytes < 1 << 20, "1,000 bytes of output hold " + heldBytes);
        }
    }

    private static byte[] deflate(Compression format, int level, List<String> texts) {
        return Bytes.encode(format.encoder(level), texts.stream().map(text -> Buffer.wrap(ascii(text))));
    }

    /** Our encoder writes none of the header's optional fields, so they are put in here. */
    private static byte[] member(int flags, String filling, String text) {
        byte[] plain = deflate(Compression.GZIP, 6, List.of(text));
        plain[FLAGS_AT] = (byte) flags;
        String ended = filling.replace("\0", "") + "\0";
        byte[] header = concat(
                Arrays.copyOf(plain, PLAIN_HEADER_BYTES),
                ascii((flags & EXTRA) == 0 ? "" : twoBytes(filling.length()) + filling),
                ascii((flags & NAME) == 0 ? "" : ended),
                ascii((flags & COMMENT) == 0 ? "" : ended));
        var crc = new CRC32();
        crc.update(header);
        return concat(
                header,
                ascii((flags & HEADER_CRC) == 0 ? "" : twoBytes((int) crc.getValue())),
                Arrays.copyOfRange(plain, PLAIN_HEADER_BYTES, plain.length));
    }

    private static String twoBytes(int littleEndian) {
        return Bytes.text(new byte[] {(byte) littleEndian, (byte) (littleEndian >> Byte.SIZE)});
    }
}
