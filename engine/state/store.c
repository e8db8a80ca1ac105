// Allocates, copies and frees the parts of the state.
#include "engine/state/store.h"

#include "engine/state/copies.h"
#include "engine/state/digest.h"
#include "engine/state/revisions.h"
#include "engine/state/team_positions.h"

#include <stdlib.h>
#include <string.h>

// A string that has its own allocation is preceded by this byte. Packed and borrowed strings never
// are, which is how `release` knows what to free.
#define OWNED ((char)0xFF)

static void release(const char *text) {
    if (text && *text && text[-1] == OWNED)
        free((void *)(text - 1));
}

static const char *own_copy(const char *text) {
    size_t size = strlen(text) + 1;
    char *memory = rf_heap_resize(NULL, 1 + size);
    *memory = OWNED;
    return memcpy(memory + 1, text, size);
}

void rf_store_text(const char **slot, const char *text) {
    const char *old = *slot;
    bool blank = !text || !*text;
    if (!blank && old && *old == *text && strcmp(old, text) == 0)
        return;
    *slot = blank ? "" : own_copy(text);
    release(old);
}

void rf_store_identity(rf_identity *slot, const rf_identity *identity) {
    rf_identity from = identity ? *identity : (rf_identity){0};
    rf_store_text(&slot->config, from.config);
    rf_store_text(&slot->account, from.account);
    rf_store_text(&slot->region, from.region);
    rf_store_text(&slot->key, from.key);
    rf_store_text(&slot->id, from.id);
    rf_store_text(&slot->locator, from.locator);
}

void rf_store_observation(rf_observation *slot, const rf_observation *observation) {
    rf_observation from = observation ? *observation : (rf_observation){0};
    slot->presence = from.presence;
    rf_store_text(&slot->fields, from.fields);
    rf_store_text(&slot->birth, from.birth);
    rf_store_text(&slot->owner_tags.log, from.owner_tags.log);
    rf_store_text(&slot->owner_tags.uid, from.owner_tags.uid);
    rf_store_text(&slot->owner_tags.token, from.owner_tags.token);
}

static void copy_use(rf_use *slot, const rf_use *use) {
    *slot = (rf_use){.object = use->object, .at = use->at, .bond = use->bond};
    rf_store_text(&slot->field, use->field);
    rf_store_text(&slot->resource, use->resource);
}

void rf_store_uses(rf_uses *slot, const rf_use *uses, size_t count) {
    rf_uses old = *slot;
    *slot = (rf_uses){count ? rf_heap_alloc(count * sizeof *uses) : NULL, count};
    for (size_t i = 0; i < count; i++)
        copy_use(&slot->items[i], &uses[i]);
    for (size_t i = 0; i < old.count; i++) {
        rf_store_text(&old.items[i].field, NULL);
        rf_store_text(&old.items[i].resource, NULL);
    }
    free(old.items);
}

static bool has_use(const rf_uses *uses, const rf_use *use) {
    for (size_t i = 0; i < uses->count; i++) {
        const rf_use *have = &uses->items[i];
        if (have->object == use->object && have->bond == use->bond &&
            rf_eq(have->resource, use->resource))
            return true;
    }
    return false;
}

void rf_store_more_uses(rf_uses *slot, const rf_uses *more) {
    for (size_t i = 0; i < more->count; i++) {
        if (has_use(slot, &more->items[i]))
            continue;
        slot->items = rf_heap_resize(slot->items, (slot->count + 1) * sizeof(rf_use));
        copy_use(&slot->items[slot->count++], &more->items[i]);
    }
}

#define RESOURCE_TEXTS(r)                                                                          \
    &(r)->manifest, &(r)->fingerprint, &(r)->next_manifest, &(r)->next_fingerprint,                \
        &(r)->request_id, &(r)->last_change, &(r)->wanted, &(r)->team

#define OBJECT_TEXTS(o)                                                                            \
    &(o)->token, &(o)->inputs, &(o)->inherited, &(o)->reflected, &(o)->result, &(o)->heir,         \
        &(o)->recent_updates, RF_IDENTITY_TEXTS(&(o)->identity), &(o)->observation.fields,         \
        &(o)->observation.birth, &(o)->observation.owner_tags.log,                                 \
        &(o)->observation.owner_tags.uid, &(o)->observation.owner_tags.token

static void blank_all(const char **const *slots) {
    for (; *slots; slots++) {
        release(**slots);
        **slots = "";
    }
}

static void blank_resource(rf_resource *resource) {
    blank_all((const char **const[]){RESOURCE_TEXTS(resource), NULL});
}

// Packing takes two passes. The first, with `space` NULL, only adds up the size. The second moves
// the strings into `space`.
typedef struct {
    char *space;
    size_t size;
    bool lent; // the strings belong to the caller, so they aren't freed; they may be NULL
} packing;

static void pack_all(packing *p, const char **const *slots) {
    for (; *slots; slots++) {
        const char *text = **slots;
        size_t size = !rf_blank(text) ? strlen(text) + 1 : 0;
        if (p->space)
            **slots = size ? memcpy(p->space + p->size, text, size) : "";
        if (p->space && !p->lent)
            release(text);
        p->size += size;
    }
}

static void pack_object(packing *p, rf_object_state *object) {
    // If refold created the object, the token in its owner tags equals `object->token`, so the two
    // share one string.
    const char **tag = &object->observation.owner_tags.token, *was = *tag;
    bool shares = rf_eq(was, object->token);
    *tag = shares ? "" : was;
    pack_all(p, (const char **const[]){OBJECT_TEXTS(object), NULL});
    if (shares && p->space)
        release(was);
    if (shares)
        *tag = p->space ? object->token : was;
    for (size_t i = 0; i < object->uses.count; i++) {
        rf_use *use = &object->uses.items[i];
        pack_all(p, (const char **const[]){&use->field, &use->resource, NULL});
    }
}

static size_t pack_into(char *space, rf_resource *resource) {
    packing p = {.space = space, .size = 1}; // the block starts with a byte that isn't OWNED
    if (space)
        *space = '\0';
    pack_all(&p, (const char **const[]){RESOURCE_TEXTS(resource), NULL});
    for (rf_object_state *object = resource->objects; object; object = object->next)
        pack_object(&p, object);
    return p.size;
}

void rf_resource_pack(rf_resource *resource) {
    char *old = resource->packed_strings;
    resource->packed_strings = rf_heap_resize(NULL, pack_into(NULL, resource));
    pack_into(resource->packed_strings, resource);
    free(old);
}

#define INTENT_TEXTS(i)                                                                            \
    &(i)->nonce, &(i)->call, &(i)->inputs, &(i)->changes, &(i)->before,                            \
        RF_IDENTITY_TEXTS(&(i)->identity)

rf_intent *rf_intent_new(rf_intent draft) {
    packing p = {.size = sizeof draft, .lent = true};
    pack_all(&p, (const char **const[]){INTENT_TEXTS(&draft), NULL});
    rf_intent *intent = rf_heap_resize(NULL, p.size);
    p = (packing){(char *)intent, sizeof draft, .lent = true};
    pack_all(&p, (const char **const[]){INTENT_TEXTS(&draft), NULL});
    *intent = draft;
    return intent;
}

static void enlist(rf_state *state, rf_resource *resource) {
    resource->index = (uint32_t)state->resource_count;
    if (state->resource_count == state->resource_capacity) {
        state->resource_capacity = state->resource_capacity * 2 + 16;
        state->resources =
            rf_heap_resize(state->resources, state->resource_capacity * sizeof(rf_resource *));
    }
    state->resources[state->resource_count++] = resource;
    if (rf_starts(resource->key, RF_TEAM_ID "/"))
        rf_map_put(&state->teams, resource->key, resource);
    if (rf_starts(resource->key, RF_PLAN_ID "/"))
        rf_map_put(&state->plans, resource->key, resource);
}

rf_resource *rf_resource_add(rf_state *state, int32_t partition, const char *key) {
    size_t key_size = strlen(key) + 1;
    rf_resource *resource = rf_heap_alloc(sizeof *resource + key_size);
    resource->key = memcpy(resource + 1, key, key_size);
    resource->partition = partition;
    resource->basis = resource->lock_floor = resource->next_uid = RF_NONE;
    blank_resource(resource);
    enlist(state, resource);
    rf_map_put(&state->partitions[partition].resources, resource->key, resource);
    rf_digest_add_resource(&state->partitions[partition], resource);
    return resource;
}

static void blank_object(rf_object_state *object) {
    blank_all((const char **const[]){OBJECT_TEXTS(object), NULL});
    rf_store_uses(&object->uses, NULL, 0);
    rf_failure_free(&object->failure);
}

rf_object_state *rf_object_new(int64_t serial, rf_origin origin) {
    rf_object_state *object = rf_heap_alloc(sizeof *object);
    object->serial = serial;
    object->origin = origin;
    blank_object(object);
    return object;
}

void rf_object_unlink(rf_resource *resource, const rf_object_state *object) {
    rf_object_state **link = &resource->objects;
    while (*link != object)
        link = &(*link)->next;
    *link = object->next;
}

void rf_object_free(rf_object_state **slot) {
    if (*slot)
        blank_object(*slot);
    free(*slot);
    *slot = NULL;
}

void rf_intent_free(rf_intent **slot) {
    rf_intent *intent = *slot;
    if (!intent)
        return;
    rf_store_uses(&intent->uses, NULL, 0);
    for (size_t i = 0; i < intent->attempt_count; i++)
        rf_store_text(&intent->attempts[i].operation, NULL);
    free(intent->attempts);
    free(intent);
    *slot = NULL;
}

void rf_failure_free(rf_failure **slot) {
    if (*slot) {
        rf_store_text(&(*slot)->inputs, NULL);
        rf_store_text(&(*slot)->message, NULL);
    }
    free(*slot);
    *slot = NULL;
}

void rf_hold_free(rf_hold **slot) {
    if (*slot) {
        rf_store_text(&(*slot)->subject, NULL);
        rf_store_text(&(*slot)->reason, NULL);
        rf_store_text(&(*slot)->message, NULL);
        rf_store_text(&(*slot)->fingerprint, NULL);
    }
    free(*slot);
    *slot = NULL;
}

void rf_answer_free(rf_answer **slot) {
    if (*slot)
        blank_all((const char **const[]){RF_ANSWER_TEXTS(*slot), NULL});
    free(*slot);
    *slot = NULL;
}

rf_key_lock *rf_key_lock_store(rf_partition *partition, const rf_key_lock *lock) {
    if (!lock->count) {
        free(rf_map_remove(&partition->key_locks, lock->key));
        return NULL;
    }
    size_t size = sizeof *lock + lock->count * sizeof(rf_lock_request) + strlen(lock->key) + 1;
    for (size_t i = 0; i < lock->count; i++)
        size += strlen(lock->requesters[i].resource) + 1;
    rf_key_lock *copy = rf_heap_resize(NULL, size);
    rf_lock_request *requesters = (rf_lock_request *)(copy + 1);
    char *space = (char *)(requesters + lock->count);
    *copy = (rf_key_lock){space, requesters, lock->count};
    space = stpcpy(space, lock->key) + 1;
    for (size_t i = 0; i < lock->count; i++) {
        requesters[i] = lock->requesters[i];
        requesters[i].resource = space;
        space = stpcpy(space, lock->requesters[i].resource) + 1;
    }
    free(rf_map_put(&partition->key_locks, copy->key, copy));
    return copy;
}

rf_state *rf_state_new(int32_t partitions) {
    rf_state *state = rf_heap_alloc(sizeof *state);
    state->partition_count = partitions;
    state->partitions = rf_heap_alloc((size_t)partitions * sizeof *state->partitions);
    state->admitted_ends = rf_heap_alloc((size_t)partitions * sizeof *state->admitted_ends);
    state->admitted = RF_NONE;
    for (int32_t i = 0; i < partitions; i++)
        state->partitions[i] = (rf_partition){.source = RF_NONE,
                                              .request_end = RF_NONE,
                                              .log_id = "",
                                              .digest = rf_digest_cache_new()};
    return state;
}

static void free_resource(rf_resource *resource) {
    while (resource->objects) {
        rf_object_state *object = resource->objects;
        resource->objects = object->next;
        rf_object_free(&object);
    }
    rf_intent_free(&resource->intent);
    rf_failure_free(&resource->failure);
    rf_hold_free(&resource->hold);
    rf_answer_free(&resource->answer);
    rf_forget_revisions(resource);
    rf_forget_copies(resource);
    blank_resource(resource);
    free(resource->packed_strings);
    free(resource);
}

static void free_partition(rf_partition *partition) {
    size_t cursor = 0;
    for (rf_key_lock *lock; (lock = rf_map_next(&partition->key_locks, &cursor));)
        free(lock);
    cursor = 0;
    for (rf_uncertain_create *uncertain;
         (uncertain = rf_map_next(&partition->uncertain_creates, &cursor)); free(uncertain)) {
        rf_store_text(&uncertain->token, NULL);
        rf_store_identity(&uncertain->identity, NULL);
    }
    rf_map_free(&partition->resources);
    rf_map_free(&partition->key_locks);
    rf_map_free(&partition->uncertain_creates);
    rf_store_text(&partition->log_id, NULL);
    rf_digest_cache_free(partition->digest);
}

void rf_state_free(rf_state *state) {
    if (!state)
        return;
    for (size_t i = 0; i < state->resource_count; i++)
        free_resource(state->resources[i]);
    for (int32_t i = 0; i < state->partition_count; i++)
        free_partition(&state->partitions[i]);
    rf_map_free(&state->teams);
    rf_map_free(&state->plans);
    free(state->resources);
    free(state->partitions);
    free(state->admitted_ends);
    rf_team_positions_free(state);
    free(state);
}

void rf_state_absorb(rf_state *state, rf_state *other, const bool *partitions) {
    for (int32_t i = 0; i < state->partition_count; i++) {
        if (!partitions[i])
            continue;
        rf_partition empty = state->partitions[i];
        state->partitions[i] = other->partitions[i];
        other->partitions[i] = empty;
    }
    for (size_t i = 0; i < other->resource_count; i++)
        enlist(state, other->resources[i]);
    other->resource_count = 0;
    rf_state_free(other);
}
