package io.reactor.codec;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.Buffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DelimitedFramesTest extends CodecFixture {
    // Neighbours, and a high bit, trouble a search that takes eight bytes at a time.
    private static final String ALPHABET = hex("00 01 80");

    private static DelimitedFrames frames(int limit, List<String> delimiters) {
        return DelimitedFrames.of(
                limit, delimiters.stream().map(CodecFixture::bytes).toArray(byte[][]::new));
    }

    @Test
    void linesEndInLfOrCrlf() {
        assertEquals(List.of("a", "b", "", "c\rd\r"), verifiedFrames(DelimitedFrames::lines, "a\nb\r\n\nc\rd\r\r\n"));
    }

    @Test
    void aCrlfAcrossReadsMakesNoEmptyFrameAndNoDelay() {
        install(frames(9, List.of("\r", "\n", "\r\n")));
        receive("a\r");
        assertSeen("a");
        receive("\nb\r", "\r");
        embedded.endInput();
        assertSeen("b", "", END);
    }

    @Test
    void theLimitLeavesOutTheDelimiterAndDoesNotWaitForOne() {
        install(DelimitedFrames.lines(3));
        receive("abc\r", "\n", "abcd");
        assertSeen("abc", "FrameTooLongException");
        assertErrorSays("limit of 3 bytes");
    }

    @Test
    void searchedInputIsNotSearchedAgain() {
        byte[] memory = bytes("abcdefgh");
        install(DelimitedFrames.lines());
        embedded.writeInbound(Buffer.wrap(memory));
        // Only a second search could find this.
        memory[1] = '\n';
        receive("i\n");
        assertSeen("a\ncdefghi");
    }

    @Test
    void randomInputsAgreeWithAModel() {
        var random = new Random(1);
        for (int round = 0; round < 250; round++) {
            List<String> delimiters = randomDelimiters(random);
            int limit = 1 + random.nextInt(20);
            String input = randomText(random, ALPHABET + "x".repeat(random.nextInt(8)), random.nextInt(30))
                    + (random.nextBoolean() ? delimiters.getLast() : "");
            assertEquals(
                    model(input, limit, delimiters),
                    verifiedFrames(() -> frames(limit, delimiters), input),
                    "round " + round);
        }
    }

    @Test
    void whateverIsAcceptedForWritingIsReadBackAsItWas() {
        var random = new Random(2);
        int total = 0;
        for (int round = 0; round < 500; round++) {
            List<String> delimiters = randomDelimiters(random);
            pipeline.addLast("frames", frames(9, delimiters));
            var accepted = new ArrayList<String>();
            for (int i = 0; i < 10; i++) {
                String body = randomText(random, ALPHABET + "x", random.nextInt(4));
                if (channel.writeWithFuture(buffer(body)).cause() == null) {
                    accepted.add(body);
                }
            }
            pipeline.remove("frames");
            assertEquals(accepted, model(sent(), 9, delimiters), "round " + round);
            total += accepted.size();
        }
        assertTrue(total > 2500, total + " accepted");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 5000})
    void aLineCannotSmuggleInAnother(int length) {
        install(DelimitedFrames.lines());
        String line = "x".repeat(length);
        assertInstanceOf(
                CodecException.class,
                channel.writeWithFuture(buffer(line + "\nb")).cause());
        assertInstanceOf(
                CodecException.class,
                channel.writeWithFuture(buffer(line + "\r")).cause());
        embedded.writeOutbound(buffer("\r" + line), buffer(""));
        assertEquals("\r" + line + "\n\n", sent());
    }

    @Test
    void delimitersMustExistAndNotBeEmpty() {
        assertThrows(IllegalArgumentException.class, () -> frames(1, List.of()));
        assertThrows(IllegalArgumentException.class, () -> frames(1, List.of("a", "")));
    }

    private static List<String> model(String input, int limit, List<String> delimiters) {
        var frames = new ArrayList<String>();
        int start = 0;
        int at = 0;
        while (at < input.length() && at - start <= limit) {
            String rest = input.substring(at);
            int matched = delimiters.stream()
                    .filter(rest::startsWith)
                    .mapToInt(String::length)
                    .max()
                    .orElse(0);
            if (matched > 0) {
                frames.add(input.substring(start, at));
                start = at + matched;
            }
            at += Math.max(matched, 1);
        }
        if (at > start) {
            frames.add(at - start > limit ? "FrameTooLongException" : "CodecException");
        }
        return frames;
    }

    private static List<String> randomDelimiters(Random random) {
        return Stream.generate(() -> randomText(random, ALPHABET, 1 + random.nextInt(4)))
                .limit(1 + random.nextLong(3))
                .toList();
    }

    private static String randomText(Random random, String alphabet, int length) {
        return random.ints(length, 0, alphabet.length())
                .mapToObj(i -> alphabet.substring(i, i + 1))
                .collect(Collectors.joining());
    }
}
