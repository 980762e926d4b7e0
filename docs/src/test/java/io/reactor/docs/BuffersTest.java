package io.reactor.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.Buffer;
import io.reactor.buffer.BufferAllocator;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.testing.EmbeddedChannel;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class BuffersTest extends Example {
    @Test
    void aKeptMessageOutlivesItsCallback() {
        // Shown in buffers.md
        ChannelHandler slowEcho = ChannelHandler.onRead(Buffer.class, (ctx, bytes) -> {
            bytes.keep(); // or it would be released before the timer fires
            ctx.eventLoop()
                    .schedule(() -> ctx.write(bytes), 1, TimeUnit.SECONDS)
                    .addListener(timer -> {
                        if (timer.isCancelled()) {
                            bytes.release(); // the loop has stopped
                        }
                    });
        });
        // End shown
        try (var embedded = new EmbeddedChannel(slowEcho)) {
            embedded.writeInbound(embedded.allocator().copyOf("late", UTF_8));
            assertEquals("", sent(embedded));
            embedded.advanceTime(Duration.ofSeconds(2));
            assertEquals("late", sent(embedded));
            embedded.writeInbound(embedded.allocator().copyOf("never sent", UTF_8));
        }
    }

    @Test
    void readsWhatWasWritten() {
        // Shown in buffers.md
        try (Buffer buffer = BufferAllocator.shared().allocate(64)) {
            buffer.writeShort(5).writeString("hello", UTF_8);
            assertEquals("hello", buffer.readString(buffer.readUnsignedShort(), UTF_8));
        }
        // End shown
    }

    @Test
    void anExactCheckNamesTheLeak() {
        // Shown in buffers.md
        BufferAllocator allocator = BufferAllocator.builder()
                .leakCheck(BufferAllocator.LeakCheck.EXACT)
                .build();
        Buffer forgotten = allocator.allocate(64);
        var leak = assertThrows(IllegalStateException.class, allocator::close);
        // End shown
        forgotten.release();
        assertTrue(leak.getMessage().contains("anExactCheckNamesTheLeak"), leak.getMessage());
    }
}
