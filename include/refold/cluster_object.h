// Objects in a Kubernetes cluster: how refold names one, and what it makes of its manifest.
#ifndef REFOLD_CLUSTER_OBJECT_H
#define REFOLD_CLUSTER_OBJECT_H

#include "refold/kind.h"

#define RF_KUBERNETES "kubernetes" // as rf_kind.cloud
#define RF_KUBERNETES_GROUP "kubernetes.crossplane.io"
#define RF_KUBERNETES_NAMESPACED_GROUP "kubernetes.m.crossplane.io"

// The annotations that hold refold's owner tags, on each object that a worker has applied.
#define RF_LOG_ANNOTATION "refold-log"
#define RF_UID_ANNOTATION "refold-uid"
#define RF_TOKEN_ANNOTATION "refold-token"

// A member of an observation's fields, for what the engine has worked out from the read. It is not
// shown to users. The names of its own members follow.
#define RF_NOTES "_notes"
#define RF_NOT_READY "notReady"    // why an object that takes updates is RF_PENDING
#define RF_CONNECTION "connection" // the values of spec.connectionDetails
#define RF_CHURN "churn"           // see engine/object/churn.h
#define RF_ASSUMED "assumed"       // the observation is a plan's forecast

// Whether the kind's objects are in a cluster. Such a kind has the input `manifest`.
bool rf_is_cluster_kind(const rf_kind *kind);

// What identifies an object in its cluster. No member is NULL.
typedef struct {
    const char *group; // blank for the core group
    const char *kind;
    const char *namespace; // blank for a cluster-scoped object
    const char *name;
} rf_object_name;

rf_object_name rf_object_name_of(rf_arena *arena, const rf_value *manifest);
// "Deployment.apps/shop/web" or "Namespace/shop": the object's rf_identity.id. A part that has a
// slash, and so is invalid, is escaped, so that the id can't be read as that of another object.
const char *rf_object_name_text(rf_arena *arena, rf_object_name name);
// The reverse. False if the id has too few or too many parts.
bool rf_object_name_parse(rf_arena *arena, const char *id, rf_object_name *name);

// Whether this is one of Kubernetes' own kinds that have no namespace. Only a cluster can tell for
// other kinds.
bool rf_is_cluster_scoped(const char *group, const char *kind);

// `check` refuses a manifest that names no valid object. `tidy` gives the manifest its default
// name, drops what only the cluster may set, and puts the object's id in RF_NAME_INPUT.
extern const rf_rules rf_cluster_object_rules;

#endif
