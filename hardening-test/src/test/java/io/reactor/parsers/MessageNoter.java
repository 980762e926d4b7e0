package io.reactor.parsers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.reactor.buffer.Buffer;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.TypedHandler;
import io.reactor.http.HttpEnd;
import io.reactor.http.HttpHeaders;
import io.reactor.http.HttpMessage;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Puts each HTTP message in a transcript once it has ended, whether it came whole or in pieces. */
final class MessageNoter extends TypedHandler<Object> {
    private final Transcript transcript;
    private final Supplier<Object[]> reply;
    private final StringBuilder body = new StringBuilder();
    private String start;
    private HttpHeaders headers;

    /** The reply is written after each message that is not an interim one. */
    MessageNoter(Transcript transcript, Supplier<Object[]> reply) {
        super(Object.class);
        this.transcript = transcript;
        this.reply = reply;
    }

    @Override
    protected void messageReceived(ChannelHandlerContext ctx, Object message) {
        switch (message) {
            case HttpResponse response when response.isInterim() -> {}
            case HttpMessage head -> begin(ctx, head);
            case Buffer piece -> body.append(piece.toString(ISO_8859_1));
            default -> end(ctx, ((HttpEnd) message).trailers());
        }
    }

    private void begin(ChannelHandlerContext ctx, HttpMessage head) {
        start = head instanceof HttpRequest request
                ? request.method() + " " + request.target()
                : Integer.toString(((HttpResponse) head).status());
        headers = head.removeHopByHopHeaders().headers();
        body.setLength(0);
        if (!head.isStreamed()) {
            body.append(head.body().toString(ISO_8859_1));
            end(ctx, head.trailers());
        }
    }

    private void end(ChannelHandlerContext ctx, HttpHeaders trailers) {
        transcript.messages.add(Content.describe(start, headers, body, trailers));
        Stream.of(reply.get()).forEach(ctx::write);
    }
}
