// Takes and releases key locks, which give each cloud object one owner. The journal's events for
// them are Claimed and Released.
#include "engine/decide/rules.h"

static rf_ruling release(rf_decider *d, const char *key, const rf_lock_request *request) {
    return rf_append(d, (rf_event){.type = RF_RELEASED,
                                   .resource = request->resource,
                                   .uid = request->uid,
                                   .released = {.claim = key, .claimed_at = request->offset}});
}

// Goes on once the resource is first in line for the key, or is being offered the key's object.
RF_RULE rf_lock_key(rf_decider *d, const char *key) {
    const rf_state *state = d->view->state;
    const rf_lock_request *own = rf_key_lock_of(state, key, d->resource);
    if (!own)
        return rf_append(d, (rf_event){.type = RF_CLAIMED, .claimed = {.claim = key}});
    const rf_key_lock *lock = rf_key_lock_find(state, key);
    if (!rf_key_lock_is_live(state, lock, own))
        return release(d, key, own);

    d->lock = key;
    const rf_lock_request *first = &lock->requesters[0];
    if (first == own || rf_offer_for(d, key).object)
        return RF_GO_ON;
    if (!rf_key_lock_is_live(state, lock, first))
        return release(d, key, first);
    if (rf_must_break_swap(state, d->resource, key))
        return rf_retire_first(d, NULL);
    rf_wait_for(d, first->resource);
    return rf_standing_hold_for(
        d, RF_CAUSE_OWNED_HERE,
        "%s owns the same object; delete one of the two, or change what it names",
        rf_label(d, first->resource));
}

bool rf_has_spare_lock(const rf_decider *d) {
    RF_EACH_KEY(key, rf_graph_locks(d->view->graph, d->resource)) {
        const rf_lock_request *own = rf_key_lock_of(d->view->state, key, d->resource);
        if (own && own->basis >= d->resource->lock_floor)
            return true;
    }
    return false;
}

// The resource's first request for that lock, under any uid, that no longer counts; or NULL.
static const rf_lock_request *dead_request(const rf_decider *d, const rf_key_lock *lock) {
    for (const rf_lock_request *each = lock->requesters; each < lock->requesters + lock->count;
         each++)
        if (rf_eq(each->resource, d->resource->key) &&
            !rf_key_lock_is_live(d->view->state, lock, each))
            return each;
    return NULL;
}

void rf_release_dead_lock(rf_decider *d) {
    RF_EACH_KEY(key, rf_graph_locks(d->view->graph, d->resource)) {
        const rf_key_lock *lock = rf_key_lock_find(d->view->state, key);
        const rf_lock_request *dead = dead_request(d, lock);
        if (dead) {
            release(d, lock->key, dead);
            return;
        }
    }
}
