package io.reactor.natives.test;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** An {@link EchoProcess} that first denies itself one system call, as a container's seccomp profile would. */
public final class FilteredProcess {
    private static final int PR_SET_SECCOMP = 22;
    private static final int PR_SET_NO_NEW_PRIVS = 38;
    private static final int SECCOMP_MODE_FILTER = 2;
    private static final int SECCOMP_RET_ERRNO = 0x50000;
    private static final int SECCOMP_RET_ALLOW = 0x7fff0000;
    private static final int LOAD_WORD = 0x20;
    private static final int SKIP_ONE_UNLESS_EQUAL = 0x15 | 1 << 24;
    private static final int RETURN = 0x06;

    private FilteredProcess() {}

    /** Takes the call's number, the error that it is to give, and a transport. */
    public static void main(String[] arguments) throws Throwable {
        int number = Integer.parseInt(arguments[0]);
        int errno = Integer.parseInt(arguments[1]);
        try (var arena = Arena.ofConfined()) {
            int[] filter = {
                LOAD_WORD,
                0,
                SKIP_ONE_UNLESS_EQUAL,
                number,
                RETURN,
                SECCOMP_RET_ERRNO | errno,
                RETURN,
                SECCOMP_RET_ALLOW
            };
            MemorySegment program = arena.allocateFrom(
                    JAVA_LONG,
                    filter.length / 2,
                    arena.allocateFrom(JAVA_INT, filter).address());
            prctl(PR_SET_NO_NEW_PRIVS, 1, 0);
            prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, program.address());
        }
        EchoProcess.main(new String[] {arguments[2], "once"});
    }

    @SuppressWarnings("restricted")
    private static void prctl(int option, long first, long second) throws Throwable {
        Linker linker = Linker.nativeLinker();
        MethodHandle prctl = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("prctl"),
                FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                Linker.Option.firstVariadicArg(1));
        if ((int) prctl.invokeExact(option, first, second, 0L, 0L) != 0) {
            throw new IllegalStateException("prctl " + option + " failed");
        }
    }
}
