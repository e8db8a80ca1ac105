// A resource's life: generations, uids, tombstones, approvals, and the fence around decisions.
#include "test/support/journal.h"

TEST(only_a_change_is_a_new_generation) {
    JOURNAL(j);
    int64_t uid = ACCEPT(j, RF_APPLIED, .applied.manifest = "[1]");
    CHECK(j.verdict.new_generation);
    journal_create(&j, "vpc-1");
    int64_t again = ACCEPT(j, RF_APPLIED, .applied.manifest = "[1]", .request_id = "r2");
    CHECK(!j.verdict.new_generation && j.resource->settled);
    CHECK_INT(j.resource->generation, 1);
    CHECK_INT(j.resource->requested, again);
    CHECK_STR(j.resource->request_id, "r2");
    ACCEPT(j, RF_APPLIED, .applied.manifest = "[2]");
    CHECK(j.verdict.new_generation && !j.resource->settled);
    CHECK_INT(j.resource->generation, 2);
    CHECK_INT(j.resource->uid, uid);
    CHECK_HAS(FOLD(j, RF_APPLIED, .applied.manifest = ""), "no manifest");
}

TEST(sealed_manifests_are_compared_by_fingerprint) {
    JOURNAL(j);
    ACCEPT(j, RF_APPLIED, .applied.manifest = "[1]", .applied.fingerprint = "f");
    ACCEPT(j, RF_APPLIED, .applied.manifest = "[2]", .applied.fingerprint = "f");
    CHECK_INT(j.resource->generation, 1);
    CHECK_STR(j.resource->manifest, "[2]");
    ACCEPT(j, RF_APPLIED, .applied.manifest = "[2]", .applied.fingerprint = "g");
    CHECK_INT(j.resource->generation, 2);
}

TEST(a_rejection_changes_no_resource) {
    JOURNAL(j);
    ACCEPT(j, RF_REJECTED);
    CHECK(!j.resource);
    int64_t applied = ACCEPT(j, RF_APPLIED, .applied.manifest = "{}");
    ACCEPT(j, RF_REJECTED);
    CHECK_INT(j.resource->requested, applied);
}

TEST(a_deleted_name_starts_afresh_and_fences_its_past) {
    JOURNAL(j);
    int64_t first = ACCEPT(j, RF_APPLIED, .applied.manifest = "{}");
    CHECK_HAS(FOLD(j, RF_DELETED), "not ready to go");
    journal_create(&j, "vpc-1");
    ACCEPT(j, RF_DELETE_REQUESTED);
    CHECK_HAS(FOLD(j, RF_DELETED), "not ready to go");
    ACCEPT(j, RF_DROPPED);
    ACCEPT(j, RF_DELETED);
    CHECK(j.resource && !rf_exists(j.resource));
    CHECK_INT(j.resource->uid, first);
    CHECK_HAS(FOLD(j, RF_INTENDED, .intended.verb = RF_CREATE), "gone");
    CHECK_HAS(FOLD(j, RF_HELD), "gone");
    CHECK_HAS(FOLD(j, RF_DELETE_REQUESTED), "no such resource");

    int64_t second = ACCEPT(j, RF_APPLIED, .applied.manifest = "{}");
    CHECK_INT(j.resource->uid, second);
    CHECK_INT(j.resource->generation, 1);
    CHECK_INT(j.resource->observed_generation, 0);
    CHECK(!j.resource->has_owned);
    CHECK_HAS(FOLD(j, RF_INTENDED, .intended.verb = RF_CREATE, .uid = first), "gone");
}

TEST(applying_during_a_deletion_queues_a_new_uid) {
    JOURNAL(j);
    int64_t first = ACCEPT(j, RF_APPLIED, .applied.manifest = "[1]");
    ACCEPT(j, RF_DELETE_REQUESTED);
    int64_t second = ACCEPT(j, RF_APPLIED, .applied.manifest = "[2]");
    ACCEPT(j, RF_APPLIED, .applied.manifest = "[3]", .applied.adopt = true);
    CHECK(j.resource->deleting);
    CHECK_INT(j.resource->uid, first);
    CHECK_STR(j.resource->manifest, "[1]");
    ACCEPT(j, RF_DELETED);
    CHECK(!j.resource->deleting && j.resource->may_adopt);
    CHECK_INT(j.resource->uid, second);
    CHECK_INT(j.resource->generation, 1);
    CHECK_STR(j.resource->manifest, "[3]");
}

TEST(a_second_deletion_cancels_the_queued_uid) {
    JOURNAL(j);
    ACCEPT(j, RF_APPLIED, .applied.manifest = "[1]");
    ACCEPT(j, RF_DELETE_REQUESTED);
    int64_t asked = j.now;
    ACCEPT(j, RF_DELETE_REQUESTED);
    CHECK(!j.verdict.new_generation);
    ACCEPT(j, RF_APPLIED, .applied.manifest = "[2]");
    ACCEPT(j, RF_DELETE_REQUESTED);
    CHECK(j.verdict.new_generation);
    CHECK_INT(j.resource->deletion_requested, asked);
    ACCEPT(j, RF_DELETED);
    CHECK(!rf_exists(j.resource));
}

TEST(protection_refuses_deletion_until_it_is_lifted) {
    JOURNAL(j);
    ACCEPT(j, RF_APPLIED, .applied.manifest = "[1]", .applied.protect = true);
    CHECK_HAS(FOLD(j, RF_DELETE_REQUESTED), "refold.io/protect");
    ACCEPT(j, RF_APPLIED, .applied.manifest = "[2]");
    CHECK(!j.resource->deleting);
    ACCEPT(j, RF_DELETE_REQUESTED);
    CHECK(j.resource->deleting);
}

TEST(an_approval_allows_one_thing_for_one_generation) {
    JOURNAL(j);
    ACCEPT(j, RF_APPLIED, .applied.manifest = "[1]");
    ACCEPT(j, RF_APPROVED);
    CHECK(j.resource->may_adopt && !j.resource->may_replace);
    ACCEPT(j, RF_ADOPTED, .adopted.origin = RF_BY_APPROVAL);
    CHECK(!j.resource->may_adopt);
    ACCEPT(j, RF_APPROVED, .generation = 1);
    CHECK(!j.resource->may_adopt && j.resource->may_replace);
    ACCEPT(j, RF_APPLIED, .applied.manifest = "[2]");
    CHECK(!j.resource->may_replace);
    CHECK_HAS(FOLD(j, RF_APPROVED, .generation = 1), "changed meanwhile");
    ACCEPT(j, RF_HELD, .held.reason = "Conflict");
    ACCEPT(j, RF_APPROVED);
    CHECK(j.resource->may_adopt && !j.resource->may_replace);
}

TEST(of_two_decisions_on_one_basis_the_first_wins) {
    for (rf_event_type type = RF_INTENDED; type < RF_EVENT_TYPES; type++) {
        JOURNAL(j);
        ACCEPT(j, RF_APPLIED, .applied.manifest = "{}");
        rf_event slower = EVENT(j, type);
        int64_t winner = ACCEPT(j, RF_HELD);
        CHECK_HAS(journal_fold(&j, slower), "another decision came first");
        CHECK_INT(j.resource->basis, winner);
    }
}

TEST(a_read_from_before_a_reply_is_void) {
    JOURNAL(j);
    ACCEPT(j, RF_APPLIED, .applied.manifest = "{}");
    ACCEPT(j, RF_INTENDED, .intended.verb = RF_CREATE);
    rf_event read = EVENT(j, RF_OBSERVED, .observed.observation.presence = RF_ABSENT);
    ACCEPT(j, RF_RESPONDED, .responded.outcome = RF_UNKNOWN);
    CHECK_HAS(journal_fold(&j, read), "another decision came first");
}

TEST(users_cannot_starve_a_resource) {
    JOURNAL(j);
    ACCEPT(j, RF_APPLIED, .applied.manifest = "[1]");
    rf_event create = EVENT(j, RF_INTENDED, .intended.verb = RF_CREATE);
    ACCEPT(j, RF_APPLIED, .applied.manifest = "[2]");
    ACCEPT(j, RF_APPROVED);
    CHECK_STR(journal_fold(&j, create), "accepted");
    CHECK_INT(j.resource->intent->generation, 1);
}

TEST(whatever_ends_an_object_must_have_seen_the_latest_generation) {
    const rf_event endings[] = {
        {.type = RF_INTENDED, .intended.verb = RF_DELETE},
        {.type = RF_INTENDED, .intended.verb = RF_ORPHAN},
        {.type = RF_INTENDED, .intended.verb = RF_CREATE, .intended.replaces = true},
        {.type = RF_ADOPTED},
        {.type = RF_RETIRED},
        {.type = RF_OFFERED},
        {.type = RF_DROPPED}};
    for (size_t i = 0; i < RF_COUNT(endings); i++) {
        JOURNAL(j);
        ACCEPT(j, RF_APPLIED, .applied.manifest = "[1]");
        journal_create(&j, "vpc-1");
        rf_event stale = journal_event(&j, endings[i]);
        ACCEPT(j, RF_APPLIED, .applied.manifest = "[2]");
        CHECK_HAS(journal_fold(&j, stale), "changed meanwhile");
        CHECK_STR(journal_fold(&j, journal_event(&j, endings[i])), "accepted");
    }
}

TEST(a_stale_settling_or_hold_does_not_answer_an_edit) {
    JOURNAL(j);
    ACCEPT(j, RF_APPLIED, .applied.manifest = "[1]");
    ACCEPT(j, RF_APPLIED, .applied.manifest = "[2]");
    ACCEPT(j, RF_SETTLED, .generation = 1);
    CHECK(!j.resource->settled);
    CHECK_INT(j.resource->observed_generation, 1);
    ACCEPT(j, RF_HELD, .generation = 1);
    CHECK(j.resource->hold->offset < j.resource->requested);
    ACCEPT(j, RF_HELD);
    CHECK(j.resource->hold->offset > j.resource->requested);
}
