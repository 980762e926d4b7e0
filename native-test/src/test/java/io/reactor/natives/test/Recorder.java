package io.reactor.natives.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.reactor.buffer.Buffer;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The last handler of a pipeline. It notes what happens, and takes errors and the end of input without closing. */
class Recorder extends ChannelHandler {
    final List<String> events = new CopyOnWriteArrayList<>();
    final List<Throwable> errors = new CopyOnWriteArrayList<>();
    final List<Boolean> writability = Collections.synchronizedList(new ArrayList<>());
    final List<Integer> capacities = Collections.synchronizedList(new ArrayList<>());
    final ByteArrayOutputStream input = new ByteArrayOutputStream();

    /** Called after each message has been noted. */
    void afterRead(ChannelHandlerContext ctx) throws Exception {}

    final String text() {
        return input.toString(UTF_8);
    }

    final void await(String event) throws Exception {
        Contract.eventually(event, () -> events.contains(event));
    }

    final void awaitBytes(int count) throws Exception {
        Contract.eventually(count + " bytes arrive", () -> input.size() >= count);
    }

    final Throwable onlyError() {
        assertEquals(1, errors.size(), errors::toString);
        return errors.getFirst();
    }

    /** Checks a connection's whole life, given what came between active and inactive. */
    final void assertLife(String... middle) throws Exception {
        await("removed");
        var expected = new ArrayList<>(List.of("added", "registered", "active"));
        expected.addAll(List.of(middle));
        expected.addAll(List.of("inactive", "unregistered", "removed"));
        assertEquals(expected, events);
    }

    @Override
    public void handlerAdded(ChannelHandlerContext ctx) {
        events.add("added");
    }

    @Override
    public void channelRegistered(ChannelHandlerContext ctx) {
        events.add("registered");
    }

    @Override
    public void channelActive(ChannelHandlerContext ctx) {
        events.add("active");
    }

    @Override
    public void channelRead(ChannelHandlerContext ctx, Object message) throws Exception {
        if (!events.getLast().equals("read")) {
            events.add("read");
        }
        try (var buffer = (Buffer) message) {
            capacities.add(buffer.capacity());
            input.writeBytes(buffer.toByteArray());
        }
        afterRead(ctx);
    }

    @Override
    public void channelInputEnded(ChannelHandlerContext ctx) {
        events.add("inputEnded");
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext ctx) {
        writability.add(ctx.channel().isWritable());
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
        errors.add(cause);
        events.add("error");
    }

    @Override
    public void channelInactive(ChannelHandlerContext ctx) {
        events.add("inactive");
    }

    @Override
    public void channelUnregistered(ChannelHandlerContext ctx) {
        events.add("unregistered");
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext ctx) {
        events.add("removed");
    }
}
