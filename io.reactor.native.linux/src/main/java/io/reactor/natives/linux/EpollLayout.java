package io.reactor.natives.linux;

import java.io.IOException;

/** The layout of {@code struct epoll_event}, which is packed on x86-64 alone. */
record EpollLayout(int eventBytes, int dataOffset) {
    static EpollLayout of(String architecture) throws IOException {
        return switch (architecture) {
            case "amd64", "x86_64" -> new EpollLayout(12, 4);
            case "aarch64" -> new EpollLayout(16, 8);
            default -> throw new IOException("it supports x86-64 and aarch64, and this is " + architecture);
        };
    }
}
