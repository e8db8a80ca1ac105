// A resource's status as users see it. It is computed from that resource's own state alone.
#ifndef REFOLD_STATUS_H
#define REFOLD_STATUS_H

#include "refold/kind.h"
#include "refold/state.h"

// How far a resource has got, for the commands that wait for it.
typedef enum {
    RF_PHASE_BUSY,    // work is left, and refold will do it without help
    RF_PHASE_WAITING, // waiting for another resource
    RF_PHASE_STUCK,   // failed, or held until a person acts
    RF_PHASE_PAUSED,  // paused by its manifest, `refold pause` or --observe-only
    RF_PHASE_DONE,    // the resource matches its manifest, or has been deleted
} rf_phase;

typedef struct {
    bool status;
    const char *reason;  // Crossplane's, or Conflict, WaitingForReference, NeedsApproval, InUse
    const char *message; // may be blank; doesn't name the resource itself
    int64_t changed;
} rf_condition;

rf_condition rf_ready_condition(const rf_resource *resource);
// What an object in a cluster lacks for its readiness policy, or NULL.
const char *rf_unmet_readiness(rf_arena *arena, const rf_resource *resource);
// rf_ready_condition with that as its message, which takes parsing the observation.
rf_condition rf_full_ready_condition(rf_arena *arena, const rf_resource *resource);
rf_condition rf_synced_condition(const rf_resource *resource);
// Whether a function may set a condition of this type on its composite.
bool rf_is_custom_condition(const char *type);

// What `refold get -o json` prints and P.status holds. The resource must not be a tombstone.
const rf_value *rf_status_object(rf_arena *arena, const rf_resource *resource);
// Like rf_status_object, but secrets are left sealed instead of being redacted.
const rf_value *rf_sealed_status(rf_arena *arena, const rf_resource *resource);
// The resource's status.atProvider, which is an empty object until something has been read.
const rf_value *rf_at_provider(rf_arena *arena, const rf_resource *resource);

#endif
