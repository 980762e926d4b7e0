package io.reactor.natives.test;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.ReadPause;
import io.reactor.channel.ServerBootstrap;
import java.net.ServerSocket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** What is hard on io_uring, where the kernel holds requests and buffers. It must be true of every transport. */
class UringTest extends Contract {
    /** More than a ring has buffers, and more than its submission queue takes. */
    private static final int MANY = 300;

    private final Recorder recorder = new Recorder();

    @Override
    long poolLimitBytes() {
        return 32L * MIB;
    }

    @Test
    void aPendingReceiveDoesNotKeepAClosedConnection() throws Exception {
        Connection aborted = accept(ECHO);
        Connection closed = accept(server(ECHO).childOption(ChannelOption.CLOSE_TIMEOUT, Duration.ofMillis(20)));
        aborted.peer().expectEcho();
        closed.peer().expectEcho();
        done(aborted.channel().abort());
        aborted.peer().expectReset();
        done(closed.channel().close());
        closed.peer().expectEnd();
        eventually("the socket is gone", () -> {
            try {
                closed.peer().send("anyone?");
                return false;
            } catch (SocketException refused) {
                return true;
            }
        });
    }

    @Test
    void aPendingAcceptDoesNotKeepThePort() throws Exception {
        Channel listener = echoServer(loops);
        dial(listener).expectEcho();
        done(listener.close());
        dial(done(server(ECHO).bind(listener.localAddress()))).expectEcho();
    }

    @Test
    void aReplyOnItsWayNeverReachesTheNextOwnerOfTheDescriptor() throws Exception {
        ServerSocket target = plainListener();
        var successor = new CompletableFuture<Future<Channel>>();
        Peer peer = accept(ChannelHandler.onRead((ctx, message) -> {
                    ctx.write(message);
                    ctx.eventLoop().execute(() -> {
                        ctx.channel().abort();
                        successor.complete(client().connect(target.getLocalSocketAddress()));
                    });
                }))
                .peer();
        letLoopTurn();
        peer.expectEcho();
        peer.expectReset();
        Peer next = closeLater(new Peer(target.accept()));
        done(done(successor)).write(text("fresh"));
        next.expect("fresh");
    }

    @Test
    void aFlushSendsBeforeTheHandlerReturns() throws Exception {
        var arrived = new CompletableFuture<Void>();
        Peer blocking = accept(ChannelHandler.onRead((ctx, message) -> {
                    ctx.write(message);
                    ctx.flush();
                    arrived.join();
                }))
                .peer();
        try {
            blocking.expectEcho();
        } finally {
            arrived.complete(null);
        }
    }

    @Test
    void messagesThatHandlersKeepStopNoReadingAndPinLittle() throws Exception {
        List<Buffer> kept = new CopyOnWriteArrayList<>();
        Peer peer = accept(new ChannelHandler() {
                    @Override
                    public void channelRead(ChannelHandlerContext ctx, Object message) {
                        kept.add((Buffer) message);
                        ctx.write(text("+"));
                    }
                })
                .peer();
        try {
            for (int i = 0; i < 2 * MANY; i++) {
                peer.send(new byte[] {(byte) i});
                peer.expect("+");
            }
            assertTrue(allocator.stats().usedBytes() < 2 * MANY * 512, allocator.stats()::toString);
            for (int i = 0; i < 2 * MANY; i++) {
                assertArrayEquals(new byte[] {(byte) i}, kept.get(i).toByteArray());
            }
        } finally {
            kept.forEach(Buffer::close);
        }
    }

    @Test
    void moreInputAtOnceThanThereAreBuffersLosesNothing() throws Exception {
        Channel listener = echoServer(loops);
        var peers = new ArrayList<Peer>();
        while (peers.size() < MANY) {
            peers.add(dial(listener));
            peers.getLast().expectEcho();
        }
        Runnable release = holdLoop();
        for (int i = 0; i < MANY; i++) {
            peers.get(i).send(noise(i % 2 == 0 ? 1 + i : 48 * KIB + i));
        }
        release.run();
        for (int i = 0; i < MANY; i++) {
            peers.get(i).expect(noise(i % 2 == 0 ? 1 + i : 48 * KIB + i));
        }
        LoopThread.of(loops).assertGoesIdle();
        assertEquals(0, allocator.stats().usedBytes());
    }

    @Test
    void orderHoldsAsMessagesChangeSize() throws Exception {
        Peer peer = accept(ECHO).peer();
        for (int round = 0; round < 40; round++) {
            peer.expectEcho(noise(round * 1024 + 1024));
            for (int small = 1; small <= round; small++) {
                peer.send(noise(small));
                peer.expect(noise(small));
            }
        }
    }

    @Test
    void aPausedConnectionTakesBoundedInput() throws Exception {
        var pause = new CompletableFuture<ReadPause>();
        var pauser = new Recorder() {
            @Override
            void afterRead(ChannelHandlerContext ctx) {
                if (!pause.isDone()) {
                    pause.complete(ctx.channel().pauseReads());
                }
            }
        };
        byte[] bytes = noise(FLOOD_BYTES);
        var sent = accept(pauser).peer().sendInBackground(bytes);
        done(pause);
        LoopThread.of(loops).assertGoesIdle();
        assertTrue(allocator.stats().usedBytes() <= 512 * KIB, allocator.stats()::toString);
        done(pause).resume();
        done(sent);
        pauser.awaitBytes(bytes.length);
        assertArrayEquals(bytes, pauser.input.toByteArray());
    }

    @Test
    void inputAndItsEndWaitInOrderWhileThePoolIsFull() throws Exception {
        Peer peer = accept(recorder).peer();
        var ballast = new ArrayList<Buffer>();
        try {
            while (allocator.stats().usedBytes() < poolLimitBytes()) {
                ballast.add(allocator.allocate(MIB));
            }
            Runnable release = holdLoop();
            peer.send(noise(9 * KIB));
            peer.endOutput();
            release.run();
            letLoopTurn();
            assertEquals(List.of("added", "registered", "active"), recorder.events);
        } finally {
            ballast.forEach(Buffer::close);
        }
        recorder.await("inputEnded");
        assertArrayEquals(noise(9 * KIB), recorder.input.toByteArray());
    }

    @Test
    void aResetThatComesWithDataIsNoticed() throws Exception {
        Peer peer = accept(recorder).peer();
        letLoopTurn();
        Runnable release = holdLoop();
        peer.send("last words");
        peer.reset();
        release.run();
        recorder.assertLife("read", "error");
        assertEquals("last words", recorder.text());
    }

    @Test
    void urgentDataHidesNothingAfterLargeMessages() throws Exception {
        Peer peer = accept(ECHO).peer();
        peer.expectEcho(noise(MIB));
        Runnable release = holdLoop();
        peer.send("before");
        peer.socket().sendUrgentData('!');
        peer.send("after");
        release.run();
        peer.expect("beforeafter");
    }

    @Test
    void waitingToWriteToAPeerThatHasEndedDoesNotSpin() throws Exception {
        Connection connection = accept(recorder);
        connection.peer().endOutput();
        recorder.await("inputEnded");
        connection.channel().write(zeros(FLOOD_BYTES));
        LoopThread.of(loops).assertGoesIdle();
        connection.peer().expect(new byte[FLOOD_BYTES]);
    }

    @Test
    void smallRepliesThatFindNoRoomAreWatchedForAStall() throws Exception {
        Channel channel = accept(server(recorder)
                        .childOption(ChannelOption.SO_SNDBUF, 16 * KIB)
                        .childOption(ChannelOption.WRITE_STALL_TIMEOUT, Duration.ofMillis(100)))
                .channel();
        Future<Channel> written;
        do {
            written = channel.writeWithFuture(zeros(16 * KIB));
            eventually("the write settles", written::isDone);
        } while (written.isSuccess());
        assertFails(SocketTimeoutException.class, written, "WRITE_STALL_TIMEOUT");
    }

    @Test
    void aLoopMayMoveBetweenSystemThreads() throws Exception {
        var virtual =
                group(settings -> settings.threadFactory(Thread.ofVirtual().factory()));
        var sleepyEcho = ChannelHandler.onRead((ctx, message) -> {
            Thread.sleep(1);
            ctx.write(message);
        });
        Peer peer = accept(new ServerBootstrap(virtual).childPipeline(pipeline -> pipeline.addLast(sleepyEcho)))
                .peer();
        for (int i = 0; i < 50; i++) {
            // Another virtual thread may take the carrier while the loop sleeps.
            Thread.startVirtualThread(() -> noise(MIB));
            peer.expectEcho();
        }
        peer.expectEcho(noise(MIB));
    }

    @Test
    void aClosedGroupLeavesNoRingMapped() throws Exception {
        Platform.requireLinux();
        List<String> before = mappedRings();
        var group = group(settings -> settings.threads(2));
        dial(echoServer(group)).expectEcho();
        closePeers();
        group.close();
        assertEquals(before, mappedRings());
    }

    private static List<String> mappedRings() throws Exception {
        return Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains("io_uring"))
                .toList();
    }
}
