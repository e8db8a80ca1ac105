// Whether an object may be replaced, and the start of a replacement that must delete first.
//
// A replacement normally creates the successor first. If the two objects can't exist side by side,
// the old one is retired instead: it is condemned, deleted, and only then made again.
#include "engine/decide/rules.h"

#include "engine/harm/approval.h"
#include "engine/spec/identity.h"
#include "refold/cluster_object.h"

#include <assert.h>

static bool must_delete_first(const rf_decider *d, const rf_value *forced) {
    const rf_identity *old = &rf_current(d->resource)->identity;
    const char *account = d->kind->account_field;
    if (rf_get(forced, "account") || (account && rf_get(forced, account)))
        return false;
    const rf_value *inputs =
        rf_create_inputs(d->arena, &d->spec, d->wanted.inputs, d->spec.init_provider);
    rf_identity successor = rf_identity_for(d, old->account, inputs);
    return rf_identities_clash(d->arena, d->kind, old, &successor);
}

// The reasons below complete a sentence, such as "changing x replaces the object, ".

// The reason to ask for approval if the name, region or account changes, or if a selector now
// matches another resource. NULL for other changes.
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

// Whether every forced change comes from the replacement of a source. If so, the source's own check
// has covered the interruptions that this replacement causes.
static bool only_follows_sources(const rf_decider *d, const rf_value *forced) {
    RF_EACH(each, forced)
        if (!rf_follows_source(d, rf_current(d->resource), each->key))
            return false;
    return true;
}

// `first` may be NULL.
static const char *and_also(const rf_decider *d, const char *first, const char *second) {
    return rf_format(d->arena, "%s%sand %s", first ? first : "", first ? ", " : "", second);
}

// Why the replacement needs this resource's own approval, or NULL.
static const char *why_approval_is_needed(const rf_decider *d, const rf_value *forced,
                                          const char *interruption) {
    const rf_object_state *object = rf_current(d->resource);
    bool follows = only_follows_sources(d, forced);
    rf_harm harm = d->spec.may_delete
                       ? rf_harm_of_replacement(d->arena, d->view, d->resource, object, forced)
                       : (rf_harm){0};
    const char *why = why_move_needs_approval(d, forced);
    why = why ? why : rf_why_replacing_needs_approval(&d->spec, object);
    if (harm.type == RF_LOSES_DATA || (harm.type && !follows))
        why = rf_format(d->arena, "which %s", harm.words);
    return interruption && !follows ? and_also(d, why, interruption) : why;
}

static bool is_replacement_approved(const rf_decider *d, bool lowers_a_guard) {
    rf_spec spec = d->spec;
    spec.always_replace &= !lowers_a_guard; // `refold.io/replace: allow` doesn't extend to guards
    return !rf_approval_is_overtaken(d) &&
           rf_is_approved(d->view, d->resource, &spec, RF_CAUSE_REPLACEMENT);
}

static RF_RULE check_replacement(rf_decider *d, const rf_diff *diff) {
    const char *change = rf_format(d->arena, "changing %s replaces the object",
                                   rf_describe_changes(d->arena, d->kind, diff->forced));
    bool deletes_first = must_delete_first(d, diff->forced);
    RF_TRY(rf_hold_for_obstacle(
        d, rf_obstacle_to_replacing(d->arena, d->view, d->resource, deletes_first), change));

    rf_cascade cascade = rf_cascade_of_replacement(d->arena, d->view, d->resource, deletes_first);
    const char *why = why_approval_is_needed(d, diff->forced, cascade.interruption);
    const char *guard = rf_guard_lowered_in_successor(d, diff);
    if (guard)
        why = and_also(d, why, rf_format(d->arena, "leaves the new one without %s", guard));
    // Nobody is asked to approve a replacement that couldn't go through anyway.
    bool is_possible =
        !cascade.obstacle.resource || cascade.obstacle.why == RF_CAUSE_OTHER_APPROVAL;
    if (why && is_possible && !is_replacement_approved(d, guard != NULL))
        return rf_hold_for(d, RF_CAUSE_REPLACEMENT, "%s%s, %s; undo the change, or run `%s`",
                           change, deletes_first ? " by deleting it first" : "", why,
                           rf_approve_command(d));
    return rf_hold_for_obstacle(d, cascade.obstacle, change);
}

RF_RULE rf_hold_harmful_replacement(rf_decider *d, const rf_diff *diff) {
    if (!check_replacement(d, diff).stops)
        return RF_GO_ON;
    // If the ProviderConfig is new, finding its account took a read. A standing hold avoids
    // repeating that read in each decision.
    return rf_has_wanted_config(d, rf_current(d->resource)) ? RF_STOP : rf_make_hold_stand(d);
}

// The resource that the replaced object would be handed to, or NULL if it would be deleted.
static const rf_resource *heir_after_replacement(const rf_decider *d, const rf_value *forced) {
    const char *key = rf_key_lock_name(d->arena, d->kind, &rf_current(d->resource)->identity);
    const rf_lock_request *heir =
        rf_blank(key) ? NULL : rf_key_lock_heir(d->view, key, d->resource);
    return heir && !must_delete_first(d, forced) ? rf_resource_find(d->view->state, heir->resource)
                                                 : NULL;
}

RF_RULE rf_confirm_replacement(rf_decider *d, const rf_value *forced) {
    if (!forced)
        return RF_GO_ON;
    const rf_object_state *object = rf_current(d->resource);
    assert(object);
    RF_TRY(rf_confirm_observation(d, object));
    return rf_hold_for_unmanaged_user(d, object, heir_after_replacement(d, forced));
}

// `why_approval` is NULL if the deletion needs no approval beyond the checks that led here.
static rf_ruling retire(rf_decider *d, const rf_value *forced, const char *reason,
                        const char *why_approval) {
    const rf_resource *resource = d->resource;
    const char *change = rf_format(d->arena, "%s, so it must be deleted and made again", reason);
    RF_TRY(rf_hold_for_obstacle(d, rf_obstacle_to_replacing(d->arena, d->view, resource, true),
                                change));
    if (why_approval && !is_replacement_approved(d, false))
        return rf_hold_for(d, RF_CAUSE_REPLACEMENT, "%s, %s; run `%s`", change, why_approval,
                           rf_approve_command(d));
    rf_cascade cascade = rf_cascade_of_replacement(d->arena, d->view, resource, true);
    RF_TRY(rf_hold_for_obstacle(d, cascade.obstacle, change));
    RF_TRY(rf_wait_until_writable(d, RF_DELETE));
    RF_TRY(rf_confirm_replacement(d, forced));
    RF_TRY(rf_wait_for_barrier(d));
    rf_retired_event retired = {.object = rf_current(resource)->serial,
                                .changes = rf_json(d->arena, forced),
                                .reason = reason,
                                .claim = d->lock};
    return rf_append(d, (rf_event){.type = RF_RETIRED, .retired = retired});
}

rf_ruling rf_retire_first(rf_decider *d, const rf_value *forced) {
    const char *reason =
        forced ? rf_format(d->arena, "its successor can't exist beside it after changing %s",
                           rf_describe_changes(d->arena, d->kind, forced))
               : "it is trading places with another resource";
    return retire(d, forced, reason, NULL);
}

// Retires the object if a source that it pins is condemned. For example, if a VPC must be deleted
// before it is made again, its subnets must be deleted first.
RF_RULE rf_retire_with_source(rf_decider *d, const rf_object_state *object) {
    const rf_resource *source = rf_condemned_source(d, object);
    if (!source)
        return RF_GO_ON;
    const char *reason = rf_format(d->arena, "%s is being replaced", rf_label(d, source->key));
    return retire(d, NULL, reason, why_approval_is_needed(d, NULL, NULL));
}

// Only a cluster knows which of its fields are immutable. Its adapter reports a conflict for an
// edit that only a new object can take. After a new request, such as the approval, the edit is
// tried again first.
RF_RULE rf_retire_if_edit_refused(rf_decider *d, const rf_object_state *object,
                                  const rf_diff *diff) {
    const rf_failure *failure = d->resource->failure;
    if (!rf_is_cluster_kind(d->kind) || !failure || failure->verb != RF_UPDATE ||
        failure->fault != RF_FAULT_CONFLICT || failure->offset < d->resource->requested ||
        !rf_eq(failure->inputs, rf_json(d->arena, diff->after_update)))
        return RF_GO_ON;
    // A refusal may also be a passing one, as that to grow a claim that isn't bound yet. So
    // `refold.io/replace: allow` isn't enough to do harm on its word.
    if (rf_harm_of_deletion(d->arena, d->view, d->resource, object).type)
        d->spec.always_replace = false;
    return retire(d, NULL, failure->message, why_approval_is_needed(d, NULL, NULL));
}

const rf_object_state *rf_used_object(const rf_decider *d, const char *inputs, const rf_use *use,
                                      const rf_resource *source) {
    const rf_resource *recorded = rf_resource_find(d->view->state, use->resource);
    const rf_object_state *used = rf_object_find(recorded, use->object);
    if (used || !source)
        return source == recorded ? used : NULL;
    // After a hand-over or a second adoption the object has another serial, so go by its id.
    const rf_catalog *catalog = d->view->catalog;
    if (rf_kind_of_key(catalog, source->key) != rf_kind_of_key(catalog, use->resource))
        return NULL;
    const char *id = rf_str(rf_at(rf_json_read(d->arena, inputs), use->field));
    for (used = source->objects; id && used; used = used->next)
        if (rf_eq(used->identity.id, id))
            return used;
    return NULL;
}

static bool is_immutable_pin(const rf_decider *d, const rf_use *use) {
    const rf_field *field = rf_top_field(d->kind, use->field);
    return use->bond == RF_PINS && field && field->immutable;
}

static bool uses_condemned_object(const rf_decider *d, const rf_object_state *user,
                                  const rf_use *use, const rf_resource *source) {
    const rf_object_state *used = rf_used_object(d, rf_recorded_text(user), use, source);
    return used && used->standing == RF_CONDEMNED && !source->deleting;
}

const rf_resource *rf_condemned_source(const rf_decider *d, const rf_object_state *object) {
    for (size_t i = 0; object->origin != RF_BY_WATCHING && i < object->uses.count; i++) {
        const rf_use *use = &object->uses.items[i];
        if (!is_immutable_pin(d, use))
            continue;
        const rf_resource *source = rf_resource_find(d->view->state, use->resource);
        if (uses_condemned_object(d, object, use, source))
            return source;
        // The used object may have been handed to a resource that the manifest now refers to.
        RF_EACH(key, d->wanted.sources) {
            source = rf_resource_find(d->view->state, rf_str(key->value));
            if (uses_condemned_object(d, object, use, source))
                return source;
        }
    }
    return NULL;
}
