// Finds an object in a cluster. These functions are parts of an adapter (adapters/cloud/job.h):
// they return false while they await replies, and report a failure as a fault in the result.
#ifndef ADAPTERS_KUBERNETES_OBJECTS_H
#define ADAPTERS_KUBERNETES_OBJECTS_H

#include "adapters/cloud/job.h"
#include "adapters/kubernetes/api/paths.h"
#include "refold/cluster_object.h"

// An object to look for.
typedef struct {
    rf_object_name name;
    const char *api_version; // the version to try first; may be NULL
    const char *plural;      // under which the object has been seen before, or NULL
} rf_kube_target;

// Asks discovery where the object would be, in the target's version if the cluster serves that, and
// otherwise in another. `ref->plural` is NULL if the cluster has no such kind. Fails if the name
// has a namespace and the kind has none, or the reverse.
bool rf_kube_place(rf_job *job, const rf_kube_target *target, rf_kube_ref *ref, rf_result *result);

// Fails the task because the cluster doesn't serve the target's kind in the target's version.
bool rf_kube_refuse_kind(rf_job *job, const rf_kube_target *target, const rf_kube_ref *ref,
                         rf_result *result);

// Places the object and reads it. Without a fault, a NULL *live is proof that it doesn't exist.
bool rf_kube_fetch(rf_job *job, const rf_kube_target *target, rf_kube_ref *ref,
                   const rf_value **live, rf_result *result);

#endif
