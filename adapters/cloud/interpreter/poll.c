// Asks about a long-running operation with the table's `operation` step.
#include "adapters/cloud/interpreter/interpreter.h"
#include "adapters/cloud/long_running.h"

// The operation's output stands in for the reply of the create.
static void identify_created(rf_operation *op, const rf_value *output) {
    const rf_table *table = op->table;
    rf_result *result = op->result;
    rf_op_identify(op, output, table->create.id ? table->create.id : table->id, &result->found);
    if (!rf_blank(result->found.id)) {
        result->found.observation.birth = rf_str(rf_op_pick(op, output, table->create.birth));
        if (table->create.secrets)
            result->result = rf_json(op->arena, rf_op_pick_all(op, output, table->create.secrets));
        return;
    }
    result->operation = RF_OPERATION_EXPIRED; // so the engine looks for the object
    result->message = rf_format(op->arena, "%s: the operation's result has no id", result->call);
}

bool rf_op_poll(rf_operation *op) {
    const rf_call_spec *request = &op->table->operation;
    if (!request->call)
        return rf_op_refuse(op, RF_FAULT_INVALID,
                            "the file of %s has no `operation` step; report this as a bug",
                            op->kind->name);
    rf_set_str(op->arena, op->variables, "operation", rf_job_polled_operation(op->job));
    const rf_reply *reply = rf_op_try_page(op, request->call, rf_op_with(op, request));
    if (!reply)
        return false;
    const rf_value *output = rf_job_report_operation(op->job, reply, op->result);
    if (output && rf_job_polls_a_create(op->job))
        identify_created(op, output);
    return !op->result->fault;
}
