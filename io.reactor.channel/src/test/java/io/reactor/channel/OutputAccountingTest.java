package io.reactor.channel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import java.nio.channels.ClosedChannelException;
import java.util.List;
import org.junit.jupiter.api.Test;

class OutputAccountingTest extends PipelineFixture {
    @Test
    void aWatchedWriteInPartsIsReportedOnlyToItsFuture() {
        pipeline.addLast(errorTaker(), onWrite((ctx, message, promise) -> {
            ctx.write("header");
            ctx.write(message, promise);
        }));
        channel.shutdownOutput();
        assertInstanceOf(
                ClosedChannelException.class, channel.writeWithFuture("body").cause());
        assertEquals(List.of(), errors);
    }

    @Test
    void oneMessageThatAHandlerHoldsMayBeOverTheLimit() {
        channel.setOption(ChannelOption.WRITE_LIMIT_BYTES, 100_000L);
        pipeline.addLast(errorTaker(), onWrite((ctx, _, _) -> ctx.setHeldWriteBytes(200_000)));
        embedded.writeOutbound("large", "small");
        assertEquals(List.of(), errors);
    }
}
