// Which cluster a batch reaches, and as whom.
//
// A cluster's "account" is the uid of its namespace kube-system. For credentials that may not read
// that, it is a digest of the server's address and certificate authority.
#ifndef ADAPTERS_KUBERNETES_SESSION_H
#define ADAPTERS_KUBERNETES_SESSION_H

#include "adapters/cloud/provider.h"
#include "adapters/kubernetes/api/access.h"

// `open`, `close`, `begin` and `identify` of rf_provider.
void *rf_kube_sessions_open(void);
void rf_kube_sessions_close(void *state);
bool rf_kube_session_begin(void *state, rf_arena *arena, const rf_identity *identity,
                           const rf_config *config, rf_session *session, rf_error *err);
bool rf_kube_identify(rf_job *job, rf_result *result);

// With the latest credentials of its exec plugin, if it has one. NULL on failure.
const rf_kube_access *rf_kube_session_access(const rf_session *session, rf_error *err);
// Call this when credentials are refused. True if the next batch may have better ones.
bool rf_kube_session_renew(const rf_session *session);

// Asks again which cluster answers, since another may have been built at the same address. Sets a
// fault in the result unless it is the job's. False while it waits, like an adapter.
bool rf_kube_confirm_cluster(rf_job *job, rf_result *result);

#endif
