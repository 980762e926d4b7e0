/* Receiving and sending. */
#include "darwin.h"
#include <limits.h>
#include <stdatomic.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/uio.h>

enum { D_IOV_MAX = 1024, D_ENOTSUP = 45 };

/* A blocking socket would stall a loop, whatever the flags of the call. */
#define REQUIRE_SENDER(socket) REQUIRE(socket && socket->non_blocking && socket->no_sigpipe)

/* On Darwin a send does not use up a reset: it gives EPIPE or, in a race, EPROTOTYPE, and a receive then reports it. */
static long sent(struct descriptor *socket, long result) {
    if (result >= 0 || (errno != EPIPE && errno != ECONNRESET)) return translated(result);
    if (socket->family == AF_UNIX || socket->output_shut) return fail(EPIPE);
    static atomic_uint resets;
    bool first = !socket->reset_pending && !socket->reset_reported;
    socket->reset_pending = !socket->reset_reported;
    return fail(first && resets++ % 2 ? EPROTOTYPE : EPIPE);
}

long darwin_recvfrom(int fd, void *into, size_t bytes, int flags, uint8_t *address, uint32_t *length) {
    struct descriptor *socket = find(fd, SOCKET);
    REQUIRE(socket && socket->non_blocking && flags == 0 && !(address && socket->stream));
    struct sockaddr_storage peer;
    socklen_t peer_length = sizeof peer;
    long result = recvfrom(fd, into, bytes, 0, (struct sockaddr *) &peer, &peer_length);
    bool reset = result < 0 && errno == ECONNRESET;
    /* The peer of a Unix socket just ends, even if it left input unread. */
    if (reset && socket->family == AF_UNIX) return 0;
    if (reset || (result == 0 && socket->reset_pending)) {
        socket->reset_pending = false;
        socket->reset_reported = true;
        return fail(ECONNRESET);
    }
    if (result >= 0) address_out(&peer, peer_length, address, length);
    return translated(result);
}

long darwin_sendto(int fd, const void *from, size_t bytes, int flags, const uint8_t *address, uint32_t length) {
    struct descriptor *socket = find(fd, SOCKET);
    struct sockaddr_storage peer;
    REQUIRE_SENDER(socket);
    REQUIRE(flags == 0 && bytes <= INT_MAX);
    if (address && address_in(socket, address, length, &peer) < 0) return -1;
    if (address && socket->connected) return fail(EISCONN);
    if (!socket->stream && bytes > (size_t) socket->max_datagram_bytes) return fail(EMSGSIZE);
    return sent(socket, sendto(fd, from, bytes, MSG_NOSIGNAL, address ? (struct sockaddr *) &peer : NULL, length));
}

long darwin_read(int fd, void *into, size_t bytes) {
    return darwin_recvfrom(fd, into, bytes, 0, NULL, NULL);
}

long darwin_write(int fd, const void *from, size_t bytes) {
    return darwin_sendto(fd, from, bytes, 0, NULL, 0);
}

long darwin_writev(int fd, struct iovec *parts, int count) {
    struct descriptor *socket = find(fd, SOCKET);
    REQUIRE_SENDER(socket);
    REQUIRE(socket->stream);
    if (count <= 0 || count > D_IOV_MAX) return fail(EINVAL);
    size_t total = 0;
    for (int i = 0; i < count; i++) total += parts[i].iov_len;
    if (total > INT_MAX) return fail(EINVAL);
    return sent(socket, sendmsg(fd, &(struct msghdr){.msg_iov = parts, .msg_iovlen = count}, MSG_NOSIGNAL));
}

int darwin_sendfile(int file, int fd, off_t offset, int64_t *length, const void *headers, int flags) {
    struct descriptor *socket = find(fd, SOCKET);
    REQUIRE_SENDER(socket);
    REQUIRE(find(file, PLAIN_FILE) && socket->stream && offset >= 0 && *length >= 0 && !headers && flags == 0);
    int64_t wanted = *length ? *length : INT64_MAX;
    *length = 0;
    if (is_shut(fd, socket)) return fail(ENOTCONN);
    struct stat status;
    if (fstat(file, &status) < 0 || !S_ISREG(status.st_mode)) {
        errno = D_ENOTSUP;
        return -1;
    }
    /* It goes on until the socket is full, and then fails although it has sent bytes. */
    while (*length < wanted) {
        long result = sendfile(fd, file, &offset, wanted - *length < INT_MAX ? wanted - *length : INT_MAX);
        if (result <= 0) return sent(socket, result);
        *length += result;
    }
    return 0;
}
