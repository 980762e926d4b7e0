/* kqueue over epoll: level-triggered read and write filters on sockets, and one user event. */
#include "darwin.h"
#include <poll.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <time.h>

enum { D_EVFILT_READ = -1, D_EVFILT_WRITE = -2, D_EVFILT_USER = -10, D_NOTE_TRIGGER = 0x1000000 };
enum { D_EV_ADD = 0x1, D_EV_DELETE = 0x2, D_EV_ENABLE = 0x4, D_EV_DISABLE = 0x8, D_EV_CLEAR = 0x20 };
enum { D_EV_ERROR = 0x4000, D_EV_EOF = 0x8000 };

/* Stands in the fields that are not simulated, so that nothing comes to rely on them. */
enum { POISON = -0x5a5a5a5a };

struct kevent {
    uint64_t ident;
    int16_t filter;
    uint16_t flags;
    uint32_t fflags;
    int64_t data;
    uint64_t udata;
};

int darwin_kqueue(void) {
    int trigger = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (trigger < 0) return fail(errno);
    int fd = epoll_create1(EPOLL_CLOEXEC);
    struct descriptor *queue = track(fd, KQUEUE);
    if (!queue) {
        int error = errno;
        close(trigger);
        return fail(error);
    }
    queue->trigger = trigger;
    epoll_ctl(fd, EPOLL_CTL_ADD, trigger, &(struct epoll_event){.events = EPOLLIN, .data.fd = trigger});
    return fd;
}

/* epoll reports errors unasked, so a socket with no enabled filter has to leave it. */
static int poll_for(int fd, struct descriptor *socket, uint32_t events) {
    if (events == socket->polled_events) return 0;
    int operation = !events ? EPOLL_CTL_DEL : socket->polled_events ? EPOLL_CTL_MOD : EPOLL_CTL_ADD;
    socket->polled_events = events;
    return epoll_ctl(socket->kqueue, operation, fd, &(struct epoll_event){.events = events, .data.fd = fd}) ? errno : 0;
}

void forget_events(int fd, struct descriptor *socket) {
    poll_for(fd, socket, 0);
}

/* Returns 0 or a Linux error number. Every change replaces udata. */
static int update(struct knote *note, const struct kevent *change) {
    if (!note->added) {
        if (!(change->flags & D_EV_ADD)) return ENOENT;
        *note = (struct knote){true, true, change->flags & D_EV_CLEAR, change->ident, 0};
    }
    if (note->ident != change->ident) return ENOENT;
    note->udata = change->udata;
    if (change->flags & D_EV_ENABLE) note->enabled = true;
    if (change->flags & (D_EV_DISABLE | D_EV_DELETE)) note->enabled = false;
    if (change->flags & D_EV_DELETE) note->added = false;
    return 0;
}

/* Returns 0, a Linux error number, or -1 for misuse. */
static int apply(int kqueue, struct descriptor *queue, const struct kevent *change) {
    REQUIRE(change->data == 0);
    if (change->filter == D_EVFILT_USER) {
        REQUIRE(!(change->flags & ~(D_EV_ADD | D_EV_CLEAR)) && !(change->fflags & ~D_NOTE_TRIGGER));
        int error = update(&queue->user, change);
        if (!error && change->fflags) eventfd_write(queue->trigger, 1);
        return error;
    }
    REQUIRE((change->filter == D_EVFILT_READ || change->filter == D_EVFILT_WRITE) && change->fflags == 0);
    REQUIRE(!(change->flags & ~(D_EV_ADD | D_EV_DELETE | D_EV_ENABLE | D_EV_DISABLE)));
    /* A change for a closed socket could as well have hit the next owner of its number. */
    struct descriptor *socket = change->ident <= INT32_MAX ? find(change->ident, SOCKET) : NULL;
    REQUIRE(socket && (socket->kqueue == -1 || socket->kqueue == kqueue));
    socket->kqueue = kqueue;
    int error = update(change->filter == D_EVFILT_READ ? &socket->reading : &socket->writing, change);
    uint32_t events = (socket->reading.enabled ? EPOLLIN | EPOLLRDHUP : 0) | (socket->writing.enabled ? EPOLLOUT : 0);
    return error ? error : poll_for(change->ident, socket, events);
}

static struct kevent event_of(const struct knote *note, int filter, bool ended) {
    return (struct kevent){note->ident, filter, D_EV_ADD | (ended ? D_EV_EOF : 0), POISON, POISON, note->udata};
}

static int collect(int kqueue, struct descriptor *queue, struct kevent *events, int room) {
    struct epoll_event ready[(room + 1) / 2];
    int ready_count = epoll_wait(kqueue, ready, (room + 1) / 2, 0);
    int count = 0;
    for (int i = 0; i < ready_count; i++) {
        uint32_t state = ready[i].events;
        struct descriptor *socket = find(ready[i].data.fd, SOCKET);
        if (!socket) {
            eventfd_t triggers;
            if (queue->user.clears) eventfd_read(queue->trigger, &triggers);
            events[count++] = event_of(&queue->user, D_EVFILT_USER, false);
            continue;
        }
        if (socket->reading.enabled && (state & ~EPOLLOUT)) {
            events[count++] = event_of(&socket->reading, D_EVFILT_READ, state & (EPOLLRDHUP | EPOLLHUP));
        }
        if (socket->writing.enabled && (state & (EPOLLOUT | EPOLLERR | EPOLLHUP)) && count < room) {
            events[count++] = event_of(&socket->writing, D_EVFILT_WRITE, socket->output_shut || (state & EPOLLHUP));
        }
    }
    return count;
}

int darwin_kevent(int kqueue, const struct kevent *changes, int change_count, struct kevent *events, int room,
                  const struct timespec *timeout) {
    struct descriptor *queue = find(kqueue, KQUEUE);
    REQUIRE(queue && change_count >= 0 && room >= 0);
    if (timeout && ((uint64_t) timeout->tv_sec > INT32_MAX || (uint64_t) timeout->tv_nsec >= 1000000000)) {
        return fail(EINVAL);
    }
    int failures = 0;
    for (int i = 0; i < change_count; i++) {
        int error = apply(kqueue, queue, &changes[i]);
        if (error < 0) return -1;
        if (error > 0) {
            if (failures == room) return fail(error);
            events[failures] = changes[i];
            events[failures].flags |= D_EV_ERROR;
            events[failures++].data = darwin_errno(error);
        }
    }
    /* After a failed change it neither waits nor collects. */
    if (failures > 0 || room == 0) return failures;
    int result = ppoll(&(struct pollfd){.fd = kqueue, .events = POLLIN}, 1, timeout, NULL);
    return result <= 0 ? translated(result) : collect(kqueue, queue, events, room);
}
