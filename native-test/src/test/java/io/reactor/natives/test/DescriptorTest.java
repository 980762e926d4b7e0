package io.reactor.natives.test;

import static io.reactor.natives.test.OpenDescriptors.descriptors;
import static io.reactor.natives.test.OpenDescriptors.openedSince;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.channel.Bootstrap;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelHandler;
import io.reactor.channel.DatagramBootstrap;
import io.reactor.channel.EventLoopGroup;
import io.reactor.channel.Transfer;
import io.reactor.channel.Transport;
import java.io.BufferedReader;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Descriptors are not leaked, inherited, or confused with earlier ones of the same number. */
class DescriptorTest extends Contract {
    @Test
    void allAreGivenBack() throws Exception {
        Map<Integer, String> before = descriptors();
        EventLoopGroup group = group(settings -> settings.threads(2));
        Channel listener = echoServer(group);
        for (int i = 0; i < 10; i++) {
            Peer peer = dial(listener);
            peer.expectEcho();
            Channel client = done(new Bootstrap(group).connect(listener.localAddress()));
            if (i % 2 == 0) {
                peer.reset();
                client.abort();
            }
        }
        assertFails(BindException.class, server().bind(listener.localAddress()));
        done(listener.close());
        assertFails(ConnectException.class, client().connect(listener.localAddress()));
        closePeers();
        group.close();
        assertEquals(Map.of(), openedSince(before));
    }

    @Test
    void aFailedStartGivesThemBack() throws Exception {
        Map<Integer, String> before = descriptors();
        var made = new AtomicInteger();
        assertThrows(
                IllegalStateException.class,
                () -> group(settings -> settings.threads(3).threadFactory(task -> {
                    if (made.incrementAndGet() == 2) {
                        throw new IllegalStateException("no more threads");
                    }
                    return new Thread(task);
                })));
        eventually("they are closed", () -> openedSince(before).isEmpty());
    }

    @Test
    void noneIsInherited(@TempDir Path folder) throws Exception {
        Map<Integer, String> before = descriptors();
        EventLoopGroup group = group(settings -> settings);
        var recorder = new Recorder();
        done(client(recorder).connect(echoServer(group).localAddress())).write(text("x"));
        recorder.awaitBytes(1);
        done(new DatagramBootstrap(group).bind(ANY_PORT));
        Path file = folder.resolve("file" + OpenDescriptors.WATCHED_SUFFIX);
        TransferContract.resize(file, 4L * FLOOD_BYTES);
        Channel sender = done(client(new Recorder())
                .connect(listen(server().childPipeline(
                                        pipeline -> pipeline.channel().pauseReads()))
                        .localAddress()));
        sender.write(Transfer.of(file));
        String fileName = file.toRealPath().toString();
        eventually("the file is open", () -> descriptors().containsValue(fileName));
        Map<Integer, String> ours = openedSince(before);
        assertTrue(ours.size() >= 5, ours::toString);

        String inherited = Programs.run(List.of("ls", "-l", "/proc/self/fd"));
        ours.values().forEach(target -> assertFalse(inherited.contains(target), inherited));
        // The JDK does not flag its sockets, and closes them itself when it starts a process.
        if (transport != Transport.NIO) {
            int closeOnExec = 0x80000;
            for (int descriptor : ours.keySet()) {
                String flags = Files.readString(Path.of("/proc/self/fdinfo/" + descriptor))
                        .replaceAll("(?s).*?flags:\\s+(\\d+).*", "$1");
                assertNotEquals(0, Integer.parseInt(flags, 8) & closeOnExec, ours.get(descriptor));
            }
        }
    }

    @Test
    void aClosedChannelsEventNeverReachesItsSuccessor() throws Exception {
        ServerSocket target = plainListener();
        var successor = new Recorder();
        var victim = new Recorder();
        var doomed = new CompletableFuture<Channel>();
        Peer trigger = accept(ChannelHandler.onRead((_, _) -> {
                    doomed.join().abort();
                    client(successor).connect(target.getLocalSocketAddress());
                }))
                .peer();
        Connection connection = accept(victim);
        doomed.complete(connection.channel());
        letLoopTurn();

        Runnable release = holdLoop();
        trigger.send("x");
        connection.peer().send("stale");
        connection.peer().endOutput();
        release.run();
        closeLater(new Peer(target.accept())).send("fresh");
        successor.awaitBytes(5);
        victim.await("removed");
        assertEquals("fresh", successor.text());
        assertEquals(List.of("added", "registered", "active", "read"), successor.events);
        assertEquals(List.of(), victim.errors);
    }

    @Test
    void wakeUpsDuringShutdownNeverHitAReusedDescriptor(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("bystander");
        for (int round = 0; round < 30; round++) {
            EventLoopGroup group = group(settings -> settings);
            var submitter = inBackground(() -> assertThrows(RejectedExecutionException.class, () -> {
                while (true) {
                    done(group.submit(() -> {}));
                }
            }));
            onLoop(group, () -> {});
            done(group.shutdownGracefully(Duration.ZERO));
            // These take the numbers of the poller and of its wake-up descriptor.
            try (var _ = Files.newOutputStream(file, CREATE);
                    var _ = Files.newOutputStream(file, CREATE)) {
                group.shutdown();
                done(submitter);
            }
        }
        assertEquals(0, Files.size(file));
    }

    @Test
    void acceptingBacksOffWhileDescriptorsRunOut() throws Exception {
        Platform.requireLinuxProgram("prlimit");
        int limit = 64;
        var command = new ArrayList<>(List.of("prlimit", "--nofile=" + limit));
        command.addAll(Programs.javaWithModules(Programs.GRANT, EchoProcess.class.getName(), transport.name()));
        Process server = Programs.start(command);
        closeLater(server::destroyForcibly);
        BufferedReader output = server.inputReader(UTF_8);
        var address = new InetSocketAddress(LOOPBACK, Integer.parseInt(done(inBackground(output::readLine))));
        assertMentions(output.readLine(), "transport " + transport);

        Peer early = dial(address);
        early.expectEcho();
        var crowd = new ArrayList<Peer>();
        while (crowd.size() < limit) {
            crowd.add(dial(address));
        }
        assertMentions(done(inBackground(output::readLine)), "Too many open files");
        early.expectEcho();
        eventually("the server does not spin", () -> {
            Duration before = server.info().totalCpuDuration().orElseThrow();
            Thread.sleep(300);
            return server.info().totalCpuDuration().orElseThrow().minus(before).toMillis() <= 20;
        });
        assertFalse(output.ready(), "The error is reported once");

        Peer waiting = crowd.removeLast();
        for (Peer peer : crowd) {
            peer.close();
        }
        early.expectEcho();
        // macOS drops a waiting connection at each accept that finds no descriptor.
        (transport == Transport.KQUEUE ? dial(address) : waiting).expectEcho();

        for (int i = 0; i < limit; i++) {
            dial(address);
        }
        assertMentions(done(inBackground(output::readLine)), "Too many open files");
    }
}
