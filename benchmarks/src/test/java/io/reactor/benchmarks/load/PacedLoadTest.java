package io.reactor.benchmarks.load;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;

class PacedLoadTest {
    @Test
    void aStallCountsAgainstEveryRequestThatFellDueInIt() throws Exception {
        try (var listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                var server = Executors.newSingleThreadExecutor();
                var generator = new LoadGenerator(new PacedLoad(new EchoLoad(1, 1, 8, false), 1000))) {
            generator.connect(listener.getLocalPort());
            server.execute(() -> echoAfterAStall(listener));
            Latencies latencies = generator.run(Duration.ofMillis(50));
            assertEquals(50, latencies.count());
            // Even the last fell due 100 ms before the stall ended, and a new slice does not forgive it.
            assertTrue(latencies.micros(0) >= 100_000);
            assertEquals(2, latencies.slicesOver(Duration.ofMillis(100)));
        }
    }

    private static void echoAfterAStall(ServerSocket listener) {
        try (Socket socket = listener.accept()) {
            byte[] first = socket.getInputStream().readNBytes(8);
            Thread.sleep(150);
            socket.getOutputStream().write(first);
            socket.getInputStream().transferTo(socket.getOutputStream());
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
