package io.reactor.buffer.internal;

/** How near some memory is to its limit. */
public enum Pressure {
    NONE,
    /** More than three quarters is taken. */
    HIGH,
    /** More than seven eighths. */
    SCARCE,
    /** Less than a sixteenth is left, which is kept for small writes. */
    FULL;

    public static Pressure of(long usedBytes, long limitBytes) {
        long freeBytes = limitBytes - usedBytes;
        if (freeBytes >= limitBytes / 4) {
            return NONE;
        }
        return freeBytes >= limitBytes / 8 ? HIGH : freeBytes >= limitBytes / 16 ? SCARCE : FULL;
    }

    public boolean isScarce() {
        return this == SCARCE || this == FULL;
    }
}
