package io.reactor.benchmarks.shared;

import java.nio.ByteBuffer;
import java.util.SplittableRandom;

/** Bytes to send that no server could guess. */
public final class Payloads {
    private Payloads() {}

    public static byte[] randomBytes(int seed, int length) {
        var bytes = new byte[length];
        new SplittableRandom(seed).nextBytes(bytes);
        return bytes;
    }

    public static ByteBuffer random(int seed, int length) {
        return direct(randomBytes(seed, length));
    }

    public static ByteBuffer direct(byte[] bytes) {
        return ByteBuffer.allocateDirect(bytes.length).put(bytes).flip();
    }
}
