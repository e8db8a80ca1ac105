// Encoding and decoding requests as records on P.desired.
#include "test/support/admit.h"
#include "test/unit/manifest_kinds.h"

#include <string.h>

#define USER                                                                                       \
    "apiVersion: iam.aws.upbound.io/v1beta1\nkind: User\n"                                         \
    "metadata: {name: a, annotations: {refold.io/protect: true}}\n"
#define KEY "user.iam.aws.upbound.io/a"

static rf_event admit(rf_arena *arena, const char *value, const rf_header *headers, size_t count) {
    rf_record record = {.offset = 7, .headers = headers, .header_count = count};
    record.value = value ? rf_bytes_of(value) : (rf_bytes){0};
    rf_request read;
    rf_event event = admit_alone(arena, test_kinds(), &record, &read);
    CHECK_INT(read.following, 0);
    CHECK_INT(event.source, 7);
    return event;
}

static rf_event admit_with(rf_arena *arena, const char *value, const char *name, const char *text) {
    return admit(arena, value, &(rf_header){name, rf_bytes_of(text)}, 1);
}

TEST(a_bare_manifest_is_applied) {
    rf_event event = admit(arena, USER "spec: {forProvider: {port: '1'}}", NULL, 0);
    CHECK_INT(event.type, RF_APPLIED);
    CHECK_STR(event.resource, KEY);
    CHECK_HAS(event.applied.manifest, "\"spec\":{\"forProvider\":{\"port\":1}}");
    CHECK(event.applied.protect && !event.applied.adopt);
    CHECK_STR(admit_with(arena, event.applied.manifest, "op", "apply").applied.manifest,
              event.applied.manifest);
}

TEST(requests_survive_the_trip) {
    static const rf_event_type types[] = {RF_APPLIED, RF_DELETE_REQUESTED, RF_REJECTED, RF_PAUSED,
                                          RF_RESUMED};
    for (rf_op op = RF_OP_APPLY; op <= RF_OP_RESUME; op++) {
        bool about_one = op < RF_OP_PAUSE;
        rf_request request = {op,
                              about_one ? USER "spec: {}" : NULL,
                              "ann",
                              "r1",
                              "host",
                              .adopt = true,
                              .generation = 4,
                              .following = 2};
        rf_record record = rf_request_record(arena, &request);
        rf_request read;
        rf_event event = admit_alone(arena, test_kinds(), &record, &read);
        CHECK_INT(event.type, types[op]);
        CHECK_STR(event.resource, about_one ? KEY : "");
        CHECK_STR(rf_format(arena, "%s %s %s", event.actor, event.request_id, event.sent_from),
                  "ann r1 host");
        CHECK(op != RF_OP_APPLY || event.applied.adopt);
        CHECK(op != RF_OP_APPROVE || event.rejected.refusal == RF_REFUSAL_OUTDATED);
        CHECK_INT(read.op, op);
        CHECK_INT(read.generation, 4);
        CHECK_INT(read.following, 2);
    }
}

TEST(only_the_delete_header_deletes) {
    CHECK_INT(admit_with(arena, USER "spec: 3", "op", "delete").type, RF_DELETE_REQUESTED);
    CHECK_INT(admit_with(arena, NULL, "op", "delete").type, RF_REJECTED);
    CHECK_INT(admit_with(arena, NULL, "op", "pause").type, RF_PAUSED);
    rf_header with_nul = {"op", {"delete\0x", 8}}, null = {"op", {0}};
    rf_header both[] = {{"op", rf_bytes_of("apply")}, {"op", rf_bytes_of("delete")}};
    CHECK_INT(admit(arena, USER "spec: {}", &with_nul, 1).type, RF_REJECTED);
    CHECK_INT(admit(arena, USER "spec: {}", &null, 1).type, RF_REJECTED);
    CHECK_INT(admit(arena, USER "spec: {}", both, 2).type, RF_REJECTED);
}

TEST(bad_headers_are_refused_by_name) {
    static const char *const cases[][2] = {{"op", "Delete"},
                                           {"refold-generation", "-1"},
                                           {"refold-following", "99999999999999999999"},
                                           {"refold-following", "0"},
                                           {"refold-records", "2"},
                                           {"refold-adopt", "yes"}};
    for (size_t i = 0; i < RF_COUNT(cases); i++) {
        rf_event event = admit_with(arena, USER "spec: {}", cases[i][0], cases[i][1]);
        CHECK_INT(event.type, RF_REJECTED);
        CHECK_STR(event.resource, KEY);
        CHECK_HAS(event.rejected.reason, cases[i][0]);
    }
}

TEST(header_text_is_bounded_and_safe) {
    CHECK_STR(admit_with(arena, NULL, "actor", "a\n\033b\xFF").actor, "a b?");
    CHECK_INT(strlen(admit_with(arena, NULL, "actor", rf_format(arena, "%09000d", 1)).actor), 259);
}

TEST(a_rejection_says_why_and_quotes_no_value) {
    static const char *const cases[][3] = {
        {NULL, "", "the value is null"},
        {"", "", "the value is empty"},
        {"hunter2", "", "expected a manifest"},
        {"a: *hunter2", "", "alias"},
        {"{\"a\": \"hunter2", "", "not valid JSON"},
        {"apiVersion: v1\nkind: hunter2", "", "kind: unknown kind"},
        {"kind: List\nitems: []", "", "one manifest in each record"},
        {USER "spec: {}\n---\n" USER "spec: {}", "", "one manifest in each record"},
        {USER "spec: {}\n---\n[", KEY, "not valid YAML"},
        {USER "spec: {forProvider: {port: hunter2, mode: hunter2}}", KEY,
         "record:4: spec.forProvider.port: expected a whole number (and more"},
    };
    for (size_t i = 0; i < RF_COUNT(cases); i++) {
        rf_event event = admit(arena, cases[i][0], NULL, 0);
        CHECK_INT(event.type, RF_REJECTED);
        CHECK_STR(event.resource, cases[i][1]);
        CHECK_HAS(event.rejected.reason, cases[i][2]);
        CHECK(!strstr(event.rejected.reason, "hunter2"));
    }
}
