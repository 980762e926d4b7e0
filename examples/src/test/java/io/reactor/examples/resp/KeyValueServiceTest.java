package io.reactor.examples.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.Buffer;
import io.reactor.channel.testing.EmbeddedChannel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeyValueServiceTest {
    private static final String NO_INTEGER = "-ERR value is not an integer or out of range\r\n";

    private KeyValueService service = new KeyValueService(1 << 20);

    /** A semicolon stands for CRLF. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ping;ping hi;echo hi;                        | +PONG;$2;hi;$2;hi;
            get a;set a 1;GET a;get A;                   | $-1;+OK;$1;1;$-1;
            mset a 1 b 2 a 3;mget a c b;dbsize;          | +OK;*3;$1;3;$-1;$1;2;:2;
            incr n;incrby n -5;decr n;get n;             | :1;:-4;:-5;$2;-5;
            set a 1;exists a a b;del a a b;exists a;     | +OK;:2;:1;:0;
            config get appendonly;config get other;      | *2;$10;appendonly;$2;no;*0;
            """)
    void itAnswersInOrder(String commands, String replies) {
        assertEquals(replies.replace(";", "\r\n"), stayingOpen(commands.replace(";", "\r\n")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ping a b",
                "echo",
                "get",
                "mget",
                "set a",
                "set a 1 ex 5",
                "mset",
                "mset a 1 b",
                "incr",
                "decr",
                "incrby a",
                "del",
                "exists",
                "dbsize a",
                "config"
            })
    void theArgumentsAreCounted(String command) {
        assertEquals("-ERR wrong number of arguments\r\n:0\r\n", stayingOpen(command + "\ndbsize\n"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"tea", "''", "+1", "01", "9223372036854775807", "-92233720368547758080"})
    void onlyAnIntegerWithRoomIsIncremented(String value) {
        assertEquals("+OK\r\n" + NO_INTEGER, stayingOpen("set n " + value + "\nincr n\n"));
    }

    @Test
    void aQuotedNameIsCutAndStaysOneLine() {
        assertEquals("-ERR unknown command 'a  +ok'\r\n", stayingOpen("\"a\\r\\n+OK\"\n"));
        assertEquals("-ERR unknown command '" + "x".repeat(64) + "'\r\n", stayingOpen("x".repeat(1000) + "\n"));
    }

    @Test
    void aFullStoreRefusesAllOfAWriteUntilRoomIsMade() {
        service = new KeyValueService(2 * (Store.ENTRY_OVERHEAD_BYTES + 2));
        String full = "-OOM the store is full\r\n";
        assertEquals("+OK\r\n" + full + ":1\r\n", stayingOpen("set a 1\nmset b 2 c 3\ndbsize\n"));
        assertEquals("+OK\r\n+OK\r\n" + full, stayingOpen("set b 2\nset b 9\nincr b\n"));
        assertEquals(":1\r\n:10\r\n", stayingOpen("del a\nincr b\n"));
    }

    @Test
    void aSmallRequestCannotAskForAHugeReply() {
        assertEquals(
                "+OK\r\n-ERR a reply of 20000000 bytes is too long\r\n",
                stayingOpen("set a " + "v".repeat(20_000) + "\nmget" + " a".repeat(1000) + "\n"));
    }

    @Test
    void anInlineCommandMayFillItsLimitAndNoMore() {
        String longest = "ping" + " ".repeat(CommandDecoder.MAX_INLINE_BYTES - "ping\n".length()) + "\n";
        assertEquals("+PONG\r\n", stayingOpen(longest));
        assertEquals("-ERR Protocol error: An inline command is longer than 65536 bytes\r\n", closing(" " + longest));
    }

    @Test
    void nothingRunsAfterQuitAnErrorOrABrowsersRequest() {
        assertEquals("+OK\r\n", closing("quit\nset a 1\n"));
        assertEquals("-ERR Protocol error: Expected '*', digits and CRLF\r\n", closing("*x\r\nset a 1\n"));
        assertEquals("", closing("POST / HTTP/1.1\r\nHost: localhost\r\n\r\nset a 1\n"));
        assertEquals(":0\r\n", stayingOpen("dbsize\n"));
    }

    private String stayingOpen(String input) {
        Outcome outcome = send(input);
        assertFalse(outcome.closed, outcome.output);
        return outcome.output;
    }

    private String closing(String input) {
        Outcome outcome = send(input);
        assertTrue(outcome.closed, outcome.output);
        return outcome.output;
    }

    private Outcome send(String input) {
        try (var embedded = new EmbeddedChannel()) {
            service.serve(embedded.channel().pipeline());
            embedded.writeInbound(embedded.allocator().copyOf(input, ISO_8859_1));
            var output = new StringBuilder();
            for (Buffer bytes; (bytes = embedded.readOutbound(Buffer.class)) != null; bytes.release()) {
                output.append(bytes.toString(ISO_8859_1));
            }
            return new Outcome(output.toString(), embedded.isOutputEnded());
        }
    }

    private record Outcome(String output, boolean closed) {}
}
