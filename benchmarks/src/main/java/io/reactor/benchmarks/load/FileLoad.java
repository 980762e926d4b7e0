package io.reactor.benchmarks.load;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.reactor.benchmarks.shared.Payloads;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Each client asks for the same cached file again and again, in the protocol of the file-server example. */
public final class FileLoad implements Load {
    private static final String NAME = "file";

    private final int clients;
    private final int fileBytes;
    private @Nullable Path root;
    private @Nullable ByteBuffer reply;

    public FileLoad(int clients, int fileBytes) {
        this.clients = clients;
        this.fileBytes = fileBytes;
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
        if (reply == null) {
            byte[] status = ("OK " + fileBytes + "\n").getBytes(US_ASCII);
            reply = ByteBuffer.allocateDirect(status.length + fileBytes)
                    .put(status)
                    .put(content());
        }
        return new Downloader(number, reply, server, selector);
    }

    @Override
    public List<String> serverOptions() throws IOException {
        if (root == null) {
            root = Files.createTempDirectory("bench");
            root.toFile().deleteOnExit();
            Files.write(root.resolve(NAME), content()).toFile().deleteOnExit();
        }
        return List.of("--root", root.toString());
    }

    byte[] content() {
        return Payloads.randomBytes(0, fileBytes);
    }

    private static final class Downloader extends Client {
        private final SocketChannel socket = SocketChannel.open();
        private final ByteBuffer request = Payloads.direct((NAME + "\n").getBytes(US_ASCII));
        private final ByteBuffer reply;
        private int receivedBytes;
        private long startNanos;

        Downloader(int number, ByteBuffer reply, SocketAddress server, Selector selector) throws IOException {
            super(number);
            this.reply = reply;
            receivedBytes = reply.capacity();
            connect(socket, server, selector);
        }

        @Override
        long missingReplies() {
            return receivedBytes < reply.capacity() ? 1 : 0;
        }

        @Override
        void fillWindow(long nowNanos) throws IOException {
            if (missingReplies() == 0) {
                receivedBytes = 0;
                startNanos = nowNanos;
                sendWhole(socket, request);
            }
        }

        @Override
        void serve(ByteBuffer scratch, Histogram latencyNanos) throws IOException {
            int count = read(socket, scratch.clear());
            checkPart(scratch, reply, receivedBytes);
            receivedBytes += count;
            if (count > 0 && missingReplies() == 0) {
                latencyNanos.recordValue(System.nanoTime() - startNanos);
            }
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }
    }
}
