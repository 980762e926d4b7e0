package io.reactor.http.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.reactor.http.HttpException;
import io.reactor.http.HttpHeaders;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Fields as the lines of an HTTP/1.1 head, back to back in one array, with an index. So a parsed head is used as it is,
 * and written with one copy. Each line is valid, whichever way it came in.
 */
public final class Fields implements HttpHeaders {
    public static final int NO_LENGTH = -1;
    /** What {@link #only} returns for a name that no field has, and for one that several have. */
    public static final int NONE = -1;

    public static final int SEVERAL = -2;

    // Each field has two entries in the index. Most values are never read, so their bounds are found on demand.
    private static final int STRIDE = 2;
    private static final int LINE = 0;
    private static final int KEY = 1;
    private static final int MAX_NAME_BYTES = (1 << 23) - 1;
    private static final int PUNCTUATION_BYTES = ": \r\n".length();
    private static final byte[] LENGTH_START = (Names.CONTENT_LENGTH + ": ").getBytes(ISO_8859_1);
    private static final int NEEDS_SEARCH = 0xff;

    byte[] bytes;
    /** Where the last line ends. */
    int end;

    private int[] index;
    private int used;
    // A bit for each key that was ever added, so that looking for an absent name rarely needs a search.
    private long keyBits;
    // A byte for each keyword: zero, the number of its only field plus one, or NEEDS_SEARCH.
    private long keywordPlaces;

    public Fields() {
        this(new byte[160], 6);
    }

    /** The array is room for the lines. */
    public Fields(byte[] bytes, int expectedFields) {
        this.bytes = bytes;
        this.index = new int[expectedFields * STRIDE];
    }

    @Override
    public @Nullable String get(String name) {
        int field = find(name, 0);
        return field < 0 ? null : value(field);
    }

    @Override
    public List<String> getAll(String name) {
        var values = new ArrayList<String>(2);
        for (int field = find(name, 0); field >= 0; field = find(name, field + 1)) {
            values.add(value(field));
        }
        return values;
    }

    @Override
    public List<String> getElements(String name) {
        var elements = new ArrayList<String>();
        for (int field = find(name, 0); field >= 0; field = find(name, field + 1)) {
            for (int at = valueStart(field), to = valueEnd(field); at < to; ) {
                int comma = Syntax.endOfElement(bytes, at, to);
                int from = skipSpaces(at, comma);
                if (from < comma) {
                    elements.add(string(from, trimSpaces(from, comma)));
                }
                at = comma + 1;
            }
        }
        return elements;
    }

    @Override
    public boolean contains(String name) {
        return find(name, 0) >= 0;
    }

    @Override
    public boolean containsToken(String name, String token) {
        for (int field = find(name, 0); field >= 0; field = find(name, field + 1)) {
            for (int at = valueStart(field), to = valueEnd(field); at < to; ) {
                int comma = Syntax.endOfElement(bytes, at, to);
                int from = skipSpaces(at, comma);
                if (trimSpaces(from, comma) - from == token.length() && matches(from, token)) {
                    return true;
                }
                at = comma + 1;
            }
        }
        return false;
    }

    @Override
    public Fields add(String name, String value) {
        int valueStart = beginLine(name, value.length());
        byte[] line = bytes;
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            if (!Syntax.isText(c)) {
                throw Syntax.refusal("The value of " + name, value, i);
            }
            line[valueStart + i] = (byte) c;
        }
        indexLine(end, line, end, name.length());
        endLine(valueStart + value.length());
        return this;
    }

    @Override
    public Fields addAll(HttpHeaders others) {
        var source = (Fields) others;
        int count = source.size();
        int from = source.start();
        int length = source.end - from;
        // One more, since a keyword is read as eight bytes, and "Host:" with its line end has seven.
        makeRoom(length + 1);
        System.arraycopy(source.bytes, from, bytes, end, length);
        int shift = end - from;
        for (int field = 0; field < count; field++) {
            int line = source.nameStart(field);
            indexLine(line + shift, source.bytes, line, source.nameLength(field));
        }
        end += length;
        return this;
    }

    @Override
    public Fields set(String name, String value) {
        boolean replaces = contains(name);
        add(name, value);
        if (replaces) {
            removeBefore(name, size() - 1);
        }
        return this;
    }

    @Override
    public Fields remove(String name) {
        if (contains(name)) {
            removeBefore(name, size());
        }
        return this;
    }

    @Override
    public int size() {
        return used >> 1;
    }

    @Override
    public void forEach(BiConsumer<String, String> action) {
        for (int field = 0; field < size(); field++) {
            action.accept(name(field), value(field));
        }
    }

    @Override
    public String toString() {
        return string(start(), end);
    }

    /** Returns the number of the first field with this name from the given one on, or -1. */
    public int find(String name, int firstField) {
        return mayHave(name) ? search(name, firstField) : -1;
    }

    public boolean contains(Keyword name) {
        return placeOf(name) != 0;
    }

    public boolean containsToken(Keyword name, String token) {
        return contains(name) && containsToken(name.text, token);
    }

    /** Returns whether there is one field with this name, in which only a space and the token follow the colon. */
    public boolean isExactly(Keyword name, Keyword token) {
        int field = only(name);
        if (field < 0) {
            return false;
        }
        int from = afterColon(field) + 1;
        return bytes[from - 1] == ' ' && token.matches(bytes, from, lineEnd(field) - 2 - from);
    }

    /** Returns the number of the one field with this name, or {@link #NONE} or {@link #SEVERAL}. */
    public int only(Keyword name) {
        int place = placeOf(name);
        if (place != NEEDS_SEARCH) {
            return place - 1;
        }
        int first = search(name.text, 0);
        return search(name.text, first + 1) < 0 ? first : SEVERAL;
    }

    public Fields remove(Keyword name) {
        return contains(name) ? remove(name.text) : this;
    }

    /** Returns the array that the offsets of names and values refer to, until the next change. */
    public byte[] array() {
        return bytes;
    }

    public int nameStart(int field) {
        return index[field * STRIDE + LINE];
    }

    public int nameLength(int field) {
        return index[field * STRIDE + KEY] >>> Byte.SIZE;
    }

    public int valueStart(int field) {
        return skipSpaces(afterColon(field), valueEnd(field));
    }

    public int valueEnd(int field) {
        return trimSpaces(afterColon(field), lineEnd(field) - 2);
    }

    /** Returns the declared length of the body, or {@link #NO_LENGTH}. Anything but one plain number is an error. */
    public long contentLength() throws HttpException {
        int field = only(Keyword.CONTENT_LENGTH);
        if (field == NONE) {
            return NO_LENGTH;
        }
        if (field == SEVERAL) {
            throw new HttpException(400, "There is more than one Content-Length");
        }
        long length = 0;
        int to = valueEnd(field);
        int from = skipSpaces(afterColon(field), to);
        int at = from;
        for (; at < to && bytes[at] >= '0' && bytes[at] <= '9' && length < Long.MAX_VALUE / 10; at++) {
            length = length * 10 + (bytes[at] - '0');
        }
        if (at < to || at == from) {
            throw new HttpException(400, "Content-Length is not a number in range");
        }
        return length;
    }

    public void setContentLength(int length) {
        remove(Keyword.CONTENT_LENGTH);
        int digits = 1;
        for (int rest = length; rest >= 10; rest /= 10) {
            digits++;
        }
        makeRoom(LENGTH_START.length + digits + 2);
        System.arraycopy(LENGTH_START, 0, bytes, end, LENGTH_START.length);
        int valueStart = end + LENGTH_START.length;
        for (int at = valueStart + digits - 1, rest = length; at >= valueStart; at--, rest /= 10) {
            bytes[at] = (byte) ('0' + rest % 10);
        }
        indexLine(end, LENGTH_START, 0, Names.CONTENT_LENGTH.length());
        endLine(valueStart + digits);
    }

    /**
     * Removes the fields that {@code Connection} names, in one pass however many they are. {@code Host} stays, and so
     * does {@code TE}, part of which is passed on.
     */
    public void removeNamedByConnection() {
        if (!contains(Keyword.CONNECTION)) {
            return;
        }
        var named = new HashSet<String>();
        for (String name : getElements(Names.CONNECTION)) {
            if (mayHave(name) && !name.equalsIgnoreCase(Names.HOST) && !name.equalsIgnoreCase("TE")) {
                named.add(name.toLowerCase(Locale.ROOT));
            }
        }
        if (!named.isEmpty()) {
            removeIf(field -> named.contains(name(field).toLowerCase(Locale.ROOT)));
        }
    }

    /** Returns the length of all the lines together. */
    public int sizeInBytes() {
        return end - start();
    }

    /** Returns the heap that the lines and their index take. */
    public int heapBytes() {
        return bytes.length + size() * STRIDE * Integer.BYTES;
    }

    /** Returns a line for {@link #addCheckedLine}, under the rules of {@link #add}. */
    public static byte[] checkedLine(String name, String value) {
        return new Fields().add(name, value).toString().getBytes(ISO_8859_1);
    }

    /** Adds a line that is known to be valid, with a space after its colon. */
    public void addCheckedLine(byte[] line, int nameLength) {
        makeRoom(line.length);
        System.arraycopy(line, 0, bytes, end, line.length);
        indexLine(end, line, 0, nameLength);
        end += line.length;
    }

    /** Returns where the first line begins. */
    public int start() {
        return used == 0 ? end : index[LINE];
    }

    /** Notes a valid line. Its name is read where it came from, since a copy just made is slow to read. */
    void indexLine(int line, byte[] source, int nameStart, int nameLength) {
        int at = used;
        if (at + STRIDE > index.length) {
            index = Arrays.copyOf(index, 2 * (at + STRIDE));
        }
        int key = Keyword.key(nameLength, source[nameStart]);
        int[] entries = index;
        entries[at + LINE] = line;
        entries[at + KEY] = key;
        used = at + STRIDE;
        int hash = Keyword.hash(key);
        keyBits |= 1L << hash;
        Keyword name = Keyword.candidateFor(hash);
        if (name != null && name.matches(source, nameStart, nameLength)) {
            long place = contains(name) ? NEEDS_SEARCH : Math.min(size(), NEEDS_SEARCH);
            keywordPlaces |= place << name.shift;
        }
    }

    /** Writes the name past the end, where it does not count yet, and returns where the value goes. */
    private int beginLine(String name, int valueLength) {
        checkNameLength(name.length());
        makeRoom(name.length() + valueLength + PUNCTUATION_BYTES);
        byte[] line = bytes;
        int at = end;
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (!Syntax.isToken(c)) {
                throw Syntax.refusal("A field's name", name, i);
            }
            line[at + i] = (byte) c;
        }
        line[at + name.length()] = ':';
        line[at + name.length() + 1] = ' ';
        return at + name.length() + 2;
    }

    private void endLine(int valueEnd) {
        bytes[valueEnd] = '\r';
        bytes[valueEnd + 1] = '\n';
        end = valueEnd + 2;
    }

    private void makeRoom(int length) {
        if (length > bytes.length - end) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(end, length), 2 * end));
        }
    }

    private boolean mayHave(String name) {
        return !name.isEmpty() && (keyBits & (1L << Keyword.hash(Keyword.key(name.length(), name.charAt(0))))) != 0;
    }

    private int placeOf(Keyword name) {
        return (int) (keywordPlaces >>> name.shift) & 0xff;
    }

    private int search(String name, int firstField) {
        int key = Keyword.key(name.length(), name.charAt(0));
        int[] entries = index;
        for (int at = firstField * STRIDE; at < used; at += STRIDE) {
            if (entries[at + KEY] == key && matches(entries[at + LINE], name)) {
                return at >> 1;
            }
        }
        return -1;
    }

    private void removeBefore(String name, int limit) {
        removeIf(field -> field < limit && nameLength(field) == name.length() && matches(nameStart(field), name));
    }

    /** Drops fields and closes the gaps, in one pass. */
    private void removeIf(IntPredicate isDropped) {
        int count = size();
        int oldEnd = end;
        end = start();
        used = 0;
        keywordPlaces = 0;
        for (int field = 0; field < count; field++) {
            int line = nameStart(field);
            if (!isDropped.test(field)) {
                int length = (field + 1 < count ? nameStart(field + 1) : oldEnd) - line;
                System.arraycopy(bytes, line, bytes, end, length);
                indexLine(end, bytes, end, nameLength(field));
                end += length;
            }
        }
    }

    private boolean matches(int from, String text) {
        byte[] line = bytes;
        for (int i = 0; i < text.length(); i++) {
            int difference = line[from + i] ^ text.charAt(i);
            if (difference != 0 && (difference != 0x20 || (char) ((line[from + i] | 0x20) - 'a') > 'z' - 'a')) {
                return false;
            }
        }
        return true;
    }

    private int afterColon(int field) {
        return nameStart(field) + nameLength(field) + 1;
    }

    private int lineEnd(int field) {
        return field + 1 < size() ? nameStart(field + 1) : end;
    }

    private int skipSpaces(int from, int to) {
        int at = from;
        while (at < to && Syntax.isSpace(bytes[at])) {
            at++;
        }
        return at;
    }

    private int trimSpaces(int from, int to) {
        int at = to;
        while (at > from && Syntax.isSpace(bytes[at - 1])) {
            at--;
        }
        return at;
    }

    private String name(int field) {
        return string(nameStart(field), nameStart(field) + nameLength(field));
    }

    private String value(int field) {
        int to = valueEnd(field);
        return string(skipSpaces(afterColon(field), to), to);
    }

    private String string(int from, int to) {
        return Syntax.string(bytes, from, to);
    }

    private static void checkNameLength(int length) {
        if (length == 0 || length > MAX_NAME_BYTES) {
            throw new IllegalArgumentException("A field's name cannot have " + length + " characters");
        }
    }
}
