package io.reactor.examples.resp;

import static io.reactor.examples.resp.CommandDecoder.MAX_COMMAND_BYTES;
import static io.reactor.examples.resp.CommandDecoder.MAX_WORDS;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.reactor.buffer.Buffer;
import io.reactor.channel.testing.EmbeddedChannel;
import io.reactor.codec.CodecException;
import io.reactor.codec.DecoderVerifier;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class CommandDecoderTest {
    @Test
    void bothFormsGiveTheSameHoweverTheyAreSplit() {
        String array = "*3\r\n$3\r\nSET\r\n$0\r\n\r\n$4\r\n\r\n\0\377\r\n";
        String empty = "*0\r\n\r\n \n";
        String inline = " Set\t'' \"\\r\\n\\x00\\xfF\"\r\n";
        var result = verify(array + empty + inline + "echo 'it\\'s \\n' a\"b\n");
        var set = new Command("set", List.of("", "\r\n\0\377"));
        assertEquals(List.of(set, set, new Command("echo", List.of("it's \\n", "a\"b"))), result.messages());
        assertNull(result.error());
    }

    static List<Arguments> faults() {
        String badCount = "Expected '*', digits and CRLF";
        String badLength = "Expected '$', digits and CRLF";
        return List.of(
                arguments("*\r\n", badCount),
                arguments("*-1\r\n", badCount),
                arguments("*11\n", badCount),
                arguments("*" + "9".repeat(20), badCount),
                arguments("*1\r\n:1\r\n", badLength),
                arguments("*1\r\n\n", badLength),
                arguments("*1\r\n$1x\r\n", badLength),
                arguments("*1\r\n$1\r\nabc", "Expected CRLF after a word of 1 bytes"),
                arguments("*" + (MAX_WORDS + 1) + "\r\n", "A command has more than 65536 words"),
                arguments("*1\r\n$" + MAX_COMMAND_BYTES + "\r\n", "A command is longer than 16777216 bytes"),
                arguments("*1\r\n$4294967297\r\n", "A command is longer than 16777216 bytes"),
                arguments("*2\r\n$1\r\na\r\n", "The input ended 11 bytes into an unfinished message"),
                arguments("echo \"a\n", "A quote is not closed"),
                arguments("echo 'a'b\n", "Expected a blank after a closing quote"),
                arguments("echo \"\\x4g\"\n", "Expected two hexadecimal digits after \\x"));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void aFaultIsNamedAfterTheCommandsBeforeIt(String input, String message) {
        var result = verify("ping\n" + input);
        assertEquals(List.of(new Command("ping", List.of())), result.messages());
        assertEquals(
                message, assertInstanceOf(CodecException.class, result.error()).getMessage());
    }

    /** Checking from the start for each piece would take ten billion steps. */
    @Test
    @Timeout(60)
    void theMostWordsCanArriveInTinyPieces() {
        String input = "*" + MAX_WORDS + "\r\n" + "$1\r\nx\r\n".repeat(MAX_WORDS);
        try (var embedded = new EmbeddedChannel(new CommandDecoder())) {
            for (int i = 0; i < input.length(); i += 2) {
                embedded.writeInbound(Buffer.wrap(input.substring(i, i + 2).getBytes(ISO_8859_1)));
            }
            assertEquals(
                    Collections.nCopies(MAX_WORDS - 1, "x"),
                    requireNonNull(embedded.readInbound(Command.class)).arguments());
        }
    }

    private static DecoderVerifier.Result<List<Object>> verify(String input) {
        return DecoderVerifier.verify(CommandDecoder::new, input.getBytes(ISO_8859_1));
    }
}
