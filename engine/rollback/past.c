// Copies the manifests and the objects of a past moment out of that moment's state.
#include "engine/rollback/past.h"

#include "engine/harm/harm.h"
#include "engine/resolve/recorded.h"
#include "engine/rollback/applied.h"
#include "engine/worker/common/copy.h"

static void note_time(void *context, int32_t partition, int64_t offset, const rf_event *event,
                      const rf_verdict *verdict) {
    (void)verdict;
    rf_past *past = context;
    if (!partition && !offset)
        past->began = event->time;
    // A position's moment has the latest time that its partition has reached.
    if (event->time >= past->latest.time || partition == past->latest.partition) {
        past->latest.partition = partition;
        past->latest.offset = offset;
        past->latest.time = event->time > past->latest.time ? event->time : past->latest.time;
    }
}

rf_worker_hooks rf_past_hooks(rf_past *past) {
    return (rf_worker_hooks){.context = past, .event = note_time};
}

static rf_past_resource *take_manifest(rf_past *past, const rf_resource *resource) {
    rf_arena *arena = &past->arena;
    rf_past_resource *then = rf_map_get(&past->resources, resource->key);
    if (!then) {
        then = RF_NEW(arena, rf_past_resource, 1);
        *then = (rf_past_resource){.key = rf_strdup(arena, resource->key), .serial = RF_NONE};
        rf_map_put(&past->resources, then->key, then);
    }
    const char *manifest = rf_standing_manifest(resource);
    then->manifest = manifest ? rf_strdup(arena, manifest) : NULL;
    then->composer = manifest ? rf_composer_of(arena, past->catalog, past->state, manifest) : NULL;
    return then;
}

static void take_object(rf_past *past, rf_past_resource *then, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    rf_arena *arena = &past->arena;
    const rf_kind *kind = rf_kind_of_key(past->catalog, resource->key);
    const rf_object_state *object = rf_current(resource);
    if (!kind || kind->local || kind->credential || !object || object->deleted ||
        object->origin == RF_BY_WATCHING || object->observation.presence == RF_ABSENT)
        return;
    then->serial = object->serial;
    then->identity = rf_identity_copy(arena, &object->identity);
    then->birth = rf_strdup(arena, object->observation.birth);
    then->inputs = rf_strdup(arena, rf_recorded_text(object));
    rf_view view = {.state = past->state, .catalog = past->catalog};
    if (rf_harm_of_deletion(&scratch, &view, resource, object).type == RF_LOSES_DATA)
        then->holds = rf_strdup(arena, rf_stakes_of(&scratch, kind, object).holds);
}

void rf_past_take(rf_past *past, const rf_catalog *catalog, const rf_state *state, int64_t time) {
    past->catalog = catalog;
    past->state = state;
    past->time = time;
    past->last_request = state->admitted;
    past->ends = RF_NEW(&past->arena, int64_t, (size_t)state->partition_count);
    for (int32_t i = 0; i < state->partition_count; i++) {
        const rf_partition *partition = &state->partitions[i];
        past->ends[i] = partition->next;
        past->splits_request |=
            partition->request_end > state->admitted || partition->next < state->admitted_ends[i];
        if (partition->request_end > past->last_request)
            past->last_request = partition->request_end;
    }
    for (size_t i = 0; i < state->resource_count; i++)
        if (rf_exists(state->resources[i]))
            take_object(past, take_manifest(past, state->resources[i]), state->resources[i]);
    past->catalog = NULL;
    past->state = NULL;
}

static void complete(void *context, int32_t partition, int64_t offset, const rf_event *event,
                     const rf_verdict *verdict) {
    rf_past *past = context;
    if ((event->type == RF_APPLIED || event->type == RF_DELETE_REQUESTED) && verdict->accepted &&
        offset >= past->ends[partition] && rf_request_end(event) <= past->last_request)
        take_manifest(past, verdict->resource);
}

rf_worker_hooks rf_past_completing_hooks(rf_past *past, const rf_catalog *catalog,
                                         const rf_state *state) {
    past->catalog = catalog;
    past->state = state;
    return (rf_worker_hooks){.context = past, .event = complete};
}

void rf_past_free(rf_past *past) {
    rf_map_free(&past->resources);
    rf_arena_free(&past->arena);
}

const char *rf_past_manifest(const rf_past *past, const char *key) {
    const rf_past_resource *then = rf_map_get(&past->resources, key);
    return then ? then->manifest : NULL;
}
