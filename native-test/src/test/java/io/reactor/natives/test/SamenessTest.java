package io.reactor.natives.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.Buffer;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.ChannelOption;
import io.reactor.channel.DatagramBootstrap;
import io.reactor.channel.Transfer;
import io.reactor.channel.Transport;
import io.reactor.codec.FixedFrames;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What must not depend on the transport, or on the route that a transfer takes. */
class SamenessTest extends TransferContract {
    @Test
    void aFileWhoseNameIsNotTextIsNotTakenForAnother() throws Exception {
        Platform.requireLinux();
        Path odd = Files.writeString(Path.of(URI.create(folder.toUri() + "a%FF")), "right");
        Files.writeString(Path.of(URI.create(folder.toUri() + "a%3F")), "wrong");
        Files.writeString(Path.of(URI.create(folder.toUri() + "a%EF%BF%BD")), "wrong");
        Connection connection = accept();
        connection.channel().write(Transfer.of(odd));
        connection.peer().expect("right");
    }

    @ParameterizedTest
    @EnumSource
    void pipelinedRequestsForFilesAreAllAnswered(Route route) throws Exception {
        byte[] content = noise(1);
        Path file = file(content);
        int requests = 2000;
        var answers = ChannelHandler.onRead(Buffer.class, (ctx, _) -> ctx.write(Transfer.of(file)));
        Peer peer = accept(server(route.handler(), FixedFrames.of(1), answers)
                        .childOption(ChannelOption.WRITE_LIMIT_BYTES, (long) MIB))
                .peer();
        peer.send(new byte[requests]);
        for (int i = 0; i < requests; i++) {
            peer.expect(route.onTheWire(content));
        }
    }

    @ParameterizedTest
    @EnumSource
    void nothingIsReadAfterACloseThatWaitsForAFile(Route route) throws Exception {
        var recorder = new Recorder();
        Connection connection = accept(route.handler(), recorder);
        Transfer large = Transfer.of(sparseFile(FLOOD_BYTES));
        onLoop(loops, () -> {
            connection.channel().write(large);
            connection.channel().close();
        });
        connection.peer().send("late");
        assertEquals(FLOOD_BYTES, connection.peer().socket().getInputStream().readAllBytes().length);
        assertEquals("", recorder.text());
    }

    @Test
    void streamsThatBlockInTheSystemHoldBackNoOtherChannel() throws Exception {
        Platform.requireLinuxProgram("mkfifo");
        Path fifo = folder.resolve("fifo");
        assertEquals(0, new ProcessBuilder("mkfifo", fifo.toString()).start().waitFor());
        try (var _ = new RandomAccessFile(fifo.toFile(), "rw")) {
            for (int i = 0; i < Runtime.getRuntime().availableProcessors(); i++) {
                var reading = new CompletableFuture<Void>();
                accept().channel().write(Transfer.of(new FileInputStream(fifo.toFile()) {
                    @Override
                    public int read(byte[] into, int offset, int length) throws IOException {
                        reading.complete(null);
                        return super.read(into, offset, length);
                    }
                }));
                done(reading);
            }
            Connection other = accept();
            other.channel().write(Transfer.of(new ByteArrayInputStream("free".getBytes(UTF_8))));
            other.peer().expect("free");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTransferFailsOnUdpAndLeavesTheSocketOpen(Route route) throws Exception {
        var peer = closeLater(new DatagramSocket(ANY_PORT));
        Channel channel = done(new DatagramBootstrap(loops)
                .pipeline(p -> p.addLast(route.handler()))
                .connect((InetSocketAddress) peer.getLocalSocketAddress()));
        var sent = channel.writeWithFuture(Transfer.of(file(noise(100 * KIB))));
        eventually("the write ends", sent::isDone);
        assertTrue(channel.isOpen());
        assertFails(IllegalArgumentException.class, sent);
    }

    @Test
    void aConnectionResetBeforeItWasAcceptedStillHasItsPeersAddress() throws Exception {
        Assumptions.assumeTrue(transport != Transport.KQUEUE, "macOS forgets the address");
        Platform.requireLinux();
        var accepted = new CompletableFuture<Channel>();
        Channel listener = listen(server(new Recorder()).childPipeline(p -> accepted.complete(p.channel())));
        Runnable release = holdLoop();
        Peer peer = dial(listener);
        var address = peer.socket().getLocalSocketAddress();
        peer.send("request");
        peer.reset();
        release.run();
        assertNotNull(done(accepted).remoteAddress());
        assertEquals(address, done(accepted).remoteAddress());
    }
}
