package io.reactor.parsers;

import static io.reactor.parsers.Bytes.ascii;
import static io.reactor.parsers.Bytes.repeated;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;

/** Writes the frames of HTTP/2 that our own codecs do not. */
final class Http2Frames {
    static final int DATA = 0;
    static final int HEADERS = 1;
    static final int END_STREAM = 1;
    static final int END_HEADERS = 4;
    static final String PREFACE = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n";
    static final String SETTINGS = frame(4, 0, 0, "");

    private static final int CONTINUATION = 9;
    private static final int PADDED = 8;
    private static final int HAS_PRIORITY = 0x20;
    private static final int HEADER_BYTES = 9;
    private static final int MAX_PAYLOAD_BYTES = 16_384;
    private static final List<String> HARMLESS = List.of(
            frame(2, 0, 1, "\0\0\0\0\7"),
            frame(4, 0, 0, "\0\1\0\0\0\100\0\4\0\1\0\0"),
            frame(6, 0, 0, "12345678"),
            frame(8, 0, 0, "\0\0\0\1"),
            frame(99, 0xff, 5, "unknown"));

    private Http2Frames() {}

    static String frame(int type, int flags, int stream, String payload) {
        var header = ByteBuffer.allocate(HEADER_BYTES)
                .putInt(payload.length() << Byte.SIZE | type)
                .put((byte) flags)
                .putInt(stream);
        return Bytes.text(header.array()) + payload;
    }

    /** Cuts a header block into HEADERS and as many CONTINUATION frames as it needs. */
    static String headers(int stream, int flags, String block, int mostBytes) {
        var frames = new StringBuilder();
        for (int at = 0; at < block.length(); at += mostBytes) {
            int end = Math.min(block.length(), at + mostBytes);
            int last = end == block.length() ? END_HEADERS : 0;
            frames.append(frame(
                    at == 0 ? HEADERS : CONTINUATION, (at == 0 ? flags : 0) | last, stream, block.substring(at, end)));
        }
        return frames.toString();
    }

    /** Returns the same messages with padding, priorities, continuations and frames that change nothing. */
    static byte[] embellish(byte[] wire, long seed) {
        var random = new Random(seed);
        String text = Bytes.text(wire);
        int at = text.startsWith(PREFACE) ? PREFACE.length() : 0;
        var result = new StringBuilder(text.substring(0, at));
        for (var in = ByteBuffer.wrap(wire); at < wire.length; ) {
            int end = at + HEADER_BYTES + (in.getInt(at) >>> Byte.SIZE);
            String payload = text.substring(at + HEADER_BYTES, end);
            result.append(vary(wire[at + 3], wire[at + 4], in.getInt(at + 5), payload, random));
            if (random.nextInt(3) == 0) {
                result.append(HARMLESS.get(random.nextInt(HARMLESS.size())));
            }
            at = end;
        }
        return ascii(result.toString());
    }

    /** Returns the shapes of a connection that begins so, and whose messages begin with this header block. */
    static List<Shape<Mode>> shapes(String start, String head) {
        String begun = start + frame(HEADERS, END_HEADERS, 1, head);
        String end = frame(DATA, END_STREAM, 1, "");
        return List.of(
                HttpContract.shape(
                        "many fields",
                        Mode.WHOLE,
                        size -> start
                                + headers(1, END_STREAM, head + repeated("\0\1a\6bcdefg", size), MAX_PAYLOAD_BYTES)),
                HttpContract.shape(
                        "many cookies, in many frames",
                        Mode.WHOLE,
                        size -> start + headers(1, END_STREAM, head + repeated("\17\21\17abcdefg=1234567", size), 250)),
                HttpContract.shape(
                        "small DATA", Mode.WHOLE, size -> begun + repeated(frame(DATA, 0, 1, "a"), size) + end),
                HttpContract.shape(
                        "large DATA",
                        Mode.STREAMED,
                        size -> begun + frame(DATA, 0, 1, "a".repeat(size / 16)).repeat(4) + end),
                HttpContract.shape(
                        "a long unknown frame",
                        Mode.WHOLE,
                        size -> begun + frame(99, 0, 0, "a".repeat(size / 16)) + end));
    }

    private static String vary(int type, int flags, int stream, String payload, Random random) {
        int padding = random.nextInt(20);
        if (type > HEADERS || payload.isEmpty() || random.nextBoolean()) {
            return frame(type, flags, stream, payload);
        } else if (type == HEADERS && random.nextBoolean()) {
            return headers(stream, flags & END_STREAM, payload, 1 + payload.length() / 3);
        }
        String priority = type == HEADERS ? "\0\0\0\0\1" : "";
        return frame(
                type,
                flags | PADDED | (type == HEADERS ? HAS_PRIORITY : 0),
                stream,
                (char) padding + priority + payload + "\0".repeat(padding));
    }
}
