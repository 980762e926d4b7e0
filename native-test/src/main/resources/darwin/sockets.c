/* Making, naming, connecting and ending sockets. */
#include "darwin.h"
#include <fcntl.h>
#include <linux/filter.h>
#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>

enum { D_SHUT_WR = 1, D_SOMAXCONN = 128, DEFAULT_DATAGRAM_BYTES = 9216, UNIX_BUFFER_BYTES = 8192 };

static pthread_mutex_t spare_lock = PTHREAD_MUTEX_INITIALIZER;
static int spare;

__attribute__((constructor)) static void reserve_spare(void) {
    spare = open("/dev/null", O_RDONLY | O_CLOEXEC);
}

static void set_int(int fd, int name, int value) {
    setsockopt(fd, SOL_SOCKET, name, &value, sizeof value);
}

static void size_buffers(int fd, const struct descriptor *socket) {
    if (socket->family == AF_UNIX) set_int(fd, SO_SNDBUF, UNIX_BUFFER_BYTES);
}

bool is_shut(int fd, const struct descriptor *socket) {
    struct pollfd state = {.fd = fd};
    return socket->stream && socket->connected && poll(&state, 1, 0) == 1 && (state.revents & POLLHUP);
}

int darwin_socket(int domain, int type, int protocol) {
    REQUIRE(domain == D_AF_INET || domain == D_AF_INET6 || domain == D_AF_UNIX);
    REQUIRE((type == D_SOCK_STREAM || type == D_SOCK_DGRAM) && protocol == 0);
    int family = domain == D_AF_INET ? AF_INET : domain == D_AF_INET6 ? AF_INET6 : AF_UNIX;
    int fd = socket(family, type == D_SOCK_STREAM ? SOCK_STREAM : SOCK_DGRAM, 0);
    struct descriptor *made = track(fd, SOCKET);
    if (!made) return fail(errno);
    made->family = family;
    made->stream = type == D_SOCK_STREAM;
    made->max_datagram_bytes = DEFAULT_DATAGRAM_BYTES;
    size_buffers(fd, made);
    if (!made->stream) {
        /* A socket gets only the groups that it has joined itself. */
        setsockopt(fd, IPPROTO_IP, IP_MULTICAST_ALL, &(int){0}, sizeof(int));
        setsockopt(fd, IPPROTO_IPV6, IPV6_MULTICAST_ALL, &(int){0}, sizeof(int));
    }
    return fd;
}

static bool is_multicast(const struct sockaddr_storage *address) {
    return address->ss_family == AF_INET ? IN_MULTICAST(ntohl(((struct sockaddr_in *) address)->sin_addr.s_addr))
                                         : IN6_IS_ADDR_MULTICAST(&((struct sockaddr_in6 *) address)->sin6_addr);
}

int darwin_bind(int fd, const uint8_t *address, uint32_t length) {
    struct descriptor *socket = find(fd, SOCKET);
    struct sockaddr_storage local;
    REQUIRE(socket);
    if (address_in(socket, address, length, &local) < 0) return -1;
    if (!socket->stream) {
        /* SO_REUSEADDR alone shares a datagram port only among sockets that are bound to a group. */
        set_int(fd, SO_REUSEADDR, socket->reuses_port || (socket->reuses_address && is_multicast(&local)));
    }
    return translated(bind(fd, (struct sockaddr *) &local, length));
}

int darwin_listen(int fd, int backlog) {
    struct descriptor *socket = find(fd, SOCKET);
    REQUIRE(socket);
    if (listen(fd, backlog <= 0 || backlog > D_SOMAXCONN ? D_SOMAXCONN : backlog) < 0) return fail(errno);
    if (socket->reuses_port) {
        /* Listeners that share a port do not share the load: one gets every connection. */
        struct sock_filter always_first = BPF_STMT(BPF_RET | BPF_K, 0);
        struct sock_fprog program = {1, &always_first};
        setsockopt(fd, SOL_SOCKET, SO_ATTACH_REUSEPORT_CBPF, &program, sizeof program);
    }
    return 0;
}

/* Darwin takes a connection off the queue before it looks for a descriptor, and drops it if there is none. */
static int drop_connection(int listener) {
    pthread_mutex_lock(&spare_lock);
    close(spare);
    int dropped = accept(listener, NULL, NULL);
    int error = dropped < 0 ? errno : EMFILE;
    if (dropped >= 0) close(dropped);
    reserve_spare();
    pthread_mutex_unlock(&spare_lock);
    return fail(error);
}

int darwin_accept(int fd, uint8_t *address, uint32_t *length) {
    struct descriptor *listener = find(fd, SOCKET);
    REQUIRE(listener && listener->non_blocking);
    struct sockaddr_storage peer;
    socklen_t peer_length = sizeof peer;
    /* It inherits O_NONBLOCK, but not close-on-exec. */
    int accepted = accept4(fd, (struct sockaddr *) &peer, &peer_length, SOCK_NONBLOCK);
    struct descriptor *made = track(accepted, SOCKET);
    if (!made) return errno == EMFILE ? drop_connection(fd) : fail(errno);
    made->family = listener->family;
    made->no_sigpipe = listener->no_sigpipe;
    made->stream = made->non_blocking = made->connected = true;
    size_buffers(accepted, made);
    if (address && made->family != AF_UNIX && is_shut(accepted, made)) {
        *length = 0;
    } else {
        address_out(&peer, peer_length, address, length);
    }
    return accepted;
}

int darwin_connect(int fd, const uint8_t *address, uint32_t length) {
    struct descriptor *socket = find(fd, SOCKET);
    struct sockaddr_storage remote;
    REQUIRE(socket && socket->non_blocking);
    if (address_in(socket, address, length, &remote) < 0) return -1;
    int result = connect(fd, (struct sockaddr *) &remote, length);
    socket->connected |= result == 0 || errno == EINPROGRESS;
    /* A Unix listener with a full backlog refuses. */
    return result < 0 && errno == EAGAIN ? fail(ECONNREFUSED) : translated(result);
}

int darwin_getsockname(int fd, uint8_t *address, uint32_t *length) {
    REQUIRE(find(fd, SOCKET));
    struct sockaddr_storage local;
    socklen_t local_length = sizeof local;
    if (getsockname(fd, (struct sockaddr *) &local, &local_length) < 0) return fail(errno);
    address_out(&local, local_length, address, length);
    return 0;
}

int darwin_shutdown(int fd, int how) {
    struct descriptor *socket = find(fd, SOCKET);
    REQUIRE(socket && how == D_SHUT_WR);
    if (socket->output_shut || is_shut(fd, socket)) return fail(ENOTCONN);
    socket->output_shut = true;
    return translated(shutdown(fd, SHUT_WR));
}
