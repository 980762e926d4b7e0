package io.reactor.codec;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.Buffer;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class DecoderErrorsTest extends CodecFixture {
    @Test
    void afterAnErrorAReplyStillGoesOutAndNothingMoreIsDecoded() {
        install(DelimitedFrames.lines(2));
        when("FrameTooLongException", () -> channel.write(buffer("no")));
        receive("ok\nlong\nok\n", "ok\n");
        assertSeen("ok", "FrameTooLongException");
        assertEquals("no\n", sent());
        assertTrue(embedded.isOutputEnded());
        assertTrue(channel.closeFuture().isSuccess());
    }

    @Test
    void aHandlerThatPutsOffTheCloseStillHearsTheEndOfInput() {
        install(DelimitedFrames.lines(2), new ChannelHandler() {
            @Override
            public void close(ChannelHandlerContext ctx) {}
        });
        receive("long\n", "ok\n");
        embedded.endInput();
        assertSeen("FrameTooLongException", END);
    }

    @Test
    void inputThatEndsInMidMessageIsAnErrorAndNoEnd() {
        install(FixedFrames.of(3));
        receive("abcde");
        embedded.endInput();
        assertSeen("abc", "CodecException");
        assertErrorSays("2 bytes into");
    }

    @Test
    void anErrorOfALaterHandlerDoesNotStopDecoding() {
        install(FixedFrames.of(1));
        when("a", () -> {
            throw new ArithmeticException();
        });
        receive("ab");
        assertSeen("a", "ArithmeticException", "b");
    }

    @Test
    void messagesWithoutReadingAreStopped() {
        assertMisuse("without reading", (_, in) -> in.slice(in.readerIndex(), 1));
    }

    @Test
    void returningTheInputIsStopped() {
        assertMisuse("Return a slice", (_, in) -> in);
    }

    @Test
    void releasingTheInputIsStopped() {
        assertMisuse("released its input", (_, in) -> {
            try (in) {
                return in.readSlice(1);
            }
        });
    }

    @Test
    void returningAReleasedMessageIsStopped() {
        assertMisuse("was released", (_, in) -> {
            try (Buffer slice = in.readSlice(1)) {
                return slice;
            }
        });
    }

    @Test
    void readingTooFarIsAnError() {
        install(decoder((_, in) -> in.readLong()));
        receive("abc");
        assertSeen("IndexOutOfBoundsException");
    }

    @Test
    void goingBackAndForthWaitsForInputInsteadOfSpinning() {
        var calls = new AtomicInteger();
        install(decoder((_, in) -> {
            in.readerIndex(1 - in.readerIndex());
            return calls.incrementAndGet() < 100 ? null : in;
        }));
        receive("abc");
        assertEquals(2, calls.get());
    }

    private void assertMisuse(String complaint, Step step) {
        install(decoder(step));
        receive("abc");
        assertErrorSays(complaint);
        assertTrue(channel.closeFuture().isSuccess());
        assertEquals(0, usedBytes());
    }
}
