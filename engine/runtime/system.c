// The clock, the host's name, random numbers and stop signals.
#include "engine/runtime/system.h"

#include "engine/base/phrases.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/random.h>
#include <sys/signalfd.h>
#include <time.h>
#include <unistd.h>

int64_t rf_clock_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    return time.tv_sec * RF_SECOND + time.tv_nsec / 1000000;
}

const char *rf_host_name(rf_arena *arena) {
    char name[HOST_NAME_MAX + 1] = "";
    (void)gethostname(name, sizeof name - 1);
    return rf_safe_line(arena, name);
}

bool rf_system_random(uint64_t *number, rf_error *err) {
    return getentropy(number, sizeof *number) == 0 ||
           rf_fail(err, RF_FATAL, "the system gives no random numbers: %s", strerror(errno));
}

static sigset_t stop_signal_set(void) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGINT);
    sigaddset(&set, SIGTERM);
    return set;
}

static bool poll_signals(void *context, rf_turn *turn, rf_error *err) {
    (void)err;
    rf_stop_signals *signals = context;
    struct signalfd_siginfo info;
    if (!turn->readable || read(signals->fd, &info, sizeof info) < 0)
        return true;
    signals->received = true;
    // Once unblocked, the next signal has its default action, which ends the process.
    sigset_t set = stop_signal_set();
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
    return true;
}

bool rf_stop_signals_open(rf_stop_signals *signals, rf_loop *loop, rf_error *err) {
    sigset_t set = stop_signal_set();
    pthread_sigmask(SIG_BLOCK, &set, NULL);
    signals->fd = signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC);
    if (signals->fd < 0)
        return rf_fail(err, RF_FATAL, "cannot watch for signals: %s", strerror(errno));
    signals->is_open = true;
    rf_loop_add(loop, (rf_event_source){signals->fd, poll_signals, signals});
    return true;
}

void rf_stop_signals_close(rf_stop_signals *signals) {
    if (signals->is_open)
        close(signals->fd);
    signals->is_open = false;
}
