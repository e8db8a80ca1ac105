// How admission groups the records on P.desired into requests.
#include "engine/admission/assembly.h"
#include "test/support/check.h"

#include <inttypes.h>

typedef struct {
    rf_arena *arena;
    rf_assembly *assembly;
    int64_t offset, now;
} topic;

// What the record ends, as "OFFSET... at END", with the cause after each refused one; or "".
static const char *add(topic *t, rf_request request) {
    rf_batch batch;
    rf_part part = {.offset = t->offset++, .request = request, .key = ""};
    if (request.manifest)
        part.text = rf_bytes_of(request.manifest);
    if (!rf_assembly_add(t->assembly, &part, t->now, &batch))
        return "";
    rf_buf out = {.arena = t->arena};
    for (const rf_part *each = batch.first; each; each = each->next)
        rf_buf_format(&out, "%" PRId64 "%s%s ", each->offset, each->refusal ? ":" : "",
                      each->refusal ? rf_refusal_name(each->refusal) : "");
    rf_buf_format(&out, "at %" PRId64, batch.end);
    rf_arena_free(&batch.arena);
    return rf_buf_text(&out);
}
#define ADD(t, id, ...) add(&(t), (rf_request){.request_id = (id), __VA_ARGS__})

TEST(requests_may_lie_among_each_other) {
    topic t = {arena, .assembly = rf_assembly_new()};
    CHECK_STR(ADD(t, "a", .following = 1), "");
    CHECK_STR(ADD(t, "b", .following = 1), "");
    CHECK_STR(ADD(t, "a", .op = RF_OP_PAUSE), "2 at 2");
    CHECK_STR(ADD(t, "a", .records = 1), "3 at 3");
    CHECK_INT(rf_assembly_oldest(t.assembly), 0);
    CHECK_STR(ADD(t, "a", .following = 0), "0 4 at 4");
    CHECK_INT(rf_assembly_oldest(t.assembly), 1);
    rf_assembly_free(t.assembly);
}

TEST(no_part_of_a_broken_request_passes_for_a_whole_one) {
    topic t = {arena, .assembly = rf_assembly_new()};
    ADD(t, "gap", .following = 3);
    CHECK_STR(ADD(t, "gap", .following = 1), "0:incomplete 1:incomplete at 1");
    CHECK_STR(ADD(t, "gap", .following = 0), "2:incomplete at 2");
    CHECK_STR(ADD(t, "gap", .following = 0), "3 at 3");
    CHECK_STR(ADD(t, "headless", .following = 1, .records = 3), "4:incomplete at 4");
    CHECK_STR(ADD(t, "headless", .records = 3), "5:incomplete at 5");
    rf_assembly_free(t.assembly);
}

TEST(a_request_may_be_sent_again_from_its_start) {
    topic t = {arena, .assembly = rf_assembly_new()};
    ADD(t, "a", .following = 1);
    CHECK_STR(ADD(t, "a", .following = 1), "0:incomplete at 1");
    CHECK_STR(ADD(t, "a", .following = 0), "1 2 at 2");
    rf_assembly_free(t.assembly);
}

TEST(only_a_record_ends_an_overdue_request) {
    topic t = {arena, .assembly = rf_assembly_new()};
    rf_request abandon;
    int64_t wake = RF_NEVER;
    ADD(t, "a", .following = 1);
    CHECK(!rf_assembly_overdue(t.assembly, 0, &wake, &abandon));
    CHECK(rf_assembly_overdue(t.assembly, wake, &wake, &abandon));
    CHECK_STR(add(&t, abandon), "0:incomplete at 1");
    CHECK_STR(ADD(t, "a", .following = 0), "2:incomplete at 2");

    ADD(t, "b", .following = 1);
    CHECK(rf_assembly_overdue(t.assembly, RF_MINUTE, &wake, &abandon));
    CHECK_STR(ADD(t, "b", .following = 0), "3 4 at 4");
    CHECK_STR(ADD(t, "b", .op = RF_OP_ABANDON), "");
    rf_assembly_free(t.assembly);
}

TEST(a_plan_is_parked_until_a_record_ends_it) {
    const char *plan = "apiVersion: refold.io/v1\nkind: Plan\n";
    topic t = {arena, .assembly = rf_assembly_new()};
    rf_request abandon;
    int64_t wake = RF_NEVER;
    ADD(t, "a", .following = 1);
    CHECK_STR(ADD(t, "a", .manifest = plan), "");
    CHECK_STR(ADD(t, "alone", .manifest = plan), "");
    CHECK_STR(ADD(t, "b", .manifest = "apiVersion: backup.aws/v1\nkind: Plan\n"), "3 at 3");
    CHECK_STR(ADD(t, "c", .manifest = "Plan"), "4 at 4");
    CHECK_STR(ADD(t, "d", .manifest = "[Plan"), "5 at 5");
    CHECK_STR(ADD(t, "e", .manifest = "kind: Plan"), "6 at 6");
    CHECK(!rf_assembly_overdue(t.assembly, RF_HOUR, &wake, &abandon));
    CHECK_INT(rf_assembly_oldest(t.assembly), 0);
    CHECK_STR(add(&t, rf_closing_request(rf_assembly_parked(t.assembly))), "0 1 at 7");
    CHECK_STR(ADD(t, "alone", .following = 0), "2:incomplete 8:incomplete at 8");
    CHECK(!rf_assembly_parked(t.assembly));
    rf_assembly_free(t.assembly);
}

static bool add_record(rf_assembly *assembly, const rf_record *record) {
    RF_SCRATCH(scratch);
    rf_batch batch;
    rf_part part = rf_decode(&scratch, record, NULL);
    bool ended = rf_assembly_add(assembly, &part, 0, &batch);
    rf_arena_free(&batch.arena);
    return ended;
}

TEST(a_request_can_be_abandoned_whatever_its_headers) {
    const char *const cases[][2] = {{"refold-parent", ""},
                                    {"request-id", rf_format(arena, "%0255dé", 0)},
                                    {"request-id", rf_format(arena, "%0255d x", 0)}};
    for (size_t i = 0; i < RF_COUNT(cases); i++) {
        rf_assembly *assembly = rf_assembly_new();
        rf_header headers[] = {{"request-id", rf_bytes_of("a")},
                               {"refold-following", rf_bytes_of("1")},
                               {"refold-seen", rf_bytes_of("0")},
                               {cases[i][0], rf_bytes_of(cases[i][1])}};
        CHECK(!add_record(assembly, &(rf_record){.headers = headers, .header_count = 4}));
        rf_request abandon;
        int64_t wake = RF_NEVER;
        CHECK(rf_assembly_overdue(assembly, RF_MINUTE, &wake, &abandon));
        rf_record record = rf_request_record(arena, &abandon);
        CHECK(add_record(assembly, &record));
        rf_assembly_free(assembly);
    }
}

TEST(a_request_that_drips_is_overdue_in_the_end) {
    topic t = {arena, .assembly = rf_assembly_new()};
    rf_request abandon;
    int64_t wake = RF_NEVER, left = 1000;
    for (; left > 1 && !rf_assembly_overdue(t.assembly, t.now, &wake, &abandon); t.now += RF_SECOND)
        ADD(t, "a", .following = left--);
    CHECK_INT(t.now, 10 * RF_MINUTE);
    rf_assembly_free(t.assembly);
}
