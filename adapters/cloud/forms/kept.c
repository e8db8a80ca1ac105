// Decides whether a delete leaves its object, and records that for the reads that follow.
#include "adapters/cloud/forms/kept.h"

const rf_value *rf_kept_parse(rf_section *step) {
    const rf_value *given = rf_key_any(step, "keptBy");
    if (!rf_is(given, RF_OBJECT))
        return rf_true(given) ? given : rf_key_inputs(step, "keptBy");
    rf_section keys = rf_key_section(step, "keptBy");
    (void)rf_key_inputs(&keys, "unless");
    rf_section_require(&keys, "unless");
    rf_section_end(&keys);
    return given;
}

bool rf_op_is_kept(const rf_operation *op) {
    const rf_value *by = op->table->remove.kept_by, *unless = rf_get(by, "unless");
    return unless ? !rf_op_any_set(op, unless) : rf_true(by) || rf_op_any_set(op, by);
}

bool rf_op_keep(rf_operation *op) {
    op->result->result = "{\"kept\":true}";
    return true;
}
