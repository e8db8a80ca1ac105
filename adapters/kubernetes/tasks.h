// The adapter of every kind whose objects are in a cluster.
#ifndef ADAPTERS_KUBERNETES_TASKS_H
#define ADAPTERS_KUBERNETES_TASKS_H

#include "adapters/cloud/job.h"

// The task's object is the one that identity.id names (refold/cluster_object.h). Of its inputs,
// only `manifest` and `deletionPropagationPolicy` are read.
bool rf_kube_run(rf_job *job, rf_result *result);

#endif
