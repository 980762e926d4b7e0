package io.reactor.base.internal;

import java.util.ArrayDeque;
import java.util.function.Supplier;

/**
 * Reuses internal objects, from a bounded stack on each executor thread. Other threads allocate and keep nothing.
 * Never pool an object that users can hold: nothing here detects use after recycling.
 *
 * @param <T> the type of the objects
 */
public final class ObjectPool<T> {
    private final FastThreadLocal<ArrayDeque<T>> stacks = new FastThreadLocal<>(ArrayDeque::new);
    private final int capacityPerThread;
    private final Supplier<T> factory;

    public ObjectPool(int capacityPerThread, Supplier<T> factory) {
        this.capacityPerThread = capacityPerThread;
        this.factory = factory;
    }

    public T acquire() {
        ArrayDeque<T> stack = stacks.getOnExecutor();
        T recycled = stack == null ? null : stack.pollLast();
        return recycled != null ? recycled : factory.get();
    }

    /** The caller has cleared the object's references. */
    public void recycle(T object) {
        ArrayDeque<T> stack = stacks.getOnExecutor();
        if (stack != null && stack.size() < capacityPerThread) {
            stack.addLast(object);
        }
    }
}
