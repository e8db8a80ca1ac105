// Takes, checks and releases a resource's claims.
#include "engine/decide/decider.h"

static bool release(rf_decider *d, const char *key, const rf_lock_request *requester) {
    rf_event *released = rf_append(d, RF_RELEASED);
    released->resource = requester->resource;
    released->uid = requester->uid;
    released->released.claim = key;
    released->released.claimed_at = requester->offset;
    return false;
}

bool rf_acquire(rf_decider *d, const rf_identity *identity) {
    const rf_state *state = d->view->state;
    const char *key = identity->key;
    const rf_lock_request *own = rf_key_lock_of(state, key, d->resource);
    if (!own) {
        rf_append(d, RF_CLAIMED)->claimed.claim = key;
        return false;
    }
    const rf_key_lock *claim = rf_key_lock_find(state, key);
    if (!rf_key_lock_is_live(state, claim, own))
        return release(d, key, own);
    d->claim = key;
    const rf_lock_request *first = &claim->requesters[0];
    const rf_resource *giver = NULL;
    if (first == own || rf_offer_to(d->view, d->kind, d->resource, key, &giver))
        return true;
    if (!rf_key_lock_is_live(state, claim, first))
        return release(d, key, first);
    if (rf_must_break_swap(state, d->resource, key)) {
        rf_condemn(d, NULL);
        return false;
    }
    rf_wait_for(d, first->resource);
    rf_hold_for(d, RF_PHASE_STUCK, RF_CAUSE_OWNED_HERE,
                "%s owns the same object; delete one of the two, or change what it names",
                rf_label(d, first->resource));
    rf_mark_hold(d);
    return false;
}

bool rf_is_sole_owner(rf_decider *d, const rf_object_state *object) {
    const rf_resource *giver = NULL;
    if (object->origin == RF_BY_CREATION ||
        !rf_offer_to(d->view, d->kind, d->resource, object->identity.key, &giver))
        return true;
    return rf_wait_for(d, giver->key);
}

bool rf_has_spare_lock(const rf_decider *d) {
    const rf_state *state = d->view->state;
    RF_EACH_KEY(key, rf_graph_locks(d->view->graph, d->resource)) {
        const rf_lock_request *own = rf_key_lock_of(state, key, d->resource);
        if (own && own->basis >= d->resource->lock_floor)
            return true;
    }
    return false;
}

bool rf_release_dead_locks(rf_decider *d) {
    const rf_state *state = d->view->state;
    RF_EACH_KEY(key, rf_graph_locks(d->view->graph, d->resource)) {
        const rf_key_lock *claim = rf_key_lock_find(state, key);
        for (const rf_lock_request *each = claim->requesters;
             each < claim->requesters + claim->count; each++)
            if (rf_eq(each->resource, d->resource->key) && !rf_key_lock_is_live(state, claim, each))
                return release(d, claim->key, each);
    }
    return true;
}
