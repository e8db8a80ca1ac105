// How to reach one cluster, and as whom. kubeconfig.h and locate.h make one.
#ifndef ADAPTERS_KUBERNETES_API_ACCESS_H
#define ADAPTERS_KUBERNETES_API_ACCESS_H

#include "adapters/http/client.h"

// A program that prints credentials: see exec.h.
typedef struct {
    const char *line; // a shell command, with every word quoted; may hold secrets
    const char *command, *api_version;
} rf_kube_exec;

// Its strings live in an arena, and a missing one is NULL. A copy may be changed freely.
typedef struct {
    const char *source;    // for messages: the kubeconfig's name, or "the Pod's service account"
    const char *server;    // "https://HOST:PORT", perhaps with a path, and with no final slash
    const char *namespace; // the context's or the Pod's
    rf_http_tls tls;       // for rf_http_call, as are the next two
    const char *proxy;
    bool direct;
    const char *token;
    rf_http_headers impersonation;
    // Files that rf_kube_read_files reads into `tls` and `token`.
    const char *ca_file, *certificate_file, *key_file, *token_file;
    const rf_kube_exec *exec; // if set, rf_kube_exec_read gives the credentials
    int64_t expires;          // when the plugin's credentials end, or RF_NEVER
} rf_kube_access;

// Sets the request's scheme, host, path and query, and the headers that say who calls. `path` is as
// paths.h makes it, and may end in a query. Accept is JSON unless the request has that header.
RF_MUST_CHECK bool rf_kube_request(rf_arena *arena, const rf_kube_access *access, const char *path,
                                   rf_http_request *request, rf_error *err);

// A digest of the server, the trust in it and the credentials, except those that a plugin gave.
const char *rf_kube_access_digest(rf_arena *arena, const rf_kube_access *access);

#endif
