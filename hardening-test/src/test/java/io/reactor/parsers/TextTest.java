package io.reactor.parsers;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.reactor.channel.ChannelHandler;
import io.reactor.codec.CodecException;
import io.reactor.codec.Strings;
import java.nio.charset.Charset;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

class TextTest extends ParserContract<Charset> {
    @Override
    protected List<Charset> setups() {
        return List.of(UTF_8, UTF_16, Charset.forName("GB18030"));
    }

    @Override
    protected Arbitrary<Sample<Charset>> samples() {
        return Combinators.combine(
                        Arbitraries.of(setups()), Bytes.unicode().list().ofMaxSize(4))
                .as((charset, texts) -> new Sample<>(
                        charset,
                        Bytes.encode(Strings.stream(charset), texts.stream()),
                        List.of(String.join("", texts))));
    }

    @Override
    protected Outcome parse(Charset charset, Feed feed) {
        var transcript = new Transcript(CodecException.class::isInstance);
        var text = new StringBuilder();
        Outcome outcome = transcript.run(
                feed, Strings.stream(charset), ChannelHandler.onRead(String.class, (_, piece) -> text.append(piece)));
        return new Outcome(List.of(text.toString()), outcome.refusal(), outcome.isClean());
    }

    @Override
    protected List<Shape<Charset>> shapes() {
        return List.of(new Shape<>(
                "wide characters", UTF_8, size -> "\u20ac".repeat(size / 3).getBytes(UTF_8)));
    }
}
