// Submits a request, waits for it, and reads its effects from the journal.
#include "engine/runtime/request.h"

#include "engine/diff/adoption.h"
#include "engine/query/event_text.h"
#include "engine/state/composite.h"
#include "engine/worker/common/follower.h"

#include <stdlib.h>

// With no_wait on an embedded log, another process may hold the log's lock. This is how long to
// wait for that process to admit the request, or to exit so that this process can admit it.
#define LOCK_HOLDER_GRACE (RF_SECOND / 4)
// If admission takes this long, check whether any worker is running.
#define PROMPT_ADMISSION (RF_SECOND / 2)
// If admission takes this long, tell the user what the wait is for.
#define SLOW_ADMISSION (3 * RF_SECOND)

void rf_tracked_add(rf_tracked_request *request, const char *key, const char *manifest,
                    int64_t generation) {
    if (request->count == request->capacity) {
        request->capacity = 2 * request->capacity + 1;
        request->items = rf_heap_resize(request->items, request->capacity * sizeof *request->items);
    }
    request->items[request->count++] =
        (rf_tracked_item){key, manifest, generation, .phase = RF_PHASE_DONE};
}

void rf_tracked_free(rf_tracked_request *request) {
    rf_map_free(&request->by_key);
    free(request->items);
}

bool rf_tracked_is_switch(const rf_tracked_request *request) {
    return request->header.op == RF_OP_PAUSE || request->header.op == RF_OP_RESUME;
}

bool rf_tracked_waits(const rf_tracked_request *request) {
    return !request->no_wait && !rf_tracked_is_switch(request);
}

// The effect of the event that admission made from one of the request's records.
static rf_effect effect_of(int64_t offset, const rf_event *event, const rf_verdict *verdict) {
    if (event->type == RF_DELETE_REQUESTED && !rf_exists(verdict->resource))
        return RF_EFFECT_ALREADY_GONE;
    if (event->type == RF_REJECTED || !verdict->accepted)
        return RF_EFFECT_REJECTED;
    switch (event->type) {
    case RF_APPLIED:
        if (rf_apply_creates(offset, verdict))
            return RF_EFFECT_CREATED;
        return verdict->new_generation ? RF_EFFECT_CONFIGURED : RF_EFFECT_UNCHANGED;
    case RF_DELETE_REQUESTED:
        return RF_EFFECT_DELETED;
    case RF_APPROVED:
        return RF_EFFECT_APPROVED;
    default:
        return event->type == RF_PAUSED ? RF_EFFECT_PAUSED : RF_EFFECT_RESUMED;
    }
}

static void note_answer(rf_arena *arena, rf_tracked_item *item, int64_t offset,
                        const rf_event *event, const rf_verdict *verdict) {
    // The first answer stands, with one exception. If an earlier run with the same request id left
    // an incomplete request, its rejection comes first, and this run's answer replaces it.
    if (verdict->repeated ||
        (item->effect != RF_EFFECT_UNKNOWN && item->refusal_cause != RF_REFUSAL_INCOMPLETE))
        return;
    item->effect = effect_of(offset, event, verdict);
    if (event->type == RF_REJECTED) {
        item->refusal = rf_strdup(arena, event->rejected.reason);
        item->refusal_cause = event->rejected.refusal;
    } else {
        item->refusal = item->effect == RF_EFFECT_REJECTED ? verdict->why_void : NULL;
        item->refusal_cause = RF_REFUSAL_NONE;
    }
}

// A worker's later event can show that the request did more than its admission suggested. Even an
// unchanged manifest can lead to a write: a repair of drift, or a write that failed before.
static rf_effect revised_effect(const rf_tracked_request *request, const rf_tracked_item *item,
                                const rf_event *event) {
    if (event->type == RF_REINSTATED)
        return RF_EFFECT_KEPT;
    if (event->type == RF_ADOPTED && !item->refusal && request->header.op == RF_OP_APPLY &&
        (rf_is_adoption(event->adopted.origin) || event->adopted.origin == RF_BY_HAND_OVER))
        return RF_EFFECT_ADOPTED;
    if (item->effect != RF_EFFECT_UNCHANGED)
        return item->effect;
    if (event->type == RF_INTENDED)
        return event->intended.verb == RF_CREATE && !event->intended.replaces
                   ? RF_EFFECT_CREATED
                   : RF_EFFECT_CONFIGURED;
    bool composite_changed = event->type == RF_OBSERVED && rf_event_is_of_composite(event);
    return composite_changed ? RF_EFFECT_CONFIGURED : RF_EFFECT_UNCHANGED;
}

// Another team may use the same request id.
static bool is_answer(const rf_request *header, const rf_event *event) {
    return rf_event_is_request(event->type) && rf_eq(event->request_id, header->request_id) &&
           (rf_blank(header->team) ? rf_blank(event->team) : rf_eq(event->team, header->team));
}

bool rf_tracked_note_event(rf_tracked_request *request, int64_t offset, const rf_event *event,
                           const rf_verdict *verdict) {
    // What its Plan goes on to ask for has the request's id, and a cause.
    if (request->has_plan && is_answer(&request->header, event) && rf_blank(event->cause))
        request->answered_at = rf_request_end(event);
    rf_tracked_item *item = rf_map_get(&request->by_key, event->resource ? event->resource : "");
    if (!item)
        return false;
    if (is_answer(&request->header, event))
        note_answer(request->arena, item, offset, event, verdict);
    else if (verdict->accepted && item->effect != RF_EFFECT_UNKNOWN)
        item->effect = revised_effect(request, item, event);
    return true;
}

static void append_new_items(rf_tracked_request *request, rf_worker *worker) {
    rf_request record = request->header;
    size_t end = request->count;
    while (end > request->submitted && !request->items[end - 1].manifest)
        end--;
    record.records = (int64_t)(end - request->submitted);
    for (size_t i = 0; i < request->count; i++) // adding items may have moved the earlier ones
        rf_map_put(&request->by_key, request->items[i].key, &request->items[i]);
    for (size_t i = request->submitted; i < end; i++) {
        record.manifest = request->items[i].manifest;
        record.generation = request->items[i].generation;
        const rf_request *own = request->items[i].own ? request->items[i].own : &request->header;
        record.op = own->op;
        record.rollback_to = own->rollback_to;
        record.seen = own->seen;
        record.following = (int64_t)(end - 1 - i);
        rf_worker_submit(worker, &record);
    }
    request->submitted = request->count;
    request->durable = false;
}

typedef struct {
    rf_tracked_request *request;
    rf_wait *wait;
} admission_wait;

// A request with a Plan takes effect after its check, and not at its last record.
static bool has_verdict(const rf_tracked_request *request, const rf_worker *worker) {
    return !request->has_plan ||
           (request->answered_at && rf_follower_covered(worker) >= request->answered_at);
}

static bool check_admitted(void *context, rf_turn *turn) {
    RF_SCRATCH(scratch);
    const admission_wait *waiting = context;
    rf_tracked_request *request = waiting->request;
    const rf_runtime *runtime = waiting->wait->runtime;
    rf_submission submission = rf_worker_submission(runtime->worker);
    if (submission.error || (submission.admitted && has_verdict(request, runtime->worker)))
        return true;
    if (submission.unanswered)
        return false;
    if (!request->durable)
        request->durable_since = turn->now;
    request->durable = true;
    if (rf_worker_has_partitions(runtime->worker))
        return false;
    if (request->no_wait || rf_turn_reached(turn, request->durable_since + PROMPT_ADMISSION))
        request->delay_explained |= rf_wait_check_no_workers(waiting->wait, turn);
    if (request->no_wait)
        return !runtime->log->embedded ||
               rf_turn_reached(turn, request->durable_since + LOCK_HOLDER_GRACE);
    if (!request->delay_explained &&
        rf_turn_reached(turn, request->durable_since + SLOW_ADMISSION)) {
        runtime->options.inform(rf_format(
            &scratch, "waiting for a worker on %s to admit the request", runtime->log->name));
        request->delay_explained = true;
    }
    return false;
}

rf_run_result rf_tracked_submit(rf_tracked_request *request, rf_wait *wait) {
    rf_runtime *runtime = wait->runtime;
    bool first = !request->submitted;
    request->header.team = runtime->log->team;
    append_new_items(request, runtime->worker);
    if (runtime->log->embedded && first) {
        rf_worker_set_acting(runtime->worker, rf_tracked_waits(request) && !request->has_plan);
        rf_worker_join(runtime->worker);
    }
    return rf_runtime_run(runtime, check_admitted, &(admission_wait){request, wait});
}

rf_run_result rf_tracked_wait(rf_tracked_request *request, rf_wait *wait) {
    const char **keys = RF_NEW(request->arena, const char *, request->count);
    size_t key_count = 0;
    for (size_t i = 0; i < request->count; i++)
        if (!request->items[i].refusal)
            keys[key_count++] = request->items[i].key;
    if (request->has_plan)
        rf_worker_set_acting(wait->runtime->worker, true);
    rf_run_result result = rf_wait_run(wait, keys, key_count);
    for (size_t i = 0; i < wait->progress.count; i++) {
        const rf_progress *progress = &wait->progress.items[i];
        rf_tracked_item *item = rf_map_get(&request->by_key, progress->resource->key);
        if (item)
            item->phase = progress->phase;
    }
    return result;
}
