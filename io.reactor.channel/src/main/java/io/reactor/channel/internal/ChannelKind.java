package io.reactor.channel.internal;

import io.reactor.channel.ChannelOption;

/** What a channel is for, which decides the options that it takes. */
public enum ChannelKind {
    LISTENER("a listener"),
    ACCEPTED("an accepted connection"),
    CLIENT("a client"),
    /** Carries whole messages of any type instead of bytes. */
    EMBEDDED("an embedded channel");

    private final String description;

    ChannelKind(String description) {
        this.description = description;
    }

    boolean takes(ChannelOption<?> option) {
        if (option == ChannelOption.SO_BACKLOG) {
            return this == LISTENER;
        }
        if (option == ChannelOption.CONNECT_TIMEOUT) {
            return this == CLIENT;
        }
        return this != LISTENER || option == ChannelOption.SO_REUSEADDR || option == ChannelOption.SO_RCVBUF;
    }

    @Override
    public String toString() {
        return description;
    }
}
