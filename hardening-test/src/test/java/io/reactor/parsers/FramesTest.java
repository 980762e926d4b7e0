package io.reactor.parsers;

import static io.reactor.parsers.Bytes.ascii;
import static io.reactor.parsers.Bytes.repeated;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.reactor.buffer.Buffer;
import io.reactor.channel.ChannelHandler;
import io.reactor.codec.CodecException;
import io.reactor.codec.DelimitedFrames;
import io.reactor.codec.FixedFrames;
import io.reactor.codec.LengthFrames;
import io.reactor.codec.VarintFrames;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

class FramesTest extends ParserContract<FramesTest.Codec> {
    private static final int TIGHT_BYTES = 40;
    private static final int FIXED_BYTES = 5;

    enum Codec {
        INT32,
        THREE_BYTES_THAT_COUNT_THEMSELVES,
        EIGHT_BYTES,
        VARINT,
        LINES,
        OVERLAPPING_DELIMITERS,
        FIXED,
        // These are only given damaged input, as they cannot carry every frame.
        BEHIND_AN_OFFSET,
        TIGHT_VARINT,
        TIGHT_LINES;

        ChannelHandler create() {
            return switch (this) {
                case INT32 -> LengthFrames.int32();
                case THREE_BYTES_THAT_COUNT_THEMSELVES ->
                    LengthFrames.builder()
                            .width(3)
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .adjustment(-3)
                            .build();
                case EIGHT_BYTES -> LengthFrames.builder().width(8).build();
                case VARINT -> VarintFrames.create();
                case LINES -> DelimitedFrames.lines(1 << 20);
                case OVERLAPPING_DELIMITERS -> DelimitedFrames.of(1 << 20, ascii("\r\n"), ascii("\r"), ascii("\n\n\r"));
                case FIXED -> FixedFrames.of(FIXED_BYTES);
                case BEHIND_AN_OFFSET ->
                    LengthFrames.builder()
                            .offset(2)
                            .width(1)
                            .adjustment(-2)
                            .strip(5)
                            .maxFrameBytes(TIGHT_BYTES)
                            .build();
                case TIGHT_VARINT -> VarintFrames.create(TIGHT_BYTES);
                case TIGHT_LINES -> DelimitedFrames.lines(TIGHT_BYTES);
            };
        }

        String fit(String frame) {
            return switch (this) {
                case LINES, OVERLAPPING_DELIMITERS -> frame.replaceAll("[\r\n]", "");
                case FIXED -> (frame + " ".repeat(FIXED_BYTES)).substring(0, FIXED_BYTES);
                default -> frame;
            };
        }
    }

    @Override
    protected List<Codec> setups() {
        return List.of(Codec.values());
    }

    @Override
    protected Arbitrary<Sample<Codec>> samples() {
        return Combinators.combine(
                        Arbitraries.of(EnumSet.range(Codec.INT32, Codec.FIXED)),
                        Bytes.upTo(20_000).list().ofMaxSize(6))
                .as(FramesTest::sample);
    }

    @Override
    protected Outcome parse(Codec codec, Feed feed) {
        var transcript = new Transcript(CodecException.class::isInstance);
        return transcript.run(
                feed,
                codec.create(),
                ChannelHandler.onRead(Buffer.class, (_, frame) -> transcript.messages.add(frame.toString(ISO_8859_1))));
    }

    @Override
    protected List<Shape<Codec>> shapes() {
        var shapes = new ArrayList<Shape<Codec>>();
        for (Codec codec : List.of(Codec.INT32, Codec.VARINT, Codec.LINES)) {
            shapes.add(new Shape<>(
                    codec + ", one frame",
                    codec,
                    size -> sample(codec, List.of("a".repeat(size))).wire()));
        }
        shapes.add(new Shape<>("short frames", Codec.INT32, size -> ascii(repeated("\0\0\0\6abcdef", size))));
        shapes.add(new Shape<>("short varint frames", Codec.VARINT, size -> ascii(repeated("\7abcdefg", size))));
        shapes.add(new Shape<>("short lines", Codec.LINES, size -> ascii(repeated("abcdef\r\n", size))));
        shapes.add(new Shape<>("fixed frames", Codec.FIXED, size -> new byte[size]));
        shapes.add(new Shape<>("delimiters that only begin", Codec.LINES, size -> ascii("\r".repeat(size) + "\n")));
        return shapes;
    }

    private static Sample<Codec> sample(Codec codec, List<String> anyFrames) {
        List<String> frames = anyFrames.stream().map(codec::fit).toList();
        byte[] wire = Bytes.encode(codec.create(), frames.stream().map(frame -> Buffer.wrap(ascii(frame))));
        return new Sample<>(codec, wire, frames);
    }
}
