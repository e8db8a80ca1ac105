// Keeps a client's credentials fresh. Private to this folder.
#ifndef ADAPTERS_KUBERNETES_CLIENT_CREDENTIALS_H
#define ADAPTERS_KUBERNETES_CLIENT_CREDENTIALS_H

#include "adapters/cloud/subprocess.h"
#include "adapters/kubernetes/api/access.h"

// Zero-initialise all but `given` and `current`, which start the same.
typedef struct {
    rf_kube_access given, current;
    rf_arena arena;    // holds what has been renewed in `current`
    unsigned renewals; // tells whether a refused call had the credentials that are current now
    bool usable;
    int64_t renew_at;
    rf_error failure; // of the last renewal; RF_OK if it worked
    rf_subprocess plugin;
    int64_t plugin_deadline;
} rf_kube_credentials;

typedef enum {
    RF_KUBE_USABLE,
    RF_KUBE_AWAITED, // a plugin is running
    RF_KUBE_LACKING, // `failure` says why
} rf_kube_readiness;

// Renews them if that is due. Call it only when a call needs them, or while the plugin runs.
rf_kube_readiness rf_kube_credentials_poll(rf_kube_credentials *self, int64_t now, int64_t *wake);
// After a 401 for a call that was sent at that count of renewals.
void rf_kube_credentials_refused(rf_kube_credentials *self, unsigned renewals, int64_t now);
void rf_kube_credentials_free(rf_kube_credentials *self);

#endif
