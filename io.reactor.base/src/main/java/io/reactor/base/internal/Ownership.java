package io.reactor.base.internal;

import io.reactor.base.ReferenceCounted;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Lets the library release a message on a handler's behalf, unless the handler handed it on or kept it. */
public final class Ownership {
    private static final VarHandle HANDOVERS =
            Handles.field(MethodHandles.lookup(), ReferenceCounted.class, "handovers", int.class);

    private Ownership() {}

    /** Records a change of owner. Throws if the message was released. */
    public static void handOn(Object message) {
        if (message instanceof ReferenceCounted counted) {
            counted.keep();
        } else {
            Objects.requireNonNull(message, "message");
        }
    }

    /** Returns the mark to give to {@link #releaseUnlessHandedOn} after the handler. */
    public static int mark(Object message) {
        return message instanceof ReferenceCounted counted ? (int) HANDOVERS.get(counted) : 0;
    }

    public static void releaseUnlessHandedOn(Object message, int mark) {
        if (message instanceof ReferenceCounted counted && (int) HANDOVERS.get(counted) == mark) {
            counted.close();
        }
    }

    /** Drops a message that the library owns, even if its last owner wrongly released it after handing it on. */
    public static void discard(@Nullable Object message) {
        if (message instanceof ReferenceCounted counted) {
            counted.close();
        }
    }
}
