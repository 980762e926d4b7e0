package io.reactor.base.internal;

import java.io.PrintWriter;
import java.io.Serial;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;

/** Prints INFO and above. It opens no file, so it also works in a process that is out of descriptors. */
final class StandardErrorLogger extends LegacyAbstractLogger {
    @Serial
    private static final long serialVersionUID = 1;

    StandardErrorLogger(String name) {
        this.name = name;
    }

    @Override
    public boolean isTraceEnabled() {
        return false;
    }

    @Override
    public boolean isDebugEnabled() {
        return false;
    }

    @Override
    public boolean isInfoEnabled() {
        return true;
    }

    @Override
    public boolean isWarnEnabled() {
        return true;
    }

    @Override
    public boolean isErrorEnabled() {
        return true;
    }

    @Override
    protected @Nullable String getFullyQualifiedCallerName() {
        return null;
    }

    @Override
    protected void handleNormalizedLoggingCall(
            Level level,
            @Nullable Marker marker,
            String pattern,
            Object @Nullable [] arguments,
            @Nullable Throwable cause) {
        // One call to the stream, so that threads do not mix their lines.
        var entry = new StringWriter();
        var out = new PrintWriter(entry);
        out.println(level + " " + name + " - " + MessageFormatter.basicArrayFormat(pattern, arguments));
        if (cause != null) {
            cause.printStackTrace(out);
        }
        System.err.print(entry);
    }
}
