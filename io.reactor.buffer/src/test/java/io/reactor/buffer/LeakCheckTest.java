package io.reactor.buffer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.reactor.buffer.BufferAllocator.LeakCheck;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class LeakCheckTest extends AllocatorFixture {
    private static final String REPORT = "garbage collected without being released";

    private final PrintStream standardError = System.err;
    private final ByteArrayOutputStream log = new ByteArrayOutputStream();

    @AfterEach
    void restoreStandardError() {
        System.setErr(standardError);
    }

    @ParameterizedTest
    @MethodSource("io.reactor.buffer.PoolTest#builders")
    void exactChecksNameWhereARecycledBufferWasAllocated(BufferAllocator.Builder builder) {
        captureLog();
        BufferAllocator allocator = builder.leakCheck(LeakCheck.EXACT).build();
        allocator.allocate(8).release();
        dropBuffers(allocator, 3);
        awaitReports(3);
        var error = assertThrows(IllegalStateException.class, allocator::close);
        assertTrue(
                error.getMessage().matches("Leaked 3 buffer\\(s\\):\n  3 allocated at .*LeakCheckTest.dropBuffers.*"),
                error.getMessage());
        assertEquals(1, error.getSuppressed().length);
    }

    @ParameterizedTest
    @EnumSource(names = {"SLICE", "COMPOSITE"})
    void aForgottenViewIsALeak(Kind kind) {
        BufferAllocator allocator =
                BufferAllocator.builder().leakCheck(LeakCheck.EXACT).build();
        Buffer whole = allocator.copyOf(new byte[8]);
        try (Buffer view = kind == Kind.SLICE ? whole.slice(0, 1) : Buffer.composite(whole.share())) {
            whole.release();
            assertTrue(assertThrows(IllegalStateException.class, allocator::close)
                    .getMessage()
                    .contains("aForgottenViewIsALeak"));
            assertEquals(0, view.readByte());
        }
        assertEquals(0, allocator.stats().reservedBytes());
    }

    @Test
    void sampledChecksLogSomeLeaksAndNothingElse() {
        captureLog();
        try (BufferAllocator allocator = BufferAllocator.builder().build()) {
            for (int i = 0; i < 50_000; i++) {
                allocator.allocate(1000).release();
            }
            // About 49 are followed; the chance of none is below one in 10^21.
            dropBuffers(allocator, 200_000);
            awaitReports(1);
            assertTrue(log.toString(UTF_8).contains("A buffer of 64 bytes"));
            assertFalse(log.toString(UTF_8).contains("A buffer of 1024 bytes"));
            assertTrue(reports() < 500);
            eventually(() -> log.toString(UTF_8).contains("LeakCheckTest.dropBuffers"));
        }
    }

    private void captureLog() {
        System.setErr(new PrintStream(log, true, UTF_8));
    }

    private void awaitReports(int count) {
        eventually(() -> {
            System.gc();
            return reports() >= count;
        });
    }

    private long reports() {
        return log.toString(UTF_8).lines().filter(line -> line.contains(REPORT)).count();
    }

    private static void dropBuffers(BufferAllocator allocator, int count) {
        for (int i = 0; i < count; i++) {
            allocator.allocate(8);
        }
    }
}
