// Reads the queues of key locks: who holds a key, who is next, and who is offered an object.
#include "engine/resolve/key_locks.h"

#include "engine/spec/identity.h"
#include "engine/spec/team.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_SWAP = 1000 };

static bool holds_key(const rf_resource *resource, const char *key) {
    for (const rf_object_state *object = resource->objects; object; object = object->next)
        if (object->origin != RF_BY_WATCHING && rf_eq(object->identity.key, key))
            return true;
    return rf_eq(resource->wanted, key) ||
           (resource->intent && rf_eq(resource->intent->identity.key, key));
}

bool rf_key_lock_is_live(const rf_state *state, const rf_key_lock *lock,
                         const rf_lock_request *requester) {
    int32_t home = rf_partition_of(requester->resource, state->partition_count);
    int64_t folded = state->partitions[home].next;
    if (folded <= requester->uid || folded <= requester->basis)
        return true; // the request is newer than what is folded of its resource's partition
    const rf_resource *resource = rf_resource_find(state, requester->resource);
    return rf_exists(resource) && resource->uid == requester->uid &&
           (requester->basis >= resource->lock_floor || holds_key(resource, lock->key));
}

const rf_lock_request *rf_key_lock_holder(const rf_state *state, const char *key) {
    const rf_key_lock *lock = rf_key_lock_find(state, key);
    for (size_t i = 0; lock && i < lock->count; i++)
        if (rf_key_lock_is_live(state, lock, &lock->requesters[i]))
            return &lock->requesters[i];
    return NULL;
}

const rf_lock_request *rf_key_lock_of(const rf_state *state, const char *key,
                                      const rf_resource *resource) {
    const rf_key_lock *lock = rf_key_lock_find(state, key);
    for (size_t i = 0; lock && i < lock->count; i++)
        if (lock->requesters[i].uid == resource->uid &&
            rf_eq(lock->requesters[i].resource, resource->key))
            return &lock->requesters[i];
    return NULL;
}

const rf_lock_request *rf_key_lock_heir(const rf_view *view, const char *key,
                                        const rf_resource *giver) {
    const rf_state *state = view->state;
    const rf_key_lock *lock = rf_key_lock_find(state, key);
    for (size_t i = 0; lock && i < lock->count; i++) {
        const rf_lock_request *requester = &lock->requesters[i];
        const rf_resource *heir = rf_resource_find(state, requester->resource);
        if (heir != giver && !(heir && heir->deleting) &&
            rf_key_lock_is_live(state, lock, requester) &&
            (heir ? rf_team_has(state, view->catalog, heir->team, giver) : !state->teams.count))
            return requester;
    }
    return NULL;
}

typedef struct {
    const rf_kind *kind;
    const rf_lock_request *heir;
    const char *key;
    const rf_resource *giver;
    const rf_object_state *object;
} offer_search;

static bool find_offer(void *context, const rf_resource *giver) {
    RF_SCRATCH(scratch);
    offer_search *search = context;
    for (const rf_object_state *object = giver->objects; object; object = object->next) {
        if (!rf_eq(object->heir, search->heir->resource) ||
            object->heir_lock != search->heir->offset ||
            !rf_eq(rf_key_lock_name(&scratch, search->kind, &object->identity), search->key))
            continue;
        search->giver = giver;
        search->object = object;
        return false;
    }
    return true;
}

const rf_object_state *rf_offer_to(const rf_view *view, const rf_kind *kind,
                                   const rf_resource *heir, const char *key,
                                   const rf_resource **giver) {
    offer_search search = {
        .kind = kind, .heir = rf_key_lock_of(view->state, key, heir), .key = key};
    if (search.heir)
        rf_graph_givers(view->graph, heir, find_offer, &search);
    *giver = search.giver;
    return search.object;
}

bool rf_must_break_swap(const rf_state *state, const rf_resource *resource, const char *key) {
    for (int steps = 0; steps < LONGEST_SWAP; steps++) {
        const rf_lock_request *request = rf_key_lock_holder(state, key);
        const rf_resource *holder = request ? rf_resource_find(state, request->resource) : NULL;
        const rf_object_state *object = holder ? rf_current(holder) : NULL;
        if (!object || !rf_eq(object->identity.key, key))
            return false;
        if (holder == resource)
            return steps > 0;
        if (strcmp(holder->key, resource->key) < 0)
            return false;
        key = holder->wanted;
    }
    return false;
}

const rf_resource *rf_resource_of_uid(const rf_state *state, const char *uid) {
    char *rest = NULL;
    long partition = rf_blank(uid) ? -1 : strtol(uid, &rest, 10);
    if (partition < 0 || partition >= state->partition_count || *rest != '-')
        return NULL;
    int64_t offset = strtoll(rest + 1, NULL, 10);
    size_t cursor = 0;
    const rf_resource *resource;
    while ((resource = rf_map_next(&state->partitions[partition].resources, &cursor)))
        if (resource->uid == offset)
            break;
    return resource;
}
