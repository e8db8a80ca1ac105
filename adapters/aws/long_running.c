// EKS answers each update, and DescribeUpdate, with {update: {id, status, errors}}. IAM deletes a
// service-linked role in a task that has a DeletionTaskId, and MSK updates a cluster in an
// operation that has a ClusterOperationArn. A reply has only the members of its API's model, so no
// other service's reply passes for one of these.
#include "adapters/aws/long_running.h"

enum { LONGEST_CODE = 80, LONGEST_CAUSE = 360 };

static const char *way_out(const char *code) {
    return rf_eq(code, "PodEvictionFailure")
               ? "let the pods be evicted, or set forceUpdateVersion, and apply again"
               : "remove the cause, and apply again";
}

// A cancelled update has no errors, so its status serves as the code.
static void explain_failure(rf_arena *arena, const rf_value *update, rf_long_running *operation) {
    const char *code = rf_str(rf_at(update, "errors[0].errorCode"));
    const char *message = rf_str(rf_at(update, "errors[0].errorMessage"));
    if (rf_blank(message))
        message = rf_str(rf_at(update, "cancellation.reason"));
    const char *cause = rf_one_line(arena, message, LONGEST_CAUSE);
    operation->fault = RF_FAULT_INVALID;
    operation->code =
        rf_one_line(arena, rf_blank(code) ? rf_get_str(update, "status") : code, LONGEST_CODE);
    operation->reason = rf_format(arena, "%s (%s); %s", *cause ? cause : "EKS gives no reason",
                                  operation->code, way_out(code));
}

static rf_long_running read_update(rf_arena *arena, const rf_value *output) {
    const rf_value *update = rf_get(output, "update");
    const char *status = rf_get_str(update, "status");
    rf_long_running operation = {.state = RF_OPERATION_RUNNING, .id = rf_get_str(update, "id")};
    if (rf_blank(operation.id)) {
        operation.state = RF_NO_OPERATION;
    } else if (rf_eq(status, "Successful")) {
        operation.state = RF_OPERATION_SUCCEEDED;
        operation.output = output;
    } else if (rf_eq(status, "Failed") || rf_eq(status, "Cancelled")) {
        operation.state = RF_OPERATION_FAILED;
        explain_failure(arena, update, &operation);
    }
    return operation;
}

static rf_long_running read_deletion(rf_arena *arena, const rf_value *output) {
    const char *status = rf_get_str(output, "Status");
    if (rf_eq(status, "SUCCEEDED"))
        return (rf_long_running){.state = RF_OPERATION_SUCCEEDED, .output = output};
    if (!rf_eq(status, "FAILED"))
        return (rf_long_running){.state = RF_OPERATION_RUNNING};
    const char *cause = rf_one_line(arena, rf_str(rf_at(output, "Reason.Reason")), LONGEST_CAUSE);
    const char *user = rf_str(rf_at(output, "Reason.RoleUsageList[0].Resources[0]"));
    return (rf_long_running){
        .state = RF_OPERATION_FAILED,
        .fault = RF_FAULT_NOT_YET, // its last user may have only just gone
        .code = status,
        .reason =
            rf_format(arena, "%s; if this lasts, delete %s", *cause ? cause : "IAM gives no reason",
                      user ? rf_one_line(arena, user, LONGEST_CAUSE) : "what uses the role")};
}

static rf_long_running read_cluster_operation(rf_arena *arena, const rf_value *output) {
    const rf_value *info = rf_get(output, "ClusterOperationInfo");
    const char *state = rf_get_str(info, "OperationState");
    if (rf_ends(state, "_COMPLETE"))
        return (rf_long_running){.state = RF_OPERATION_SUCCEEDED, .output = output};
    if (!rf_ends(state, "_FAILED"))
        return (rf_long_running){.state = RF_OPERATION_RUNNING};
    const char *code = rf_str(rf_at(info, "ErrorInfo.ErrorCode"));
    const char *cause =
        rf_one_line(arena, rf_str(rf_at(info, "ErrorInfo.ErrorString")), LONGEST_CAUSE);
    code = rf_one_line(arena, rf_blank(code) ? state : code, LONGEST_CODE);
    return (rf_long_running){.state = RF_OPERATION_FAILED,
                             .fault = RF_FAULT_INVALID,
                             .code = code,
                             .reason = rf_format(arena, "%s (%s); %s",
                                                 *cause ? cause : "MSK gives no reason", code,
                                                 way_out(code))};
}

rf_long_running rf_aws_read_operation(rf_arena *arena, const rf_reply *reply) {
    const char *deletion = rf_get_str(reply->value, "DeletionTaskId");
    if (!rf_blank(deletion))
        return (rf_long_running){.state = RF_OPERATION_RUNNING, .id = deletion};
    if (rf_eq(reply->call, "GetServiceLinkedRoleDeletionStatus"))
        return read_deletion(arena, reply->value);
    const char *in_cluster = rf_get_str(reply->value, "ClusterOperationArn");
    if (!rf_blank(in_cluster))
        return (rf_long_running){.state = RF_OPERATION_RUNNING, .id = in_cluster};
    if (rf_eq(reply->call, "DescribeClusterOperation"))
        return read_cluster_operation(arena, reply->value);
    return read_update(arena, reply->value);
}
