// Who works on a log, how far behind they are, and what is stuck.
#ifndef ENGINE_REPORT_LOG_STATUS_H
#define ENGINE_REPORT_LOG_STATUS_H

#include "refold/worker.h"

typedef struct {
    const char *location;
    rf_log *log;       // NULL if there is none yet
    rf_worker *worker; // one that has caught up; NULL without a log
    const rf_state *state;
    int64_t now;
} rf_log_status_source;

typedef struct {
    const rf_value *report; // the object of `status -o json`
    // Each has a code if the log couldn't answer that question. That part of the report is then
    // null.
    rf_error lag_error, workers_error;
} rf_log_status;

// Asks the log for its end offset and its consumer group, which may wait for the network.
void rf_log_status_of(rf_arena *arena, const rf_log_status_source *source, rf_log_status *status);

#endif
