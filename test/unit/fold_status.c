// What users see of a resource's state.
#include "refold/status.h"
#include "test/support/journal.h"

static const char *reasons(rf_arena *arena, const journal *j) {
    rf_condition synced = rf_synced_condition(j->resource);
    return rf_format(arena, "%s %s(%s)", rf_ready_condition(j->resource).reason, synced.reason,
                     synced.message);
}

TEST(the_status_object_is_the_manifest_and_what_is_known) {
    JOURNAL(j);
    const char *manifest = rf_json(
        arena, json(arena, "{'kind':'VPC','metadata':{'name':'main','annotations':{'a':'b'}}}"));
    ACCEPT(j, RF_APPLIED, .applied.manifest = manifest, .request_id = "r1");
    ACCEPT(j, RF_INTENDED, .intended.verb = RF_CREATE);
    ACCEPT(j, RF_RESPONDED, .responded.outcome = RF_DONE,
           .responded.result = "{\"id\":\"old\",\"key\":1}");
    ACCEPT(j, RF_OBSERVED, .observed.observation = {RF_READY, .fields = "{\"id\":\"vpc-1\"}"});
    ACCEPT(j, RF_SETTLED, .settled.identity.id = "vpc-1");
    CHECK_JSON(rf_status_object(arena, j.resource),
               "{'kind':'VPC','metadata':{'name':'main','uid':'0-1','generation':1,"
               "  'creationTimestamp':'1970-01-01T00:00:02Z',"
               "  'annotations':{'a':'b','crossplane.io/external-name':'vpc-1'}},"
               " 'status':{'atProvider':{'id':'vpc-1','key':1},'observedGeneration':1,"
               "  'requestId':'r1','conditions':["
               "  {'type':'Ready','status':'True','reason':'Available',"
               "   'lastTransitionTime':'1970-01-01T00:00:06Z'},"
               "  {'type':'Synced','status':'True','reason':'ReconcileSuccess',"
               "   'lastTransitionTime':'1970-01-01T00:00:02Z'}]}}");
    ACCEPT(j, RF_OBSERVED, .observed.observation.presence = RF_ABSENT);
    CHECK_JSON(rf_at_provider(arena, j.resource), "{}");
    ACCEPT(j, RF_DELETE_REQUESTED);
    CHECK_JSON(rf_at(rf_status_object(arena, j.resource), "metadata.deletionTimestamp"),
               "'1970-01-01T00:00:08Z'");
}

TEST(conditions_follow_a_life) {
    JOURNAL(j);
    ACCEPT(j, RF_APPLIED, .applied.manifest = "{}");
    CHECK_STR(reasons(arena, &j), "Creating ReconcileSuccess()");
    ACCEPT(j, RF_HELD, .held.reason = "WaitingForReference", .held.message = "for a");
    CHECK_STR(reasons(arena, &j), "Creating WaitingForReference(for a)");
    ACCEPT(j, RF_INTENDED, .intended.verb = RF_CREATE);
    ACCEPT(j, RF_RESPONDED, .responded.outcome = RF_REFUSED, .responded.message = "quota");
    CHECK_STR(reasons(arena, &j), "Creating ReconcileError(quota)");
    journal_create(&j, "vpc-1");
    CHECK_STR(reasons(arena, &j), "Available ReconcileSuccess()");
    ACCEPT(j, RF_OBSERVED, .observed.observation.presence = RF_PENDING);
    CHECK_STR(reasons(arena, &j), "Unavailable ReconcileSuccess()");
    ACCEPT(j, RF_DELETE_REQUESTED);
    ACCEPT(j, RF_INTENDED, .intended.verb = RF_DELETE);
    ACCEPT(j, RF_RESPONDED, .responded.outcome = RF_REFUSED, .responded.message = "in use");
    CHECK_STR(reasons(arena, &j), "Deleting ReconcileError(in use)");
}

TEST(transition_times_move_only_with_the_condition) {
    JOURNAL(j);
    ACCEPT(j, RF_APPLIED, .applied.manifest = "[1]");
    journal_create(&j, "vpc-1");
    int64_t ready = j.now;
    ACCEPT(j, RF_APPLIED, .applied.manifest = "[2]");
    ACCEPT(j, RF_HELD, .held.reason = "NeedsApproval");
    int64_t held = j.now;
    ACCEPT(j, RF_HELD, .held.reason = "Conflict");
    CHECK(rf_is_ready(j.resource) && !rf_is_synced(j.resource));
    CHECK_INT(rf_ready_condition(j.resource).changed, ready);
    CHECK_INT(rf_synced_condition(j.resource).changed, held);
}

TEST(a_manifest_of_any_shape_has_a_status) {
    const char *manifests[] = {"[1]", "1", "{", "{\"metadata\":[1]}",
                               "{\"metadata\":{\"annotations\":[1]}}"};
    for (size_t i = 0; i < RF_COUNT(manifests); i++) {
        JOURNAL(j);
        ACCEPT(j, RF_APPLIED, .applied.manifest = manifests[i]);
        journal_create(&j, "vpc-1");
        CHECK_JSON(rf_at(rf_status_object(arena, j.resource), "metadata.uid"), "'0-1'");
    }
}
