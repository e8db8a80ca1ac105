// Fuzzes the parsers of GCP's replies and credentials files. Each must give a value, or an error of
// one printable line.
#include "adapters/gcp/credentials.h"
#include "adapters/gcp/long_running.h"
#include "adapters/gcp/provider.h"
#include "adapters/gcp/reply.h"

#include <assert.h>
#include <string.h>

static bool is_line(const char *text) {
    return !rf_blank(text) && rf_is_utf8(rf_bytes_of(text)) && !strchr(text, '\n');
}

static void check_operation(rf_arena *arena, rf_bytes text) {
    rf_reply reply = {0};
    const rf_gcp_asked asked = {.call = "call", .returns_operation = true};
    rf_gcp_decode(arena, &asked, &(rf_http_response){.status = 200, .body = text}, &reply);
    if (reply.fault)
        return;
    rf_long_running operation = rf_gcp_read_operation(arena, &asked, reply.value);
    assert(operation.state != RF_OPERATION_RUNNING || !rf_blank(operation.id));
    assert(operation.state != RF_OPERATION_FAILED ||
           (operation.fault && is_line(operation.reason)));
}

// Respelling a record's text a second time must change nothing, or it would be updated for ever.
static void check_record(rf_arena *arena, rf_bytes text) {
    const rf_value *datum = rf_string(arena, rf_strndup(arena, text.data, text.size));
    rf_value *record = rf_edit(arena, rf_with(arena, NULL, "rrdatas[0]", datum));
    rf_set_str(arena, record, "type", "TXT");
    const rf_rules *rules = rf_gcp_rules_named("gcp.RecordSet");
    rules->tidy(arena, record);
    const rf_value *once = rf_copy(arena, record);
    rules->tidy(arena, record);
    assert(rf_equal(once, record));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const int statuses[] = {200, 302, 400, 403, 404, 409, 503};
    RF_SCRATCH(arena);
    rf_bytes text = {(const char *)data, size};
    for (size_t i = 0; i < RF_COUNT(statuses); i++) {
        rf_reply reply = {0};
        rf_http_response response = {.status = statuses[i], .body = text};
        rf_gcp_decode(&arena, &(rf_gcp_asked){.call = "call"}, &response, &reply);
        assert(reply.fault ? is_line(reply.message) : reply.value != NULL);
    }
    check_operation(&arena, text);
    check_record(&arena, text);
    rf_error err = {0};
    rf_gcp_credentials credentials = {.origin = "file"};
    bool usable = rf_gcp_credentials_parse(&arena, text, &credentials, &err) &&
                  rf_gcp_token_form(&arena, &credentials, 0, &err);
    assert(usable || is_line(err.text));
    return 0;
}
