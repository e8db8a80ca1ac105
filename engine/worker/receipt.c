// Follows one request from its append to its admission.
#include "engine/worker/receipt.h"

#include "engine/worker/common/append.h"
#include "engine/worker/common/follower.h"

static void on_appended(rf_worker *w, rf_ticket *ticket, int64_t offset, const rf_error *err) {
    (void)w;
    rf_receipt *receipt = RF_OWNER(ticket, rf_receipt, ticket);
    receipt->state = err ? RF_RECEIPT_LOST : RF_RECEIPT_DURABLE;
    receipt->offset = offset;
}

bool rf_worker_can_send(const rf_worker *worker) {
    return rf_can_append(worker);
}

void rf_worker_send(rf_worker *worker, const rf_request *request, rf_receipt *receipt) {
    RF_SCRATCH(scratch);
    rf_record record = rf_request_record(&scratch, request);
    *receipt = (rf_receipt){{.appended = on_appended}, RF_RECEIPT_SENT, RF_NONE};
    rf_append_record(worker, &record, &receipt->ticket);
}

rf_receipt_state rf_receipt_check(const rf_worker *worker, const rf_receipt *receipt) {
    bool judged =
        receipt->state == RF_RECEIPT_DURABLE && rf_follower_covered(worker) >= receipt->offset;
    return judged ? RF_RECEIPT_JUDGED : receipt->state;
}
