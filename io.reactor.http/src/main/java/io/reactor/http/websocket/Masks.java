package io.reactor.http.websocket;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.SecureRandom;

/** Makes and applies the keys that hide a client's bytes from proxies. A key's highest byte is used first. */
final class Masks {
    private static final int BATCH_BYTES = 1024;
    private static final boolean LITTLE_ENDIAN = ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);

    private Masks() {}

    static byte[] randomBytes(int length) {
        var bytes = new byte[length];
        Source.RANDOM.nextBytes(bytes);
        return bytes;
    }

    /** Returns a key that earlier ones do not give away. */
    static int nextKey() {
        ByteBuffer batch = Source.BATCH.get();
        if (!batch.hasRemaining()) {
            batch.clear().put(randomBytes(BATCH_BYTES)).flip();
        }
        return batch.getInt();
    }

    /** Masks or unmasks in place. The loop on longs is plain enough for the compiler to use vectors. */
    static void apply(MemorySegment memory, long start, int length, int key) {
        if (length < Long.BYTES) {
            for (int i = 0; i < length; i++) {
                memory.set(JAVA_BYTE, start + i, (byte) (memory.get(JAVA_BYTE, start + i) ^ after(key, i + 1)));
            }
            return;
        }
        // The last word may overlap the one before it, so it is read first and written last.
        long lastAt = start + length - Long.BYTES;
        long last = memory.get(JAVA_LONG_UNALIGNED, lastAt) ^ twice(after(key, length));
        long keys = twice(key);
        int words = (length - 1) / Long.BYTES;
        for (int i = 0; i < words; i++) {
            long at = start + (long) i * Long.BYTES;
            memory.set(JAVA_LONG_UNALIGNED, at, memory.get(JAVA_LONG_UNALIGNED, at) ^ keys);
        }
        memory.set(JAVA_LONG_UNALIGNED, lastAt, last);
    }

    /** Returns the key for what follows this many masked bytes. Its lowest byte is the one that was used last. */
    static int after(int key, int bytes) {
        return Integer.rotateLeft(key, bytes % Integer.BYTES * Byte.SIZE);
    }

    private static long twice(int key) {
        return Integer.toUnsignedLong(LITTLE_ENDIAN ? Integer.reverseBytes(key) : key) * 0x1_0000_0001L;
    }

    /** A class of its own, so that servers never set it up. */
    private static final class Source {
        static final SecureRandom RANDOM = new SecureRandom();
        static final ThreadLocal<ByteBuffer> BATCH =
                ThreadLocal.withInitial(() -> ByteBuffer.allocate(BATCH_BYTES).limit(0));
    }
}
