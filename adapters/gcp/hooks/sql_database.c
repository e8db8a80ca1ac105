// Tells a missing Cloud SQL instance from a denial.
#include "adapters/gcp/hooks/cloud_sql.h"

bool rf_sql_fetch(rf_operation *op, const rf_value **item) {
    const rf_reply *reply = rf_op_try_read(op);
    if (reply && reply->fault == RF_FAULT_DENIED) {
        const rf_reply *all =
            rf_op_try(op, "sql.instances.list", rf_op_params(op, "{'project': '$project'}"));
        if (!all)
            return false;
        // A listing with warnings has left out a region.
        if (!all->fault && !rf_count(rf_get(all->value, "warnings")) &&
            !rf_first_with(rf_get(all->value, "items"), "name", rf_op_var(op, "instance")))
            return true;
    }
    return rf_op_fetch_plainly(op, item);
}

const rf_hooks rf_gcp_sql_database_hooks = {
    .name = "sql_database", .calls = "sql.instances.list", .fetch = rf_sql_fetch};
