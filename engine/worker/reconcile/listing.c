// Lists the cloud objects that carry this log's tag, and sorts out those that no resource holds.
#include "engine/worker/reconcile/listing.h"

#include "engine/resolve/config.h"
#include "engine/spec/identity.h"
#include "engine/worker/common/assignment.h"
#include "engine/worker/common/copy.h"

#include <stdlib.h>

enum { STRAYS_NAMED = 10 }; // in warnings, for each sweep

typedef struct listing {
    rf_ticket ticket;
    rf_listings *all;
    struct listing *next;
    rf_task task;
} listing;

struct rf_listings {
    rf_arena arena;
    void (*on_done)(rf_worker *w, bool failed, int64_t strays);
    int64_t *began_at; // each partition's next offset when the sweep began
    listing *first;
    rf_map by_place;   // the same listings, by kind, ProviderConfig, account and region
    rf_map holders;    // resources of listable kinds, by the value of their refold-uid tag
    rf_map duplicates; // by the key of the resource that made them
    int64_t strays;
};

rf_listings *rf_listings_new(const rf_worker *w,
                             void (*on_done)(rf_worker *w, bool failed, int64_t strays)) {
    rf_listings *all = rf_heap_alloc(sizeof *all);
    all->on_done = on_done;
    all->began_at = RF_NEW(&all->arena, int64_t, (size_t)w->state->partition_count);
    for (int32_t i = 0; i < w->state->partition_count; i++)
        all->began_at[i] = w->state->partitions[i].next;
    return all;
}

void rf_listings_free(rf_listings *listings) {
    rf_map_free(&listings->by_place);
    rf_map_free(&listings->holders);
    rf_map_free(&listings->duplicates);
    rf_arena_free(&listings->arena);
    free(listings);
}

static void plan_listing(rf_worker *w, rf_listings *all, const rf_kind *kind,
                         const rf_identity *where) {
    RF_SCRATCH(scratch);
    const char *name =
        rf_format(&scratch, "%s %s %s %s", kind->id, where->config, where->account, where->region);
    if (rf_map_get(&all->by_place, name))
        return;
    listing *one = RF_NEW(&all->arena, listing, 1);
    rf_identity place = {
        .config = where->config, .account = where->account, .region = where->region};
    const rf_view view = rf_view_of(w);
    one->task = (rf_task){.type = RF_TASK_LIST,
                          .kind = kind,
                          .identity = rf_identity_copy(&all->arena, &place),
                          .config = rf_config_settings(&all->arena, &view, where->config),
                          .owner_tags = {.log = rf_log_id(w->state)},
                          .background = true};
    one->all = all;
    one->next = all->first;
    all->first = one;
    rf_map_put(&all->by_place, rf_strdup(&all->arena, name), one);
}

void rf_listings_include(rf_worker *w, rf_listings *listings, rf_resource *resource) {
    const rf_kind *kind = rf_kind_of_key(w->options.catalog, resource->key);
    if (!kind || !kind->listable)
        return;
    rf_map_put(&listings->holders,
               rf_uid_text(&listings->arena, resource->partition, resource->uid), resource);
    for (const rf_object_state *object = resource->objects; object; object = object->next)
        plan_listing(w, listings, kind, &object->identity);
}

static bool holds_or_is_creating(const rf_resource *resource, const char *id) {
    for (const rf_object_state *each = resource ? resource->objects : NULL; each; each = each->next)
        if (rf_eq(each->identity.id, id))
            return true;
    return resource && resource->intent && resource->intent->verb == RF_CREATE;
}

// Whether a listed object is held by a resource, was created during the sweep, or is for another
// worker to judge. The object is judged by the owner of the partition that its token tag names, or
// of partition 0 if it has no token.
static bool is_accounted_for(const rf_worker *w, const rf_listings *all, const rf_found *found) {
    const rf_owner_tags *tags = &found->observation.owner_tags;
    int32_t partition = 0;
    int64_t offset = 0;
    bool has_token = rf_token_parse(tags->token, rf_log_id(w->state), &partition, &offset) &&
                     partition < w->state->partition_count;
    partition = has_token ? partition : 0;
    bool is_newer = has_token && offset >= all->began_at[partition] &&
                    offset < w->state->partitions[partition].next;
    return !rf_assignment_is_active(w, partition) || is_newer ||
           holds_or_is_creating(rf_map_get(&all->holders, tags->uid ? tags->uid : ""), found->id);
}

static void note_duplicate(rf_listings *all, const rf_task *task, const rf_found *found,
                           const rf_resource *maker) {
    rf_duplicate *duplicate = RF_NEW(&all->arena, rf_duplicate, 1);
    rf_identity identity =
        rf_identity_of(&all->arena, task->kind, task->identity.account, task->identity.region,
                       rf_json_read(&all->arena, found->locator));
    identity.config = task->identity.config;
    identity.id = found->id;
    *duplicate = (rf_duplicate){rf_identity_copy(&all->arena, &identity),
                                rf_observation_copy(&all->arena, &found->observation)};
    duplicate->observation.fields = "{}"; // a listing can't tell which fields are secrets
    rf_map_put(&all->duplicates, maker->key, duplicate);
}

// An uncertain create is a create that has finished, although the outcome of one of its attempts
// stayed unknown. If an object has that create's token and isn't the object that the resource kept,
// it is a duplicate. Duplicates of disposable kinds are removed; any other object is reported as a
// stray.
static void classify_unheld(rf_worker *w, rf_listings *all, const rf_task *task,
                            const rf_found *found) {
    const rf_uncertain_create *uncertain =
        rf_uncertain_create_find(w->state, found->observation.owner_tags.token);
    const rf_resource *maker = uncertain ? rf_resource_find(w->state, uncertain->resource) : NULL;
    if (maker && task->kind->disposable && !rf_eq(uncertain->identity.id, found->id) &&
        rf_kind_of_key(w->options.catalog, maker->key) == task->kind)
        note_duplicate(all, task, found, maker);
    else if (all->strays++ < STRAYS_NAMED)
        rf_note(w, RF_NOTE_WARNING,
                "%s %s in %s carries this log's tag, but no resource holds it; it is left alone: "
                "adopt it by its external name, or delete it by hand",
                task->kind->name, found->id, task->identity.region);
}

static void on_listed(rf_worker *w, rf_ticket *ticket, const rf_result *result) {
    const listing *one = RF_OWNER(ticket, listing, ticket);
    rf_listings *all = one->all;
    int64_t strays_before = all->strays;
    for (size_t i = 0; i < result->listed_count; i++)
        if (!is_accounted_for(w, all, &result->listed[i]))
            classify_unheld(w, all, &one->task, &result->listed[i]);
    all->on_done(w, result->fault != RF_FAULT_NONE, all->strays - strays_before);
}

static void plan_for_uncertain_creates(rf_worker *w, rf_listings *all, int32_t partition) {
    size_t cursor = 0;
    const rf_map *uncertain_creates = &w->state->partitions[partition].uncertain_creates;
    for (const rf_uncertain_create *uncertain;
         (uncertain = rf_map_next(uncertain_creates, &cursor));) {
        const rf_kind *kind = rf_kind_of_key(w->options.catalog, uncertain->resource);
        const char *config = uncertain->identity.config; // the ProviderConfig may have been deleted
        bool reachable = rf_blank(config) || rf_exists(rf_resource_find(w->state, config));
        if (kind && kind->listable && reachable)
            plan_listing(w, all, kind, &uncertain->identity);
    }
}

size_t rf_listings_start(rf_worker *w, rf_listings *listings) {
    size_t count = 0;
    for (int32_t i = 0; i < w->state->partition_count; i++)
        if (rf_assignment_is_active(w, i))
            plan_for_uncertain_creates(w, listings, i);
    for (listing *one = listings->first; one; one = one->next, count++) {
        one->ticket.done = on_listed;
        w->options.cloud->ops->start(w->options.cloud, &one->task, &one->ticket);
    }
    return count;
}

bool rf_listings_have_duplicates(const rf_listings *listings) {
    return listings->duplicates.count > 0;
}

const rf_duplicate *rf_listings_duplicate(const rf_listings *listings,
                                          const rf_resource *resource) {
    return rf_map_get(&listings->duplicates, resource->key);
}

void rf_listings_forget_duplicate(rf_listings *listings, const rf_resource *resource) {
    rf_map_remove(&listings->duplicates, resource->key);
}
