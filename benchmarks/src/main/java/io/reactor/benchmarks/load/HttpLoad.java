package io.reactor.benchmarks.load;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.reactor.benchmarks.harness.BrowserRequest;
import io.reactor.benchmarks.shared.Payloads;
import io.reactor.benchmarks.shared.Work;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.HdrHistogram.Histogram;

/** Each client sends a batch of a browser's requests, and the next when all are answered. */
public record HttpLoad(int clients, int inFlight, boolean tls) implements Load {
    private static final int MAX_RESPONSE_BYTES = 256;
    private static final String BODY = Work.GREETING;
    private static final Pattern RESPONSE = Pattern.compile(
            "HTTP/1.1 200 OK\r\n(?=.*content-type: text/plain\r\n)(?=.*content-length: 13\r\n)"
                    + "(?=.*date: ([^\r]+)\r\n).*?\r\n\r\n" + BODY,
            Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    @Override
    public int readBytes() {
        return inFlight * MAX_RESPONSE_BYTES;
    }

    @Override
    public Client open(int number, SocketAddress server, Selector selector) throws IOException {
        return new Browser(number, this, server, selector);
    }

    /** It parses the first response. All others must be the same, but for the date. */
    private static final class Browser extends Client {
        private final HttpLoad load;
        private final ByteChannel socket;
        private final ByteBuffer requests;
        private final byte[] received;
        private byte[] first = {};
        private int dateStart;
        private int dateEnd;
        private int receivedBytes;
        private int answered;
        private long startNanos;

        Browser(int number, HttpLoad load, SocketAddress server, Selector selector) throws IOException {
            super(number);
            this.load = load;
            SocketChannel plain = SocketChannel.open();
            connect(plain, server, selector);
            socket = load.tls ? TlsSocket.established(plain) : plain;
            requests = Payloads.direct(
                    BrowserRequest.text(number).repeat(load.inFlight).getBytes(US_ASCII));
            received = new byte[load.readBytes()];
            answered = load.inFlight;
        }

        @Override
        long missingReplies() {
            return (long) load.inFlight - answered;
        }

        @Override
        void fillWindow(long nowNanos) throws IOException {
            if (missingReplies() == 0) {
                answered = 0;
                receivedBytes = 0;
                startNanos = nowNanos;
                sendWhole(socket, requests);
            }
        }

        @Override
        void serve(ByteBuffer scratch, Histogram latencyNanos) throws IOException {
            int count = read(socket, scratch.clear());
            scratch.get(0, received, receivedBytes, count);
            receivedBytes += count;
            if (first.length == 0 && !parseFirst()) {
                return;
            }
            int whole = receivedBytes / first.length;
            latencyNanos.recordValueWithCount(System.nanoTime() - startNanos, whole - answered);
            for (; answered < whole; answered++) {
                int at = answered * first.length;
                if (answered == load.inFlight
                        || !Arrays.equals(received, at, at + dateStart, first, 0, dateStart)
                        || !Arrays.equals(received, at + dateEnd, at + first.length, first, dateEnd, first.length)) {
                    throw new IOException("Wrong response on connection " + number);
                }
            }
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }

        private boolean parseFirst() throws IOException {
            String text = new String(received, 0, Math.min(receivedBytes, MAX_RESPONSE_BYTES), US_ASCII);
            int bodyStart = text.indexOf(BODY);
            Matcher response = RESPONSE.matcher(text.substring(0, bodyStart < 0 ? 0 : bodyStart + BODY.length()));
            if (response.matches()) {
                first = Arrays.copyOf(received, response.end());
                dateStart = response.start(1);
                dateEnd = response.end(1);
            } else if (bodyStart >= 0 || receivedBytes >= MAX_RESPONSE_BYTES) {
                throw new IOException("Wrong response on connection " + number + ": " + text);
            }
            return first.length > 0;
        }
    }
}
