package io.reactor.natives.test;

import static io.reactor.natives.test.Contract.KIB;
import static io.reactor.natives.test.Contract.MIB;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.natives.test.ServerProcess.Figures;
import io.reactor.natives.test.ServerProcess.Size;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Callers of every protocol come and go, most of them rudely, and the server keeps nothing of them. */
class SoakTest {
    /** Between the visits to one service. */
    private static final Duration PACE = Duration.ofMillis(400);

    /** Besides the loops, the pool's trimmer and a handshake worker for each processor come and go. */
    private static final int PASSING_THREADS = 1 + Runtime.getRuntime().availableProcessors();

    private enum Exit {
        CLOSES,
        ENDS_OUTPUT,
        RESETS,
        RESETS_INSIDE_A_MESSAGE,
        CLOSES_INSIDE_A_MESSAGE,
        RESETS_INSIDE_A_REPLY,
        RESETS_BEFORE_A_WORD,
        CLOSES_INSIDE_A_HANDSHAKE
    }

    @Test
    void memoryDescriptorsAndThreadsStayFlatForAMoment() throws Exception {
        // A new JVM still loads and compiles code, so its memory is held only to a loose bound.
        ServerProcess.sideBySide(Size.SMALL, server -> soak(server, 2, Duration.ZERO, 2 * MIB));
    }

    @Test
    @Tag("long")
    @Timeout(value = 25, unit = TimeUnit.MINUTES)
    void memoryDescriptorsAndThreadsStayFlatForTwentyMinutes() throws Exception {
        ServerProcess.sideBySide(Size.FULL, server -> soak(server, 40, Duration.ofSeconds(30), 512 * KIB));
    }

    /** The first quarter of the rounds warms the server up. One caller of each service stays for all of them. */
    private static void soak(ServerProcess server, int rounds, Duration roundTime, int heapSlackBytes)
            throws Exception {
        var history = new ArrayList<Figures>();
        var visits = new AtomicInteger();
        try (var regulars = new Crowd()) {
            for (Service service : Service.ALL) {
                regulars.add(1, List.of(service), (caller, _) -> caller.open(server, service));
            }
            for (int round = 0; round < rounds; round++) {
                long endNanos = System.nanoTime() + roundTime.toNanos();
                Crowd.runAll(Service.ALL.size(), index -> {
                    do {
                        for (Exit exit : Exit.values()) {
                            long startNanos = System.nanoTime();
                            var random = new Random(1_000_003L * visits.incrementAndGet());
                            visit(server, Service.ALL.get(index), exit, random);
                            regulars.callers().get(index).expectEcho(1 + random.nextInt(KIB));
                            TimeUnit.NANOSECONDS.sleep(
                                    Math.min(startNanos + PACE.toNanos(), endNanos) - System.nanoTime());
                        }
                    } while (System.nanoTime() < endNanos);
                });
                history.add(server.awaitRest(Service.ALL.size()));
            }
        }
        List<Figures> warm = history.subList(rounds / 4, rounds);
        System.out.println(server.transport + " had " + visits + " visits, and went from " + warm.getFirst() + " to "
                + warm.getLast());
        assertFlat("heap", warm, Figures::heapBytes, heapSlackBytes);
        assertFlat("pool", warm, Figures::reservedBytes, 8 * MIB);
        assertFlat("resident memory", warm, Figures::residentBytes, 32 * MIB);
        assertFlat("descriptors", warm, Figures::descriptors, 0);
        assertFlat("threads", warm, Figures::threads, PASSING_THREADS);
    }

    /** Compares the lowest figure of the last quarter with that of the first, since a leak raises the floor. */
    private static void assertFlat(String what, List<Figures> history, ToLongFunction<Figures> figure, long slack) {
        List<Long> values = history.stream().map(figure::applyAsLong).toList();
        int quarter = Math.max(values.size() / 4, 1);
        long growth =
                Collections.min(values.reversed().subList(0, quarter)) - Collections.min(values.subList(0, quarter));
        assertTrue(growth <= slack, () -> "Growth of " + what + ": " + values);
    }

    private static void visit(ServerProcess server, Service service, Exit exit, Random random) throws IOException {
        try (Caller caller = Caller.of(service)) {
            if (exit == Exit.RESETS_BEFORE_A_WORD || exit == Exit.CLOSES_INSIDE_A_HANDSHAKE) {
                caller.connectSocket(server, service);
            } else {
                caller.open(server, service);
                for (int left = 1 + random.nextInt(4); left > 0; left--) {
                    caller.expectEcho(1 + random.nextInt(server.size.poolBytes() >> (10 + random.nextInt(12))));
                }
            }
            leave(caller, service, exit, 2 + random.nextInt(server.size.poolBytes() / 512));
        }
    }

    /** Does what comes before the reset, or closes in its place. */
    private static void leave(Caller caller, Service service, Exit exit, int length) throws IOException {
        switch (exit) {
            case RESETS, RESETS_BEFORE_A_WORD -> {}
            case CLOSES -> caller.socket.close();
            case ENDS_OUTPUT -> {
                caller.socket.shutdownOutput();
                caller.socket.getInputStream().transferTo(OutputStream.nullOutputStream());
            }
            case RESETS_INSIDE_A_MESSAGE, CLOSES_INSIDE_A_MESSAGE -> {
                caller.announce(length);
                caller.sendBody(length / 2, false);
                if (exit == Exit.CLOSES_INSIDE_A_MESSAGE) {
                    caller.socket.close();
                }
            }
            case RESETS_INSIDE_A_REPLY -> {
                caller.sendMessage(length);
                caller.expectAnnouncement(length);
            }
            case CLOSES_INSIDE_A_HANDSHAKE -> {
                caller.socket.getOutputStream().write(service.secure() ? ClientHello.BYTES : new byte[] {0});
                caller.socket.close();
            }
        }
    }
}
