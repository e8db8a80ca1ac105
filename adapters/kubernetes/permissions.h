// The RBAC rules that some manifests need. Pure.
#ifndef ADAPTERS_KUBERNETES_PERMISSIONS_H
#define ADAPTERS_KUBERNETES_PERMISSIONS_H

#include "refold/cloud.h"

// As rf_cloud_add_permissions and rf_cloud_permission_documents. The document is a ClusterRole.
void rf_kube_add_permissions(rf_arena *arena, const rf_kind_use *use, rf_value *permissions);
const rf_value *rf_kube_permission_documents(rf_arena *arena, const rf_value *permissions);

#endif
