// Google's operations come in two shapes, and GKE mixes them:
//
//     API                           has ended if       the failure
//     google.longrunning.Operation  "done": true       error: {code: 3, message}
//     Compute Engine, Cloud SQL     "status": "DONE"   error.errors: [{code: "WORD", message}]
//     GKE                           "status": "DONE"   error: {code: 3, message}, or only
//     statusMessage
#include "adapters/gcp/long_running.h"

enum { FORBIDDEN = 403 }; // makes rf_gcp_way_out advise on permissions, not on the token

// A row of google.rpc.Code, whose number is the row's index.
typedef struct {
    const char *name;
    int http_status;
} rpc_code;

static const rpc_code rpc_codes[] = {
    {"OK", 200},
    {"CANCELLED", 499},
    {"UNKNOWN", 500},
    {"INVALID_ARGUMENT", 400},
    {"DEADLINE_EXCEEDED", 504},
    {"NOT_FOUND", 404},
    {"ALREADY_EXISTS", 409},
    {"PERMISSION_DENIED", 403},
    {"RESOURCE_EXHAUSTED", 429},
    {"FAILED_PRECONDITION", 400},
    {"ABORTED", 409},
    {"OUT_OF_RANGE", 400},
    {"UNIMPLEMENTED", 501},
    {"INTERNAL", 500},
    {"UNAVAILABLE", 503},
    {"DATA_LOSS", 500},
    {"UNAUTHENTICATED", 401},
};

typedef struct {
    const char *code, *message;
    double http_status; // 0 if the API gives none, as Cloud SQL doesn't
} failure;

static bool has_ended(const rf_value *body) {
    return rf_true(rf_get(body, "done")) || rf_eq(rf_get_str(body, "status"), "DONE");
}

bool rf_gcp_is_operation(const rf_value *body) {
    return !rf_blank(rf_get_str(body, "name")) || has_ended(body);
}

static failure failure_in(const rf_value *body) {
    const rf_value *error = rf_get(body, "error"), *first = rf_at(error, "errors[0]");
    if (first)
        return (failure){rf_get_str(first, "code"), rf_get_str(first, "message"),
                         rf_num(rf_get(body, "httpErrorStatusCode"))};
    double number = rf_num(rf_get(error, "code"));
    size_t count = RF_COUNT(rpc_codes);
    rpc_code code = {"UNKNOWN", 0};
    if (number >= 1 && number < (double)count)
        code = rpc_codes[(size_t)number];
    const char *message = rf_get_str(error, "message");
    return (failure){code.name, rf_blank(message) ? rf_get_str(body, "statusMessage") : message,
                     code.http_status};
}

// Compute Engine has a statusMessage too, which may be there after a success.
static bool has_failed(const char *call, const rf_value *body) {
    return !rf_is_zero(rf_get(body, "error")) ||
           (rf_starts(call, "container.") && !rf_blank(rf_get_str(body, "statusMessage")));
}

// Never returns RF_FAULT_THROTTLED or RF_FAULT_UNKNOWN. The engine retries those faults every
// minute for ever, whereas an operation that keeps failing should back off to once an hour.
static rf_fault classify(const failure *failed, const char **way_out) {
    double status = failed->http_status;
    rf_fault fault = RF_FAULT_NOT_YET;
    *way_out = "refold will try again";
    if (status == 429 || rf_eq(failed->code, "QUOTA_EXCEEDED")) {
        *way_out = "if this lasts, raise the quota";
        return fault;
    }
    if (rf_eq(failed->code, RF_GCP_ABORTED) || rf_eq(failed->code, "RESOURCE_NOT_READY"))
        return fault;
    if (status == 400)
        fault = RF_FAULT_INVALID;
    else if (status == 401 || status == 403)
        fault = RF_FAULT_DENIED;
    else if (status == 404)
        fault = RF_FAULT_ABSENT;
    else if (status == 409)
        fault = RF_FAULT_CONFLICT;
    if (fault != RF_FAULT_NOT_YET)
        *way_out = rf_gcp_way_out(fault, (int)status);
    return fault;
}

rf_long_running rf_gcp_read_operation(rf_arena *arena, const rf_gcp_asked *asked,
                                      const rf_value *body) {
    rf_long_running operation = {.state = RF_OPERATION_RUNNING, .id = rf_get_str(body, "name")};
    if (!has_ended(body))
        return operation;
    if (!has_failed(asked->call, body)) {
        operation.state = RF_OPERATION_SUCCEEDED;
        operation.output = rf_get(body, "response") ? rf_get(body, "response") : body;
        return operation;
    }
    failure failed = failure_in(body);
    const char *way_out, *cause = rf_gcp_cause(arena, failed.message, asked->secrets);
    operation.state = RF_OPERATION_FAILED;
    operation.fault = classify(&failed, &way_out);
    operation.code =
        rf_gcp_error_code(arena, rf_blank(failed.code) ? "UNKNOWN" : failed.code, asked->secrets);
    const rf_error_rule *rule = rf_gcp_error_rule(arena, asked, operation.code, failed.message);
    if (rule) {
        operation.fault = rule->fault;
        way_out = rule->advice ? rule->advice : rf_gcp_way_out(rule->fault, FORBIDDEN);
    }
    operation.reason = rf_format(arena, "%s (%s); %s", *cause ? cause : "Google gives no reason",
                                 operation.code, way_out);
    return operation;
}
