package io.reactor.parsers;

import static io.reactor.parsers.Bytes.ascii;
import static io.reactor.parsers.Bytes.repeated;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.reactor.buffer.Buffer;
import io.reactor.channel.ChannelHandler;
import io.reactor.http.HttpException;
import io.reactor.http.HttpHeaders;
import io.reactor.http.rtsp.InterleavedFrame;
import io.reactor.http.rtsp.RtspCodec;
import io.reactor.http.rtsp.RtspMessage;
import io.reactor.http.rtsp.RtspRequest;
import io.reactor.http.rtsp.RtspResponse;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

class RtspTest extends ParserContract<Mode> {
    private static final String PLAY = "PLAY * RTSP/1.0\r\nCSeq: 1\r\n";

    @Override
    protected List<Mode> setups() {
        return List.of(Mode.WHOLE, Mode.TIGHT);
    }

    @Override
    protected Arbitrary<Sample<Mode>> samples() {
        Arbitrary<Supplier<Object>> requests = Combinators.combine(Content.tokens(), Content.targets(), Content.any())
                .as((method, target, content) -> () -> fill(request(method, target), content));
        Arbitrary<Supplier<Object>> responses = Combinators.combine(Arbitraries.of(200, 454, 551), Content.any())
                .as((status, content) -> () -> fill(RtspResponse.to(request("PLAY", "*"), status), content));
        Arbitrary<Supplier<Object>> frames = Combinators.combine(
                        Arbitraries.integers().between(0, 255), Bytes.upTo(0xffff))
                .as((channel, packet) -> () -> InterleavedFrame.of(channel, Buffer.wrap(ascii(packet))));
        return Arbitraries.oneOf(requests, responses, frames)
                .list()
                .ofMaxSize(5)
                .map(makers -> {
                    List<Object> messages = makers.stream().map(Supplier::get).toList();
                    List<String> expected =
                            messages.stream().map(RtspTest::describe).toList();
                    return new Sample<>(Mode.WHOLE, Bytes.encode(RtspCodec.create(), messages.stream()), expected);
                });
    }

    @Override
    protected Outcome parse(Mode mode, Feed feed) {
        var transcript = new Transcript(error -> error instanceof HttpException refusal
                && Set.of(400, 413, 414, 431, 505).contains(refusal.status()));
        var codec = RtspCodec.builder()
                .maxHeadBytes(mode.limit(100))
                .maxHeaders(mode.limit(3))
                .maxBodyBytes(mode.limit(20));
        return transcript.run(feed, codec.build(), ChannelHandler.onRead((ctx, message) -> {
            transcript.messages.add(describe(message));
            if (message instanceof RtspRequest request) {
                ctx.write(RtspResponse.to(request, 200).header("Content-Base", request.path()));
            }
        }));
    }

    @Override
    protected List<Shape<Mode>> shapes() {
        return List.of(
                HttpContract.shape("a long value", Mode.WHOLE, size -> PLAY + "a: " + "b".repeat(size) + "\r\n\r\n"),
                HttpContract.shape(
                        "many sessions", Mode.WHOLE, size -> PLAY + repeated("Session: a\r\n", size) + "\r\n"),
                HttpContract.shape(
                        "a body", Mode.WHOLE, size -> PLAY + "Content-Length: " + size + "\r\n\r\n" + "a".repeat(size)),
                HttpContract.shape("many requests", Mode.WHOLE, size -> repeated(PLAY + "\r\n", size)),
                HttpContract.shape("many frames", Mode.WHOLE, size -> repeated("$\0\0\4abcd", size)),
                new Shape<>(
                        "a long frame",
                        Mode.WHOLE,
                        size -> Bytes.encode(
                                RtspCodec.create(),
                                Stream.of(InterleavedFrame.of(0, Buffer.wrap(new byte[size / 4]))))));
    }

    private static RtspRequest request(String method, String target) {
        return RtspRequest.of(method, target).header("CSeq", "7");
    }

    private static RtspMessage fill(RtspMessage message, Content content) {
        content.headers().forEach(field -> message.headers().add(field.name(), field.value()));
        return message.body("application/sdp", ascii(String.join("", content.pieces())));
    }

    private static String describe(Object message) {
        return message instanceof RtspMessage whole
                ? Content.describe(whole.toString(), whole.headers(), Bytes.text(whole.body()), HttpHeaders.create())
                : message + ((InterleavedFrame) message).content().toString(ISO_8859_1);
    }
}
