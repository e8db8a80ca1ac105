// Gathers the figures of rf_load from the worker's parts.
#include "engine/worker/load.h"

#include "engine/worker/admission/rounds.h"
#include "engine/worker/common/append.h"
#include "engine/worker/common/assignment.h"
#include "engine/worker/reconcile/reconcile.h"
#include "engine/worker/reconcile/schedule.h"

static int64_t records_from(rf_log *log, rf_topic topic, int32_t partition, int64_t offset) {
    int64_t end = log->ops->known_end ? log->ops->known_end(log, topic, partition) : RF_NONE;
    return end > offset ? end - offset : 0;
}

rf_load rf_worker_load(const rf_worker *w) {
    rf_load load = {.partitions = rf_assignment_count(w),
                    .queued = rf_schedule_backlog(w),
                    .working = rf_reconcile_count(w),
                    .appends = rf_appends_in_flight(w)};
    for (int32_t i = 0; i < w->state->partition_count; i++)
        load.lag += records_from(w->log, RF_TOPIC_EVENTS, i, w->state->partitions[i].next);
    if (rf_admission_is_running(w))
        load.backlog = records_from(w->log, RF_TOPIC_DESIRED, 0, w->state->admitted + 1);
    return load;
}
