// Objects that exist already: whether the resource may take one, and on what grounds.
#include "engine/decide/rules.h"

#include "engine/diff/adoption.h"
#include "engine/harm/other_teams.h"
#include "engine/resolve/connection.h"
#include "engine/spec/identity.h"
#include "engine/spec/team.h"
#include "refold/cluster_object.h"

static rf_adopted_event adoption_of(const rf_decider *d, rf_origin origin,
                                    const rf_identity *identity, const rf_found *found) {
    rf_adopted_event adopted = {.origin = origin,
                                .identity = rf_identity_with(identity, found->id, found->locator),
                                .observation = found->observation,
                                .uses = d->wanted.uses.items,
                                .use_count = d->wanted.uses.count};
    const rf_value *inputs = d->wanted.inputs;
    if (origin == RF_BY_WATCHING) {
        adopted.observation = rf_observation_for_watcher(d, identity, found);
    } else {
        const rf_value *fields = rf_json_read(d->arena, found->observation.fields);
        inputs = rf_inputs_of_found(d->arena, d->kind, inputs, fields, rf_is_adoption(origin));
    }
    adopted.inputs = rf_json(d->arena, inputs);
    return adopted;
}

static rf_ruling record_adoption(rf_decider *d, rf_adopted_event adopted) {
    if (rf_is_adoption(adopted.origin))
        RF_TRY(rf_hold_unreviewed_adoption(d, adopted.identity.id));
    RF_TRY(rf_wait_before_forgetting(d));
    return rf_append(d, (rf_event){.type = RF_ADOPTED, .adopted = adopted});
}

static rf_ruling adopt(rf_decider *d, rf_origin origin, const rf_identity *identity,
                       const rf_found *found) {
    return record_adoption(d, adoption_of(d, origin, identity, found));
}

// `owner` is the other resource of this log that holds the object, or NULL.
static rf_ruling hold_for_conflict(rf_decider *d, const rf_identity *identity,
                                   const rf_found *found, const rf_resource *owner) {
    const char *id = rf_blank(found->id) ? identity->id : found->id;
    const char *what = rf_blank(id) ? "the object" : id;
    const rf_owner_tags *tags = &found->observation.owner_tags;
    if (found->observation.presence == RF_FOREIGN)
        return rf_standing_hold_for(d, RF_CAUSE_FOREIGN,
                                    "the name %s belongs to another account, which refold does not "
                                    "own; choose another name",
                                    what);
    if (owner)
        return rf_standing_hold_for(d, RF_CAUSE_OWNED_HERE,
                                    "%s owns %s; delete one of the two, or change what it names",
                                    rf_label(d, owner->key), what);
    if (rf_is_tagged_by_another_log(d, tags))
        return rf_standing_hold_for(
            d, RF_CAUSE_OWNED_ELSEWHERE,
            "%s belongs to another refold log, %s; to take it from there, run `%s`", what,
            tags->log, rf_approve_command(d));
    bool lost_a_reply = d->resource->unanswered_until || d->resource->uncertain_until;
    return rf_standing_hold_for(
        d, RF_CAUSE_UNOWNED, "%s exists already, and %s; to take it over, run `%s`", what,
        lost_a_reply ? "nothing shows that a create whose reply was lost made it"
                     : "refold does not own it",
        rf_approve_command(d));
}

// Whether the read shows the very object that the giver has on record.
static bool shows_offered_object(const rf_decider *d, rf_offer offer, const rf_object_read *read) {
    if (d->kind->naming == RF_NAMED_BY_CLOUD && !rf_eq(read->found->id, offer.object->identity.id))
        return false;
    rf_decider as_giver = *d;
    as_giver.resource = offer.giver;
    return rf_judge(&as_giver, offer.object, read->found, read->asked) == RF_FOUND_OURS;
}

static RF_RULE accept_offer(rf_decider *d, const char *key, const rf_object_read *read) {
    rf_offer offer = rf_offer_for(d, key);
    if (!offer.object)
        return RF_GO_ON;
    // The read doesn't show the offered object. Either the read lags, or the giver will soon read
    // the same and end its offer.
    if (!shows_offered_object(d, offer, read))
        return rf_poll(d, offer.giver->requested_time, RF_NEVER);
    // An object that refold never created stays "adopted", so that replacing it needs approval.
    rf_origin origin =
        rf_is_adoption(offer.object->origin) ? offer.object->origin : RF_BY_HAND_OVER;
    rf_adopted_event adopted = adoption_of(d, origin, &offer.object->identity, read->found);
    adopted.identity.key = key;
    adopted.observation = rf_without_secrets_of(d, offer.giver, offer.object, adopted.observation);
    adopted.inputs = rf_json(d->arena, rf_recorded_inputs(d->arena, offer.object));
    return record_adoption(d, adopted);
}

// Whether the read shows the resource's own current object, which an earlier read has just missed.
static bool has_reappeared(const rf_decider *d, const rf_identity *identity,
                           const rf_object_read *read) {
    const rf_object_state *absent = rf_absent_object(d);
    rf_identity shown = rf_identity_with(identity, read->found->id, read->found->locator);
    if (!absent || !rf_same_object(&absent->identity, &shown))
        return false;
    rf_finding finding = rf_judge(d, absent, read->found, read->asked);
    return finding == RF_FOUND_OURS || finding == RF_FOUND_TOO_EARLY;
}

// Whether the external name was clearly meant for this object. A user may choose a bucket name that
// happens to be taken, but nobody writes an id like vpc-0a1b2c3d, or matches Crossplane's tags, by
// chance. But on purpose isn't enough for a team whose adoptions need review.
static bool is_named_on_purpose(const rf_decider *d, const rf_found *found) {
    const char *name = d->spec.external_name;
    return name && !rf_team_needs_review(d->view->state, d->resource->team) &&
           ((d->kind->random_id && rf_eq(name, found->id)) ||
            rf_was_managed_by_crossplane(d, found));
}

// The other resource of this log that holds the object, or NULL.
static const rf_resource *other_owner(const rf_decider *d, const char *key, const rf_found *found) {
    const rf_state *state = d->view->state;
    if (!rf_is_tagged_as_ours(d, &found->observation.owner_tags))
        return rf_tagged_owner(d, found);
    // This resource may have handed the object to an heir that has yet to change the tags.
    const rf_key_lock *lock = rf_key_lock_find(state, key);
    for (size_t i = 0; lock && i < lock->count; i++) {
        const rf_resource *heir = rf_resource_find(state, lock->requesters[i].resource);
        const rf_object_state *held = heir == d->resource ? NULL : rf_current(heir);
        if (held && held->origin != RF_BY_WATCHING && rf_eq(held->identity.id, found->id))
            return heir;
    }
    return NULL;
}

rf_ruling rf_adopt_or_hold(rf_decider *d, const rf_identity *identity, const rf_object_read *read) {
    const rf_found *found = read->found;
    const rf_owner_tags *tags = &found->observation.owner_tags;
    if (has_reappeared(d, identity, read)) // the next read of the current object will record that
        return rf_poll(d, d->resource->ready_changed, RF_NEVER);
    RF_TRY(accept_offer(d, identity->key, read));
    RF_TRY(rf_wait_for_deleted_to_vanish(d, identity, read));
    const rf_resource *owner = other_owner(d, identity->key, found);
    if (owner || found->observation.presence == RF_FOREIGN)
        return hold_for_conflict(d, identity, found, owner);
    if (rf_is_tagged_as_ours(d, tags))
        return adopt(d, RF_BY_RECOVERY, identity, found);
    if (is_named_on_purpose(d, found) && !rf_is_tagged_by_another_log(d, tags))
        return adopt(d, RF_BY_EXTERNAL_NAME, identity, found);
    if (d->resource->may_adopt)
        return adopt(d, RF_BY_APPROVAL, identity, found);
    return hold_for_conflict(d, identity, found, NULL);
}

rf_ruling rf_retake_or_hold(rf_decider *d, const rf_object_state *object, const rf_found *found) {
    // Just after an adoption, a read may still show the previous owner's tags.
    if (object->origin != RF_BY_CREATION && d->now < object->written + d->window)
        return rf_poll(d, object->written, object->written + d->window);
    const rf_resource *owner = rf_tagged_owner(d, found);
    if (d->resource->may_adopt && found->observation.presence != RF_FOREIGN && !owner)
        return adopt(d, RF_BY_APPROVAL, &object->identity, found);
    return hold_for_conflict(d, &object->identity, found, owner);
}

RF_RULE rf_adopt_by_id(rf_decider *d, const char *account, const char *id) {
    rf_identity where = {
        .config = d->wanted.config, .account = account, .region = d->wanted.region, .id = id};
    rf_object_read read;
    RF_TRY(rf_read_candidate(d, &where, &read));
    if (read.found->observation.presence == RF_ABSENT)
        return RF_GO_ON;
    // The key comes from the object's fields, so that the lock also keeps out a manifest that names
    // the same object by those fields.
    rf_identity identity =
        rf_identity_for(d, account, rf_json_read(d->arena, read.found->observation.fields));
    identity.id = id;
    identity.key = rf_key_lock_name(d->arena, d->kind, &identity);
    RF_TRY(rf_lock_key(d, identity.key));
    return rf_adopt_or_hold(d, &identity, &read);
}

// The external name, if it is an id that the resource hasn't adopted before; or NULL.
static const char *id_to_adopt(const rf_decider *d, const rf_value *forced) {
    const char *id = d->kind->naming == RF_NAMED_BY_CLOUD ? d->spec.external_name : NULL;
    if (forced)
        return rf_get(forced, RF_NAME_INPUT) ? id : NULL;
    for (const rf_object_state *object = d->resource->objects; object; object = object->next)
        if (rf_eq(rf_get_str(rf_recorded_inputs(d->arena, object), RF_NAME_INPUT), id) ||
            rf_eq(object->identity.id, id))
            return NULL;
    return id;
}

RF_RULE rf_adopt_by_external_name(rf_decider *d, const char *account, const rf_value *forced) {
    const char *id = id_to_adopt(d, forced);
    if (!id)
        return RF_GO_ON;
    RF_TRY(rf_confirm_replacement(d, forced));
    RF_TRY(rf_adopt_by_id(d, account, id));
    // The id may be that of the resource's own object, which a replacement has deleted.
    if (d->resource->has_owned && !d->resource->objects)
        return RF_GO_ON;
    return rf_standing_hold_for(
        d, RF_CAUSE_NO_SUCH_OBJECT,
        "%s doesn't exist in account %s; correct crossplane.io/external-name, or "
        "remove it to create a new object",
        id, account);
}

// Whether an old object that awaits deletion could serve the manifest again, as after the edit that
// replaced it is undone.
static bool is_wanted_again(const rf_decider *d, const rf_object_state *object) {
    bool intact = object->standing != RF_CURRENT && object->origin != RF_AS_DUPLICATE &&
                  !object->deleted && !object->orphaned && rf_blank(object->heir) &&
                  !rf_condemned_source(d, object) && !rf_has_lost_secret(d->kind, object);
    if (!intact)
        return false;
    rf_diff diff = rf_diff_object(d->arena, d->kind, object, &d->wanted, d->initial.inputs, false);
    // No diff shows an edit that a cluster has refused as forced, so any update may be that edit.
    bool was_refused = rf_is_cluster_kind(d->kind) && object->standing == RF_CONDEMNED && diff.call;
    return !rf_count(diff.forced) && !was_refused;
}

static RF_RULE revive(rf_decider *d, const rf_object_state *object) {
    const char *account = object->identity.account;
    if (!rf_has_wanted_config(d, object))
        RF_TRY(rf_find_account(d, &account));
    if (!rf_eq(account, object->identity.account))
        return RF_GO_ON;
    rf_object_read read;
    RF_TRY(rf_read_object(d, object, &read));
    if (read.finding == RF_FOUND_TOO_EARLY)
        return rf_poll_until_visible(d, object);
    if (read.finding == RF_FOUND_OURS)
        return adopt(d, RF_BY_RECOVERY, &object->identity, read.found);
    return RF_GO_ON;
}

RF_RULE rf_revive_old_object(rf_decider *d) {
    for (const rf_object_state *object = d->resource->objects; object; object = object->next)
        if (is_wanted_again(d, object))
            RF_TRY(revive(d, object));
    return RF_GO_ON;
}

static rf_ruling hold_for_trespass(rf_decider *d, const char *field, const rf_resource *owner) {
    rf_await(d, owner->key);
    rf_await(d, rf_team_key(d->arena, d->resource->team));
    return rf_hold_for(d, RF_CAUSE_NOT_ALLOWED,
                       "%s: it names the object of %s, which isn't team %s's; name another, or "
                       "ask an administrator to apply it",
                       field, rf_label(d, owner->key), d->resource->team);
}

RF_RULE rf_hold_if_anothers(rf_decider *d) {
    for (const rf_trespass *each = rf_trespasses(d->arena, d->view, &d->spec, &d->wanted); each;
         each = each->next) {
        const rf_identity *theirs = &each->object->identity;
        const char *account = theirs->account;
        if (d->kind->account_field || !rf_eq(theirs->config, d->wanted.config))
            RF_TRY(rf_find_account(d, &account));
        // A bucket's name is the same object from any account.
        if (rf_eq(account, theirs->account) ||
            rf_kind_of_key(d->view->catalog, each->owner->key)->unique_in == RF_UNIQUE_GLOBALLY)
            return hold_for_trespass(d, each->field, each->owner);
    }
    return RF_GO_ON;
}

// What a team observes, it can copy to a Secret of its own, sealed values and all.
static RF_RULE hold_if_watching_anothers(rf_decider *d, const rf_identity *identity,
                                         const rf_found *found) {
    const rf_state *state = d->view->state;
    if (rf_blank(d->resource->team))
        return RF_GO_ON;
    const rf_lock_request *lock =
        rf_blank(identity->key) ? NULL : rf_key_lock_holder(state, identity->key);
    const rf_resource *owner =
        lock ? rf_resource_find(state, lock->resource) : rf_tagged_owner(d, found);
    if (!owner || !rf_is_anothers(d->arena, d->view, d->resource, owner))
        return RF_GO_ON;
    return hold_for_trespass(d, "managementPolicies", owner);
}

// For a resource whose managementPolicies allow only Observe.
rf_ruling rf_start_watching(rf_decider *d) {
    const char *account = NULL;
    RF_TRY(rf_find_account(d, &account));
    rf_identity identity =
        rf_identity_for(d, account, rf_create_inputs(d->arena, &d->spec, d->wanted.inputs, NULL));
    if (d->kind->naming == RF_NAMED_BY_CLOUD)
        identity.id = d->spec.external_name;
    rf_object_read read;
    RF_TRY(rf_read_candidate(d, &identity, &read));
    RF_TRY(hold_if_watching_anothers(d, &identity, read.found));
    rf_presence presence = read.found->observation.presence;
    if (presence == RF_READY || presence == RF_PENDING)
        return adopt(d, RF_BY_WATCHING, &identity, read.found);
    return rf_standing_hold_for(
        d, RF_CAUSE_NO_SUCH_OBJECT,
        "there is no such object to observe; correct crossplane.io/external-name, or allow "
        "Create in managementPolicies");
}

RF_RULE rf_adopt_duplicate(rf_decider *d) {
    const rf_duplicate *duplicate = d->local->duplicate;
    if (!duplicate || !d->kind->disposable || rf_holds_object(d->resource, &duplicate->identity))
        return RF_GO_ON;
    // If a resource has locked the duplicate's key, it may be about to adopt the duplicate and keep
    // it, so don't delete the duplicate. This resource's own lock counts too, unless this resource
    // is waiting for a reference.
    const rf_lock_request *holder = rf_key_lock_holder(
        d->view->state, rf_key_lock_name(d->arena, d->kind, &duplicate->identity));
    if (holder && !(rf_eq(holder->resource, d->resource->key) && rf_lacks_a_value(d->resource)))
        return RF_GO_ON;
    rf_adopted_event adopted = {.origin = RF_AS_DUPLICATE,
                                .identity = duplicate->identity,
                                .observation = duplicate->observation};
    return rf_append(d, (rf_event){.type = RF_ADOPTED, .adopted = adopted});
}
