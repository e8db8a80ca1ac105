// Whether an object may be replaced, and the start of a replacement that must delete first.
#include "engine/decide/decider.h"

static const char *why_move_needs_approval(const rf_decider *d, const rf_value *forced) {
    RF_EACH(each, forced) {
        if (!rf_field_named(&d->kind->for_provider, each->key) || rf_eq(each->key, "region") ||
            rf_eq(each->key, d->kind->account_field))
            return rf_eq(each->key, RF_NAME_INPUT) ? "which others may know by its name"
                                                   : "and moves it to another region or account";
        if (rf_has_str(d->wanted.reselected, each->key))
            return "because its selector now matches another resource";
    }
    return NULL;
}

// If so, the replacement of those sources was checked with all that follows from it.
static bool only_follows(const rf_decider *d, const rf_value *forced) {
    RF_EACH(each, forced)
        if (!rf_follows_source(d, rf_current(d->resource), each->key))
            return false;
    return true;
}

static bool must_delete_first(const rf_decider *d, const rf_value *forced) {
    const rf_identity *old = &rf_current(d->resource)->identity;
    const char *account = d->kind->account_field;
    if (rf_get(forced, "account") || (account && rf_get(forced, account)))
        return false;
    const rf_value *inputs =
        rf_create_inputs(d->arena, &d->spec, d->wanted.inputs, d->spec.init_provider);
    rf_identity new = rf_identity_of(d->arena, d->kind, old->account, d->wanted.region, inputs);
    return rf_identities_clash(d->arena, d->kind, old, &new);
}

const rf_resource *rf_heir_after_replacement(const rf_decider *d, const rf_value *forced) {
    const char *key = rf_key_lock_name(d->arena, d->kind, &rf_current(d->resource)->identity);
    const rf_lock_request *heir =
        rf_blank(key) ? NULL : rf_key_lock_heir(d->view->state, key, d->resource);
    return heir && !must_delete_first(d, forced) ? rf_resource_find(d->view->state, heir->resource)
                                                 : NULL;
}

// What makes the replacement wait for this resource's own approval, or NULL.
static const char *why_approval(const rf_decider *d, const rf_value *forced, bool follows,
                                const char *interruption) {
    const rf_object_state *object = rf_current(d->resource);
    rf_harm harm = d->spec.may_delete
                       ? rf_harm_of_replacement(d->arena, d->view, d->resource, object, forced)
                       : (rf_harm){0};
    const char *why = why_move_needs_approval(d, forced);
    why = why ? why : rf_why_replacing_needs_approval(&d->spec, object);
    if (harm.type == RF_LOSES_DATA || (harm.type && !follows))
        why = rf_format(d->arena, "which %s", harm.words);
    if (!interruption || follows)
        return why;
    return rf_format(d->arena, "%s%sand %s", why ? why : "", why ? ", " : "", interruption);
}

bool rf_may_replace(rf_decider *d, const rf_diff *diff) {
    const rf_value *forced = diff->forced;
    const char *change = rf_format(d->arena, "changing %s replaces the object",
                                   rf_tell_changes(d->arena, d->kind, forced));
    bool first = must_delete_first(d, forced);
    if (!rf_is_clear(d, rf_obstacle_to_replacing(d->arena, d->view, d->resource, first), change))
        return false;
    rf_cascade cascade = rf_cascade_of_replacement(d->arena, d->view, d->resource, first);
    const char *why = why_approval(d, forced, only_follows(d, forced), cascade.interruption);
    const char *lowered = rf_guard_lowered_in_successor(d, diff);
    if (lowered)
        why = rf_format(d->arena, "%s%sand leaves the new one without %s", why ? why : "",
                        why ? ", " : "", lowered);
    rf_spec spec = d->spec;
    spec.always_replace &= !lowered; // the annotation allows no guard to be lowered
    bool is_possible =
        !cascade.obstacle.resource || cascade.obstacle.why == RF_CAUSE_OTHER_APPROVAL;
    if (!why || !is_possible ||
        rf_is_approved(d->view->state, d->resource, &spec, RF_CAUSE_REPLACEMENT))
        return rf_is_clear(d, cascade.obstacle, change);
    return rf_hold_for(
        d, RF_PHASE_STUCK, RF_CAUSE_REPLACEMENT, "%s%s, %s; undo the change, or run `%s`", change,
        first ? " by deleting it first" : "", why, rf_approve_command(d, d->resource->key));
}

static bool may_delete_first(rf_decider *d, bool approved, const char *cause) {
    const rf_resource *resource = d->resource;
    const char *change = rf_format(d->arena, "%s, so it must be deleted and made again", cause);
    if (!rf_is_clear(d, rf_obstacle_to_replacing(d->arena, d->view, resource, true), change))
        return false;
    const char *why = approved ? NULL : why_approval(d, NULL, true, NULL);
    if (why && !rf_is_approved(d->view->state, resource, &d->spec, RF_CAUSE_REPLACEMENT))
        return rf_hold_for(d, RF_PHASE_STUCK, RF_CAUSE_REPLACEMENT, "%s, %s; run `%s`", change, why,
                           rf_approve_command(d, resource->key));
    return rf_is_clear(d, rf_cascade_of_replacement(d->arena, d->view, resource, true).obstacle,
                       change);
}

static bool is_fixed_pin(const rf_kind *kind, const rf_use *use) {
    const rf_field *field = kind ? rf_top_field(kind, use->field) : NULL;
    return use->bond == RF_PINS && field && field->immutable;
}

static void retire(rf_decider *d, bool approved, const rf_value *forced, const char *cause) {
    const rf_object_state *object = rf_current(d->resource);
    if (!may_delete_first(d, approved, cause) || !rf_may_write(d, RF_DELETE) ||
        !rf_confirm(d, forced) || !rf_pass_barrier(d))
        return;
    rf_retired_event *retired = &rf_append(d, RF_RETIRED)->retired;
    retired->object = object->serial;
    retired->changes = rf_json(d->arena, forced);
    retired->reason = cause;
    retired->claim = d->claim;
}

void rf_condemn(rf_decider *d, const rf_value *forced) {
    const char *cause =
        forced ? rf_format(d->arena, "its successor can't exist beside it after changing %s",
                           rf_tell_changes(d->arena, d->kind, forced))
               : "it is trading places with another resource";
    retire(d, true, forced, cause);
}

const rf_object_state *rf_used_object(const rf_decider *d, const char *inputs, const rf_use *use,
                                      const rf_resource *source) {
    const rf_resource *recorded = rf_resource_find(d->view->state, use->resource);
    const rf_object_state *used = rf_object_find(recorded, use->object);
    if (used || !source)
        return source == recorded ? used : NULL;
    // It may have been handed over or adopted again, and be on record under another serial.
    const rf_catalog *catalog = d->view->catalog;
    if (rf_kind_of_key(catalog, source->key) != rf_kind_of_key(catalog, use->resource))
        return NULL;
    const char *id = rf_str(rf_at(rf_json_read(d->arena, inputs), use->field));
    for (used = source->objects; used && (!id || !rf_eq(used->identity.id, id));)
        used = used->next;
    return used;
}

static bool is_condemned(const rf_decider *d, const rf_object_state *user, const rf_use *use,
                         const rf_resource *source) {
    const rf_object_state *used = rf_used_object(d, rf_recorded_text(user), use, source);
    return used && used->standing == RF_CONDEMNED && !source->deleting;
}

const rf_resource *rf_condemned_pin(const rf_decider *d, const rf_object_state *object) {
    for (size_t i = 0; object->origin != RF_BY_WATCHING && i < object->uses.count; i++) {
        const rf_use *use = &object->uses.items[i];
        if (!is_fixed_pin(d->kind, use))
            continue;
        const rf_resource *source = rf_resource_find(d->view->state, use->resource);
        if (is_condemned(d, object, use, source))
            return source;
        RF_EACH(key, d->wanted.sources) {
            source = rf_resource_find(d->view->state, rf_str(key->value));
            if (is_condemned(d, object, use, source))
                return source;
        }
    }
    return NULL;
}

void rf_decide_teardown(rf_decider *d, const rf_resource *pinned) {
    retire(d, false, NULL, rf_format(d->arena, "%s is being replaced", rf_label(d, pinned->key)));
}
