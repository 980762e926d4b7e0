package io.reactor.parsers;

import static io.reactor.parsers.Bytes.ascii;
import static io.reactor.parsers.Bytes.repeated;

import io.reactor.channel.testing.EmbeddedChannel;
import io.reactor.http.HttpClientCodec;
import io.reactor.http.HttpException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

class Http1ServerTest extends HttpContract {
    private static final String POST = "POST / HTTP/1.1\r\nHost: a\r\n";

    @Override
    protected Arbitrary<Sample<Mode>> samples() {
        Arbitrary<Sample<Mode>> ours = Combinators.combine(Mode.roomy(), Exchanges.requests())
                .as((mode, requests) -> new Sample<>(
                        mode,
                        encode(requests),
                        requests.stream().map(Exchanges.Request::describe).toList()));
        Arbitrary<Sample<Mode>> others = Arbitraries.of(
                written(
                        POST + "Transfer-Encoding: chunked\r\n\r\n2 ; a = \"\\\"\";b=c\r\nhi\r\n0\r\n\r\n",
                        "POST /",
                        "hi"),
                written("\r\nGET http://a:1/b?c HTTP/1.0\r\nConnection: keep-alive\r\n\r\n", "GET http://a:1/b?c", ""),
                written("OPTIONS * HTTP/1.1\r\nHost: [::1]:80\r\nConnection: close\r\n\r\n", "OPTIONS *", ""),
                written(POST + "Accept-Encoding: gzip;q=0.5, *;q=0\r\nContent-Length: 1\r\n\r\na", "POST /", "a"),
                new Sample<>(
                        Mode.WHOLE,
                        ascii(POST + "Expect: 100-continue\r\nContent-Length: 1\r\n\r\na"),
                        List.of(Content.describe(
                                "POST /", List.of(new Content.Field("Expect", "100-continue")), "a", List.of()))),
                new Sample<>(
                        Mode.WHOLE,
                        ascii("CONNECT localhost:1 HTTP/1.1\r\nHost: a\r\nProxy-Authorization: Basic YTpi\r\n\r\n"),
                        List.of()));
        return Arbitraries.oneOf(ours, ours, others);
    }

    @Override
    protected Outcome parse(Mode mode, Feed feed) {
        var transcript = new Transcript(error -> error instanceof HttpException refusal
                && Set.of(400, 408, 413, 414, 417, 431, 501, 505).contains(refusal.status()));
        return transcript.run(feed, mode.server().build(Exchanges.answering(transcript)));
    }

    @Override
    protected List<Shape<Mode>> shapes() {
        var shapes = new ArrayList<>(shapesAfter(POST));
        shapes.add(shape("a long target", Mode.WHOLE, size -> "GET /" + "a".repeat(size) + " HTTP/1.0\r\n\r\n"));
        shapes.add(shape(
                "many codings",
                Mode.STREAMED,
                size -> POST + "Accept-Encoding: " + repeated("a;q=1,", size) + "\r\n\r\n"));
        return shapes;
    }

    private static byte[] encode(List<Exchanges.Request> requests) {
        try (var client = new EmbeddedChannel(HttpClientCodec.http1(), new Transcript(_ -> true).errorTaker())) {
            requests.forEach(request -> client.writeOutbound(request.messages()));
            return Bytes.sentBy(client);
        }
    }
}
