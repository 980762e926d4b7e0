package io.reactor.codec;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.Buffer;
import io.reactor.channel.ChannelHandler;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class DecoderVerifierTest extends CodecFixture {
    private static void assertCaught(String complaint, Supplier<ChannelHandler> decoder) {
        var failure = assertThrows(AssertionError.class, () -> DecoderVerifier.verify(decoder, bytes("abcd")));
        assertTrue(failure.getMessage().contains(complaint), failure.getMessage());
    }

    @Test
    void aSoundDecoderGivesItsMessages() {
        var result = DecoderVerifier.verify(() -> FixedFrames.of(2), bytes("abcd"));
        assertEquals(List.of(ByteBuffer.wrap(bytes("ab")), ByteBuffer.wrap(bytes("cd"))), result.messages());
        assertNull(result.error());
    }

    @Test
    void takingEachReadForAMessageIsCaught() {
        assertCaught("cut at [1]", () -> decoder((_, in) -> in.readSlice(in.readableBytes())));
    }

    @Test
    void readingWhatHasNotArrivedIsCaught() {
        assertCaught("IndexOutOfBoundsException", () -> decoder((_, in) -> in.readInt()));
    }

    @Test
    void aLeakIsCaught() {
        assertCaught("With the input whole", () -> decoder((_, in) -> text(in.readSlice(1))));
    }

    @Test
    void aLeakOnOneSplitIsCaught() {
        assertCaught(
                "cut at [3]",
                () -> decoder((ctx, in) -> {
                    if (in.readableBytes() == 3) {
                        ctx.allocator().allocate(1);
                    }
                    return in.readableBytes() < 4 ? null : in.readInt();
                }));
    }

    @Test
    void losingInputToAPauseIsCaught() {
        assertCaught(
                "pauses",
                () -> ChannelHandler.onRead(Buffer.class, (ctx, in) -> {
                    while (in.isReadable() && !ctx.isReadPaused()) {
                        ctx.fireChannelRead(in.readByte());
                    }
                }));
    }
}
