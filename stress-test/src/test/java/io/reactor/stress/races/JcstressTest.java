package io.reactor.stress.races;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.openjdk.jcstress.infra.runners.TestList;

/** Runs each race with each actor interpreted, or compiled by either compiler, in every combination. It needs two processors. */
@Tag("long")
class JcstressTest {
    private static final String OPTIONS = "-v -f 1 -fsm 1 -iters 1 -time 500 -sc true -af NONE -pth false -hs 128"
            + " -spinStyle THREAD_YIELD -strideSize 64 -strideCount 8 -jvmArgs -XX:+UseSerialGC";

    @Test
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void everyRaceHolds(@TempDir Path folder) throws Exception {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                "org.openjdk.jcstress.Main"));
        String wanted = System.getProperty("races", "");
        command.addAll(List.of((OPTIONS + " -t .*" + wanted).split(" ")));
        Path log = folder.resolve("log");
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            int status = process.waitFor();
            String report = Files.readString(log);
            assertEquals(0, status, report);
            List<String> races = TestList.tests().stream()
                    .filter(name -> name.contains(wanted))
                    .toList();
            assertFalse(races.isEmpty());
            races.forEach(race -> assertTrue(report.contains("[OK] " + race), race + " did not run:\n" + report));
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }
}
