package io.reactor.natives.posix;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/**
 * A function of the C library, looked up on first use. Calls return the result, or the negated {@code errno} on failure.
 *
 * <p>Each signature takes milliseconds to link, so functions share a few. On the supported 64-bit systems integers and
 * pointers travel in the same registers, and a callee ignores those that it does not need. No call is marked critical:
 * that saves nothing on a system call, and would hold up every safepoint for as long as the call takes.
 */
@SuppressWarnings("restricted")
public final class CFunction {
    private static final CFunction SYSCALL = new CFunction(Linker.nativeLinker().defaultLookup(), "syscall");

    private final SymbolLookup symbols;
    private final String name;
    private @Nullable MemorySegment address;

    /** Names a function of the system's own library. */
    public CFunction(String name) {
        this(CLibrary.system().symbols(), name);
    }

    CFunction(SymbolLookup symbols, String name) {
        this.symbols = symbols;
        this.name = name;
    }

    /** Calls a function that returns an {@code int}. */
    public int call(long a, long b, long c, long d) {
        return call(a, b, c, d, 0);
    }

    public int call(long a, long b, long c, long d, long e) {
        return call(a, b, c, d, e, 0);
    }

    public int call(long a, long b, long c, long d, long e, long f) {
        Scratch scratch = Scratch.current();
        return intOrErrno(invoke(scratch, a, b, c, d, e, f), scratch);
    }

    /** Calls a function that returns a {@code long} or a pointer. */
    public long callLong(long a, long b, long c, long d) {
        return callLong(a, b, c, d, 0, 0);
    }

    public long callLong(long a, long b, long c, long d, long e, long f) {
        Scratch scratch = Scratch.current();
        return orErrno(invoke(scratch, a, b, c, d, e, f), scratch);
    }

    /** Calls a function like {@code read}. The memory's arena cannot close meanwhile. */
    public long callInto(long descriptor, MemorySegment memory) {
        Scratch scratch = Scratch.current();
        try {
            return orErrno(
                    (long) Into.HANDLE.invokeExact(address(), scratch.errno, descriptor, memory, memory.byteSize()),
                    scratch);
        } catch (Throwable e) {
            throw failed(e);
        }
    }

    /** Calls a function with two fixed arguments and then one variadic, such as {@code ioctl}. */
    public int callVariadic(long a, long b, long c) {
        Scratch scratch = Scratch.current();
        try {
            return intOrErrno((long) Variadic.HANDLE.invokeExact(address(), scratch.errno, a, b, c), scratch);
        } catch (Throwable e) {
            throw failed(e);
        }
    }

    /** Calls a function with three fixed arguments and then one variadic, such as {@code openat}. */
    public int callVariadicFourth(long a, long b, long c, long d) {
        Scratch scratch = Scratch.current();
        try {
            return intOrErrno((long) VariadicFourth.HANDLE.invokeExact(address(), scratch.errno, a, b, c, d), scratch);
        } catch (Throwable e) {
            throw failed(e);
        }
    }

    /** Makes a system call by its number. */
    public static long syscall(long number, long a, long b, long c, long d, long e, long f) {
        Scratch scratch = Scratch.current();
        try {
            return orErrno(
                    (long) Plain.HANDLE.invokeExact(Syscall.FUNCTION, scratch.errno, number, a, b, c, d, e, f),
                    scratch);
        } catch (Throwable t) {
            throw SYSCALL.failed(t);
        }
    }

    /** Makes a system call that fills the memory from a descriptor. The memory's arena cannot close meanwhile. */
    public static long syscallInto(long number, long descriptor, MemorySegment memory) {
        Scratch scratch = Scratch.current();
        try {
            return orErrno(
                    (long) SyscallInto.HANDLE.invokeExact(
                            Syscall.FUNCTION, scratch.errno, number, descriptor, memory, memory.byteSize(), 0L, 0L, 0L),
                    scratch);
        } catch (Throwable t) {
            throw SYSCALL.failed(t);
        }
    }

    private long invoke(Scratch scratch, long a, long b, long c, long d, long e, long f) {
        try {
            return (long) Plain.HANDLE.invokeExact(address(), scratch.errno, a, b, c, d, e, f, 0L);
        } catch (Throwable t) {
            throw failed(t);
        }
    }

    private MemorySegment address() {
        MemorySegment found = address;
        if (found == null) {
            found = symbols.findOrThrow(name);
            address = found;
        }
        return found;
    }

    private static long orErrno(long result, Scratch scratch) {
        return result == -1 ? -scratch.lastErrno() : result;
    }

    /** The upper half of the register is undefined when a function returns an {@code int}. */
    private static int intOrErrno(long register, Scratch scratch) {
        int result = (int) register;
        return (int) orErrno(result, scratch);
    }

    private RuntimeException failed(Throwable cause) {
        if (cause instanceof Error error) {
            throw error;
        }
        return new IllegalStateException("Cannot call " + name + ": " + cause.getMessage(), cause);
    }

    private static MethodHandle link(int firstVariadic, MemoryLayout... arguments) {
        var signature = FunctionDescriptor.of(JAVA_LONG, arguments);
        Linker.Option errno = Linker.Option.captureCallState("errno");
        return firstVariadic < 0
                ? Linker.nativeLinker().downcallHandle(signature, errno)
                : Linker.nativeLinker().downcallHandle(signature, errno, Linker.Option.firstVariadicArg(firstVariadic));
    }

    private static MemoryLayout[] longs(int count) {
        return Collections.nCopies(count, JAVA_LONG).toArray(new MemoryLayout[0]);
    }

    private static final class Plain {
        static final MethodHandle HANDLE = link(-1, longs(7));
    }

    private static final class Into {
        static final MethodHandle HANDLE = link(-1, JAVA_LONG, ADDRESS, JAVA_LONG);
    }

    private static final class SyscallInto {
        static final MethodHandle HANDLE =
                link(-1, JAVA_LONG, JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
    }

    private static final class Variadic {
        static final MethodHandle HANDLE = link(2, longs(3));
    }

    private static final class VariadicFourth {
        static final MethodHandle HANDLE = link(3, longs(4));
    }

    /** It is variadic, but only Linux calls it, where variadic integers travel as fixed ones do. Saying so links slower. */
    private static final class Syscall {
        static final MemorySegment FUNCTION = SYSCALL.address();
    }
}
