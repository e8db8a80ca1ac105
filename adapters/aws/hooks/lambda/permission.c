// Lambda permissions: single statements in the policy of a function, version or alias.
#include "adapters/aws/hooks/lambda/permission.h"

#include <string.h>

bool rf_lambda_take_turn(rf_operation *op) {
    static const char before_name[] = "function:";
    const char *name = rf_bytes_of(rf_op_text(op, "functionName")).data;
    const char *in_arn = strstr(name, before_name);
    name = in_arn ? in_arn + strlen(before_name) : name;
    const char *lock = rf_format(op->arena, "lambda policy %s %s %.*s", rf_op_text(op, "account"),
                                 rf_op_text(op, "region"), (int)strcspn(name, ":"), name);
    op->waiting |= !rf_job_lock(op->job, lock);
    return !op->waiting;
}

// Upstream adds a random suffix to statementIdPrefix. refold adds the resource's name, so that the
// statement can be found again after a crash.
static bool prepare_permission(rf_operation *op) {
    const char *prefix = rf_op_text(op, "statementIdPrefix");
    const char *id = rf_op_text(op, "statementId");
    if (id && prefix && !rf_starts(id, prefix))
        id = rf_format(op->arena, "%s%s", prefix, id);
    rf_set_str(op->arena, op->variables, "sid", id);
    rf_task_type type = op->task->type;
    bool writes = type == RF_TASK_CREATE || type == RF_TASK_UPDATE || type == RF_TASK_DELETE;
    return !writes || rf_lambda_take_turn(op);
}

const rf_reply *rf_lambda_try(rf_operation *op, const char *call) {
    rf_value *params = rf_op_params(op, "{'FunctionName': '$functionName'}");
    if (params)
        rf_set(op->arena, params, "Qualifier", rf_op_var(op, "qualifier"));
    return rf_op_try(op, call, params);
}

bool rf_lambda_statements(rf_operation *op, const rf_value **statements) {
    const rf_reply *reply = rf_lambda_try(op, "GetPolicy");
    if (!reply || reply->fault)
        return rf_op_missed(op, reply);
    const rf_value *policy = rf_json_read(op->arena, rf_get_str(reply->value, "Policy"));
    *statements = rf_get(policy, "Statement");
    return policy || rf_op_refuse(op, RF_FAULT_UNKNOWN, "GetPolicy: the reply has no policy");
}

static bool fetch_permission(rf_operation *op, const rf_value **item) {
    const rf_value *statements = NULL;
    if (!rf_lambda_statements(op, &statements))
        return false;
    *item = rf_first_with(statements, "Sid", rf_op_var(op, "sid"));
    return true;
}

// Lambda shows a principal as {"Service": ...} or {"AWS": ...}, and an account id as the ARN of
// that account's root.
static bool describe_permission(rf_operation *op, const rf_value *statement, rf_value *fields) {
    const rf_value *principal = rf_get(statement, "Principal");
    if (rf_is(principal, RF_OBJECT) && rf_count(principal))
        principal = rf_begin(principal)->value;
    const rf_value *root = rf_op_pick(op, NULL, "arn:${partition}:iam::${principal}:root");
    rf_set(op->arena, fields, "principal",
           root && rf_equal(root, principal) ? rf_op_var(op, "principal") : principal);
    const rf_value *by_url = rf_at(statement, "Condition.Bool[lambda:InvokedViaFunctionUrl]");
    rf_set(op->arena, fields, "invokedViaFunctionUrl",
           by_url ? rf_bool(rf_eq(rf_text_of(op->arena, by_url), "true")) : NULL);
    return true;
}

const rf_hooks rf_permission_hooks = {.name = "lambda.Permission",
                                      .calls = "GetPolicy",
                                      .variables = "sid",
                                      .prepare = prepare_permission,
                                      .fetch = fetch_permission,
                                      .describe = describe_permission};
