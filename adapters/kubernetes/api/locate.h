// Finds a cluster through the operator's files and environment. Each function also reads the files
// that the access names. Errors are RF_BAD_INPUT.
#ifndef ADAPTERS_KUBERNETES_API_LOCATE_H
#define ADAPTERS_KUBERNETES_API_LOCATE_H

#include "adapters/kubernetes/api/access.h"

// Exactly this kubeconfig, which is trusted. A blank `context` means the current one.
RF_MUST_CHECK bool rf_kube_from_file(rf_arena *arena, const char *path, const char *context,
                                     rf_kube_access *access, rf_error *err);

// The Pod's service account: $KUBERNETES_SERVICE_HOST, $KUBERNETES_SERVICE_PORT, and the files that
// the kubelet mounts, or those in $REFOLD_SERVICE_ACCOUNT_DIR.
bool rf_kube_is_in_cluster(void);
RF_MUST_CHECK bool rf_kube_in_cluster(rf_arena *arena, rf_kube_access *access, rf_error *err);

// As kubectl: `path` unless it is blank, else the files of $KUBECONFIG, else ~/.kube/config, and if
// none of those exists, the Pod's service account, which the path RF_POD_KUBECONFIG also names. Not
// for a worker, which must never write to whichever cluster a person last used.
RF_MUST_CHECK bool rf_kube_locate(rf_arena *arena, const char *path, const char *context,
                                  rf_kube_access *access, rf_error *err);

// Reads the named files again. Tokens and certificates rotate, so call it at least once a minute.
RF_MUST_CHECK bool rf_kube_read_files(rf_arena *arena, rf_kube_access *access, rf_error *err);

#endif
