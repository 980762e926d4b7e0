package io.reactor.natives.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Promise;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Files, streams and a handler for the tests of transfers. Fails a test that leaves a stream open or a reader running. */
abstract class TransferContract extends Contract {
    @TempDir
    Path folder;

    private final List<Source> sources = new CopyOnWriteArrayList<>();

    @AfterEach
    final void checkStreams() throws Exception {
        for (Source source : sources) {
            source.awaitClosed();
        }
    }

    final Path file(byte[] content) throws IOException {
        return Files.write(Files.createTempFile(folder, "", OpenDescriptors.WATCHED_SUFFIX), content);
    }

    final Path sparseFile(long length) throws IOException {
        Path file = file(new byte[0]);
        resize(file, length);
        return file;
    }

    static void resize(Path file, long length) throws IOException {
        try (var open = new RandomAccessFile(file.toFile(), "rw")) {
            open.setLength(length);
        }
    }

    /** Returns a stream that blocks until the test gives it something. */
    final Source source() {
        var source = new Source();
        sources.add(source);
        return source;
    }

    static byte[] inverted(byte[] bytes) {
        var result = new byte[bytes.length];
        for (int i = 0; i < bytes.length; i++) {
            result[i] = (byte) ~bytes[i];
        }
        return result;
    }

    /** The two ways that a file takes to the socket. */
    enum Route {
        DIRECT,
        CHUNKED;

        ChannelHandler handler() {
            return this == DIRECT ? new ChannelHandler() {} : new Inverter();
        }

        byte[] onTheWire(byte[] written) {
            return this == DIRECT ? written : inverted(written);
        }
    }

    /** Stands in for TLS. */
    static final class Inverter extends ChannelHandler {
        @Override
        public void write(ChannelHandlerContext ctx, Object message, Promise<Channel> promise) {
            try (var plain = (Buffer) message) {
                assertTrue(plain.readableBytes() <= 64 * KIB);
                ctx.write(ctx.allocator().copyOf(inverted(plain.toByteArray())), promise);
            }
        }
    }

    static final class Source extends InputStream {
        private final BlockingQueue<Callable<byte[]>> reads = new LinkedBlockingQueue<>();
        private final AtomicInteger closes = new AtomicInteger();
        private volatile Thread reader;

        Source give(String text) {
            reads.add(() -> text.getBytes(UTF_8));
            return this;
        }

        Source end() {
            reads.add(() -> null);
            return this;
        }

        Source fail(Exception cause) {
            reads.add(() -> {
                throw cause;
            });
            return this;
        }

        void awaitRead() throws Exception {
            eventually("the stream is read", () -> reader != null);
        }

        void awaitClosed() throws Exception {
            eventually("the stream is closed", () -> closes.get() == 1);
            eventually("its reader has ended", () -> reader == null || !reader.isAlive());
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            reader = Thread.currentThread();
            byte[] next;
            try {
                next = reads.take().call();
            } catch (IOException | RuntimeException e) {
                throw e;
            } catch (Exception e) {
                throw new IOException(e);
            }
            if (next == null) {
                return -1;
            }
            System.arraycopy(next, 0, into, offset, next.length);
            return next.length;
        }

        @Override
        public int read() {
            throw new AssertionError("A byte at a time is too slow");
        }

        @Override
        public void close() {
            closes.incrementAndGet();
        }
    }
}
