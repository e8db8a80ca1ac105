// The fold: the checks that every event must pass, and the handlers for events about the log and
// about key locks.
#include "engine/state/fold.h"

#include "engine/state/digest.h"
#include "engine/state/revisions.h"
#include "engine/state/team_positions.h"

#include <inttypes.h>
#include <string.h>

static rf_partition *partition_of(const rf_folding *f) {
    return &f->state->partitions[f->partition];
}

static const char *fold_nothing(rf_folding *f) {
    (void)f;
    return NULL;
}

static const char *fold_created(rf_folding *f) {
    rf_partition *partition = partition_of(f);
    bool raises = rf_eq(partition->log_id, f->event->created.log_id) &&
                  f->event->created.format > partition->format;
    if (!rf_blank(partition->log_id) && !raises)
        return "the log was already created";
    rf_store_text(&partition->log_id, f->event->created.log_id);
    partition->format = f->event->created.format > 1 ? f->event->created.format : 1;
    return NULL;
}

// The latest sweep wins, so the order in which partitions are folded doesn't matter.
static const char *fold_swept(rf_folding *f) {
    const rf_event *event = f->event;
    for (size_t i = 0; i < event->swept.position_count; i++) {
        int32_t index = event->swept.positions[i].partition;
        if (index < 0 || index >= f->state->partition_count)
            continue;
        rf_partition *partition = &f->state->partitions[index];
        if (event->time > partition->swept) {
            partition->swept = event->time;
            partition->sweep_deadline = event->swept.deadline;
        }
    }
    return NULL;
}

static const char *fold_admitted(rf_folding *f) {
    rf_state *state = f->state;
    if (f->event->source <= state->admitted)
        return "that much was already admitted";
    state->admitted = f->event->source;
    state->anchor = f->event->admitted.anchor;
    state->reread =
        f->event->admitted.reread > 0 && f->event->admitted.reread - 1 <= state->admitted
            ? f->event->admitted.reread
            : 0;
    for (size_t i = 0; i < f->event->admitted.position_count; i++) {
        const rf_position *end = &f->event->admitted.positions[i];
        if (end->partition >= 0 && end->partition < state->partition_count &&
            end->offset > state->admitted_ends[end->partition])
            state->admitted_ends[end->partition] = end->offset;
    }
    for (size_t i = 0; i < f->event->admitted.team_count; i++)
        rf_team_position_store(state, &f->event->admitted.teams[i]);
    return NULL;
}

static const char *fold_moved(rf_folding *f) {
    rf_partition *partition = partition_of(f);
    size_t cursor = 0;
    for (rf_resource *resource; (resource = rf_map_next(&partition->resources, &cursor));) {
        rf_digest_before_change(partition, resource);
        resource->source = resource->approved = RF_NONE;
        for (rf_cluster_copy *copy = resource->bridged ? resource->bridged->copies : NULL; copy;
             copy = copy->next)
            copy->source = RF_NONE;
    }
    partition->source = partition->request_end = RF_NONE;
    partition->moved = partition->moved ? partition->moved : f->offset;
    if (f->partition == 0) {
        f->state->admitted = RF_NONE;
        f->state->reread = 0;
        f->state->anchor = (rf_anchor){0};
        rf_team_positions_move(f->state);
    }
    return NULL;
}

static const char *fold_pause(rf_folding *f) {
    f->state->paused = f->event->type == RF_PAUSED;
    return NULL;
}

// Copies the key lock that the event is about, with space for one more requester.
static rf_key_lock draft_lock(rf_arena *arena, const rf_folding *f) {
    const char *key = rf_event_lock(f->event);
    const rf_key_lock *old = rf_map_get(&partition_of(f)->key_locks, key);
    size_t count = old ? old->count : 0;
    rf_key_lock draft = {key, RF_NEW(arena, rf_lock_request, count + 1), count};
    for (size_t i = 0; i < count; i++)
        draft.requesters[i] = old->requesters[i];
    return draft;
}

static void store_lock(const rf_folding *f, const rf_key_lock *draft) {
    rf_digest_remove_lock(partition_of(f), draft->key);
    rf_digest_add_lock(partition_of(f), rf_key_lock_store(partition_of(f), draft));
}

static const char *fold_claimed(rf_folding *f) {
    RF_SCRATCH(scratch);
    const rf_event *event = f->event;
    rf_key_lock lock = draft_lock(&scratch, f);
    for (size_t i = 0; i < lock.count; i++)
        if (lock.requesters[i].uid == event->uid &&
            rf_eq(lock.requesters[i].resource, event->resource))
            return "the resource has claimed it already";
    lock.requesters[lock.count++] = (rf_lock_request){event->resource ? event->resource : "",
                                                      event->uid, event->basis, f->offset};
    store_lock(f, &lock);
    return NULL;
}

static const char *fold_released(rf_folding *f) {
    RF_SCRATCH(scratch);
    rf_key_lock lock = draft_lock(&scratch, f);
    for (size_t i = 0; i < lock.count; i++) {
        rf_lock_request *requester = &lock.requesters[i];
        if (requester->offset != f->event->released.claimed_at)
            continue;
        memmove(requester, requester + 1, (--lock.count - i) * sizeof *requester);
        store_lock(f, &lock);
        return NULL;
    }
    return "that claim was already released";
}

typedef enum { ANY_PARTITION, PARTITION_ZERO, PARTITION_OF_KEY } home;

static const struct {
    rf_fold_handler *fold;
    home home;
} handlers[RF_EVENT_TYPES] = {
    [RF_CREATED] = {fold_created, ANY_PARTITION},
    [RF_ADMITTED] = {fold_admitted, PARTITION_ZERO},
    [RF_SWEPT] = {fold_swept, ANY_PARTITION},
    [RF_MOVED] = {fold_moved, ANY_PARTITION},
    [RF_APPLIED] = {rf_fold_applied, PARTITION_OF_KEY},
    [RF_DELETE_REQUESTED] = {rf_fold_delete_requested, PARTITION_OF_KEY},
    [RF_APPROVED] = {rf_fold_approved, PARTITION_OF_KEY},
    [RF_REJECTED] = {fold_nothing, ANY_PARTITION},
    [RF_PAUSED] = {fold_pause, PARTITION_ZERO},
    [RF_RESUMED] = {fold_pause, PARTITION_ZERO},
    [RF_CLAIMED] = {fold_claimed, PARTITION_OF_KEY},
    [RF_RELEASED] = {fold_released, PARTITION_OF_KEY},
    [RF_RESPONDED] = {rf_fold_responded, PARTITION_OF_KEY},
    [RF_INTENDED] = {rf_fold_intended, PARTITION_OF_KEY},
    [RF_RETRIED] = {rf_fold_retried, PARTITION_OF_KEY},
    [RF_OBSERVED] = {rf_fold_observed, PARTITION_OF_KEY},
    [RF_HELD] = {rf_fold_held, PARTITION_OF_KEY},
    [RF_SETTLED] = {rf_fold_settled, PARTITION_OF_KEY},
    [RF_ADOPTED] = {rf_fold_adopted, PARTITION_OF_KEY},
    [RF_RETIRED] = {rf_fold_retired, PARTITION_OF_KEY},
    [RF_OFFERED] = {rf_fold_offered, PARTITION_OF_KEY},
    [RF_DROPPED] = {rf_fold_dropped, PARTITION_OF_KEY},
    [RF_DELETED] = {rf_fold_deleted, PARTITION_OF_KEY},
    [RF_REINSTATED] = {rf_fold_reinstated, PARTITION_OF_KEY},
    [RF_ANSWERED] = {rf_fold_answered, PARTITION_OF_KEY},
    [RF_CONFIRMED] = {rf_fold_confirmed, PARTITION_OF_KEY},
};

static bool is_at_home(const rf_folding *f) {
    const char *key = rf_event_key(f->event);
    switch (handlers[f->event->type].home) {
    case PARTITION_ZERO:
        return f->partition == 0;
    case PARTITION_OF_KEY:
        return f->resource ||
               (*key && rf_partition_of(key, f->state->partition_count) == f->partition);
    default:
        return true;
    }
}

// Whether the event ends an object's life or a deletion. Such an event is void unless its worker
// had seen the manifest's latest generation.
static bool is_destructive(const rf_event *event) {
    if (event->type == RF_INTENDED)
        return event->intended.replaces || event->intended.verb == RF_DELETE ||
               event->intended.verb == RF_ORPHAN;
    return event->type == RF_ADOPTED || event->type == RF_RETIRED || event->type == RF_OFFERED ||
           event->type == RF_DROPPED || event->type == RF_DELETED || event->type == RF_REINSTATED;
}

// The compare-and-set that fences workers.
static const char *check_basis(const rf_folding *f) {
    const rf_event *event = f->event;
    const rf_resource *resource = f->resource;
    if (!resource || event->uid != resource->uid)
        return "the resource is gone";
    if (event->basis != resource->basis)
        return "another decision came first";
    if (is_destructive(event) && event->generation != resource->generation)
        return "the manifest changed meanwhile";
    bool fits_open_intent =
        event->type == RF_RETRIED || event->type == RF_OBSERVED || event->type == RF_HELD;
    return resource->intent && !fits_open_intent ? "an intent is open" : NULL;
}

bool rf_is_repeat(const rf_partition *partition, const rf_event *request) {
    int64_t end = rf_request_end(request);
    return end < partition->request_end ||
           (end == partition->request_end && request->source <= partition->source);
}

static const char *check(rf_folding *f) {
    if (!is_at_home(f))
        return "it is in the wrong partition";
    if (rf_event_has_basis(f->event->type))
        return check_basis(f);
    if (!rf_event_is_request(f->event->type))
        return NULL;
    if (rf_is_repeat(partition_of(f), f->event))
        return "the request was already admitted";
    partition_of(f)->source = f->event->source;
    partition_of(f)->request_end = rf_request_end(f->event);
    return NULL;
}

static bool can_follow(const rf_folding *f, rf_error *err) {
    const rf_partition *partition = partition_of(f);
    const rf_event *event = f->event;
    if (f->offset < partition->next)
        return rf_fail(err, RF_FATAL, "it went back from offset %" PRId64 ", so it was truncated",
                       partition->next);
    if (rf_blank(partition->log_id) &&
        (event->type != RF_CREATED || rf_blank(event->created.log_id)))
        return rf_fail(err, RF_FATAL, "its start is missing; restore the journal from a backup");
    if (event->type != RF_CREATED ||
        !(rf_blank(partition->log_id) || rf_eq(partition->log_id, event->created.log_id)))
        return true;
    if (event->created.format > RF_FORMAT_VERSION)
        return rf_fail(err, RF_FATAL, "it has format %d, and this refold knows %d; upgrade refold",
                       event->created.format, RF_FORMAT_VERSION);
    if (event->created.partitions != f->state->partition_count)
        return rf_fail(err, RF_FATAL,
                       "the journal was created with %d partitions and now has %d; restore it from "
                       "a backup under a new prefix",
                       event->created.partitions, f->state->partition_count);
    return true;
}

// Whether the resource is likely to stay unchanged for a while, so that its strings should be
// packed. Replaced strings stay in the packed block, so it is rebuilt after each such event.
static bool should_pack(const rf_folding *f) {
    return f->event->type == RF_DELETED ||
           (f->resource->settled &&
            (f->event->type == RF_SETTLED || f->event->type == RF_OBSERVED));
}

// Runs the event's handler. If the event is accepted, this also updates the resource's basis and
// its conditions' transition times.
static const char *run_handler(rf_folding *f) {
    bool was_ready = f->resource && rf_is_ready(f->resource);
    bool was_synced = !f->resource || rf_is_synced(f->resource);
    if (f->resource)
        rf_digest_before_change(partition_of(f), f->resource);
    const char *why_void = handlers[f->event->type].fold(f);
    if (!why_void && rf_event_is_request(f->event->type))
        rf_note_copy(f);
    rf_resource *resource = f->resource;
    if (why_void || !resource)
        return why_void;
    if (rf_event_has_basis(f->event->type))
        resource->basis = f->offset;
    if (rf_is_ready(resource) != was_ready)
        resource->ready_changed = f->event->time;
    if (rf_is_synced(resource) != was_synced)
        resource->synced_changed = f->event->time;
    if (f->new_generation || f->event->type == RF_APPLIED)
        rf_note_revision(resource, f->event->time, partition_of(f)->format);
    if (should_pack(f))
        rf_resource_pack(resource);
    return NULL;
}

bool rf_fold(rf_state *state, int32_t partition, int64_t offset, const rf_event *event,
             rf_verdict *verdict, rf_error *err) {
    rf_folding f = {.state = state, .partition = partition, .offset = offset, .event = event};
    if (!can_follow(&f, err))
        return rf_wrap(err, "journal partition %d, offset %" PRId64, partition, offset);
    partition_of(&f)->next = offset + 1;
    if (!rf_blank(event->resource) && event->type != RF_CLAIMED && event->type != RF_RELEASED)
        f.resource = rf_map_get(&partition_of(&f)->resources, event->resource);
    bool repeated = rf_event_is_request(event->type) && rf_is_repeat(partition_of(&f), event);
    const char *why_void = check(&f);
    why_void = why_void ? why_void : run_handler(&f);
    *verdict = (rf_verdict){.accepted = !why_void,
                            .why_void = why_void,
                            .resource = f.resource,
                            .new_generation = f.new_generation,
                            .repeated = repeated};
    return true;
}
