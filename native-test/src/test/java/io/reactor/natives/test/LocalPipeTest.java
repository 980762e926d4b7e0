package io.reactor.natives.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;

import io.reactor.base.Future;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Bootstrap;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.LocalAddress;
import io.reactor.channel.ReadPause;
import io.reactor.channel.ServerBootstrap;
import io.reactor.channel.Transfer;
import io.reactor.channel.Transport;
import io.reactor.codec.LengthFrames;
import java.net.BindException;
import java.net.ConnectException;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A connection inside the JVM carries objects, under the rules of a socket. */
class LocalPipeTest extends TransferContract {
    private static final AtomicInteger NAMES = new AtomicInteger();

    private final LocalAddress address = LocalAddress.of("pipe-" + NAMES.incrementAndGet());
    private final Recorder atClient = new Recorder();
    private final Recorder atServer = new Recorder();
    private Channel client;
    private Channel accepted;

    /** Where the two ends run. */
    enum Ends {
        ONE_LOOP,
        TWO_LOOPS,
        TWO_GROUPS
    }

    @Test
    void oneHandlerServesSocketsAndPipes() throws Exception {
        var server = new ServerBootstrap(loops).childPipeline(p -> p.addLast(LengthFrames.int32(), ECHO));
        for (SocketAddress each : List.of(ANY_PORT, address)) {
            var recorder = new Recorder();
            Channel channel = done(client(LengthFrames.int32(), recorder)
                    .connect(done(server.bind(each)).localAddress()));
            channel.write(allocator.copyOf(noise(MIB)));
            channel.shutdownOutput();
            recorder.assertLife("read", "inputEnded");
            assertArrayEquals(noise(MIB), recorder.input.toByteArray());
        }
    }

    @ParameterizedTest
    @EnumSource
    void anyObjectArrivesAsItselfAndInOrder(Ends ends) throws Exception {
        var echoed = new LinkedBlockingQueue<Object>();
        open(ends, ECHO, new ChannelHandler() {
            @Override
            public void channelRead(ChannelHandlerContext ctx, Object message) {
                echoed.add(message);
            }
        });
        try (Buffer buffer = text("not copied")) {
            var messages = new ArrayList<Object>(List.of(buffer, "", new byte[MIB], List.of()));
            Stream.generate(Object::new).limit(10_000).forEach(messages::add);
            messages.forEach(client::write);
            for (Object message : messages) {
                assertSame(message, echoed.poll(PATIENCE.toSeconds(), SECONDS));
            }
        }
        assertEquals(address, client.remoteAddress());
        assertEquals(address, accepted.localAddress());
        assertEquals(client.localAddress(), accepted.remoteAddress());
    }

    @Test
    void aNameHasOneListenerAtATime() throws Exception {
        assertFails(ConnectException.class, client().connect(address), address.toString(), "refused");
        Channel listener = done(server().bind(address));
        assertFails(BindException.class, server().bind(address), address.toString(), "in use");
        done(client().connect(address));
        done(listener.close());
        assertFails(ConnectException.class, client().connect(address), "refused");
        done(server().bind(address));
        loops.close();
        done(new ServerBootstrap(group(settings -> settings))
                .childPipeline(_ -> {})
                .bind(address));
    }

    @Test
    void aSocketOptionIsAnError() {
        assertFails(
                BindException.class,
                server().childOption(ChannelOption.SO_KEEPALIVE, true).bind(address),
                "SO_KEEPALIVE");
    }

    @Test
    void theBacklogIsBoundedAndServedOnResuming() throws Exception {
        ReadPause pause = listenerWithBacklogOfOne().pauseReads();
        letLoopTurn();
        done(client(atClient).connect(address)).write(text("waited"));
        assertFails(ConnectException.class, client().connect(address), "refused");
        pause.resume();
        atClient.awaitBytes(6);
    }

    @Test
    void closingAListenerResetsItsBacklog() throws Exception {
        Channel listener = listenerWithBacklogOfOne();
        listener.pauseReads();
        letLoopTurn();
        done(done(client(atClient).connect(address)).writeWithFuture(text("never read")));
        listener.close();
        atClient.assertLife("error");
        assertError(SocketException.class, atClient.onlyError(), "reset");
    }

    @ParameterizedTest
    @EnumSource
    void aPausedReaderHoldsTheWriterBackAndAGracefulCloseDeliversAll(Ends ends) throws Exception {
        open(ends, atServer, atClient);
        ReadPause pause = pause(accepted);
        Future<Channel> last = flood(client);
        onLoop(client.eventLoop(), () -> {});
        letLoopTurn();
        assertFalse(client.isWritable() || last.isDone());
        assertEquals(0, atServer.input.size());

        pause.resume();
        done(client.whenWritable());
        flood(client);
        client.close();
        atServer.await("inputEnded");
        assertEquals(2 * MIB, atServer.input.size());
        accepted.close();
        atServer.assertLife("read", "inputEnded");
        atClient.assertLife();
    }

    @Test
    void anEchoServerStopsReadingFromAClientThatDoesNotRead() throws Exception {
        open(Ends.ONE_LOOP, ECHO, atClient);
        ReadPause pause = pause(client);
        Future<Channel> last = flood(client);
        eventually("the server is backed up", () -> !accepted.isWritable());
        letLoopTurn();
        assertFalse(last.isDone());
        pause.resume();
        atClient.awaitBytes(MIB);
    }

    @Test
    void aReaderThatNeverResumesTimesTheWriterOut() throws Exception {
        open(Ends.ONE_LOOP, atServer, atClient);
        pause(accepted);
        done(client.setOption(ChannelOption.WRITE_STALL_TIMEOUT, Duration.ofMillis(50)));
        assertFails(SocketTimeoutException.class, flood(client));
    }

    @ParameterizedTest
    @EnumSource
    void eachDirectionEndsByItself(Ends ends) throws Exception {
        open(ends, atServer, atClient);
        client.write(text("question"));
        done(client.shutdownOutput());
        atServer.await("inputEnded");
        accepted.write(text("answer"));
        accepted.shutdownOutput();
        atServer.assertLife("read", "inputEnded");
        atClient.assertLife("read", "inputEnded");
        assertEquals("question answer", atServer.text() + " " + atClient.text());
    }

    @ParameterizedTest
    @EnumSource
    void anAbortIsAResetAndFailsWhatIsQueuedOnBothSides(Ends ends) throws Exception {
        open(ends, atServer, atClient);
        pause(client);
        ReadPause pause = pause(accepted);
        Future<Channel> fromClient = flood(client);
        Future<Channel> fromServer = flood(accepted);
        client.abort();
        assertFails(ClosedChannelException.class, fromClient);
        assertFails(SocketException.class, fromServer);
        pause.resume();
        atClient.assertLife();
        atServer.await("removed");
        assertFalse(atServer.events.contains("inputEnded"));
        assertError(SocketException.class, atServer.onlyError());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aGroupThatEndsEarlyTakesItsPeerAlong(boolean serverFirst) throws Exception {
        open(Ends.TWO_GROUPS, atServer, atClient);
        Channel doomed = serverFirst ? accepted : client;
        Channel survivor = serverFirst ? client : accepted;
        pause(doomed);
        Future<Channel> last = flood(survivor);
        ReadPause pause = pause(survivor);
        flood(doomed);
        done(doomed.eventLoop().shutdownGracefully(Duration.ZERO));
        // A closing channel throws its input away, so the write may also succeed.
        eventually("the write has ended", last::isDone);
        pause.resume();
        done(survivor.closeFuture());
        assertError(SocketException.class, (serverFirst ? atClient : atServer).onlyError());
    }

    @Test
    void aConnectionForWorkersThatHaveEndedIsReset() throws Exception {
        EventLoopGroup workers = group(settings -> settings);
        done(new ServerBootstrap(loops, workers).childPipeline(_ -> {}).bind(address));
        workers.close();
        done(client(atClient).connect(address));
        atClient.assertLife("error");
    }

    @ParameterizedTest
    @EnumSource
    void transfersArriveAsBuffers(Ends ends) throws Exception {
        open(ends, atServer, atClient);
        client.write(Transfer.of(file(noise(MIB))));
        client.write(text("a"));
        client.write(Transfer.of(source().give("b").end()));
        client.close();
        atServer.await("inputEnded");
        byte[] expected = ByteBuffer.allocate(MIB + 2)
                .put(noise(MIB))
                .put("ab".getBytes(UTF_8))
                .array();
        assertArrayEquals(expected, atServer.input.toByteArray());
    }

    private void open(Ends ends, ChannelHandler serverHandler, ChannelHandler clientHandler) throws Exception {
        List<? extends EventLoopGroup> sides = switch (ends) {
            case ONE_LOOP -> List.of(loops, loops);
            case TWO_LOOPS -> group(settings -> settings.threads(2)).executors();
            case TWO_GROUPS -> List.of(loops, group(settings -> settings.transport(Transport.NIO)));
        };
        var child = new CompletableFuture<Channel>();
        done(new ServerBootstrap(sides.getFirst())
                .childPipeline(p -> child.complete(p.addLast(serverHandler).channel()))
                .bind(address));
        client = done(new Bootstrap(sides.getLast())
                .pipeline(p -> p.addLast(clientHandler))
                .connect(address));
        accepted = done(child);
        onLoop(accepted.eventLoop(), () -> {});
    }

    private Channel listenerWithBacklogOfOne() throws Exception {
        return done(server(ECHO).option(ChannelOption.SO_BACKLOG, 1).bind(address));
    }

    private static ReadPause pause(Channel channel) throws Exception {
        return done(channel.eventLoop().submit(channel::pauseReads));
    }

    /** Writes a mebibyte, which is more than a pipe holds, and returns the last write. */
    private Future<Channel> flood(Channel channel) {
        return Stream.generate(() -> channel.writeWithFuture(zeros(16 * KIB)))
                .limit(64)
                .toList()
                .getLast();
    }
}
