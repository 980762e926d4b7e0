package io.reactor.http.internal.hpack;

import io.reactor.base.internal.FastThreadLocal;
import io.reactor.http.internal.Http2Error;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Decodes one connection's header blocks. */
public final class HpackDecoder {
    private static final HeaderField[] STATIC = FieldName.STATIC_TABLE.stream()
            .map(entry -> entry.split("=", 2))
            .map(parts -> HeaderField.of(parts[0], parts.length > 1 ? parts[1] : ""))
            .toArray(HeaderField[]::new);
    private static final int UNINDEXED_PATH = 4;
    private static final int MAX_REMEMBERED_PATH_BYTES = 128;
    private static final FastThreadLocal<byte[]> SCRATCH = new FastThreadLocal<>(() -> new byte[8192]);

    private final DynamicTable<HeaderField> table = new DynamicTable<>();
    private final byte[] scratch = SCRATCH.get();
    // Clients keep paths out of the table, though calls to one method or one resource repeat them.
    private byte[] lastPathCode = {};
    private @Nullable HeaderField lastPath;
    private int at;
    private int end;

    /** An entry's objects take more than RFC 7541 counts for it, and its value may be kept as a string as well. */
    public int heapBytes() {
        return 2 * table.usedBytes();
    }

    /** Adds a whole block's fields to the list. */
    public void decode(byte[] block, int length, Sink list) throws Http2Error {
        at = 0;
        end = length;
        while (at < end && (block[at] & 0xe0) == 0x20) {
            int size = readInteger(block, 5);
            if (size > DynamicTable.MAX_BYTES) {
                throw Http2Error.compression("The dynamic table cannot have " + size + " bytes");
            }
            table.resize(size);
        }
        while (at < end) {
            int first = block[at];
            if ((first & 0x80) != 0) {
                list.add(fieldAt(readInteger(block, 7)));
            } else if ((first & 0x40) != 0) {
                HeaderField field = readLiteral(block, 6);
                table.add(field, field.size());
                list.add(field);
            } else if ((first & 0x20) != 0) {
                throw Http2Error.compression("The dynamic table's size changes after a field");
            } else {
                list.add(first == UNINDEXED_PATH ? readPath(block) : readLiteral(block, 4));
            }
        }
    }

    private HeaderField fieldAt(int index) throws Http2Error {
        if (index > 0 && index <= STATIC.length) {
            return STATIC[index - 1];
        }
        HeaderField field = index == 0 ? null : table.get(index);
        if (field == null) {
            throw Http2Error.compression("No field has the index " + index);
        }
        return field;
    }

    private HeaderField readPath(byte[] block) throws Http2Error {
        int start = at;
        int length = lastPathCode.length;
        if (lastPath != null && length <= end - start && Words.standsAt(lastPathCode, block, start)) {
            at += length;
            return lastPath;
        }
        HeaderField path = readLiteral(block, 4);
        if (at - start <= MAX_REMEMBERED_PATH_BYTES) {
            lastPathCode = Arrays.copyOfRange(block, start, at);
            lastPath = path;
        }
        return path;
    }

    private HeaderField readLiteral(byte[] block, int prefixBits) throws Http2Error {
        int nameIndex = readInteger(block, prefixBits);
        if (nameIndex != 0) {
            HeaderField named = fieldAt(nameIndex);
            return readValue(block, named.line, named.nameLength);
        }
        byte[] text = roomForString(block);
        int length = readString(block, text);
        return readValue(block, Arrays.copyOf(text, length), length);
    }

    private HeaderField readValue(byte[] block, byte[] name, int nameLength) throws Http2Error {
        byte[] text = roomForString(block);
        return new HeaderField(name, nameLength, text, 0, readString(block, text));
    }

    private byte[] roomForString(byte[] block) throws Http2Error {
        int start = at;
        int length = readInteger(block, 7);
        if (length > end - at) {
            throw Http2Error.compression("A string runs past the end of its header block");
        }
        at = start;
        int most = Huffman.mostDecodedBytes(length);
        return most <= scratch.length ? scratch : new byte[most];
    }

    /** Returns the length. */
    private int readString(byte[] block, byte[] text) throws Http2Error {
        boolean isHuffman = block[at] < 0;
        int length = readInteger(block, 7);
        int from = at;
        at += length;
        if (isHuffman) {
            return Huffman.decode(block, from, at, text, 0);
        }
        System.arraycopy(block, from, text, 0, length);
        return length;
    }

    private int readInteger(byte[] block, int prefixBits) throws Http2Error {
        int mask = (1 << prefixBits) - 1;
        int value = readByte(block) & mask;
        if (value < mask) {
            return value;
        }
        for (int shift = 0; shift < 28; shift += 7) {
            int part = readByte(block);
            value += (part & 0x7f) << shift;
            if (part >= 0) {
                return value;
            }
        }
        throw Http2Error.compression("A number in a header block is too large");
    }

    private byte readByte(byte[] block) throws Http2Error {
        if (at == end) {
            throw Http2Error.compression("A header block ends in the middle of a field");
        }
        return block[at++];
    }

    /** Takes the fields of a block, in order. */
    public interface Sink {
        void add(HeaderField field) throws Http2Error;
    }
}
