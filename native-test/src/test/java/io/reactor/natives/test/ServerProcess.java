package io.reactor.natives.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.channel.Transport;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.function.ThrowingConsumer;

/** A running {@link MixedServer}. On NIO it has no native access, so that the JDK's TLS engine is tried too. */
final class ServerProcess implements AutoCloseable {
    static final List<Transport> TRANSPORTS = List.of(Transport.EPOLL, Transport.IO_URING, Transport.NIO);

    /** Long, because a crowd's own threads compete with the server for the processors. */
    static final Duration PATIENCE = Contract.PATIENCE.multipliedBy(6);

    private static final String ENDED = "";

    final Transport transport;
    final Size size;
    final SSLContext clientTls = Pki.jdkContext(null);

    private final Process process;
    private final BlockingQueue<String> reports = new LinkedBlockingQueue<>();
    private final Queue<String> complaints = new ConcurrentLinkedQueue<>();
    private final Queue<String> otherLines = new ConcurrentLinkedQueue<>();
    private final long[] ports;

    /** The memory of a server. */
    record Size(int heapBytes, int poolBytes) {
        static final Size FULL = new Size(128 * Contract.MIB, 128 * Contract.MIB);
        static final Size SMALL = new Size(32 * Contract.MIB, 8 * Contract.MIB);
    }

    /** The heap's figure is taken after a collection. */
    record Figures(
            long connections,
            long heapBytes,
            long poolBytes,
            long reservedBytes,
            long residentBytes,
            long descriptors,
            long threads) {}

    /** The launcher, if there is one, is a command that runs the rest of its arguments. */
    ServerProcess(Transport transport, Size size, String... launcher) throws Exception {
        this.transport = transport;
        this.size = size;
        var arguments = new ArrayList<>(List.of(
                "-Xms" + size.heapBytes,
                "-Xmx" + size.heapBytes,
                "-XX:+AlwaysPreTouch",
                "-XX:+ExitOnOutOfMemoryError"));
        arguments.add("--add-modules=io.reactor.http,io.reactor.tls");
        if (size.equals(Size.FULL)) {
            arguments.addAll(List.of("-XX:TieredStopAtLevel=4", "-XX:-UseSerialGC", "-XX:+UseG1GC"));
        }
        if (transport != Transport.NIO) {
            arguments.add(Programs.GRANT);
        }
        Pki.Issued issued = Pki.localhost();
        Stream.of(MixedServer.class.getName(), transport.name(), size.poolBytes, issued.certificate(), issued.key())
                .forEach(argument -> arguments.add(argument.toString()));
        var command = new ArrayList<>(List.of(launcher));
        command.addAll(Programs.javaWithModules(arguments.toArray(String[]::new)));
        process = Programs.start(command);
        Thread.ofPlatform().daemon().start(this::readOutput);
        ports = nextReport();
    }

    /** Runs the test against a server on each transport, all at once. */
    static void sideBySide(Size size, ThrowingConsumer<ServerProcess> test) throws Exception {
        Platform.requireLinux();
        TRANSPORTS.forEach(Platform::require);
        Crowd.runAll(TRANSPORTS.size(), index -> {
            try (var server = new ServerProcess(TRANSPORTS.get(index), size)) {
                test.accept(server);
            } catch (Throwable e) {
                throw new AssertionError("On " + TRANSPORTS.get(index) + ": " + e, e);
            }
        });
    }

    InetSocketAddress addressOf(Service service) {
        return new InetSocketAddress(Contract.LOOPBACK, (int) ports[Service.ALL.indexOf(service)]);
    }

    long connections() throws Exception {
        return ask("connections")[0];
    }

    Figures figures() throws Exception {
        long[] all = ask("all");
        return new Figures(all[0], all[1], all[2], all[3], all[4], all[5], all[6]);
    }

    boolean hasLogged(String words) {
        return otherLines.stream().anyMatch(line -> line.contains(words));
    }

    void awaitAtMost(long connections) throws Exception {
        await("at most " + connections + " connections are left", () -> connections() <= connections);
    }

    /** Returns the figures once no more than these connections are left, and they hold no buffer. */
    Figures awaitRest(long connections) throws Exception {
        awaitAtMost(connections);
        var last = new AtomicReference<Figures>();
        await("the pool is empty", () -> {
            last.set(figures());
            return last.get().poolBytes == 0;
        });
        return last.get();
    }

    void await(String what, Callable<Boolean> condition) throws Exception {
        long start = System.nanoTime();
        while (!condition.call()) {
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new AssertionError("Gave up waiting until " + what + ": " + figures());
            }
            Thread.sleep(20);
        }
    }

    @Override
    public void close() {
        boolean survived = process.isAlive();
        process.destroyForcibly();
        assertEquals(List.of(), complaints.stream().limit(5).toList());
        assertTrue(survived, "The server ended by itself");
    }

    private synchronized long[] ask(String question) throws Exception {
        process.getOutputStream().write((question + "\n").getBytes(UTF_8));
        process.getOutputStream().flush();
        return nextReport();
    }

    private long[] nextReport() throws InterruptedException {
        String report = reports.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        assertTrue(report != null && !report.equals(ENDED), () -> "The server does not report: " + complaints);
        return Stream.of(report.split(" ", -1)).mapToLong(Long::parseLong).toArray();
    }

    private void readOutput() {
        try {
            process.inputReader(UTF_8).lines().forEach(line -> {
                if (line.startsWith(MixedServer.REPORT)) {
                    reports.add(line.substring(MixedServer.REPORT.length()));
                } else if (line.startsWith(MixedServer.UNEXPECTED) || line.matches(".*(ERROR|Error|in thread).*")) {
                    complaints.add(line);
                } else {
                    otherLines.add(line);
                }
            });
        } catch (UncheckedIOException stopped) {
            // Ending the process closes the stream.
        }
        reports.add(ENDED);
    }
}
