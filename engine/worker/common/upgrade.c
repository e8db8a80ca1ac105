// Raises the journal's format to this release's.
#include "engine/worker/common/upgrade.h"

#include "engine/worker/common/append.h"
#include "engine/worker/common/follower.h"

#include <stdlib.h>

#define RETRY RF_SECOND

typedef struct rf_upgrade {
    rf_ticket ticket;
    size_t in_flight;
    uint64_t barrier; // until this has passed, the state may not show the partitions' true formats
} upgrade;

static void on_appended(rf_worker *w, rf_ticket *ticket, int64_t offset, const rf_error *err) {
    (void)ticket, (void)offset, (void)err;
    if (!--w->upgrade->in_flight)
        w->upgrade->barrier = rf_barrier_request(w);
}

void rf_upgrade_init(rf_worker *w) {
    w->upgrade = rf_heap_alloc(sizeof(upgrade));
    *w->upgrade = (upgrade){.ticket.appended = on_appended, .barrier = 1};
}

void rf_upgrade_free(rf_worker *w) {
    free(w->upgrade);
}

static bool has_old_format(const rf_worker *w, int32_t partition) {
    return w->state->partitions[partition].format < RF_FORMAT_VERSION;
}

bool rf_upgrade_is_needed(const rf_worker *w) {
    for (int32_t i = 0; i < w->state->partition_count; i++)
        if (has_old_format(w, i))
            return true;
    return false;
}

// During an import the journal has admitted requests that P.desired lacks, and an append would
// spoil the import. False if the log can't be asked now, or after a fatal error.
static bool check_no_import(rf_worker *w) {
    int64_t first = 0, end = 0;
    rf_error err;
    if (w->log->ops->ends(w->log, RF_TOPIC_DESIRED, 0, &first, &end, &err))
        return end > w->state->admitted ||
               rf_fail(&w->fatal, RF_FATAL,
                       "%s: its desired topic ends before what was admitted from it; finish its "
                       "import, or else export the journal and import it under a new prefix",
                       w->log->name);
    if (err.code == RF_FATAL)
        w->fatal = err;
    return false;
}

// Two workers may both do this. The fold voids the events that come second.
static void append_created(rf_worker *w) {
    rf_event created = {.type = RF_CREATED,
                        .created = {.log_id = rf_log_id(w->state),
                                    .partitions = w->state->partition_count,
                                    .format = RF_FORMAT_VERSION}};
    for (int32_t i = 0; i < w->state->partition_count; i++)
        if (has_old_format(w, i)) {
            w->upgrade->in_flight++;
            rf_append_event(w, &created, i, &w->upgrade->ticket);
        }
}

void rf_upgrade_tick(rf_worker *w, int64_t *wake) {
    if (!rf_barrier_has_passed(w, w->upgrade->barrier) || w->upgrade->in_flight || w->stopping ||
        !rf_can_append(w))
        return;
    if (check_no_import(w))
        append_created(w);
    else
        rf_wake_at(w->now + RETRY, wake);
}
