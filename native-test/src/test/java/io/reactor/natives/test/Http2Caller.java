package io.reactor.natives.test;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;

/** Just enough of HTTP/2 for a {@link Caller}: one exchange at a time, within the server's window. */
final class Http2Caller extends Caller {
    static final String PREFACE = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n";

    private static final int STREAMS_WITH_LONG_HEADS = 40;
    private static final int LONG_FIELD_BYTES = 127 + 30 * 128;

    private static final int DATA = 0;
    private static final int HEADERS = 1;
    private static final int RST_STREAM = 3;
    private static final int SETTINGS = 4;
    private static final int GOAWAY = 7;
    private static final int WINDOW_UPDATE = 8;
    private static final int END_STREAM = 1;
    private static final int END_HEADERS = 4;
    private static final int INITIAL_WINDOW_SIZE = 4;
    private static final int SERVERS_WINDOW_BYTES = 256 * Contract.KIB;
    private static final int OWN_WINDOW_BYTES = 1 << 30;

    // HPACK: whole fields from the static table, and the numbers of names in it.
    private static final int POST = 0x83;
    private static final int SCHEME_HTTP = 0x86;
    private static final int STATUS_200 = 0x88;
    private static final int AUTHORITY = 1;
    private static final int PATH = 4;
    private static final int CONTENT_LENGTH = 28;
    private static final int ADD_USER_AGENT = 0x40 | 58;
    private static final int LAST_ADDED = 0x80 | 62;

    private int stream = -1;
    private int windowBytes;

    @SuppressWarnings("ArrayRecordComponent") // Frames are never compared.
    private record Frame(int type, int flags, byte[] payload) {}

    @Override
    void greet() throws IOException {
        send(PREFACE);
        var window =
                ByteBuffer.allocate(6).putShort((short) INITIAL_WINDOW_SIZE).putInt(OWN_WINDOW_BYTES);
        sendFrame(SETTINGS, 0, 0, window.array(), 6);
        grant(OWN_WINDOW_BYTES);
        assertEquals(SETTINGS, readFrame().type);
        sendFrame(SETTINGS, 1, 0, new byte[0], 0);
    }

    @Override
    void announce(int length) throws IOException {
        ByteArrayOutputStream head = head("/");
        // A name's number that does not fit in four bits takes a second byte.
        head.write(15);
        addField(head, CONTENT_LENGTH - 15, Integer.toString(length));
        beginStream(head, 0);
    }

    @Override
    void sendPiece(byte[] bytes, int length, boolean last) throws IOException {
        while (windowBytes < length) {
            readFrame();
        }
        windowBytes -= length;
        sendFrame(DATA, last ? END_STREAM : 0, stream, bytes, length);
    }

    @Override
    void expectAnnouncement(int length) throws IOException {
        Frame frame = readFrame();
        while (frame.type != HEADERS) {
            frame = readFrame();
        }
        assertEquals(STATUS_200, frame.payload[0] & 0xff);
    }

    @Override
    byte[] receive(int length) throws IOException {
        expectAnnouncement(length);
        var reply = new ByteArrayOutputStream(length);
        for (boolean ended = false; !ended; ) {
            Frame frame = readFrame();
            if (frame.type == DATA) {
                reply.writeBytes(frame.payload);
                ended = (frame.flags & END_STREAM) != 0;
            }
        }
        grant(length);
        return reply.toByteArray();
    }

    /** Opens many streams, with heads that repeat one field, so that a few bytes stand for many. */
    @Override
    void sendLongHead() throws IOException {
        greet();
        for (int i = 0; i < STREAMS_WITH_LONG_HEADS; i++) {
            ByteArrayOutputStream head = head("/");
            if (i == 0) {
                addLongField(head);
            }
            for (int bytes = 2 * LONG_FIELD_BYTES; bytes < LONG_HEAD_BYTES; bytes += LONG_FIELD_BYTES) {
                head.write(LAST_ADDED);
            }
            beginStream(head, 0);
        }
    }

    @Override
    void askForLargeReplies(int count) throws IOException {
        for (int i = 0; i < count; i++) {
            beginStream(head(MixedServer.LARGE_REPLY_PATH), END_STREAM);
        }
    }

    /** Makes one whole exchange that leaves the server's HPACK table full, as a browser's soon is. */
    void fillHeaderTable() throws IOException {
        ByteArrayOutputStream head = head("/");
        addLongField(head);
        beginStream(head, 0);
        sendPiece(new byte[1], 1, true);
        assertEquals(1, receive(1).length);
    }

    private static void addLongField(ByteArrayOutputStream head) {
        head.writeBytes(new byte[] {ADD_USER_AGENT, 127, (byte) 128, 30});
        head.writeBytes("x".repeat(LONG_FIELD_BYTES).getBytes(ISO_8859_1));
    }

    private static ByteArrayOutputStream head(String path) {
        var head = new ByteArrayOutputStream();
        head.write(POST);
        head.write(SCHEME_HTTP);
        addField(head, AUTHORITY, "localhost");
        addField(head, PATH, path);
        return head;
    }

    private static void addField(ByteArrayOutputStream head, int name, String value) {
        head.write(name);
        head.write(value.length());
        head.writeBytes(value.getBytes(ISO_8859_1));
    }

    private void beginStream(ByteArrayOutputStream head, int flags) throws IOException {
        stream += 2;
        windowBytes = SERVERS_WINDOW_BYTES;
        sendFrame(HEADERS, END_HEADERS | flags, stream, head.toByteArray(), head.size());
    }

    private void grant(int bytes) throws IOException {
        sendFrame(WINDOW_UPDATE, 0, 0, ByteBuffer.allocate(4).putInt(bytes).array(), 4);
    }

    private void sendFrame(int type, int flags, int id, byte[] payload, int length) throws IOException {
        send(ByteBuffer.allocate(9 + length)
                .putInt(length << 8 | type)
                .put((byte) flags)
                .putInt(id)
                .put(payload, 0, length));
    }

    private Frame readFrame() throws IOException {
        int lengthAndType = in.readInt();
        var frame = new Frame(lengthAndType & 0xff, in.readUnsignedByte(), new byte[lengthAndType >>> 8]);
        int id = in.readInt();
        in.readFully(frame.payload);
        if (frame.type == RST_STREAM || frame.type == GOAWAY) {
            throw new IOException("The server gave up: " + HexFormat.of().formatHex(frame.payload));
        }
        if (frame.type == WINDOW_UPDATE && id == stream) {
            windowBytes += ByteBuffer.wrap(frame.payload).getInt();
        }
        return frame;
    }
}
