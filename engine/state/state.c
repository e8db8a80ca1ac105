// Lookups and simple questions about the state.
#include "refold/state.h"

#include <string.h>

const char *rf_log_id(const rf_state *state) {
    return state->partitions[0].log_id;
}

static const rf_partition *home_of(const rf_state *state, const char *key) {
    return &state->partitions[rf_partition_of(key, state->partition_count)];
}

rf_resource *rf_resource_find(const rf_state *state, const char *key) {
    return rf_map_get(&home_of(state, key)->resources, key);
}

const rf_key_lock *rf_key_lock_find(const rf_state *state, const char *key) {
    return rf_blank(key) ? NULL : rf_map_get(&home_of(state, key)->key_locks, key);
}

const rf_uncertain_create *rf_uncertain_create_find(const rf_state *state, const char *token) {
    int32_t partition = 0;
    int64_t offset = 0;
    if (!rf_token_parse(token, rf_log_id(state), &partition, &offset) ||
        partition >= state->partition_count)
        return NULL;
    return rf_map_get(&state->partitions[partition].uncertain_creates, token);
}

rf_object_state *rf_current(const rf_resource *resource) {
    rf_object_state *first = resource->objects;
    return first && first->standing == RF_CURRENT ? first : NULL;
}

rf_object_state *rf_object_find(const rf_resource *resource, int64_t serial) {
    rf_object_state *object = resource ? resource->objects : NULL;
    while (object && object->serial != serial)
        object = object->next;
    return object;
}

const rf_attempt *rf_running_attempt(const rf_resource *resource) {
    const rf_intent *intent = resource->intent;
    for (size_t i = 0; intent && i < intent->attempt_count; i++)
        if (!rf_blank(intent->attempts[i].operation))
            return &intent->attempts[i];
    return NULL;
}

bool rf_exists(const rf_resource *resource) {
    return resource && !rf_blank(resource->manifest);
}

bool rf_is_leaving(const rf_resource *resource) {
    return resource->deleting && resource->next_uid == RF_NONE;
}

int rf_resources_by_key(const void *a, const void *b) {
    return strcmp((*(const rf_resource *const *)a)->key, (*(const rf_resource *const *)b)->key);
}

const rf_failure *rf_failure_of(const rf_resource *resource) {
    const rf_failure *failure = resource->deleting ? NULL : resource->failure;
    for (const rf_object_state *object = resource->objects; object && !failure;
         object = object->next)
        failure = object->failure;
    return failure || !resource->intent ? failure : resource->failure;
}

const char *rf_change_signature(rf_arena *arena, const char *call, const char *changes) {
    return rf_sha256_hex(arena, rf_bytes_of(rf_format(arena, "%s %s", call, changes)));
}

bool rf_is_ready(const rf_resource *resource) {
    const rf_object_state *object = rf_current(resource);
    if (!resource->objects) // only a kind with no cloud object settles without one
        return resource->settled && !resource->deleting;
    if (resource->deleting || !object || !object->settled)
        return false;
    bool is_changing = rf_running_attempt(resource) && resource->intent->object == object->serial;
    return object->observation.presence == RF_READY && !is_changing;
}

bool rf_is_synced(const rf_resource *resource) {
    return !resource->hold && !rf_failure_of(resource);
}

rf_event rf_decided_event(rf_event_type type, const rf_resource *resource, int64_t time) {
    rf_event event = {.type = type,
                      .time = time,
                      .resource = resource->key,
                      .uid = resource->uid,
                      .basis = resource->basis,
                      .generation = resource->generation};
    if (type == RF_INTENDED)
        event.intended.object = RF_NONE;
    else if (type == RF_OBSERVED)
        event.observed.object = event.observed.intent = RF_NONE;
    else if (type == RF_SETTLED)
        event.settled.object = RF_NONE;
    return event;
}
