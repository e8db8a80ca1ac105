// Runs cloud tasks to their end, and notes what time the clouds say it is.
#ifndef ENGINE_DOCTOR_ERRANDS_H
#define ENGINE_DOCTOR_ERRANDS_H

#include "engine/runtime/runtime.h"

// A task that only reads, and what came of it.
typedef struct rf_errand {
    rf_task task;
    rf_fault fault;
    const char *message, *account, *principal;
    bool answered; // the cloud itself gave the fault
    struct rf_errand *next;
} rf_errand;

// Zero-initialise it, and set `arena` and `options`. It must stay at its address.
typedef struct {
    rf_arena *arena;
    const rf_runtime_options *options;
    rf_value *skews; // by cloud: how far this machine's clock is ahead, in milliseconds
    size_t running;
    rf_cloud *cloud;
} rf_errands;

// Runs a list of errands together. A failure to run them becomes the fault of each.
void rf_errands_run(rf_errands *errands, rf_errand *first);

#endif
