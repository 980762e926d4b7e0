package io.reactor.natives.linux;

import java.io.IOException;

/** What differs between processors: {@code struct epoll_event} is packed on x86-64, and older system calls and flags have other numbers. */
enum Architecture {
    X86_64(12, 4, 44, 45, 0x20000),
    AARCH64(16, 8, 206, 207, 0x8000);

    final int epollEventBytes;
    final int epollDataOffset;
    final int sendtoNumber;
    final int recvfromNumber;
    final int noFollowFlag;

    Architecture(int epollEventBytes, int epollDataOffset, int sendtoNumber, int recvfromNumber, int noFollowFlag) {
        this.epollEventBytes = epollEventBytes;
        this.epollDataOffset = epollDataOffset;
        this.sendtoNumber = sendtoNumber;
        this.recvfromNumber = recvfromNumber;
        this.noFollowFlag = noFollowFlag;
    }

    static Architecture current() throws IOException {
        String name = System.getProperty("os.arch", "");
        return switch (name) {
            case "amd64", "x86_64" -> X86_64;
            case "aarch64" -> AARCH64;
            default -> throw new IOException("it supports x86-64 and aarch64, and this is " + name);
        };
    }
}
