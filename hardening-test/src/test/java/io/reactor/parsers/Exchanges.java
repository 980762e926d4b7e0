package io.reactor.parsers;

import io.reactor.buffer.Buffer;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelPipeline;
import io.reactor.channel.testing.EmbeddedChannel;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import io.reactor.http.HttpServerCodec;
import io.reactor.http.tunnel.TunnelServer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Makes valid requests and responses for both versions of HTTP. */
final class Exchanges {
    /** With it, a server that compresses does so. */
    private static final Content.Field PLAIN_TEXT = new Content.Field("Content-Type", "text/plain");

    private Exchanges() {}

    record Request(String method, String target, Content content) {
        Object[] messages() {
            return content.with(HttpRequest.of(method, target).header("Host", "localhost"));
        }

        String describe() {
            return content.describe(method + " " + target);
        }
    }

    record Response(int status, Content content) {
        Object[] messages() {
            // The date is given, so that a seed always makes the same bytes.
            return content.with(HttpResponse.of(status).header("Date", "Fri, 01 Jan 2027 00:00:00 GMT"));
        }

        String describe() {
            return content.describe(Integer.toString(status));
        }
    }

    static Arbitrary<List<Request>> requests() {
        Arbitrary<String> methods = Arbitraries.oneOf(Arbitraries.of("GET", "POST", "HEAD", "PUT"), Content.tokens());
        return Combinators.combine(methods, Content.targets(), Content.any())
                .as(Request::new)
                .list()
                .ofMinSize(1)
                .ofMaxSize(3);
    }

    static Arbitrary<List<Response>> responses() {
        Arbitrary<Content> text =
                Content.any().map(content -> new Content(List.of(PLAIN_TEXT), content.pieces(), content.trailers()));
        return Combinators.combine(Arbitraries.of(200, 206, 301, 404, 599), Arbitraries.oneOf(Content.any(), text))
                .as(Response::new)
                .list()
                .ofMinSize(1)
                .ofMaxSize(3);
    }

    static HttpRequest get() {
        return HttpRequest.get("/").header("Host", "localhost");
    }

    /** Returns what our server sends if it gives these answers to the requests. */
    static byte[] serve(byte[] requests, List<Response> responses) {
        var waiting = new ArrayDeque<>(responses);
        Consumer<ChannelPipeline> answer = exchange -> exchange.addLast(
                ChannelHandler.onRead(HttpRequest.class, (ctx, _) -> {
                    if (!waiting.isEmpty()) {
                        Stream.of(waiting.removeFirst().messages()).forEach(ctx::write);
                    }
                }),
                new Transcript(_ -> true).errorTaker());
        try (var server =
                new EmbeddedChannel(HttpServerCodec.builder().compression(true).build(answer))) {
            server.writeInbound(Buffer.wrap(requests));
            return Bytes.sentBy(server);
        }
    }

    /** Adds a server's handlers: a proxy that allows nothing, and then one that notes and answers each request. */
    static Consumer<ChannelPipeline> answering(Transcript transcript) {
        TunnelServer proxy = TunnelServer.allowing((_, _) -> false).basicAuth((user, _) -> !user.isEmpty());
        return exchange -> exchange.addLast(
                proxy.newHandler(), new MessageNoter(transcript, Exchanges::streamedText), transcript.errorTaker());
    }

    /** A server that compresses must read Accept-Encoding for this. */
    private static Object[] streamedText() {
        return new Response(200, new Content(List.of(PLAIN_TEXT), List.of("o", "k"), List.of())).messages();
    }
}
