package io.reactor.benchmarks.load;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The test's own thread plays the server: one window of requests fits in the socket buffers. */
class LoadGeneratorTest {
    private static final EchoLoad LOAD = new EchoLoad(2, 2, 64, true);
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private LoadGenerator generator;
    private Socket first;
    private Socket second;
    private byte[] firstRequests;
    private byte[] secondRequests;

    @BeforeEach
    void receiveOneWindow() throws IOException {
        generator = new LoadGenerator(LOAD);
        try (var listener = new ServerSocket(0, 2, InetAddress.getLoopbackAddress())) {
            generator.connect(listener.getLocalPort());
            first = listener.accept();
            second = listener.accept();
        }
        issueWindow();
    }

    @AfterEach
    void close() throws IOException {
        generator.close();
        first.close();
        second.close();
    }

    @Test
    void acceptsRightRepliesPastTheEndOfItsPeriod() throws IOException {
        for (int window = 0; window < 10; window++) {
            assertEquals(64, firstRequests[3]);
            reply(firstRequests, secondRequests);
            generator.drain(PATIENCE);
            issueWindow();
        }
    }

    @Test
    void rejectsOneWrongBit() throws IOException {
        secondRequests[135] ^= 1;
        reply(firstRequests, secondRequests);
        assertRejected("Wrong reply on connection 1 at byte 135", PATIENCE);
    }

    @Test
    void rejectsRepliesOutOfOrder() throws IOException {
        first.getOutputStream().write(firstRequests, LOAD.messageBytes(), LOAD.messageBytes());
        assertRejected("Wrong reply on connection 0", PATIENCE);
    }

    @Test
    void rejectsTheRepliesOfAnotherConnection() throws IOException {
        reply(firstRequests, firstRequests);
        assertRejected("Wrong reply on connection 1", PATIENCE);
    }

    @Test
    void rejectsASurplus() throws IOException {
        first.getOutputStream().write(Arrays.copyOf(firstRequests, firstRequests.length + 1));
        assertRejected("more bytes than it sent", PATIENCE);
    }

    @Test
    void rejectsAMissingByte() throws IOException {
        reply(firstRequests, Arrays.copyOf(secondRequests, secondRequests.length - 1));
        assertRejected("replies did not come", Duration.ofMillis(100));
    }

    @Test
    void rejectsAClose() throws IOException {
        first.close();
        assertRejected("closed connection 0", PATIENCE);
    }

    private void issueWindow() throws IOException {
        generator.run(Duration.ZERO);
        firstRequests = first.getInputStream().readNBytes(LOAD.windowBytes());
        secondRequests = second.getInputStream().readNBytes(LOAD.windowBytes());
    }

    private void reply(byte[] onFirst, byte[] onSecond) throws IOException {
        first.getOutputStream().write(onFirst);
        second.getOutputStream().write(onSecond);
    }

    private void assertRejected(String reason, Duration timeout) {
        String message =
                assertThrows(IOException.class, () -> generator.drain(timeout)).getMessage();
        assertTrue(message.contains(reason), message);
    }
}
