package io.reactor.natives.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.reactor.base.Future;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelHandlerContext;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.Datagram;
import io.reactor.channel.DatagramChannel;
import io.reactor.channel.ReadPause;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Many datagrams at once keep their boundaries, order and bytes, however they are batched. */
class UdpBurstTest extends UdpContract {
    @Test
    void runsOfEqualSizesToOnePeer() throws Exception {
        UdpPeer peer = udpPeer();
        var mailbox = new Mailbox();
        InetSocketAddress ours = addressOf(bound(mailbox));
        DatagramChannel sender = bound();
        DatagramChannel connected = done(udp().connect(ours));
        for (int length : new int[] {0, 1, 64, 1023, 1024, 1472, 1473}) {
            List<byte[]> payloads = payloads(length < 1000 ? 150 : 70, length);
            burst(sender, payloads, peer.address());
            peer.expect(payloads);
            for (Channel channel : List.of(sender, connected)) {
                burst(channel, payloads, ours);
                mailbox.expect(payloads);
            }
        }
    }

    @Test
    void mixedSizesToManyPeers() throws Exception {
        List<UdpPeer> peers = List.of(udpPeer(), udpPeer());
        var mailbox = new Mailbox();
        var addresses = List.of(peers.get(0).address(), peers.get(1).address(), addressOf(bound(mailbox)));
        DatagramChannel sender = bound();
        var random = new Random(1);
        int[] lengths = {0, 1, 99, 100, 101, 1472, 2000};
        for (int round = 0; round < 20; round++) {
            var expected = Stream.generate(ArrayList<byte[]>::new).limit(3).toList();
            var datagrams = new ArrayList<Datagram>();
            for (int i = 0, to = 0, length = 100; i < 80; i++) {
                to = random.nextInt(5) == 0 ? random.nextInt(3) : to;
                length = random.nextInt(3) == 0 ? lengths[random.nextInt(lengths.length)] : length;
                var bytes = new byte[length];
                random.nextBytes(bytes);
                expected.get(to).add(bytes);
                datagrams.add(datagram(bytes, addresses.get(to)));
            }
            burst(sender, datagrams);
            peers.get(0).expect(expected.get(0));
            peers.get(1).expect(expected.get(1));
            mailbox.expect(expected.get(2));
        }
        assertEquals(0, sender.failedDatagrams());
    }

    @Test
    void eachOfManySendersGetsItsOwnEchoes() throws Exception {
        DatagramChannel server = bound(ECHO);
        List<UdpPeer> peers = List.of(udpPeer(), udpPeer(), udpPeer());
        List<byte[]> payloads = payloads(120, 32);
        Runnable release = holdLoop();
        for (int i = 0; i < payloads.size(); i++) {
            peers.get(i / 2 % 3).send(payloads.get(i), server.localAddress());
        }
        release.run();
        for (int i = 0; i < payloads.size(); i++) {
            peers.get(i / 2 % 3).expect(payloads.get(i));
        }
    }

    /** The run lies in the receiver's socket as one packet only if the sender joined it and the receiver takes it so. */
    @Test
    void linuxCarriesARunAsOnePacket() throws Throwable {
        assumeTrue(Platform.isNativeLinux(transport), "needs one of Linux's native transports");
        var mailbox = new Mailbox();
        DatagramChannel receiver = bound(mailbox);
        ReadPause pause = receiver.pauseReads();
        DatagramChannel sender = bound();
        // One that is at fault itself must not turn offload off.
        InetSocketAddress noPort = at("127.0.0.1", 0);
        assertFails(
                SocketException.class,
                burst(sender, List.of(datagram(noise(9), noPort), datagram(noise(9), noPort)))
                        .getLast());
        burst(sender, payloads(20, 100), addressOf(receiver));
        assertEquals(2000, KernelSocket.udp(receiver).nextPacketBytes());
        pause.resume();
        mailbox.expect(payloads(20, 100));
    }

    @Test
    void theHighWaterMarkDoesNotCutTheSecondOfTwoBursts() throws Throwable {
        assumeTrue(Platform.isNativeLinux(transport), "needs one of Linux's native transports");
        ChannelHandler copies = ChannelHandler.onRead(Datagram.class, (ctx, request) -> {
            for (int i = 0; i < 40; i++) {
                ctx.write(request.share());
            }
        });
        InetSocketAddress server = addressOf(bound(copies));
        List<DatagramChannel> clients = List.of(bound(), bound());
        clients.forEach(Channel::pauseReads);
        Runnable release = holdLoop();
        clients.forEach(client -> client.write(datagram(noise(1000), server)));
        release.run();
        for (DatagramChannel client : clients) {
            letLoopTurn();
            assertEquals(40_000, KernelSocket.udp(client).nextPacketBytes());
        }
    }

    @Test
    void aPauseHoldsTheRestOfABatch() throws Exception {
        var pause = new CompletableFuture<ReadPause>();
        var mailbox = new Mailbox() {
            @Override
            void afterRead(ChannelHandlerContext ctx) {
                if (!pause.isDone()) {
                    pause.complete(ctx.pauseReads());
                }
            }
        };
        InetSocketAddress receiver = addressOf(bound(mailbox));
        DatagramChannel sender = bound();
        burst(sender, payloads(40, 50), receiver);
        done(pause);
        burst(sender, payloads(40, 60), receiver);
        letLoopTurn();
        assertEquals(1, mailbox.arrivals.size());
        done(pause).readOne();
        letLoopTurn();
        assertEquals(2, mailbox.arrivals.size());
        done(pause).resume();
        mailbox.expect(payloads(40, 50));
        mailbox.expect(payloads(40, 60));
    }

    @Test
    void closingInTheMiddleOfABatchDeliversNoMore() throws Exception {
        var mailbox = new Mailbox() {
            @Override
            void afterRead(ChannelHandlerContext ctx) {
                ctx.close();
            }
        };
        burst(bound(), payloads(40, 50), addressOf(bound(mailbox)));
        mailbox.assertLife();
        assertEquals(1, mailbox.arrivals.size());
    }

    @Test
    void closeSendsWhatIsQueuedAndAbortFailsIt() throws Exception {
        UdpPeer peer = udpPeer();
        DatagramChannel closed = bound();
        onLoop(loops, () -> {
            payloads(150, 20).forEach(bytes -> closed.write(datagram(bytes, peer.address())));
            closed.close();
        });
        done(closed.closeFuture());
        peer.expect(payloads(150, 20));
        assertFails(ClosedChannelException.class, closed.writeWithFuture(datagram(noise(1), peer.address())));
        assertEquals(closed.localAddress(), udpPeer(addressOf(closed)).address());

        DatagramChannel aborted = bound();
        assertFails(ClosedChannelException.class, done(loops.submit(() -> {
            Future<Channel> written = aborted.writeWithFuture(datagram(noise(1), peer.address()));
            aborted.abort();
            return written;
        })));
    }

    @Test
    void pastTheWriteLimitDatagramsFailAndTheSocketGoesOn() throws Exception {
        UdpPeer peer = udpPeer();
        DatagramChannel sender =
                done(udp().option(ChannelOption.WRITE_LIMIT_BYTES, 10_000L).bind(ANY_PORT));
        List<byte[]> payloads = payloads(20, 1000);
        Runnable release = holdLoop();
        var writes = payloads.stream()
                .map(bytes -> sender.writeWithFuture(datagram(bytes, peer.address())))
                .toList();
        release.run();
        done(writes.get(11));
        peer.expect(payloads.subList(0, 12));
        for (Future<Channel> refused : writes.subList(12, 20)) {
            assertFails(IOException.class, refused, "WRITE_LIMIT_BYTES");
        }
        assertEquals(8, sender.failedDatagrams());
        done(sender.writeWithFuture(datagram(noise(1), peer.address())));
        peer.expect(noise(1));
    }

    @Test
    void pausingOnABacklogIsAnOptionAndOn() throws Exception {
        assertTrue(bound().option(ChannelOption.PAUSE_ON_BACKLOG));
        DatagramChannel channel =
                done(udp().option(ChannelOption.PAUSE_ON_BACKLOG, false).bind(ANY_PORT));
        assertFalse(channel.option(ChannelOption.PAUSE_ON_BACKLOG));
    }
}
