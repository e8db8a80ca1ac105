// Submits requests that are followed one by one, for a client that keeps submitting.
#ifndef ENGINE_WORKER_RECEIPT_H
#define ENGINE_WORKER_RECEIPT_H

#include "engine/worker/common/context.h"

typedef enum {
    RF_RECEIPT_SENT,    // not yet acknowledged
    RF_RECEIPT_LOST,    // the append failed, though the record may have been written all the same
    RF_RECEIPT_DURABLE, // on P.desired, and waiting for admission
    RF_RECEIPT_JUDGED,  // admission has passed the record, and its event, if any, is folded
} rf_receipt_state;

// Private.
typedef struct {
    rf_ticket ticket;
    rf_receipt_state state;
    int64_t offset, admitted_before;
} rf_receipt;

// Whether the log takes appends now.
bool rf_worker_can_send(const rf_worker *worker);
// Appends to P.desired, copying the request. The receipt must stay at its address while it is
// RF_RECEIPT_SENT, or until the log has closed.
void rf_worker_send(rf_worker *worker, const rf_request *request, rf_receipt *receipt);
rf_receipt_state rf_receipt_check(const rf_worker *worker, const rf_receipt *receipt);

#endif
