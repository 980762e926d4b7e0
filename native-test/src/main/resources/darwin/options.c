/* Socket options. */
#include "darwin.h"
#include <linux/sockios.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>

enum { D_SOL_SOCKET = 0xffff, D_IPPROTO_IP = 0, D_IPPROTO_TCP = 6, D_IPPROTO_IPV6 = 41 };
enum { D_SO_ERROR = 0x1007, D_SO_TYPE = 0x1008, D_SO_NOSIGPIPE = 0x1022, D_SO_NWRITE = 0x1024, D_SO_LINGER = 0x80 };
enum { TICKS_PER_SECOND = 100 };

/* The options whose values have the same layout on both systems. */
static const struct option {
    int darwin_level, darwin_name, level, name;
    uint32_t bytes;
} OPTIONS[] = {
    {D_SOL_SOCKET, 0x4, SOL_SOCKET, SO_REUSEADDR, 4},
    {D_SOL_SOCKET, 0x8, SOL_SOCKET, SO_KEEPALIVE, 4},
    {D_SOL_SOCKET, 0x20, SOL_SOCKET, SO_BROADCAST, 4},
    {D_SOL_SOCKET, D_SO_LINGER, SOL_SOCKET, SO_LINGER, 8},
    {D_SOL_SOCKET, 0x200, SOL_SOCKET, SO_REUSEPORT, 4},
    {D_SOL_SOCKET, 0x1001, SOL_SOCKET, SO_SNDBUF, 4},
    {D_SOL_SOCKET, 0x1002, SOL_SOCKET, SO_RCVBUF, 4},
    {D_SOL_SOCKET, 0x1080, SOL_SOCKET, SO_LINGER, 8},
    {D_IPPROTO_TCP, 0x1, IPPROTO_TCP, TCP_NODELAY, 4},
    {D_IPPROTO_TCP, 0x10, IPPROTO_TCP, TCP_KEEPIDLE, 4},
    {D_IPPROTO_TCP, 0x101, IPPROTO_TCP, TCP_KEEPINTVL, 4},
    {D_IPPROTO_TCP, 0x102, IPPROTO_TCP, TCP_KEEPCNT, 4},
    {D_IPPROTO_IP, 9, IPPROTO_IP, IP_MULTICAST_IF, 4},
    {D_IPPROTO_IP, 10, IPPROTO_IP, IP_MULTICAST_TTL, 4},
    {D_IPPROTO_IP, 11, IPPROTO_IP, IP_MULTICAST_LOOP, 4},
    {D_IPPROTO_IP, 12, IPPROTO_IP, IP_ADD_MEMBERSHIP, 8},
    {D_IPPROTO_IP, 13, IPPROTO_IP, IP_DROP_MEMBERSHIP, 8},
    {D_IPPROTO_IPV6, 9, IPPROTO_IPV6, IPV6_MULTICAST_IF, 4},
    {D_IPPROTO_IPV6, 10, IPPROTO_IPV6, IPV6_MULTICAST_HOPS, 4},
    {D_IPPROTO_IPV6, 11, IPPROTO_IPV6, IPV6_MULTICAST_LOOP, 4},
    {D_IPPROTO_IPV6, 12, IPPROTO_IPV6, IPV6_JOIN_GROUP, 20},
    {D_IPPROTO_IPV6, 13, IPPROTO_IPV6, IPV6_LEAVE_GROUP, 20},
    {D_IPPROTO_IPV6, 27, IPPROTO_IPV6, IPV6_V6ONLY, 4},
};

static const struct option *find_option(int level, int name) {
    for (size_t i = 0; i < sizeof OPTIONS / sizeof *OPTIONS; i++) {
        if (OPTIONS[i].darwin_level == level && OPTIONS[i].darwin_name == name) return &OPTIONS[i];
    }
    return NULL;
}

/* Darwin keeps the time as 16 bits of ticks, and SO_LINGER is given in ticks too. */
static int set_linger(int fd, int name, const int *value) {
    long ticks = name == D_SO_LINGER ? value[1] : (long) value[1] * TICKS_PER_SECOND;
    REQUIRE(!value[0] || (ticks >= 0 && ticks <= INT16_MAX && ticks % TICKS_PER_SECOND == 0));
    /* Closing a non-blocking socket never waits there, so only the reset is left. */
    struct linger linger = {value[0] && ticks == 0, 0};
    return translated(setsockopt(fd, SOL_SOCKET, SO_LINGER, &linger, sizeof linger));
}

/* IPv6's multicast options govern a socket's IPv4 traffic too, and a mapped group is an IPv4 group. */
static int set_ipv6_option(int fd, const struct option *option, const int *value) {
    bool joins = option->name == IPV6_JOIN_GROUP;
    if ((joins || option->name == IPV6_LEAVE_GROUP) && IN6_IS_ADDR_V4MAPPED(value)) {
        struct ip_mreqn group = {.imr_multiaddr.s_addr = value[3], .imr_ifindex = value[4]};
        return setsockopt(fd, IPPROTO_IP, joins ? IP_ADD_MEMBERSHIP : IP_DROP_MEMBERSHIP, &group, sizeof group);
    }
    struct ip_mreqn through = {.imr_ifindex = *value};
    if (option->name == IPV6_MULTICAST_IF) setsockopt(fd, IPPROTO_IP, IP_MULTICAST_IF, &through, sizeof through);
    if (option->name == IPV6_MULTICAST_HOPS) setsockopt(fd, IPPROTO_IP, IP_MULTICAST_TTL, value, sizeof *value);
    if (option->name == IPV6_MULTICAST_LOOP) setsockopt(fd, IPPROTO_IP, IP_MULTICAST_LOOP, value, sizeof *value);
    return setsockopt(fd, IPPROTO_IPV6, option->name, value, option->bytes);
}

int darwin_setsockopt(int fd, int level, int name, const int *value, uint32_t length) {
    struct descriptor *socket = find(fd, SOCKET);
    const struct option *option = find_option(level, name);
    bool is_no_sigpipe = level == D_SOL_SOCKET && name == D_SO_NOSIGPIPE;
    REQUIRE(socket && (option || is_no_sigpipe));
    REQUIRE(length == (option ? option->bytes : sizeof *value));
    if (is_shut(fd, socket)) return fail(EINVAL);
    if (is_no_sigpipe) {
        socket->no_sigpipe = *value;
        return 0;
    }
    /* Linux lets an IPv6 socket take IPv4's options. */
    if (level == D_IPPROTO_IP && socket->family == AF_INET6) return fail(EINVAL);
    if (level == D_IPPROTO_IPV6) return translated(set_ipv6_option(fd, option, value));
    if (level == D_SOL_SOCKET) {
        if (option->name == SO_LINGER) return set_linger(fd, name, value);
        if ((option->name == SO_SNDBUF || option->name == SO_RCVBUF) && *value < 1) return fail(EINVAL);
        if (option->name == SO_SNDBUF) socket->max_datagram_bytes = *value;
        if (option->name == SO_REUSEADDR) socket->reuses_address = *value;
        if (option->name == SO_REUSEPORT) socket->reuses_port = *value;
    }
    return translated(setsockopt(fd, option->level, option->name, value, length));
}

int darwin_getsockopt(int fd, int level, int name, int *value, uint32_t *length) {
    struct descriptor *socket = find(fd, SOCKET);
    REQUIRE(socket && level == D_SOL_SOCKET && *length == sizeof *value);
    if (name == D_SO_TYPE) {
        *value = socket->stream ? D_SOCK_STREAM : D_SOCK_DGRAM;
        return 0;
    }
    if (name == D_SO_NWRITE) {
        /* A Unix socket's bytes go straight to its peer's buffer. */
        *value = 0;
        return socket->family == AF_UNIX ? 0 : translated(ioctl(fd, SIOCOUTQ, value));
    }
    REQUIRE(name == D_SO_ERROR);
    if (getsockopt(fd, SOL_SOCKET, SO_ERROR, value, length) < 0) return fail(errno);
    *value = darwin_errno(*value);
    return 0;
}
