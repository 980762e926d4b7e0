package io.reactor.benchmarks.shared;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The line in which a process says where it listens, as the examples write it. */
public record Announcement(SocketAddress address, String transport) {
    private static final Pattern LINE = Pattern.compile("listening on (?:\\S+:(\\d+)|(/\\S+)) using (.+)");

    public static void print(SocketAddress address, Object transport) {
        Object where = address instanceof InetSocketAddress internet ? "127.0.0.1:" + internet.getPort() : address;
        System.out.printf("listening on %s using %s%n", where, transport);
    }

    public static Optional<Announcement> parse(String line) {
        Matcher parts = LINE.matcher(line);
        if (!parts.find()) {
            return Optional.empty();
        }
        SocketAddress address = parts.group(1) == null
                ? UnixDomainSocketAddress.of(parts.group(2))
                : new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(parts.group(1)));
        return Optional.of(new Announcement(address, parts.group(3)));
    }
}
