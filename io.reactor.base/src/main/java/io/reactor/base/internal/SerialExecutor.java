package io.reactor.base.internal;

import io.reactor.base.EventExecutor;
import io.reactor.base.Future;
import io.reactor.base.Promise;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** A thread's life as a series of turns over tasks and timers. Subclasses add the waiting, and I/O. */
public abstract class SerialExecutor extends ExecutorBase implements EventExecutor {
    private static final long MIN_IO_NANOS = 100_000;

    private final Inbox inbox = new Inbox();
    private final TimerWheel timers = new TimerWheel();
    private final ArrayDeque<Runnable> tasks = new ArrayDeque<>();
    private final Spinner spinner = new Spinner();
    private final int ioPercent;

    // Another thread may read a stale value, which is never that thread itself.
    private @Nullable Thread thread;
    private volatile boolean shutdown;
    private volatile boolean halted;
    private volatile long shutdownDeadlineNanos = Nanos.FOREVER;
    private boolean ownsThread;
    private boolean watchBeforeSleeping;
    private boolean closing;
    private boolean aborting;
    private long turnStartNanos;
    private @Nullable TurnEnd turnEnd;

    protected SerialExecutor(int ioPercent) {
        this.ioPercent = ioPercent;
    }

    /** Returns the executor whose thread the caller is on. */
    public static @Nullable SerialExecutor current() {
        ThreadSlots slots = ThreadSlots.currentIfAny();
        return slots == null ? null : slots.executor;
    }

    /** Throws on the owner's thread and on any event loop. */
    public static void checkMayWaitFor(@Nullable SerialExecutor owner) {
        SerialExecutor current = current();
        if ((owner != null && owner.inEventLoop()) || (current != null && current.servesIo())) {
            throw new IllegalStateException(
                    "Waiting on " + Thread.currentThread().getName()
                            + " would stop the loop and might never end. Add a listener instead.");
        }
    }

    /** Waits for I/O or {@link #wakeUp}; zero only looks. It may return early. */
    protected abstract void await(long timeoutNanos);

    /** Ends the current or next wait. Called from any thread, possibly after {@link #releaseResources}. */
    protected abstract void wakeUp();

    protected boolean servesIo() {
        return false;
    }

    protected void handleIo() {}

    protected void finishTurn() {}

    /** Returns whether the subclass has work that needs no waiting. */
    protected boolean hasUnfinishedWork() {
        return false;
    }

    protected final boolean hasWork() {
        return !tasks.isEmpty() || hasUnfinishedWork() || inbox.hasTasks();
    }

    protected void closeGracefully() {}

    protected void abortAll() {}

    protected boolean hasOpenChannels() {
        return false;
    }

    protected void releaseResources() {}

    public long nowNanos() {
        return Nanos.now();
    }

    /** Returns a cheap, slightly old time. */
    public final long turnStartNanos() {
        return turnStartNanos;
    }

    /** Approximate on other threads. */
    public final int pendingTasks() {
        return tasks.size() + inbox.size();
    }

    public final StackTraceElement[] stackTrace() {
        return Objects.requireNonNull(thread).getStackTrace();
    }

    public final TimerWheel timers() {
        return timers;
    }

    @Override
    public SerialExecutor next() {
        return this;
    }

    @Override
    public List<? extends SerialExecutor> executors() {
        return List.of(this);
    }

    @Override
    public final boolean inEventLoop() {
        return Thread.currentThread() == thread;
    }

    @Override
    public final <V extends @Nullable Object> Promise<V> newPromise() {
        return new DefaultPromise<V>(this);
    }

    @Override
    public final void execute(Runnable task) {
        Objects.requireNonNull(task, "task");
        if (!isAccepting() || !offer(task)) {
            throw rejected();
        }
    }

    /** Queues the library's own work, which goes on during shutdown. Returns false once the executor has ended. */
    public final boolean offer(Runnable task) {
        if (inEventLoop()) {
            if (inbox.isClosed()) {
                return false;
            }
            // What other threads submitted earlier runs earlier.
            inbox.drainTo(tasks);
            tasks.add(task);
            return true;
        }
        Inbox.Offer offer = inbox.offer(task);
        if (offer == Inbox.Offer.WAKE) {
            wakeUp();
        }
        return offer != Inbox.Offer.REJECTED;
    }

    /** As {@link #offer}, for work that must be done all the same: once the executor has ended, it runs at once. */
    public final void offerOrRun(Runnable task) {
        if (!offer(task)) {
            task.run();
        }
    }

    @Override
    public final synchronized Future<?> shutdownGracefully(Duration deadline) {
        shutdownDeadlineNanos = Math.min(shutdownDeadlineNanos, Nanos.after(nowNanos(), Nanos.of(deadline)));
        shutdown = true;
        offer(() -> {});
        return terminated;
    }

    @Override
    public final boolean isShutdown() {
        return shutdown;
    }

    @Override
    public String toString() {
        return thread == null ? "unstarted executor" : thread.getName();
    }

    protected final boolean isAccepting() {
        return !shutdown || (inEventLoop() && !aborting);
    }

    protected final RejectedExecutionException rejected() {
        return new RejectedExecutionException(this + " is shut down");
    }

    /** Makes the caller this executor's thread. For executors that are turned by hand instead of started. */
    protected final void adoptCurrentThread() {
        thread = Thread.currentThread();
    }

    protected final void turn(boolean mayWait) {
        waitForWork(mayWait);
        turnStartNanos = nowNanos();
        handleIo();
        if (timers.size() > 0 || !tasks.isEmpty() || inbox.hasTasks()) {
            long ioEndNanos = nowNanos();
            long budgetNanos = Math.max(ioEndNanos - turnStartNanos, MIN_IO_NANOS) * (100 - ioPercent) / ioPercent;
            runTasks(runTimers(ioEndNanos, budgetNanos) + budgetNanos);
        }
        finishTurn();
        if (turnEnd != null) {
            turnEnd.nanos = nowNanos();
            turnEnd = null;
        }
    }

    /** Takes the steps of shutdown that are due, and returns whether it is time to {@link #terminate}. */
    protected final boolean advanceShutdown() {
        if (!closing) {
            closing = true;
            closeGracefully();
        }
        if (!aborting && nowNanos() >= shutdownDeadlineNanos) {
            aborting = true;
            abortAll();
        }
        return !hasOpenChannels() && (aborting || (!hasWork() && timers.nextDeadlineNanos() > nowNanos()));
    }

    protected final void terminate() {
        shutdown = true;
        aborting = true;
        try {
            inbox.close(tasks);
            for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
                runLogged(task);
            }
            finishTurn();
            for (Timer timer; (timer = timers.pollExpired(Nanos.FOREVER)) != null; ) {
                runLogged(timer::abandon);
            }
            releaseResources();
        } finally {
            ThreadSlots slots = ThreadSlots.currentIfAny();
            if (slots != null && slots.executor == this) {
                Thread.interrupted();
                slots.executor = null;
                slots.clear();
            }
            terminated.trySuccess(true);
        }
    }

    protected final void runLogged(Runnable task) {
        resetInterrupt();
        try {
            task.run();
        } catch (Throwable e) {
            Logs.of(SerialExecutor.class).warn("A task failed on {}", this, e);
        }
    }

    final void start(ThreadFactory factory) {
        Thread created = Objects.requireNonNull(factory.newThread(this::run), "The thread factory gave no thread");
        if (created.getState() != Thread.State.NEW) {
            throw new IllegalThreadStateException("The thread factory must not start its threads: " + created);
        }
        thread = created;
        created.start();
    }

    final void halt() {
        halted = true;
        shutdownGracefully(Duration.ZERO);
        if (thread != null && !inEventLoop()) {
            thread.interrupt();
        }
    }

    /** Returns the end of this turn, if the caller is in a turn that can be expected to be short. */
    final @Nullable TurnEnd endOfShortTurn() {
        if (turnEnd == null && ownsThread && servesIo()) {
            turnEnd = new TurnEnd();
        }
        return turnEnd;
    }

    final boolean isHalted() {
        return halted;
    }

    /** Returns false if the caller was interrupted. */
    final boolean join() {
        try {
            Objects.requireNonNull(thread).join();
            return true;
        } catch (InterruptedException e) {
            return false;
        }
    }

    private void run() {
        if (!inEventLoop()) {
            // The factory started this thread itself, and start refuses it.
            return;
        }
        ownsThread = true;
        ThreadSlots.current().executor = this;
        boolean failedBefore = false;
        while (true) {
            try {
                if (shutdown && advanceShutdown()) {
                    break;
                }
                turn(true);
            } catch (Throwable e) {
                Logs.of(SerialExecutor.class).error("{} failed and is shutting down", this, e);
                if (failedBefore) {
                    break;
                }
                failedBefore = true;
                halt();
            }
        }
        terminate();
    }

    /** One task's interrupt must not hit the next, while that of a halt must hit them all. */
    private void resetInterrupt() {
        if (ownsThread) {
            Thread.interrupted();
            if (halted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void waitForWork(boolean mayWait) {
        long timeoutNanos = 0;
        boolean watch = watchBeforeSleeping;
        watchBeforeSleeping = false;
        if (mayWait && !hasWork() && !(watch && spinner.awaitTask(inbox, 1))) {
            // A leftover interrupt would end every wait at once.
            Thread.interrupted();
            long deadline = Math.min(timers.nextDeadlineNanos(), aborting ? Nanos.FOREVER : shutdownDeadlineNanos);
            timeoutNanos = deadline == Nanos.FOREVER ? Nanos.FOREVER : deadline - nowNanos();
        }
        if (timeoutNanos > 0 && inbox.trySleep()) {
            await(timeoutNanos);
            inbox.markAwake();
        } else {
            await(0);
        }
    }

    /** Returns the time at which it stopped. */
    private long runTimers(long startNanos, long budgetNanos) {
        int count = 0;
        for (Timer timer; (timer = timers.pollExpired(startNanos)) != null; ) {
            resetInterrupt();
            try {
                timer.expire();
            } catch (Throwable e) {
                Logs.of(SerialExecutor.class).warn("A timer failed on {}", this, e);
            }
            if (isOutOfTime(++count, startNanos + budgetNanos)) {
                break;
            }
        }
        return count == 0 ? startNanos : nowNanos();
    }

    private void runTasks(long endNanos) {
        int arrived = inbox.drainTo(tasks);
        int count = 0;
        do {
            Runnable task = tasks.poll();
            if (task == null) {
                watchBeforeSleeping = arrived > 0 && hasUnfinishedWork();
                if (arrived == 0 || watchBeforeSleeping || !spinner.awaitTask(inbox, arrived)) {
                    return;
                }
                arrived = inbox.drainTo(tasks);
                if (arrived > 1 && nowNanos() >= endNanos) {
                    return;
                }
            } else {
                runLogged(task);
            }
        } while (!isOutOfTime(++count, endNanos));
    }

    /** The clock costs more than a small task, so it is read less often as more of them fit the budget. */
    private boolean isOutOfTime(int count, long endNanos) {
        return (Integer.bitCount(count) == 1 || count % 64 == 0) && (nowNanos() >= endNanos || count > 1 << 16);
    }
}
