// Exec plugins, such as `aws eks get-token`. The caller runs `access->exec->line` with a shell, and
// hands its output to rf_kube_exec_read.
#ifndef ADAPTERS_KUBERNETES_API_EXEC_H
#define ADAPTERS_KUBERNETES_API_EXEC_H

#include "adapters/kubernetes/api/access.h"
#include "refold/value.h"

// From a kubeconfig's `exec` entry. `cluster` is what the plugin is told if it asks, and a relative
// command starts from `folder`.
const rf_kube_exec *rf_kube_exec_parse(rf_arena *arena, const rf_value *entry,
                                       const rf_value *cluster, const char *folder, rf_error *err);

// Sets the access's token or client certificate, and `expires`, from an ExecCredential. The error
// never shows the output.
RF_MUST_CHECK bool rf_kube_exec_read(rf_arena *arena, rf_bytes output, rf_kube_access *access,
                                     rf_error *err);

#endif
