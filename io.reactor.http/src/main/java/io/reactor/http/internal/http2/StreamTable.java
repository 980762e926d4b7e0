package io.reactor.http.internal.http2;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A connection's streams by their numbers, and which of those that are gone this side has reset. */
final class StreamTable {
    private static final int REMEMBERED_RESETS = 64;

    // Numbers come in sequence, so they spread by themselves, and the limit on streams bounds a chain.
    private @Nullable Http2Stream[] buckets = new Http2Stream[8];
    private int size;
    private int @Nullable [] resets;
    private int nextReset;
    private int highestForgottenReset;

    int size() {
        return size;
    }

    @Nullable
    Http2Stream get(int id) {
        Http2Stream stream = buckets[bucketOf(id)];
        while (stream != null && stream.id != id) {
            stream = stream.nextInBucket;
        }
        return stream;
    }

    void add(Http2Stream stream) {
        if (size == buckets.length) {
            List<Http2Stream> all = toList();
            buckets = new Http2Stream[2 * size];
            all.forEach(this::link);
        }
        link(stream);
        size++;
    }

    void remove(Http2Stream stream) {
        int bucket = bucketOf(stream.id);
        Http2Stream before = buckets[bucket];
        if (before == stream) {
            buckets[bucket] = stream.nextInBucket;
        } else {
            while (Objects.requireNonNull(before).nextInBucket != stream) {
                before = before.nextInBucket;
            }
            before.nextInBucket = stream.nextInBucket;
        }
        stream.nextInBucket = null;
        size--;
    }

    List<Http2Stream> toList() {
        var all = new ArrayList<Http2Stream>(size);
        for (Http2Stream first : buckets) {
            for (Http2Stream stream = first; stream != null; stream = stream.nextInBucket) {
                all.add(stream);
            }
        }
        return all;
    }

    void noteReset(int id) {
        if (resets == null) {
            resets = new int[REMEMBERED_RESETS];
        }
        highestForgottenReset = Math.max(highestForgottenReset, resets[nextReset]);
        resets[nextReset] = id;
        nextReset = (nextReset + 1) % REMEMBERED_RESETS;
    }

    /** Returns whether frames of this stream may have been on their way when this side reset it. */
    boolean mayHaveBeenReset(int id) {
        return id <= highestForgottenReset
                || (resets != null && Arrays.stream(resets).anyMatch(each -> each == id));
    }

    private void link(Http2Stream stream) {
        stream.nextInBucket = buckets[bucketOf(stream.id)];
        buckets[bucketOf(stream.id)] = stream;
    }

    private int bucketOf(int id) {
        return (id >>> 1) & (buckets.length - 1);
    }
}
