package io.reactor.base;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GroupTest {
    @Test
    void hasAThreadForEachProcessorByDefault() throws Exception {
        try (var group = EventExecutorGroup.create();
                var other = EventExecutorGroup.create(1)) {
            assertEquals(
                    Runtime.getRuntime().availableProcessors(),
                    group.executors().size());
            Thread thread = nextThread(group);
            assertTrue(thread.getName().matches("reactor-executor-\\d+-1"), thread.getName());
            assertFalse(thread.isDaemon());
            assertNotEquals(thread.getName(), nextThread(other).getName());
        }
    }

    @Test
    void takesItsNamedThreadsInTurnAndJoinsThem() throws Exception {
        var threads = new ArrayList<Thread>();
        try (var group = EventExecutorGroup.create(3, "work")) {
            for (int i = 0; i < 7; i++) {
                threads.add(nextThread(group));
                assertEquals("work-" + (i % 3 + 1), threads.getLast().getName());
            }
            EventExecutor member = group.next();
            assertSame(member, member.next());
            assertEquals(List.of(member), member.executors());
            assertThrows(UnsupportedOperationException.class, group.executors()::clear);
        }
        assertTrue(threads.stream().noneMatch(Thread::isAlive));
    }

    @Test
    void endsOnlyWithItsLastMember() throws Exception {
        try (var group = EventExecutorGroup.create(2)) {
            group.next().close();
            assertFalse(group.isShutdown() || group.isTerminated());
            group.next().close();
            assertTrue(group.isShutdown() && group.isTerminated());
        }
    }

    @Test
    void runsOnTheCallersThreads() throws Exception {
        try (var group =
                EventExecutorGroup.create(1, Thread.ofVirtual().name("mine").factory())) {
            assertTrue(nextThread(group).isVirtual());
            assertEquals("mine", nextThread(group).getName());
            group.submit(() -> assertThrows(
                            IllegalStateException.class, group.next().newPromise()::await))
                    .await();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, -1})
    void needsAThread(int threads) {
        var error = assertThrows(IllegalArgumentException.class, () -> EventExecutorGroup.create(threads));
        assertEquals("A group needs at least one thread: " + threads, error.getMessage());
    }

    @ParameterizedTest
    @CsvSource({"throws,out of threads", "null,gave no thread", "started,must not start"})
    void aFailingFactoryLeavesNoThreadRunning(String fault, String message) throws Exception {
        var threads = new ArrayList<Thread>();
        ThreadFactory factory = body -> {
            var thread = new Thread(body);
            if (threads.size() == 2) {
                switch (fault) {
                    case "throws" -> throw new IllegalStateException("out of threads");
                    case "started" -> thread.start();
                    default -> {
                        return null;
                    }
                }
            }
            threads.add(thread);
            return thread;
        };
        var error = assertThrows(RuntimeException.class, () -> EventExecutorGroup.create(4, factory));
        assertTrue(error.getMessage().contains(message), error.getMessage());
        for (Thread thread : threads) {
            assertTrue(thread.join(Duration.ofSeconds(20)));
        }
    }

    private static Thread nextThread(EventExecutorGroup group) throws InterruptedException {
        return group.submit(Thread::currentThread).await();
    }
}
