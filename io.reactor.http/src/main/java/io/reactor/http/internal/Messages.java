package io.reactor.http.internal;

import io.reactor.base.internal.Handles;
import io.reactor.buffer.Buffer;
import io.reactor.http.HttpEnd;
import io.reactor.http.HttpMessage;
import io.reactor.http.HttpVersion;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** What codecs need of messages, and users do not. */
public final class Messages {
    private static final byte[] EMPTY = {};
    private static final VarHandle VERSION = field("version", HttpVersion.class);
    private static final VarHandle HEADERS = field("headers", Fields.class);
    private static final VarHandle ARRAY = field("array", byte[].class);
    private static final VarHandle END = field("end", HttpEnd.class);

    private Messages() {}

    /** Gives a new message the version and the fields that arrived, without a copy. */
    public static <M extends HttpMessage> M received(M message, HttpVersion version, Fields fields) {
        VERSION.set((HttpMessage) message, version);
        HEADERS.set((HttpMessage) message, fields);
        return message;
    }

    public static Fields fields(HttpMessage message) {
        return (Fields) message.headers();
    }

    /** Returns the whole body if it is held as an array, which saves making a buffer of it, and else an empty array. */
    public static byte[] array(HttpMessage message) {
        return (byte[]) ARRAY.get(message);
    }

    /** Returns what ends a whole message, which holds its trailers. */
    public static HttpEnd end(HttpMessage message) {
        return (HttpEnd) END.get(message);
    }

    public static HttpMessage withEnd(HttpMessage message, HttpEnd end) {
        END.set(message, end);
        return message;
    }

    public static Buffer emptyBuffer() {
        return Buffer.wrap(EMPTY);
    }

    /** Makes the message whole and empty, and leaves its headers as they are. */
    public static HttpMessage withoutBody(HttpMessage message) {
        return withEnd(message.body(EMPTY), HttpEnd.of());
    }

    private static VarHandle field(String name, Class<?> type) {
        return Handles.field(MethodHandles.lookup(), HttpMessage.class, name, type);
    }
}
