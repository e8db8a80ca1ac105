// What the reflector needs of the client, beyond its calls. Private to this folder.
#ifndef ADAPTERS_KUBERNETES_CLIENT_EXCHANGE_H
#define ADAPTERS_KUBERNETES_CLIENT_EXCHANGE_H

#include "adapters/kubernetes/client/client.h"

#include <sys/queue.h>

typedef struct rf_kube_exchange rf_kube_exchange;

typedef struct {
    int64_t delay;
    int64_t timeout;                           // 0 for that of a call
    bool (*take)(void *owner, rf_bytes piece); // set for a stream, as in rf_http_call
} rf_kube_manner;

// As rf_kube_send. The exchange is valid until its `done` is called, or it is cancelled.
rf_kube_exchange *rf_kube_start(rf_kube_client *client, const rf_kube_call *call,
                                rf_kube_manner manner);
void rf_kube_cancel(rf_kube_exchange *exchange); // no callback follows; any callback may call this

// Something that the client frees: at the end of the poll that follows rf_kube_retire, when no
// callback can still be using it, or else when the client closes.
typedef struct rf_kube_part {
    void (*free)(struct rf_kube_part *part);
    LIST_ENTRY(rf_kube_part) link;
} rf_kube_part;

void rf_kube_adopt(rf_kube_client *client, rf_kube_part *part);
void rf_kube_retire(rf_kube_client *client, rf_kube_part *part);

int64_t rf_kube_now(const rf_kube_client *client);            // the time of the latest poll
int64_t rf_kube_jitter(rf_kube_client *client, int64_t most); // from 0 to `most`

// The status of a failure that no Status object describes.
rf_kube_status rf_kube_own_failure(rf_fault fault, const char *message);

#endif
