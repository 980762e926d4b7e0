package io.reactor.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import io.reactor.base.ReferenceCounted;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelEvent;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.testing.EmbeddedChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A codec on an embedded channel. The test is the peer on one side, and the application on the other. */
final class Connection implements AutoCloseable {
    static final String GET = "GET / HTTP/1.1\r\nHost: h\r\n\r\n";
    static final String POST = "POST / HTTP/1.1\r\nHost: h\r\n";
    static final String CHUNKED = "Transfer-Encoding: chunked\r\n\r\n";
    static final String OK = "HTTP/1.1 200 OK\r\n";
    static final String EMPTY_OK = OK + "Content-Length: 0\r\n\r\n";

    final EmbeddedChannel embedded;
    final Channel channel;
    final List<Throwable> errors = new ArrayList<>();

    Connection(ChannelHandler... handlers) {
        embedded = new EmbeddedChannel(handlers);
        channel = embedded.channel();
        channel.pipeline().addLast(new ChannelHandler() {
            @Override
            public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
                errors.add(cause);
                ctx.close();
            }
        });
    }

    static Connection server(ChannelHandler... handlers) {
        return server(HttpServerCodec.builder(), handlers);
    }

    static Connection server(HttpServerCodec.Builder codec, ChannelHandler... handlers) {
        return new Connection(http1(codec, handlers));
    }

    /** Returns a codec that takes even the strangest first line for HTTP/1.1. */
    static ChannelHandler http1(HttpServerCodec.Builder codec, ChannelHandler... handlers) {
        return codec.http2(false).build(exchange -> exchange.addLast(handlers));
    }

    static Connection streamingServer() {
        return server(HttpServerCodec.builder().streamIf(_ -> true));
    }

    static HttpClientCodec.Builder plainClient() {
        return HttpClientCodec.builder().decompression(false);
    }

    /** Returns a handler that answers each request with its target. */
    static ChannelHandler answeringWithTarget() {
        return ChannelHandler.onRead(
                HttpRequest.class,
                (ctx, request) -> ctx.write(HttpResponse.of(200).body(request.target())));
    }

    /** Describes messages so that the way in which a body was cut does not show. */
    static String describe(List<Object> messages) {
        var text = new StringBuilder();
        for (Object message : messages) {
            text.append(
                    switch (message) {
                        case Buffer piece -> piece.toString(ISO_8859_1);
                        case HttpEnd end -> "<end" + fieldsOf(end.trailers()) + ">";
                        case HttpMessage head when head.isStreamed() -> "<" + head + " ...>";
                        case HttpMessage whole ->
                            "<" + whole + fieldsOf(whole.trailers()) + ">"
                                    + whole.body().toString(ISO_8859_1);
                        default -> "<" + message + ">";
                    });
        }
        return text.toString();
    }

    static String withoutDates(String wire) {
        return wire.replaceAll("Date: [^\r]*\r\n", "");
    }

    Buffer bytes(String text) {
        return embedded.allocator().copyOf(text.getBytes(ISO_8859_1));
    }

    void peerSends(String text) {
        embedded.writeInbound(bytes(text));
    }

    /** Writes the messages, and strings as buffers. */
    void write(Object... messages) {
        embedded.writeOutbound(Stream.of(messages)
                .map(each -> each instanceof String text ? bytes(text) : each)
                .toArray());
    }

    /** Returns why the write failed, or null. */
    Throwable refusalOf(Object message) {
        Future<Channel> write = channel.writeWithFuture(message instanceof String text ? bytes(text) : message);
        embedded.runPendingTasks();
        assertTrue(write.isDone());
        return write.cause();
    }

    /** Takes what has reached the peer, less the dates. */
    String sent() {
        return withoutDates(sentWithDates());
    }

    String sentWithDates() {
        var text = new StringBuilder();
        for (Buffer next; (next = embedded.readOutbound(Buffer.class)) != null; next.release()) {
            text.append(next.toString(ISO_8859_1));
        }
        return text.toString();
    }

    /** Takes what has reached the application, as {@link #describe} gives it. */
    String delivered() {
        var messages = new ArrayList<Object>();
        for (Object next; (next = embedded.readInbound(Object.class)) != null; ) {
            messages.add(next);
        }
        String description = describe(messages);
        messages.forEach(ReferenceCounted::releaseIfCounted);
        return description;
    }

    void pass(long seconds) {
        embedded.advanceTime(Duration.ofSeconds(seconds));
    }

    void drain() {
        channel.pipeline().fireUserEventTriggered(ChannelEvent.DRAIN);
        embedded.runPendingTasks();
    }

    /** Checks that the channel closed after one error with this status. */
    HttpException assertFailed(int status) {
        assertEquals(1, errors.size(), errors::toString);
        HttpException error = assertInstanceOf(HttpException.class, errors.removeFirst());
        assertEquals(status, error.status(), error::getMessage);
        assertFalse(channel.isOpen());
        return error;
    }

    /** As {@link #assertFailed}, where the client was told so, and nothing else. */
    void assertRefused(int status) {
        String reason = assertFailed(status).getMessage();
        String answer = sent();
        assertTrue(answer.startsWith("HTTP/1.1 " + status + " "), answer);
        assertTrue(answer.endsWith("Connection: close\r\n\r\n" + reason + "\n"), answer);
        assertTrue(embedded.isOutputEnded());
    }

    @Override
    public void close() {
        List<Throwable> unexpected = List.copyOf(errors);
        embedded.close();
        assertEquals(List.of(), unexpected);
    }

    private static String fieldsOf(HttpHeaders fields) {
        var text = new StringBuilder();
        fields.forEach(
                (name, value) -> text.append(" ").append(name).append("=").append(value));
        return text.toString();
    }
}
