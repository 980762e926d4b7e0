package io.reactor.channel;

/**
 * When a channel stops and starts being writable.
 *
 * @param lowBytes it becomes writable again with this many pending bytes or fewer
 * @param highBytes it stops being writable with more than this many
 */
public record WaterMarks(int lowBytes, int highBytes) {
    /** Checks that the marks are in order. */
    public WaterMarks {
        if (lowBytes < 0 || lowBytes > highBytes) {
            throw new IllegalArgumentException("Water marks need 0 <= low <= high: " + lowBytes + ", " + highBytes);
        }
    }
}
