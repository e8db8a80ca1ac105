// Hands an object from one resource to another, as when a manifest is renamed.
//
// The giver is about to delete an object whose key another resource, the heir, is waiting to lock.
// So the giver appends Offered instead. The heir adopts the object (adopt.c), and the giver then
// drops it from its own record.
#include "engine/decide/rules.h"

#include "engine/spec/identity.h"

rf_offer rf_offer_for(const rf_decider *d, const char *key) {
    rf_offer offer = {0};
    offer.object = rf_offer_to(d->view, d->kind, d->resource, key, &offer.giver);
    return offer;
}

bool rf_holds_object(const rf_resource *resource, const rf_identity *identity) {
    for (const rf_object_state *each = resource ? resource->objects : NULL; each; each = each->next)
        if (each->origin != RF_BY_WATCHING && rf_eq(each->identity.id, identity->id) &&
            rf_eq(each->identity.account, identity->account) &&
            (rf_blank(identity->key) || rf_eq(each->identity.key, identity->key)))
            return true;
    return false;
}

// The heir's side.

// An heir leaves an object alone until the giver has dropped it, so that only one of them writes.
RF_RULE rf_wait_for_giver(rf_decider *d, const rf_object_state *object) {
    if (object->origin == RF_BY_CREATION)
        return RF_GO_ON;
    rf_offer offer = rf_offer_for(d, object->identity.key);
    return offer.object ? rf_wait_for(d, offer.giver->key) : RF_GO_ON;
}

// The heir's read shows that the offered object is absent. The heir may create a new one only after
// the giver has also found it absent and dropped it. If the read was wrong, no event will wake the
// heir, so the heir polls.
RF_RULE rf_wait_for_offer_to_end(rf_decider *d, const char *key) {
    rf_offer offer = rf_offer_for(d, key);
    return offer.object ? rf_poll(d, offer.giver->requested_time, RF_NEVER) : RF_GO_ON;
}

// The giver's side.

const rf_lock_request *rf_heir_to(const rf_decider *d, const rf_object_state *object) {
    bool blocks_own_successor =
        object->standing == RF_CONDEMNED && !d->resource->deleting && !rf_current(d->resource);
    if (object->deleted || object->origin == RF_AS_DUPLICATE || blocks_own_successor)
        return NULL;
    const char *key = rf_key_lock_name(d->arena, d->kind, &object->identity);
    return rf_key_lock_heir(d->view, key, d->resource);
}

rf_ruling rf_offer_object(rf_decider *d, const rf_object_state *object,
                          const rf_lock_request *heir) {
    rf_offered_event offered = {.object = object->serial,
                                .heir = heir ? heir->resource : NULL,
                                .claimed_at = heir ? heir->offset : RF_NONE};
    return rf_append(d, (rf_event){.type = RF_OFFERED, .offered = offered});
}

static bool heir_still_wants(const rf_decider *d, const rf_object_state *object) {
    const rf_state *state = d->view->state;
    const rf_key_lock *lock =
        rf_key_lock_find(state, rf_key_lock_name(d->arena, d->kind, &object->identity));
    for (size_t i = 0; lock && i < lock->count; i++)
        if (lock->requesters[i].offset == object->heir_lock)
            return rf_key_lock_is_live(state, lock, &lock->requesters[i]);
    return false;
}

// The offer is withdrawn only when the heir can no longer accept it, so exactly one of the two
// resources ends up with the object.
rf_ruling rf_finish_hand_over(rf_decider *d, const rf_object_state *object) {
    const rf_resource *heir = rf_resource_find(d->view->state, object->heir);
    if (rf_holds_object(heir, &object->identity))
        return rf_let_go(d, object, "handed over");
    if (!heir_still_wants(d, object)) {
        RF_TRY(rf_wait_for_barrier(d));
        return rf_offer_object(d, object, NULL);
    }
    // A blocked heir can't accept until a person acts, so there is no point in polling.
    if (heir && heir->hold && heir->hold->why == RF_CAUSE_BLOCKED && !d->local->recheck)
        return rf_wait_for(d, heir->key);

    rf_object_read read;
    RF_TRY(rf_read_object(d, object, &read));
    if (read.finding == RF_FOUND_TAKEN)
        return rf_let_go(d, object, "taken");
    if (read.finding == RF_FOUND_NAMESAKE ||
        (read.finding == RF_FOUND_NOTHING && !rf_is_too_early(d, object, read.asked)))
        return rf_let_go(d, object, "absent");
    return rf_poll(d, d->resource->requested_time, RF_NEVER);
}
