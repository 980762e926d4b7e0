package io.reactor.http.internal.hpack;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.reactor.http.HttpMessage;
import io.reactor.http.HttpRequest;
import io.reactor.http.HttpResponse;
import io.reactor.http.internal.Fields;
import io.reactor.http.internal.Keyword;
import io.reactor.http.internal.Names;
import io.reactor.http.internal.Syntax;
import io.reactor.http.internal.Targets;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Encodes one connection's header blocks. It leaves out the fields that HTTP/2 forbids. */
public final class HpackEncoder {
    private static final int INDEXED = 0x80;
    private static final int ADDED = 0x40;
    private static final int RESIZE = 0x20;
    private static final int NEVER_ADDED = 0x10;
    private static final int NOT_ADDED = 0;

    private static final int AUTHORITY = 1;
    private static final int METHOD_GET = 2;
    private static final int METHOD_POST = 3;
    private static final int PATH_ROOT = 4;
    private static final int SCHEME_HTTP = 6;
    private static final int SCHEME_HTTPS = 7;
    private static final int STATUS_200 = 8;
    private static final int CONTENT_LENGTH = 28;
    private static final int[] STATIC_STATUSES = {200, 204, 206, 304, 400, 404, 500};

    private static final int MOST_PREFIX_BYTES = 12;
    private static final int MIN_UNGUESSABLE_BYTES = 20;
    private static final int BUCKET_BITS = 5;
    private static final byte[] NOTHING = {};

    private final DynamicTable<Entry> table = new DynamicTable<>();
    private final @Nullable Entry[] buckets = new Entry[1 << BUCKET_BITS];
    private int allowedBytes = DynamicTable.MAX_BYTES;
    private int leastAllowedBytes = DynamicTable.MAX_BYTES;
    private byte[] out = NOTHING;
    private int at;

    /** Returns a size that no block of these fields exceeds, with the pseudo-headers of the head if there is one. */
    public static int mostBytes(@Nullable HttpMessage head, Fields fields) {
        int pseudo = head instanceof HttpRequest request
                ? request.method().length() + request.target().length()
                : 0;
        return pseudo + fields.sizeInBytes() + (fields.size() + 6) * MOST_PREFIX_BYTES;
    }

    /** Takes the peer's limit on the dynamic table. */
    public void allow(long bytes) {
        allowedBytes = (int) Math.min(bytes, DynamicTable.MAX_BYTES);
        leastAllowedBytes = Math.min(leastAllowedBytes, allowedBytes);
    }

    /** Encodes a head's fields, or trailers if there is no head, and returns where the block ends. */
    public int encode(@Nullable HttpMessage head, Fields fields, boolean secure, byte[] block, int start) {
        out = block;
        at = start;
        if (leastAllowedBytes < table.capacityBytes()) {
            resize(leastAllowedBytes);
        }
        if (allowedBytes != table.capacityBytes()) {
            resize(allowedBytes);
        }
        leastAllowedBytes = allowedBytes;
        fields.removeNamedByConnection();
        int host = -1;
        if (head instanceof HttpResponse response) {
            writeStatus(response.status());
        } else if (head instanceof HttpRequest request) {
            host = fields.find(Names.HOST, 0);
            writeRequestLine(request, secure);
            writeField(fields, host, true);
        }
        int length = fields.only(Keyword.CONTENT_LENGTH);
        for (int field = 0; field < fields.size(); field++) {
            if (field == length) {
                // Nearly every head has one, and it is never in the table.
                writeInteger(NOT_ADDED, 4, CONTENT_LENGTH);
                writeString(fields.array(), fields.valueStart(field), fields.valueEnd(field));
            } else if (field != host) {
                writeField(fields, field, false);
            }
        }
        out = NOTHING;
        return at;
    }

    private void resize(int bytes) {
        table.resize(bytes);
        writeInteger(RESIZE, 5, bytes);
    }

    private void writeStatus(int status) {
        for (int i = 0; i < STATIC_STATUSES.length; i++) {
            if (STATIC_STATUSES[i] == status) {
                writeIndex(STATUS_200 + i);
                return;
            }
        }
        writeLiteral(STATUS_200, Integer.toString(status));
    }

    private void writeRequestLine(HttpRequest request, boolean secure) {
        switch (request.method()) {
            case "GET" -> writeIndex(METHOD_GET);
            case "POST" -> writeIndex(METHOD_POST);
            default -> writeLiteral(METHOD_GET, request.method());
        }
        String target = request.target();
        boolean isUrl = target.charAt(0) != '/' && Targets.authority(target) != null;
        writeIndex((isUrl ? target.regionMatches(true, 0, "https:", 0, 6) : secure) ? SCHEME_HTTPS : SCHEME_HTTP);
        if (isUrl) {
            int query = target.indexOf('?');
            target = request.path() + (query < 0 ? "" : target.substring(query));
        }
        if (target.equals("/")) {
            writeIndex(PATH_ROOT);
        } else {
            writeLiteral(PATH_ROOT, target);
        }
    }

    private void writeField(Fields fields, int field, boolean isAuthority) {
        byte[] bytes = fields.array();
        int from = fields.nameStart(field);
        int to = fields.valueEnd(field);
        int bucket = bucketOf(bytes, from, to);
        for (Entry entry = buckets[bucket]; entry != null && table.holds(entry.number); entry = entry.older) {
            if (entry.isAuthority == isAuthority
                    && entry.line.length == to - from
                    && Words.standsAt(entry.line, bytes, from)) {
                writeIndex(table.indexOf(entry.number));
                return;
            }
        }
        writeNewField(fields, field, isAuthority, bucket);
    }

    private void writeNewField(Fields fields, int field, boolean isAuthority, int bucket) {
        byte[] bytes = fields.array();
        int from = fields.nameStart(field);
        int nameLength = fields.nameLength(field);
        int valueStart = fields.valueStart(field);
        int to = fields.valueEnd(field);
        FieldName name = FieldName.of(bytes, from, nameLength);
        FieldName.Role role = name.role();
        if (role == FieldName.Role.FORBIDDEN) {
            return;
        }
        if (role == FieldName.Role.TE) {
            if (fields.containsToken("TE", "trailers")) {
                writeInteger(NOT_ADDED, 4, 0);
                writeString("te");
                writeString("trailers");
            }
            return;
        }
        int index = isAuthority ? AUTHORITY : name.index();
        int size = (isAuthority ? ":authority".length() : nameLength) + to - valueStart + HeaderField.OVERHEAD_BYTES;
        if (role == FieldName.Role.SECRET
                || (role == FieldName.Role.COOKIE && to - valueStart < MIN_UNGUESSABLE_BYTES)) {
            writeInteger(NEVER_ADDED, 4, index);
        } else if (role == FieldName.Role.VARYING || size > table.capacityBytes() / 2) {
            writeInteger(NOT_ADDED, 4, index);
        } else {
            writeInteger(ADDED, 6, index);
            remember(new Entry(Arrays.copyOfRange(bytes, from, to), isAuthority, table.nextNumber()), size, bucket);
        }
        if (index == 0) {
            writeString(new String(bytes, from, nameLength, ISO_8859_1).toLowerCase(Locale.ROOT));
        }
        writeString(bytes, valueStart, to);
    }

    private void remember(Entry added, int size, int bucket) {
        table.add(added, size);
        added.older = buckets[bucket];
        buckets[bucket] = added;
        Entry last = added;
        while (last.older != null && table.holds(last.older.number)) {
            last = last.older;
        }
        last.older = null;
    }

    /** A collision costs little, as the table holds at most 128 fields. */
    private static int bucketOf(byte[] bytes, int from, int to) {
        long tail = to - from >= Long.BYTES ? Syntax.wordAt(bytes, to - Long.BYTES) : bytes[to - 1];
        return (int) (((tail + bytes[from] + 31L * (to - from)) * 0x9e3779b97f4a7c15L) >>> (Long.SIZE - BUCKET_BITS));
    }

    private void writeIndex(int index) {
        writeInteger(INDEXED, 7, index);
    }

    private void writeLiteral(int nameIndex, String value) {
        writeInteger(NOT_ADDED, 4, nameIndex);
        writeString(value);
    }

    private void writeString(String text) {
        writeString(text.getBytes(ISO_8859_1), 0, text.length());
    }

    private void writeString(byte[] text, int from, int to) {
        int encodedBytes = Huffman.encodedBytes(text, from, to);
        if (encodedBytes < to - from) {
            writeInteger(0x80, 7, encodedBytes);
            at = Huffman.encode(text, from, to, out, at);
        } else {
            writeInteger(0, 7, to - from);
            System.arraycopy(text, from, out, at, to - from);
            at += to - from;
        }
    }

    private void writeInteger(int pattern, int prefixBits, int value) {
        int mask = (1 << prefixBits) - 1;
        out[at++] = (byte) (pattern | Math.min(value, mask));
        if (value >= mask) {
            int rest = value - mask;
            for (; rest >= 0x80; rest >>>= 7) {
                out[at++] = (byte) (rest | 0x80);
            }
            out[at++] = (byte) rest;
        }
    }

    /** A field of the dynamic table, spelt as the application wrote it. */
    private static final class Entry {
        final byte[] line;
        final boolean isAuthority;
        final long number;

        @Nullable
        Entry older;

        Entry(byte[] line, boolean isAuthority, long number) {
            this.line = line;
            this.isAuthority = isAuthority;
            this.number = number;
        }
    }
}
