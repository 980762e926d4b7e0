package io.reactor.budgets;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordingFile;

/**
 * The objects that the watched threads make for each message. In a JVM without TLABs, the flight recorder sees them all.
 *
 * @param bytesBySite for each class and the place that makes it
 */
record Allocations(Map<String, Long> bytesBySite) {
    /** The start of the names of the threads that count. */
    static final String WATCHED = "watched";

    private static final int WARM_UP_ROUNDS = 20;
    private static final int ROUNDS = 100;
    private static final int FRAMES_IN_A_SITE = 3;

    /** What the JDK makes in its sockets, native calls, TLS engine and linking varies with timing and its version. */
    private static final List<String> JDK_INSIDES = List.of(
            "sun.nio.ch.",
            "jdk.internal.foreign.abi.",
            "sun.security.ssl.",
            "java.lang.ClassLoader",
            "java.lang.invoke.MethodHandleNatives",
            "java.lang.invoke.InvokerBytecodeGenerator");

    static Allocations of(HotPaths.Round round) throws IOException {
        repeat(round, WARM_UP_ROUNDS);
        Path file = Files.createTempFile("allocations", ".jfr");
        try (var recording = new Recording()) {
            recording.enable("jdk.ObjectAllocationOutsideTLAB").withStackTrace();
            recording.start();
            repeat(round, ROUNDS);
            recording.stop();
            recording.dump(file);
            return perRound(RecordingFile.readAllEvents(file));
        } finally {
            Files.delete(file);
        }
    }

    long bytes() {
        return bytesBySite.values().stream().mapToLong(Long::longValue).sum();
    }

    @Override
    public String toString() {
        return bytesBySite.entrySet().stream()
                .map(site -> "%n%6d  %s".formatted(site.getValue(), site.getKey()))
                .collect(Collectors.joining());
    }

    private static void repeat(HotPaths.Round round, int times) throws IOException {
        for (int i = 0; i < times; i++) {
            round.run();
        }
    }

    /** Rounding each site's count leaves out what happens only now and then, such as timers and growth. */
    private static Allocations perRound(List<RecordedEvent> events) {
        var sizesBySite = new HashMap<String, List<Long>>();
        for (RecordedEvent event : events) {
            List<RecordedFrame> frames =
                    isWatched(event) ? event.getStackTrace().getFrames() : List.of();
            if (isOurDoing(frames)) {
                sizesBySite
                        .computeIfAbsent(siteOf(event, frames), _ -> new ArrayList<>())
                        .add(event.getLong("allocationSize"));
            }
        }
        var bytesBySite = new TreeMap<String, Long>();
        sizesBySite.forEach((site, sizes) -> {
            sizes.sort(null);
            long count = Math.round((double) sizes.size() / ROUNDS);
            if (count > 0) {
                bytesBySite.put(site, count * sizes.get(sizes.size() / 2));
            }
        });
        return new Allocations(bytesBySite);
    }

    private static boolean isWatched(RecordedEvent event) {
        return event.getStackTrace() != null
                && event.getThread() != null
                && String.valueOf(event.getThread().getJavaName()).startsWith(WATCHED);
    }

    private static boolean isOurDoing(List<RecordedFrame> frames) {
        for (RecordedFrame frame : frames) {
            String type = typeOf(frame);
            if (JDK_INSIDES.stream().anyMatch(type::startsWith) || type.equals(LockStepExecutor.class.getName())) {
                return false;
            } else if (type.startsWith("io.reactor.")) {
                return true;
            }
        }
        return false;
    }

    private static String siteOf(RecordedEvent event, List<RecordedFrame> frames) {
        return event.getClass("objectClass").getName()
                + frames.stream()
                        .filter(frame -> typeOf(frame).startsWith("io.reactor."))
                        .limit(FRAMES_IN_A_SITE)
                        .map(frame ->
                                " < " + typeOf(frame).substring(typeOf(frame).lastIndexOf('.') + 1) + "."
                                        + frame.getMethod().getName() + ":" + frame.getLineNumber())
                        .collect(Collectors.joining());
    }

    private static String typeOf(RecordedFrame frame) {
        return frame.getMethod().getType().getName();
    }
}
