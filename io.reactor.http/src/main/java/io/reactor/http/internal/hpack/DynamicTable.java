package io.reactor.http.internal.hpack;

import org.jspecify.annotations.Nullable;

/**
 * One direction's dynamic table of RFC 7541.
 *
 * @param <E> what is remembered of a field
 */
final class DynamicTable<E> {
    /** The size that a table starts with, and the most that this side uses. */
    static final int MAX_BYTES = 4096;

    static final int FIRST_INDEX = FieldName.STATIC_TABLE.size() + 1;

    private @Nullable Object[] entries = new Object[8];
    private int[] sizes = new int[8];
    // Entries are numbered as they come. A number's low bits are its place in the arrays.
    private long oldest;
    private long next;
    private int usedBytes;
    private int capacityBytes = MAX_BYTES;

    int capacityBytes() {
        return capacityBytes;
    }

    int usedBytes() {
        return usedBytes;
    }

    void resize(int bytes) {
        capacityBytes = bytes;
        evictDownTo(bytes);
    }

    /** Returns the number that the next entry will get. */
    long nextNumber() {
        return next;
    }

    /** An entry that is larger than the table empties it. */
    void add(E entry, int size) {
        evictDownTo(capacityBytes - size);
        if (size <= capacityBytes) {
            if (next - oldest == entries.length) {
                grow();
            }
            entries[placeOf(next)] = entry;
            sizes[placeOf(next++)] = size;
            usedBytes += size;
        }
    }

    boolean holds(long number) {
        return number >= oldest;
    }

    int indexOf(long number) {
        return FIRST_INDEX + (int) (next - 1 - number);
    }

    @SuppressWarnings("unchecked") // Only add stores anything.
    @Nullable
    E get(int index) {
        long number = next - 1 - (index - FIRST_INDEX);
        return holds(number) ? (E) entries[placeOf(number)] : null;
    }

    private void evictDownTo(int bytes) {
        for (; usedBytes > Math.max(bytes, 0); oldest++) {
            usedBytes -= sizes[placeOf(oldest)];
            entries[placeOf(oldest)] = null;
        }
    }

    private void grow() {
        @Nullable Object[] oldEntries = entries;
        int[] oldSizes = sizes;
        entries = new Object[2 * oldSizes.length];
        sizes = new int[2 * oldSizes.length];
        for (long number = oldest; number < next; number++) {
            int place = (int) number & (oldSizes.length - 1);
            entries[placeOf(number)] = oldEntries[place];
            sizes[placeOf(number)] = oldSizes[place];
        }
    }

    private int placeOf(long number) {
        return (int) number & (sizes.length - 1);
    }
}
