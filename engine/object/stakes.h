// What is at stake with an object in a cluster. One of refold's kinds serves for many of the
// cluster's, so this follows from the object and not from a kind's file.
#ifndef ENGINE_OBJECT_STAKES_H
#define ENGINE_OBJECT_STAKES_H

#include "refold/cluster_object.h"

// `applied` is the manifest that was last written, and `live` the object as it was last read.
// Either may be NULL.
rf_stakes rf_stakes_in_cluster(rf_object_name name, const rf_value *applied, const rf_value *live);
// The guard that is weakened by applying the manifest `to` after `from`, in words; or NULL.
const char *rf_guard_weakened_in_cluster(const rf_value *from, const rf_value *to);

#endif
