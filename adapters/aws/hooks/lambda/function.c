// Lambda functions and their versions.
#include "adapters/aws/hooks/hooks.h"

#include <stdlib.h>

enum { LONGEST_REASON = 300 };

static long number_of(const rf_value *version) {
    return strtol(rf_bytes_of(rf_get_str(version, "Version")).data, NULL, 10);
}

static const rf_value *newest_version(const rf_value *function) {
    const rf_value *newest = NULL;
    RF_EACH(version, rf_get(function, "Versions"))
        if (number_of(version->value) > number_of(newest))
            newest = version->value;
    return newest;
}

// Whether the published version has the function's present code and settings. The answer comes from
// Lambda on every read, so after a crash between an update and PublishVersion, refold still
// publishes. The description is ignored, since whoever published the version may have set their
// own.
static bool is_current(rf_operation *op, const rf_value *function, const rf_value *version) {
    const rf_field *all = &op->kind->for_provider;
    for (const rf_field *field = all->fields; field < all->fields + all->field_count; field++) {
        bool versioned = rf_eq(field->update, "configuration") ||
                         rf_eq(field->name, "architectures") || rf_eq(field->name, "codeSha256");
        if (versioned && !rf_eq(field->name, "description") &&
            !rf_op_same(op, field->name, rf_op_read_field(op, field, function),
                        rf_op_read_field(op, field, version)))
            return false;
    }
    return version != NULL;
}

// With SnapStart or a capacity provider, Lambda starts a version after publishing it. That takes
// minutes and can fail, and the listing of versions may not show the state.
static bool check_version(rf_operation *op, const rf_value *function, const rf_value *version,
                          rf_value *fields) {
    const rf_value *number = rf_get(version, "Version");
    if (rf_eq(rf_str(rf_at(version, "SnapStart.ApplyOn")), "PublishedVersions") ||
        rf_get(function, "CapacityProviderConfig")) {
        const rf_reply *reply =
            rf_op_try(op, "GetFunction", rf_with(op->arena, rf_op_target(op), "Qualifier", number));
        if (!reply)
            return false;
        if (reply->fault && reply->fault != RF_FAULT_DENIED && reply->fault != RF_FAULT_ABSENT)
            return rf_op_fail(op, reply);
        version = reply->fault ? version : rf_get(reply->value, "Configuration");
    }
    const char *state = rf_get_str(version, "State");
    if (rf_eq(state, "Failed") && !rf_get(fields, RF_FAILED_STATE))
        rf_set_str(
            op->arena, fields, RF_FAILED_STATE,
            rf_format(op->arena, "its version %s has failed: %s", rf_str(number),
                      rf_one_line(op->arena, rf_get_str(version, "StateReason"), LONGEST_REASON)));
    if (rf_eq(state, "Pending") || rf_eq(state, "Failed"))
        op->presence = RF_PENDING;
    return true;
}

static bool describe_function(rf_operation *op, const rf_value *function, rf_value *fields) {
    rf_arena *arena = op->arena;
    const rf_value *newest = newest_version(function);
    const char *version = newest ? rf_get_str(newest, "Version") : "$LATEST";
    const char *arn =
        rf_format(arena, "%s:%s", rf_bytes_of(rf_get_str(fields, "arn")).data, version);
    rf_set(arena, fields, "publish", rf_bool(is_current(op, function, newest)));
    rf_set_str(arena, fields, "version", version);
    rf_set_str(arena, fields, "qualifiedArn", arn);
    rf_set_str(arena, fields, "qualifiedInvokeArn",
               rf_format(arena,
                         "arn:%s:apigateway:%s:lambda:path/2015-03-31/functions/%s/invocations",
                         rf_op_text(op, "partition"), rf_op_text(op, "region"), arn));
    bool publishes = rf_true(rf_op_var(op, "publish")) && rf_true(rf_get(fields, "publish"));
    return !publishes || check_version(op, function, newest, fields);
}

// Lambda takes an empty list for "no file system", and refuses an entry without an ARN.
static bool amend_function(rf_operation *op, rf_value *params) {
    if (rf_get(params, "FileSystemConfigs") &&
        rf_is_zero(rf_at(params, "FileSystemConfigs[0].Arn")))
        rf_set(op->arena, params, "FileSystemConfigs", rf_list(op->arena));
    return true;
}

// Upstream writes "no reservation" as -1.
static bool update_concurrency(rf_operation *op, const rf_value *function) {
    (void)function;
    if (rf_num(rf_op_var(op, "reservedConcurrentExecutions")) < 0)
        return rf_op_step(op, "DeleteFunctionConcurrency", rf_op_target(op), true);
    return rf_op_step(op, "PutFunctionConcurrency", rf_op_update_params(op), true);
}

const rf_hooks rf_function_hooks = {
    .name = "lambda.Function",
    .calls = "DeleteFunctionConcurrency GetFunction PutFunctionConcurrency",
    .describe = describe_function,
    .amend = amend_function,
    .update = update_concurrency};
