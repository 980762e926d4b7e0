package io.reactor.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import io.reactor.buffer.Buffer;
import io.reactor.channel.ChannelHandler;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StringsTest extends CodecFixture {
    private static final String TEXT = "aé€😀\uFFFDz";

    private static DecoderVerifier.Result<String> verifyStream(Charset charset, byte[] input) {
        return DecoderVerifier.verify(
                () -> Strings.stream(charset),
                input,
                parts -> parts.stream().map(String.class::cast).collect(Collectors.joining()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16", "UTF-16LE", "x-UTF-16LE-BOM", "UTF-32", "GB18030"})
    void aStreamIsWrittenAsOneTextAndReadAtEverySplit(Charset charset) {
        install(Strings.stream(charset));
        embedded.writeOutbound(TEXT, "", CharBuffer.wrap(TEXT));
        byte[] wire = bytes(sent());
        assertArrayEquals((TEXT + TEXT).getBytes(charset), wire);
        assertEquals(new DecoderVerifier.Result<>(TEXT + TEXT, null), verifyStream(charset, wire));
    }

    @ParameterizedTest
    @CsvSource({
        "UTF-8, 61ff62",
        "UTF-8, 61c080",
        "UTF-8, 61eda080",
        "UTF-8, 61e282",
        "UTF-16, 0061d83d0062",
        "UTF-16, 006100",
        "US-ASCII, 6180"
    })
    void invalidInputIsAnError(Charset charset, String input) {
        var stream = verifyStream(charset, bytes(hex(input)));
        assertEquals("a", stream.messages());
        assertInstanceOf(CodecException.class, stream.error());

        install(Strings.frames(charset));
        receive(hex(input));
        assertSeen("CodecException");
        assertErrorSays(charset.name());
    }

    @Test
    void aLongReadKeepsItsCharactersWhole() {
        install(Strings.stream(UTF_8));
        String text = "€😀".repeat(30_000);
        embedded.writeInbound(embedded.allocator().copyOf(text, UTF_8));
        assertEquals(text, seen.stream().map(String.class::cast).collect(Collectors.joining()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16"})
    void framesMakeARoundTripAByteAtATime(Charset charset) {
        install(LengthFrames.int32(), Strings.frames(charset));
        embedded.writeOutbound(TEXT, "", CharBuffer.wrap("?"));
        sent().chars().forEach(value -> receive(Character.toString(value)));
        assertSeen(TEXT, "", "?");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7, 8, 9, 16, 21, 1024, 1025})
    void aLineIsRefusedWhereverItHoldsADelimiter(int length) {
        install(DelimitedFrames.lines(), Strings.frames(UTF_8));
        for (int at = 0; at < length; at += at < 24 || at > length - 60 ? 1 : 50) {
            String line = "a".repeat(at) + "\n" + "b".repeat(length - at - 1);
            assertInstanceOf(CodecException.class, channel.writeWithFuture(line).cause());
        }
        embedded.writeOutbound("c".repeat(length));
        assertEquals("c".repeat(length) + "\n", sent());
    }

    @Test
    void aLoneSurrogateIsRefusedWhereverItStandsButAQuestionMarkIsNot() {
        install(Strings.frames(UTF_8));
        for (int at = 0; at <= 20; at++) {
            String text = "a".repeat(at) + "?" + "b".repeat(20 - at);
            assertInstanceOf(
                    CodecException.class,
                    channel.writeWithFuture(text.replace('?', (char) 0xd83d)).cause());
            embedded.writeOutbound(text);
            assertEquals(text, sent());
        }
    }

    @Test
    void aLineMayNotLengthenTheDelimiterBeforeIt() {
        install(DelimitedFrames.of(100, bytes(";"), bytes(";!")), Strings.frames(UTF_8));
        assertInstanceOf(
                CodecException.class, channel.writeWithFuture("!and the rest").cause());
    }

    @Test
    void aHandlerBetweenTheCodecsSeesEachLineAsABuffer() {
        install(
                DelimitedFrames.lines(),
                encoder(Buffer.class, (line, out) -> out.writeByte('>').writeBytes(line)),
                Strings.frames(UTF_8));
        embedded.writeOutbound("a line of text");
        assertEquals(">a line of text\n", sent());
    }

    @ParameterizedTest
    @CsvSource({"UTF-8, d83d, é", "x-UTF-16LE-BOM, dc00, é", "US-ASCII, e9, a", "ISO-2022-JP, e9, 日本"})
    void refusedTextLeavesNoTrace(Charset charset, String badCharacter, String good) {
        for (ChannelHandler codec : List.of(Strings.frames(charset), Strings.stream(charset))) {
            pipeline.addLast(codec);
            String bad = good + (char) Integer.parseInt(badCharacter, 16);
            assertInstanceOf(CodecException.class, channel.writeWithFuture(bad).cause());
            embedded.writeOutbound(good);
            assertEquals(good, new String(bytes(sent()), charset));
            pipeline.remove(codec);
        }
    }
}
