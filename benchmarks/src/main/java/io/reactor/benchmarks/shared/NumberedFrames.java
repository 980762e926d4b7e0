package io.reactor.benchmarks.shared;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** What a client under test sends on one connection, and its check that the same comes back in order. */
public final class NumberedFrames {
    public static final int BYTES = 64;
    private static final VarHandle NUMBER = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private final byte[] request = Payloads.randomBytes(0, BYTES);
    private final byte[] expected = request.clone();
    private long sent;
    private long received;

    /** Returns the next payload, which is valid until the next call. */
    public byte[] next() {
        NUMBER.set(request, 0, sent++);
        return request;
    }

    /** Throws unless the reply is the next one, with nothing left over. */
    public void check(byte[] reply, int surplusBytes) {
        NUMBER.set(expected, 0, received++);
        if (surplusBytes != 0 || !Arrays.equals(reply, expected)) {
            throw new IllegalStateException("Wrong reply to frame " + (received - 1));
        }
    }
}
