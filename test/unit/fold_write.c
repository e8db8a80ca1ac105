// A cloud write: its intent, attempts and outcomes, and the objects that it leaves.
#include "test/support/journal.h"
#include "test/support/snapshots.h"

enum { DEADLINE = 90000, LATER_DEADLINE = 180000 };

static int64_t begin_create(journal *j) {
    ACCEPT(*j, RF_APPLIED, .applied.manifest = "{}");
    return ACCEPT(*j, RF_INTENDED, .intended.verb = RF_CREATE, .intended.nonce = "n",
                  .intended.inputs = "[1]", .intended.deadline = DEADLINE,
                  .intended.identity.key = "k");
}

static int64_t begin_ready(journal *j) {
    ACCEPT(*j, RF_APPLIED, .applied.manifest = "{}");
    return journal_create(j, "vpc-1");
}

static const char *token_at(rf_arena *arena, int64_t intent) {
    return rf_token(arena, JOURNAL_LOG, 0, intent, "n");
}

TEST(a_create_that_is_done_gives_an_object) {
    JOURNAL(j);
    int64_t intent = begin_create(&j);
    CHECK_STR(j.resource->wanted, "k");
    ACCEPT(j, RF_RESPONDED, .responded.outcome = RF_DONE, .responded.identity.id = "vpc-1",
           .responded.result = "{}");
    const rf_object_state *object = rf_current(j.resource);
    CHECK(!j.resource->intent && j.resource->has_owned && !object->seen);
    CHECK_INT(object->serial, intent);
    CHECK_INT(object->created, j.now);
    CHECK_STR(object->identity.id, "vpc-1");
    CHECK_STR(object->inputs, "[1]");
    CHECK_STR(object->token, token_at(arena, intent));
    CHECK(!rf_uncertain_create_find(j.state, object->token));
}

TEST(no_intent_opens_beside_another_even_after_a_deletion) {
    JOURNAL(j);
    int64_t intent = begin_create(&j);
    ACCEPT(j, RF_RESPONDED, .responded.outcome = RF_UNKNOWN);
    ACCEPT(j, RF_APPLIED, .applied.manifest = "[2]");
    CHECK_HAS(FOLD(j, RF_INTENDED, .intended.verb = RF_CREATE), "an intent is open");
    CHECK_HAS(FOLD(j, RF_SETTLED), "an intent is open");
    ACCEPT(j, RF_DELETE_REQUESTED);
    CHECK_HAS(FOLD(j, RF_DELETED), "an intent is open");
    CHECK_INT(j.resource->intent->offset, intent);
}

TEST(a_create_that_lands_during_a_deletion_is_remembered) {
    JOURNAL(j);
    begin_create(&j);
    ACCEPT(j, RF_DELETE_REQUESTED);
    ACCEPT(j, RF_RESPONDED, .responded.outcome = RF_DONE, .responded.identity.id = "vpc-1");
    CHECK_HAS(FOLD(j, RF_DELETED), "not ready to go");
    CHECK_STR(rf_current(j.resource)->identity.id, "vpc-1");
}

TEST(a_conflict_after_an_unknown_attempt_means_keep_looking) {
    JOURNAL(j);
    begin_create(&j);
    ACCEPT(j, RF_RESPONDED, .responded.outcome = RF_UNKNOWN, .responded.fault = RF_FAULT_UNKNOWN);
    ACCEPT(j, RF_RETRIED, .retried.deadline = LATER_DEADLINE);
    ACCEPT(j, RF_RESPONDED, .responded.outcome = RF_REFUSED, .responded.fault = RF_FAULT_CONFLICT);
    CHECK(j.resource->intent);
    CHECK_INT(j.resource->intent->attempt_count, 2);
    CHECK_STR(j.resource->intent->inputs, "[1]");
}

TEST(an_intent_closes_once_every_attempt_is_refused) {
    JOURNAL(j);
    int64_t intent = begin_create(&j);
    ACCEPT(j, RF_RETRIED);
    ACCEPT(j, RF_RESPONDED, .responded.outcome = RF_REFUSED);
    CHECK_HAS(FOLD(j, RF_RESPONDED, .responded.outcome = RF_REFUSED), "has been answered");
    CHECK(j.resource->intent);
    ACCEPT(j, RF_RESPONDED, .responded.outcome = RF_REFUSED, .responded.attempt = intent);
    CHECK(!j.resource->intent && !j.resource->objects);
    CHECK(!rf_uncertain_create_find(j.state, token_at(arena, intent)));
    CHECK_HAS(FOLD(j, RF_RETRIED, .retried.intent = intent), "closed");
}

TEST(a_reply_from_a_worker_thought_dead_still_counts) {
    JOURNAL(j);
    int64_t intent = begin_create(&j);
    rf_event slow =
        EVENT(j, RF_RESPONDED, .responded.outcome = RF_DONE, .responded.identity.id = "vpc-1");
    ACCEPT(j, RF_RETRIED, .retried.deadline = LATER_DEADLINE);
    CHECK_STR(journal_fold(&j, slow), "accepted");
    CHECK_STR(rf_current(j.resource)->identity.id, "vpc-1");
    CHECK_INT(j.resource->unanswered_until, LATER_DEADLINE);
    CHECK_STR(rf_uncertain_create_find(j.state, token_at(arena, intent))->identity.id, "vpc-1");
}

TEST(a_reply_to_a_closed_intent_changes_nothing) {
    JOURNAL(j);
    int64_t intent = begin_create(&j);
    rf_event late =
        EVENT(j, RF_RESPONDED, .responded.outcome = RF_DONE, .responded.identity.id = "vpc-1");
    ACCEPT(j, RF_OBSERVED, .observed.observation.presence = RF_ABSENT);
    CHECK_STR(rf_uncertain_create_find(j.state, token_at(arena, intent))->identity.id, "");
    ACCEPT(j, RF_INTENDED, .intended.verb = RF_CREATE);
    const char *before = rf_state_digest(arena, j.state);
    journal_fold(&j, late);
    CHECK_STR(rf_state_digest(arena, j.state), before);
}

TEST(finding_the_token_settles_an_only_attempt) {
    for (int retried = 0; retried < 2; retried++) {
        JOURNAL(j);
        const char *token = token_at(arena, begin_create(&j));
        ACCEPT(j, RF_RESPONDED, .responded.outcome = RF_UNKNOWN);
        if (retried)
            ACCEPT(j, RF_RETRIED);
        ACCEPT(j, RF_OBSERVED, .observed.identity.id = "vpc-1",
               .observed.observation = {RF_READY, "{}", .owner_tags.token = token});
        CHECK(!j.resource->intent && !j.resource->failure && rf_current(j.resource)->seen);
        CHECK_INT(rf_uncertain_create_find(j.state, token) != NULL, retried);
        CHECK_INT(j.resource->uncertain_until, retried ? DEADLINE : 0);
    }
}

TEST(a_delete_is_retried_only_for_the_latest_generation) {
    JOURNAL(j);
    begin_ready(&j);
    ACCEPT(j, RF_INTENDED, .intended.verb = RF_DELETE);
    rf_event retry = EVENT(j, RF_RETRIED);
    ACCEPT(j, RF_APPLIED, .applied.manifest = "[2]");
    CHECK_HAS(journal_fold(&j, retry), "changed meanwhile");
}

static int64_t refuse_create(journal *j, const char *inputs) {
    ACCEPT(*j, RF_INTENDED, .intended.verb = RF_CREATE, .intended.inputs = inputs);
    ACCEPT(*j, RF_RESPONDED, .responded.outcome = RF_REFUSED, .responded.fault = RF_FAULT_INVALID);
    return j->resource->failure->count;
}

TEST(failures_count_up_until_the_inputs_change_or_a_user_asks) {
    JOURNAL(j);
    ACCEPT(j, RF_APPLIED, .applied.manifest = "{}");
    CHECK_INT(refuse_create(&j, "[1]"), 1);
    int64_t since = j.now;
    CHECK_INT(refuse_create(&j, "[1]"), 2);
    CHECK_INT(j.resource->failure->since, since);
    CHECK_INT(refuse_create(&j, "[2]"), 1);
    ACCEPT(j, RF_APPLIED, .applied.manifest = "{}");
    CHECK_INT(refuse_create(&j, "[2]"), 1);
}

TEST(an_update_records_its_inputs_only_when_it_is_whole) {
    JOURNAL(j);
    begin_ready(&j);
    const rf_object_state *object = rf_current(j.resource);
    rf_use use = {"vpcId", "other", 3, 4, RF_USES};
    for (int whole = 0; whole < 2; whole++) {
        ACCEPT(j, RF_INTENDED, .intended.verb = RF_UPDATE, .intended.call = "tags",
               .intended.inputs = "[2]", .intended.uses = &use, .intended.use_count = 1);
        ACCEPT(j, RF_RESPONDED, .responded.outcome = whole ? RF_DONE : RF_PARTLY,
               .responded.identity.id = "vpc-1");
        CHECK_STR(object->inputs, whole ? "[2]" : "{}");
        CHECK_INT(object->uses.count, 1);
        CHECK_INT(j.resource->repeats, whole + 1);
    }
    CHECK(!j.resource->settled);
    ACCEPT(j, RF_SETTLED, .settled.identity.id = "vpc-1");
    CHECK_INT(j.resource->updates + j.resource->repeats, 0);
    CHECK_INT(object->uses.count, 0);
}

TEST(an_object_is_deleted_only_on_evidence) {
    const struct {
        rf_event end;
        bool deleted;
    } cases[] = {
        {{.type = RF_RESPONDED, .responded.outcome = RF_DONE}, true},
        {{.type = RF_RESPONDED,
          .responded.outcome = RF_REFUSED,
          .responded.fault = RF_FAULT_ABSENT},
         true},
        {{.type = RF_OBSERVED, .observed.observation.presence = RF_ABSENT}, true},
        {{.type = RF_RESPONDED, .responded.outcome = RF_PARTLY}, false},
        {{.type = RF_RESPONDED,
          .responded.outcome = RF_REFUSED,
          .responded.fault = RF_FAULT_DENIED},
         false},
        {{.type = RF_OBSERVED,
          .observed.observation.presence = RF_READY,
          .observed.identity.id = "vpc-1"},
         false},
    };
    for (size_t i = 0; i < RF_COUNT(cases); i++) {
        JOURNAL(j);
        begin_ready(&j);
        ACCEPT(j, RF_INTENDED, .intended.verb = RF_DELETE);
        journal_fold(&j, journal_event(&j, cases[i].end));
        CHECK(!j.resource->intent);
        CHECK_INT(rf_current(j.resource)->deleted, cases[i].deleted);
        CHECK_STR(rf_current(j.resource)->identity.id, "vpc-1");
    }
}

TEST(a_replaced_object_retires_and_can_come_back) {
    JOURNAL(j);
    int64_t old = begin_ready(&j), successor = journal_create(&j, "vpc-2");
    CHECK_INT(rf_object_find(j.resource, old)->standing, RF_RETIRING);
    CHECK_HAS(FOLD(j, RF_SETTLED, .settled.object = old), "not the current one");
    ACCEPT(j, RF_ADOPTED, .adopted.origin = RF_BY_RECOVERY, .adopted.identity.id = "vpc-1");
    CHECK_INT(rf_current(j.resource)->serial, old);
    CHECK_INT(rf_object_find(j.resource, successor)->standing, RF_RETIRING);
    ACCEPT(j, RF_RETIRED);
    CHECK(!rf_current(j.resource));
    CHECK_INT(rf_object_find(j.resource, successor)->standing, RF_CONDEMNED);
}

TEST(a_predecessor_that_is_the_same_or_absent_is_never_left_to_delete) {
    JOURNAL(j);
    begin_ready(&j);
    journal_create(&j, "vpc-1");
    CHECK(!j.resource->objects->next);
    ACCEPT(j, RF_OBSERVED, .observed.identity.id = "vpc-1",
           .observed.observation = {RF_READY, "{}"});
    ACCEPT(j, RF_OBSERVED, .observed.observation.presence = RF_ABSENT);
    CHECK(!j.resource->settled);
    journal_create(&j, "vpc-2");
    CHECK(!j.resource->objects->next);
}

TEST(a_predecessor_that_has_never_shown_is_remembered) {
    JOURNAL(j);
    ACCEPT(j, RF_APPLIED, .applied.manifest = "{}");
    journal_create(&j, "vpc-1");
    ACCEPT(j, RF_OBSERVED, .observed.observation.presence = RF_ABSENT);
    journal_create(&j, "vpc-2");
    CHECK_STR(j.resource->objects->next->identity.id, "vpc-1");
}

TEST(adoption_keeps_inherited_inputs_apart) {
    JOURNAL(j);
    ACCEPT(j, RF_APPLIED, .applied.manifest = "{}");
    ACCEPT(j, RF_ADOPTED, .adopted.origin = RF_BY_WATCHING);
    CHECK(!j.resource->has_owned);
    ACCEPT(j, RF_ADOPTED, .adopted.origin = RF_BY_EXTERNAL_NAME, .adopted.inputs = "[1]");
    CHECK(j.resource->has_owned);
    CHECK_STR(rf_current(j.resource)->inherited, "[1]");
    CHECK_STR(rf_current(j.resource)->inputs, "");
}

TEST(a_tombstone_can_take_a_duplicate_but_nothing_else) {
    JOURNAL(j);
    ACCEPT(j, RF_APPLIED, .applied.manifest = "{}");
    ACCEPT(j, RF_DELETE_REQUESTED);
    ACCEPT(j, RF_DELETED);
    CHECK_HAS(FOLD(j, RF_ADOPTED, .adopted.origin = RF_BY_RECOVERY), "gone");
    int64_t duplicate =
        ACCEPT(j, RF_ADOPTED, .adopted.origin = RF_AS_DUPLICATE, .adopted.identity.id = "vpc-9");
    ACCEPT(j, RF_INTENDED, .intended.verb = RF_DELETE, .intended.object = duplicate);
    ACCEPT(j, RF_RESPONDED, .responded.outcome = RF_DONE);
    ACCEPT(j, RF_DROPPED, .dropped.object = duplicate);
    CHECK(!j.resource->objects && !rf_exists(j.resource));
}

#define STARTED .responded.outcome = RF_UNKNOWN, .responded.result = "{\"operation\":\"op-1\"}"

TEST(a_running_operation_keeps_its_intent_open_without_a_failure) {
    JOURNAL(j);
    begin_create(&j);
    ACCEPT(j, RF_RESPONDED, STARTED);
    CHECK_HAS(rf_running_attempt(j.resource)->operation, "op-1");
    CHECK(rf_is_synced(j.resource) && !rf_current(j.resource));
    CHECK_HAS(FOLD(j, RF_RESPONDED, STARTED), "has been answered");
    ACCEPT(j, RF_RESPONDED, .responded.outcome = RF_DONE, .responded.identity.id = "vpc-1");
    const rf_object_state *object = rf_current(j.resource);
    CHECK_STR(object->result, "");
    CHECK(!j.resource->intent && !rf_uncertain_create_find(j.state, object->token));
}

TEST(a_snapshot_keeps_a_running_operation) {
    JOURNAL(j);
    begin_create(&j);
    ACCEPT(j, RF_RESPONDED, STARTED);
    rf_error err;
    rf_bookmark bookmark;
    rf_state *restored = snapshot_state(snapshot_of(arena, j.state), 1, &bookmark, &err);
    CHECK_HAS(rf_running_attempt(rf_resource_find(restored, JOURNAL_KEY))->operation, "op-1");
    CHECK_STR(rf_state_digest(arena, restored), rf_state_digest(arena, j.state));
    rf_state_free(restored);
}

TEST(a_failed_operation_is_a_refusal_and_each_one_counts) {
    JOURNAL(j);
    begin_ready(&j);
    for (int64_t count = 1; count <= 2; count++) {
        ACCEPT(j, RF_INTENDED, .intended.verb = RF_UPDATE, .intended.inputs = "[2]");
        ACCEPT(j, RF_RESPONDED, STARTED);
        CHECK(!rf_is_ready(j.resource));
        ACCEPT(j, RF_RESPONDED, .responded.outcome = RF_REFUSED,
               .responded.fault = RF_FAULT_INVALID, .responded.message = "no");
        CHECK(!j.resource->intent && rf_is_ready(j.resource) && !j.resource->uncertain_until);
        CHECK_INT(j.resource->failure->count, count);
    }
}

TEST(an_expired_operation_leaves_the_outcome_unknown) {
    JOURNAL(j);
    begin_create(&j);
    ACCEPT(j, RF_RESPONDED, STARTED);
    ACCEPT(j, RF_RESPONDED, .responded.outcome = RF_UNKNOWN, .responded.fault = RF_FAULT_UNKNOWN);
    CHECK(j.resource->intent && !rf_running_attempt(j.resource));
    CHECK_HAS(FOLD(j, RF_RESPONDED, STARTED), "has been answered");
}
