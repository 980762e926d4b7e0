package io.reactor.benchmarks.load;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.SplittableRandom;
import org.HdrHistogram.Histogram;

/** Each client sends a batch of masked messages of under 64 KiB, and the next when all have come back unmasked. */
public record WebSocketLoad(int clients, int inFlight, int payloadBytes, boolean text) implements Load {
    private static final String HANDSHAKE = """
            GET / HTTP/1.1\r
            Host: localhost\r
            Upgrade: websocket\r
            Connection: Upgrade\r
            Sec-WebSocket-Version: 13\r
            Sec-WebSocket-Key: AAECAwQFBgcICQoLDA0ODw==\r
            \r
            """;
    private static final int HANDSHAKE_TIMEOUT_MILLIS = 20_000;
    private static final int LONG_LENGTH = 126;

    @Override
    public int readBytes() {
        return inFlight * replyBytes() + 1;
    }

    @Override
    public Client open(int number, SocketAddress server, Selector selector) throws IOException {
        return new Peer(number, this, server, selector);
    }

    private int replyBytes() {
        return (payloadBytes < LONG_LENGTH ? 2 : 4) + payloadBytes;
    }

    private Batch batch(SplittableRandom random) {
        var requests = ByteBuffer.allocateDirect(inFlight * (replyBytes() + Integer.BYTES));
        var replies = ByteBuffer.allocateDirect(inFlight * replyBytes());
        var key = new byte[Integer.BYTES];
        for (int message = 0; message < inFlight; message++) {
            random.nextBytes(key);
            putHeader(requests, 0x80).put(key);
            putHeader(replies, 0);
            for (int i = 0; i < payloadBytes; i++) {
                int next = text ? random.nextInt(' ', '~') : random.nextInt();
                requests.put((byte) (next ^ key[i % key.length]));
                replies.put((byte) next);
            }
        }
        return new Batch(requests, replies);
    }

    private ByteBuffer putHeader(ByteBuffer out, int maskBit) {
        out.put((byte) (text ? 0x81 : 0x82)).put((byte) (maskBit | Math.min(payloadBytes, LONG_LENGTH)));
        return payloadBytes < LONG_LENGTH ? out : out.putShort((short) payloadBytes);
    }

    private record Batch(ByteBuffer requests, ByteBuffer replies) {}

    /** It takes turns with two batches, so that a stale reply cannot pass. */
    private static final class Peer extends Client {
        private final WebSocketLoad load;
        private final SocketChannel socket = SocketChannel.open();
        private final Batch[] batches;
        private int turn;
        private int receivedBytes;
        private long startNanos;

        Peer(int number, WebSocketLoad load, SocketAddress server, Selector selector) throws IOException {
            super(number);
            this.load = load;
            var random = new SplittableRandom(number);
            batches = new Batch[] {load.batch(random), load.batch(random)};
            receivedBytes = load.inFlight * load.replyBytes();
            connect(socket, server, selector);
            try {
                shakeHands();
            } catch (IOException e) {
                socket.close();
                throw e;
            }
        }

        @Override
        long missingReplies() {
            return (long) load.inFlight - receivedBytes / load.replyBytes();
        }

        @Override
        void fillWindow(long nowNanos) throws IOException {
            if (missingReplies() == 0) {
                turn ^= 1;
                receivedBytes = 0;
                startNanos = nowNanos;
                sendWhole(socket, batches[turn].requests);
            }
        }

        @Override
        void serve(ByteBuffer scratch, Histogram latencyNanos) throws IOException {
            int count = read(socket, scratch.clear());
            checkPart(scratch, batches[turn].replies, receivedBytes);
            long missing = missingReplies();
            receivedBytes += count;
            latencyNanos.recordValueWithCount(System.nanoTime() - startNanos, missing - missingReplies());
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }

        private void shakeHands() throws IOException {
            sendWhole(socket, US_ASCII.encode(HANDSHAKE));
            var answer = new byte[1024];
            var room = ByteBuffer.wrap(answer);
            String head = "";
            try (var waiting = Selector.open()) {
                socket.register(waiting, SelectionKey.OP_READ);
                while (!head.endsWith("\r\n\r\n")
                        && room.hasRemaining()
                        && waiting.select(_ -> {}, HANDSHAKE_TIMEOUT_MILLIS) > 0) {
                    read(socket, room);
                    head = new String(answer, 0, room.position(), US_ASCII);
                }
            }
            if (!head.startsWith("HTTP/1.1 101 ")) {
                throw new IOException("Connection " + number + " was not upgraded: " + head);
            }
        }
    }
}
