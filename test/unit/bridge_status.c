// The status and the Events that the bridge gives a cluster's object.
#include "engine/bridge/status.h"
#include "engine/state/composite.h"
#include "refold/cloud.h"
#include "refold/manifest.h"
#include "test/support/journal.h"

#define CLAIM "box.a.example/shop/main"
#define COMPOSITE "xbox.a.example/main-x"
#define XRD RF_XRD_ID "/xboxes.a.example"

// One object of a cluster, with a bridge that writes each status to it.
typedef struct {
    journal j;
    rf_catalog *catalog;
    const char *key;
    rf_status_facts facts;
    const rf_value *events; // of the last write
} bridged;

static void bridged_free(bridged *b) {
    journal_free(&b->j);
    rf_catalog_free(b->catalog);
}

static bridged bridged_new(rf_arena *arena, const char *key) {
    bridged b = {
        journal_new(1), rf_catalog_builtin(rf_rules_named), key,
        .facts = {.object = json(arena, "{'metadata':{'generation':7}}"), .verdict.current = true}};
    const rf_value *xrd = json(
        arena,
        "{'apiVersion':'apiextensions.crossplane.io/v1','metadata':{'name':'xboxes.a.example'},"
        " 'spec':{'group':'a.example','names':{'kind':'XBox'},'claimNames':{'kind':'Box'},"
        "  'versions':[{'name':'v1','served':true,'referenceable':true}]}}");
    rf_catalog_define(b.catalog, XRD, rf_json(arena, xrd), RF_NONE);
    return b;
}

#define BRIDGED(b, key) __attribute__((cleanup(bridged_free))) bridged b = bridged_new(arena, key)

static const rf_value *write_status(rf_arena *arena, bridged *b) {
    rf_status_facts facts = b->facts;
    facts.view = &(rf_view){.state = b->j.state, .catalog = b->catalog};
    facts.kind = rf_kind_of_key(b->catalog, b->key);
    facts.verdict.resource = rf_resource_find(b->j.state, b->key);
    facts.now = b->facts.now += RF_MINUTE;
    const rf_value *status = rf_copy(arena, rf_cluster_status(arena, &facts));
    b->events = rf_status_events(arena, rf_at(facts.object, "status.conditions"),
                                 rf_get(status, "conditions"));
    b->facts.object = rf_with(arena, facts.object, "status", status);
    return status;
}

// Such as "Synced=True/ReconcileSuccess Ready=False/Creating". A second write must change nothing.
static const char *shown(rf_arena *arena, bridged *b) {
    const rf_value *status = write_status(arena, b), *events = b->events;
    CHECK_STR(rf_json(arena, write_status(arena, b)), rf_json(arena, status));
    CHECK_JSON(b->events, "[]");
    b->events = events;
    rf_buf text = {.arena = arena};
    RF_EACH(each, rf_get(status, "conditions")) {
        CHECK(rf_equal(rf_get(each->value, "observedGeneration"),
                       rf_at(b->facts.object, "metadata.generation")));
        rf_buf_format(&text, "%s%s=%s/%s", text.size ? " " : "", rf_get_str(each->value, "type"),
                      rf_get_str(each->value, "status"), rf_get_str(each->value, "reason"));
    }
    return rf_buf_text(&text);
}

static void edit_in_cluster(rf_arena *arena, bridged *b) {
    double next = rf_num(rf_at(b->facts.object, "metadata.generation")) + 1;
    b->facts.object =
        rf_with(arena, b->facts.object, "metadata.generation", rf_number(arena, next));
    b->facts.verdict.current = false;
}

static void make_ready(rf_arena *arena, bridged *b) {
    ACCEPT(b->j, RF_APPLIED, .applied.manifest = "[1]");
    journal_create(&b->j, "vpc-1");
    CHECK_STR(shown(arena, b), "Synced=True/ReconcileSuccess Ready=True/Available");
}

static void hold(journal *j, const char *key, rf_cause why, const char *subject,
                 bool needs_person) {
    ACCEPT(*j, RF_HELD, .resource = key,
           .held = {.why = why,
                    .subject = subject,
                    .reason = rf_cause_reason(why),
                    .message = "because",
                    .needs_person = needs_person});
}

static void fail_create(journal *j, rf_fault fault) {
    ACCEPT(*j, RF_INTENDED, .intended.verb = RF_CREATE);
    ACCEPT(*j, RF_RESPONDED, .responded = {.outcome = RF_REFUSED, .fault = fault, .message = "no"});
}

static void record_composite(rf_arena *arena, journal *j, const char *key, const char *status) {
    ACCEPT(*j, RF_APPLIED, .resource = key, .applied.manifest = "{}");
    ACCEPT(*j, RF_ADOPTED, .resource = key,
           .adopted = {.identity = rf_composite_identity(),
                       .origin = RF_BY_WATCHING,
                       .observation = {RF_PENDING, .fields = rf_json(arena, json(arena, status))}});
}

TEST(a_ready_object_has_the_clusters_generation_and_no_secret) {
    BRIDGED(b, JOURNAL_KEY);
    CHECK_STR(shown(arena, &b), "Synced=Unknown/Pending Ready=False/Pending");
    CHECK_JSON(b.events, "[]");
    make_ready(arena, &b);
    CHECK_JSON(
        b.events,
        "[{'type':'Normal','reason':'Available','message':'it is ready, and as its spec says'}]");
    ACCEPT(b.j, RF_OBSERVED, .observed.identity.id = "vpc-1",
           .observed.observation = {RF_READY,
                                    .fields = "{\"a\":null,\"key\":\"${sealed:k:00:QQ==}\"}"});
    CHECK_JSON(write_status(arena, &b),
               "{'atProvider':{'key':'(secret)'},'externalName':'vpc-1','observedGeneration':7,"
               " 'conditions':["
               "  {'type':'Synced','status':'True','reason':'ReconcileSuccess',"
               "   'observedGeneration':7,'lastTransitionTime':'1970-01-01T00:03:00Z'},"
               "  {'type':'Ready','status':'True','reason':'Available',"
               "   'observedGeneration':7,'lastTransitionTime':'1970-01-01T00:03:00Z'}]}");
}

TEST(an_edit_is_not_ready_until_it_is_carried_out) {
    BRIDGED(b, JOURNAL_KEY);
    make_ready(arena, &b);
    edit_in_cluster(arena, &b);
    CHECK_STR(shown(arena, &b), "Synced=Unknown/Pending Ready=False/Updating");
    ACCEPT(b.j, RF_APPLIED, .applied.manifest = "[2]");
    b.facts.verdict.current = true;
    CHECK_STR(shown(arena, &b), "Synced=True/ReconcileSuccess Ready=False/Updating");
    ACCEPT(b.j, RF_INTENDED, .intended.verb = RF_UPDATE);
    ACCEPT(b.j, RF_RESPONDED, .responded.outcome = RF_DONE);
    CHECK_STR(shown(arena, &b), "Synced=True/ReconcileSuccess Ready=False/Updating");
    ACCEPT(b.j, RF_SETTLED, .settled.identity.id = "vpc-1");
    CHECK_STR(shown(arena, &b), "Synced=True/ReconcileSuccess Ready=True/Available");
}

TEST(a_bridge_that_missed_the_start_of_an_edit_does_not_keep_ready) {
    BRIDGED(b, JOURNAL_KEY);
    make_ready(arena, &b);
    edit_in_cluster(arena, &b);
    ACCEPT(b.j, RF_APPLIED, .applied.manifest = "[2]");
    hold(&b.j, JOURNAL_KEY, RF_CAUSE_SOURCE_MISSING, "", false);
    b.facts.verdict.current = true;
    CHECK_STR(shown(arena, &b), "Synced=Unknown/WaitingForReference Ready=False/Updating");
}

TEST(the_repair_of_drift_leaves_it_ready) {
    BRIDGED(b, JOURNAL_KEY);
    make_ready(arena, &b);
    ACCEPT(b.j, RF_INTENDED, .intended.verb = RF_UPDATE);
    CHECK_STR(shown(arena, &b), "Synced=True/ReconcileSuccess Ready=True/Available");
    CHECK_JSON(b.events, "[]");
    ACCEPT(b.j, RF_RESPONDED, .responded.outcome = RF_DONE);
    ACCEPT(b.j, RF_OBSERVED, .observed.observation.presence = RF_ABSENT);
    CHECK_STR(shown(arena, &b), "Synced=True/ReconcileSuccess Ready=False/Unavailable");
    CHECK_STR(rf_str(rf_at(b.events, "[0].type")), "Warning");
}

TEST(only_a_hold_that_will_not_pass_is_a_failure) {
    static const struct {
        rf_cause why;
        bool needs_person;
        const char *synced;
    } cases[] = {
        {RF_CAUSE_SOURCE_MISSING, false, "Synced=Unknown/WaitingForReference"},
        {RF_CAUSE_USERS_LEAVING, false, "Synced=Unknown/InUse"},
        {RF_CAUSE_USED, true, "Synced=False/InUse"},
        {RF_CAUSE_CYCLE, true, "Synced=False/WaitingForReference"},
        {RF_CAUSE_OTHER_APPROVAL, false, "Synced=False/NeedsApproval"},
        {RF_CAUSE_FUNCTION_DOWN, false, "Synced=False/ReconcileError"},
        {RF_CAUSE_PAUSED, false, "Synced=False/ReconcilePaused"},
    };
    for (size_t i = 0; i < RF_COUNT(cases); i++) {
        BRIDGED(b, JOURNAL_KEY);
        ACCEPT(b.j, RF_APPLIED, .applied.manifest = "[1]");
        hold(&b.j, JOURNAL_KEY, cases[i].why, "", cases[i].needs_person);
        CHECK_HAS(shown(arena, &b), cases[i].synced);
        CHECK_STR(rf_str(rf_at(b.events, "[0].type")),
                  rf_starts(cases[i].synced, "Synced=False") ? "Warning" : "Normal");
        ACCEPT(b.j, RF_APPLIED, .applied.manifest = "[2]");
        CHECK_HAS(shown(arena, &b), "Synced=Unknown/Pending");
    }
}

TEST(a_passing_error_becomes_a_failure_once_it_has_lasted) {
    BRIDGED(b, JOURNAL_KEY);
    ACCEPT(b.j, RF_APPLIED, .applied.manifest = "[1]");
    fail_create(&b.j, RF_FAULT_THROTTLED);
    CHECK_HAS(shown(arena, &b), "Synced=Unknown/ReconcileError");
    b.j.now += RF_MINUTE;
    fail_create(&b.j, RF_FAULT_THROTTLED);
    CHECK_HAS(shown(arena, &b), "Synced=False/ReconcileError");
    ACCEPT(b.j, RF_APPLIED, .applied.manifest = "[2]");
    CHECK_HAS(shown(arena, &b), "Synced=Unknown/Pending");
    fail_create(&b.j, RF_FAULT_DENIED);
    CHECK_HAS(shown(arena, &b), "Synced=False/ReconcileError");
    CHECK_JSON(b.events, "[{'type':'Warning','reason':'ReconcileError','message':'no'}]");
}

TEST(the_verdict_is_shown_word_for_word) {
    BRIDGED(b, JOURNAL_KEY);
    make_ready(arena, &b);
    edit_in_cluster(arena, &b);
    b.facts.verdict =
        (rf_bridge_verdict){.problem = RF_BRIDGE_REJECTED, .reason = "Rejected", .message = "a  b"};
    CHECK_STR(shown(arena, &b), "Synced=False/Rejected Ready=False/Updating");
    CHECK_STR(rf_str(rf_at(b.facts.object, "status.conditions[0].message")), "a  b");
    b.facts.verdict.problem = RF_BRIDGE_WAITING;
    b.facts.object =
        rf_with(arena, b.facts.object, "metadata.deletionTimestamp", rf_string(arena, "now"));
    CHECK_STR(shown(arena, &b), "Synced=Unknown/Rejected Ready=False/Deleting");
}

TEST(a_claim_shows_what_its_composite_is_made_of_and_how_the_child_fares) {
    BRIDGED(b, CLAIM);
    ACCEPT(b.j, RF_APPLIED, .applied.manifest = "[1]");
    record_composite(arena, &b.j, COMPOSITE, "{'resourceRefs':[{'kind':'VPC','name':'main'}]}");
    record_composite(arena, &b.j, CLAIM,
                     "{'resourceRef':{'apiVersion':'a.example/v1','kind':'XBox','name':'main-x'},"
                     " 'url':'x','renderedWith':'1','observedGeneration':1,"
                     " 'conditions':[{'type':'Ready'},{'type':'Warm','status':'True'}]}");
    hold(&b.j, JOURNAL_KEY, RF_CAUSE_SOURCE_MISSING, "", false);
    hold(&b.j, COMPOSITE, RF_CAUSE_CHILD_HELD, JOURNAL_KEY, false);
    hold(&b.j, CLAIM, RF_CAUSE_CHILD_HELD, COMPOSITE, false);
    CHECK_STR(shown(arena, &b),
              "Synced=Unknown/WaitingForReference Ready=False/Creating Warm=True/Unspecified");
    CHECK_JSON(rf_with(arena, write_status(arena, &b), "conditions", NULL),
               "{'resourceRef':{'apiVersion':'a.example/v1','kind':'XBox','name':'main-x'},"
               " 'resourceRefs':[{'kind':'VPC','name':'main'}],'url':'x','observedGeneration':7}");
    fail_create(&b.j, RF_FAULT_DENIED);
    CHECK_HAS(shown(arena, &b), "Synced=False/ReconcileError");
}

TEST(an_xrd_is_established_once_its_crds_are_served) {
    BRIDGED(b, XRD);
    ACCEPT(b.j, RF_APPLIED, .resource = XRD, .applied.manifest = "{}");
    ACCEPT(b.j, RF_SETTLED, .resource = XRD);
    b.facts.crd_problem = "run refold crds";
    CHECK_STR(shown(arena, &b), "Synced=False/CRDsNotApplied Ready=False/Creating "
                                "Established=False/Creating Offered=False/Creating");
    b.facts.crd_problem = NULL;
    b.facts.established = true;
    CHECK_STR(shown(arena, &b), "Synced=True/ReconcileSuccess Ready=True/Available "
                                "Established=True/Available Offered=True/Available");
}

TEST(a_status_is_fitted_to_the_schema_of_anothers_crd) {
    const rf_value *crd = json(
        arena,
        "{'spec':{'versions':[{'name':'v0'},{'name':'v1','subresources':{'status':{}},"
        " 'schema':{'openAPIV3Schema':{'properties':{'status':{'type':'object','properties':{"
        "  'atProvider':{'type':'object','properties':{"
        "   'wrap':{'type':'array','items':{'type':'object','properties':{'a':{'type':'string'}}}},"
        "   'unwrap':{'type':'object','additionalProperties':{'type':'number'}},"
        "   'many':{'type':'object'},'whole':{'type':'integer'},'on':{'type':'boolean'},"
        "   'open':{'type':'object','x-kubernetes-preserve-unknown-fields':true}}}}}}}}}]}}");
    BRIDGED(b, JOURNAL_KEY);
    make_ready(arena, &b);
    const rf_value *read =
        json(arena, "{'wrap':{'a':1,'b':2},'unwrap':[{'a':'3','b':'x'}],'extra':1,"
                    " 'many':[{},{}],'whole':1.5,'on':'true','open':{'a':[1]}}");
    ACCEPT(b.j, RF_OBSERVED, .observed.observation = {RF_READY, .fields = rf_json(arena, read)});
    b.facts.schema = rf_status_schema(arena, crd, "v1");
    CHECK_JSON(write_status(arena, &b),
               "{'atProvider':{'wrap':[{'a':'1'}],'unwrap':{'a':3},'on':true,'open':{'a':[1]}}}");
    b.facts.schema = rf_status_schema(arena, crd, "v0");
    CHECK(!write_status(arena, &b));
}
