package io.reactor.examples;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The example against Redis's own clients. */
@DisabledOnOs(OS.WINDOWS)
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RespTest {
    @TempDir
    static Path folder;

    private static Example example;
    private static Example.Listening server;

    @BeforeAll
    @Timeout(600)
    static void start() throws Exception {
        try (var build = Example.start("", "--help")) {
            assertEquals(0, build.awaitExit().status());
        }
        example = Example.start("", "resp --port 0 --threads 2 --drain-millis 600000");
        server = example.awaitListening();
    }

    @AfterAll
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    static void anIdleClientDoesNotHoldUpTheStopAndNothingWasLogged() throws Exception {
        try (Example stopping = example) {
            try (Socket idle = server.connect()) {
                exchange(idle, "PING\r\n", "+PONG\r\n");
                stopping.terminate();
                assertEquals(-1, idle.getInputStream().read());
            }
            assertEquals("", stopping.awaitExit().output());
        }
    }

    @Test
    void redisCliHoldsAConversation() throws Exception {
        String typed = "set drink \"green tea\"\nmget drink food\nincr drink\nlpush a b\ndel drink food\n";
        assertEquals("""
                OK
                1) "green tea"
                2) (nil)
                (error) ERR value is not an integer or out of range
                (error) ERR unknown command 'lpush'
                (integer) 1
                """, new String(redisCli("--no-raw", typed.getBytes(US_ASCII)), US_ASCII));
    }

    @Test
    void anyBytesSurvive() throws Exception {
        byte[] value = new byte[300_000];
        new Random(1).nextBytes(value);
        assertArrayEquals("OK\n".getBytes(US_ASCII), redisCli("-x set blob", value));
        byte[] printed = redisCli("--raw get blob", new byte[0]);
        assertArrayEquals(value, Arrays.copyOf(printed, printed.length - "\n".length()));
    }

    @Test
    void redisCliPipesCommandsInBulk() throws Exception {
        String report =
                new String(redisCli("--pipe", "INCR piped\r\n".repeat(2000).getBytes(US_ASCII)), US_ASCII);
        assertTrue(report.endsWith("errors: 0, replies: 2000\n"), report);
        assertEquals("2000\n", valueOf("piped"));
    }

    @Test
    void redisBenchmarkPipelinesWithNoWarningAndNoLostUpdate() throws Exception {
        String report = Programs.run(
                folder, "redis-benchmark -p " + server.port() + " -n 1600 -c 4 -P 16 -t ping,set,get,incr,mset --csv");
        assertEquals(
                List.of("test", "PING_INLINE", "PING_MBULK", "SET", "GET", "INCR", "MSET (10 keys)"),
                report.lines()
                        .map(row -> row.replaceFirst("^\"(.*?)\".*", "$1"))
                        .toList());
        // It may send a last batch on each connection beyond the number asked for.
        long increments = Long.parseLong(valueOf("counter:__rand_int__").strip());
        assertTrue(increments >= 1600 && increments % 16 == 0, "Increments: " + increments);
    }

    @Test
    void oneWriteCanAskForMoreThanAConnectionMayQueue() throws Exception {
        String value = "v".repeat(1 << 20);
        String bulk = "$" + value.length() + "\r\n" + value + "\r\n";
        try (Socket socket = server.connect()) {
            exchange(socket, "*3\r\n$3\r\nSET\r\n$5\r\nlarge\r\n" + bulk, "+OK\r\n");
            socket.getOutputStream().write("GET large\r\n".repeat(100).getBytes(US_ASCII));
            socket.shutdownOutput();
            assertEquals(100L * bulk.length(), socket.getInputStream().transferTo(OutputStream.nullOutputStream()));
        }
    }

    private static void exchange(Socket socket, String request, String reply) throws IOException {
        socket.getOutputStream().write(request.getBytes(US_ASCII));
        assertEquals(reply, new String(socket.getInputStream().readNBytes(reply.length()), US_ASCII));
    }

    private static String valueOf(String key) throws Exception {
        return new String(redisCli("get " + key, new byte[0]), US_ASCII);
    }

    private static byte[] redisCli(String arguments, byte[] input) throws Exception {
        Process process = Programs.start(folder, "redis-cli -p " + server.port() + " " + arguments);
        try {
            try (var typing = process.getOutputStream()) {
                typing.write(input);
            }
            byte[] output = process.getInputStream().readAllBytes();
            assertEquals(0, process.waitFor(), () -> new String(output, US_ASCII));
            return output;
        } finally {
            process.destroyForcibly();
        }
    }
}
