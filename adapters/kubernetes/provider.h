// Kubernetes as a cloud: each task is about one object of a cluster, which it writes by server-side
// apply.
#ifndef ADAPTERS_KUBERNETES_PROVIDER_H
#define ADAPTERS_KUBERNETES_PROVIDER_H

#include "adapters/cloud/provider.h"

extern const rf_provider rf_kubernetes_provider;

#endif
