/* Darwin's error numbers, and the end that misuse comes to. */
#include "darwin.h"
#include <stdio.h>

enum { LAST_SHARED_ERRNO = 34, MISUSED = 999 };

static const struct {
    int on_linux, on_darwin;
} ERRORS[] = {
    {EDEADLK, 11},        {EAGAIN, 35},       {EINPROGRESS, 36},   {EALREADY, 37},     {ENOTSOCK, 38},
    {EDESTADDRREQ, 39},   {EMSGSIZE, 40},     {EPROTOTYPE, 41},    {ENOPROTOOPT, 42},  {EPROTONOSUPPORT, 43},
    {EAFNOSUPPORT, 47},   {EADDRINUSE, 48},   {EADDRNOTAVAIL, 49}, {ENETDOWN, 50},     {ENETUNREACH, 51},
    {ENETRESET, 52},      {ECONNABORTED, 53}, {ECONNRESET, 54},    {ENOBUFS, 55},      {EISCONN, 56},
    {ENOTCONN, 57},       {ESHUTDOWN, 58},    {ETIMEDOUT, 60},     {ECONNREFUSED, 61}, {ELOOP, 62},
    {ENAMETOOLONG, 63},   {EHOSTDOWN, 64},    {EHOSTUNREACH, 65},  {EOPNOTSUPP, 102},
    /* Linux's answer when no interface suits a group. */
    {ENODEV, 49},
};

static __thread bool misuse_expected;

int darwin_errno(int linux_errno) {
    for (size_t i = 0; i < sizeof ERRORS / sizeof *ERRORS; i++) {
        if (ERRORS[i].on_linux == linux_errno) return ERRORS[i].on_darwin;
    }
    return linux_errno <= LAST_SHARED_ERRNO ? linux_errno : misuse("no Darwin number for", strerror(linux_errno));
}

const char *darwin_strerror(int number) {
    for (size_t i = 0; i < sizeof ERRORS / sizeof *ERRORS; i++) {
        if (ERRORS[i].on_darwin == number) return strerror(ERRORS[i].on_linux);
    }
    return number <= LAST_SHARED_ERRNO ? strerror(number) : "Unknown error";
}

int fail(int linux_errno) {
    errno = darwin_errno(linux_errno);
    return -1;
}

long translated(long result) {
    return result < 0 ? fail(errno) : result;
}

/* An error result would not do: the caller may ignore it. */
int misuse(const char *function, const char *problem) {
    if (!misuse_expected) {
        fprintf(stderr, "The Darwin simulation was misused: %s %s\n", function, problem);
        _exit(70);
    }
    errno = MISUSED;
    return -1;
}

/* For the simulation's own tests: on this thread, misuse only fails the call. */
int darwin_expect_misuse(int expected) {
    misuse_expected = expected;
    return MISUSED;
}
