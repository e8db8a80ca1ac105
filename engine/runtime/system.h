// What the runtime asks of the operating system: the time, the host's name, random numbers, and
// the signals that ask a process to stop.
#ifndef ENGINE_RUNTIME_SYSTEM_H
#define ENGINE_RUNTIME_SYSTEM_H

#include "engine/runtime/loop.h"

int64_t rf_clock_now(void);
const char *rf_host_name(rf_arena *arena);
RF_MUST_CHECK bool rf_system_random(uint64_t *number, rf_error *err);

// Zero-initialise it.
typedef struct {
    bool is_open, received;
    int fd;
} rf_stop_signals;

// From now on the first SIGINT or SIGTERM only sets `received`, and a second ends the process.
// `signals` must stay at its address for as long as the loop runs.
RF_MUST_CHECK bool rf_stop_signals_open(rf_stop_signals *signals, rf_loop *loop, rf_error *err);
void rf_stop_signals_close(rf_stop_signals *signals);

#endif
