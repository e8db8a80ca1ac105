// Keeps the current object as its manifest says.
#include "engine/decide/decider.h"

#include "engine/resolve/connection.h"

#include <string.h>

// An update that succeeds and changes nothing would otherwise be repeated for ever.
enum { MOST_REPEATS = 3, MOST_UPDATES = 200, LARGEST_UPDATE = 800000 };

static bool needs_owner_tags(const rf_decider *d, const rf_object_state *object) {
    return d->kind->tagging == RF_TAGS_ALWAYS && object->origin != RF_BY_WATCHING && object->seen &&
           !rf_has_owner_tags(d, &object->observation.owner_tags);
}

// Of a watched object only what says which object it is can change; the rest is just described.
static const rf_value *naming_changes(const rf_decider *d, const rf_value *forced) {
    rf_value *kept = rf_object(d->arena);
    bool by_key = d->kind->naming != RF_NAMED_BY_CLOUD || !d->spec.external_name;
    RF_EACH(each, forced)
        if (!rf_field_named(&d->kind->for_provider, each->key) ||
            (by_key && rf_has_str(d->kind->key, each->key)))
            rf_set(d->arena, kept, each->key, each->value);
    return kept;
}

static rf_diff diff_of(const rf_decider *d, const rf_object_state *object) {
    const rf_value *initial = d->initial.inputs ? d->initial.inputs : d->spec.init_provider;
    bool updates = d->spec.may_update && object->origin != RF_BY_WATCHING;
    rf_diff diff = rf_diff_object(d->arena, d->kind, object, &d->wanted, initial,
                                  updates && needs_owner_tags(d, object));
    // What a create can't set is part of the create, even where later updates are forbidden.
    bool finishing = !object->settled && object->origin == RF_BY_CREATION;
    if (!updates) {
        diff.call = finishing ? diff.call : NULL;
        diff.forced = naming_changes(d, diff.forced);
    }
    return diff;
}

static bool has_use_at(const rf_uses *uses, const char *field) {
    for (size_t i = 0; i < uses->count; i++)
        if (rf_eq(uses->items[i].field, field))
            return true;
    return false;
}

// A field that is not reset goes on using an object after the manifest has stopped saying so.
static rf_uses lasting_uses(const rf_decider *d, const rf_object_state *object) {
    rf_buf all = {.arena = d->arena};
    rf_buf_add(&all, d->wanted.uses.items, d->wanted.uses.count * sizeof(rf_use));
    for (size_t i = 0; i < object->uses.count; i++) {
        const rf_use *use = &object->uses.items[i];
        const rf_field *field = rf_top_field(d->kind, use->field);
        if (field && use->bond != RF_FLOWS && !has_use_at(&d->wanted.uses, use->field) &&
            (field->immutable || rf_outlasts_removal(d, object, use)) &&
            rf_object_find(rf_resource_find(d->view->state, use->resource), use->object))
            rf_buf_add(&all, use, sizeof *use);
    }
    return (rf_uses){(void *)all.data, all.size / sizeof(rf_use)};
}

static bool is_on_record(const rf_decider *d, const rf_object_state *object, const rf_diff *diff) {
    rf_uses uses = lasting_uses(d, object);
    return d->resource->settled && object->settled && !d->resource->failure &&
           object->observation.presence == RF_READY && !diff->call && !rf_count(diff->forced) &&
           rf_eq(rf_json(d->arena, diff->at_rest), object->inputs) &&
           rf_uses_within(&uses, &object->uses) && rf_uses_within(&object->uses, &uses);
}

// Whether a fresh read shows the object just as the state has it, and ready for a write.
static bool is_as_known(rf_decider *d, const rf_object_state *object, bool quiet) {
    rf_finding finding;
    const rf_found *found = rf_refresh(d, object, &finding);
    if (found && finding == RF_IS_TAKEN)
        rf_hold_taken(d, object, found);
    if (!found || finding == RF_IS_TAKEN)
        return false;
    if (finding == RF_IS_UNSEEN)
        return quiet || rf_poll(d, object->created, object->created + d->window);
    return found->observation.presence == RF_READY || rf_failed_state(d, &found->observation) ||
           rf_poll(d, object->written, RF_NEVER);
}

bool rf_confirm(rf_decider *d, const rf_value *forced) {
    const rf_object_state *object = rf_current(d->resource);
    if (!forced)
        return true;
    d->heir = rf_heir_after_replacement(d, forced);
    return is_as_known(d, object, false) && rf_has_no_foreign_user(d, object);
}

static void append_settled(rf_decider *d, const rf_object_state *object, const rf_diff *diff) {
    const char *failed = rf_failed_state(d, &object->observation);
    if (failed) {
        rf_hold_for(d, RF_PHASE_STUCK, RF_CAUSE_FAILED_STATE,
                    "%s; remove the cause, or delete the resource and apply it again", failed);
        rf_mark_hold(d);
        return;
    }
    rf_uses uses = lasting_uses(d, object);
    rf_settled_event *settled = &rf_append(d, RF_SETTLED)->settled;
    settled->object = object->serial;
    settled->identity = object->identity;
    settled->inputs = rf_json(d->arena, diff->at_rest);
    settled->uses = uses.items;
    settled->use_count = uses.count;
}

void rf_settle(rf_decider *d, const rf_object_state *object) {
    rf_diff diff = diff_of(d, object);
    if (is_as_known(d, object, false))
        append_settled(d, object, &diff);
}

static bool is_making_progress(rf_decider *d, const rf_object_state *object, const rf_diff *diff,
                               const char *changes) {
    const rf_resource *resource = d->resource;
    bool again = resource->repeats &&
                 rf_eq(resource->last_change, rf_change_signature(d->arena, diff->call, changes));
    // The read may lag behind the last write, so each repeat waits longer.
    int64_t repeats = resource->repeats < MOST_REPEATS ? resource->repeats : MOST_REPEATS;
    if (again && d->now < object->written + (RF_SECOND << (repeats - 1)))
        return rf_poll(d, object->written, object->written + (RF_SECOND << (repeats - 1)));
    if ((again ? repeats < MOST_REPEATS : resource->updates < MOST_UPDATES) ||
        d->now >= object->written + RF_HOUR)
        return true;
    rf_idle(d, RF_PHASE_STUCK, object->written + RF_HOUR);
    return rf_hold_for(d, RF_PHASE_STUCK, RF_CAUSE_NOT_CONVERGING,
                       "the update succeeds, but the cloud still differs in %s; write the value as "
                       "the cloud reports it, or stop whatever changes it back",
                       rf_tell_changes(d->arena, d->kind, diff->changes));
}

// No sweep would see an earlier attempt land after this update and undo it.
static bool is_safe_from_late_calls(rf_decider *d, const rf_diff *diff) {
    RF_EACH(change, diff->changes)
        if (rf_field_named(&d->kind->for_provider, change->key)->write_only)
            return rf_not_before(d, d->resource->uncertain_until);
    return true;
}

static void update(rf_decider *d, const rf_object_state *object, const rf_diff *diff) {
    const char *changes = rf_json(d->arena, diff->changes);
    const char *inputs = rf_json(d->arena, diff->after_update);
    if (strlen(changes) + strlen(inputs) > LARGEST_UPDATE) {
        rf_hold_for(d, RF_PHASE_STUCK, RF_CAUSE_TOO_LARGE,
                    "the update comes to more than %d bytes; narrow fieldsFrom", LARGEST_UPDATE);
        return;
    }
    bool held = d->resource->hold &&
                (d->resource->repeats >= MOST_REPEATS || d->resource->updates >= MOST_UPDATES);
    if ((held && !is_making_progress(d, object, diff, changes)) || !rf_may_write(d, RF_UPDATE) ||
        !rf_may_interrupt_again(d, diff, inputs) || !is_safe_from_late_calls(d, diff) ||
        !rf_has_backed_off(d, d->resource->failure, inputs) || !is_as_known(d, object, false) ||
        !is_making_progress(d, object, diff, changes))
        return;
    rf_intended_event *intended =
        &rf_intend(d, RF_UPDATE, &object->identity, diff->after_update)->intended;
    intended->object = object->serial;
    intended->call = diff->call;
    intended->changes = changes;
    intended->uses = d->wanted.uses.items;
    intended->use_count = d->wanted.uses.count;
    bool drifted = object->settled && rf_eq(inputs, object->inputs);
    intended->reason = drifted           ? "it has drifted"
                       : object->settled ? "its inputs changed"
                                         : "it doesn't match its manifest yet";
}

void rf_update_field(rf_decider *d, const rf_object_state *object, const rf_field *field) {
    rf_value *inputs = rf_edit(d->arena, rf_recorded_inputs(d->arena, object));
    rf_set(d->arena, inputs, field->name, rf_get(d->spec.for_provider, field->name));
    d->wanted = (rf_resolution){inputs, object->identity.region, .config = object->identity.config};
    rf_diff diff = rf_diff_object(d->arena, d->kind, object, &d->wanted, NULL, false);
    if (diff.call) // the deletion that needs it has been asked for or approved
        update(d, object, &diff);
}

static void stop_watching(rf_decider *d, const rf_object_state *object) {
    rf_dropped_event *dropped = &rf_append(d, RF_DROPPED)->dropped;
    dropped->object = object->serial;
    dropped->reason = "unwatched";
}

static bool writes_its_secret(rf_decider *d) {
    const char *key = rf_connection_key(d->arena, d->spec.manifest);
    const rf_resource *writer = rf_rival_writer(d->arena, d->view->graph, d->resource, key);
    if (!writer)
        return true;
    rf_await(d, writer->key);
    return rf_hold_for(d, RF_PHASE_STUCK, RF_CAUSE_SECRET_TAKEN, RF_SECRET_IS_TAKEN,
                       rf_label(d, writer->key), rf_label(d, key));
}

// A read that lags may show a predecessor of the same name, with the value that is wanted back.
static bool is_believed(rf_decider *d, const rf_object_state *object) {
    return is_as_known(d, object, false) &&
           (object->origin != RF_BY_CREATION || !rf_is_new(d, object) ||
            rf_poll(d, object->created, object->created + d->window));
}

void rf_decide_maintain(rf_decider *d, const rf_object_state *object) {
    if (!rf_is_sole_owner(d, object) || (!object->settled && !rf_resolve_for_create(d)))
        return;
    rf_diff diff = diff_of(d, object);
    if (!rf_follow_config(d, object, &diff))
        return;
    bool forced = rf_count(diff.forced) > 0, quiet = is_on_record(d, object, &diff);
    if (object->origin == RF_BY_WATCHING && (forced || !rf_only_watches(&d->spec))) {
        stop_watching(d, object);
        return;
    }
    // Nothing can be concluded from a diff until the object has been seen once.
    if (!rf_is_unheld(d) ||
        ((d->local->recheck || !object->seen) && !is_as_known(d, object, quiet)))
        return;
    if (rf_has_lost_secret(d->kind, object)) {
        rf_decide_presumed(d, object);
        return;
    }
    if (!forced && rf_has_lost_a_secret(d->arena, &d->spec, d->resource)) {
        rf_hold_for(d, RF_PHASE_STUCK, RF_CAUSE_SECRET_LOST,
                    "%s was made, but the only reply with its secret was lost; delete the resource "
                    "and apply it again",
                    object->identity.id);
        return;
    }
    if (!forced && !diff.call && !writes_its_secret(d))
        return;
    if (!forced && !rf_may_let_go(d, &diff))
        return;
    d->at_rest = quiet;
    if (quiet || !rf_is_acyclic(d) || (diff.excused && !forced && !is_believed(d, object)))
        return;
    if (forced) {
        if (rf_may_replace(d, &diff))
            rf_decide_obtain(d, diff.forced);
        else if (!rf_has_config(d, object))
            rf_mark_hold(d);
    } else if (diff.call) {
        // In the other order, a held update would look busy with the wait for the barrier.
        if (rf_may_update(d, object, &diff) && rf_has_no_rival(d, &diff))
            update(d, object, &diff);
    } else if (is_as_known(d, object, false)) {
        append_settled(d, object, &diff);
    }
}
