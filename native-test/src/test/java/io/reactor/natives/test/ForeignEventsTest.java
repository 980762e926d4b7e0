package io.reactor.natives.test;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.reactor.base.Promise;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What another thread asks of a channel happens in order, also when handlers answer it by writing. */
class ForeignEventsTest extends Contract {
    @Test
    void repliesToFiredMessagesKeepTheirOrder() throws Exception {
        Connection connection = accept(ECHO);
        Runnable release = holdLoop();
        for (String message : List.of("1", "2", "3")) {
            connection.channel().pipeline().fireChannelRead(text(message));
        }
        release.run();
        connection.peer().expect("123");
    }

    @Test
    void aLaterCloseDoesNotOvertakeTheReply() throws Exception {
        Connection connection = accept(ECHO);
        Runnable release = holdLoop();
        connection.channel().pipeline().fireChannelRead(text("bye"));
        connection.channel().close();
        release.run();
        connection.peer().expect("bye");
    }

    @Test
    void manyFiredMessagesDoNotOverflowTheStack() throws Exception {
        var recorder = new Recorder();
        Connection connection =
                accept(ChannelHandler.onRead(String.class, (ctx, message) -> ctx.write(text(message))), recorder);
        Runnable release = holdLoop();
        for (int i = 0; i < 5000; i++) {
            connection.channel().pipeline().fireChannelRead("x");
        }
        release.run();
        letLoopTurn();
        assertEquals(List.of(), recorder.errors.stream().limit(1).toList());
        connection.peer().expect("x".repeat(5000));
    }

    @Test
    void whatARemovedHandlerHeldGoesBeforeLaterWrites() throws Exception {
        var holder = new ChannelHandler() {
            private final List<Object> held = new ArrayList<>();

            @Override
            public void write(ChannelHandlerContext ctx, Object message, Promise<Channel> promise) {
                held.add(message);
            }

            @Override
            public void handlerRemoved(ChannelHandlerContext ctx) {
                held.forEach(ctx::write);
            }
        };
        Connection connection = accept(holder);
        Runnable release = holdLoop();
        connection.channel().write(text("1"));
        connection.channel().pipeline().remove(holder);
        connection.channel().write(text("2"));
        release.run();
        connection.peer().expect("12");
    }
}
