// Rules for a current object that exists: compare it with its manifest, confirm the comparison by
// a read, and record that the two match.
#include "engine/decide/rules.h"

#include "engine/diff/removal.h"
#include "engine/resolve/connection.h"

#include <assert.h>
#include <string.h>

static bool needs_owner_tags(const rf_decider *d, const rf_object_state *object) {
    return d->kind->tagging == RF_TAGS_ALWAYS && object->origin != RF_BY_WATCHING && object->seen &&
           !rf_is_tagged_as_ours(d, &object->observation.owner_tags) &&
           !rf_get(rf_json_read(d->arena, object->result), RF_OWNER_TAGS_DENIED);
}

// The forced changes that make the manifest name a different object.
static const rf_value *naming_changes(const rf_decider *d, const rf_value *forced) {
    rf_value *kept = rf_object(d->arena);
    bool by_key = d->kind->naming != RF_NAMED_BY_CLOUD || !d->spec.external_name;
    RF_EACH(each, forced)
        if (!rf_field_named(&d->kind->for_provider, each->key) ||
            (by_key && rf_has_str(d->kind->key, each->key)))
            rf_set(d->arena, kept, each->key, each->value);
    return kept;
}

static rf_diff diff_as_observed(const rf_decider *d, const rf_object_state *object) {
    const rf_value *initial = d->initial.inputs ? d->initial.inputs : d->spec.init_provider;
    bool may_update = d->spec.may_update && object->origin != RF_BY_WATCHING;
    rf_diff diff = rf_diff_object(d->arena, d->kind, object, &d->wanted, initial,
                                  may_update && needs_owner_tags(d, object));
    if (!may_update) {
        // An update that sets what the create call couldn't is part of the create, and is allowed.
        bool finishes_create = !object->settled && object->origin == RF_BY_CREATION;
        diff.call = finishes_create ? diff.call : NULL;
        diff.forced = naming_changes(d, diff.forced);
    }
    return diff;
}

// While reads lag behind an update, an edit is compared with what was written. So the edit needn't
// wait, and isn't lost if it goes back to the value that the reads still show. But the updates of
// one edit go in order, each after the one before it has shown.
rf_diff rf_diff_of(const rf_decider *d, const rf_object_state *object) {
    rf_diff observed = diff_as_observed(d, object);
    rf_lag lag = rf_lag_of(d, object);
    if (!lag.fields || (observed.call && lag.lacks_last_write && d->resource->updates))
        return observed;
    rf_object_state caught_up = *object;
    caught_up.observation.fields = rf_json(d->arena, lag.fields);
    rf_diff assumed = diff_as_observed(d, &caught_up);
    return assumed.call ? assumed : observed;
}

static bool has_use_at(const rf_uses *uses, const char *field) {
    for (size_t i = 0; i < uses->count; i++)
        if (rf_eq(uses->items[i].field, field))
            return true;
    return false;
}

static bool is_within(const char *path, const char *outer) {
    return rf_starts(path, outer) && strchr(".[", path[strlen(outer)]);
}

// Whether removing this path from the manifest may have left its value in the cloud.
static bool may_not_be_reset(const rf_decider *d, const rf_object_state *object,
                             const rf_field *top, const char *path) {
    const rf_value *record = rf_json_read(d->arena, object->inputs);
    RF_EACH(unmanaged, rf_get(record, RF_UNMANAGED))
        if (is_within(path, unmanaged->key))
            return true;
    const char *dot = strrchr(path, '.');
    const rf_field *field = dot ? rf_field_named(top, dot + 1) : top;
    return field && (field->clears || rf_at(record, path));
}

// Whether the last observation still has the id of `used` at this path, although the manifest no
// longer sets the path.
static bool cloud_still_shows(const rf_decider *d, const rf_object_state *object,
                              const rf_field *top, const char *path, const rf_object_state *used) {
    if (rf_ends(path, "]")) // the cloud has its own order for a list, so search all of it
        path = rf_strndup(d->arena, path, (size_t)(strrchr(path, '[') - path));
    if (rf_blank(used->identity.id) || rf_at(d->wanted.inputs, path))
        return false;
    const rf_value *shown = rf_at(rf_json_read(d->arena, object->observation.fields), path);
    return shown && strstr(rf_json(d->arena, shown), used->identity.id) &&
           may_not_be_reset(d, object, top, path);
}

// Whether a use that was removed from the manifest still exists in the cloud. That happens if the
// field is immutable, or isn't reset when it is removed.
static bool outlasts_manifest(const rf_decider *d, const rf_object_state *object,
                              const rf_use *use) {
    const rf_field *top = rf_top_field(d->kind, use->field);
    if (!top || use->bond == RF_FLOWS || has_use_at(&d->wanted.uses, use->field))
        return false;
    const rf_object_state *used =
        rf_object_find(rf_resource_find(d->view->state, use->resource), use->object);
    return used && (top->immutable || cloud_still_shows(d, object, top, use->field, used));
}

static rf_uses uses_to_record(const rf_decider *d, const rf_object_state *object) {
    rf_buf all = {.arena = d->arena};
    rf_buf_add(&all, d->wanted.uses.items, d->wanted.uses.count * sizeof(rf_use));
    for (size_t i = 0; i < object->uses.count; i++)
        if (outlasts_manifest(d, object, &object->uses.items[i]))
            rf_buf_add(&all, &object->uses.items[i], sizeof(rf_use));
    return (rf_uses){(void *)all.data, all.size / sizeof(rf_use)};
}

bool rf_object_is_at_rest(const rf_decider *d, const rf_object_state *object, const rf_diff *diff) {
    if (!d->resource->settled || !object->settled || d->resource->failure ||
        object->observation.presence != RF_READY || diff->call || rf_count(diff->forced))
        return false;
    rf_uses uses = uses_to_record(d, object);
    return rf_eq(rf_json(d->arena, diff->at_rest), object->inputs) &&
           rf_uses_within(&uses, &object->uses) && rf_uses_within(&object->uses, &uses);
}

// An object that the resource only observes is dropped from the record when the manifest names
// another object, or when the management policies start to allow writes.
RF_RULE rf_stop_watching(rf_decider *d, const rf_object_state *object, const rf_diff *diff) {
    if (object->origin != RF_BY_WATCHING || (!rf_count(diff->forced) && rf_only_watches(&d->spec)))
        return RF_GO_ON;
    return rf_drop(d, object, "unwatched");
}

static RF_RULE wait_until_ready(rf_decider *d, const rf_object_state *object,
                                const rf_object_read *read) {
    const rf_observation *now = &read->found->observation;
    if (read->finding == RF_FOUND_TAKEN)
        return rf_retake_or_hold(d, object, read->found);
    if (read->finding == RF_FOUND_TOO_EARLY)
        return rf_poll_until_visible(d, object);
    if (now->presence != RF_READY && !rf_failed_state(d, now) && !rf_only_lacks_readiness(d, now))
        return rf_poll(d, object->written, RF_NEVER);
    return RF_GO_ON;
}

RF_RULE rf_confirm_observation(rf_decider *d, const rf_object_state *object) {
    rf_object_read read;
    RF_TRY(rf_refresh(d, object, &read));
    return wait_until_ready(d, object, &read);
}

RF_RULE rf_check_for_drift(rf_decider *d, const rf_object_state *object, bool at_rest) {
    rf_object_read read;
    RF_TRY(rf_refresh(d, object, &read));
    if (at_rest && read.finding == RF_FOUND_TOO_EARLY)
        return RF_GO_ON;
    return wait_until_ready(d, object, &read);
}

// An immutable field was edited to the value that the last read showed. If the object is new, that
// read may have been of its predecessor, and the edit needs a replacement after all.
RF_RULE rf_confirm_after_lag(rf_decider *d, const rf_object_state *object) {
    rf_object_read read;
    RF_TRY(rf_refresh(d, object, &read));
    RF_TRY(wait_until_ready(d, object, &read));
    if (object->origin == RF_BY_CREATION && rf_is_too_early(d, object, read.asked))
        return rf_poll_until_visible(d, object);
    return RF_GO_ON;
}

// The reply to the create was lost, and with it a secret, such as an access key's. So the object is
// useless. But the only evidence that refold made it is that it is new in a list, which isn't
// enough to delete it. A person has to decide.
RF_RULE rf_hold_if_maker_unknown(rf_decider *d, const rf_object_state *object) {
    if (!rf_has_lost_secret(d->kind, object))
        return RF_GO_ON;
    if (d->resource->approved_for == RF_CAUSE_DUPLICATE)
        return rf_leave_in_place(d, object);
    rf_object_read read;
    RF_TRY(rf_refresh(d, object, &read));
    if (read.finding == RF_FOUND_TOO_EARLY)
        return rf_poll_until_visible(d, object);
    return rf_standing_hold_for(
        d, RF_CAUSE_DUPLICATE,
        "the reply to its create was lost, and %s is new, but may be someone else's; "
        "if nobody uses it, delete it and apply again; to leave it and make another, "
        "run `%s`",
        object->identity.id, rf_approve_command(d));
}

RF_RULE rf_hold_if_secret_lost(rf_decider *d, const rf_object_state *object) {
    if (!rf_lacks_connection_secret(d->arena, &d->spec, d->resource))
        return RF_GO_ON;
    return rf_hold_for(d, RF_CAUSE_SECRET_LOST,
                       "%s was made, but the only reply with its secret was lost; delete the "
                       "resource and apply it again",
                       object->identity.id);
}

RF_RULE rf_hold_if_secret_taken(rf_decider *d) {
    const char *key = rf_connection_key(d->arena, d->spec.manifest);
    const rf_resource *writer = rf_rival_writer(d->arena, d->view->graph, d->resource, key);
    if (!writer)
        return RF_GO_ON;
    rf_await(d, writer->key);
    return rf_hold_for(d, RF_CAUSE_SECRET_TAKEN, RF_SECRET_IS_TAKEN, rf_label(d, writer->key),
                       rf_label(d, key));
}

// The manifest has dropped a field that grants access, and the cloud has no way to reset it.
RF_RULE rf_hold_if_grant_remains(rf_decider *d, const rf_diff *diff) {
    if (!rf_count(diff->grants) || !d->spec.may_update)
        return RF_GO_ON;
    const rf_entry *grant = rf_begin(diff->grants);
    return rf_hold_for(d, RF_CAUSE_IRREVOCABLE,
                       "%s can't be reset, so it would be no longer managed and still grant %s; "
                       "give it a value again, or take that away in the cloud",
                       grant->key, rf_str(grant->value));
}

// The object's failed state, or NULL. If the object has never been ready since its create failed,
// the create's failure is the likely cause, and is added.
static const char *failure_of_object(const rf_decider *d, const rf_object_state *object) {
    const char *state = rf_failed_state(d, &object->observation);
    if (!state || object->settled)
        return state;
    const char *cause = rf_get_str(rf_json_read(d->arena, object->result), RF_CREATE_FAILURE);
    return cause ? rf_format(d->arena, "%s (%s)", state, cause) : state;
}

rf_ruling rf_settle(rf_decider *d, const rf_object_state *object, const rf_diff *diff) {
    assert(object->standing == RF_CURRENT);
    RF_TRY(rf_confirm_observation(d, object));
    if (rf_only_lacks_readiness(d, &object->observation))
        return rf_wait_for_controller(d, object);
    const char *failed = failure_of_object(d, object);
    if (failed)
        return rf_standing_hold_for(
            d, RF_CAUSE_FAILED_STATE,
            "%s; remove the cause, or delete the resource and apply it again", failed);
    rf_uses uses = uses_to_record(d, object);
    rf_settled_event settled = {.object = object->serial,
                                .identity = object->identity,
                                .inputs = rf_json(d->arena, diff->at_rest),
                                .uses = uses.items,
                                .use_count = uses.count};
    return rf_append(d, (rf_event){.type = RF_SETTLED, .settled = settled});
}
