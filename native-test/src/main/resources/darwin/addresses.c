/* Darwin's socket addresses: a length byte and a family byte, where Linux has a 16-bit family. */
#include "darwin.h"
#include <netinet/in.h>
#include <sys/un.h>

enum { HEADER_BYTES = 2, UNNAMED_BYTES = 16, D_SOCKADDR_UN_BYTES = 106 };

static int darwin_family(int family) {
    return family == AF_INET ? D_AF_INET : family == AF_INET6 ? D_AF_INET6 : D_AF_UNIX;
}

int address_in(const struct descriptor *socket, const uint8_t *address, uint32_t length, struct sockaddr_storage *out) {
    REQUIRE(length > HEADER_BYTES && address[0] == length && address[1] == darwin_family(socket->family));
    if (socket->family == AF_UNIX) {
        /* A leading zero would be a name in Linux's abstract space. */
        REQUIRE(length <= D_SOCKADDR_UN_BYTES && address[HEADER_BYTES] != 0);
    } else {
        REQUIRE(length == (socket->family == AF_INET ? sizeof(struct sockaddr_in) : sizeof(struct sockaddr_in6)));
    }
    memcpy(out, address, length);
    out->ss_family = socket->family;
    return length;
}

void address_out(const struct sockaddr_storage *address, socklen_t length, uint8_t *out, uint32_t *out_length) {
    if (!out) return;
    uint8_t bytes[sizeof *address] = {0};
    memcpy(bytes, address, length);
    if (address->ss_family == AF_UNIX) {
        /* Darwin promises no zero after a path, and pads an address that has none. */
        size_t path_bytes = strlen((char *) bytes + HEADER_BYTES);
        length = path_bytes ? HEADER_BYTES + path_bytes : UNNAMED_BYTES;
    }
    bytes[0] = length;
    bytes[1] = darwin_family(address->ss_family);
    memcpy(out, bytes, length < *out_length ? length : *out_length);
    *out_length = length;
}
