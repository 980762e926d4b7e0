package io.reactor.codec;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.Buffer;
import io.reactor.channel.ReadPause;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DecoderMemoryTest extends CodecFixture {
    private static final int FRAME_BYTES = 1 << 18;

    private Buffer lastInput;
    private long movedBytes;

    /** Gathered input comes in a new handle whenever it was copied. */
    private Decoder copyCountingFrames(int frameBytes) {
        return decoder((_, in) -> {
            movedBytes += in == lastInput ? 0 : in.readableBytes();
            lastInput = in;
            return in.readableBytes() < frameBytes ? null : in.readSlice(frameBytes);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 64, 4096})
    void aLargeFrameInSmallPiecesTakesLinearCopyingAndMemory(int pieceBytes) {
        install(copyCountingFrames(FRAME_BYTES));
        for (int arrived = 0; arrived < FRAME_BYTES; arrived += pieceBytes) {
            assertTrue(usedBytes() <= 2L * arrived);
            embedded.writeInbound(Buffer.wrap(bytes("x".repeat(pieceBytes))));
        }
        assertSeen("x".repeat(FRAME_BYTES));
        assertTrue(movedBytes <= 4L * FRAME_BYTES, movedBytes + " bytes moved");
        assertEquals(0, usedBytes());
    }

    @Test
    void steppingThroughALargeReadTakesLinearCopying() {
        install(copyCountingFrames(64));
        ReadPause pause = channel.pauseReads();
        receive("x".repeat(FRAME_BYTES));
        for (int frames = 1; frames <= FRAME_BYTES / 64; frames++) {
            pause.readOne();
            assertSeen("x".repeat(64));
        }
        assertTrue(movedBytes <= 2L * FRAME_BYTES, movedBytes + " bytes moved");
    }

    @Test
    void anAnnouncedLengthAllocatesNothing() {
        install(LengthFrames.int32());
        receive(hex("01000000"));
        assertEquals(4, usedBytes());
        receive("a");
        assertTrue(usedBytes() < 16);
        assertSeen();
    }

    @Test
    void aFewBytesDoNotPinALargeRead() {
        install(FixedFrames.of(FRAME_BYTES));
        receive("x".repeat(FRAME_BYTES + 3));
        assertEquals(3, usedBytes());
    }

    @Test
    void receivedMemoryIsNeverWrittenTo() {
        byte[] memory = bytes("ab....");
        install(FixedFrames.of(4));
        embedded.writeInbound(Buffer.wrap(memory).writerIndex(2), buffer("cd"));
        assertSeen("abcd");
        assertArrayEquals(bytes("ab...."), memory);
    }

    @Test
    void aHeldFrameIsUntouchedByLaterInput() {
        pipeline.addLast(FixedFrames.of(3));
        receive("a", "bcd", "e", "fghij", "kl");
        for (String expected : List.of("abc", "def", "ghi", "jkl")) {
            try (Buffer frame = embedded.readInbound(Buffer.class)) {
                assertEquals(expected, text(frame));
            }
        }
    }
}
