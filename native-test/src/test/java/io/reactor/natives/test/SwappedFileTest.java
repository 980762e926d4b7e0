package io.reactor.natives.test;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Promise;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ServerBootstrap;
import io.reactor.channel.Transfer;
import io.reactor.http.HttpServerCodec;
import io.reactor.http.StaticFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A file's name comes to mean something else between the decision to send it and its turn. */
class SwappedFileTest extends TransferContract {
    private Path root;

    @BeforeEach
    void makeSite() throws IOException {
        root = folder.resolve("www");
        Files.writeString(Files.createDirectories(root.resolve("a/b")).resolve("page"), "content");
    }

    @ParameterizedTest
    @EnumSource
    void aStaticFileInFoldersIsSentAndLeavesNothingOpen(Route route) throws Exception {
        Channel listener = serve(route, () -> null);
        assertTrue(fetch(listener).endsWith("\r\n\r\ncontent"));
        String top = root.toRealPath().toString();
        eventually(
                "the folders are closed",
                () -> OpenDescriptors.all().values().stream().noneMatch(target -> target.startsWith(top)));
    }

    /** The link leads to the very file that was approved, so no comparison by name can tell that it was followed. */
    @ParameterizedTest
    @CsvSource({"DIRECT,a", "DIRECT,a/b", "DIRECT,a/b/page", "CHUNKED,a", "CHUNKED,a/b", "CHUNKED,a/b/page"})
    void openingAStaticFileFollowsNoLink(Route route, String swapped) throws Exception {
        Path name = root.resolve(swapped);
        String response =
                fetch(serve(route, () -> Files.createSymbolicLink(name, Files.move(name, folder.resolve("outside")))));
        assertTrue(Files.isSymbolicLink(name));
        assertFalse(response.contains("content"), response);
    }

    @ParameterizedTest
    @EnumSource
    @Tag("long")
    void aLinkThatComesAndGoesNeverShowsAFileOutsideNorItsSize(Route route) throws Exception {
        Path outside = Files.createDirectories(folder.resolve("outside/b"));
        Files.writeString(outside.resolve("page"), "secret".repeat(1000));
        Path link = Files.createSymbolicLink(folder.resolve("link"), outside.getParent());
        Channel listener = serve(route, () -> null);
        var stop = new AtomicBoolean();
        var swapping = inBackground(() -> {
            while (!stop.get()) {
                Path away = Files.move(root.resolve("a"), folder.resolve("away"), ATOMIC_MOVE);
                Files.move(Files.move(link, root.resolve("a"), ATOMIC_MOVE), link, ATOMIC_MOVE);
                Files.move(away, root.resolve("a"), ATOMIC_MOVE);
            }
            return null;
        });
        try {
            for (int i = 0; i < 300; i++) {
                String response = fetch(listener);
                assertFalse(response.contains("secret") || response.contains("Length: 6000"), response);
            }
        } finally {
            stop.set(true);
            done(swapping);
        }
        assertTrue(fetch(listener).endsWith("content"));
    }

    @ParameterizedTest
    @EnumSource
    void aPipeInAFilesPlaceFailsTheWriteAndBlocksNothing(Route route) throws Exception {
        Platform.requireLinuxProgram("mkfifo");
        Path file = file("x".getBytes(UTF_8));
        var transfer = Transfer.of(file);
        Files.delete(file);
        assertEquals("", Programs.run(List.of("mkfifo", file.toString())));
        // Frees a thread that is stuck in opening it.
        closeLater(() -> new RandomAccessFile(file.toFile(), "rw").close());
        Connection connection = accept(route.handler(), new Recorder());
        assertFails(IOException.class, connection.channel().writeWithFuture(transfer), "not a regular file");
        connection.peer().expectReset();
    }

    /** The action runs once, as the head of the first response goes out. */
    private Channel serve(Route route, Callable<?> action) throws Exception {
        StaticFiles files = StaticFiles.of(root);
        var once = new FutureTask<>(action);
        return listen(new ServerBootstrap(loops)
                .childPipeline(pipeline -> pipeline.addLast(
                        new BeforeWrite(route, once), HttpServerCodec.create(exchange -> exchange.addLast(files)))));
    }

    private String fetch(Channel listener) throws IOException {
        var received = new ByteArrayOutputStream();
        try (Peer peer = dial(listener)) {
            peer.send("GET /a/b/page HTTP/1.1\r\nHost: h\r\nConnection: close\r\n\r\n");
            peer.socket().getInputStream().transferTo(received);
        } catch (SocketException _) {
            // A transfer that fails resets the connection.
        }
        return received.toString(ISO_8859_1);
    }

    private static final class BeforeWrite extends ChannelHandler {
        private final Route route;
        private final Runnable action;

        BeforeWrite(Route route, Runnable action) {
            this.route = route;
            this.action = action;
        }

        @Override
        public boolean passesTransfer(Transfer transfer) {
            return route == Route.DIRECT;
        }

        @Override
        public void write(ChannelHandlerContext ctx, Object message, Promise<Channel> promise) {
            action.run();
            ctx.write(message, promise);
        }
    }
}
