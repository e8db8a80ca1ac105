// An asynchronous client of one cluster, behind one file descriptor. It keeps its credentials
// fresh: it reads token files again, and runs an exec plugin without waiting for it.
//
// Callbacks come only from rf_kube_poll. They may send calls, and start or stop any reflector.
#ifndef ADAPTERS_KUBERNETES_CLIENT_CLIENT_H
#define ADAPTERS_KUBERNETES_CLIENT_CLIENT_H

#include "adapters/kubernetes/api/access.h"
#include "adapters/kubernetes/api/status.h"

typedef struct rf_kube_client rf_kube_client;

// Borrowed by the callback.
typedef struct {
    // Without a reply, the fault is RF_FAULT_UNSENT, RF_FAULT_UNKNOWN, or RF_FAULT_DENIED if there
    // are no credentials or the server isn't trusted.
    rf_kube_status status;
    const rf_value *value; // the body of a success; NULL if refold can't read it, or after a fault
    rf_bytes body;
    bool too_large; // the reply was past the HTTP client's limits
} rf_kube_reply;

typedef struct {
    const char *method;
    const char *path;         // from api/paths.h, perhaps with a query
    const char *content_type; // NULL for JSON
    const char *accept;       // NULL for JSON
    const char *body;         // may be NULL
    rf_http_priority priority;
    bool unparsed; // the callback wants only the reply's `body`, and not its `value`
    // Called once, unless the client is closed first. May be NULL.
    void (*done)(void *owner, const rf_kube_reply *reply);
    void *owner;
} rf_kube_call;

// Borrows the access's strings until it is closed. Makes no call.
rf_kube_client *rf_kube_open(const rf_kube_access *access, rf_error *err);
void rf_kube_close(rf_kube_client *client); // also ends the reflectors, and makes no callback

// Copies the call. Up to RF_HTTP_CALLS_PER_POOL run at once, in no certain order, each for up to
// 30 s. A call is sent again after a 429, a few times, and once after a 401. It is also sent again
// if a kept connection turns out to be dead, so a write must be safe to repeat.
void rf_kube_send(rf_kube_client *client, const rf_kube_call *call);

int rf_kube_fd(const rf_kube_client *client); // readable when a poll has work
// Never blocks. Lowers *wake to the time of the next poll, which is due even if the fd stays quiet.
void rf_kube_poll(rf_kube_client *client, int64_t now, int64_t *wake);

#endif
