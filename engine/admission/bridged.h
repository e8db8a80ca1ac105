// Admission's rules for the requests of the Kubernetes bridge.
//
// A request is skipped, with no event, if another bridge's request for the resource came first, or
// if it rests on a view of the object that may be stale. Of the rest:
// - Only the object that drives the resource may delete or approve it.
// - An older copy of the object, or one in another API group, takes over only if it asks for what
//   the log has already, or if a person insists.
// - An object of another cluster takes over only if a person insists.
#ifndef ENGINE_ADMISSION_BRIDGED_H
#define ENGINE_ADMISSION_BRIDGED_H

#include "refold/kind.h"
#include "refold/state.h"

// Whether the object must be read afresh before a request is made from it. `copy` may be NULL.
bool rf_needs_confirming(const rf_cluster_copy *copy, const rf_provenance *object);
// All of a manifest but its apiVersion, kind and metadata, and without the values that Crossplane's
// CRDs fill in as defaults.
const rf_value *rf_stated_body(rf_arena *arena, const rf_kind *kind, const rf_value *manifest);
// Whether a sealed manifest asks for what the resource's newest does. Labels and annotations that
// say which tool deployed it make no difference.
bool rf_asks_the_same(const rf_kind *kind, const rf_resource *resource, const char *manifest);
// Whether a person's order to take over from `cluster`, which may be NULL, covers this object: the
// resource follows that cluster, and the object's sealed manifest would change nothing.
bool rf_may_move_from(const char *cluster, const rf_kind *kind, const rf_resource *resource,
                      const rf_provenance *object, const char *manifest);

#endif
