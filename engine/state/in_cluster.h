// A resource whose manifest is a plain object of the workers' cluster, such as a Deployment. Its
// own state tells that it is one, so that no catalogue and no flag is needed to show it.
#ifndef ENGINE_STATE_IN_CLUSTER_H
#define ENGINE_STATE_IN_CLUSTER_H

#include "refold/state.h"
#include "refold/value.h"

// Validation gives such a manifest this annotation, with the value "true". On one of refold's own
// Secrets, it asks the Secret's composite to keep a copy in the cluster.
#define RF_IN_CLUSTER "refold.io/in-cluster"
#define RF_IN_CLUSTER_PATH "metadata.annotations[" RF_IN_CLUSTER "]"
// The annotation, with the log's id, on what the bridge itself makes in a cluster. It never sends
// such an object or Secret to the log, nor one that a worker applied (RF_LOG_ANNOTATION).
#define RF_WRITTEN_BY "refold.io/log"

bool rf_is_in_cluster(const rf_value *manifest);
// The resource's object as it was last read, with its secrets sealed. NULL if there is none.
const rf_value *rf_live_object(rf_arena *arena, const rf_resource *resource);
// What Compositions and references see: the live object, with the metadata that refold keeps from
// the cluster. While there is none, it is the manifest, which has no metadata.uid.
const rf_value *rf_observed_in_cluster(rf_arena *arena, const rf_resource *resource);

#endif
