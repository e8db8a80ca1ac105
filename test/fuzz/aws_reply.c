// Fuzzes the decoding of AWS's replies in every protocol. A reply must give a result that survives
// conversion to JSON, give an error with a code, or be refused. The input's first byte picks the
// call, and the second the HTTP status. Headers follow, each "NAME:VALUE\r", and the rest is the
// body.
#include "adapters/aws/wire/codec.h"

#include <assert.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// No kind uses rest-json, so its table is made up.
static const char REST_JSON[] =
    "{\"service\":{\"protocol\":\"rest-json\"},"
    "\"operations\":{\"Get\":{\"output\":[\"\",\"Out\"]}},"
    "\"shapes\":{\"Dates\":{\"item\":[\"member\",\"timestamp\"]},"
    "\"Words\":{\"item\":[\"member\",\"string\"]},"
    "\"More\":{\"key\":[\"key\",\"string\"],\"item\":[\"value\",\"Out\"]},"
    "\"Out\":{\"members\":[[\"dates\",\"Dates\",\"dates\",{\"in\":\"header\"}],"
    "[\"words\",\"Words\",\"words\",{\"in\":\"header\"}],"
    "[\"json\",\"string\",\"json\",{\"in\":\"header\",\"json\":true}],"
    "[\"blob\",\"blob\"],[\"any\",\"document\"],[\"ratio\",\"float\"],[\"more\",\"More\"]]}}}";

static const rf_wire_operation *operation_for(rf_arena *arena, uint8_t choice) {
    static const char *const calls[][2] = {
        {"iam", "GetRole"},
        {"iam", "GetAccountSummary"},
        {"ec2", "DescribeVpcs"},
        {"ecr", "DescribeRepositories"},
        {"s3", "ListObjectVersions"},
        {"s3", "HeadObject"},
        {NULL, "Get"},
        {"s3", "GetBucketTagging"},
    };
    static rf_wire_models models;
    const char *const *call = calls[choice % RF_COUNT(calls)];
    rf_error err;
    return rf_wire_operation_find(call[0]
                                      ? rf_wire_service_get(&models, call[0], &err)
                                      : rf_wire_service_parse(arena, rf_bytes_of(REST_JSON), &err),
                                  call[1]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2)
        return 0;
    RF_SCRATCH(arena);
    const rf_wire_operation *operation = operation_for(&arena, data[0]);
    assert(operation);
    rf_http_response response = {.status = data[1] % 2 ? 404 : 200};
    const char *rest = (const char *)data + 2, *end = (const char *)data + size;
    for (const char *stop; (stop = memchr(rest, '\r', (size_t)(end - rest))); rest = stop + 1) {
        char *value = rf_strndup(&arena, rest, (size_t)(stop - rest));
        const char *name = strsep(&value, ":");
        rf_http_header_add(&arena, &response.headers, name, value ? value : "");
    }
    response.body = (rf_bytes){rest, (size_t)(end - rest)};
    rf_wire_reply reply;
    rf_error err;
    if (!rf_wire_decode(&arena, operation, &response, &reply, &err)) {
        assert(response.status == 200 && err.code == RF_UNAVAILABLE);
        return 0;
    }
    assert(reply.message && reply.request_id && (reply.output != NULL) == rf_blank(reply.code));
    if (reply.output) {
        assert(rf_equal(reply.output, rf_json_read(&arena, rf_json(&arena, reply.output))));
        (void)rf_wire_is_whole(&arena, operation, &response, &reply);
        (void)rf_wire_next_page(&arena, operation, NULL, reply.output);
    }
    return 0;
}
