package io.reactor.buffer;

import java.io.Serial;

/** An allocation would take an allocator past its limit. The allocator still works once buffers are released. */
public final class MemoryLimitException extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1;

    /** Names the request and the allocator's state. */
    public MemoryLimitException(int requestedBytes, BufferAllocator.Stats stats) {
        super("Cannot allocate " + requestedBytes + " bytes: " + stats.usedBytes() + " are in use and "
                + stats.reservedBytes() + " reserved, and the allocator's limit is " + stats.limitBytes()
                + ". Release buffers, or raise limitBytes.");
    }
}
