// Waits for a new service account to become readable.
#include "adapters/cloud/interpreter/interpreter.h"

// Until IAM has caught up with a create, it may answer a read with 403 instead of 404. A missing
// permission gets the same words, so the 403 stays a denial for every other account.
static bool fetch_account(rf_operation *op, const rf_value **item) {
    if (rf_op_fetch_plainly(op, item))
        return true;
    if (op->refusal && rf_eq(op->refusal->code, "PERMISSION_DENIED") && op->task->may_be_unseen)
        op->result->fault = RF_FAULT_NOT_YET;
    return false;
}

const rf_hooks rf_gcp_service_account_hooks = {.name = "service_account", .fetch = fetch_account};
