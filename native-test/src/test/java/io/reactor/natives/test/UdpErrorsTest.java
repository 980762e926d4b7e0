package io.reactor.natives.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.Datagram;
import io.reactor.channel.DatagramChannel;
import java.net.InetSocketAddress;
import java.net.PortUnreachableException;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** An error concerns one datagram, and the socket goes on. */
class UdpErrorsTest extends UdpContract {
    @Test
    void aFailureInTheMiddleOfABatchFailsOnlyThatDatagram() throws Exception {
        UdpPeer peer = udpPeer();
        var mailbox = new Mailbox();
        DatagramChannel sender = bound(mailbox);
        List<Datagram> bad = List.of(
                datagram(noise(65_508), peer.address()),
                datagram(noise(10), at("::1", portOf(peer.address()))),
                datagram(noise(10), at("127.0.0.1", 0)));
        List<byte[]> good = payloads(8, 10);
        var batch = new ArrayList<>(
                good.stream().map(bytes -> datagram(bytes, peer.address())).toList());
        for (int i = 0; i < bad.size(); i++) {
            batch.add(3 * i + 2, bad.get(i));
        }
        List<Future<Channel>> writes = burst(sender, batch);
        for (int i = 0; i < writes.size(); i++) {
            if (i % 3 == 2) {
                assertFails(SocketException.class, writes.get(i), "Cannot send");
            } else {
                done(writes.get(i));
            }
        }
        assertFails(SocketException.class, writes.get(2), "65508 bytes to 127.0.0.1:", "Message too");
        assertFails(SocketException.class, writes.get(5), "IPv4 socket");
        peer.expect(good);
        assertEquals(3, sender.failedDatagrams());
        assertEquals(List.of(), mailbox.errors);
    }

    @Test
    void eachFailureThatNobodyWatchesReachesTheHandlers() throws Exception {
        UdpPeer peer = udpPeer();
        var mailbox = new Mailbox();
        DatagramChannel sender = bound(mailbox);
        sender.write("text");
        sender.write(text("no address"));
        sender.write(datagram(noise(70_000), peer.address()));
        done(sender.writeWithFuture(datagram(noise(1), peer.address())));
        peer.expect(noise(1));
        eventually("all are reported", () -> mailbox.errors.size() == 3);
        assertError(IllegalArgumentException.class, mailbox.errors.get(0), "String");
        assertError(IllegalArgumentException.class, mailbox.errors.get(1), "once it is connected");
        assertError(SocketException.class, mailbox.errors.get(2), "70000 bytes");
        assertEquals(3, sender.failedDatagrams());
    }

    @Test
    void aDatagramOverTheMaximumIsReportedAndNotCut() throws Exception {
        var mailbox = new Mailbox();
        DatagramChannel receiver =
                done(udp(mailbox).option(ChannelOption.MAX_DATAGRAM_BYTES, 100).bind(ANY_PORT));
        DatagramChannel sender = bound();
        burst(sender, List.of(noise(101), noise(100), noise(100), noise(99)), addressOf(receiver));
        mailbox.expect(List.of(noise(100), noise(100), noise(99)));
        assertError(SocketException.class, mailbox.onlyError(), "101 bytes", "MAX_DATAGRAM_BYTES is 100");
        assertEquals(1, receiver.failedDatagrams());
        done(receiver.setOption(ChannelOption.MAX_DATAGRAM_BYTES, 101));
        burst(sender, List.of(noise(101)), addressOf(receiver));
        mailbox.expect(noise(101));
    }

    @Test
    void aConnectedSocketHearsThatNothingListens() throws Exception {
        var mailbox = new Mailbox();
        DatagramChannel channel = connectedToAPeerThatHasGone(mailbox);
        InetSocketAddress address = channel.remoteAddress();
        done(channel.writeWithFuture(zeros(1)));
        mailbox.await("error");
        assertError(PortUnreachableException.class, mailbox.onlyError(), "127.0.0.1:" + address.getPort());
        assertEquals(1, channel.failedDatagrams());
        udpPeer(address).send(noise(2), channel.localAddress());
        mailbox.expect(noise(2));
    }

    /** The system reports a refusal to whichever call comes next, and reads are paused so that it is a send. */
    @Test
    void anEarlierRefusalDoesNotFailTheNextDatagram() throws Exception {
        var mailbox = new Mailbox();
        DatagramChannel channel = connectedToAPeerThatHasGone(mailbox);
        InetSocketAddress address = channel.remoteAddress();
        channel.pauseReads();
        done(channel.writeWithFuture(zeros(1)));
        letLoopTurn();
        UdpPeer back = udpPeer(address);
        burst(channel, payloads(3, 10), address);
        back.expect(payloads(3, 10));
        mailbox.await("error");
        assertError(PortUnreachableException.class, mailbox.onlyError(), "127.0.0.1:" + address.getPort());
    }

    /** Unequal sizes make separate messages of one call, and Linux drops the error that any but the first meets. */
    @Test
    void aBatchToAPeerThatHasGoneIsRefusedAtLeastOnce() throws Exception {
        var mailbox = new Mailbox();
        DatagramChannel channel = connectedToAPeerThatHasGone(mailbox);
        InetSocketAddress address = channel.remoteAddress();

        burst(channel, List.of(noise(1), noise(2), noise(3), noise(4)), address);

        mailbox.await("error");
        assertError(PortUnreachableException.class, mailbox.errors.getFirst(), "127.0.0.1:" + address.getPort());
    }

    @Test
    void aPeerThatHasGoneDoesNotDisturbAServer() throws Exception {
        DatagramChannel server = bound(ECHO);
        UdpPeer gone = udpPeer();
        UdpPeer other = udpPeer();
        Runnable release = holdLoop();
        gone.send(noise(1), server.localAddress());
        gone.socket().close();
        release.run();
        other.expectEcho(noise(2), server.localAddress());
        other.expectEcho(noise(3), server.localAddress());
        assertEquals(0, server.failedDatagrams());
    }

    @Test
    void aHandlerThatThrowsLeavesTheSocketOpen() throws Exception {
        DatagramChannel server = bound(ChannelHandler.onRead(Datagram.class, (ctx, datagram) -> {
            if (!datagram.content().isReadable()) {
                throw new IllegalStateException("an empty datagram");
            }
            ctx.write(datagram);
        }));
        UdpPeer peer = udpPeer();
        peer.send(new byte[0], server.localAddress());
        peer.expectEcho(noise(1), server.localAddress());
        assertTrue(server.isActive());
    }

    private DatagramChannel connectedToAPeerThatHasGone(Mailbox mailbox) throws Exception {
        UdpPeer gone = udpPeer();
        DatagramChannel channel = done(udp(mailbox).connect(gone.address()));
        gone.socket().close();
        return channel;
    }
}
