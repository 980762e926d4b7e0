/*
 * Darwin's system calls, simulated over Linux's. darwin_X stands for the C library's X, and D_X for the constant X.
 * It is stricter than a Mac: a call that only Linux would understand, or that is not simulated, ends the process.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { D_AF_UNIX = 1, D_AF_INET = 2, D_AF_INET6 = 30 };
enum { D_SOCK_STREAM = 1, D_SOCK_DGRAM = 2 };

enum kind { UNUSED, SOCKET, KQUEUE, PLAIN_FILE };

/* One filter's entry in a kqueue. */
struct knote {
    bool added, enabled, clears;
    uint64_t ident, udata;
};

/* What Darwin would know of a descriptor, where Linux does not. Families and errors are in Linux's numbers. */
struct descriptor {
    enum kind kind;
    int family;
    bool stream, non_blocking, no_sigpipe, reuses_address, reuses_port, connected, output_shut;
    int max_datagram_bytes;
    /* A send found the connection reset, and a receive has yet to say so. */
    bool reset_pending, reset_reported;
    int kqueue;
    uint32_t polled_events;
    struct knote reading, writing;
    /* Of a kqueue: its one user event, and the eventfd behind that. */
    struct knote user;
    int trigger;
};

/* Starts to track a new descriptor, or returns NULL with errno set if making it failed. */
struct descriptor *track(int fd, enum kind kind);

/* Returns NULL unless the simulation made this descriptor and it is still open. */
struct descriptor *find(int fd, enum kind kind);

int darwin_errno(int linux_errno);

/* Sets errno to Darwin's number and returns -1. */
int fail(int linux_errno);

/* Passes on the result of a Linux call. */
long translated(long result);

int misuse(const char *function, const char *problem);

#define REQUIRE(condition) \
    if (!(condition)) return misuse(__func__, "needs " #condition)

/* Returns the length of the Linux address, or -1. */
int address_in(const struct descriptor *socket, const uint8_t *address, uint32_t length, struct sockaddr_storage *out);

void address_out(const struct sockaddr_storage *address, socklen_t length, uint8_t *out, uint32_t *out_length);

/* Whether a stream was connected, and can now neither receive nor send. */
bool is_shut(int fd, const struct descriptor *socket);

void forget_events(int fd, struct descriptor *socket);
