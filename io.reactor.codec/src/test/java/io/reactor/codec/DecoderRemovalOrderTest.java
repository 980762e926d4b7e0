package io.reactor.codec;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.reactor.buffer.Buffer;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ReadPause;
import io.reactor.channel.testing.EmbeddedChannel;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DecoderRemovalOrderTest {
    @Test
    void whatAnEarlierDecoderHoldsComesAfterWhatALaterOneHolds() {
        var first = FixedFrames.of(4);
        var second = FixedFrames.of(1);
        var seen = new StringBuilder();
        var pauses = new ArrayList<ReadPause>();
        var reader = ChannelHandler.onRead(Buffer.class, (ctx, bytes) -> {
            seen.append(bytes.readString(bytes.readableBytes(), US_ASCII));
            if (seen.length() == 1) {
                pauses.add(ctx.pauseReads());
            } else if (seen.length() == 2) {
                ctx.pipeline().remove(second).remove(first);
            }
        });
        try (var embedded = new EmbeddedChannel(first, second, reader)) {
            embedded.writeInbound(embedded.allocator().copyOf("123456".getBytes(US_ASCII)));
            pauses.getFirst().resume();
            embedded.runPendingTasks();
            assertEquals("123456", seen.toString());
        }
    }

    @Test
    void leftoversStopWhenAHandlerCloses() {
        var decoder = FixedFrames.of(4);
        var sizes = new ArrayList<Integer>();
        var reader = ChannelHandler.onRead(Buffer.class, (ctx, bytes) -> {
            sizes.add(bytes.readableBytes());
            ctx.close();
        });
        try (var embedded = new EmbeddedChannel(decoder, reader)) {
            var pipeline = embedded.channel().pipeline();
            embedded.channel().pauseReads();
            pipeline.fireChannelRead(embedded.allocator().copyOf(new byte[1]));
            pipeline.fireChannelRead(embedded.allocator().copyOf(new byte[2]));
            pipeline.remove(decoder);
            assertEquals(List.of(1), sizes);
        }
    }
}
