// Gathers the figures of rf_load from the worker's parts.
#include "engine/worker/load.h"

#include "engine/spec/key_parts.h"
#include "engine/worker/admission/rounds.h"
#include "engine/worker/common/append.h"
#include "engine/worker/common/assignment.h"
#include "engine/worker/reconcile/reconcile.h"
#include "engine/worker/reconcile/schedule.h"

static int64_t records_from(rf_log *log, rf_topic topic, int32_t partition, int64_t offset) {
    int64_t end = log->ops->known_end ? log->ops->known_end(log, topic, partition) : RF_NONE;
    return end > offset ? end - offset : 0;
}

int64_t rf_teams_backlog(rf_log *log, const rf_state *state, bool ask) {
    int64_t backlog = 0, first = 0, end = 0;
    size_t cursor = 0;
    for (const rf_resource *team;
         log->ops->team_ends && (team = rf_map_next(&state->teams, &cursor));) {
        const char *name = rf_key_name(team->key);
        if (!rf_exists(team) || !log->ops->team_ends(log, name, ask, &first, &end))
            continue;
        const rf_team_position *admitted = rf_map_get(&state->team_positions, name);
        int64_t next = admitted ? admitted->last.offset + 1 : 0;
        next = first > next ? first : next;
        backlog += end > next ? end - next : 0;
    }
    return backlog;
}

rf_load rf_worker_load(const rf_worker *w) {
    rf_load load = {.partitions = rf_assignment_count(w),
                    .queued = rf_schedule_backlog(w),
                    .working = rf_reconcile_count(w),
                    .appends = rf_appends_in_flight(w)};
    for (int32_t i = 0; i < w->state->partition_count; i++)
        load.lag += records_from(w->log, RF_TOPIC_EVENTS, i, w->state->partitions[i].next);
    if (rf_admission_is_running(w))
        load.backlog = records_from(w->log, RF_TOPIC_DESIRED, 0, w->state->admitted + 1) +
                       rf_teams_backlog(w->log, w->state, false);
    return load;
}
