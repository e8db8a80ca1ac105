// Folds the journal's even partitions on this thread, and its odd ones on another.
#include "engine/runtime/parallel_fold.h"

#include "engine/runtime/scan.h"
#include "engine/state/store.h"
#include "refold/export.h"

#include <pthread.h>

typedef struct {
    // How the second thread opens the log. An export file is shared and not opened again, since
    // opening one checks all of it.
    rf_log_options options;
    const rf_log *export; // NULL unless the log is an export file

    rf_state *state;
    bool wanted[RF_MOST_PARTITIONS];
    int64_t deadline;
    uint64_t events;
    bool folded;
} half;

static void fold_half(half *h, rf_log *log) {
    RF_SCRATCH(scratch);
    rf_error err;
    h->folded = log->partitions == h->state->partition_count &&
                rf_fold_partitions(log, h->state, h->wanted, h->deadline, &h->events, &err);
    for (int32_t i = 0; h->folded && i < log->partitions; i++)
        if (h->wanted[i])
            rf_partition_digest(&scratch, h->state, i);
}

static void *open_and_fold(void *context) {
    half *h = context;
    rf_error err;
    rf_log *log = h->export ? rf_export_share(h->export, &err) : rf_log_open(&h->options, &err);
    if (log) {
        fold_half(h, log);
        log->ops->close(log);
    }
    return NULL;
}

static bool has_one_log_id(const rf_state *state) {
    for (int32_t i = 0; i < state->partition_count; i++)
        if (!rf_eq(state->partitions[i].log_id, rf_log_id(state)))
            return false;
    return !rf_blank(rf_log_id(state));
}

rf_state *rf_fold_in_parallel(rf_log *log, const rf_log_options *options, int64_t deadline,
                              uint64_t *events) {
    if (log->partitions < 2 || !rf_journal_is_long(log))
        return NULL;
    half own = {.state = rf_state_new(log->partitions), .deadline = deadline};
    half other = {*options, .state = rf_state_new(log->partitions), .deadline = deadline};
    other.export = rf_export_hashes_of(log) ? log : NULL;
    other.options.warn = NULL; // opening `log` has given the same warnings
    for (int32_t i = 0; i < log->partitions; i++)
        (i % 2 ? &other : &own)->wanted[i] = true;
    pthread_t thread;
    if (pthread_create(&thread, NULL, open_and_fold, &other) == 0) {
        fold_half(&own, log);
        pthread_join(thread, NULL);
    }
    rf_state_absorb(own.state, other.state, other.wanted);
    if (!own.folded || !other.folded || !has_one_log_id(own.state)) {
        rf_state_free(own.state);
        return NULL;
    }
    *events = own.events + other.events;
    return own.state;
}
