package io.reactor.base.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Finds variable handles for static fields without a try block at each one. */
public final class Handles {
    private Handles() {}

    /** The owner may be any class in the caller's module. */
    public static VarHandle field(MethodHandles.Lookup caller, Class<?> owner, String name, Class<?> type) {
        try {
            return MethodHandles.privateLookupIn(owner, caller).findVarHandle(owner, name, type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("No field " + name + " in " + owner, e);
        }
    }
}
