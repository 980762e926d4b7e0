package io.reactor.examples.resp;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The keys and values of all connections. Each method is one atomic step, and short enough to lock on a loop. */
final class Store {
    /** Roughly what the map's node and two strings take beside their bytes. */
    static final int ENTRY_OVERHEAD_BYTES = 128;

    private static final int MAX_INTEGER_CHARS = Long.toString(Long.MIN_VALUE).length();
    private static final Reply FULL = new Reply.Failure("OOM the store is full");

    private final Map<String, String> values = new HashMap<>();
    private final long limitBytes;
    private long usedBytes;

    Store(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    synchronized Reply get(String key) {
        String value = values.get(key);
        return value == null ? Reply.NIL : new Reply.Bulk(value);
    }

    synchronized Reply getAll(List<String> keys) {
        // Naming one large value many times would turn a small request into a reply of any size.
        long replyBytes = keys.stream()
                .mapToLong(key -> values.getOrDefault(key, "").length())
                .sum();
        if (replyBytes > CommandDecoder.MAX_COMMAND_BYTES) {
            return new Reply.Failure("ERR a reply of " + replyBytes + " bytes is too long");
        }
        return new Reply.Array(keys.stream().map(this::get).toList());
    }

    /** Sets all of the keys, or none if they do not fit. */
    synchronized Reply set(Map<String, String> entries) {
        long growth = 0;
        for (var entry : entries.entrySet()) {
            growth += bytesOf(entry.getKey(), entry.getValue()) - storedBytes(entry.getKey());
        }
        if (usedBytes + growth > limitBytes) {
            return FULL;
        }
        usedBytes += growth;
        values.putAll(entries);
        return Reply.OK;
    }

    /**
     * Adds to the number under a key, which counts as zero if it is missing.
     *
     * @throws NumberFormatException if the value is no number
     * @throws ArithmeticException if the sum overflows
     */
    synchronized Reply add(String key, long amount) {
        long sum = Math.addExact(parseInteger(values.getOrDefault(key, "0")), amount);
        Reply outcome = set(Map.of(key, Long.toString(sum)));
        return outcome.equals(Reply.OK) ? new Reply.Int(sum) : outcome;
    }

    synchronized Reply delete(List<String> keys) {
        int sizeBefore = values.size();
        for (String key : keys) {
            usedBytes -= storedBytes(key);
            values.remove(key);
        }
        return new Reply.Int(sizeBefore - values.size());
    }

    synchronized Reply countPresent(List<String> keys) {
        return new Reply.Int(keys.stream().filter(values::containsKey).count());
    }

    synchronized Reply size() {
        return new Reply.Int(values.size());
    }

    /** Accepts only the usual form of a number, so not {@code +7} or {@code 007}. */
    static long parseInteger(String text) {
        long number = Long.parseLong(text, 0, Math.min(text.length(), MAX_INTEGER_CHARS), 10);
        if (!Long.toString(number).equals(text)) {
            throw new NumberFormatException("Not the usual form of " + number);
        }
        return number;
    }

    private long storedBytes(String key) {
        String value = values.get(key);
        return value == null ? 0 : bytesOf(key, value);
    }

    private static long bytesOf(String key, String value) {
        return (long) ENTRY_OVERHEAD_BYTES + key.length() + value.length();
    }
}
