// A drift sweep: reads every resource of this worker's partitions, lists what carries the log's
// tag to find twins and strays, and records one event for it all.
#include "engine/worker/engine.h"

#include "engine/resolve/config.h"
#include "engine/spec/identity.h"
#include "engine/worker/copy.h"

#include <stdlib.h>

// Resources enter in large groups, so that their reads can share calls.
enum { WINDOW = 2000, STRAYS_NAMED = 10 };
// In call time-outs: how long a sweep that doesn't advance waits for resources that do other work.
enum { PATIENCE = 4 };
// A sweep is late if it takes longer than both of these.
#define LEAST_GRACE (5 * RF_MINUTE)
enum { TIMES_THE_LAST = 3 };

typedef struct listing {
    rf_ticket ticket;
    struct listing *next;
    rf_task task;
} listing;

typedef enum { READING, LISTING, REMOVING } stage;

typedef struct rf_sweep {
    rf_arena arena;
    stage stage;
    bool asked;
    rf_event tally;
    size_t cursor, unfinished;
    int64_t let_go;    // when it last looked for resources that hold it up
    int64_t *began_at; // each partition's position
    rf_map places;     // listings, by kind, account and region
    listing *listings;
    rf_map holders;    // resources of listable kinds, by the tag refold-uid
    rf_map duplicates; // by resource key
} sweep;

void rf_sweep_free(rf_worker *w) {
    sweep *s = w->sweep;
    if (!s)
        return;
    rf_map_free(&s->places);
    rf_map_free(&s->holders);
    rf_map_free(&s->duplicates);
    rf_arena_free(&s->arena);
    free(s);
    w->sweep = NULL;
}

static void advance(rf_worker *w) {
    w->sweep->unfinished--;
    w->sweep_advanced = w->now;
    w->again = true;
}

void rf_sweep_leave(rf_worker *w, const rf_resource *resource) {
    rf_slot_state *slot = rf_slot_of(w, resource);
    if (!slot->sweeping)
        return;
    slot->sweeping = false;
    advance(w);
}

void rf_sweep_count_drift(rf_worker *w) {
    if (w->sweep)
        w->sweep->tally.swept.drifted++;
}

void rf_sweep_count_failure(rf_worker *w) {
    w->sweep->tally.swept.failed++;
}

const rf_duplicate *rf_sweep_duplicate(const rf_worker *w, const rf_resource *resource) {
    return w->sweep ? rf_map_get(&w->sweep->duplicates, resource->key) : NULL;
}

void rf_sweep_forget_duplicate(rf_worker *w, const rf_resource *resource) {
    rf_map_remove(&w->sweep->duplicates, resource->key);
}

static void enter(rf_worker *w, const rf_resource *resource) {
    rf_slot_state *slot = rf_slot_of(w, resource);
    if (w->sweep->asked)
        slot->read_after = 0;
    if (slot->sweeping)
        return;
    slot->sweeping = true;
    slot->recheck |= slot->chain != NULL; // a chain under way may have read before the sweep
    w->sweep->unfinished++;
    w->again = true;
    rf_queue_push(&w->background, resource->index);
}

static void plan_listing(rf_worker *w, const rf_kind *kind, const rf_identity *where) {
    RF_SCRATCH(scratch);
    sweep *s = w->sweep;
    const char *name =
        rf_format(&scratch, "%s %s %s %s", kind->id, where->config, where->account, where->region);
    if (rf_map_get(&s->places, name))
        return;
    listing *one = RF_NEW(&s->arena, listing, 1);
    rf_identity place = {
        .config = where->config, .account = where->account, .region = where->region};
    one->task = (rf_task){.type = RF_TASK_LIST,
                          .kind = kind,
                          .identity = rf_identity_copy(&s->arena, &place),
                          .config = rf_config_settings(&s->arena, w->state, where->config),
                          .owner_tags = {.log = rf_log_id(w->state)},
                          .background = true};
    one->next = s->listings;
    s->listings = one;
    rf_map_put(&s->places, rf_strdup(&s->arena, name), one);
}

static void read_more(rf_worker *w) {
    sweep *s = w->sweep;
    while (s->cursor < w->state->resource_count && s->unfinished < WINDOW) {
        rf_resource *resource = w->state->resources[s->cursor++];
        if (!w->shares[resource->partition].active || (!rf_exists(resource) && !resource->objects))
            continue;
        s->tally.swept.checked++;
        enter(w, resource);
        const rf_kind *kind = rf_kind_of_key(w->options.catalog, resource->key);
        if (!kind || !kind->listable)
            continue;
        rf_map_put(&s->holders, rf_uid_text(&s->arena, resource->partition, resource->uid),
                   resource);
        for (const rf_object_state *object = resource->objects; object; object = object->next)
            plan_listing(w, kind, &object->identity);
    }
}

static bool holds_or_is_making(const rf_resource *resource, const char *id) {
    for (const rf_object_state *each = resource ? resource->objects : NULL; each; each = each->next)
        if (rf_eq(each->identity.id, id))
            return true;
    return resource && resource->intent && resource->intent->verb == RF_CREATE;
}

static void note_duplicate(rf_worker *w, const rf_task *task, const rf_found *found,
                           const rf_resource *resource) {
    sweep *s = w->sweep;
    rf_duplicate *duplicate = RF_NEW(&s->arena, rf_duplicate, 1);
    rf_identity identity =
        rf_identity_of(&s->arena, task->kind, task->identity.account, task->identity.region,
                       rf_json_read(&s->arena, found->locator));
    identity.config = task->identity.config;
    identity.id = found->id;
    *duplicate = (rf_duplicate){rf_identity_copy(&s->arena, &identity),
                                rf_observation_copy(&s->arena, &found->observation)};
    duplicate->observation.fields = "{}"; // a listing can't know which of them are secrets
    rf_map_put(&s->duplicates, resource->key, duplicate);
}

static void examine(rf_worker *w, const rf_task *task, const rf_found *found) {
    sweep *s = w->sweep;
    const rf_owner_tags *owner_tags = &found->observation.owner_tags;
    int32_t partition = 0;
    int64_t offset = 0;
    bool has_token = rf_token_parse(owner_tags->token, rf_log_id(w->state), &partition, &offset) &&
                     partition < w->state->partition_count;
    partition = has_token ? partition : 0;
    bool is_newer = has_token && offset >= s->began_at[partition] &&
                    offset < w->state->partitions[partition].next;
    if (!w->shares[partition].active || is_newer ||
        holds_or_is_making(rf_map_get(&s->holders, owner_tags->uid ? owner_tags->uid : ""),
                           found->id))
        return;
    const rf_doubt *doubt = rf_doubt_find(w->state, owner_tags->token);
    const rf_resource *maker = doubt ? rf_resource_find(w->state, doubt->resource) : NULL;
    if (maker && task->kind->disposable && !rf_eq(doubt->identity.id, found->id) &&
        rf_kind_of_key(w->options.catalog, maker->key) == task->kind)
        note_duplicate(w, task, found, maker);
    else if (s->tally.swept.strays++ < STRAYS_NAMED)
        rf_note(w, RF_NOTE_WARNING,
                "%s %s in %s carries this log's tag, but no resource holds it; it is left alone: "
                "adopt it by its external name, or delete it by hand",
                task->kind->name, found->id, task->identity.region);
}

static void on_listed(rf_worker *w, rf_ticket *ticket, const rf_result *result) {
    const listing *one = RF_OWNER(ticket, listing, ticket);
    w->sweep->tally.swept.failed += result->fault != RF_FAULT_NONE;
    for (size_t i = 0; i < result->listed_count; i++)
        examine(w, &one->task, &result->listed[i]);
    advance(w);
}

static void start_listings(rf_worker *w) {
    sweep *s = w->sweep;
    for (int32_t i = 0; i < w->state->partition_count; i++) {
        size_t cursor = 0;
        const rf_doubt *doubt;
        while (w->shares[i].active &&
               (doubt = rf_map_next(&w->state->partitions[i].doubts, &cursor))) {
            const rf_kind *kind = rf_kind_of_key(w->options.catalog, doubt->resource);
            const char *config = doubt->identity.config; // a doubt outlives it
            bool reachable = rf_blank(config) || rf_exists(rf_resource_find(w->state, config));
            if (kind && kind->listable && reachable)
                plan_listing(w, kind, &doubt->identity);
        }
    }
    for (listing *one = s->listings; one; one = one->next) {
        one->ticket.done = on_listed;
        s->unfinished++;
        w->options.cloud->ops->start(w->options.cloud, &one->task, &one->ticket);
    }
}

static void enter_duplicates(rf_worker *w) {
    for (size_t i = 0; w->sweep->duplicates.count && i < w->state->resource_count; i++)
        if (rf_sweep_duplicate(w, w->state->resources[i]))
            enter(w, w->state->resources[i]);
}

// The sweep's own reads end by the cloud's limits. Other work may not, such as emptying a bucket
// that something keeps filling. It goes on, but the sweep stops waiting for it.
static void let_go_of_stragglers(rf_worker *w, int64_t *wake) {
    sweep *s = w->sweep;
    int64_t since = w->sweep_advanced > s->let_go ? w->sweep_advanced : s->let_go;
    if (!rf_is_due(w, since + PATIENCE * w->options.call_timeout, wake))
        return;
    s->let_go = w->now;
    for (size_t i = 0; i < w->state->resource_count; i++) {
        const rf_resource *resource = w->state->resources[i];
        rf_slot_state *slot = rf_slot_of(w, resource);
        if (!slot->sweeping || rf_chain_reads_for_sweep(slot))
            continue;
        if (!slot->chain) { // it is still to be read
            slot->recheck = true;
            rf_schedule(w, resource);
        }
        rf_sweep_leave(w, resource);
    }
    rf_is_due(w, w->now + PATIENCE * w->options.call_timeout, wake);
}

// When the next sweep should have finished, or 0 if there is none.
static int64_t next_deadline(const rf_worker *w) {
    int64_t grace = TIMES_THE_LAST * (w->now - w->sweep->tally.swept.started);
    int64_t start = w->next_sweep > w->now ? w->next_sweep : w->now;
    return w->options.poll ? start + (grace > LEAST_GRACE ? grace : LEAST_GRACE) : 0;
}

static void finish(rf_worker *w) {
    sweep *s = w->sweep;
    rf_position *positions = RF_NEW(&s->arena, rf_position, (size_t)w->state->partition_count);
    s->tally.swept.positions = positions;
    for (int32_t i = 0; i < w->state->partition_count; i++)
        if (w->shares[i].active)
            positions[s->tally.swept.position_count++] = (rf_position){
                i, w->state->partitions[i].next, rf_partition_digest(&s->arena, w->state, i)};
    s->tally.swept.deadline = next_deadline(w);
    if (s->tally.swept.position_count)
        rf_append_event(w, &s->tally, positions[0].partition, NULL);
    w->sweep_failures = s->tally.swept.failed;
    rf_sweep_free(w);
}

static void begin(rf_worker *w) {
    sweep *s = w->sweep = rf_heap_alloc(sizeof *s);
    s->asked = w->sweep_asked;
    s->tally = (rf_event){.type = RF_SWEPT, .swept.started = w->now};
    s->began_at = RF_NEW(&s->arena, int64_t, (size_t)w->state->partition_count);
    for (int32_t i = 0; i < w->state->partition_count; i++) {
        s->began_at[i] = w->state->partitions[i].next;
        w->shares[i].forgiven = s->asked ? s->began_at[i] : w->shares[i].forgiven;
    }
    w->sweep_asked = false;
    w->sweep_advanced = w->now;
    w->next_sweep = w->options.poll ? w->now + w->options.poll : RF_NEVER;
}

static bool all_shares_active(const rf_worker *w) {
    for (int32_t i = 0; i < w->state->partition_count; i++)
        if (w->shares[i].owned && !w->shares[i].active)
            return false;
    return rf_worker_has_partitions(w);
}

void rf_sweep_tick(rf_worker *w, int64_t *wake) {
    if (!w->acting || w->stopping || !rf_can_append(w))
        return;
    if (!w->sweep && all_shares_active(w) && (w->sweep_asked || rf_is_due(w, w->next_sweep, wake)))
        begin(w);
    sweep *s = w->sweep;
    if (s && s->stage == READING && s->unfinished < WINDOW / 4)
        read_more(w);
    if (s && s->unfinished)
        let_go_of_stragglers(w, wake);
    if (!s || s->unfinished)
        return;
    w->again = true;
    if (s->stage == READING)
        start_listings(w);
    else if (s->stage == LISTING)
        enter_duplicates(w);
    if (s->stage++ == REMOVING)
        finish(w);
}

int64_t rf_worker_sweep_stall(const rf_worker *w, int64_t now) {
    int64_t since = w->sweep ? w->sweep_advanced : w->next_sweep;
    bool expected = w->sweep || (w->acting && rf_worker_has_partitions(w));
    return expected && now > since ? now - since : 0;
}
