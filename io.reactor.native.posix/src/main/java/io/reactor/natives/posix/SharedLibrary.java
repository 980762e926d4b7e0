package io.reactor.natives.posix;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.Consumer;

/**
 * A library other than the C library, which reports errors in its own way. As with {@link CFunction}, one signature
 * serves for all functions that take and return integers and pointers. The upper half of an {@code int} is undefined.
 */
@SuppressWarnings("restricted")
public final class SharedLibrary {
    private static final FunctionDescriptor SIGNATURE =
            FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
    private static final MethodHandle DOWNCALL = Linker.nativeLinker().downcallHandle(SIGNATURE);

    /** Java code that a library calls. Arguments beyond those that it passes are undefined. */
    public interface Callback {
        long call(long a, long b, long c, long d, long e, long f) throws Exception;
    }

    private final String name;
    private final SymbolLookup symbols;

    /** Loads the library for good. Call {@link NativeAccess#require} before any use of this class. */
    public SharedLibrary(String name) throws IOException {
        this.name = name;
        try {
            symbols = SymbolLookup.libraryLookup(name, Arena.global());
        } catch (IllegalArgumentException e) {
            throw new IOException(name + " cannot be loaded", e);
        }
    }

    /** Returns the address of a function of this library, or of one that it depends on. */
    public MemorySegment find(String function) throws IOException {
        return symbols.find(function).orElseThrow(() -> new IOException(name + " has no function " + function));
    }

    public static long call(MemorySegment function, long a, long b, long c, long d, long e, long f) {
        try {
            return (long) DOWNCALL.invokeExact(function, a, b, c, d, e, f);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }

    /**
     * Returns the address of a C function that lasts for good. An exception that reached C would end the JVM, so
     * whatever the callback throws goes to {@code onFailure}, and the caller gets {@code failureResult}.
     */
    public static long export(Callback callback, long failureResult, Consumer<Throwable> onFailure) {
        Guarded guarded = (a, b, c, d, e, f) -> {
            try {
                return callback.call(a, b, c, d, e, f);
            } catch (Throwable failure) {
                report(failure, onFailure);
                return failureResult;
            }
        };
        try {
            MethodType type = SIGNATURE.toMethodType();
            MethodHandle target = MethodHandles.lookup().findVirtual(Guarded.class, "call", type);
            return Linker.nativeLinker()
                    .upcallStub(target.bindTo(guarded), SIGNATURE, Arena.global())
                    .address();
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError(impossible.getMessage(), impossible);
        }
    }

    private static void report(Throwable failure, Consumer<Throwable> onFailure) {
        try {
            onFailure.accept(failure);
        } catch (Throwable another) {
            // The failure result still tells the library.
        }
    }

    /** An upcall's target may declare no checked exception. */
    private interface Guarded {
        @SuppressWarnings("UnusedMethod") // Found by its name.
        long call(long a, long b, long c, long d, long e, long f);
    }
}
