// Reads kubeconfig text, with no I/O. Errors are RF_BAD_INPUT, and never show a credential.
#ifndef ADAPTERS_KUBERNETES_API_KUBECONFIG_H
#define ADAPTERS_KUBERNETES_API_KUBECONFIG_H

#include "adapters/kubernetes/api/access.h"

enum { RF_KUBECONFIG_MIB = 4 }; // the largest text

typedef struct {
    const char *name; // for errors; if trusted, a path, whose folder relative paths start from
    rf_bytes text;    // YAML or JSON
} rf_kubeconfig;

typedef enum {
    // From a manifest's Secret. It may not name a file, an exec plugin or a proxy, which would give
    // its author the worker's files, shell or network.
    RF_KUBECONFIG_UNTRUSTED,
    RF_KUBECONFIG_TRUSTED, // the operator's own
} rf_kubeconfig_trust;

// Merges the texts as kubectl does: the first to set a name or `current-context` wins. A blank
// `context` means the current one. An unknown key in the chosen cluster or user is an error, since
// a misspelt one would change whom refold trusts or acts as.
RF_MUST_CHECK bool rf_kubeconfig_parse(rf_arena *arena, const rf_kubeconfig *configs, size_t count,
                                       const char *context, rf_kubeconfig_trust trust,
                                       rf_kube_access *access, rf_error *err);

#endif
