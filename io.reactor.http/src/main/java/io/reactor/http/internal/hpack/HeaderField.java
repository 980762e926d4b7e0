package io.reactor.http.internal.hpack;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.reactor.http.internal.Fields;
import io.reactor.http.internal.Syntax;
import org.jspecify.annotations.Nullable;

/** A decoded field. It is checked once, and kept as a line for {@link Fields}, however often the peer refers to it. */
public final class HeaderField {
    /** What RFC 7541 counts for a field besides its name and value. */
    static final int OVERHEAD_BYTES = 32;

    private static final byte[] HOST = "host".getBytes(ISO_8859_1);

    public final byte[] line;
    public final int nameLength;
    public final FieldName.Role role;
    public final boolean isValid;

    // Made on demand. The static table's fields are shared by all loops, and a race for this does no harm.
    private @Nullable String value;
    private @Nullable HeaderField asHost;

    HeaderField(byte[] name, int nameLength, byte[] value, int valueStart, int valueLength) {
        this.nameLength = nameLength;
        line = new byte[nameLength + valueLength + 4];
        System.arraycopy(name, 0, line, 0, nameLength);
        line[nameLength] = ':';
        line[nameLength + 1] = ' ';
        System.arraycopy(value, valueStart, line, nameLength + 2, valueLength);
        line[line.length - 2] = '\r';
        line[line.length - 1] = '\n';
        role = FieldName.of(line, 0, nameLength).role();
        isValid = hasValidName() && hasValidValue();
    }

    static HeaderField of(String name, String value) {
        return new HeaderField(name.getBytes(ISO_8859_1), name.length(), value.getBytes(ISO_8859_1), 0, value.length());
    }

    public int size() {
        return nameLength + valueLength() + OVERHEAD_BYTES;
    }

    public int valueLength() {
        return line.length - nameLength - 4;
    }

    public String value() {
        String text = value;
        if (text == null) {
            text = new String(line, nameLength + 2, valueLength(), ISO_8859_1);
            value = text;
        }
        return text;
    }

    /** Returns a {@code Host} field with this value. */
    public HeaderField asHost() {
        HeaderField host = asHost;
        if (host == null) {
            host = new HeaderField(HOST, HOST.length, line, nameLength + 2, valueLength());
            asHost = host;
        }
        return host;
    }

    private boolean hasValidName() {
        for (int i = role.isPseudo() && line[0] == ':' ? 1 : 0; i < nameLength; i++) {
            if (!Syntax.isToken(line[i]) || (line[i] >= 'A' && line[i] <= 'Z')) {
                return false;
            }
        }
        return nameLength > 0;
    }

    private boolean hasValidValue() {
        int from = nameLength + 2;
        int to = line.length - 2;
        for (int i = from; i < to; i++) {
            if (!Syntax.isText(line[i] & 0xff)) {
                return false;
            }
        }
        return from == to || !(Syntax.isSpace(line[from]) || Syntax.isSpace(line[to - 1]));
    }
}
