package io.reactor.base;

import org.jspecify.annotations.Nullable;

/**
 * One owner's handle on a resource that is freed when its last handle is released.
 *
 * <p><b>Whoever is handed a message owns it until they hand it on</b>: write it, fire it, or wrap it in another message.
 * That holds even if the call fails. An owner that does not hand it on releases it. A handle belongs to one thread at a
 * time; a second owner gets a handle of its own from {@link #share()}.
 */
public abstract class ReferenceCounted implements AutoCloseable {
    private static final int RELEASED = -1;

    // Counts changes of owner, so that a typed handler can tell on return whether it still holds the message.
    // A flag would not do: the next owner may be another thread's typed handler.
    private int handovers;

    /** Makes a live handle. */
    protected ReferenceCounted() {}

    /** Releases the message if it is reference counted, and does nothing otherwise. */
    public static void releaseIfCounted(@Nullable Object message) {
        if (message instanceof ReferenceCounted counted) {
            counted.release();
        }
    }

    /**
     * Gives up this handle for ever.
     *
     * @throws IllegalStateException if it was already released
     */
    public final void release() {
        checkLive();
        handovers = RELEASED;
        deallocate();
    }

    /** Returns a new handle on the same resource, owned by the caller. */
    public abstract ReferenceCounted share();

    /** Stops a typed handler from releasing this message when it returns. The caller must hand it on or release it. */
    public ReferenceCounted keep() {
        checkLive();
        handovers = (handovers + 1) & Integer.MAX_VALUE;
        return this;
    }

    /**
     * Returns about how many bytes this message holds, which is what it counts as towards back-pressure while it waits in a
     * queue. It never counts as less than any other object does, which is 64 bytes. The default is zero.
     */
    public long sizeInBytes() {
        return 0;
    }

    /** Returns whether this handle was released. */
    public final boolean isReleased() {
        return handovers == RELEASED;
    }

    /** Releases this handle unless that was done already. Do not close a message that you have handed on. */
    @Override
    public final void close() {
        if (!isReleased()) {
            release();
        }
    }

    /** Gives back this handle's hold on the resource. Called once, on the thread that releases it. */
    protected abstract void deallocate();

    /** Throws {@link IllegalStateException} if this handle was released. */
    protected final void checkLive() {
        if (handovers == RELEASED) {
            throw usedAfterRelease();
        }
    }

    private IllegalStateException usedAfterRelease() {
        return new IllegalStateException(getClass().getSimpleName()
                + " was released. Call keep() to hold a message after its handler returns,"
                + " or share() before handing it on.");
    }
}
