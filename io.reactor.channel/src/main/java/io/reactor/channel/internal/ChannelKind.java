package io.reactor.channel.internal;

import static io.reactor.channel.ChannelOption.ALL_IDLE_TIME;
import static io.reactor.channel.ChannelOption.CLOSE_TIMEOUT;
import static io.reactor.channel.ChannelOption.CONNECT_TIMEOUT;
import static io.reactor.channel.ChannelOption.IP_MULTICAST_IF;
import static io.reactor.channel.ChannelOption.IP_MULTICAST_LOOP;
import static io.reactor.channel.ChannelOption.IP_MULTICAST_TTL;
import static io.reactor.channel.ChannelOption.MAX_CONNECTIONS;
import static io.reactor.channel.ChannelOption.MAX_DATAGRAM_BYTES;
import static io.reactor.channel.ChannelOption.PAUSE_ON_BACKLOG;
import static io.reactor.channel.ChannelOption.READ_IDLE_TIME;
import static io.reactor.channel.ChannelOption.SO_BACKLOG;
import static io.reactor.channel.ChannelOption.SO_BROADCAST;
import static io.reactor.channel.ChannelOption.SO_RCVBUF;
import static io.reactor.channel.ChannelOption.SO_REUSEADDR;
import static io.reactor.channel.ChannelOption.SO_REUSEPORT;
import static io.reactor.channel.ChannelOption.SO_SNDBUF;
import static io.reactor.channel.ChannelOption.TCP_NODELAY;
import static io.reactor.channel.ChannelOption.WATER_MARKS;
import static io.reactor.channel.ChannelOption.WRITE_IDLE_TIME;
import static io.reactor.channel.ChannelOption.WRITE_LIMIT_BYTES;
import static io.reactor.channel.ChannelOption.WRITE_STALL_TIMEOUT;

import io.reactor.channel.ChannelOption;
import java.util.Map;
import java.util.Set;

/** What a channel is for, which decides the options that it takes. */
public enum ChannelKind {
    LISTENER("a listener"),
    ACCEPTED("an accepted connection"),
    CLIENT("a client"),
    DATAGRAM("a UDP socket"),
    STREAM("a stream of a connection"),
    EMBEDDED("an embedded channel");

    private static final Set<ChannelOption<?>> FOR_ALL = Set.of(SO_REUSEADDR, SO_REUSEPORT, SO_RCVBUF);
    private static final Set<ChannelOption<?>> FOR_ALL_THAT_WRITE = Set.of(
            SO_SNDBUF,
            WATER_MARKS,
            PAUSE_ON_BACKLOG,
            WRITE_LIMIT_BYTES,
            WRITE_STALL_TIMEOUT,
            CLOSE_TIMEOUT,
            READ_IDLE_TIME,
            WRITE_IDLE_TIME,
            ALL_IDLE_TIME);
    private static final Set<ChannelOption<?>> FOR_DATAGRAMS =
            Set.of(SO_BROADCAST, IP_MULTICAST_IF, IP_MULTICAST_TTL, IP_MULTICAST_LOOP, MAX_DATAGRAM_BYTES);

    private final String description;

    ChannelKind(String description) {
        this.description = description;
    }

    boolean takes(ChannelOption<?> option) {
        if (option == SO_BACKLOG || option == MAX_CONNECTIONS) {
            return this == LISTENER;
        }
        if (option == CONNECT_TIMEOUT) {
            return this == CLIENT || this == DATAGRAM;
        }
        if (FOR_DATAGRAMS.contains(option)) {
            return this == DATAGRAM;
        }
        return FOR_ALL.contains(option) || (this == DATAGRAM ? FOR_ALL_THAT_WRITE.contains(option) : this != LISTENER);
    }

    /** Returns the values that it starts with, besides each option's own default. */
    Map<ChannelOption<?>, Object> defaultOptions() {
        return switch (this) {
            // On Windows the option would let another process take over the port.
            case LISTENER ->
                Map.of(SO_REUSEADDR, !System.getProperty("os.name", "").startsWith("Windows"));
            case ACCEPTED -> Map.of(TCP_NODELAY, true, PAUSE_ON_BACKLOG, true);
            case CLIENT -> Map.of(TCP_NODELAY, true);
            case DATAGRAM -> Map.of(PAUSE_ON_BACKLOG, true);
            case STREAM, EMBEDDED -> Map.of();
        };
    }

    /** Returns whether a close must wait for the peer, as a socket with input unread would be reset. */
    boolean lingers() {
        return this == ACCEPTED || this == CLIENT;
    }

    /** Returns whether it counts as one of its loop's connections. */
    boolean isConnection() {
        return !survivesErrors() && this != STREAM;
    }

    /** Returns whether it serves many peers, so that no error of one may close it. */
    boolean survivesErrors() {
        return this == LISTENER || this == DATAGRAM;
    }

    @Override
    public String toString() {
        return description;
    }
}
