package io.reactor.natives.test;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.base.Future;
import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.Datagram;
import io.reactor.channel.DatagramBootstrap;
import io.reactor.channel.DatagramChannel;
import io.reactor.channel.ReadPause;
import io.reactor.channel.Transfer;
import io.reactor.channel.Transport;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where macOS differs from Linux, the difference does not reach a handler. It must be true of every transport. */
class DarwinQuirksTest extends Contract {
    private final Recorder recorder = new Recorder();
    private final CompletableFuture<byte[]> datagram = new CompletableFuture<>();

    @TempDir
    Path folder;

    @Test
    void optionsDoNotCostTheInputOfAPeerThatHasAlreadyLeft() throws Exception {
        var address = UnixDomainSocketAddress.of(folder.resolve("s"));
        done(server(recorder).childOption(ChannelOption.SO_SNDBUF, 64 * KIB).bind(address));
        Runnable release = holdLoop();
        try (var peer = SocketChannel.open(address)) {
            peer.write(ByteBuffer.wrap(noise(KIB)));
        }
        release.run();
        recorder.await("inputEnded");
        assertArrayEquals(noise(KIB), recorder.input.toByteArray());
        assertEquals(List.of(), recorder.errors);
    }

    @Test
    void aConnectionResetBeforeAcceptGetsNoFalseAddress() throws Exception {
        var children = new CopyOnWriteArrayList<Channel>();
        Channel listener = listen(server(ECHO).childPipeline(pipeline -> children.add(pipeline.channel())));
        Runnable release = holdLoop();
        dial(listener).reset();
        release.run();
        dial(listener).expectEcho();
        assertFalse(children.stream().anyMatch(child -> child.remoteAddress() instanceof UnixDomainSocketAddress));
    }

    @ParameterizedTest
    @ValueSource(strings = {"one", "gathered", "file"})
    void aSendThatMeetsAResetSaysSo(String kind) throws Exception {
        Path file = Files.write(folder.resolve("file"), noise(KIB));
        // The simulation fails every other send in the misleading way.
        for (int i = 0; i < 2; i++) {
            Connection connection = accept(new Recorder());
            Channel channel = connection.channel();
            channel.pauseReads();
            letLoopTurn();
            connection.peer().reset();
            letLoopTurn();
            Future<Channel> written = done(loops.submit(() -> {
                if (kind.equals("gathered")) {
                    channel.write(zeros(8 * KIB));
                }
                return channel.writeWithFuture(kind.equals("file") ? Transfer.of(file) : zeros(8 * KIB));
            }));
            String message = assertThrows(ExecutionException.class, () -> done(written))
                    .getCause()
                    .getMessage();
            assertTrue(message.matches("Connection reset by peer|Broken pipe"), message);
        }
    }

    @Test
    void fileBytesSentByACallThatFailsAreCounted() throws Exception {
        byte[] bytes = noise(2 * MIB);
        Path file = Files.write(folder.resolve("file"), bytes);
        Connection connection = accept(server().childOption(ChannelOption.SO_SNDBUF, 64 * KIB));
        connection.channel().write(Transfer.of(file, 1, 0));
        connection.channel().write(Transfer.of(file, 3, bytes.length - 10));
        connection.channel().close();
        connection.peer().expect(Arrays.copyOfRange(bytes, 3, bytes.length - 7));
        connection.peer().expectEnd();
    }

    @Test
    void moreChangesThanOneCallTakesAreAllMade() throws Exception {
        int count = 600;
        // Tasks get enough time for all the pauses to end in one turn.
        loops = group(settings -> settings.ioPercent(1));
        var pauses = new CopyOnWriteArrayList<ReadPause>();
        Channel listener = listen(server(ECHO)
                .childPipeline(pipeline -> pauses.add(pipeline.channel().pauseReads())));
        var peers = new ArrayList<Peer>();
        while (peers.size() < count) {
            peers.add(dial(listener));
            // The backlog holds only 128.
            eventually("most are accepted", () -> peers.size() - pauses.size() < 100);
        }
        eventually("all are accepted", () -> pauses.size() == count);
        done(loops.schedule(() -> pauses.forEach(ReadPause::resume), 10, MILLISECONDS));
        for (Peer peer : peers.reversed()) {
            peer.expectEcho();
        }
    }

    @Test
    void theLargestDatagramIsSent() throws Exception {
        DatagramChannel channel = done(datagrams().bind(ANY_PORT));
        byte[] bytes = noise(65_507);
        done(channel.writeWithFuture(Datagram.of(Buffer.wrap(bytes), channel.localAddress())));
        assertArrayEquals(bytes, done(datagram));
    }

    @Test
    void reusingAnAddressSharesADatagramPortButNotAListeners() throws Exception {
        DatagramBootstrap reusing = datagrams().option(ChannelOption.SO_REUSEADDR, true);
        InetSocketAddress address = done(reusing.bind(ANY_PORT)).localAddress();
        assertEquals(address, done(reusing.bind(address)).localAddress());
        assertFails(BindException.class, server().bind(echoServer(loops).localAddress()), "in use");
    }

    @Test
    void anIpv6SocketJoinsAnIpv4Group() throws Exception {
        Platform.requireUnemulatedMulticast();
        Platform.requireIpv6();
        NetworkInterface loopback = NetworkInterface.getByInetAddress(LOOPBACK);
        InetAddress group = InetAddress.ofLiteral("239.255.71.1");
        DatagramChannel channel = done(datagrams()
                .option(ChannelOption.IP_MULTICAST_IF, loopback.getName())
                .option(ChannelOption.IP_MULTICAST_TTL, 0)
                .bind("::", 0));
        done(channel.join(group, loopback));
        channel.write(Datagram.of(Buffer.wrap(noise(9)), new InetSocketAddress(group, portOf(channel.localAddress()))));
        assertArrayEquals(noise(9), done(datagram));
        done(channel.leave(group, loopback));
    }

    @Test
    void anOptionThatMacosLacksOrAValueThatItRefusesIsAnError() throws Exception {
        Channel channel = accept().channel();
        done(channel.setOption(ChannelOption.TCP_KEEPIDLE, Duration.ofSeconds(30)));
        if (transport == Transport.KQUEUE) {
            assertFails(
                    IOException.class,
                    channel.setOption(ChannelOption.TCP_USER_TIMEOUT, Duration.ofSeconds(1)),
                    "TCP_USER_TIMEOUT");
        }
        assertFails(
                IOException.class,
                channel.setOption(ChannelOption.TCP_KEEPIDLE, Duration.ofSeconds(Integer.MAX_VALUE)),
                "Invalid argument");
    }

    private DatagramBootstrap datagrams() {
        return new DatagramBootstrap(loops)
                .pipeline(pipeline -> pipeline.addLast(ChannelHandler.onRead(
                        Datagram.class,
                        (_, received) -> datagram.complete(received.content().toByteArray()))));
    }
}
