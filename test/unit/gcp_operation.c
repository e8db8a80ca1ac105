// Operations as the discovery documents of Workflows, Compute Engine, Cloud SQL and GKE define
// them.
#include "adapters/gcp/long_running.h"
#include "test/support/check.h"

static rf_long_running read_text(rf_arena *arena, const char *json) {
    rf_gcp_asked asked = {.call = "call", .secrets = rf_json_read(arena, "[\"ya29.token\"]")};
    return rf_gcp_read_operation(arena, &asked, rf_json_read(arena, json));
}

TEST(only_an_operation_that_is_done_has_ended) {
    static const struct {
        const char *json;
        rf_operation_state state;
    } cases[] = {
        {"{\"name\":\"a\"}", RF_OPERATION_RUNNING},
        {"{\"name\":\"a\",\"done\":false}", RF_OPERATION_RUNNING},
        {"{\"name\":\"a\",\"status\":\"PENDING\"}", RF_OPERATION_RUNNING},
        {"{\"name\":\"a\",\"status\":\"ABORTING\",\"error\":{\"code\":1}}", RF_OPERATION_RUNNING},
        {"{\"done\":true}", RF_OPERATION_SUCCEEDED},
        {"{\"status\":\"DONE\",\"warnings\":[{\"code\":\"X\"}]}", RF_OPERATION_SUCCEEDED},
        {"{\"done\":true,\"error\":{\"code\":13}}", RF_OPERATION_FAILED},
        {"{\"status\":\"DONE\",\"error\":{\"code\":13}}", RF_OPERATION_FAILED},
    };
    for (size_t i = 0; i < RF_COUNT(cases); i++)
        CHECK_INT(read_text(arena, cases[i].json).state, cases[i].state);
}

TEST(a_failure_has_a_class_and_one_line) {
    static const struct {
        const char *members;
        rf_fault fault;
        const char *reason;
    } cases[] = {
        {"\"error\":{\"code\":5,\"message\":\"No such\\nkey.\"}", RF_FAULT_ABSENT,
         "No such key (NOT_FOUND); check the name and the project"},
        {"\"error\":{\"code\":6,\"message\":\"Taken\"}", RF_FAULT_CONFLICT,
         "Taken (ALREADY_EXISTS); check the name and the project"},
        {"\"error\":{\"code\":10,\"message\":\"Busy\"}", RF_FAULT_NOT_YET,
         "Busy (ABORTED); refold will try again"},
        {"\"error\":{\"code\":16,\"message\":\"Bad ya29.token\"}", RF_FAULT_DENIED,
         "Bad [hidden] (UNAUTHENTICATED); renew the GCP credentials"},
        {"\"error\":{\"code\":1e99}", RF_FAULT_NOT_YET,
         "Google gives no reason (UNKNOWN); refold will try again"},
        {"\"httpErrorStatusCode\":403,"
         "\"error\":{\"errors\":[{\"code\":\"QUOTA_EXCEEDED\",\"message\":\"Limit: 5\"}]}",
         RF_FAULT_NOT_YET, "Limit: 5 (QUOTA_EXCEEDED); if this lasts, raise the quota"},
        {"\"error\":{\"kind\":\"sql#operationErrors\","
         "\"errors\":[{\"code\":\"ERROR_RDBMS\",\"message\":\"In use\"}]}",
         RF_FAULT_NOT_YET, "In use (ERROR_RDBMS); refold will try again"},
    };
    for (size_t i = 0; i < RF_COUNT(cases); i++) {
        rf_long_running operation =
            read_text(arena, rf_format(arena, "{\"status\":\"DONE\",%s}", cases[i].members));
        CHECK_INT(operation.fault, cases[i].fault);
        CHECK_STR(operation.reason, cases[i].reason);
    }
}
