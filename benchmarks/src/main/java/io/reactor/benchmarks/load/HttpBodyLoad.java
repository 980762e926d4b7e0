package io.reactor.benchmarks.load;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.reactor.benchmarks.shared.Payloads;
import io.reactor.benchmarks.shared.Work;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.zip.CRC32C;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Each client has one HTTP/1.1 exchange at a time, with a long body in one direction or both. */
public final class HttpBodyLoad implements Load {
    private final int clients;
    private final ByteBuffer request;
    private final ByteBuffer responseBody;

    private HttpBodyLoad(int clients, String head, byte[] requestBody, byte[] responseBody) {
        this.clients = clients;
        byte[] headBytes = (head + "\r\nHost: localhost\r\n\r\n").getBytes(US_ASCII);
        request = ByteBuffer.allocateDirect(headBytes.length + requestBody.length)
                .put(headBytes)
                .put(requestBody)
                .flip();
        this.responseBody = Payloads.direct(responseBody);
    }

    public static HttpBodyLoad download(int clients) {
        return new HttpBodyLoad(clients, "GET /plaintext HTTP/1.1", new byte[0], Work.largeBody());
    }

    /** The response is the body's checksum. */
    public static HttpBodyLoad upload(int clients) {
        byte[] body = Work.largeBody();
        var checksum = new CRC32C();
        checksum.update(body);
        return new HttpBodyLoad(
                clients,
                "POST /upload HTTP/1.1\r\nContent-Length: " + body.length,
                body,
                Long.toString(checksum.getValue()).getBytes(US_ASCII));
    }

    /** The response is the body, cut up in any way. */
    public static HttpBodyLoad chunkedEcho(int clients, int chunks, int chunkBytes) {
        byte[] body = Payloads.randomBytes(0, chunks * chunkBytes);
        var chunked = new ByteArrayOutputStream();
        for (int start = 0; start < body.length; start += chunkBytes) {
            chunked.writeBytes((Integer.toHexString(chunkBytes) + "\r\n").getBytes(US_ASCII));
            chunked.write(body, start, chunkBytes);
            chunked.writeBytes("\r\n".getBytes(US_ASCII));
        }
        chunked.writeBytes("0\r\n\r\n".getBytes(US_ASCII));
        return new HttpBodyLoad(
                clients, "POST /echo HTTP/1.1\r\nTransfer-Encoding: chunked", chunked.toByteArray(), body);
    }

    @Override
    public int clients() {
        return clients;
    }

    @Override
    public int readBytes() {
        return 256 << 10;
    }

    @Override
    public Client open(int number, SocketAddress server, Selector selector) throws IOException {
        return new Exchanger(number, server, selector);
    }

    private final class Exchanger extends Client {
        private final SocketChannel socket = SocketChannel.open();
        private final SelectionKey key;
        private final ByteBuffer unsent = request.duplicate();
        private @Nullable ResponseCheck response;
        private long startNanos;

        Exchanger(int number, SocketAddress server, Selector selector) throws IOException {
            super(number);
            key = connect(socket, server, selector);
        }

        @Override
        long missingReplies() {
            return response == null ? 0 : 1;
        }

        @Override
        void fillWindow(long nowNanos) throws IOException {
            if (response == null) {
                response = new ResponseCheck(responseBody);
                startNanos = nowNanos;
                unsent.clear();
                send();
            }
        }

        @Override
        void serve(ByteBuffer scratch, Histogram latencyNanos) throws IOException {
            if (key.isWritable()) {
                send();
            }
            if (!key.isReadable() || read(socket, scratch.clear()) == 0) {
                return;
            }
            if (response == null) {
                throw new IOException("Wrong reply on connection " + number + ": nothing was asked");
            }
            if (response.take(scratch.flip())) {
                response = null;
                latencyNanos.recordValue(System.nanoTime() - startNanos);
            }
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }

        private void send() throws IOException {
            socket.write(unsent);
            key.interestOps(SelectionKey.OP_READ | (unsent.hasRemaining() ? SelectionKey.OP_WRITE : 0));
        }
    }
}
