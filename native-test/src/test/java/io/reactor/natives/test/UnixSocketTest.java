package io.reactor.natives.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.ReadPause;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.SocketException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Unix domain stream sockets, and their files. */
class UnixSocketTest extends Contract {
    @TempDir
    Path folder;

    private Path path;
    private UnixDomainSocketAddress address;

    @BeforeEach
    void choosePath() {
        path = folder.resolve("s");
        address = UnixDomainSocketAddress.of(path);
    }

    @Test
    void echoesMoreThanTheBuffersHoldAndThenEnds() throws Exception {
        done(server(ECHO).bind(address));
        var recorder = new Recorder();
        Channel client = done(client(recorder).connect(address));
        client.write(allocator.copyOf(noise(2 * MIB)));
        client.shutdownOutput();
        recorder.assertLife("read", "inputEnded");
        assertArrayEquals(noise(2 * MIB), recorder.input.toByteArray());
    }

    @Test
    void writesGoOnAfterThePeersHalfClose() throws Exception {
        var recorder = new Recorder();
        var accepted = new CompletableFuture<Channel>();
        done(server(recorder)
                .childPipeline(pipeline -> accepted.complete(pipeline.channel()))
                .bind(address));
        SocketChannel peer = closeLater(SocketChannel.open(address));
        peer.write(UTF_8.encode("question"));
        peer.shutdownOutput();
        recorder.await("inputEnded");
        assertEquals("question", recorder.text());
        done(accepted).write(text("answer"));
        done(accepted).close();
        assertArrayEquals("answer".getBytes(UTF_8), readAll(peer));
        recorder.assertLife("read", "inputEnded");
    }

    @Test
    void aPausedSocketWhosePeerHasGoneLeavesTheLoopIdle() throws Exception {
        var recorder = new Recorder();
        var pause = new CompletableFuture<ReadPause>();
        done(server(recorder)
                .childPipeline(pipeline -> pipeline.addFirst(new ChannelHandler() {
                    @Override
                    public void channelReadComplete(ChannelHandlerContext ctx) {
                        if (!pause.isDone()) {
                            pause.complete(ctx.pauseReads());
                        }
                    }
                }))
                .bind(address));
        try (SocketChannel peer = SocketChannel.open(address)) {
            peer.write(UTF_8.encode("one"));
            done(pause);
            peer.write(UTF_8.encode("two"));
        }
        LoopThread.of(loops).assertGoesIdle();
        assertEquals("one", recorder.text());
        done(pause).resume();
        recorder.await("inputEnded");
        assertEquals("onetwo", recorder.text());
        LoopThread.of(loops).assertGoesIdle();
    }

    @Test
    void aFullSendBufferLeavesTheLoopIdleUntilThePeerReadsOrLeaves() throws Exception {
        ServerSocketChannel listener = plainUnixListener();
        var recorder = new Recorder();
        Channel client = done(client(recorder).connect(address));
        SocketChannel peer = closeLater(listener.accept());
        var first = client.writeWithFuture(allocator.copyOf(noise(MIB)));
        var second = client.writeWithFuture(zeros(MIB));
        peer.write(UTF_8.encode("unread"));
        peer.shutdownOutput();
        LoopThread.of(loops).assertGoesIdle();
        assertArrayEquals(
                noise(MIB),
                done(inBackground(() -> Channels.newInputStream(peer).readNBytes(MIB))));
        done(first);
        peer.close();
        assertFails(IOException.class, second);
        done(client.closeFuture());
        assertEquals("unread", recorder.text());
    }

    @Test
    void closeDeliversWhatIsQueued() throws Exception {
        ServerSocketChannel listener = plainUnixListener();
        Channel client = done(client().connect(address));
        client.write(allocator.copyOf(noise(MIB)));
        client.close();
        try (SocketChannel peer = listener.accept()) {
            assertArrayEquals(noise(MIB), readAll(peer));
        }
        done(client.closeFuture());
        assertTrue(Files.exists(path));
    }

    @Test
    void addressesArePathsOrEmpty() throws Exception {
        var accepted = new LinkedBlockingQueue<Channel>();
        Channel listener = done(server().childPipeline(pipeline -> accepted.add(pipeline.channel()))
                .bind(address));
        assertEquals(address, listener.localAddress());
        for (Path own : List.of(Path.of(""), folder.resolve("c"))) {
            var name = UnixDomainSocketAddress.of(own);
            Channel client = done((own.isAbsolute() ? client().localAddress(name) : client()).connect(address));
            Channel child = done(inBackground(accepted::take));
            assertEquals(List.of(name, address), List.of(client.localAddress(), client.remoteAddress()));
            assertEquals(List.of(address, name), List.of(child.localAddress(), child.remoteAddress()));
            done(client.close());
        }
        assertFalse(Files.exists(folder.resolve("c")));
    }

    @Test
    void aFullBacklogFailsAConnectAtOnce() throws Exception {
        assumeTrue(Platform.isNativeLinux(transport), "needs one of Linux's native transports");
        closeLater(ServerSocketChannel.open(StandardProtocolFamily.UNIX)).bind(address, 1);
        // Linux admits one more than the backlog.
        done(client().connect(address));
        done(client().connect(address));
        assertFails(ConnectException.class, client().connect(address), "backlog is full");
    }

    @Test
    void theFileGoesWithItsListener() throws Exception {
        for (int i = 0; i < 2; i++) {
            Channel listener = done(server(ECHO).bind(address));
            done(done(client().connect(address)).close());
            assertTrue(Files.exists(path));
            done(i == 0 ? listener.close() : listener.abort());
            assertFalse(Files.exists(path));
        }
        done(server().bind(address));
        loops.close();
        assertFalse(Files.exists(path));
    }

    @Test
    void aFileThatWasThereFirstStays() throws Exception {
        plainUnixListener().close();
        assertFails(BindException.class, server().bind(address), path.toString(), "in use");
        assertFails(ConnectException.class, client().connect(address), path.toString(), "refused");
        Files.delete(path);
        assertFails(ConnectException.class, client().connect(address), path.toString(), "No such file");
        Files.writeString(path, "mine");
        assertFails(BindException.class, server().bind(address), "in use");
        assertEquals("mine", Files.readString(path));
    }

    @Test
    void aFileThatTookItsPlaceStays() throws Exception {
        Channel first = done(server().bind(address));
        Files.delete(path);
        Channel second = done(server().bind(address));
        done(first.close());
        done(client().connect(address));
        Files.delete(path);
        Files.writeString(path, "mine");
        done(second.close());
        assertEquals("mine", Files.readString(path));
    }

    @Test
    void aPathThatIsTooLongIsNeverShortened() throws Exception {
        var prefixes = new ArrayList<Path>();
        int room = 110 - folder.toString().length();
        for (int length = room - 12; length < room; length++) {
            prefixes.add(Files.createFile(folder.resolve("x".repeat(length))));
        }
        assertTooLong(folder.resolve("x".repeat(room)));
        try (Stream<Path> files = Files.list(folder)) {
            assertEquals(prefixes, files.sorted().toList());
        }
    }

    @Test
    void thePathsLimitIsInBytes() {
        assumeTrue(System.getProperty("sun.jnu.encoding").equals("UTF-8"), "needs file names in UTF-8");
        assertTooLong(folder.resolve("é".repeat(100 - folder.toString().length())));
    }

    @Test
    void anEmptyPathIsRefused() throws Exception {
        var empty = UnixDomainSocketAddress.of("");
        done(server().bind(address));
        assertFails(BindException.class, server().bind(empty), "the path is empty");
        assertFails(ConnectException.class, client().connect(empty), "the path is empty");
        assertFails(ConnectException.class, client().localAddress(empty).connect(address), "the path is empty");
    }

    @Test
    void internetOptionsAreRefused() throws Exception {
        assertFails(
                BindException.class,
                server().option(ChannelOption.SO_REUSEPORT, true).bind(address),
                "SO_REUSEPORT");
        for (var option : List.of(ChannelOption.TCP_NODELAY, ChannelOption.SO_KEEPALIVE, ChannelOption.SO_REUSEADDR)) {
            String[] words = {"cannot set " + option, "Unix socket"};
            assertFails(BindException.class, server().childOption(option, true).bind(address), words);
            assertFails(ConnectException.class, client().option(option, false).connect(address), words);
        }
        assertFalse(Files.exists(path));
        done(server().childOption(ChannelOption.SO_SNDBUF, 10_000).bind(address));
        Channel client = done(client().option(ChannelOption.SO_RCVBUF, 10_000).connect(address));
        assertFails(SocketException.class, client.setOption(ChannelOption.TCP_NODELAY, true), "Unix socket");
    }

    private void assertTooLong(Path tooLong) {
        var target = UnixDomainSocketAddress.of(tooLong);
        assertFails(BindException.class, server().bind(target), "too long");
        assertFails(ConnectException.class, client().connect(target), "too long");
    }

    private ServerSocketChannel plainUnixListener() throws IOException {
        return closeLater(ServerSocketChannel.open(StandardProtocolFamily.UNIX)).bind(address);
    }

    private static byte[] readAll(SocketChannel peer) throws Exception {
        return done(inBackground(Channels.newInputStream(peer)::readAllBytes));
    }
}
