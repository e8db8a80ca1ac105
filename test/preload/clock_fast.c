// Under LD_PRELOAD, skips the time that a process would sleep, so that a test can run with windows
// of minutes. The file CLOCK_FILE holds how many milliseconds the clocks are ahead, as an
// int64_t. The test and all of its processes share that file, and so one clock.
#include <fcntl.h>
#include <poll.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

// The calls below go straight to the kernel, because dlsym would allocate, and a sanitizer's
// allocator reads the clock.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

enum {
    SOCKETS = 64,
    THOUSAND = 1000,
    MILLION = 1000000,
    REAL_SLEEP_NS = 100000,
    BODY_WAIT_MS = 100
};

static volatile int64_t *ahead;
static uint64_t awaiting_reply; // a bit for each socket; time isn't skipped during a call
static bool awaiting_body;      // a reply's head has come alone, so a body may follow

__attribute__((constructor)) static void map_clock(void) {
    const char *path = getenv("CLOCK_FILE");
    int fd = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    ahead = mmap(NULL, sizeof *ahead, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (ahead == MAP_FAILED)
        abort();
    close(fd);
}

int clock_gettime(clockid_t clock, struct timespec *now) {
    if (syscall(SYS_clock_gettime, clock, now))
        return -1;
    if ((clock != CLOCK_REALTIME && clock != CLOCK_MONOTONIC) || !ahead)
        return 0;
    int64_t ms = now->tv_nsec / MILLION + *ahead;
    now->tv_sec += ms / THOUSAND;
    now->tv_nsec = ms % THOUSAND * MILLION;
    return 0;
}

ssize_t send(int fd, const void *data, size_t size, int flags) {
    struct sockaddr peer = {0};
    // No reply comes between threads, or on a connection that was refused.
    if (!getpeername(fd, &peer, &(socklen_t){sizeof peer}) && peer.sa_family != AF_UNIX)
        awaiting_reply |= UINT64_C(1) << fd % SOCKETS;
    return syscall(SYS_sendto, fd, data, size, flags, NULL, 0);
}

ssize_t recv(int fd, void *data, size_t size, int flags) {
    ssize_t count = syscall(SYS_recvfrom, fd, data, size, flags, NULL, NULL);
    if (count >= 0)
        awaiting_reply &= ~(UINT64_C(1) << fd % SOCKETS);
    if (count > 0)
        awaiting_body = count >= 4 && !memcmp((char *)data + count - 4, "\r\n\r\n", 4);
    return count;
}

int poll(struct pollfd *fds, nfds_t count, int timeout) {
    bool skips = timeout > 0 && !awaiting_reply && !awaiting_body;
    if (awaiting_body && timeout > BODY_WAIT_MS)
        timeout = BODY_WAIT_MS;
    struct timespec sleep = {timeout / THOUSAND, (long)(timeout % THOUSAND) * MILLION};
    if (skips)
        sleep = (struct timespec){0, REAL_SLEEP_NS};
    int ready = (int)syscall(SYS_ppoll, fds, count, timeout < 0 ? NULL : &sleep, NULL, 0);
    if (timeout > 0 && !ready)
        awaiting_body = false;
    if (skips && !ready)
        *ahead += timeout;
    return ready;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
