// What the bridge's rules read from an object of the cluster, for this folder's files only.
#ifndef ENGINE_BRIDGE_OBJECT_H
#define ENGINE_BRIDGE_OBJECT_H

#include "engine/bridge/bridge.h"

#define RF_APPROVE "refold.io/approve"

// One object, and what the state has for it.
typedef struct {
    rf_arena *arena;
    const rf_bridge_facts *facts;
    const rf_value *object, *metadata;
    const rf_kind *kind; // NULL if the log lacks the kind, or this version of it
    const char *key;
    const rf_value *manifest; // the object as a manifest, in clear
    bool composed;            // Crossplane made it for a composite or a claim
    rf_provenance from;
    const rf_resource *resource; // may be NULL, or a tombstone
    const rf_cluster_copy *copy; // what the journal last heard from this cluster, or NULL
    bool known;                  // that was about this very object
    bool drives;                 // and the resource was last applied from it
    bool fresh;                  // the object was read after the journal last heard of it
} rf_bridged_object;

// object.c
rf_bridged_object rf_bridged_object_of(rf_arena *arena, const rf_bridge_facts *facts,
                                       const rf_value *object);
bool rf_is_written_by_refold(const rf_value *object);
// Whether the object differs from what the journal last heard, other than in its approvals.
bool rf_has_news(const rf_bridged_object *o);
// How to write the annotation for the approval that follows those in `copy`.
const char *rf_next_approval(const rf_bridged_object *o, const rf_cluster_copy *copy);

// submit.c
rf_bridge_step rf_step_of(const rf_bridged_object *o, rf_bridge_action action, const char *note);
// Tries the request against the folded state. Gives SUBMIT, READ if admission would want that
// first, or STATUS with the refusal as its verdict. A request that would be refused as superseded
// is submitted all the same, since the journal must remember that.
rf_bridge_step rf_try_request(const rf_bridged_object *o, rf_op op, bool insists);
// Whether any resource has changed since the journal last heard from the object's cluster.
bool rf_may_retry(const rf_bridged_object *o);

// secrets.c. Why a Secret that the object names is not in the log as the cluster has it, or NULL.
const char *rf_secret_problem(const rf_bridged_object *o, bool *names_any);

// crossplane.c
bool rf_is_crossplane_finalizer(const char *name);
bool rf_has_crossplane_finalizer(const rf_value *object);
// Whether Crossplane has managed the object, so that what it made for the object may be adopted.
bool rf_comes_from_crossplane(const rf_value *object);

#endif
