package io.reactor.natives.test;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.Buffer;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.Transfer;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What only a real socket shows about idleness. */
class WriteIdleTest extends TransferContract {
    @Test
    void aSlowPeerThatSteadilyTakesOneLargeWriteIsNotIdleUntilItStops() throws Exception {
        assertNotIdleWhileTaken(Buffer.wrap(new byte[64 * MIB]));
    }

    @Test
    @Tag("long")
    void aSlowPeerThatSteadilyTakesOneLargeFileIsNotIdleUntilItStops() throws Exception {
        assertNotIdleWhileTaken(Transfer.of(sparseFile(64 * MIB)));
    }

    private void assertNotIdleWhileTaken(Object message) throws Exception {
        var idleAt = new CompletableFuture<Long>();
        Duration period = Duration.ofMillis(150);
        Connection connection = accept(new ChannelHandler() {
            @Override
            public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
                idleAt.complete(System.nanoTime());
            }
        });
        connection.channel().write(message);
        InputStream input = connection.peer().socket().getInputStream();
        input.skipNBytes(1);
        done(connection.channel().setOption(ChannelOption.WRITE_IDLE_TIME, period));
        var readsAt = new ArrayList<Long>();
        // Too slowly for the system to announce room within the period.
        for (int i = 0; i < 25; i++) {
            input.skipNBytes(64 * KIB);
            readsAt.add(System.nanoTime());
            LockSupport.parkNanos(period.toNanos() / 10);
        }
        long idle = done(idleAt);
        // The last few reads may not have opened the window yet. If this thread was held up, the peer really did stop.
        long recent = readsAt.stream()
                .filter(at -> at < idle && at > idle - period.toNanos())
                .count();
        assertTrue(recent <= 4, "idle after " + recent + " reads within the period");
    }
}
