package io.reactor.natives.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import io.reactor.base.Promise;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.LocalAddress;
import io.reactor.channel.ReadPause;
import io.reactor.channel.Transfer;
import io.reactor.codec.Compression;
import io.reactor.codec.DelimitedFrames;
import io.reactor.codec.Strings;
import io.reactor.tls.TlsHandler;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bytes through TLS: sizes, records, order, pauses and memory. */
class TlsStreamTest extends TlsContract {
    @ParameterizedTest
    @ValueSource(strings = {TLS_13, TLS_12})
    void serverEchoesEverySizeToTheJdk(String protocol) throws Exception {
        TlsHandler tls = serverHandler();
        Peer peer = acceptTls(protocol, tls, ECHO).peer();
        for (int size : new int[] {1, 16 * KIB - 1, 16 * KIB, 16 * KIB + 1, MIB + 3}) {
            peer.expectEcho(noise(size));
        }
        assertEquals(protocol, tls.handshakeFuture().resultNow().protocol());
        assertPoolEmpties();
    }

    @ParameterizedTest
    @ValueSource(strings = {TLS_13, TLS_12})
    void clientEchoesToTheJdk(String protocol) throws Exception {
        asJdkServer(connect(client(clientHandler(), ECHO)).peer(), protocol).expectEcho(noise(300 * KIB));
        assertPoolEmpties();
    }

    @Test
    void worksOverUnixSocketsAndPipes(@TempDir Path folder) throws Exception {
        for (SocketAddress address : List.of(UnixDomainSocketAddress.of(folder.resolve("s")), LocalAddress.of("tls"))) {
            Channel listener = done(server(serverHandler(), ECHO).bind(address));
            assertEquals(
                    "localhost",
                    echoOnce(clientSettings().build().newHandler("localhost"), address)
                            .serverName());
            done(listener.close());
        }
    }

    @Test
    void smallWritesLeaveInFullRecords() throws Exception {
        var wire = new RecordSizes();
        TlsHandler tls = serverHandler();
        Connection plain = accept(wire, tls);
        Peer peer = asJdkClient(plain.peer(), TLS_13);
        done(tls.handshakeFuture());
        byte[] bytes = noise(40_000);
        var futures = new ArrayList<Future<Channel>>();
        onLoop(loops, () -> {
            wire.sizes.clear();
            for (int at = 0; at < bytes.length; at += 100) {
                futures.add(
                        plain.channel().writeWithFuture(allocator.allocate(100).writeBytes(bytes, at, 100)));
            }
        });
        peer.expect(bytes);
        for (Future<Channel> future : futures) {
            done(future);
        }
        assertEquals(
                List.of(16, 16, 7),
                wire.sizes.stream().map(size -> (size + KIB / 2) / KIB).toList());
    }

    @Test
    void framesThatACodecWritesIntoOpenRecordsKeepTheirOrderAndFutures() throws Exception {
        Connection tls = acceptTls(TLS_13, serverHandler(), DelimitedFrames.lines(), Strings.frames(UTF_8));
        var expected = new StringBuilder();
        var futures = new ArrayList<Future<Channel>>();
        onLoop(loops, () -> {
            for (int i = 0; i < 400; i++) {
                String line = i + "x".repeat(i);
                expected.append(line).append('\n');
                futures.add(tls.channel().writeWithFuture(line));
            }
        });
        tls.peer().expect(expected.toString());
        for (Future<Channel> future : futures) {
            done(future);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLS", "an open record", "a handshake", "gzip"})
    void aHalfWrittenMessageAbortsWhoeverHoldsTheHalf(String holder) throws Exception {
        var encoder = new ChannelHandler() {
            @Override
            public void write(ChannelHandlerContext ctx, Object message, Promise<Channel> promise) {
                ctx.write(text("header"));
                if (message.equals("bad")) {
                    throw new IllegalStateException("no body");
                }
            }
        };
        Connection connection = switch (holder) {
            case "TLS" -> acceptTls(TLS_13, serverHandler(), encoder);
            case "an open record" -> acceptTls(TLS_13, serverHandler(), DelimitedFrames.lines(), encoder);
            case "a handshake" -> accept(serverHandler(), encoder);
            default -> accept(Compression.GZIP.encoder(), encoder);
        };
        Channel channel = connection.channel();
        var futures = new ArrayList<Future<Channel>>();
        onLoop(loops, () -> {
            channel.write("good");
            futures.add(channel.writeWithFuture("bad"));
        });
        assertFails(IllegalStateException.class, futures.getFirst());
        assertFalse(channel.isOpen());
    }

    @ParameterizedTest
    @ValueSource(strings = {TLS_13, TLS_12})
    void aPauseLetsTheHandshakeThroughAndNothingElse(String protocol) throws Exception {
        var recorder = new Recorder();
        Connection plain = accept(recorder);
        ReadPause pause = plain.channel().pauseReads();
        TlsHandler tls = serverHandler();
        onLoop(loops, () -> plain.channel().pipeline().addFirst(tls));
        plain.channel().write(text("greeting"));
        Peer peer = asJdkClient(plain.peer(), protocol);
        peer.send("early");
        peer.expect("greeting");
        letLoopTurn();
        assertEquals(0, recorder.input.size());
        pause.resume();
        recorder.awaitBytes(5);
    }

    @Test
    void aClientThatIsPausedFromTheStartCanWrite() throws Exception {
        Channel listener = listen(server(serverHandler(), new Recorder()));
        TlsHandler tls = clientHandler();
        Channel channel = done(
                client().pipeline(pipeline -> pipeline.addLast(tls).channel().pauseReads())
                        .connect(listener.localAddress()));
        done(channel.writeWithFuture(text("request")));
    }

    @Test
    void everyKindOfBufferIsEncrypted() throws Exception {
        Connection tls = acceptTls(TLS_13, serverHandler());
        byte[] large = noise(200 * KIB + 7);
        tls.channel().write(Buffer.wrap(large));
        tls.channel().write(Buffer.composite(text("one "), allocator.copyOf(large), text(" two")));
        Future<Channel> empty = tls.channel().writeWithFuture(zeros(0));
        Future<Channel> pooled = tls.channel().writeWithFuture(allocator.copyOf(large));
        tls.peer().expect(large);
        tls.peer().expect("one ");
        tls.peer().expect(large);
        tls.peer().expect(" two");
        tls.peer().expect(large);
        done(empty);
        done(pooled);
        done(tls.channel().writeWithFuture(zeros(0)));
    }

    @Test
    void aMessageThatIsNoBufferFailsAlone() throws Exception {
        Connection tls = acceptTls(TLS_13, serverHandler(), ECHO);
        assertFails(IllegalArgumentException.class, tls.channel().writeWithFuture("text"), "no handler encoded");
        tls.peer().expectEcho();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 700, 20_000})
    void recordsMayBeSplitAnywhere(int pieceBytes) throws Exception {
        ChannelHandler splitter = ChannelHandler.onRead(Buffer.class, (ctx, bytes) -> {
            for (int i = 0; bytes.isReadable(); i++) {
                Buffer piece = bytes.readSlice(Math.min(pieceBytes, bytes.readableBytes()));
                ctx.fireChannelRead(i % 3 == 0 ? Buffer.composite(piece, zeros(0)) : piece);
            }
        });
        Peer plain = accept(splitter, serverHandler(), ECHO).peer();
        asJdkClient(plain, TLS_13).expectEcho(noise(Math.min(pieceBytes * 500, 100 * KIB)));
        assertPoolEmpties();
    }

    @Test
    void recordsThatArriveTogetherBecomeOneBuffer() throws Exception {
        var gate = new Gate();
        var recorder = new Recorder();
        Peer peer = asJdkClient(accept(gate, serverHandler(), recorder).peer(), TLS_13);
        peer.send("!");
        recorder.awaitBytes(1);
        gate.closed = true;
        for (int i = 0; i < 50; i++) {
            peer.send("x");
        }
        peer.socket().shutdownOutput();
        recorder.await("inputEnded");
        assertEquals(51, recorder.input.size());
        assertEquals(2, recorder.capacities.size());
    }

    @Test
    void aPauseStopsTheSocketAndLosesNothing() throws Exception {
        var recorder = new Recorder();
        Connection tls = acceptTls(TLS_13, serverHandler(), recorder);
        ReadPause pause = tls.channel().pauseReads();
        letLoopTurn();
        byte[] flood = noise(FLOOD_BYTES);
        var sent = tls.peer().sendInBackground(flood);
        pause.readOne();
        recorder.awaitBytes(1);
        letLoopTurn();
        assertEquals(1, recorder.capacities.size());
        assertFalse(sent.isDone());
        assertTrue(allocator.stats().usedBytes() < MIB, allocator.stats()::toString);
        pause.resume();
        recorder.awaitBytes(flood.length);
        assertArrayEquals(flood, recorder.input.toByteArray());
    }

    @Test
    void writesCountWhileTheHandshakeStalls() throws Exception {
        var recorder = new Recorder();
        Connection plain = connect(client(clientHandler(), recorder));
        byte[] bytes = noise(100 * KIB);
        Future<Channel> written = plain.channel().writeWithFuture(allocator.copyOf(bytes));
        eventually("it is unwritable", () -> recorder.writability.equals(List.of(false)));
        letLoopTurn();
        assertFalse(plain.channel().isWritable());
        asJdkServer(plain.peer(), TLS_13).expect(bytes);
        done(written);
        eventually("it is writable", () -> recorder.writability.equals(List.of(false, true)));
    }

    @Test
    void writesOfAnotherThreadKeepTheirOrderAcrossTheHandshake() throws Exception {
        Connection plain = connect(client(clientHandler()));
        byte[] bytes = noise(60_000);
        var peer = inBackground(() -> asJdkServer(plain.peer(), TLS_13));
        for (int at = 0; at < bytes.length; at += 100) {
            plain.channel().write(allocator.allocate(100).writeBytes(bytes, at, 100));
            plain.channel().flush();
        }
        done(peer).expect(bytes);
    }

    @Test
    void aFileIsEncryptedWhetherTlsCameFirstOrLater(@TempDir Path folder) throws Exception {
        byte[] bytes = noise(MIB + 5);
        Path file = Files.write(folder.resolve("file"), bytes);
        for (boolean later : new boolean[] {false, true}) {
            Connection plain = later ? accept() : accept(serverHandler());
            if (later) {
                Transfer inTheClear = Transfer.of(file);
                TlsHandler tls = serverHandler();
                onLoop(loops, () -> {
                    plain.channel().write(inTheClear);
                    plain.channel().pipeline().addFirst(tls);
                });
            }
            Future<Channel> sent = plain.channel().writeWithFuture(Transfer.of(file));
            plain.channel().write(text("after"));
            plain.channel().close();
            if (later) {
                plain.peer().expect(bytes);
            }
            Peer peer = asJdkClient(plain.peer(), TLS_13);
            peer.expect(bytes);
            peer.expect("after");
            peer.expectEnd();
            done(sent);
        }
    }

    @Test
    void keysCanBeUpdatedInMidStream() throws Exception {
        Peer peer = acceptTls(TLS_13, serverHandler(), ECHO).peer();
        for (int i = 0; i < 3; i++) {
            ((SSLSocket) peer.socket()).startHandshake();
            peer.expectEcho();
        }
    }

    @Test
    void renegotiationIsRefused() throws Exception {
        var recorder = new Recorder();
        Peer peer = acceptTls(TLS_12, serverHandler(), recorder).peer();
        ((SSLSocket) peer.socket()).startHandshake();
        recorder.await("error");
        assertError(SSLException.class, recorder.onlyError(), "renegotiate");
    }

    @Test
    void aForgedRecordEndsTheConnectionAfterTheGoodOnes() throws Exception {
        var recorder = new Recorder();
        Connection plain = accept(serverHandler(), recorder);
        Peer peer = asJdkClient(plain.peer(), TLS_13);
        Runnable release = holdLoop();
        peer.send("good");
        plain.peer().send(Arrays.copyOf(new byte[] {23, 3, 3, 0, 30}, 35));
        release.run();
        assertError(SSLException.class, assertThrows(IOException.class, peer::expectEnd), "bad_record_mac");
        plain.peer().close();
        recorder.assertLife("read", "error");
        assertEquals("good", recorder.text());
    }

    @Test
    void readOneGoesOnThroughPartsOfRecordsUntilAWholeFrameIsOut() throws Exception {
        var recorder = new Recorder();
        Connection tls = acceptTls(TLS_13, serverHandler(), DelimitedFrames.lines(), recorder);
        ReadPause pause = tls.channel().pauseReads();
        letLoopTurn();
        // It takes three records, each larger than the first receive buffer.
        String line = "x".repeat(40 * KIB);
        tls.peer().send(line + "\nnext\n");
        pause.readOne();
        recorder.awaitBytes(line.length());
        letLoopTurn();
        assertEquals(line, recorder.text());
        pause.readOne();
        recorder.awaitBytes(line.length() + 4);
    }

    /** Notes the size of each record that is written. */
    private static final class RecordSizes extends ChannelHandler {
        final List<Integer> sizes = new CopyOnWriteArrayList<>();

        @Override
        public void write(ChannelHandlerContext ctx, Object message, Promise<Channel> promise) {
            var records = (Buffer) message;
            for (int at = 0; at < records.writerIndex(); at += 5 + sizes.getLast()) {
                sizes.add(records.getUnsignedShort(at + 3));
            }
            ctx.write(message, promise);
        }
    }

    /** Once closed, it gathers 50 records of one byte and an alert, and passes them on together. */
    private static final class Gate extends ChannelHandler {
        private final ByteArrayOutputStream gathered = new ByteArrayOutputStream();
        volatile boolean closed;

        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) {
            try (var bytes = (Buffer) message) {
                gathered.writeBytes(bytes.toByteArray());
            }
            if (!closed || countRecords() > 50) {
                ctx.fireChannelRead(ctx.allocator().copyOf(gathered.toByteArray()));
                gathered.reset();
            }
        }

        private int countRecords() {
            var records = ByteBuffer.wrap(gathered.toByteArray());
            int count = 0;
            for (int at = 0; at + 5 <= records.limit(); ) {
                at += 5 + records.getShort(at + 3);
                count += at <= records.limit() ? 1 : 0;
            }
            return count;
        }
    }
}
