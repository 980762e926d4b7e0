package io.reactor.parsers;

import static io.reactor.parsers.Bytes.ascii;

import io.reactor.buffer.Buffer;
import io.reactor.http.StreamResetException;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

class Http2ClientTest extends HttpContract {
    private static final int STREAMS = 3;
    private static final String OK = "\u0088";

    @Override
    protected Arbitrary<Sample<Mode>> samples() {
        return Combinators.combine(Mode.roomy(), Exchanges.responses(), Arbitraries.longs())
                .as((mode, responses, seed) -> {
                    byte[] requests =
                            Http2ServerTest.encode(responses.stream().map(_ -> new Object[] {Exchanges.get()}));
                    return new Sample<>(
                            mode,
                            Http2Frames.embellish(Exchanges.serve(requests, responses), seed),
                            responses.stream()
                                    .map(Exchanges.Response::describe)
                                    .sorted()
                                    .toList());
                });
    }

    @Override
    protected Outcome parse(Mode mode, Feed feed) {
        var transcript =
                new Transcript(error -> error instanceof StreamResetException || Http1ClientTest.isDocumented(error));
        Outcome outcome = transcript.run(
                client -> {
                    // Until these settings, the client opens only one stream.
                    client.writeInbound(Buffer.wrap(ascii(Http2Frames.SETTINGS)));
                    for (int i = 0; i < STREAMS; i++) {
                        var noter = new MessageNoter(transcript, () -> new Object[0]);
                        Http2ServerTest.send(client, new Object[] {Exchanges.get()}, noter, transcript.errorTaker());
                    }
                    feed.sendTo(client);
                },
                mode.client()
                        .maxConcurrentStreams(STREAMS)
                        .http2PriorKnowledge(true)
                        .buildMultiplexed());
        // A server's streams take turns, so they end in any order.
        outcome.messages().sort(null);
        return outcome;
    }

    @Override
    protected List<Shape<Mode>> shapes() {
        return Http2Frames.shapes(Http2Frames.SETTINGS, OK);
    }
}
