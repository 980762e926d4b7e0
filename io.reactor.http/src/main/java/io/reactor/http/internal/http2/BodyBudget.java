package io.reactor.http.internal.http2;

import io.reactor.http.HttpMessage;
import io.reactor.http.internal.Limits;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;

/**
 * Counts the request bodies of one HTTP/2 connection, from their first byte until they are answered or released. One
 * that waits for an executor therefore still counts, even if its stream has been reset.
 */
final class BodyBudget {
    private static final int LARGEST_BODIES_AT_ONCE = 4;

    /** Bodies below this are bounded well enough by the limits on streams. */
    private static final int MIN_FOLLOWED_BYTES = 16 << 10;

    private final long limitBytes;
    private final List<Delivered> delivered = new ArrayList<>(0);
    private long bytes;

    private record Delivered(HttpMessage request, long bytes) {}

    BodyBudget(Limits limits) {
        limitBytes = (long) LARGEST_BODIES_AT_ONCE * Math.max(limits.maxBodyBytes(), Limits.DEFAULT.maxBodyBytes());
    }

    /** Counts a change in a body that is being gathered, and returns false if it is growth beyond the limit. */
    boolean add(long change) {
        bytes += change;
        if (change > 0 && bytes > limitBytes) {
            forget(HttpMessage::isReleased);
        }
        return change <= 0 || bytes <= limitBytes;
    }

    /** Returns whether the request counts, and so is to be reported as {@link #answered}. */
    boolean delivering(HttpMessage request) {
        if (request.bodyLength() < MIN_FOLLOWED_BYTES) {
            return false;
        }
        // Another thread may be releasing one, and it is enough to see that late.
        forget(HttpMessage::isReleased);
        delivered.add(new Delivered(request, request.bodyLength()));
        bytes += request.bodyLength();
        return true;
    }

    /** If the application keeps the body after this, that is its own choice. */
    @SuppressWarnings("ReferenceEquality") // This very handle.
    void answered(HttpMessage request) {
        forget(each -> each == request);
    }

    private void forget(Predicate<HttpMessage> test) {
        for (Iterator<Delivered> each = delivered.iterator(); each.hasNext(); ) {
            Delivered next = each.next();
            if (test.test(next.request)) {
                bytes -= next.bytes;
                each.remove();
            }
        }
    }
}
