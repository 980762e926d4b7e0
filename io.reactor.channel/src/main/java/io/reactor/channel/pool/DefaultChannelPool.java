package io.reactor.channel.pool;

import io.reactor.base.Future;
import io.reactor.base.Promise;
import io.reactor.base.internal.DefaultPromise;
import io.reactor.base.internal.SerialExecutor;
import io.reactor.channel.Channel;
import io.reactor.channel.ChannelPool;
import io.reactor.channel.EventLoop;
import io.reactor.channel.internal.Addresses;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides who gets which connection, and when to make one. One lock guards the counts and queues. What follows from a
 * change, such as a connect or the completion of a future, is noted under the lock and done after it, so no application
 * code runs inside.
 */
public final class DefaultChannelPool implements ChannelPool {
    private final PoolSettings settings;
    // The most recently used last, so that spare connections stay idle long enough to be evicted.
    private final Map<EventLoop, SequencedSet<PoolMember>> idle = new LinkedHashMap<>();
    private final SequencedSet<Waiter> waiters = new LinkedHashSet<>();
    // These have first call on each connection that is made, and take no other.
    private final SequencedSet<Waiter> waitersForNew = new LinkedHashSet<>();
    private final Set<Promise<Channel>> connecting = new HashSet<>();
    private final Set<Promise<Channel>> checking = new HashSet<>();
    private List<Runnable> consequences = new ArrayList<>();
    private int idleCount;
    private int leased;
    private int failuresInARow;
    private boolean backingOff;
    private @Nullable Throwable lastFailure;
    private boolean closed;
    private long connects;
    private long failedConnects;
    private long timeouts;

    public DefaultChannelPool(PoolSettings settings) {
        this.settings = settings;
        settings.loops().executors().forEach(loop -> idle.put(loop, new LinkedHashSet<>()));
    }

    @Override
    public Future<Lease> acquire() {
        return join(waiters);
    }

    @Override
    public Future<Lease> acquireNew() {
        return join(waitersForNew);
    }

    private Future<Lease> join(SequencedSet<Waiter> queue) {
        EventLoop own = SerialExecutor.current() instanceof EventLoop loop && idle.containsKey(loop) ? loop : null;
        var waiter = new Waiter(queue, own);
        update(() -> {
            int unclaimed = settings.maxConnections() - leased;
            if (closed || waiterCount() - unclaimed >= settings.maxWaiters()) {
                refuse(waiter, closed ? "is closed" : "has " + settings.maxWaiters() + " waiters already");
            } else {
                queue.addLast(waiter);
            }
        });
        if (!waiter.promise.isDone()) {
            watch(waiter);
        }
        return waiter.promise;
    }

    @Override
    public synchronized Stats stats() {
        return new Stats(idleCount, leased, preparing(), waiterCount(), connects, failedConnects, timeouts);
    }

    @Override
    public void close() {
        update(() -> {
            closed = true;
            Stream.concat(waitersForNew.stream(), waiters.stream()).toList().forEach(each -> refuse(each, "is closed"));
            evictAll();
            Stream.concat(connecting.stream(), checking.stream())
                    .forEach(ready -> consequences.add(() -> ready.cancel(false)));
        });
    }

    @Override
    public String toString() {
        return "ChannelPool[" + Addresses.format(settings.remote()) + "]";
    }

    /** Makes a change, serves whoever can be served after it, and then does what that entails. */
    private void update(Runnable change) {
        List<Runnable> due;
        synchronized (this) {
            change.run();
            serveWaiters();
            if (consequences.isEmpty()) {
                return;
            }
            due = consequences;
            consequences = new ArrayList<>(2);
        }
        due.forEach(Runnable::run);
    }

    // Under the lock

    private void serveWaiters() {
        dropCancelled(waitersForNew);
        dropCancelled(waiters);
        while (waitersForNew.size() > connecting.size() && mayConnect() && (hasRoom() || idleCount > 0)) {
            if (!hasRoom()) {
                evict(idleOn(null).getFirst());
            }
            connect(waiterAt(waitersForNew, connecting.size()));
        }
        // A connect may hang, so it is no reason to leave a connection idle.
        while (idleCount > 0 && waiters.size() > checking.size()) {
            Waiter waiter = waiterAt(waiters, checking.size());
            PoolMember member = idleOn(waiter.loop).removeLast();
            idleCount--;
            if (!member.isFit()) {
                consequences.add(member.channel()::close);
            } else if (settings.healthCheck() == null) {
                lend(member, waiter);
            } else {
                check(member, waiter);
            }
        }
        while (waiterCount() > preparing() && mayConnect() && hasRoom()) {
            connect(waiterAt(waiters, preparing() - waitersForNew.size()));
        }
    }

    /** Those that were cancelled on another thread than their loop's, which has yet to say so. */
    private static void dropCancelled(SequencedSet<Waiter> queue) {
        while (!queue.isEmpty() && queue.getFirst().promise.isDone()) {
            queue.removeFirst();
        }
    }

    /** While connects fail, one at a time finds out when that is over. */
    private boolean mayConnect() {
        return !backingOff && (failuresInARow == 0 || connecting.isEmpty());
    }

    private boolean hasRoom() {
        return size() < settings.maxConnections();
    }

    private int waiterCount() {
        return waiters.size() + waitersForNew.size();
    }

    private int preparing() {
        return connecting.size() + checking.size();
    }

    private int size() {
        return idleCount + leased + preparing();
    }

    private static Waiter waiterAt(SequencedSet<Waiter> queue, int position) {
        Iterator<Waiter> each = queue.iterator();
        for (int i = 0; i < position; i++) {
            each.next();
        }
        return each.next();
    }

    /** Returns the idle connections of that loop, or else of one that has some. */
    private SequencedSet<PoolMember> idleOn(@Nullable EventLoop preferred) {
        SequencedSet<PoolMember> members = idle.get(preferred);
        if (members == null || members.isEmpty()) {
            members = idle.values().stream()
                    .filter(set -> !set.isEmpty())
                    .findFirst()
                    .orElseThrow();
        }
        return members;
    }

    private void connect(Waiter waiter) {
        EventLoop loop = waiter.loop != null ? waiter.loop : settings.loops().next();
        var member = new PoolMember(settings, loop, this::evictIfDue);
        Promise<Channel> ready = prepare(member, connecting, failure -> {
            if (failure == null) {
                connects++;
                failuresInARow = 0;
                lastFailure = null;
                offer(member, waitersForNew.isEmpty() ? waiters : waitersForNew, waiter);
            } else if (!closed) {
                connectFailed(loop, failure);
            }
        });
        consequences.add(() -> member.connect(ready));
    }

    private void check(PoolMember member, Waiter waiter) {
        Promise<Channel> ready = prepare(member, checking, failure -> {
            if (failure == null) {
                offer(member, waiters, waiter);
            } else if (failure instanceof TimeoutException) {
                // Whatever cut this one off in silence may have cut off the rest, and there is no time to try each.
                evictAll();
            }
        });
        consequences.add(() -> member.check(ready));
    }

    /** Returns a promise that holds a place under the cap. Its failure, or null, is reported under the lock. */
    private Promise<Channel> prepare(
            PoolMember member, Set<Promise<Channel>> underWay, Consumer<@Nullable Throwable> whenDone) {
        Promise<Channel> ready = member.loop.newPromise();
        underWay.add(ready);
        ready.addListener(_ -> update(() -> {
            underWay.remove(ready);
            whenDone.accept(ready.cause());
        }));
        return ready;
    }

    /** The waiter that it was prepared for goes first, as it may be on that one's loop. */
    private void offer(PoolMember member, SequencedSet<Waiter> queue, Waiter intended) {
        if (queue.isEmpty()) {
            putIdle(member);
        } else {
            // Even if it is past its lifetime already, or a short one would never be lent.
            lend(member, intended.loop != null && queue.contains(intended) ? intended : queue.getFirst());
        }
    }

    private void lend(PoolMember member, Waiter borrower) {
        borrower.leaveQueue();
        leased++;
        consequences.add(() -> {
            var lease = new Loan(member);
            if (!borrower.promise.trySuccess(lease)) {
                lease.close();
            }
        });
    }

    private void putIdle(PoolMember member) {
        if (closed || !member.isFit()) {
            consequences.add(member.channel()::close);
            return;
        }
        Objects.requireNonNull(idle.get(member.loop)).addLast(member);
        idleCount++;
        member.becomeIdle();
    }

    private void evictAll() {
        idle.values().stream().flatMap(Set::stream).toList().forEach(this::evict);
    }

    private void evict(PoolMember member) {
        if (Objects.requireNonNull(idle.get(member.loop)).remove(member)) {
            idleCount--;
            consequences.add(member.channel()::close);
        }
    }

    private void connectFailed(EventLoop loop, Throwable cause) {
        failedConnects++;
        lastFailure = cause;
        while (waitersForNew.size() > connecting.size()) {
            fail(waitersForNew.getFirst(), cause);
        }
        while (size() == 0 && !waiters.isEmpty()) {
            fail(waiters.getFirst(), cause);
        }
        if (!backingOff) {
            backingOff = true;
            long delayNanos = settings.backoffNanos(++failuresInARow);
            consequences.add(() -> after(loop, delayNanos, () -> update(() -> backingOff = false)));
        }
    }

    private void refuse(Waiter waiter, String reason) {
        fail(waiter, new RejectedExecutionException(this + " " + reason));
    }

    private void fail(Waiter waiter, Throwable cause) {
        waiter.leaveQueue();
        consequences.add(() -> waiter.promise.tryFailure(cause));
    }

    private void timeOut(Waiter waiter) {
        if (waiter.leaveQueue()) {
            timeouts++;
            var timeout = new TimeoutException(this + " had no connection to lend for "
                    + TimeUnit.NANOSECONDS.toMillis(settings.acquireTimeoutNanos()) + " ms: " + stats());
            timeout.initCause(lastFailure);
            fail(waiter, timeout);
        }
    }

    // Outside the lock

    private void evictIfDue(PoolMember member) {
        update(() -> {
            if (member.isDue()) {
                evict(member);
            }
        });
    }

    private void watch(Waiter waiter) {
        EventLoop loop = waiter.loop != null ? waiter.loop : settings.loops().next();
        Future<?> timer = after(loop, settings.acquireTimeoutNanos(), () -> update(() -> timeOut(waiter)));
        waiter.promise.addListener(result -> {
            if (result.isCancelled()) {
                update(waiter::leaveQueue);
            }
            timer.cancel(false);
        });
    }

    /** Runs the action after the delay, unless the result is cancelled. If the loop ends first, so does the pool. */
    private Future<?> after(EventLoop loop, long delayNanos, Runnable action) {
        try {
            return loop.schedule(action, delayNanos, TimeUnit.NANOSECONDS).addListener(timer -> {
                if (timer.isCancelled() && loop.isShutdown()) {
                    close();
                }
            });
        } catch (RejectedExecutionException e) {
            close();
            return Promise.create();
        }
    }

    private static final class Waiter {
        final @Nullable EventLoop loop;
        final Promise<Lease> promise;
        private final Set<Waiter> queue;

        Waiter(Set<Waiter> queue, @Nullable EventLoop loop) {
            this.queue = queue;
            this.loop = loop;
            promise = new DefaultPromise<>((SerialExecutor) loop) {
                // The caller of acquire().await() has no future left to cancel.
                @Override
                protected void waitInterrupted() {
                    if (!cancel(false) && isSuccess()) {
                        resultNow().close();
                    }
                }
            };
        }

        boolean leaveQueue() {
            return queue.remove(this);
        }
    }

    private final class Loan implements Lease {
        private final PoolMember member;
        private final AtomicBoolean ended = new AtomicBoolean();

        Loan(PoolMember member) {
            this.member = member;
        }

        @Override
        public Channel channel() {
            return channelUnless(ended.get());
        }

        @Override
        public Channel detach() {
            Channel channel = channelUnless(ended.getAndSet(true));
            update(() -> leased--);
            return channel;
        }

        @Override
        public void close() {
            if (!ended.getAndSet(true)) {
                update(() -> {
                    leased--;
                    putIdle(member);
                });
            }
        }

        @Override
        public void discard() {
            if (!ended.getAndSet(true)) {
                member.channel().close();
                update(() -> leased--);
            }
        }

        @Override
        public String toString() {
            return "Lease of " + member.channel();
        }

        private Channel channelUnless(boolean hasEnded) {
            if (hasEnded) {
                throw new IllegalStateException("The lease has ended, and the connection may be another borrower's");
            }
            return member.channel();
        }
    }
}
