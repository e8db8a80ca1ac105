// Hooks for function URLs. One without authentication denies every call until the function's policy
// lets anyone in, so the two statements for that come and go with it.
#include "adapters/aws/hooks/lambda/permission.h"

#include <string.h>

// They have the ids that Lambda's console gives them.
static const char public_statements[] =
    "[{'StatementId': 'FunctionURLAllowPublicAccess', 'Principal': '*',"
    "'Action': 'lambda:InvokeFunctionUrl', 'FunctionUrlAuthType': 'NONE'},"
    "{'StatementId': 'FunctionURLAllowInvokeAction', 'Principal': '*',"
    "'Action': 'lambda:InvokeFunction', 'InvokedViaFunctionUrl': true}]";

static bool fetch_url(rf_operation *op, const rf_value **item) {
    const rf_reply *reply = rf_lambda_try(op, "GetFunctionUrlConfig");
    if (!reply || reply->fault)
        return rf_op_missed(op, reply);
    *item = reply->value;
    return true;
}

// The address is https://ID.lambda-url.REGION.on.aws/.
static bool describe_url(rf_operation *op, const rf_value *item, rf_value *fields) {
    const char *host = strstr(rf_bytes_of(rf_get_str(item, "FunctionUrl")).data, "//");
    if (host)
        rf_set_str(op->arena, fields, "urlId",
                   rf_strndup(op->arena, host + 2, strcspn(host + 2, ".")));
    return true;
}

static bool send(rf_operation *op, const char *call, const rf_value *more, bool last) {
    rf_value *params = rf_op_target(op);
    if (!params)
        return false;
    rf_set(op->arena, params, "Qualifier", rf_op_var(op, "qualifier"));
    return rf_op_step_on_part(op, call, rf_merge(op->arena, params, more), last);
}

// The public statements that the policy lacks if it is to be `open`, and otherwise those it has.
static const rf_value *statements_due(rf_operation *op, bool open) {
    const rf_value *present = NULL;
    if (!rf_lambda_take_turn(op) || !rf_lambda_statements(op, &present))
        return NULL;
    rf_value *due = rf_list(op->arena);
    RF_EACH(each, rf_op_params(op, public_statements))
        if (open == !rf_first_with(present, "Sid", rf_get(each->value, "StatementId")))
            rf_push(op->arena, due, each->value);
    return due;
}

static bool remove_statement(rf_operation *op, const rf_value *statement) {
    const rf_value *id = rf_with(op->arena, NULL, "StatementId", rf_get(statement, "StatementId"));
    return send(op, "RemovePermission", id, false);
}

// The type is written last, so that a change which is cut short still shows as a difference.
static bool update_access(rf_operation *op, const rf_value *item) {
    bool is_new = rf_eq(op->task->call, "publicAccess");
    const rf_value *type = is_new ? rf_get(item, "AuthType") : rf_op_var(op, "authorizationType");
    bool open = rf_eq(rf_str(type), "NONE");
    if (is_new && !open)
        return true;
    const rf_value *due = statements_due(op, open);
    if (!due)
        return false;
    if (rf_count(due))
        return open ? send(op, "AddPermission", rf_item(due, 0), is_new && rf_count(due) == 1)
                    : remove_statement(op, rf_item(due, 0));
    return is_new ||
           send(op, "UpdateFunctionUrlConfig", rf_with(op->arena, NULL, "AuthType", type), true);
}

static bool remove_url(rf_operation *op, const rf_value *item) {
    if (!rf_eq(rf_get_str(item, "AuthType"), "NONE"))
        return rf_op_delete(op);
    const rf_value *due = statements_due(op, false);
    return due && (rf_count(due) ? remove_statement(op, rf_item(due, 0)) : rf_op_delete(op));
}

const rf_hooks rf_function_url_hooks = {
    .name = "lambda.FunctionURL",
    .calls =
        "AddPermission GetFunctionUrlConfig GetPolicy RemovePermission UpdateFunctionUrlConfig",
    .fetch = fetch_url,
    .describe = describe_url,
    .update = update_access,
    .remove = remove_url};
