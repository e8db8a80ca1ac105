// Gathers the facts that `refold status` shows.
#include "engine/report/log_status.h"

#include "engine/base/phrases.h"
#include "engine/decide/decide.h"
#include "engine/query/event_text.h"
#include "engine/worker/load.h"

#include <stdlib.h>
#include <string.h>

static const char *const phase_names[] = {[RF_PHASE_BUSY] = "pending",
                                          [RF_PHASE_WAITING] = "waiting",
                                          [RF_PHASE_STUCK] = "stuck",
                                          [RF_PHASE_PAUSED] = "paused",
                                          [RF_PHASE_DONE] = "done"};

typedef struct {
    const rf_log_status_source *source;
    rf_arena *arena;
    rf_value *report;
    size_t *pending; // by partition: how many resources have work under way
} survey;

static void set_count(const survey *s, rf_value *object, const char *key, size_t count) {
    rf_set(s->arena, object, key, rf_number(s->arena, (double)count));
}

static int stuck_first(const void *a, const void *b) {
    const rf_progress *one = a, *other = b;
    return one->phase != other->phase ? (int)other->phase - (int)one->phase
                                      : strcmp(one->resource->key, other->resource->key);
}

static const rf_value *stuck_entry(const survey *s, const rf_progress *item) {
    const rf_resource *resource = item->resource;
    const rf_failure *failure = rf_failure_of(resource);
    int64_t since = resource->hold ? resource->hold->time
                    : failure      ? failure->since
                                   : resource->requested_time;
    rf_value *entry = rf_object(s->arena);
    rf_set_str(s->arena, entry, "resource", resource->key);
    rf_set_str(s->arena, entry, "phase", phase_names[item->phase]);
    rf_set_str(s->arena, entry, "since", rf_time_text(s->arena, since, false));
    rf_set_str(s->arena, entry, "message", rf_resource_activity(s->arena, resource));
    return entry;
}

// `decide` calls a resource busy whenever its next try is due, however long the error has lasted.
static bool keeps_failing(const survey *s, const rf_resource *resource) {
    const rf_failure *failure = rf_failure_of(resource);
    return failure && failure->offset > resource->requested &&
           s->source->now >= rf_failure_lasts_from(failure);
}

static void survey_resources(const survey *s) {
    size_t count = 0, held = 0, in_phase[RF_COUNT(phase_names)] = {0};
    rf_worker *worker = s->source->worker;
    rf_progress *items = worker ? rf_worker_progress(worker, s->arena, NULL, 0, &count) : NULL;
    for (size_t i = 0; i < count; i++) {
        rf_progress item = items[i];
        if (item.phase == RF_PHASE_BUSY && keeps_failing(s, item.resource))
            item.phase = RF_PHASE_STUCK;
        in_phase[item.phase] += item.phase != RF_PHASE_DONE || rf_exists(item.resource);
        s->pending[item.resource->partition] += item.phase == RF_PHASE_BUSY;
        if (item.phase == RF_PHASE_STUCK || item.phase == RF_PHASE_WAITING)
            items[held++] = item;
    }
    if (held)
        qsort(items, held, sizeof *items, stuck_first);
    rf_value *counts = rf_object(s->arena), *stuck = rf_list(s->arena);
    for (size_t phase = 0; phase < RF_COUNT(phase_names); phase++)
        set_count(s, counts, phase_names[phase], in_phase[phase]);
    for (size_t i = 0; i < held; i++)
        rf_push(s->arena, stuck, stuck_entry(s, &items[i]));
    rf_set(s->arena, s->report, "resources", counts);
    rf_set(s->arena, s->report, "stuck", stuck);
}

static const rf_value *worker_of(const survey *s, const rf_member *member) {
    rf_value *worker = rf_object(s->arena), *partitions = rf_list(s->arena);
    size_t pending = 0;
    for (int32_t i = 0; i < s->source->state->partition_count; i++) {
        rf_push(s->arena, partitions, member->owned[i] ? rf_number(s->arena, i) : NULL);
        pending += member->owned[i] ? s->pending[i] : 0;
    }
    rf_set_str(s->arena, worker, "name", rf_safe_line(s->arena, member->name));
    rf_set_str(s->arena, worker, "host", rf_safe_line(s->arena, member->host));
    rf_set(s->arena, worker, "partitions", partitions);
    set_count(s, worker, "pending", pending);
    return worker;
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const rf_member *)a)->name, ((const rf_member *)b)->name);
}

static bool survey_workers(const survey *s, rf_error *err) {
    rf_log *log = s->source->log;
    rf_group group = {0};
    bool known = !log || !log->ops->group || log->ops->group(log, s->arena, &group, err);
    rf_value *workers = rf_list(s->arena);
    if (group.count)
        qsort(group.members, group.count, sizeof *group.members, by_name);
    for (size_t i = 0; i < group.count; i++)
        rf_push(s->arena, workers, worker_of(s, &group.members[i]));
    rf_set(s->arena, s->report, "workers", known ? workers : rf_null());
    rf_set(s->arena, s->report, "rebalancing", rf_bool(group.rebalancing));
    return known;
}

// Reports the partition whose last sweep is oldest. A sweep counts as stalled only while some
// worker is running.
static void survey_sweeps(const survey *s) {
    const rf_state *state = s->source->state;
    int64_t last = RF_NEVER;
    bool overdue = false;
    for (int32_t i = 0; i < state->partition_count; i++) {
        const rf_partition *partition = &state->partitions[i];
        last = partition->swept < last ? partition->swept : last;
        overdue |= partition->sweep_deadline && s->source->now > partition->sweep_deadline;
    }
    rf_value *sweep = rf_object(s->arena);
    rf_set(s->arena, sweep, "finished",
           last && last != RF_NEVER ? rf_string(s->arena, rf_time_text(s->arena, last, false))
                                    : rf_null());
    rf_set(s->arena, sweep, "stalled", rf_bool(overdue && rf_count(rf_get(s->report, "workers"))));
    rf_set(s->arena, s->report, "sweep", sweep);
}

static bool survey_lag(const survey *s, rf_error *err) {
    rf_log *log = s->source->log;
    int64_t first = 0, end = 0, next = s->source->state->admitted + 1;
    bool known = !log || log->ops->ends(log, RF_TOPIC_DESIRED, 0, &first, &end, err);
    next = first > next ? first : next;
    int64_t lag = end > next ? end - next : 0;
    lag += log && known ? rf_teams_backlog(log, s->source->state, true) : 0;
    rf_set(s->arena, s->report, "lag", known ? rf_number(s->arena, (double)lag) : rf_null());
    return known;
}

void rf_log_status_of(rf_arena *arena, const rf_log_status_source *source, rf_log_status *status) {
    survey s = {source, arena, rf_object(arena),
                RF_NEW(arena, size_t, (size_t)source->state->partition_count)};
    status->report = s.report;
    rf_set_str(arena, s.report, "log", rf_safe_line(arena, source->location));
    rf_set(arena, s.report, "paused", rf_bool(source->state->paused));
    if (survey_lag(&s, &status->lag_error))
        status->lag_error.code = RF_OK;
    survey_resources(&s);
    if (survey_workers(&s, &status->workers_error))
        status->workers_error.code = RF_OK;
    survey_sweeps(&s);
}
