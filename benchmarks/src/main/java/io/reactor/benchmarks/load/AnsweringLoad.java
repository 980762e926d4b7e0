package io.reactor.benchmarks.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.reactor.benchmarks.shared.Dialer;
import io.reactor.benchmarks.shared.NumberedFrames;
import io.reactor.benchmarks.shared.Payloads;
import io.reactor.benchmarks.shared.Work;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * Plays the server for a client under test, which checks the replies. It answers a connection's requests when all are
 * in. Latency is the time from there to each next request.
 *
 * @param http whether it greets HTTP requests; otherwise it echoes frames
 */
public record AnsweringLoad(int clients, int inFlight, boolean http) implements Load {
    private static final int MAX_REQUEST_BYTES = 256;
    private static final int ACCEPT_TIMEOUT_MILLIS = 20_000;
    private static final Pattern REQUEST =
            Pattern.compile("GET /plaintext HTTP/1.1\r\n(?i:(?=(?:.+\r\n)*host: ))(?:.+\r\n)+\r\n");
    private static final String RESPONSE = """
            HTTP/1.1 200 OK\r
            Server: bench\r
            Date: Thu, 01 Jan 2026 00:00:00 GMT\r
            Cache-Control: no-cache\r
            Content-Type: text/plain\r
            Content-Length: %d\r
            \r
            %s""".formatted(Work.GREETING.length(), Work.GREETING);

    @Override
    public int readBytes() {
        return inFlight * MAX_REQUEST_BYTES;
    }

    @Override
    public Client open(int number, SocketAddress dialer, Selector selector) throws IOException {
        try (var listener = ServerSocketChannel.open()) {
            listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            listener.socket().setSoTimeout(ACCEPT_TIMEOUT_MILLIS);
            Dialer.order(dialer, listener.socket().getLocalPort(), inFlight);
            return new Answerer(number, this, listener.socket().accept().getChannel(), selector);
        }
    }

    private static final class Answerer extends Client {
        private final AnsweringLoad load;
        private final SocketChannel socket;
        private final ByteBuffer requests;
        private final ByteBuffer responses;

        /** A whole window of HTTP requests, once the first is known. */
        private @Nullable ByteBuffer expected;

        private int requestBytes;
        private long answeredNanos = System.nanoTime();

        Answerer(int number, AnsweringLoad load, SocketChannel socket, Selector selector) throws IOException {
            super(number);
            this.load = load;
            this.socket = socket;
            requests = ByteBuffer.allocateDirect(load.readBytes());
            responses = Payloads.direct(RESPONSE.repeat(load.inFlight).getBytes(ISO_8859_1));
            requestBytes = load.http ? MAX_REQUEST_BYTES : Integer.BYTES + NumberedFrames.BYTES;
            register(socket, selector);
        }

        @Override
        long missingReplies() {
            return (long) load.inFlight - requests.position() / requestBytes;
        }

        @Override
        void fillWindow(long nowNanos) throws IOException {
            if (missingReplies() == 0) {
                answeredNanos = nowNanos;
                sendWhole(socket, load.http ? responses : requests.slice(0, requests.position()));
                requests.clear();
            }
        }

        @Override
        void serve(ByteBuffer scratch, Histogram latencyNanos) throws IOException {
            long missing = missingReplies();
            read(socket, requests);
            if (load.http && expected == null) {
                learnRequest();
            }
            int length = requests.position();
            if (length > load.inFlight * requestBytes
                    || (expected != null && !requests.slice(0, length).equals(expected.slice(0, length)))) {
                throw new IOException("Wrong request on connection " + number);
            }
            latencyNanos.recordValueWithCount(System.nanoTime() - answeredNanos, missing - missingReplies());
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }

        private void learnRequest() throws IOException {
            String text =
                    ISO_8859_1.decode(requests.slice(0, requests.position())).toString();
            Matcher first = REQUEST.matcher(text);
            if (first.lookingAt()) {
                requestBytes = first.end();
                expected = Payloads.direct(first.group().repeat(load.inFlight).getBytes(ISO_8859_1));
            } else if (text.length() >= MAX_REQUEST_BYTES || text.contains("\r\n\r\n")) {
                throw new IOException("Wrong request on connection " + number + ": " + text);
            }
        }
    }
}
