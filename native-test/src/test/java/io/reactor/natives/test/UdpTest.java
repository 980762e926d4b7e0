package io.reactor.natives.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.Datagram;
import io.reactor.channel.DatagramChannel;
import io.reactor.channel.ReadPause;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Single datagrams: addresses, sizes and ownership. */
class UdpTest extends UdpContract {
    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1", "::1"})
    void echoesEverySizeWhole(String host) throws Exception {
        if (host.contains(":")) {
            Platform.requireIpv6();
        }
        DatagramChannel server =
                done(udp(ECHO).option(ChannelOption.SO_SNDBUF, 128 * KIB).bind(host, 0));
        assertNull(server.remoteAddress());
        UdpPeer peer = udpPeer(at(host, 0));
        var mailbox = new Mailbox();
        DatagramChannel client =
                done(udp(mailbox).option(ChannelOption.SO_SNDBUF, 128 * KIB).connect(addressOf(server)));
        assertEquals(server.localAddress(), client.remoteAddress());
        for (int length : new int[] {1, 0, 1472, 60_000, 0, 65_507, 2}) {
            peer.expectEcho(noise(length), server.localAddress());
            done(client.writeWithFuture(allocator.copyOf(noise(length))));
            assertEquals(server.localAddress(), mailbox.expect(noise(length)));
        }
    }

    @Test
    void aWildcardServesBothVersions() throws Exception {
        Platform.requireIpv6();
        var mailbox = new Mailbox();
        DatagramChannel server = done(udp(mailbox).bind(0));
        for (String host : List.of("127.0.0.1", "::1", "127.0.0.1")) {
            UdpPeer peer = udpPeer(at(host, 0));
            peer.send(noise(5), at(host, portOf(server.localAddress())));
            assertEquals(peer.address(), mailbox.expect(noise(5)));
            burst(server, payloads(3, 10), peer.address());
            peer.expect(payloads(3, 10));
        }
    }

    @Test
    void aConnectedSocketTalksToItsPeerOnly() throws Exception {
        UdpPeer peer = udpPeer();
        UdpPeer stranger = udpPeer();
        var mailbox = new Mailbox();
        DatagramChannel channel = done(udp(mailbox).connect(peer.address(), ANY_PORT));
        stranger.send(noise(1), channel.localAddress());
        peer.send(noise(2), channel.localAddress());
        mailbox.expect(noise(2));
        assertFails(
                IllegalArgumentException.class,
                channel.writeWithFuture(datagram(noise(3), stranger.address())),
                "cannot send to");
        channel.write(datagram(noise(4), peer.address()));
        assertEquals(channel.localAddress(), peer.expect(noise(4)));
    }

    @Test
    void aWildcardDestinationMeansLoopback() throws Exception {
        UdpPeer peer = udpPeer();
        InetSocketAddress wildcard = at("0.0.0.0", portOf(peer.address()));
        for (Channel sender : List.of(bound(), done(udp().connect(wildcard)))) {
            done(sender.writeWithFuture(datagram(noise(4), wildcard)));
            peer.expect(noise(4));
        }
    }

    @Test
    void anEmptyDatagramOfAConnectedSocketGoesOnceAndLosesNoInput() throws Exception {
        UdpPeer peer = udpPeer();
        var mailbox = new Mailbox();
        DatagramChannel channel = done(udp(mailbox).connect(peer.address()));
        ReadPause pause = channel.pauseReads();
        letLoopTurn();
        peer.send(noise(7), channel.localAddress());
        done(channel.writeWithFuture(zeros(0)));
        channel.write(zeros(1));
        assertEquals(channel.localAddress(), peer.expect(new byte[0]));
        peer.expect(new byte[1]);
        pause.resume();
        mailbox.expect(noise(7));
    }

    @Test
    void anyKindOfBufferIsOneDatagram() throws Exception {
        UdpPeer peer = udpPeer();
        byte[] bytes = "abcdef".getBytes(UTF_8);
        List<Buffer> contents = List.of(
                Buffer.wrap(bytes),
                Buffer.wrap(ByteBuffer.allocateDirect(6).put(bytes).flip()),
                Buffer.wrap(ByteBuffer.wrap(bytes).asReadOnlyBuffer()),
                Buffer.composite(text("ab"), Buffer.wrap("cd".getBytes(UTF_8)), text("ef")),
                text("..abcdef").skipBytes(2),
                Buffer.wrap(new byte[0]));
        burst(
                bound(),
                contents.stream()
                        .map(content -> Datagram.of(content, peer.address()))
                        .toList());
        peer.expect(List.of(bytes, bytes, bytes, bytes, bytes, new byte[0]));
    }

    @Test
    void contentThatIsHandedOnOutlivesItsDatagram() throws Exception {
        UdpPeer peer = udpPeer();
        ChannelHandler rewrap = ChannelHandler.onRead(
                Datagram.class, (ctx, datagram) -> ctx.write(Datagram.of(datagram.content(), datagram.peer())));
        peer.expectEcho(noise(9), bound(rewrap).localAddress());

        ChannelHandler unwrap = ChannelHandler.onRead(Datagram.class, (ctx, datagram) -> ctx.write(datagram.content()));
        peer.expectEcho(noise(9), done(udp(unwrap).connect(peer.address())).localAddress());

        ChannelHandler twice = ChannelHandler.onRead(Datagram.class, (ctx, datagram) -> {
            ctx.write(datagram.share());
            ctx.write(datagram);
        });
        peer.expectEcho(noise(9), bound(twice).localAddress());
        peer.expect(noise(9));
    }

    @Test
    void onReadReleasesWhatWasNotKept() throws Exception {
        var datagrams = new CopyOnWriteArrayList<Datagram>();
        var contents = new CopyOnWriteArrayList<Buffer>();
        DatagramChannel channel = bound(ChannelHandler.onRead(Datagram.class, (_, datagram) -> {
            int length = datagram.content().readableBytes();
            contents.add(length == 2 ? datagram.content().keep() : datagram.content());
            datagrams.add(length == 3 ? datagram.keep() : datagram);
        }));
        UdpPeer peer = udpPeer();
        for (int length = 1; length <= 3; length++) {
            peer.send(noise(length), channel.localAddress());
        }
        eventually("all arrive", () -> datagrams.size() == 3);
        letLoopTurn();
        assertEquals(
                List.of(true, true, false),
                datagrams.stream().map(Datagram::isReleased).toList());
        assertEquals(
                List.of(true, false, false),
                contents.stream().map(Buffer::isReleased).toList());
        assertArrayEquals(noise(2), contents.get(1).toByteArray());
        contents.get(1).release();
        datagrams.get(2).release();
        assertTrue(contents.get(2).isReleased());
    }

    @Test
    void writingADatagramReleasesItsContentUnlessThatWasKept() throws Exception {
        UdpPeer peer = udpPeer();
        DatagramChannel channel = bound();
        Buffer given = allocator.copyOf(noise(5));
        Buffer kept = given.share();
        Datagram second = Datagram.of(kept, peer.address());
        kept.keep();
        channel.write(Datagram.of(given, peer.address()));
        done(channel.writeWithFuture(second));
        peer.expect(List.of(noise(5), noise(5)));
        assertEquals(List.of(true, false), List.of(given.isReleased(), kept.isReleased()));
        assertEquals(noise(5)[4], kept.getByte(4));
        kept.release();
    }

    @Test
    void aBadAddressReleasesTheContent() {
        var unresolved = InetSocketAddress.createUnresolved("localhost", 9);
        for (InetSocketAddress peer : Arrays.asList(unresolved, null)) {
            Buffer content = zeros(1);
            var error = assertThrows(IllegalArgumentException.class, () -> Datagram.of(content, peer));
            assertMentions(error.getMessage(), "resolved address");
            assertTrue(content.isReleased());
        }
    }

    @Test
    void aPortInUseIsNamed() throws Exception {
        InetSocketAddress taken = udpPeer().address();
        assertFails(BindException.class, udp().bind(taken), "127.0.0.1:" + taken.getPort(), "in use");
    }

    @Test
    void sendersThatShareAPortNumberAreToldApart() throws Exception {
        Platform.requireLinux();
        DatagramChannel server = bound(ECHO);
        UdpPeer first = udpPeer();
        first.expectEcho(noise(1), server.localAddress());
        udpPeer(at("127.0.0.2", first.address().getPort())).expectEcho(noise(2), server.localAddress());
    }
}
