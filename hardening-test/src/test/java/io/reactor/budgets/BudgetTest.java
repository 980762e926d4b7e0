package io.reactor.budgets;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.reactor.channel.Transport;
import io.reactor.tls.TlsContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The heap bytes that a server allocates to read one message and answer it, before the JIT has removed any. A path that
 * has become cheaper fails too, so that its budget is lowered and stays tight.
 */
@EnabledOnOs(OS.LINUX)
class BudgetTest {
    private static final int SMALLEST_OBJECT_BYTES = 16;

    private interface Path {
        HotPaths.Round open(HotPaths paths) throws Exception;
    }

    @ParameterizedTest
    @CsvSource({"EPOLL, 96", "IO_URING, 96", "NIO, 264"})
    void echo(Transport transport, int bytes) throws Exception {
        assertBudget(bytes, transport, HotPaths::echo);
    }

    @ParameterizedTest
    @CsvSource({"EPOLL, 264", "IO_URING, 264", "NIO, 432"})
    void udp(Transport transport, int bytes) throws Exception {
        assertBudget(bytes, transport, HotPaths::udp);
    }

    @ParameterizedTest
    @CsvSource({"JDK, 480", "OPENSSL, 264"})
    void tls(TlsContext.Engine engine, int bytes) throws Exception {
        assertBudget(bytes, paths -> paths.tls(engine));
    }

    @Test
    void frames() throws Exception {
        assertBudget(168, HotPaths::frames);
    }

    @Test
    void lines() throws Exception {
        assertBudget(168, HotPaths::lines);
    }

    @Test
    void foreignWrites() throws Exception {
        // Of these, 176 are a new block, since the rounds are too few to fill the loop's cache and send blocks back.
        assertBudget(480, HotPaths::foreignWrites);
    }

    @Test
    void stage() throws Exception {
        assertBudget(416, HotPaths::stage);
    }

    @Test
    void http1() throws Exception {
        assertBudget(728, HotPaths::http1);
    }

    @Test
    void http2() throws Exception {
        assertBudget(1992, HotPaths::http2);
    }

    @Test
    void webSocket() throws Exception {
        assertBudget(304, HotPaths::webSocket);
    }

    @Test
    void oneMoreObjectForEachMessageBreaksABudget() throws Exception {
        long usual = measure(Transport.EPOLL, HotPaths::echo).bytes();
        var failure = assertThrows(AssertionError.class, () -> assertBudget(usual, HotPaths::echoWithOneMoreObject));
        assertTrue(failure.getMessage().contains("16  java.lang.Object < HotPaths."), failure::getMessage);
    }

    private static void assertBudget(long bytes, Path path) throws Exception {
        assertBudget(bytes, Transport.EPOLL, path);
    }

    private static void assertBudget(long bytes, Transport transport, Path path) throws Exception {
        Allocations found = measure(transport, path);
        assertTrue(
                Math.abs(found.bytes() - bytes) < SMALLEST_OBJECT_BYTES,
                () -> "The budget is " + bytes + " bytes, but a message takes " + found.bytes() + ":" + found);
    }

    private static Allocations measure(Transport transport, Path path) throws Exception {
        try (var paths = new HotPaths(transport)) {
            return Allocations.of(path.open(paths));
        } catch (UnsupportedOperationException absent) {
            assumeTrue(Boolean.parseBoolean(System.getenv("CI")), absent::getMessage);
            throw absent;
        }
    }
}
