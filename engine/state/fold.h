// The fold's event handlers. A handler returns NULL if it accepts its event. Otherwise it changes
// nothing, and returns the reason why the event is void.
#ifndef ENGINE_STATE_FOLD_H
#define ENGINE_STATE_FOLD_H

#include "engine/state/store.h"

typedef struct {
    rf_state *state;
    int32_t partition;
    int64_t offset;
    const rf_event *event;
    rf_resource *resource; // NULL if the partition doesn't know the event's resource
    bool new_generation;
} rf_folding;

typedef const char *rf_fold_handler(rf_folding *f);

// fold_request.c
rf_fold_handler rf_fold_applied, rf_fold_delete_requested, rf_fold_approved, rf_fold_deleted,
    rf_fold_reinstated;

// copies.c. Call it once a request's event, which may be a `Rejected`, has been accepted.
void rf_note_copy(rf_folding *f);

// fold_write.c
rf_fold_handler rf_fold_intended, rf_fold_retried, rf_fold_responded, rf_fold_observed;

// fold_answer.c
rf_fold_handler rf_fold_answered, rf_fold_confirmed;

// fold_object.c
rf_fold_handler rf_fold_held, rf_fold_settled, rf_fold_adopted, rf_fold_retired, rf_fold_offered,
    rf_fold_dropped;
// Makes the object the resource's current one. The previous current object becomes RF_RETIRING, or
// is forgotten if it is known to be absent or is the same cloud object.
void rf_make_current(rf_resource *resource, rf_object_state *object);
void rf_forget_approvals(rf_resource *resource);
// Makes the resource's key locks lapse, except those on `key` and on the keys of its objects.
void rf_keep_lock(const rf_folding *f, const char *key);

#endif
