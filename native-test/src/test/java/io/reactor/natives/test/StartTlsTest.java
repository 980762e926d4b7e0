package io.reactor.natives.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.reactor.base.Future;
import io.reactor.channel.BlockingChannel;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ReadPause;
import io.reactor.channel.Transfer;
import io.reactor.channel.spi.ApplicationProtocol;
import io.reactor.codec.DelimitedFrames;
import io.reactor.codec.Strings;
import io.reactor.tls.TlsContext;
import io.reactor.tls.TlsHandler;
import io.reactor.tls.TlsSession;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Starting and ending TLS on a connection that stays. */
class StartTlsTest extends TlsContract {
    private final List<String> lines = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Future<TlsSession>> started = new CompletableFuture<>();

    @ParameterizedTest
    @ValueSource(strings = {TLS_13, TLS_12})
    void serverRepliesInTheClearAndEncryptsWhatFollows(String protocol) throws Exception {
        Peer plain = accept(startingServer()).peer();
        plain.send("hello\nSTARTTLS\n");
        plain.expect("hello\ngo\n");
        Peer peer = asJdkClient(plain, protocol);
        peer.expect("welcome\n");
        peer.send("again\n");
        peer.expect("again\n");
        assertEquals(protocol, done(done(started)).protocol());
    }

    @Test
    void clientEncryptsWhatFollowsTheCall() throws Exception {
        Connection plain = connect(client(startingClient("localhost")));
        plain.peer().send("go\n");
        asJdkServer(plain.peer(), TLS_13).expect("secret\n");
        assertEquals("localhost", done(done(started)).serverName());
    }

    @Test
    void clientChecksTheName() throws Exception {
        Connection plain = connect(client(startingClient("other.test")));
        plain.peer().send("go\n");
        assertThrows(IOException.class, () -> asJdkServer(plain.peer(), TLS_13));
        assertFails(SSLHandshakeException.class, done(started), "other.test");
    }

    @ParameterizedTest
    @ValueSource(strings = {"injected\n", "half a line"})
    void plainInputBehindTheSwitchNeverArrives(String injected) throws Exception {
        Peer client = accept(startingServer()).peer();
        client.send("STARTTLS\n" + injected);
        assertFails(SSLHandshakeException.class, done(started), "plain input");
        client.expectEnd();
        assertEquals(List.of("STARTTLS"), lines);
    }

    @Test
    void aServerCannotInjectPlainInputEither() throws Exception {
        Peer server = connect(client(startingClient("localhost"))).peer();
        server.send("go\ninjected\n");
        assertFails(SSLHandshakeException.class, done(started), "plain input");
        server.expectEnd();
        assertEquals(List.of("go"), lines);
    }

    @Test
    void plainInputAfterTheReplyFailsTheHandshake() throws Exception {
        Peer client = accept(startingServer()).peer();
        client.send("STARTTLS\n");
        client.expect("go\n");
        client.send("injected\n");
        assertFails(SSLException.class, done(started), "plain text");
        client.expectEnd();
        assertEquals(List.of("STARTTLS"), lines);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "injected\n"})
    void anotherThreadMayStartIt(String injected) throws Exception {
        var paused = new CompletableFuture<ReadPause>();
        Connection plain = accept(onLines((ctx, _) -> paused.complete(ctx.pauseReads())));
        plain.peer().send("STARTTLS\n" + injected);
        ReadPause pause = done(paused);
        plain.channel().write("before");
        Future<TlsSession> handshake = serverSettings().build().startTlsAsServer(plain.channel(), "go");
        plain.channel().write("after");
        pause.resume();
        plain.peer().expect("before\n");
        if (injected.isEmpty()) {
            plain.peer().expect("go\n");
            asJdkClient(plain.peer(), TLS_13).expect("after\n");
            done(handshake);
        } else {
            assertFails(SSLHandshakeException.class, handshake, "plain input");
            plain.peer().expectEnd();
        }
        assertEquals(List.of("STARTTLS"), lines);
    }

    @Test
    void aStageMayStartIt() throws Exception {
        ChannelHandler[] handlers = startingServer();
        handlers[2] = ChannelHandler.onExecutor(task -> inBackground(Executors.callable(task)), handlers[2]);
        Peer plain = accept(handlers).peer();
        plain.send("STARTTLS\n");
        plain.expect("go\n");
        asJdkClient(plain, TLS_13).expect("welcome\n");
    }

    @ParameterizedTest
    @CsvSource({"stage, true", "stage, false", "decoder, true", "decoder, false"})
    void removingTheHandlerThatHoldsPlainInputDoesNotHideIt(String holder, boolean removesFirst) throws Exception {
        TlsContext context = serverSettings().build();
        ChannelHandler[] handlers = onLines((ctx, _) -> {
            Runnable remove = () -> ctx.pipeline()
                    .remove(ctx.pipeline().names().stream()
                            .filter(name ->
                                    holder.equals("stage") ? name.equals(ctx.name()) : name.startsWith("Delimited"))
                            .findFirst()
                            .orElseThrow());
            Runnable start = () -> started.complete(context.startTlsAsServer(ctx.channel(), "go"));
            (removesFirst ? List.of(remove, start) : List.of(start, remove)).forEach(Runnable::run);
        });
        if (holder.equals("stage")) {
            handlers[2] = ChannelHandler.onExecutor(task -> inBackground(Executors.callable(task)), handlers[2]);
        }
        var recorder = new Recorder();
        Peer client = accept(new ChannelHandler() {}, handlers[0], handlers[1], handlers[2], recorder)
                .peer();
        client.send("STARTTLS\ninjected\n");
        assertFails(SSLHandshakeException.class, done(started), "plain input");
        client.close();
        recorder.await("inactive");
        assertEquals(List.of("STARTTLS"), lines);
        assertFalse(recorder.events.contains("read"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void plainInputInABlockingChannelNeverPassesAsDecrypted(boolean awaitsHandshake) throws Exception {
        TlsContext context = serverSettings().build();
        var next = new CompletableFuture<Object>();
        ChannelHandler serve = BlockingChannel.serve(session -> {
            session.read();
            try {
                started.complete(context.startTlsAsServer(session.channel(), "go"));
                if (awaitsHandshake) {
                    started.join().await();
                }
                next.complete(session.read());
            } catch (Exception e) {
                next.complete("refused");
            }
        });
        accept(DelimitedFrames.lines(), Strings.frames(UTF_8), serve).peer().send("STARTTLS\ninjected\n");
        assertEquals("refused", done(next));
        assertFails(SSLHandshakeException.class, done(started), "plain input");
    }

    @Test
    void startingAfterThePeerHasEndedFailsAtOnce() throws Exception {
        var recorder = new Recorder();
        Connection plain = accept(recorder);
        plain.peer().endOutput();
        recorder.await("inputEnded");
        assertFails(
                SSLException.class, serverSettings().build().startTlsAsServer(plain.channel(), text("go")), "closed");
    }

    @Test
    void aTimeoutNamesAPauseThatAnEarlierDecoderObeys() throws Exception {
        TlsHandler tls =
                serverSettings().handshakeTimeout(Duration.ofMillis(50)).build().newHandler();
        Channel channel = accept(DelimitedFrames.lines()).channel();
        channel.pauseReads();
        channel.pipeline().addLast(tls);
        assertFails(SSLException.class, tls.handshakeFuture(), "while reads were paused");
    }

    @Test
    void misuseIsNamedAndLeaksNothing() throws Exception {
        TlsContext server = serverSettings().build();
        Channel secured = accept(server.newHandler()).channel();
        assertMentions(
                assertThrows(IllegalStateException.class, () -> server.startTlsAsServer(secured, text("go")))
                        .getMessage(),
                "already");
        Channel plain = accept().channel();
        assertThrows(IllegalStateException.class, () -> server.startTlsAsClient(plain, "localhost"));
        assertThrows(IllegalStateException.class, () -> clientSettings().build().startTlsAsServer(plain, text("go")));
        done(plain.abort());
        assertFails(ClosedChannelException.class, server.startTlsAsServer(plain, text("go")));
    }

    @Test
    void aReplyThatCannotBeEncodedFailsTheStart() throws Exception {
        Connection plain = accept(onLines((_, _) -> {}));
        assertFails(
                SSLHandshakeException.class,
                serverSettings().build().startTlsAsServer(plain.channel(), "a\nb"),
                "reply");
        plain.peer().expectEnd();
    }

    @ParameterizedTest
    @ValueSource(strings = {TLS_13, TLS_12})
    void tlsEndsAndStartsAgainOnOneConnection(String protocol) throws Exception {
        Connection plain = accept(startingServer());
        for (int round = 0; round < 2; round++) {
            plain.peer().send("STARTTLS\n");
            plain.peer().expect("go\n");
            Peer secure = asJdkClient(plain.peer(), protocol);
            secure.expect("welcome\n");
            // The request, close_notify and plain text all arrive in one read.
            Runnable release = holdLoop();
            secure.send("END\n");
            secure.endOutput();
            plain.peer().send("clear\n");
            release.run();
            secure.expect("ending\n");
            secure.expectEnd();
            plain.peer().expect("ended\nclear\n");
            assertNull(plain.channel().pipeline().get(TlsHandler.class));
            assertNull(plain.channel().attributes().get(ApplicationProtocol.KEY));
        }
    }

    @Test
    void theEndKeepsItsPlaceBetweenTransfers(@TempDir Path folder) throws Exception {
        byte[] bytes = noise(300 * KIB);
        Path file = Files.write(folder.resolve("file"), bytes);
        TlsHandler tls = serverHandler();
        Connection plain = accept(tls, ECHO);
        plain.channel().write(Transfer.of(file));
        Future<Channel> ended = tls.endTls();
        plain.channel().write(Transfer.of(file));
        Peer secure = asJdkClient(plain.peer(), TLS_13);
        secure.expect(bytes);
        secure.expectEnd();
        assertFalse(ended.isDone());
        secure.endOutput();
        done(ended);
        plain.peer().expect(bytes);
        plain.peer().expectEcho();
        assertSame(ended, tls.endTls());
    }

    @Test
    void writesBehindTheEndSurviveAHandlerThatDelaysFlushes() throws Exception {
        TlsHandler tls = serverHandler();
        Connection plain = accept(tls, new ChannelHandler() {
            @Override
            public void flush(ChannelHandlerContext ctx) {
                ctx.eventLoop().execute(ctx::flush);
            }
        });
        tls.endTls();
        plain.channel().write(text("clear"));
        Peer secure = asJdkClient(plain.peer(), TLS_13);
        secure.expectEnd();
        secure.endOutput();
        plain.peer().expect("clear");
    }

    @Test
    void endingFailsIfThePeerLeavesOrItComesTooLate() throws Exception {
        TlsHandler abandoned = serverHandler();
        Peer plain = accept(abandoned).peer();
        Future<Channel> ended = abandoned.endTls();
        asJdkClient(plain, TLS_13).expectEnd();
        plain.endOutput();
        assertFails(SSLException.class, ended, "instead of ending TLS");

        TlsHandler late = serverHandler();
        var recorder = new Recorder();
        acceptTls(TLS_13, late, recorder).peer().endOutput();
        recorder.await("inputEnded");
        assertFails(SSLException.class, late.endTls(), "too late");
    }

    private ChannelHandler[] startingServer() throws Exception {
        TlsContext context = serverSettings().build();
        return onLines((ctx, line) -> {
            switch (line) {
                case "STARTTLS" -> {
                    started.complete(context.startTlsAsServer(ctx.channel(), "go"));
                    ctx.write("welcome");
                }
                case "END" -> {
                    ctx.write("ending");
                    ctx.pipeline().get(TlsHandler.class).endTls();
                    ctx.write("ended");
                }
                default -> ctx.write(line);
            }
        });
    }

    private ChannelHandler[] startingClient(String serverName) throws Exception {
        TlsContext context = clientSettings().build();
        return onLines((ctx, _) -> {
            started.complete(context.startTlsAsClient(ctx.channel(), serverName));
            ctx.write("secret");
        });
    }

    private ChannelHandler[] onLines(ChannelHandler.ReadCallback<String> callback) {
        return new ChannelHandler[] {
            DelimitedFrames.lines(),
            Strings.frames(UTF_8),
            ChannelHandler.onRead(String.class, (ctx, line) -> {
                lines.add(line);
                callback.accept(ctx, line);
            })
        };
    }
}
