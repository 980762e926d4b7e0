package io.reactor.benchmarks.network;

import java.nio.ByteBuffer;
import java.util.SplittableRandom;

/** Bytes to send that no server could guess. */
final class Payloads {
    private Payloads() {}

    static byte[] randomBytes(int seed, int length) {
        var bytes = new byte[length];
        new SplittableRandom(seed).nextBytes(bytes);
        return bytes;
    }

    static ByteBuffer random(int seed, int length) {
        return direct(randomBytes(seed, length));
    }

    static ByteBuffer direct(byte[] bytes) {
        return ByteBuffer.allocateDirect(bytes.length).put(bytes).flip();
    }
}
