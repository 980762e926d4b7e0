package io.reactor.natives.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.ServerBootstrap;
import io.reactor.channel.Transfer;
import io.reactor.codec.Strings;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A file arrives whole and in its place, or visibly not at all, whichever way it takes. */
class FileTransferTest extends TransferContract {
    private static final byte[] CONTENT = noise(300_001);
    private static final long HUGE_BYTES = 1L << 30;

    @ParameterizedTest
    @EnumSource
    void filesRegionsAndBuffersKeepTheirOrder(Route route) throws Exception {
        Path file = file(CONTENT);
        Connection connection = accept(route.handler());
        Channel channel = connection.channel();
        var expected = new ByteArrayOutputStream();
        var futures = new ArrayList<Future<Channel>>();
        futures.add(channel.writeWithFuture(Transfer.of(file(new byte[0]))));
        futures.add(channel.writeWithFuture(Transfer.of(file, CONTENT.length, 0)));
        futures.add(channel.writeWithFuture(Transfer.of(file)));
        expected.writeBytes(CONTENT);
        var random = new Random(1);
        for (int i = 0; i < 200; i++) {
            int length = random.nextInt(4 << (2 * random.nextInt(8)));
            int offset = random.nextInt(CONTENT.length - length);
            byte[] part = Arrays.copyOfRange(CONTENT, offset, offset + length);
            expected.writeBytes(part);
            futures.add(channel.writeWithFuture(
                    switch (random.nextInt(4)) {
                        case 0 -> allocator.copyOf(part);
                        case 1 -> Transfer.of(new ByteArrayInputStream(part));
                        default -> Transfer.of(file, offset, length);
                    }));
        }
        channel.close();
        connection.peer().expect(route.onTheWire(expected.toByteArray()));
        connection.peer().expectEnd();
        for (Future<Channel> future : futures) {
            done(future);
        }
    }

    @ParameterizedTest
    @EnumSource
    void progressRisesToTheLengthBeforeTheFutureSucceeds(Route route) throws Exception {
        Connection connection = accept(server(route.handler()).childOption(ChannelOption.SO_SNDBUF, 64 * KIB));
        var reports = new CopyOnWriteArrayList<Long>();
        var transfer = Transfer.of(sparseFile(2 * MIB), 7, MIB).onProgress(sent -> {
            reports.add(connection.channel().eventLoop().inEventLoop() ? sent : -1);
        });
        var atSuccess = new CompletableFuture<List<Long>>();
        onLoop(
                loops,
                () -> connection
                        .channel()
                        .writeWithFuture(transfer)
                        .addListener(_ -> atSuccess.complete(List.copyOf(reports))));
        eventually("a part is reported", () -> !reports.isEmpty());
        connection.peer().expect(route.onTheWire(new byte[MIB]));
        List<Long> seen = done(atSuccess);
        assertEquals(seen.stream().sorted().distinct().toList(), seen);
        assertTrue(seen.size() > 1 && seen.getFirst() > 0, seen::toString);
        assertEquals(MIB, seen.getLast());
    }

    @Test
    void straightToTheSocketItTakesNoPoolMemory() throws Exception {
        Connection connection = accept(Strings.stream(UTF_8), ECHO);
        var transfer = Transfer.of(file(CONTENT));
        allocator.close();
        Future<Channel> sent = connection.channel().writeWithFuture(transfer);
        connection.peer().expect(CONTENT);
        done(sent);
    }

    @Test
    void aHandlerAddedLaterSeesOnlyLaterFiles() throws Exception {
        Path file = file(CONTENT);
        Connection connection = accept();
        Channel channel = connection.channel();
        done(loops.submit(() -> {
            channel.write(Transfer.of(file));
            channel.pipeline().addFirst(new Inverter());
            return channel.writeWithFuture(Transfer.of(file));
        }));
        connection.peer().expect(CONTENT);
        connection.peer().expect(inverted(CONTENT));
    }

    @Test
    void aFileOfAnotherFileSystemIsReadInChunks() throws Exception {
        try (var zip = FileSystems.newFileSystem(folder.resolve("a.zip"), Map.of("create", "true"))) {
            Connection connection = accept();
            Path entry = Files.write(zip.getPath("entry"), CONTENT);
            Future<Channel> sent = connection.channel().writeWithFuture(Transfer.of(entry, 5, 100_000));
            connection.peer().expect(Arrays.copyOfRange(CONTENT, 5, 100_005));
            done(sent);
        }
    }

    @Test
    void whatCannotBeSentIsRefusedAtOnce() throws Exception {
        Path file = file(CONTENT);
        assertThrows(NoSuchFileException.class, () -> Transfer.of(folder.resolve("missing")));
        assertError(IOException.class, assertThrows(IOException.class, () -> Transfer.of(folder)), "regular file");
        assertThrows(IndexOutOfBoundsException.class, () -> Transfer.of(file, 1, CONTENT.length));
        assertThrows(IndexOutOfBoundsException.class, () -> Transfer.of(file, -1, 1));
        assertFails(UnsupportedOperationException.class, listen(server()).writeWithFuture(Transfer.of(file)));
    }

    @ParameterizedTest
    @EnumSource
    void aStalledPeerCostsLittleMemoryAndTimesOut(Route route) throws Exception {
        Connection connection = accept(route.handler());
        Channel channel = connection.channel();
        long before = allocator.stats().usedBytes();
        var peak = new AtomicLong();
        done(channel.setOption(ChannelOption.WRITE_STALL_TIMEOUT, Duration.ofMillis(150)));
        Future<Channel> sent = channel.writeWithFuture(Transfer.of(sparseFile(HUGE_BYTES)));
        eventually("it gives up", () -> {
            peak.accumulateAndGet(allocator.stats().usedBytes() - before, Math::max);
            return sent.isDone();
        });
        assertFails(SocketTimeoutException.class, sent, "WRITE_STALL_TIMEOUT");
        assertTrue(peak.get() <= 256 * KIB, peak::toString);
    }

    @ParameterizedTest
    @EnumSource
    void aSlowButSteadyPeerIsNotTimedOut(Route route) throws Exception {
        Duration timeout = Duration.ofMillis(300);
        Connection connection = accept(server(route.handler()).childOption(ChannelOption.WRITE_STALL_TIMEOUT, timeout));
        Future<Channel> sent = connection.channel().writeWithFuture(Transfer.of(sparseFile(HUGE_BYTES)));
        for (long start = System.nanoTime(); System.nanoTime() - start < 2 * timeout.toNanos(); ) {
            connection.peer().socket().getInputStream().skipNBytes(64 * KIB);
            Thread.sleep(10);
        }
        assertFalse(sent.isDone(), sent::toString);
    }

    @ParameterizedTest
    @EnumSource
    void aFileThatShrinksResetsTheConnection(Route route) throws Exception {
        Path file = sparseFile(HUGE_BYTES);
        var recorder = new Recorder();
        Connection connection = accept(route.handler(), recorder);
        Future<Channel> sent = connection.channel().writeWithFuture(Transfer.of(file));
        Future<Channel> later = connection.channel().writeWithFuture(text("later"));
        connection.peer().expect(route.onTheWire(new byte[1]));
        resize(file, 1);
        connection.peer().expectReset();
        assertFails(EOFException.class, sent, file.toString(), "shorter");
        assertFails(EOFException.class, later);
        recorder.assertLife("error");
    }

    @ParameterizedTest
    @CsvSource({"DIRECT,false", "DIRECT,true", "CHUNKED,false", "CHUNKED,true"})
    void aFileThatVanishesResetsTheConnection(Route route, boolean becomesAFolder) throws Exception {
        Path file = file(new byte[1]);
        var transfer = Transfer.of(file);
        Files.delete(file);
        if (becomesAFolder) {
            Files.createDirectory(file);
        }
        Connection connection = accept(route.handler(), new Recorder());
        assertFails(IOException.class, connection.channel().writeWithFuture(transfer));
        connection.peer().expectReset();
    }

    @ParameterizedTest
    @EnumSource
    void endingInTheMiddleLeavesNothingOpen(Route route) throws Exception {
        Path file = sparseFile(HUGE_BYTES);
        var before = OpenDescriptors.descriptors();
        EventLoopGroup group = group(settings -> settings);
        for (String how : List.of("abort", "reset", "shutdown")) {
            Connection connection =
                    accept(new ServerBootstrap(group).childPipeline(p -> p.addLast(route.handler(), new Recorder())));
            Channel channel = connection.channel();
            var futures = Stream.of(Transfer.of(file), text("behind"), Transfer.of(file), Transfer.of(source()))
                    .map(channel::writeWithFuture)
                    .toList();
            connection.peer().expect(route.onTheWire(new byte[1]));
            switch (how) {
                case "abort" -> channel.abort();
                case "reset" -> connection.peer().reset();
                default -> group.shutdownGracefully(Duration.ofMillis(20));
            }
            futures.forEach(future -> assertFails(IOException.class, future));
            done(channel.closeFuture());
        }
        closePeers();
        OpenDescriptors.awaitBackTo(before);
    }

    @ParameterizedTest
    @EnumSource
    void aGracefulShutdownFinishesIt(Route route) throws Exception {
        Connection connection = accept(server(route.handler()).childOption(ChannelOption.SO_SNDBUF, 64 * KIB));
        Future<Channel> sent = connection.channel().writeWithFuture(Transfer.of(sparseFile(MIB)));
        loops.shutdownGracefully(PATIENCE);
        connection.peer().expect(route.onTheWire(new byte[MIB]));
        connection.peer().expectEnd();
        done(sent);
    }

    @Tag("long")
    @Timeout(value = 10, unit = MINUTES)
    @ParameterizedTest
    @EnumSource
    void lengthsAndOffsetsGoPastFourGibibytes(Route route) throws Exception {
        long hole = (4L << 30) + 3;
        Path file = Files.write(sparseFile(hole), CONTENT, StandardOpenOption.APPEND);
        Connection connection = accept(route.handler());
        var progress = new AtomicLong();
        connection.channel().write(Transfer.of(file).onProgress(progress::set));
        Future<Channel> sent = connection.channel().writeWithFuture(Transfer.of(file, hole, CONTENT.length));
        connection.peer().socket().getInputStream().skipNBytes(hole);
        connection.peer().expect(route.onTheWire(CONTENT));
        connection.peer().expect(route.onTheWire(CONTENT));
        done(sent);
        assertEquals(Files.size(file), progress.get());
    }

    @Test
    void anInterruptThatAHandlerLeftDoesNotStopAFile() throws Exception {
        Path file = file(noise(MIB));
        Peer peer = accept(ChannelHandler.onRead((ctx, _) -> {
                    ctx.write(Transfer.of(file));
                    Thread.currentThread().interrupt();
                    ctx.flush();
                }))
                .peer();
        peer.send("get");
        peer.expect(noise(MIB));
    }
}
