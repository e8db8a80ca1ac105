// The paths of Kubernetes's API. Every segment is checked and escaped, so that no name in a
// manifest can address anything but its own object. Errors are RF_BAD_INPUT.
#ifndef ADAPTERS_KUBERNETES_API_PATHS_H
#define ADAPTERS_KUBERNETES_API_PATHS_H

#include "refold/text.h"

typedef struct {
    const char *api_version; // "v1" or "apps/v1"
    const char *plural;      // "deployments"
    const char *namespace;   // blank for a cluster-scoped kind, or for every namespace
    const char *name;
    const char *subresource; // "status"; may be blank
} rf_kube_ref;

// "/apis/apps/v1", which lists that version's resources.
const char *rf_kube_discovery_path(rf_arena *arena, const char *api_version, rf_error *err);
// "/apis/apps/v1/namespaces/shop/deployments". Ignores the name and the subresource.
const char *rf_kube_collection_path(rf_arena *arena, const rf_kube_ref *ref, rf_error *err);
// A blank name is an error: a DELETE without one would empty the collection.
const char *rf_kube_object_path(rf_arena *arena, const rf_kube_ref *ref, rf_error *err);

// The path with one more query parameter, or as it is if the value is blank. NULL gives NULL.
const char *rf_kube_with_query(rf_arena *arena, const char *path, const char *name,
                               const char *value);

#define RF_KUBE_JSON "application/json"
#define RF_KUBE_APPLY "application/apply-patch+yaml" // which JSON is too
#define RF_KUBE_JSON_PATCH "application/json-patch+json"
#define RF_KUBE_MERGE_PATCH "application/merge-patch+json"

#endif
