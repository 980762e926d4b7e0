package io.reactor.parsers;

import static io.reactor.parsers.Bytes.ascii;
import static io.reactor.parsers.Bytes.repeated;

import io.reactor.http.HttpException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

class Http1ClientTest extends HttpContract {
    private static final String OK = "HTTP/1.1 200 OK\r\n";
    private static final String REQUEST = "GET / HTTP/1.1\r\nHost: a\r\nAccept-Encoding: gzip\r\n\r\n";

    @Override
    protected Arbitrary<Sample<Mode>> samples() {
        Arbitrary<Sample<Mode>> ours = Combinators.combine(Mode.roomy(), Exchanges.responses())
                .as((mode, responses) -> new Sample<>(
                        mode,
                        Exchanges.serve(ascii(REQUEST.repeat(responses.size())), responses),
                        responses.stream().map(Exchanges.Response::describe).toList()));
        Arbitrary<Sample<Mode>> others = Arbitraries.of(
                written("HTTP/1.0 200\r\nDate: a\r\n\tb\r\n\r\nuntil the end", "200", "until the end"),
                written("HTTP/1.1 103 Early\r\n\r\nHTTP/1.1 304 \r\nTransfer-Encoding: chunked\r\n\r\n", "304", ""),
                written(OK + "Content-Encoding: deflate\r\n\r\nx\u009cK\4\0\0b\0b", "200", "a"));
        return Arbitraries.oneOf(ours, ours, ours, others);
    }

    @Override
    protected Outcome parse(Mode mode, Feed feed) {
        var transcript = new Transcript(Http1ClientTest::isDocumented);
        return transcript.run(
                client -> {
                    // One more request than there can be responses: what nobody asked for is not parsed.
                    int requests = Bytes.text(feed.bytes()).split("HTTP/1", -1).length;
                    IntStream.range(0, requests).forEach(_ -> client.writeOutbound(Exchanges.get()));
                    feed.sendTo(client);
                },
                mode.client().buildHttp1(),
                new MessageNoter(transcript, () -> new Object[0]));
    }

    @Override
    protected List<Shape<Mode>> shapes() {
        var shapes = new ArrayList<>(shapesAfter(OK));
        shapes.add(shape("a long reason", Mode.WHOLE, size -> "HTTP/1.1 200 " + "a".repeat(size) + "\r\n\r\n"));
        shapes.add(shape("folded lines", Mode.WHOLE, size -> OK + "a: b\r\n" + repeated(" \r\n c\r\n", size) + "\r\n"));
        shapes.add(
                shape("interim responses", Mode.WHOLE, size -> repeated("HTTP/1.1 103\r\n\r\n", size) + OK + "\r\n"));
        shapes.add(shape("a body without a length", Mode.WHOLE, size -> OK + "\r\n" + "a".repeat(size)));
        return shapes;
    }

    static boolean isDocumented(Throwable error) {
        return error instanceof HttpException refusal && Set.of(502, 504).contains(refusal.status());
    }
}
