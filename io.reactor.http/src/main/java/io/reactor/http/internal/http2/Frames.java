package io.reactor.http.internal.http2;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.reactor.buffer.Buffer;

/** The numbers of RFC 9113's frames. */
public final class Frames {
    public static final byte[] PREFACE = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n".getBytes(ISO_8859_1);
    static final int HEADER_BYTES = 9;
    /** What every peer takes, and the most that this side sends or takes. */
    static final int MAX_PAYLOAD_BYTES = 16_384;

    static final int DEFAULT_WINDOW_BYTES = 65_535;

    static final int DATA = 0;
    static final int HEADERS = 1;
    static final int PRIORITY = 2;
    static final int RST_STREAM = 3;
    static final int SETTINGS = 4;
    static final int PUSH_PROMISE = 5;
    static final int PING = 6;
    static final int GOAWAY = 7;
    static final int WINDOW_UPDATE = 8;
    static final int CONTINUATION = 9;

    static final int END_STREAM = 1;
    static final int ACK = 1;
    static final int END_HEADERS = 4;
    static final int PADDED = 8;
    static final int HAS_PRIORITY = 0x20;

    static final int SETTING_BYTES = 6;
    static final int HEADER_TABLE_SIZE = 1;
    static final int ENABLE_PUSH = 2;
    static final int MAX_CONCURRENT_STREAMS = 3;
    static final int INITIAL_WINDOW_SIZE = 4;
    static final int MAX_FRAME_SIZE = 5;
    static final int MAX_HEADER_LIST_SIZE = 6;

    private Frames() {}

    /** Returns whether the readable bytes agree with a client's preface, as far as both go. */
    public static boolean agreesWithPreface(Buffer in) {
        for (int i = Math.min(in.readableBytes(), PREFACE.length) - 1; i >= 0; i--) {
            if (in.getByte(in.readerIndex() + i) != PREFACE[i]) {
                return false;
            }
        }
        return true;
    }
}
