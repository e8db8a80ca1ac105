// Keeps an object that never holds still, such as a Lease or one with a heartbeat in its status,
// from filling the journal.
//
// Each recorded observation notes the paths that have changed in it, and since when they have been
// changing. While only those paths change, the next observation waits for half of that time, and
// for an hour at most. So a burst of changes is recorded soon after it ends, and endless ones cost
// an event an hour. The journal is the only memory that this needs.
#ifndef ENGINE_OBJECT_CHURN_H
#define ENGINE_OBJECT_CHURN_H

#include "refold/value.h"

typedef struct {
    const rf_value *note; // what to record with the live object; NULL if nothing is changing
    bool may_wait;        // the change needn't be recorded yet
} rf_churn;

// Compares the object as it was read at the time `now` with the one on record, whose note is
// `note`. A note from before `disturbed`, the time of an edit or a write, is ignored.
rf_churn rf_churn_of(rf_arena *arena, const rf_value *recorded, const rf_value *note,
                     const rf_value *live, int64_t disturbed, int64_t now);

#endif
