// The form `queued`: changes that the cloud has accepted and will make later, as RDS does in a
// maintenance window. They are shown as already made, so that refold doesn't send them again.
//
//     queued: PendingModifiedValues
#include "adapters/cloud/forms/read_forms.h"

void rf_queued_describe(rf_operation *op, const rf_value *item, rf_value *fields) {
    const rf_value *queued = op->table->queued ? rf_at(item, op->table->queued) : NULL;
    if (!queued)
        return;
    RF_EACH_OF(mapping, op->table->mappings) {
        const rf_value *value = rf_op_read_field(op, mapping->field, queued);
        // A path with [*] gives an empty list even where nothing is queued, so lists are skipped.
        if (value && mapping->field->update && !rf_is(value, RF_LIST))
            rf_set(op->arena, fields, mapping->field->name, value);
    }
}
