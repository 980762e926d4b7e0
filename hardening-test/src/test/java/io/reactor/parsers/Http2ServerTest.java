package io.reactor.parsers;

import static io.reactor.parsers.Bytes.ascii;
import static io.reactor.parsers.Http2Frames.END_HEADERS;
import static io.reactor.parsers.Http2Frames.END_STREAM;
import static io.reactor.parsers.Http2Frames.HEADERS;
import static io.reactor.parsers.Http2Frames.frame;

import io.reactor.buffer.Buffer;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.testing.EmbeddedChannel;
import io.reactor.http.HttpClientCodec;
import io.reactor.http.HttpException;
import io.reactor.http.StreamResetException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

class Http2ServerTest extends HttpContract {
    private static final String START = Http2Frames.PREFACE + Http2Frames.SETTINGS;

    /** POST, http, / and the authority a. */
    private static final String POST = "\u0083\u0086\u0084\1\1a";

    @Override
    protected Arbitrary<Sample<Mode>> samples() {
        Arbitrary<Sample<Mode>> ours = Combinators.combine(Mode.roomy(), Exchanges.requests(), Arbitraries.longs())
                .as((mode, requests, seed) -> new Sample<>(
                        mode,
                        Http2Frames.embellish(encode(requests.stream().map(Exchanges.Request::messages)), seed),
                        requests.stream().map(Exchanges.Request::describe).toList()));
        String connect = "\2\7CONNECT\1\13localhost:1\17\42\12Basic YTpi";
        String reset = frame(3, 0, 1, "\0\0\0\10");
        String goAway = frame(7, 0, 0, "\0".repeat(8));
        Arbitrary<Sample<Mode>> others = Arbitraries.of(
                new Sample<>(Mode.WHOLE, ascii(START + frame(HEADERS, END_HEADERS, 1, connect)), List.of()),
                written(START + frame(HEADERS, END_HEADERS | END_STREAM, 1, POST) + reset + goAway, "POST /", ""));
        return Arbitraries.oneOf(ours, ours, ours, others);
    }

    @Override
    protected Outcome parse(Mode mode, Feed feed) {
        var transcript =
                new Transcript(error -> error instanceof StreamResetException || error instanceof HttpException);
        return transcript.run(feed, mode.server().build(Exchanges.answering(transcript)));
    }

    @Override
    protected List<Shape<Mode>> shapes() {
        var shapes = new ArrayList<>(Http2Frames.shapes(START, POST));
        shapes.add(shape(
                "many streams",
                Mode.WHOLE,
                size -> START
                        + IntStream.range(0, size / 200)
                                .mapToObj(i -> frame(HEADERS, END_HEADERS | END_STREAM, 2 * i + 1, POST))
                                .collect(Collectors.joining())));
        return shapes;
    }

    /** Returns what our client sends for these requests. */
    static byte[] encode(Stream<Object[]> requests) {
        var ignored = new Transcript(_ -> true);
        ChannelHandler codec =
                HttpClientCodec.builder().http2PriorKnowledge(true).buildMultiplexed();
        try (var client = new EmbeddedChannel(codec)) {
            client.writeInbound(Buffer.wrap(ascii(Http2Frames.SETTINGS)));
            requests.forEach(request -> send(client, request, ignored.errorTaker()));
            return Bytes.sentBy(client);
        }
    }

    static void send(EmbeddedChannel client, Object[] request, ChannelHandler... handlers) {
        HttpClientCodec.openStream(client.channel(), stream -> stream.addLast(handlers))
                .addListener(opened -> {
                    if (opened.isSuccess()) {
                        Stream.of(request).forEach(opened.resultNow()::write);
                    }
                });
        client.runPendingTasks();
    }
}
