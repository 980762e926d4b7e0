package io.reactor.http.internal.hpack;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A name that HPACK's static table has, or that HTTP/2 treats in its own way.
 *
 * @param index its first place in that table, or zero
 */
public record FieldName(String text, int index, Role role) {
    public enum Role {
        ORDINARY,
        /** Its values rarely repeat, and would only push others out of the dynamic table. */
        VARYING,
        /** In the dynamic table, its value could be guessed from the size of other requests. */
        SECRET,
        COOKIE,
        HOST,
        TE,
        /** It concerns one HTTP/1.1 connection. */
        FORBIDDEN,
        METHOD,
        SCHEME,
        AUTHORITY,
        PATH,
        STATUS;

        boolean isPseudo() {
            return compareTo(METHOD) >= 0;
        }
    }

    /** The static table of RFC 7541, from index one. */
    static final List<String> STATIC_TABLE = List.of("""
            :authority|:method=GET|:method=POST|:path=/|:path=/index.html|:scheme=http|:scheme=https|:status=200|\
            :status=204|:status=206|:status=304|:status=400|:status=404|:status=500|accept-charset|\
            accept-encoding=gzip, deflate|accept-language|accept-ranges|accept|access-control-allow-origin|age|allow|\
            authorization|cache-control|content-disposition|content-encoding|content-language|content-length|\
            content-location|content-range|content-type|cookie|date|etag|expect|expires|from|host|if-match|\
            if-modified-since|if-none-match|if-range|if-unmodified-since|last-modified|link|location|max-forwards|\
            proxy-authenticate|proxy-authorization|range|referer|refresh|retry-after|server|set-cookie|\
            strict-transport-security|transfer-encoding|user-agent|vary|via|www-authenticate""".split("\\|"));

    private static final FieldName UNKNOWN = new FieldName("", 0, Role.ORDINARY);
    private static final @Nullable FieldName[] SLOTS = new FieldName[256];

    static {
        for (int i = 0; i < STATIC_TABLE.size(); i++) {
            register(STATIC_TABLE.get(i).split("=", 2)[0], i + 1);
        }
        List.of("connection", "keep-alive", "proxy-connection", "upgrade", "te").forEach(name -> register(name, 0));
    }

    /** Looks a name up, whatever its case. */
    static FieldName of(byte[] bytes, int from, int length) {
        if (length == 0) {
            return UNKNOWN;
        }
        for (int slot = slotOf(bytes, from, length); ; slot++) {
            FieldName name = SLOTS[slot % SLOTS.length];
            if (name == null) {
                return UNKNOWN;
            }
            if (name.matches(bytes, from, length)) {
                return name;
            }
        }
    }

    private boolean matches(byte[] bytes, int from, int length) {
        if (length != text.length()) {
            return false;
        }
        for (int i = 0; i < length; i++) {
            if ((bytes[from + i] | 0x20) != text.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    private static void register(String text, int index) {
        byte[] bytes = text.getBytes(ISO_8859_1);
        if (of(bytes, 0, bytes.length).text.isEmpty()) {
            int slot = slotOf(bytes, 0, bytes.length);
            while (SLOTS[slot % SLOTS.length] != null) {
                slot++;
            }
            SLOTS[slot % SLOTS.length] = new FieldName(text, index, roleOf(text));
        }
    }

    private static int slotOf(byte[] bytes, int from, int length) {
        return ((length * 31 + (bytes[from] | 0x20)) * 31 + (bytes[from + length - 1] | 0x20)) & 0xff;
    }

    private static Role roleOf(String name) {
        return switch (name) {
            case ":method" -> Role.METHOD;
            case ":scheme" -> Role.SCHEME;
            case ":authority" -> Role.AUTHORITY;
            case ":path" -> Role.PATH;
            case ":status" -> Role.STATUS;
            case "cookie" -> Role.COOKIE;
            case "host" -> Role.HOST;
            case "te" -> Role.TE;
            case "connection", "keep-alive", "proxy-connection", "transfer-encoding", "upgrade" -> Role.FORBIDDEN;
            case "authorization", "proxy-authorization", "set-cookie" -> Role.SECRET;
            case "age",
                    "content-length",
                    "content-range",
                    "etag",
                    "if-modified-since",
                    "if-none-match",
                    "last-modified",
                    "location",
                    "range" -> Role.VARYING;
            default -> Role.ORDINARY;
        };
    }
}
