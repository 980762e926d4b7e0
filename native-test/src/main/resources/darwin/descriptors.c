/* The table of descriptors, and the calls that are not only for sockets. */
#include "darwin.h"
#include <fcntl.h>

enum { D_F_SETFD = 2, D_F_SETFL = 4, D_FD_CLOEXEC = 1 };
enum { D_O_RDONLY = 0, D_O_NONBLOCK = 0x4, D_O_NOFOLLOW = 0x100, D_O_CLOEXEC = 0x1000000 };
enum { MAX_DESCRIPTORS = 1 << 17 };

static struct descriptor table[MAX_DESCRIPTORS];

struct descriptor *track(int fd, enum kind kind) {
    if (fd >= MAX_DESCRIPTORS) {
        close(fd);
        errno = EMFILE;
    } else if (fd >= 0) {
        table[fd] = (struct descriptor){.kind = kind, .kqueue = -1};
        return &table[fd];
    }
    return NULL;
}

struct descriptor *find(int fd, enum kind kind) {
    return fd >= 0 && fd < MAX_DESCRIPTORS && table[fd].kind == kind ? &table[fd] : NULL;
}

int darwin_close(int fd) {
    REQUIRE(find(fd, SOCKET) || find(fd, KQUEUE) || find(fd, PLAIN_FILE));
    if (table[fd].kind == SOCKET) forget_events(fd, &table[fd]);
    if (table[fd].kind == KQUEUE) close(table[fd].trigger);
    table[fd].kind = UNUSED;
    return translated(close(fd));
}

int darwin_fcntl(int fd, int command, int argument) {
    struct descriptor *socket = find(fd, SOCKET);
    REQUIRE(socket);
    if (command == D_F_SETFD) {
        REQUIRE(argument == D_FD_CLOEXEC);
        return translated(fcntl(fd, F_SETFD, FD_CLOEXEC));
    }
    REQUIRE(command == D_F_SETFL && argument == D_O_NONBLOCK);
    socket->non_blocking = true;
    return translated(fcntl(fd, F_SETFL, O_NONBLOCK));
}

static int open_in(int folder, const char *path, int flags) {
    REQUIRE((flags & ~(D_O_NONBLOCK | D_O_NOFOLLOW)) == (D_O_RDONLY | D_O_CLOEXEC));
    int optional = (flags & D_O_NONBLOCK ? O_NONBLOCK : 0) | (flags & D_O_NOFOLLOW ? O_NOFOLLOW : 0);
    int fd = openat(folder, path, O_RDONLY | O_CLOEXEC | optional);
    return track(fd, PLAIN_FILE) ? fd : fail(errno);
}

int darwin_open(const char *path, int flags) {
    return open_in(AT_FDCWD, path, flags);
}

int darwin_openat(int folder, const char *path, int flags) {
    REQUIRE(find(folder, PLAIN_FILE));
    return open_in(folder, path, flags);
}
