// The order of a decision. Each function here is one phase, and lists its rules by precedence:
// RF_TRY applies a rule, and the first rule that stops ends the phase. rules.h says where each is.
//
//   rf_decide
//     decide_resource
//       decide_current_object
//         maintain_object         the object exists: update it, replace it, or settle
//           update_object
//         obtain_object           the resource needs an object: adopt one, or create one
//           create_object
//       remove_object             for each old object, and for all of a deleted resource's
//         orphan_object
//         delete_object
//     update_hold
#include "engine/decide/rules.h"

#include "engine/spec/usage.h"

#include <assert.h>

static rf_ruling create_object(rf_decider *d, const rf_identity *identity, const char *inputs,
                               const rf_value *forced, const rf_found *before) {
    RF_TRY(rf_wait_for_offer_to_end(d, identity->key));
    RF_TRY(rf_hold_for_forgotten_object(d, identity));
    RF_TRY(rf_hold_if_create_forbidden(d));
    RF_TRY(rf_hold_unreviewed_create(d));
    RF_TRY(rf_hold_if_vanished(d));
    RF_TRY(rf_hold_if_guard_empty(d));
    RF_TRY(rf_hold_if_parent_loses_data(d));
    RF_TRY(rf_wait_until_writable(d, RF_CREATE));
    if (forced)
        RF_TRY(rf_wait_for_barrier(d));
    return rf_intend_create(d, identity, inputs, forced, before);
}

// Adopts or creates an object, either because the resource has none, or because the changes in
// `forced` replace the current one.
static rf_ruling obtain_object(rf_decider *d, const rf_value *forced) {
    RF_TRY(rf_hold_if_field_unknown(d));
    RF_TRY(rf_resolve_init_provider(d));
    RF_TRY(rf_keep_standing_hold(d));
    const rf_value *inputs = rf_inputs_for_create(d);
    const char *inputs_json = rf_json(d->arena, inputs);
    RF_TRY(rf_check_create_inputs(d, inputs_json));
    RF_TRY(rf_hold_if_anothers(d));

    // An object that the resource has had is better than a new one.
    RF_TRY(rf_reread_absent_object(d));
    RF_TRY(rf_revive_old_object(d));
    RF_TRY(rf_back_off_after_early_end(d, inputs_json));
    RF_TRY(rf_wait_out_absence(d));

    // Next comes an object that the manifest names, or that someone else made for this resource.
    if (rf_only_watches(&d->spec))
        return rf_start_watching(d);
    const char *account = NULL;
    RF_TRY(rf_find_account(d, &account));
    RF_TRY(rf_adopt_by_external_name(d, account, forced));
    if (!forced)
        RF_TRY(rf_avoid_duplicate(d, account));

    // Last, prepare a create: lock the new object's key, and check that no object is in the way.
    rf_identity identity = rf_identity_for(d, account, inputs);
    if (!rf_blank(identity.key))
        RF_TRY(rf_lock_key(d, identity.key));
    RF_TRY(rf_make_room(d, &identity, forced));
    RF_TRY(rf_confirm_replacement(d, forced));
    rf_object_read existing = {0};
    RF_TRY(rf_read_before_create(d, &identity, &existing));
    if (existing.found && existing.found->observation.presence != RF_ABSENT) {
        RF_TRY(rf_wait_for_bridge(d, existing.found));
        return rf_adopt_or_hold(d, &identity, &existing);
    }
    return create_object(d, &identity, inputs_json, forced, existing.found);
}

static rf_ruling update_object(rf_decider *d, const rf_object_state *object, const rf_diff *diff) {
    rf_update update = rf_update_of(d, object, diff);
    RF_TRY(rf_hold_oversized_update(d, &update));
    RF_TRY(rf_keep_hold_if_not_converging(d, &update));
    RF_TRY(rf_wait_until_writable(d, RF_UPDATE));
    RF_TRY(rf_avoid_second_interruption(d, &update));
    RF_TRY(rf_wait_for_late_update(d, &update));
    RF_TRY(rf_back_off(d, d->resource->failure, update.inputs));
    RF_TRY(rf_confirm_observation(d, object));
    RF_TRY(rf_wait_for_update_to_show(d, &update));
    RF_TRY(rf_hold_if_not_converging(d, &update));
    return rf_intend_update(d, &update);
}

static rf_ruling maintain_object(rf_decider *d, const rf_object_state *object) {
    RF_TRY(rf_wait_for_giver(d, object));
    if (!object->settled)
        RF_TRY(rf_resolve_init_provider(d));
    rf_diff diff = rf_diff_of(d, object);
    RF_TRY(rf_follow_provider_config(d, object, &diff));
    RF_TRY(rf_stop_watching(d, object, &diff));
    RF_TRY(rf_keep_standing_hold(d));

    bool at_rest = rf_object_is_at_rest(d, object, &diff);
    if (d->local->recheck ||
        !object->seen) // a diff means nothing until a read has shown the object
        RF_TRY(rf_check_for_drift(d, object, at_rest));
    RF_TRY(rf_hold_if_maker_unknown(d, object));

    if (rf_count(diff.forced)) {
        RF_TRY(rf_hold_if_cyclic(d));
        RF_TRY(rf_hold_unreviewed_change(d, object, &diff));
        RF_TRY(rf_hold_harmful_replacement(d, &diff));
        return obtain_object(d, diff.forced);
    }

    RF_TRY(rf_hold_if_secret_lost(d, object));
    if (!diff.call)
        RF_TRY(rf_hold_if_secret_taken(d));
    RF_TRY(rf_hold_if_grant_remains(d, &diff));
    d->at_rest = at_rest;
    if (at_rest)
        return rf_poll_for_composite(d, object);

    RF_TRY(rf_hold_if_field_unknown(d));
    RF_TRY(rf_hold_if_cyclic(d));
    if (diff.edited_to_match)
        RF_TRY(rf_confirm_after_lag(d, object));
    if (!diff.call) {
        RF_TRY(rf_wait_for_steps_to_show(d, object));
        RF_TRY(rf_wait_for_namesake_to_fade(d, object, diff.at_rest));
        return rf_settle(d, object, &diff);
    }
    rf_wake_when_lag_ends(d, object);
    RF_TRY(rf_hold_unreviewed_change(d, object, &diff));
    // rf_hold_for_rival may wait for a barrier, which reports the resource as busy. So the check
    // for harm comes first, or an update that needs approval would look busy instead of held.
    RF_TRY(rf_hold_harmful_update(d, object, &diff));
    RF_TRY(rf_hold_if_anothers(d));
    RF_TRY(rf_hold_for_rival(d, &diff));
    RF_TRY(rf_retire_if_edit_refused(d, object, &diff));
    return update_object(d, object, &diff);
}

static rf_ruling decide_current_object(rf_decider *d) {
    const rf_object_state *object = rf_current(d->resource);
    const rf_value *live = NULL;
    RF_TRY(rf_read_references(d, &live));
    d->wanted = rf_resolve_with(d->arena, d->view, d->resource, &d->spec, live);
    if (object)
        RF_TRY(rf_retire_with_source(d, object));
    if (d->wanted.waiting) {
        // An absent object is read again too, since the read that missed it may have lagged.
        rf_object_read read;
        if (object && d->local->recheck)
            RF_TRY(rf_refresh(d, object, &read));
        RF_TRY(rf_hold_if_cyclic(d));
        return rf_wait_for_any_references(d);
    }
    if (object && object->observation.presence != RF_ABSENT)
        return maintain_object(d, object);
    return obtain_object(d, NULL);
}

// The checks that must pass before an object is deleted. If the object goes to an heir, has had a
// delete call already, or is a duplicate, only its users are checked.
static RF_RULE check_deletion(rf_decider *d, const rf_object_state *object, bool has_heir) {
    if (!has_heir && !object->deleted && object->origin != RF_AS_DUPLICATE) {
        RF_TRY(rf_wait_to_go_with_parent(d, object));
        RF_TRY(rf_hold_harmful_deletion(d));
        RF_TRY(rf_hold_if_cloud_protects(d, object));
        RF_TRY(rf_wait_for_deletion_checks(d, object));
    }
    RF_TRY(rf_wait_for_users(d, object, has_heir));
    return rf_wait_for_usages(d, object);
}

// This update needs no check for harm, since the deletion has been asked for or approved.
static rf_ruling turn_protection_off(rf_decider *d, const rf_object_state *object,
                                     const rf_field *protection) {
    rf_want_only_field(d, object, protection);
    rf_diff diff = rf_diff_object(d->arena, d->kind, object, &d->wanted, NULL, false);
    return diff.call ? update_object(d, object, &diff) : RF_STOP;
}

static rf_ruling delete_object(rf_decider *d, const rf_object_state *object) {
    rf_object_read read;
    if (!rf_is_held_for_users(d, object))
        RF_TRY(rf_wait_for_earlier_delete(d, object));
    const rf_lock_request *heir = rf_heir_to(d, object);
    if (check_deletion(d, object, heir != NULL).stops) {
        // A sweep still reads the object: if it has gone, there is nothing left to wait for.
        if (d->local->recheck && rf_is_idle(d))
            RF_TRY(rf_drop_if_gone(d, object, &read));
        return RF_STOP;
    }

    RF_TRY(rf_wait_for_earlier_delete(d, object));
    RF_TRY(rf_wait_until_writable(d, RF_DELETE));
    if (!heir)
        RF_TRY(rf_back_off(d, object->failure, NULL));
    RF_TRY(rf_wait_for_barrier(d));
    if (heir)
        return rf_offer_object(d, object, heir);
    RF_TRY(rf_drop_if_gone(d, object, &read));
    RF_TRY(rf_drop_if_stray(d, object, &read));
    // This comes last, so that the protection stays on if anything else stops the deletion.
    const rf_field *protection = rf_protection_to_turn_off(d, object);
    if (protection)
        return turn_protection_off(d, object, protection);
    return rf_intend_removal(d, object, RF_DELETE);
}

// Leaves the object in the cloud, without refold's owner tags.
static rf_ruling orphan_object(rf_decider *d, const rf_object_state *object) {
    rf_object_read read;
    if (!object->orphaned) {
        RF_TRY(rf_wait_for_deletion_checks(d, object));
        RF_TRY(rf_wait_for_usages(d, object));
    }
    if (object->orphaned || d->kind->tagging == RF_TAGS_NEVER)
        return rf_let_go(d, object, "orphaned");
    RF_TRY(rf_back_off(d, object->failure, NULL));
    RF_TRY(rf_drop_if_cluster_lost(d, object));
    RF_TRY(rf_drop_if_gone(d, object, &read));
    RF_TRY(rf_drop_if_untagged(d, object, &read));
    RF_TRY(rf_wait_until_writable(d, RF_ORPHAN));
    return rf_intend_removal(d, object, RF_ORPHAN);
}

static rf_ruling remove_object(rf_decider *d, const rf_object_state *object) {
    RF_TRY(rf_hold_if_usage_stays(d, object));
    RF_TRY(rf_keep_credential_for_users(d, object));
    RF_TRY(rf_drop_if_not_ours(d, object));
    if (!rf_blank(object->heir))
        return rf_finish_hand_over(d, object);
    RF_TRY(rf_wait_for_successor(d, object));
    RF_TRY(rf_wait_for_giver(d, object));
    if (rf_is_to_be_orphaned(d, object))
        return orphan_object(d, object);
    RF_TRY(rf_drop_if_gone_with_parent(d, object));
    RF_TRY(rf_hold_if_protected(d, object));
    return delete_object(d, object);
}

static RF_RULE pass_on_pause(rf_decider *d) {
    const rf_object_state *object = rf_current(d->resource);
    if (!rf_want_pause_passed_on(d, object))
        return RF_GO_ON;
    rf_diff diff = rf_diff_object(d->arena, d->kind, object, &d->wanted, NULL, false);
    return diff.call ? update_object(d, object, &diff) : RF_GO_ON;
}

static rf_ruling decide_resource(rf_decider *d) {
    const rf_resource *resource = d->resource;
    if (d->kind->local)
        return rf_is_usage(resource->key) ? rf_decide_usage(d) : rf_decide_local_kind(d);
    RF_TRY(rf_hold_if_out_of_reach(d));
    if (resource->intent)
        return rf_settle_intent(d);
    RF_TRY(rf_reinstate_if_reapplied(d));
    RF_TRY(pass_on_pause(d));
    RF_TRY(rf_hold_if_paused(d));
    RF_TRY(rf_adopt_duplicate(d));
    RF_TRY(rf_renew_credential(d));

    // Go through the resource's objects until one of them needs a step. An object that is only
    // waiting doesn't hold up the others.
    if (rf_exists(resource) && !resource->deleting)
        decide_current_object(d);
    for (const rf_object_state *object = resource->objects; object && rf_is_idle(d);
         object = object->next)
        if (resource->deleting || object->standing != RF_CURRENT)
            remove_object(d, object);
    return resource->deleting && !resource->objects ? rf_finish_deletion(d) : RF_STOP;
}

// Called when there is no step to take. Records the hold that explains why, or clears a hold that
// no longer applies.
static void update_hold(rf_decider *d) {
    const rf_resource *resource = d->resource;
    if (d->keeps_hold || !rf_exists(resource))
        return;
    // Settling again clears an old hold, and ends a spare lock.
    if (!d->hold.why && d->at_rest && (resource->hold || rf_has_spare_lock(d))) {
        rf_diff diff = rf_diff_of(d, rf_current(resource));
        rf_settle(d, rf_current(resource), &diff);
    }
    if (!d->hold.why && rf_is_idle(d) && d->step.phase == RF_PHASE_BUSY)
        rf_end_hold_if_reads_work(d);
    if (d->hold.why && rf_is_idle(d))
        rf_record_hold(d);
}

rf_step rf_decide(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                  const rf_local *local) {
    assert(local);
    rf_decider d = rf_decider_for(arena, view, resource, local);
    if (!d.kind) { // a newer release admitted the resource, and only that release can act on it
        d.step.phase = rf_exists(resource) ? RF_PHASE_STUCK : RF_PHASE_DONE;
        return d.step;
    }
    decide_resource(&d);
    if (rf_is_idle(&d))
        update_hold(&d);
    if (rf_is_idle(&d))
        rf_release_dead_lock(&d);

    if (d.step.phase == RF_PHASE_WAITING && rf_writes_are_paused(&d))
        d.step.phase = RF_PHASE_PAUSED;
    d.step.awaits = d.awaits;
    assert(rf_is_idle(&d) || d.step.phase != RF_PHASE_DONE);
    return d.step;
}
