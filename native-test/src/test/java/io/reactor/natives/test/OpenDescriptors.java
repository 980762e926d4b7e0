package io.reactor.natives.test;

import java.io.File;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.Map;
import java.util.TreeMap;

/** What this process has open, as Linux sees it. */
final class OpenDescriptors {
    static final String WATCHED_SUFFIX = ".sent";

    private OpenDescriptors() {}

    static void awaitBackTo(Map<Integer, String> before) throws Exception {
        try {
            Contract.eventually(
                    "descriptors are closed", () -> openedSince(before).isEmpty());
        } catch (AssertionError e) {
            throw new AssertionError("Still open: " + openedSince(before), e);
        }
    }

    static Map<Integer, String> openedSince(Map<Integer, String> before) throws IOException {
        Map<Integer, String> now = descriptors();
        now.entrySet().removeAll(before.entrySet());
        return now;
    }

    /** Returns sockets, pollers and the files of tests, but not the files that the JVM opens as it goes. */
    static Map<Integer, String> descriptors() throws IOException {
        Map<Integer, String> targets = all();
        targets.values().removeIf(target -> target.startsWith("/") && !target.endsWith(WATCHED_SUFFIX));
        return targets;
    }

    static Map<Integer, String> all() throws IOException {
        Platform.requireLinux();
        // With its first socket, the JDK opens one more that it keeps for good.
        SocketChannel.open().close();
        var targets = new TreeMap<Integer, String>();
        for (File link : new File("/proc/self/fd").listFiles()) {
            try {
                targets.put(
                        Integer.valueOf(link.getName()),
                        Files.readSymbolicLink(link.toPath()).toString());
            } catch (NoSuchFileException closedMeanwhile) {
                // The listing itself had one.
            }
        }
        return targets;
    }
}
