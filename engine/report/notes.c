// Works out a frame's notes from its event and its resource alone.
#include "engine/report/notes.h"

#include "engine/decide/decide.h"
#include "engine/diff/diff.h"
#include "engine/diff/drift.h"
#include "engine/query/event_text.h"
#include "engine/spec/spec.h"
#include "engine/state/composite.h"

#include <string.h>

static void set_given(rf_arena *arena, rf_value *object, const char *key, const char *text) {
    rf_set_str(arena, object, key, rf_blank(text) ? NULL : text);
}

static bool changes_something(int64_t offset, const rf_event *event, const rf_verdict *verdict) {
    if (event->type == RF_APPLIED)
        return verdict->new_generation || rf_apply_creates(offset, verdict);
    return event->type == RF_DELETE_REQUESTED;
}

static const rf_value *sender_of(rf_arena *arena, const rf_event *event) {
    rf_value *sender = rf_object(arena);
    set_given(arena, sender, "actor", event->actor);
    set_given(arena, sender, "team", event->team);
    set_given(arena, sender, "request", event->request_id);
    set_given(arena, sender, "cause", event->cause);
    return sender;
}

static bool awaits_own_approval(const rf_hold *hold) {
    if (hold->why == RF_CAUSE_UNSTATED)
        return rf_eq(hold->reason, rf_cause_reason(RF_CAUSE_REPLACEMENT));
    return rf_cause_is_approvable(hold->why) || hold->why == RF_CAUSE_UNOWNED ||
           hold->why == RF_CAUSE_OWNED_ELSEWHERE;
}

// From when the resource needs a person if nothing changes: 0 for at once, or RF_NEVER. That is
// when `decide` calls it stuck, or has it wait for something that no other resource's work brings.
static int64_t stuck_from(const rf_resource *resource) {
    const rf_hold *hold = resource->hold;
    const rf_failure *failure = rf_failure_of(resource);
    if (!hold)
        return failure ? rf_failure_lasts_from(failure) : RF_NEVER;
    if (hold->needs_person)
        return 0;
    switch (hold->why) {
    case RF_CAUSE_SOURCE_MISSING:
    case RF_CAUSE_NO_MATCH:
        return 0;
    case RF_CAUSE_READ_FAILED:
    case RF_CAUSE_FUNCTION_DOWN:
    case RF_CAUSE_VALUE_MISSING:
    case RF_CAUSE_FAILED_STATE:
        return hold->time + RF_PATIENCE;
    default:
        return RF_NEVER;
    }
}

static const rf_value *need_of(rf_arena *arena, const rf_resource *resource) {
    const rf_hold *hold = resource->hold;
    const char *approve = NULL;
    if (hold && awaits_own_approval(hold))
        approve = resource->key;
    else if (hold && hold->why == RF_CAUSE_OTHER_APPROVAL)
        approve = hold->subject;
    int64_t from = approve ? 0 : stuck_from(resource);
    if (from == RF_NEVER)
        return NULL;
    rf_value *need = rf_object(arena);
    set_given(arena, need, "approve", approve);
    rf_set_str(arena, need, "cause", rf_resource_activity(arena, resource));
    rf_set(arena, need, "from", rf_number(arena, (double)from));
    return need;
}

// A read leaves a resource settled whatever it shows, and paused workers record nothing more. So
// only a comparison tells a drift that waits for its repair from one that needs none.
static bool has_left_its_inputs(rf_arena *arena, const rf_catalog *catalog,
                                const rf_resource *resource) {
    const rf_kind *kind = rf_kind_of_key(catalog, resource->key);
    const rf_object_state *object = rf_current(resource);
    if (!kind || !object || object->origin == RF_BY_WATCHING)
        return false;
    if (object->observation.presence != RF_READY)
        return true;
    rf_resolution last = {.inputs = rf_recorded_inputs(arena, object),
                          .region = object->identity.region,
                          .config = object->identity.config,
                          .holders = rf_holders_on_record(arena, kind, object),
                          .resource = resource};
    const rf_value *initial = rf_spec_read(arena, kind, resource->manifest).init_provider;
    rf_diff diff = rf_diff_object(arena, kind, object, &last, initial, false);
    return diff.call || rf_count(diff.forced);
}

const rf_value *rf_event_notes(rf_arena *arena, const rf_catalog *catalog, int64_t offset,
                               const rf_event *event, const rf_verdict *verdict) {
    const rf_resource *resource = verdict->resource;
    rf_value *notes = rf_object(arena);
    if (changes_something(offset, event, verdict))
        rf_set(arena, notes, "asker", sender_of(arena, event));
    if (event->type == RF_APPROVED)
        rf_set(arena, notes, "approver", sender_of(arena, event));
    if (event->type == RF_OBSERVED && !rf_blank(event->observed.changed_by))
        rf_set(arena, notes, "changedBy", rf_json_read(arena, event->observed.changed_by));
    if (!rf_exists(resource))
        return notes;
    rf_set(arena, notes, "need", need_of(arena, resource));
    bool is_idle = resource->settled && !resource->intent && rf_is_ready(resource);
    bool is_read = event->type == RF_OBSERVED && !rf_event_is_of_composite(event);
    if (is_idle && !(resource->objects && resource->objects->next) &&
        (is_read ? !has_left_its_inputs(arena, catalog, resource)
                 : event->type == RF_SETTLED || event->type == RF_DROPPED))
        rf_set(arena, notes, "rests", rf_bool(true));
    return notes;
}

const char *rf_blocker_key(const rf_catalog *catalog, const rf_resource *resource) {
    const rf_hold *hold = resource->hold;
    // A selector's scope is a key without the name.
    bool is_key = hold && hold->why != RF_CAUSE_NO_MATCH && strchr(hold->subject, '/') &&
                  !rf_ends(hold->subject, "/") &&
                  (hold->why == RF_CAUSE_CHILD_HELD || rf_kind_of_key(catalog, hold->subject));
    return is_key && !rf_eq(hold->subject, resource->key) ? hold->subject : NULL;
}

const rf_value *rf_referenced_keys(rf_arena *arena, const rf_catalog *catalog,
                                   const rf_resource *resource) {
    rf_value *keys = rf_list(arena);
    const rf_kind *kind = rf_kind_of_key(catalog, resource->key);
    if (!kind)
        return keys;
    rf_spec spec = rf_spec_read(arena, kind, resource->manifest);
    for (const rf_site *site = rf_sites(arena, catalog, &spec, spec.for_provider); site;
         site = site->next) {
        RF_EACH(ref, site->target ? site->refs : NULL) {
            const char *key = rf_site_ref_key(arena, &spec, site, ref->value);
            rf_push(arena, keys, key ? rf_string(arena, key) : NULL);
        }
    }
    return keys;
}
