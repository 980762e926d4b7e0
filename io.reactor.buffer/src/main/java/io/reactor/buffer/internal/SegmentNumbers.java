package io.reactor.buffer.internal;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** Big-endian numbers in wrapped memory that no writable {@code ByteBuffer} can show. */
final class SegmentNumbers {
    private static final ValueLayout.OfShort SHORT = ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
    private static final ValueLayout.OfInt INT = ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
    private static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);

    private SegmentNumbers() {}

    static long load(MemorySegment segment, long offset, int width) {
        return switch (width) {
            case Byte.BYTES -> segment.get(ValueLayout.JAVA_BYTE, offset);
            case Short.BYTES -> segment.get(SHORT, offset);
            case Integer.BYTES -> segment.get(INT, offset);
            default -> segment.get(LONG, offset);
        };
    }

    static void store(MemorySegment segment, long offset, int width, long value) {
        switch (width) {
            case Byte.BYTES -> segment.set(ValueLayout.JAVA_BYTE, offset, (byte) value);
            case Short.BYTES -> segment.set(SHORT, offset, (short) value);
            case Integer.BYTES -> segment.set(INT, offset, (int) value);
            default -> segment.set(LONG, offset, value);
        }
    }
}
