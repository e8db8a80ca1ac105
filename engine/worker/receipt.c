// Follows one request from its append to its admission.
#include "engine/worker/receipt.h"

#include "engine/worker/common/append.h"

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
    *receipt =
        (rf_receipt){{.appended = on_appended}, RF_RECEIPT_SENT, RF_NONE, worker->state->admitted};
    rf_append_request(worker, request, &receipt->ticket);
}

rf_receipt_state rf_receipt_check(const rf_worker *worker, const rf_receipt *receipt) {
    bool judged = receipt->state == RF_RECEIPT_DURABLE &&
                  rf_is_judged(worker, receipt->offset, receipt->admitted_before);
    return judged ? RF_RECEIPT_JUDGED : receipt->state;
}
