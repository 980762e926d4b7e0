package io.reactor.http.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.InetSocketAddress;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Takes request targets apart. */
public final class Targets {
    private Targets() {}

    public static String path(String target) {
        String local = withoutAuthority(target);
        int query = local.indexOf('?');
        return query < 0 ? local : local.substring(0, query);
    }

    /** Returns the path and query of a whole URL, and any other target as it is. */
    public static String withoutAuthority(String target) {
        int start = authorityStart(target);
        if (start < 0) {
            return target;
        }
        String rest = target.substring(authorityEnd(target, start));
        return rest.startsWith("/") ? rest : "/" + rest;
    }

    /** Returns the host as a URL has it. A zone is left out, as it means nothing to a peer. */
    public static String host(InetSocketAddress address) {
        String host = address.getHostString();
        int zone = host.indexOf('%');
        if (zone >= 0) {
            host = host.substring(host.startsWith("[") ? 1 : 0, zone);
        }
        return host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
    }

    /** Returns the host and port of a target that is a whole URL, or null. */
    public static @Nullable String authority(String target) {
        int start = authorityStart(target);
        return start < 0 ? null : target.substring(start, authorityEnd(target, start));
    }

    /** A percent sign without two hexadecimal digits stands for itself. */
    public static String percentDecode(String text) {
        if (text.indexOf('%') < 0) {
            return text;
        }
        byte[] bytes = text.getBytes(UTF_8);
        int length = 0;
        for (int at = 0; at < bytes.length; at++) {
            byte b = bytes[at];
            if (b == '%'
                    && at + 2 < bytes.length
                    && HexFormat.isHexDigit(bytes[at + 1])
                    && HexFormat.isHexDigit(bytes[at + 2])) {
                b = (byte) (16 * HexFormat.fromHexDigit(bytes[at + 1]) + HexFormat.fromHexDigit(bytes[at + 2]));
                at += 2;
            }
            bytes[length++] = b;
        }
        return new String(bytes, 0, length, UTF_8);
    }

    private static int authorityStart(String target) {
        if (!Character.isLetter(target.charAt(0))) {
            return -1;
        }
        int at = 1;
        while (at < target.length()
                && (Character.isLetterOrDigit(target.charAt(at)) || "+-.".indexOf(target.charAt(at)) >= 0)) {
            at++;
        }
        return target.startsWith("://", at) ? at + 3 : -1;
    }

    private static int authorityEnd(String target, int start) {
        int at = start;
        while (at < target.length() && target.charAt(at) != '/' && target.charAt(at) != '?') {
            at++;
        }
        return at;
    }
}
