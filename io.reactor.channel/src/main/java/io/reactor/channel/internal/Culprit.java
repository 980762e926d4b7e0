package io.reactor.channel.internal;

import io.reactor.base.internal.SerialExecutor;
import io.reactor.channel.Channel;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads from the stack of a blocked loop whose code is at fault. */
final class Culprit {
    private static final String ROOT = Channel.class.getPackageName().replaceFirst("channel$", "");
    private static final Pattern NOT_THE_APPLICATION = Pattern.compile("(java|jdk|sun)\\..*|.*\\$\\$Lambda.*|"
            + Pattern.quote(ROOT) + "(base|buffer|channel|codec|tls|http|natives\\.(posix|linux|macos|openssl))\\..*");
    private static final Set<String> CALLERS = Stream.of(
                    HandlerContext.class, Operation.class, PipelineLinks.class, SerialExecutor.class)
            .map(Class::getName)
            .collect(Collectors.toUnmodifiableSet());

    private Culprit() {}

    /** Names the application's code that the innermost handler call, or else the loop itself, went into. */
    static String in(StackTraceElement[] stack) {
        int call = 0;
        while (call < stack.length && !CALLERS.contains(stack[call].getClassName())) {
            call++;
        }
        boolean inTask = call == stack.length || stack[call].getClassName().equals(SerialExecutor.class.getName());
        for (int i = call - 1; i >= 0; i--) {
            if (!NOT_THE_APPLICATION.matcher(stack[i].getClassName()).matches()) {
                return (inTask ? "the task " : "the handler ") + stack[i];
            }
        }
        return call == 0 ? "the library" : stack[inTask ? 0 : call - 1].toString();
    }
}
