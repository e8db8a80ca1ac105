// Checks the rules that the fold must keep for any event in any state.
#include "test/support/fold_rules.h"

#include "test/support/event_offsets.h"

#include "refold/status.h"

static const char *check_objects(const rf_resource *resource) {
    for (const rf_object_state *object = resource->objects; object; object = object->next) {
        if (object->standing == RF_CURRENT && object != resource->objects)
            return "only the first object may be current";
        if (rf_object_find(resource, object->serial) != object)
            return "no two objects may share a serial";
    }
    const rf_intent *intent = resource->intent;
    if (intent && intent->verb != RF_CREATE && !rf_object_find(resource, intent->object))
        return "an open intent's object must stay";
    return "";
}

static const char *check_resource(rf_arena *arena, const rf_resource *resource) {
    if (!rf_exists(resource) && (resource->deleting || rf_current(resource)))
        return "a tombstone has neither a deletion nor a current object";
    if (resource->next_uid != RF_NONE && !resource->deleting)
        return "a successor waits only during a deletion";
    if (rf_exists(resource) && !rf_at(rf_status_object(arena, resource), "status.conditions[1]"))
        return "a status must have both conditions";
    return check_objects(resource);
}

// A request that is refused has still been admitted, so the high-water mark may move.
static const char *digest_at_mark(rf_arena *arena, rf_state *state, int32_t partition,
                                  int64_t mark) {
    int64_t actual = state->partitions[partition].source;
    state->partitions[partition].source = mark;
    const char *digest = rf_state_digest(arena, state);
    state->partitions[partition].source = actual;
    return digest;
}

const char *fold_by_the_rules(rf_state *state, int32_t partition, int64_t offset,
                              const rf_event *event, rf_verdict *verdict) {
    static rf_error err;
    RF_SCRATCH(arena);
    const char *before = rf_state_digest(&arena, state);
    int64_t mark = state->partitions[partition].source;
    if (!rf_fold(state, partition, offset, event, verdict, &err))
        return err.text;
    if (!rf_event_is_request(event->type))
        mark = state->partitions[partition].source;
    if (!verdict->accepted && !rf_eq(digest_at_mark(&arena, state, partition, mark), before))
        return "a void event must leave the digest alone";
    if (verdict->accepted && rf_event_has_basis(event->type) && verdict->resource->basis != offset)
        return "an accepted decision must become the basis";
    return verdict->resource ? check_resource(&arena, verdict->resource) : "";
}

static void fill(int64_t *field, int64_t value) {
    if (field && !*field)
        *field = value;
}

rf_event up_to_date(const rf_state *state, rf_event event) {
    const rf_resource *resource = event.resource ? rf_resource_find(state, event.resource) : NULL;
    if (!resource || rf_event_is_request(event.type))
        return event;
    const rf_intent *intent = resource->intent;
    fill(&event.uid, resource->uid);
    fill(&event.basis, resource->basis);
    fill(&event.generation, resource->generation);
    event_offsets offsets = offsets_of(&event);
    fill(offsets.object, rf_current(resource) ? rf_current(resource)->serial : RF_NONE);
    fill(offsets.intent, intent ? intent->offset : RF_NONE);
    fill(offsets.attempt, intent ? intent->attempts[intent->attempt_count - 1].offset : RF_NONE);
    return event;
}
