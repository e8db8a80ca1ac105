// The invariants that must hold at every moment. They are checked as each event lands, and as each
// call leaves and arrives. Ownership is taken from the model's own record, never from the engine.
#include "test/sim/sim.h"

#include <inttypes.h>

// The longest time from a read to the landing of a write that rests on it, with the read's lag.
#define LONGEST_RACE (6 * SIM_TIMEOUT + SIM_WINDOW)

static void trace_event(int32_t partition, int64_t offset, const rf_event *event,
                        const rf_verdict *verdict) {
    static const char *const shown[] = {
        "verb",   "call",        "changes",  "outcome", "fault",  "origin",  "object",
        "intent", "identity.id", "claim",    "heir",    "reason", "message", "sighting.presence",
        "why",    "sideEffect",  "changedBy"};
    RF_SCRATCH(scratch);
    const rf_value *all = rf_event_value(sim.setup.codec, &scratch, event);
    const sim_slot *slot = sim_slot_of(event->resource);
    rf_buf line = {.arena = &scratch};
    for (size_t i = 0; i < RF_COUNT(shown); i++) {
        const rf_value *value = rf_at(all, shown[i]);
        if (!rf_is_zero(value) && rf_num(value) >= 0)
            rf_buf_format(&line, " %s=%s", shown[i], rf_text_of(&scratch, value));
    }
    if (event->type == RF_APPLIED && slot && slot->entry)
        rf_buf_format(&line, " as %s-v%d", slot->entry->name, slot->version);
    sim_trace("journal", "%d@%" PRId64 " %s: %s %s%s%s%s", partition, offset,
              rf_blank(event->worker) ? "-" : event->worker, rf_event_name(event->type),
              slot ? slot->name : "", rf_buf_text(&line),
              verdict->accepted ? "" : " VOID: ", verdict->accepted ? "" : verdict->why_void);
}

static void check_removal(const sim_slot *slot, const rf_resource *resource,
                          const rf_event *event) {
    const rf_object_state *object = rf_object_find(resource, event->intended.object);
    if (!resource->deleting && object->standing == RF_CURRENT)
        sim_fail("G5: %s is to lose the object that it still wants", slot->name);
    if (!sim.setup.kinds[slot->kind]->disposable && object->origin == RF_AS_DUPLICATE)
        sim_fail("G5: %s is not disposable, and loses a twin", slot->name);
}

static void note_attempt(sim_slot *slot, const rf_resource *resource, const rf_event *event) {
    const rf_intent *open = resource->intent;
    const char *token =
        rf_token(sim.arena, SIM_LOG_ID, resource->partition, open->offset, open->nonce);
    if (event->type == RF_INTENDED) {
        sim_intent fresh = {slot, event->intended.verb, resource->uid, .time = sim.now};
        rf_map_put(&sim.intents, token, rf_memdup(sim.arena, &fresh, sizeof fresh));
    }
    sim_intent *intent = rf_map_get(&sim.intents, token);
    intent->attempts++;
    intent->deadline =
        event->type == RF_INTENDED ? event->intended.deadline : event->retried.deadline;
    if (event->type == RF_INTENDED && event->intended.verb >= RF_DELETE)
        check_removal(slot, resource, event);
}

static const rf_object_state *record_of(const sim_slot *slot, const sim_object *object) {
    const rf_resource *resource = rf_resource_find(sim.state, slot->key);
    for (const rf_object_state *each = resource->objects; each; each = each->next)
        if (rf_eq(each->identity.id, object->id))
            return each;
    return NULL;
}

static void note_adoption(sim_slot *slot, const sim_entry *entry) {
    const rf_event *event = &entry->event;
    sim_object *object = sim_object_named(slot->kind, event->adopted.identity.id);
    if (object && rf_eq(object->birth, event->adopted.observation.birth))
        sim_check_taking(slot, object, entry, object->owner && record_of(object->owner, object));
    if (object)
        object->watched |= event->adopted.origin == RF_BY_WATCHING;
    if (!object || event->adopted.origin == RF_BY_WATCHING ||
        !rf_eq(object->birth, event->adopted.observation.birth))
        return;
    object->replaced = object->offered = false;
    if (object->owner == slot)
        return;
    const rf_object_state *held = object->owner ? record_of(object->owner, object) : NULL;
    if (held && !rf_eq(held->heir, slot->key) && !object->tainted)
        sim_fail("G6: %s takes %s from %s", slot->name, object->id, object->owner->name);
    if (!held && !slot->may_adopt && !(slot->claim && slot->claim->may_adopt) && !object->tainted)
        sim_fail("G6: %s adopts %s without being told to", slot->name, object->id);
    object->unwritten =
        held && !object->unwritten ? NULL : sim_standing_of(slot, NULL).applied->manifest;
    object->owner = slot;
}

// If refold needs approval to adopt an object that it created itself, it had lost track of the
// object.
static void check_not_lost(const sim_slot *slot, const rf_event *event) {
    SIM_EACH_OBJECT(object)
    if (object->kind == slot->kind && sim_is_live(object) && object->owner && !object->tainted &&
        rf_eq(object->id, rf_event_identity(event)->id) &&
        rf_eq(object->birth, rf_event_observation(event)->birth) &&
        !record_of(object->owner, object))
        sim_fail("G1: %s was made for %s and then forgotten", object->id, object->owner->name);
}

// If a read missed an outsider's untagged object that matches an open create, refold takes it for
// the create's result. No engine could do better, so the object is excused.
static void note_lookalike(const sim_slot *slot, const rf_resource *resource,
                           const rf_event *event) {
    const rf_object_state *made = rf_object_find(resource, rf_event_intent(event));
    sim_object *object = made ? sim_object_named(slot->kind, made->identity.id) : NULL;
    if (object && !object->owner &&
        rf_equal(rf_get(object->version->values, "size"),
                 rf_get(rf_json_read(sim.arena, made->inputs), "size")))
        object->tainted = true;
}

// The object that the event would orphan, or NULL. That includes a Guard that is left on its old
// Store when the Guard's resource moves to another.
static sim_object *orphan_of(const sim_slot *slot, const rf_event *event) {
    if (event->type != RF_DROPPED || slot->role > COMPOSED)
        return NULL;
    const rf_object_state *held =
        rf_object_find(rf_resource_find(sim.state, slot->key), event->dropped.object);
    sim_object *object = held ? sim_object_named(slot->kind, held->identity.id) : NULL;
    bool stays_on = object && object->kind == GUARD && object->replaced && !held->deleted;
    return stays_on || rf_eq(event->dropped.reason, "orphaned") ? object : NULL;
}

static void watch_managed(sim_slot *slot, const sim_entry *entry, const rf_resource *resource) {
    const rf_event *event = &entry->event;
    if (event->type == RF_INTENDED || event->type == RF_RETRIED)
        note_attempt(slot, resource, event);
    if (event->type == RF_ADOPTED)
        note_adoption(slot, entry);
    if (event->type == RF_OBSERVED)
        note_lookalike(slot, resource, event);
    sim_check_safety(slot, entry);
}

static void note_orphan(const sim_slot *slot, sim_object *orphan) {
    if (orphan->kind != GUARD && !slot->may_orphan && !(slot->claim && slot->claim->may_orphan))
        sim_fail("G5: %s leaves %s behind", slot->name, orphan->id);
    if (orphan->owner == slot)
        orphan->owner = NULL;
}

void sim_watch_event(const sim_entry *entry) {
    const rf_event *event = &entry->event;
    sim_place place = {entry->record.partition, entry->record.offset};
    sim_slot *slot = sim_slot_for(event);
    sim_object *orphan = orphan_of(slot, event);
    if (event->type == RF_ADOPTED && event->adopted.origin == RF_BY_APPROVAL)
        check_not_lost(slot, event);
    rf_verdict verdict;
    rf_error err;
    if (!rf_fold(sim.state, place.partition, place.offset, event, &verdict, &err)) {
        sim_fail("G2: %s", err.text);
        return;
    }
    if (sim.setup.tracing)
        trace_event(place.partition, place.offset, event, &verdict);
    if (rf_event_is_request(event->type))
        sim_record_request(slot, place, event, verdict.accepted);
    for (size_t i = 0; event->type == RF_SWEPT && i < event->swept.position_count; i++)
        sim.swept[event->swept.positions[i].partition] = true;
    if (!slot)
        return;
    sim.events++;
    sim.last_activity = sim.now;
    if (verdict.accepted && slot->role <= COMPOSED)
        watch_managed(slot, entry, verdict.resource);
    if (verdict.accepted && sim.has.function)
        sim_check_answers(slot, entry);
    if (verdict.accepted && sim.has.revisions && slot->role == COMPOSED &&
        event->type == RF_APPLIED)
        sim_check_revision(slot);
    if (verdict.accepted && slot->role == USAGE)
        sim_watch_usage(event);
    if (verdict.accepted && orphan)
        note_orphan(slot, orphan);
}

const sim_intent *sim_watch_send(const rf_task *task) {
    sim_intent *intent = rf_map_get(&sim.intents, task->token);
    if (!intent || (int)intent->verb != (int)task->type - RF_TASK_CREATE ||
        ++intent->sent > intent->attempts)
        sim_fail("G1: a call with the token %s has no attempt in the journal", task->token);
    return intent;
}

static bool is_alike(const sim_object *a, const sim_object *b) {
    static const char *const immutable[] = {"parent", "spot", "shape", RF_NAME_INPUT};
    for (size_t i = 0; i < RF_COUNT(immutable); i++)
        if (a->kind != LINK && !rf_equal(rf_get(a->version->values, immutable[i]),
                                         rf_get(b->version->values, immutable[i])))
            return false;
    return true;
}

static bool is_orphaned(const sim_object *object) {
    const sim_slot *owner = object->owner;
    return (owner->may_orphan || (owner->claim && owner->claim->may_orphan)) &&
           !object->version->owner_tags.log;
}

void sim_watch_create(sim_object *object, const sim_intent *intent) {
    // The engine may find either of two duplicates first. A late reply may even name an object that
    // an outsider has deleted since.
    for (sim_object *duplicate = object->older; duplicate; duplicate = duplicate->older)
        if (rf_eq(duplicate->token, object->token) &&
            (duplicate->stale || object->stale || duplicate->doomed != RF_NEVER))
            duplicate->stale = duplicate->tainted = object->stale = object->tainted = true;
    for (const sim_object *other = object->older; other && !object->stale; other = other->older)
        if (other->owner == intent->slot && other->doomed == RF_NEVER && !other->tainted &&
            !is_orphaned(other) && is_alike(object, other))
            sim_fail("G1: %s duplicates %s for %s", object->id, other->id, intent->slot->name);
}

void sim_watch_write(sim_object *object, const sim_intent *intent, bool stale) {
    bool raced = object->impostor && sim.now < object->born + LONGEST_RACE;
    object->tainted |= stale || (raced && object->owner != intent->slot);
    if (object->owner != intent->slot && !object->tainted)
        sim_fail("G6: %s sends %s to %s, which is %s's", intent->slot->name,
                 rf_verb_name(intent->verb), object->id,
                 object->owner ? object->owner->name : "an outsider");
}
