package io.reactor.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.reactor.buffer.Buffer;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ReadPause;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DecoderFlowTest extends CodecFixture {
    private ReadPause pause;

    private void pauseAt(String message) {
        when(message, () -> pause = channel.pauseReads());
    }

    @Test
    void inputFedBackWaitsItsTurn() {
        install(FixedFrames.of(2));
        when("ab", () -> {
            pipeline.fireChannelRead(buffer("fg"));
            pipeline.fireChannelRead(7);
            pipeline.fireChannelRead(buffer("h"));
            seen.add("returned");
        });
        receive("abcde");
        assertSeen("ab", "returned", "cd", "ef", 7, "gh");
    }

    @Test
    void aDecoderThatRemovesItselfHandsOnEachByteOnce() {
        install(decoder((ctx, in) -> {
            if (in.getByte(in.readerIndex()) == '4') {
                ctx.pipeline().remove(ctx.name());
            }
            return in.readSlice(1);
        }));
        receive("12345", "67");
        assertSeen("1", "2", "3", "4", "5", "67");
    }

    @Test
    void removalFromOutsideHandsOnAnUnfinishedMessage() {
        install(FixedFrames.of(4));
        receive("a", "b");
        pipeline.remove("0");
        assertSeen("ab");
    }

    @Test
    void aReplacementGetsTheRestOfTheRead() {
        install(DelimitedFrames.lines());
        when("switch", () -> pipeline.replace("0", "fixed", FixedFrames.of(2)));
        receive("switch\na\nbcd", "e");
        assertSeen("switch", "a\n", "bc", "de");
    }

    @Test
    void aReplacementDuringAPauseTakesOverTheInputAndItsEnd() {
        install(DelimitedFrames.lines(), FixedFrames.of(1));
        pauseAt("a");
        receive("abcde\n");
        embedded.endInput();
        pipeline.replace("1", "pairs", FixedFrames.of(2));
        assertSeen("a");
        pause.resume();
        assertSeen("bc", "de", END);
    }

    @Test
    void whatAnInnerDecoderLeavesIsNotDecodedByTheNewOuterOne() {
        install(DelimitedFrames.lines(), FixedFrames.of(1));
        when("a", () -> pipeline.remove("1").replace("0", "triples", FixedFrames.of(3)));
        receive("abc\ndef");
        assertSeen("a", "bc", "def");
    }

    @Test
    void aPauseHoldsTheRestOfARead() {
        install(DelimitedFrames.lines());
        pauseAt("0");
        receive(IntStream.range(0, 100).mapToObj(i -> i + "\n").collect(Collectors.joining()));
        assertSeen("0");
        pause.resume();
        assertSeen(IntStream.range(1, 100).mapToObj(Integer::toString).toArray());
    }

    @Test
    void readOneGoesOnUntilAWholeMessageIsOut() {
        install(FixedFrames.of(3));
        pause = channel.pauseReads();
        pause.readOne();
        receive("a", "b");
        assertSeen();
        receive("cdef", "ghi");
        assertSeen("abc");
        pause.readOne();
        assertSeen("def");
    }

    @Test
    void readOneCountsWhatALastDecoderGivesOut() {
        pipeline.addLast(decoder((_, in) -> in.readableBytes() < 2 ? null : in.readString(2, ISO_8859_1)));
        channel.pauseReads().readOne();
        receive("a", "bcd");
        assertEquals("ab", embedded.readInbound(String.class));
        assertNull(embedded.readInbound(String.class));
    }

    @Test
    void twoDecodersInARowStepInOrderWithTheEndBehindThem() {
        install(DelimitedFrames.lines(), FixedFrames.of(2));
        pauseAt("ab");
        receive("abcde\nfgh\ni", "j\n");
        embedded.endInput();
        for (String frame : List.of("ab", "cd", "ef", "gh", "ij")) {
            assertSeen(frame);
            pause.readOne();
        }
        assertSeen(END);
    }

    @Test
    void decodeLastMayGiveMessagesAndObeysPauses() {
        install(new Decoder() {
            @Override
            protected Object decode(ChannelHandlerContext ctx, Buffer in) {
                return null;
            }

            @Override
            protected Object decodeLast(ChannelHandlerContext ctx, Buffer in) {
                return in.isReadable() ? in.readSlice(1) : null;
            }

            @Override
            protected void releaseState() {
                seen.add("released");
            }
        });
        pauseAt("a");
        receive("ab");
        embedded.endInput();
        assertSeen("a");
        pause.resume();
        assertSeen("b", END);
        channel.close();
        assertSeen("released");
    }

    @Test
    void closingStopsDecodingAndDropsTheRest() {
        install(FixedFrames.of(1));
        when("b", channel::close);
        receive("abcd");
        assertSeen("a", "b");
        assertEquals(0, usedBytes());
    }

    @Test
    void emptyAndCompositeBuffersAndOtherMessagesAreTaken() {
        install(FixedFrames.of(3));
        embedded.writeInbound(buffer(""), Buffer.composite(buffer("ab"), buffer("cd")), 1, buffer(""), buffer("ef"));
        assertSeen("abc", 1, "def");
    }

    @Test
    void aDecoderIsNeverShared() {
        Decoder decoder = decoder((_, _) -> null);
        assertThrows(IllegalArgumentException.class, () -> install(decoder, decoder));
    }
}
