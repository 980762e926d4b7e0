package io.reactor.codec;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.Buffer;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.testing.EmbeddedChannel;
import java.util.ArrayList;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Frames are slices of the received block, which lives until the last of them is released, wherever that happens. */
class DecoderSlicesTest {
    private static final int FRAMES = 1000;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 7, FRAMES})
    void theBlockOutlivesFramesReleasedDuringAndAfterDecoding(int keepEvery) {
        var kept = new ArrayList<Buffer>();
        var handler = ChannelHandler.onRead(Buffer.class, (_, frame) -> {
            int number = frame.getInt(0);
            if (number % keepEvery == 0) {
                kept.add(frame.keep());
            } else if (number % 3 == 0) {
                CompletableFuture.runAsync(frame.keep()::release).join();
            }
        });
        try (var embedded = new EmbeddedChannel(FixedFrames.of(Integer.BYTES), handler)) {
            Buffer input = embedded.allocator().allocate(FRAMES * Integer.BYTES);
            IntStream.range(0, FRAMES).forEach(input::writeInt);
            embedded.writeInbound(input);
            for (int i = 0; i < kept.size(); i++) {
                assertTrue(embedded.allocator().stats().usedBytes() > 0);
                assertEquals(i * keepEvery, kept.get(i).readInt());
                kept.get(i).release();
            }
            assertEquals(0, embedded.allocator().stats().usedBytes());
        }
    }
}
