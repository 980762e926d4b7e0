package io.reactor.natives.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.Buffer;
import io.reactor.channel.BlockingChannel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.EventLoop;
import io.reactor.channel.LoggingHandler;
import io.reactor.channel.Transfer;
import io.reactor.codec.Decoder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.ConnectException;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Figures and logs. */
class ObservingTest extends Contract {
    private final ByteArrayOutputStream logged = new ByteArrayOutputStream();
    private final PrintStream standardError = System.err;

    @BeforeEach
    void captureLog() {
        System.setErr(new PrintStream(logged, true, UTF_8));
    }

    @AfterEach
    void restoreLog() {
        System.setErr(standardError);
    }

    @Test
    void figuresCountConnectionsBytesAndTasks(@TempDir Path folder) throws Exception {
        EventLoop loop = loops.next();
        Connection connection = accept(ECHO);
        connection.peer().expectEcho(noise(1000));
        connection.channel().write(Transfer.of(Files.write(folder.resolve("file"), noise(500))));
        connection.peer().expect(noise(500));
        letLoopTurn();
        EventLoop.Stats stats = loop.stats();
        assertEquals(
                List.of(1, 1000L, 1500L, 0L),
                List.of(stats.connections(), stats.receivedBytes(), stats.sentBytes(), stats.queuedBytes()));

        connection.channel().write(zeros(FLOOD_BYTES));
        letLoopTurn();
        stats = done(loop.submit(loop::stats));
        assertTrue(stats.queuedBytes() > 0);
        assertEquals(1500 + FLOOD_BYTES, stats.sentBytes() + stats.queuedBytes());
        done(connection.channel().abort());
        assertEquals(0, loop.stats().connections());
        assertEquals(0, loop.stats().queuedBytes());
        assertTrue(loop.stats().sentBytes() < FLOOD_BYTES);

        Runnable release = holdLoop();
        loop.execute(() -> {});
        loop.execute(() -> {});
        assertEquals(2, loop.stats().pendingTasks());
        eventually(
                "the turn shows",
                () -> loop.stats().longestTurn().toMillis() >= 20
                        && loop.stats().busyShare() > 0);
        release.run();
    }

    @ParameterizedTest
    @ValueSource(strings = {"lambda", "decoder", "task"})
    void aBlockedLoopIsLoggedOnceWithTheCodeAtFault(String culprit) throws Exception {
        loops = group(settings -> settings.blockedLoopWarning(PATIENCE.dividedBy(100)));
        var blocked = new CompletableFuture<String>();
        var go = new CountDownLatch(1);
        Callable<Object> block = () -> {
            StackWalker.StackFrame caller = StackWalker.getInstance()
                    .walk(frames -> frames.skip(1).findFirst())
                    .orElseThrow();
            blocked.complete(caller.getClassName() + "." + caller.getMethodName());
            go.await();
            return null;
        };
        switch (culprit) {
            case "lambda" ->
                accept(ChannelHandler.onRead((_, _) -> block.call())).peer().send("x");
            case "task" -> loops.submit(() -> String.valueOf(block.call()));
            default ->
                accept(new Decoder() {
                            @Override
                            protected Object decode(ChannelHandlerContext ctx, Buffer in) throws Exception {
                                return block.call();
                            }
                        })
                        .peer()
                        .send("x");
        }
        var report = Pattern.compile("has been blocked for \\d+ ms in the "
                + (culprit.equals("task") ? "task" : "handler") + " \\S*" + Pattern.quote(done(blocked) + "("));
        try {
            eventually("it is logged", () -> report.matcher(log()).find() && log().contains("CountDownLatch.await"));
            Duration reportedAt = loops.next().stats().longestTurn();
            eventually(
                    "the watchdog has looked again",
                    () -> loops.next().stats().longestTurn().minus(reportedAt).toMillis() > 30);
            assertEquals(1, report.matcher(log()).results().count());
        } finally {
            go.countDown();
        }
    }

    @Test
    void anOrdinaryResetLogsNoStackTrace() throws Exception {
        var finished = new CountDownLatch(1);
        var waiter = ChannelHandler.onRead((ctx, _) -> {
            try {
                ctx.writeWithFuture(zeros(FLOOD_BYTES)).await();
            } finally {
                finished.countDown();
            }
        });
        var session =
                BlockingChannel.serve(connection -> connection.inputStream().transferTo(connection.outputStream()));
        for (ChannelHandler handler : List.of(ECHO, session, ThreadsContract.staged(waiter))) {
            Connection connection = accept(handler);
            connection.peer().send(new byte[1]);
            connection.peer().expect(new byte[1]);
            connection.peer().reset();
            done(connection.channel().closeFuture());
        }
        finished.await();
        letLoopTurn();
        assertFalse(log().contains("Exception"), log());
    }

    @Test
    void anotherSocketsFailureIsNotTakenForAnOrdinaryReset() throws Exception {
        accept(BlockingChannel.serve(connection -> {
                    connection.read(); // Or the reset could fail the peer's connect.
                    throw new ConnectException("the database is down");
                }))
                .peer()
                .send("x");
        accept(ChannelHandler.onRead((_, _) -> {
                    throw new CompletionException(new SocketException("the cache has hung up"));
                }))
                .peer()
                .send("x");
        eventually("both are logged", () -> log().contains("database is down") && log().contains("cache has hung up"));
    }

    @Test
    void anErrorIsLoggedWithItsChannelAndAPeersTextStaysOnOneLine() throws Exception {
        for (Exception error : List.of(new IOException("bad\nforged"), new IllegalStateException("a bug"))) {
            Connection connection = accept(ChannelHandler.onRead((_, _) -> {
                throw error;
            }));
            connection.peer().send("x");
            connection.peer().expectEnd();
            assertMentions(log(), connection.channel().toString());
            assertEquals(
                    error instanceof IllegalStateException,
                    log().contains("IllegalStateException: a bug" + System.lineSeparator() + "\tat "));
        }
        assertMentions(log(), "bad\\u{a}forged");
    }

    @Test
    void theLoggingHandlerShowsAllThatPassesAndChangesNothing() throws Exception {
        Connection connection = accept(new LoggingHandler("wire"), ECHO);
        connection.peer().expectEcho();
        connection.channel().write(zeros(2000));
        connection.channel().pipeline().fireUserEventTriggered("line\r\nbreak");
        connection.peer().expect(new byte[2000]);
        letLoopTurn();
        connection.peer().endOutput();
        done(connection.channel().closeFuture());
        String prefix = "wire - " + connection.channel() + " ";
        assertEquals(
                List.of(
                        "ACTIVE",
                        "READ 4 bytes",
                        "WRITE 4 bytes",
                        "WRITE 2000 bytes, of which the first:",
                        "EVENT line\\u{d}\\u{a}break",
                        "INPUT ENDED",
                        "CLOSE",
                        "INACTIVE"),
                log().lines()
                        .filter(line -> line.contains(prefix))
                        .map(line -> line.substring(line.indexOf(prefix) + prefix.length()))
                        .toList());
        assertMentions(log(), "70 69 6e 67");
    }

    private String log() {
        return logged.toString(UTF_8);
    }
}
