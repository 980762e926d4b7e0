package io.reactor.base.internal;

import java.lang.ref.Cleaner;

/** The library's one cleaner thread, started on first use. */
public final class SharedCleaner {
    private static final Cleaner CLEANER = Cleaner.create();

    private SharedCleaner() {}

    public static Cleaner.Cleanable register(Object watched, Runnable whenUnreachable) {
        return CLEANER.register(watched, whenUnreachable);
    }
}
