// Calls to a cluster's API, as a job asks for them. Each gives NULL until it has a reply.
#ifndef ADAPTERS_KUBERNETES_CALL_H
#define ADAPTERS_KUBERNETES_CALL_H

#include "adapters/cloud/job.h"
#include "adapters/kubernetes/api/paths.h"

// Reads a discovery document.
const rf_reply *rf_kube_ask_discovery(rf_job *job, const char *path);

// The next two give RF_FAULT_ABSENT only if the API says that this very object doesn't exist.
const rf_reply *rf_kube_ask_object(rf_job *job, const rf_kube_ref *ref);

typedef struct {
    const char *operation, *method; // "apply" and "PATCH"
    const char *query;              // encoded; may be NULL
    const char *type;
    const rf_value *body;
} rf_kube_write;

// If the cluster finds the object invalid, the reply's `detail` is the first field at fault.
const rf_reply *rf_kube_ask_write(rf_job *job, const rf_kube_ref *ref, const rf_kube_write *write);

// Tries a create without making it. The cluster validates the object before it looks at the name,
// so RF_FAULT_CONFLICT means that the object is valid.
const rf_reply *rf_kube_ask_dry_create(rf_job *job, const rf_kube_ref *ref, const rf_value *object);

#endif
