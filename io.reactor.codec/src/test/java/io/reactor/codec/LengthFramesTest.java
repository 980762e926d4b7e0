package io.reactor.codec;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import java.nio.ByteOrder;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LengthFramesTest extends CodecFixture {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
    void everyWidthAndOrderIsWrittenAndReadBack(int width) {
        String body = "x".repeat(width == 1 ? 0x82 : 0x102);
        String field = "\0".repeat(Math.max(width - 2, 0)) + hex(width == 1 ? "82" : "0102");
        for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
            var layout = LengthFrames.builder().width(width).order(order);
            pipeline.addLast("frames", layout.build());
            embedded.writeOutbound(buffer(""), buffer(body));
            pipeline.remove("frames");
            String header = order.equals(ByteOrder.BIG_ENDIAN)
                    ? field
                    : new StringBuilder(field).reverse().toString();
            String wire = sent();
            assertEquals("\0".repeat(width) + header + body, wire);
            assertEquals(List.of("", body), verifiedFrames(layout::build, wire));
        }
    }

    @ParameterizedTest
    @CsvSource({
        // offset, adjustment, strip, one frame, what is delivered
        "0,  0, 0, 0002 aabb,      0002 aabb",
        "0, -2, 2, 0004 aabb,      aabb",
        "0, -2, 2, 0002,           ''",
        "1,  0, 3, ff 0001 aa,     aa",
        "1,  0, 1, ff 0001 aa,     0001 aa",
        "0,  1, 3, 0002 ff aabb,   aabb",
        "1, -3, 0, ff 0005 aabb,   ff 0005 aabb",
    })
    void layouts(int offset, int adjustment, int strip, String frame, String delivered) {
        var layout = LengthFrames.builder()
                .width(2)
                .offset(offset)
                .adjustment(adjustment)
                .strip(strip);
        assertEquals(
                Collections.nCopies(3, hex(delivered)),
                verifiedFrames(layout::build, hex(frame).repeat(3)));
    }

    @ParameterizedTest
    @CsvSource({
        // width, adjustment, strip, input, error
        "4,  0, 4, 01000001,         16777217 bytes is over the limit of 16777216",
        "4,  0, 4, ffffffff,         4294967295 bytes is over",
        "8,  0, 8, ffffffffffffffff, 18446744073709551615 bytes is over",
        "8,  9, 8, 7fffffffffffffff, 9223372036854775807 bytes is over",
        "4, -4, 4, 00000003,         shorter than its header of 4",
        "1,  0, 3, 01,               shorter than its header of 3",
    })
    void aBadLengthIsRefusedAsSoonAsItIsRead(int width, int adjustment, int strip, String input, String error) {
        install(LengthFrames.builder()
                .width(width)
                .adjustment(adjustment)
                .strip(strip)
                .build());
        receive(hex(input));
        assertErrorSays(error);
        assertFalse(channel.isOpen());
    }

    @Test
    void theLimitIsExactAndCountsWhatIsDelivered() {
        var layout = LengthFrames.builder().width(1).maxFrameBytes(2);
        assertEquals(List.of("ab", "FrameTooLongException"), verifiedFrames(layout::build, "\2ab\3abc"));
        assertEquals(List.of("\1a", "FrameTooLongException"), verifiedFrames(layout.strip(0)::build, "\1a\2ab"));
    }

    @Test
    void aCutFrameIsAnError() {
        assertEquals(List.of("a", "CodecException"), verifiedFrames(LengthFrames::int32, "\0\0\0\1a\0\0\0\2b"));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 1024, 1025, 100_000})
    void bodiesOfAnySizeAndKindMakeARoundTrip(int length) {
        install(LengthFrames.builder().adjustment(-4).build());
        String body = "x".repeat(length);
        embedded.writeOutbound(buffer("-" + body).skipBytes(1), Buffer.wrap(bytes(body)));
        Future<Channel> last = channel.writeWithFuture(Buffer.composite(buffer(body), buffer("y")));
        receive(sent());
        assertSeen(body, body, body + "y");
        assertTrue(last.isSuccess());
    }

    @Test
    void aBodyThatTheFieldCannotDescribeIsRefused() {
        install(LengthFrames.builder().width(1).adjustment(1).build());
        assertInstanceOf(
                CodecException.class, channel.writeWithFuture(buffer("")).cause());
        assertInstanceOf(
                CodecException.class,
                channel.writeWithFuture(buffer("x".repeat(257))).cause());
        embedded.writeOutbound(buffer("x".repeat(256)));
        assertEquals(hex("ff") + "x".repeat(256), sent());
    }

    @Test
    void otherLayoutsWriteWholeFrames() {
        install(
                LengthFrames.builder().strip(0).build(),
                LengthFrames.builder().offset(1).build());
        embedded.writeOutbound(buffer("as it is"));
        assertEquals("as it is", sent());
    }

    @Test
    void settingsOutOfRangeAreRefused() {
        var layout = LengthFrames.builder();
        assertThrows(IllegalArgumentException.class, () -> layout.width(0));
        assertThrows(IllegalArgumentException.class, () -> layout.width(9));
        assertThrows(IllegalArgumentException.class, () -> layout.offset(-1));
        assertThrows(IllegalArgumentException.class, () -> layout.strip(-1));
        assertThrows(IllegalArgumentException.class, () -> layout.maxFrameBytes(Integer.MAX_VALUE));
    }
}
