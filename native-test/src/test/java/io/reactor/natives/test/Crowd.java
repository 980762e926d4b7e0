package io.reactor.natives.test;

import java.io.IOException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;

/** Callers that each act on a thread of their own. Closing resets them all. */
final class Crowd implements AutoCloseable {
    private final Queue<Caller> callers = new ConcurrentLinkedQueue<>();

    interface Task {
        void run(int index) throws Exception;
    }

    interface Act {
        void perform(Caller caller, Service service) throws Exception;
    }

    /** Runs so many tasks at once, and when all have ended throws the first failure. */
    static void runAll(int count, Task task) throws Exception {
        var failures = new ConcurrentLinkedQueue<Throwable>();
        var ended = new CountDownLatch(count);
        // A few must not have to queue behind thousands.
        Thread.Builder threads =
                count <= Service.ALL.size() ? Thread.ofPlatform().daemon() : Thread.ofVirtual();
        for (int i = 0; i < count; i++) {
            int index = i;
            threads.start(() -> {
                try {
                    task.run(index);
                } catch (Throwable e) {
                    failures.add(e);
                } finally {
                    ended.countDown();
                }
            });
        }
        ended.await();
        if (!failures.isEmpty()) {
            throw new AssertionError(failures.size() + " of " + count + " failed: " + failures.peek(), failures.peek());
        }
    }

    /** Adds callers, spread over the services, and returns when each has done its act. */
    void add(int count, List<Service> services, Act act) throws Exception {
        runAll(count, index -> {
            Service service = services.get(index % services.size());
            Caller caller = Caller.of(service);
            callers.add(caller);
            act.perform(caller, service);
        });
    }

    List<Caller> callers() {
        return List.copyOf(callers);
    }

    void leave() throws IOException {
        for (Caller caller; (caller = callers.poll()) != null; ) {
            caller.close();
        }
    }

    @Override
    public void close() throws IOException {
        leave();
    }
}
