package io.reactor.natives.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelEvent;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.ServerBootstrap;
import io.reactor.channel.spi.Layer;
import java.io.IOException;
import java.net.SocketException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The cap on a listener's connections, and its drain. */
class ListenerLimitsTest extends Contract {
    private static final Duration NEVER = Duration.ofHours(1);
    private static final ChannelHandler CLOSE_ON_DRAIN = new ChannelHandler() {
        @Override
        public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
            if (event == ChannelEvent.DRAIN) {
                ctx.close();
            }
        }
    };

    @Test
    void acceptingWaitsWhileManyConnectionsAreKeptWaiting() throws Exception {
        var layers = new ConcurrentLinkedQueue<Layer>();
        Channel listener = listen(new ServerBootstrap(loops)
                .childPipeline(pipeline -> pipeline.addLast(new ChannelHandler() {
                    @Override
                    public void handlerAdded(ChannelHandlerContext ctx) {
                        Layer layer = Layer.of(ctx);
                        layer.keepsPeerWaiting(true);
                        layers.add(layer);
                    }
                })));
        for (int i = 0; i < 300; i++) {
            dial(listener);
        }
        eventually("the first are accepted", () -> layers.size() >= 128);
        letLoopTurn();
        assertTrue(layers.size() <= 256, () -> layers.size() + " were accepted");
        List<Layer> first = List.copyOf(layers);
        onLoop(loops, () -> first.forEach(layer -> layer.keepsPeerWaiting(false)));
        eventually("the rest are accepted", () -> layers.size() == 300);
    }

    @Test
    void connectionsBeyondTheCapWaitForACloseOrAHigherCap() throws Exception {
        var started = new AtomicInteger();
        Channel listener = listen(new ServerBootstrap(loops, group(settings -> settings.threads(2)))
                .option(ChannelOption.MAX_CONNECTIONS, 2)
                .childPipeline(pipeline -> {
                    started.incrementAndGet();
                    pipeline.addLast(ECHO);
                }));
        List<Peer> peers = dialAndSend(listener, 5);
        peers.get(0).expect("request");
        peers.get(1).expect("request");
        letLoopTurn();
        assertEquals(2, started.get());
        peers.get(0).close();
        peers.get(2).expect("request");
        letLoopTurn();
        assertEquals(3, started.get());
        listener.setOption(ChannelOption.MAX_CONNECTIONS, 10);
        peers.get(3).expect("request");
        peers.get(4).expect("request");
    }

    @Test
    void connectionsThatTheListenerRefusesFreeTheirPlace() throws Exception {
        var seen = new AtomicInteger();
        Channel listener = listen(server(ECHO)
                .option(ChannelOption.MAX_CONNECTIONS, 1)
                .pipeline(pipeline -> pipeline.addLast(ChannelHandler.onRead((ctx, child) -> {
                    if (seen.incrementAndGet() > 1) {
                        ctx.fireChannelRead(child);
                    }
                }))));
        assertThrows(SocketException.class, () -> dial(listener).expectEcho());
        dial(listener).expectEcho();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, Integer.MAX_VALUE})
    void aDrainServesRequestsThatStillWaitInTheBacklog(int cap) throws Exception {
        Channel listener = listen(server(ECHO, CLOSE_ON_DRAIN).option(ChannelOption.MAX_CONNECTIONS, cap));
        dial(listener).expectEcho();
        Runnable release = holdLoop();
        List<Peer> waiting = dialAndSend(listener, 100);
        Future<Channel> drained = listener.drain(NEVER);
        release.run();
        for (Peer peer : waiting) {
            peer.expect("request");
        }
        done(listener.closeFuture());
        assertFalse(drained.isDone());
        closePeers();
        done(drained);
    }

    @Test
    void aNewConnectionMaySendItsFirstRequestAndIsThenTold() throws Exception {
        Connection connection = accept(ECHO, CLOSE_ON_DRAIN);
        Channel listener = connection.channel().parent();
        Future<Channel> drained = listener.drain(NEVER);
        done(listener.closeFuture());
        connection.peer().expectEcho();
        connection.peer().expectEnd();
        connection.peer().close();
        done(drained);
    }

    @Test
    void aDrainUnderLoadAnswersEveryConnectionThatWasMadeBeforeIt() throws Exception {
        var read = new AtomicInteger();
        var answered = new AtomicInteger();
        var draining = new AtomicBoolean();
        Channel listener = listen(new ServerBootstrap(loops, group(settings -> settings.threads(2)))
                .childPipeline(pipeline -> pipeline.addLast(new SlowAnswers(read))));
        Callable<Void> client = () -> {
            while (true) {
                boolean owed = false;
                try (Peer peer = Peer.connect(listener.localAddress())) {
                    owed = !draining.get();
                    peer.send("?");
                    if (peer.socket().getInputStream().read() != '!') {
                        throw new SocketException("No answer");
                    }
                    answered.incrementAndGet();
                } catch (SocketException e) {
                    assertFalse(owed || !draining.get(), e::toString);
                    return null;
                }
            }
        };
        var clients = Stream.generate(() -> inBackground(client)).limit(8).toList();
        eventually("there is load", () -> answered.get() > 100);
        draining.set(true);
        done(listener.drain(NEVER));
        for (var each : clients) {
            done(each);
        }
        assertEquals(read.get(), answered.get());
    }

    @Test
    void atTheDeadlineWhatIsLeftIsClosed() throws Exception {
        Connection connection = accept(ECHO);
        Future<Channel> drained = connection.channel().parent().drain(Duration.ofMillis(20));
        connection.peer().expectEnd();
        connection.peer().close();
        done(drained);
        done(connection.channel().parent().drain(NEVER));
    }

    @Test
    void aDrainEndsWithItsLoops() throws Exception {
        Future<Channel> drained = accept(ECHO).channel().parent().drain(NEVER);
        loops.shutdownGracefully(Duration.ZERO);
        done(drained);
    }

    /** io_uring has accepted all three by the time that the first is handed over. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void connectionsThatWereNeverHandedOverEndWithTheListener(boolean pausesFirst) throws Exception {
        var reached = new CompletableFuture<Void>();
        Channel listener = listen(server().pipeline(pipeline -> pipeline.addLast(new ChannelHandler() {
            @Override
            public void channelRead(ChannelHandlerContext ctx, Object child) {
                var _ = pausesFirst ? ctx.pauseReads() : ctx.close();
                reached.complete(null);
            }
        })));
        letLoopTurn();
        Runnable release = holdLoop();
        List<Peer> peers = List.of(dial(listener), dial(listener), dial(listener));
        release.run();
        done(reached);
        letLoopTurn();
        done(listener.close());
        peers.forEach(Peer::expectReset);
    }

    private List<Peer> dialAndSend(Channel listener, int count) throws IOException {
        var peers = new ArrayList<Peer>();
        while (peers.size() < count) {
            peers.add(dial(listener));
            peers.getLast().send("request");
        }
        return peers;
    }

    /** Answers after a while, and under a drain closes as soon as it owes nothing. */
    private static final class SlowAnswers extends ChannelHandler {
        private final AtomicInteger read;
        private boolean busy;

        SlowAnswers(AtomicInteger read) {
            this.read = read;
        }

        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) {
            ((Buffer) message).release();
            read.incrementAndGet();
            busy = true;
            Runnable answer = () -> {
                ctx.write(Buffer.wrap(new byte[] {'!'}));
                ctx.close();
            };
            ctx.channel().eventLoop().schedule(answer, 2, TimeUnit.MILLISECONDS);
        }

        @Override
        public void userEventTriggered(ChannelHandlerContext ctx, Object event) {
            if (event == ChannelEvent.DRAIN && !busy) {
                ctx.close();
            }
        }
    }
}
