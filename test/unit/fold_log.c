// The log as a whole: its start, partitions, admission and key locks.
#include "test/support/journal.h"

static const char *refusal(rf_arena *arena, rf_state *state, int64_t offset, rf_event event) {
    const char *before = rf_state_digest(arena, state);
    int64_t next = state->partitions[0].next;
    rf_verdict verdict;
    rf_error err;
    CHECK(!rf_fold(state, 0, offset, &event, &verdict, &err));
    CHECK_INT(err.code, RF_FATAL);
    CHECK_STR(rf_state_digest(arena, state), before);
    CHECK_INT(state->partitions[0].next, next);
    return rf_strdup(arena, err.text);
}

TEST(stops_at_a_journal_that_it_cannot_follow) {
    rf_state *empty = rf_state_new(2);
    rf_event created = {
        .type = RF_CREATED, .created.log_id = "a", .created.partitions = 3, .created.format = 1};
    CHECK_HAS(refusal(arena, empty, 0, created), "created with 3 partitions and now has 2");
    created.created.format = RF_FORMAT_VERSION + 1;
    CHECK_HAS(refusal(arena, empty, 0, created), "upgrade refold");
    CHECK_HAS(refusal(arena, empty, 5, (rf_event){.type = RF_SWEPT}),
              "journal partition 0, offset 5: its start is missing");
    rf_state_free(empty);

    JOURNAL(j);
    int64_t last = ACCEPT(j, RF_SWEPT);
    CHECK_HAS(refusal(arena, j.state, last, EVENT(j, RF_SWEPT)), "truncated");
}

TEST(the_first_start_wins) {
    JOURNAL(j);
    CHECK_HAS(FOLD(j, RF_CREATED, .created.log_id = "other", .created.partitions = 9),
              "already created");
    CHECK_STR(rf_log_id(j.state), JOURNAL_LOG);
}

TEST(an_event_counts_only_in_its_own_partition) {
    JOURNAL_OF(j, 4);
    int32_t away = rf_partition_of(JOURNAL_KEY, 4) == 1 ? 2 : 1;
    rf_event strays[] = {EVENT(j, RF_APPLIED, .applied.manifest = "{}"), EVENT(j, RF_PAUSED),
                         EVENT(j, RF_ADMITTED), EVENT(j, RF_CLAIMED, .claimed.claim = JOURNAL_KEY)};
    for (size_t i = 0; i < RF_COUNT(strays); i++) {
        rf_error err;
        CHECK(rf_fold(j.state, away, (int64_t)i + 1, &strays[i], &j.verdict, &err));
        CHECK_HAS(j.verdict.why_void, "wrong partition");
    }
    CHECK_INT(j.state->resource_count, 0);
    CHECK_INT(j.state->partitions[away].source, RF_NONE);
}

TEST(a_source_at_or_below_the_mark_is_dropped) {
    JOURNAL(j);
    ACCEPT(j, RF_APPLIED, .applied.manifest = "[1]", .source = 5);
    ACCEPT(j, RF_APPLIED, .applied.manifest = "[2]", .source = 7);
    CHECK_HAS(FOLD(j, RF_APPLIED, .applied.manifest = "[1]", .source = 5), "already admitted");
    CHECK_HAS(FOLD(j, RF_DELETE_REQUESTED, .source = 7), "already admitted");
    CHECK_HAS(FOLD(j, RF_PAUSED, .source = 6), "already admitted");
    CHECK_STR(j.resource->manifest, "[2]");
    CHECK(!j.resource->deleting && !j.state->paused);
}

TEST(a_refused_request_is_not_given_a_second_chance) {
    JOURNAL(j);
    rf_event early = EVENT(j, RF_DELETE_REQUESTED);
    CHECK_HAS(journal_fold(&j, early), "no such resource");
    CHECK_HAS(journal_fold(&j, early), "already admitted");
}

TEST(each_partition_has_its_own_mark) {
    JOURNAL_OF(j, 16);
    const char *other = "subnet.ec2.aws.upbound.io/a";
    CHECK(rf_partition_of(other, 16) != rf_partition_of(JOURNAL_KEY, 16));
    ACCEPT(j, RF_APPLIED, .applied.manifest = "{}", .source = 9);
    ACCEPT(j, RF_APPLIED, .applied.manifest = "{}", .source = 8, .resource = other);
    CHECK(rf_exists(rf_resource_find(j.state, other)));
}

TEST(markers_only_advance) {
    JOURNAL_OF(j, 2);
    rf_position first[] = {{0, 4, NULL}, {1, 6, NULL}};
    rf_position second[] = {{0, 3, NULL}, {1, 8, NULL}, {2, 9, NULL}, {-1, 9, NULL}};
    ACCEPT(j, RF_ADMITTED, .source = 3, .admitted.positions = first, .admitted.position_count = 2);
    CHECK_HAS(FOLD(j, RF_ADMITTED, .source = 3), "already admitted");
    ACCEPT(j, RF_ADMITTED, .source = 4, .admitted.positions = second, .admitted.position_count = 4);
    CHECK_INT(j.state->admitted, 4);
    CHECK_INT(j.state->admitted_ends[0], 4);
    CHECK_INT(j.state->admitted_ends[1], 8);
}

TEST(sources_start_again_after_a_move) {
    JOURNAL(j);
    ACCEPT(j, RF_APPLIED, .applied.manifest = "[1]", .source = 50);
    ACCEPT(j, RF_ADMITTED, .source = 50);
    ACCEPT(j, RF_MOVED);
    CHECK_INT(j.state->admitted, RF_NONE);
    CHECK_INT(j.resource->source, RF_NONE);
    ACCEPT(j, RF_APPLIED, .applied.manifest = "[2]", .source = 1);
    CHECK_INT(j.resource->generation, 2);
}

TEST(pauses_and_resumes) {
    JOURNAL(j);
    ACCEPT(j, RF_PAUSED);
    CHECK(j.state->paused);
    ACCEPT(j, RF_RESUMED);
    CHECK(!j.state->paused);
}

TEST(the_earliest_unreleased_lock_request_wins) {
    JOURNAL_OF(j, 4);
    int64_t first = ACCEPT(j, RF_CLAIMED, .claimed.claim = "k", .resource = "a", .uid = 1);
    int64_t second = ACCEPT(j, RF_CLAIMED, .claimed.claim = "k", .resource = "b", .uid = 1);
    CHECK_HAS(FOLD(j, RF_CLAIMED, .claimed.claim = "k", .resource = "a", .uid = 1), "already");
    int64_t reborn = ACCEPT(j, RF_CLAIMED, .claimed.claim = "k", .resource = "a", .uid = 2);
    CHECK_INT(rf_key_lock_find(j.state, "k")->count, 3);
    CHECK_INT(rf_key_lock_find(j.state, "k")->requesters[0].offset, first);
    ACCEPT(j, RF_RELEASED, .released.claim = "k", .released.claimed_at = first);
    CHECK_STR(rf_key_lock_find(j.state, "k")->requesters[0].resource, "b");
    ACCEPT(j, RF_RELEASED, .released.claim = "k", .released.claimed_at = reborn);
    ACCEPT(j, RF_RELEASED, .released.claim = "k", .released.claimed_at = second);
    CHECK(!rf_key_lock_find(j.state, "k"));
}

TEST(a_repeated_release_spares_a_later_lock_request) {
    JOURNAL(j);
    const char *unclaimed = rf_state_digest(arena, j.state);
    int64_t first = ACCEPT(j, RF_CLAIMED, .claimed.claim = "k");
    ACCEPT(j, RF_RELEASED, .released.claim = "k", .released.claimed_at = first);
    CHECK_STR(rf_state_digest(arena, j.state), unclaimed);
    ACCEPT(j, RF_CLAIMED, .claimed.claim = "k");
    CHECK_HAS(FOLD(j, RF_RELEASED, .released.claim = "k", .released.claimed_at = first),
              "already released");
    CHECK_INT(rf_key_lock_find(j.state, "k")->count, 1);
}

TEST(a_lock_request_leaves_its_resource_alone) {
    JOURNAL(j);
    ACCEPT(j, RF_APPLIED, .applied.manifest = "{}");
    ACCEPT(j, RF_CLAIMED, .claimed.claim = "k");
    CHECK(!j.verdict.resource);
    CHECK_INT(j.resource->basis, RF_NONE);
}
