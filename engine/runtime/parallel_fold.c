#include "engine/runtime/parallel_fold.h"

#include "engine/runtime/scan.h"
#include "engine/state/store.h"
#include "refold/export.h"

#include <pthread.h>

typedef struct {
    rf_log_options options; // for the second thread
    const rf_log *export;   // for it too, or NULL: opening one again would check all of it again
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
                cli_fold_some(log, h->state, h->wanted, h->deadline, &h->events, &err);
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

static bool is_one_log(const rf_state *state) {
    for (int32_t i = 0; i < state->partition_count; i++)
        if (!rf_eq(state->partitions[i].log_id, rf_log_id(state)))
            return false;
    return !rf_blank(rf_log_id(state));
}

void cli_fold_in_parallel(cli_session *session) {
    rf_log *log = session->log;
    if (log->partitions < 2 || !cli_log_is_long(log))
        return;
    half own = {.state = rf_state_new(log->partitions), .deadline = session->deadline};
    half other = {.state = rf_state_new(log->partitions), .deadline = session->deadline};
    other.options = cli_log_options(session->args, RF_LOG_READ);
    other.export = rf_export_seal_of(log) ? log : NULL;
    other.options.warn = NULL; // the session has heard it all
    for (int32_t i = 0; i < log->partitions; i++)
        (i % 2 ? &other : &own)->wanted[i] = true;
    pthread_t thread;
    if (pthread_create(&thread, NULL, open_and_fold, &other) == 0) {
        fold_half(&own, log);
        pthread_join(thread, NULL);
    }
    rf_state_absorb(own.state, other.state, other.wanted);
    if (own.folded && other.folded && is_one_log(own.state)) {
        session->state = own.state;
        session->events = own.events + other.events;
    } else {
        rf_state_free(own.state);
    }
}
