// The status and the Events that the bridge gives an object of the cluster. Pure.
//
// Argo CD and Flux judge health by the conditions, so these differ from those of `refold get`:
// - Synced is False only for an error, or for a hold that needs a person. It is Unknown while the
//   resource waits for something that will come by itself.
// - Ready is True only once the object's present spec has been carried out.
// - Every generation is the cluster's metadata.generation.
#ifndef ENGINE_BRIDGE_STATUS_H
#define ENGINE_BRIDGE_STATUS_H

#include "engine/bridge/bridge.h"
#include "engine/resolve/view.h"

typedef struct {
    // Only the state and the catalogue are used. The status of a claim also shows what its
    // composite is made of, so a change of the composite can change it.
    const rf_view *view;
    const rf_kind *kind;
    // The cluster's object. Only metadata.generation, metadata.deletionTimestamp and
    // status.conditions are read.
    const rf_value *object;
    rf_bridge_verdict verdict;
    // For an XRD: whether the cluster serves its CRDs. If not, why the bridge can't apply them, or
    // NULL while it is still trying.
    bool established;
    const char *crd_problem;
    // From rf_status_schema if the object's CRD isn't refold's, and otherwise NULL.
    const rf_value *schema;
    int64_t now; // only for the lastTransitionTime of a condition whose status changes
} rf_status_facts;

// The object's whole status, with no secret in it. Once the object has these conditions, the same
// facts give the same status at any later time. NULL if `schema` says that the CRD has no status.
const rf_value *rf_cluster_status(rf_arena *arena, const rf_status_facts *facts);

// The Events for a change from one list of conditions to another, as a list of {type, reason,
// message}. `before` may be NULL. Equal conditions give none.
const rf_value *rf_status_events(rf_arena *arena, const rf_value *before, const rf_value *after);

// What a CRD's version allows in a status: a small copy that shares nothing with the
// CRD. Crossplane's CRDs type status.atProvider, and refuse a whole status for one mismatch.
const rf_value *rf_status_schema(rf_arena *arena, const rf_value *crd, const char *version);

#endif
