package io.reactor.channel;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.Buffer;
import io.reactor.channel.testing.EmbeddedChannel;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventOrderTest extends PipelineFixture {
    @Test
    void inboundRunsFromTheHeadAndOutboundFromTheTail() {
        pipeline.addLast(new Stamp("a"), new ChannelHandler() {}, new Stamp("b"), new Stamp("c"));
        embedded.writeInbound("1", "2");
        embedded.writeOutbound("3", "4");
        assertReceived("1abc", "2abc");
        assertSent("3cba", "4cba");
    }

    @Test
    void aContextStartsAtItsNeighbourAndTheChannelAtTheEnds() {
        var middle = new Stamp("b");
        pipeline.addLast(new Stamp("a"), middle, new Stamp("c"));
        middle.context.write("1");
        channel.write("2");
        middle.context.fireChannelRead("3");
        pipeline.fireChannelRead("4");
        assertSent("1a", "2cba");
        assertReceived("3c", "4abc");
    }

    @Test
    void aBatchEndsInOneReadCompleteAndThenOneFlush() {
        pipeline.addLast(ChannelHandler.onRead(ChannelHandlerContext::write), new ChannelHandler() {
            @Override
            public void channelReadComplete(ChannelHandlerContext ctx) {
                log.add("complete");
                ctx.write("last");
            }

            @Override
            public void flush(ChannelHandlerContext ctx) {
                log.add("flush");
                ctx.flush();
            }
        });
        embedded.writeInbound("1", "2");
        assertLog("complete", "flush");
        assertSent("1", "2", "last");
    }

    @Test
    void userEventsPassInOrderAndTheTailReleasesThem() {
        for (String name : List.of("a", "b")) {
            pipeline.addLast(name, new ChannelHandler() {
                @Override
                public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
                    log.add(ctx.name());
                    ctx.fireUserEventTriggered(event);
                }
            });
        }
        Buffer event = bytes(1);
        onAnotherThread(() -> pipeline.fireUserEventTriggered(event));
        assertLog("a", "b");
        assertTrue(event.isReleased());
    }

    @ParameterizedTest
    @ValueSource(strings = {"close", "abort", "end of input", "end of the loop"})
    void theLifeCycleKeepsItsOrderHoweverItEnds(String ending) {
        try (var other = new EmbeddedChannel(new LifeLog())) {
            assertLog("added", "registered", "active");
            other.channel().closeFuture().addListener(_ -> log.add("closed"));
            switch (ending) {
                case "close" -> other.channel().close();
                case "abort" -> other.channel().abort();
                case "end of input" -> other.endInput();
                default -> {}
            }
        }
        assertLog("inactive", "unregistered", "removed", "closed");
    }

    @Test
    void theEndOfAChannelWaitsUntilTheHandlerReturns() {
        pipeline.addLast(new LifeLog(), ChannelHandler.onRead((ctx, message) -> {
            ctx.channel().abort();
            log.add("read " + message);
        }));
        embedded.writeInbound("1", bytes(1));
        assertLog("added", "read 1", "inactive", "unregistered", "removed");
        assertFalse(embedded.isOutputEnded());
    }

    @Test
    void keepingTheEndOfInputKeepsTheOutputOpen() {
        pipeline.addLast(new ChannelHandler() {
            @Override
            public void channelInputEnded(ChannelHandlerContext ctx) {
                log.add("ended");
            }
        });
        embedded.endInput();
        embedded.endInput();
        embedded.writeOutbound("late");
        assertLog("ended");
        assertSent("late");
        assertTrue(channel.isActive());
        channel.shutdownOutput();
        embedded.runPendingTasks();
        assertTrue(channel.closeFuture().isSuccess());
    }

    @Test
    void nothingLandsBetweenAHeaderAndItsBody() {
        channel.setOption(ChannelOption.WATER_MARKS, new WaterMarks(1, 2));
        pipeline.addLast(onWrite((ctx, message, promise) -> {
            if (message.equals("body")) {
                ctx.writeWithFuture("header").addListener(_ -> channel.write("listener"));
                ctx.flush();
                onAnotherThread(() -> channel.write("foreign"));
                ctx.pipeline().addLast(new ChannelHandler() {});
            }
            ctx.write(message, promise);
        }));
        embedded.writeOutbound("body");
        assertSent("header", "body", "foreign", "listener");
    }

    @Test
    void writesKeepTheirOrderAcrossThreads() {
        pipeline.addLast(ChannelHandler.onRead((ctx, _) -> {
            ctx.write("1");
            onAnotherThread(() -> ctx.write("2"));
            ctx.write("3");
        }));
        embedded.writeInbound("go");
        assertSent("1", "2", "3");
    }

    private final class LifeLog extends ChannelHandler {
        @Override
        public void handlerAdded(ChannelHandlerContext ctx) {
            log.add("added");
        }

        @Override
        public void channelRegistered(ChannelHandlerContext ctx) {
            log.add("registered");
        }

        @Override
        public void channelActive(ChannelHandlerContext ctx) {
            log.add("active");
        }

        @Override
        public void channelInactive(ChannelHandlerContext ctx) {
            log.add("inactive");
        }

        @Override
        public void channelUnregistered(ChannelHandlerContext ctx) {
            log.add("unregistered");
        }

        @Override
        public void handlerRemoved(ChannelHandlerContext ctx) {
            log.add("removed");
        }
    }
}
