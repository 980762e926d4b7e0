package io.reactor.http.internal.hpack;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.reactor.http.internal.Fields;
import io.reactor.http.internal.Http2Error;
import io.reactor.parsers.Bytes;
import io.reactor.parsers.Feed;
import io.reactor.parsers.Outcome;
import io.reactor.parsers.ParserContract;
import io.reactor.parsers.Sample;
import io.reactor.parsers.Shape;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Input is the header blocks of one connection, each behind two bytes of length. */
class HpackBlocksTest extends ParserContract<String> {
    private static final String ONLY_SETUP = "a new table";

    /** The fields of a block, and the size that the table may have from then on. */
    private record Block(List<Map.Entry<String, String>> fields, int tableBytes) {}

    @Override
    protected List<String> setups() {
        return List.of(ONLY_SETUP);
    }

    @Override
    protected boolean takesPieces() {
        return false;
    }

    @Override
    protected Arbitrary<Sample<String>> samples() {
        Arbitrary<String> names = Arbitraries.of("accept", "cookie", "set-cookie", "etag", "a", "x-" + "n".repeat(130));
        Arbitrary<String> values = Arbitraries.oneOf(
                Arbitraries.of("", "again", "v".repeat(2_100)),
                Arbitraries.strings().alpha().ofMaxLength(200),
                Arbitraries.strings()
                        .withCharRange('!', '~')
                        .withCharRange('\u0080', '\u00ff')
                        .ofMaxLength(20));
        return Combinators.combine(
                        Arbitraries.entries(names, values).list().ofMaxSize(8),
                        Arbitraries.of(4096, 4096, 4096, 200, 0))
                .as(Block::new)
                .list()
                .ofMaxSize(6)
                .map(HpackBlocksTest::sample);
    }

    @Override
    protected Outcome parse(String setup, Feed feed) {
        var decoder = new HpackDecoder();
        var lines = new ArrayList<String>();
        for (var in = ByteBuffer.wrap(feed.bytes()); in.remaining() >= Short.BYTES; ) {
            int length = Short.toUnsignedInt(in.getShort());
            var block = new byte[Math.min(length, in.remaining())];
            in.get(block);
            try {
                decoder.decode(block, block.length, field -> lines.add(Bytes.text(field.line)));
            } catch (Http2Error e) {
                assertEquals(Http2Error.COMPRESSION_ERROR, e.code);
                return Outcome.refused(e);
            }
        }
        return Outcome.of(lines);
    }

    @Override
    protected List<Shape<String>> shapes() {
        return List.of(
                shape("a long Huffman string", size -> List.of(Map.entry("a", "e".repeat(size / 4)))),
                shape("one field many times", size -> Collections.nCopies(size / 4, Map.entry("a", "b"))),
                shape(
                        "fields that push others out",
                        size -> IntStream.range(0, size / 40)
                                .mapToObj(i -> Map.entry("a", "%06d".formatted(i)))
                                .toList()));
    }

    private static Shape<String> shape(String name, IntFunction<List<Map.Entry<String, String>>> fields) {
        return new Shape<>(
                name,
                ONLY_SETUP,
                size -> sample(List.of(new Block(fields.apply(size), 4096))).wire());
    }

    private static Sample<String> sample(List<Block> blocks) {
        var encoder = new HpackEncoder();
        var wire = new ByteArrayOutputStream();
        var lines = new ArrayList<String>();
        for (Block block : blocks) {
            var fields = new Fields();
            for (Map.Entry<String, String> field : block.fields) {
                fields.add(field.getKey(), field.getValue());
                lines.add(field.getKey() + ": " + field.getValue() + "\r\n");
            }
            encoder.allow(block.tableBytes);
            var encoded = new byte[HpackEncoder.mostBytes(null, fields)];
            int length = encoder.encode(null, fields, false, encoded, 0);
            wire.write(length >> Byte.SIZE);
            wire.write(length);
            wire.write(encoded, 0, length);
        }
        return new Sample<>(ONLY_SETUP, wire.toByteArray(), lines);
    }
}
