// Finds the cluster that a ProviderConfig names, or the worker's own.
#ifndef ADAPTERS_KUBERNETES_CONFIG_H
#define ADAPTERS_KUBERNETES_CONFIG_H

#include "adapters/cloud/config.h"
#include "adapters/kubernetes/api/access.h"

// Reads the files afresh, so that a rotated token is used. It never looks at $KUBECONFIG or
// ~/.kube/config: a worker must not write to whichever cluster a person last used.
RF_MUST_CHECK bool rf_kube_config_load(rf_arena *arena, const rf_config *config,
                                       rf_kube_access *access, rf_error *err);

#endif
