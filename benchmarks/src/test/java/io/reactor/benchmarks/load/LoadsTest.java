package io.reactor.benchmarks.load;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each load takes the right reply and no other. The test's own thread plays the server. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LoadsTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    @ParameterizedTest
    @EnumSource
    void datagrams(Reply reply) throws IOException {
        try (var server = new DatagramSocket(0, LOOPBACK);
                var generator = start(new DatagramLoad(1, 64, 2), server.getLocalPort())) {
            var packet = new DatagramPacket(new byte[64], 64);
            server.receive(packet);
            server.send(packet);
            packet.setData(reply.of(packet.getData()));
            server.send(packet);
            reply.assertJudged(generator, "Wrong reply");
        }
    }

    @ParameterizedTest
    @EnumSource
    @EnabledOnOs(OS.LINUX)
    void churn(Reply reply) throws IOException {
        try (var server = new ServerSocket(0, 1, LOOPBACK);
                var generator = start(new ChurnLoad(1, 64), server.getLocalPort());
                Socket socket = server.accept()) {
            assertTrue(socket.getInetAddress().isLoopbackAddress());
            socket.getOutputStream().write(reply.of(socket.getInputStream().readNBytes(64)));
            socket.shutdownOutput();
            reply.assertJudged(generator, "closed connection");
        }
    }

    @ParameterizedTest
    @EnumSource
    void files(Reply reply) throws IOException {
        var load = new FileLoad(1, 1000);
        try (var server = new ServerSocket(0, 1, LOOPBACK);
                var generator = start(load, server.getLocalPort());
                Socket socket = server.accept()) {
            assertEquals("file\n", new String(socket.getInputStream().readNBytes(5), US_ASCII));
            socket.getOutputStream().write("OK 1000\n".getBytes(US_ASCII));
            socket.getOutputStream().write(reply.of(load.content()));
            socket.shutdownOutput();
            reply.assertJudged(generator, "closed connection");
        }
    }

    private static LoadGenerator start(Load load, int port) throws IOException {
        var generator = new LoadGenerator(load);
        generator.connect(port);
        generator.run(Duration.ZERO);
        return generator;
    }

    enum Reply {
        RIGHT,
        WRONG_BIT,
        LONG,
        SHORT;

        byte[] of(byte[] right) {
            byte[] bytes = Arrays.copyOf(right, right.length + (this == LONG ? 1 : this == SHORT ? -1 : 0));
            if (this == WRONG_BIT) {
                bytes[bytes.length - 1] ^= 1;
            }
            return bytes;
        }

        void assertJudged(LoadGenerator generator, String reasonIfShort) throws IOException {
            if (this == RIGHT) {
                generator.drain(PATIENCE);
                return;
            }
            String message = assertThrows(IOException.class, () -> generator.drain(PATIENCE))
                    .getMessage();
            assertTrue(message.contains(this == SHORT ? reasonIfShort : "Wrong reply"), message);
        }
    }
}
