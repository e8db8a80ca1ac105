// What a selector picks, and whom a change wakes.
#include "engine/resolve/graph.h"
#include "refold/cloud.h"
#include "test/support/journal.h"

#define VPCS "vpc.ec2.aws.upbound.io/"
#define TABLE "routetable.ec2.aws.upbound.io/t"

typedef struct {
    rf_arena *arena;
    journal j;
    rf_catalog *catalog;
    rf_graph *graph;
} world;

static bool note_table(void *woken, const rf_resource *resource) {
    *(bool *)woken |= rf_eq(resource->key, TABLE);
    return true;
}

// Whether the event wakes the route table.
static bool wakes(world *w, rf_event event) {
    bool woken = false;
    event = journal_event(&w->j, event);
    CHECK_STR(journal_fold(&w->j, event), "accepted");
    rf_graph_note(w->graph, &event, &w->j.verdict);
    rf_graph_flush(w->graph, note_table, &woken);
    return woken;
}

static bool apply(world *w, const char *key, const char *manifest) {
    const char *text = rf_json(w->arena, json(w->arena, manifest));
    return wakes(w, (rf_event){.type = RF_APPLIED, .resource = key, .applied.manifest = text});
}

static bool label(world *w, const char *key, const char *labels) {
    return apply(w, key, rf_format(w->arena, "{'metadata': {'labels': %s}}", labels));
}

static const char *pick(const world *w, const char *labels) {
    const rf_resource *first =
        rf_graph_pick(w->graph, &(rf_query){VPCS, json(w->arena, labels), NULL});
    return first ? first->key : "";
}

static world world_new(rf_arena *arena, const char *labels) {
    world w = {arena, journal_new(1), rf_catalog_builtin(rf_rules_named), NULL};
    w.graph = rf_graph_new(w.j.state, w.catalog);
    apply(&w, TABLE,
          rf_format(arena, "{'spec': {'forProvider': {'vpcIdSelector': {'matchLabels': %s}}}}",
                    labels));
    return w;
}

static void world_free(world *w) {
    rf_graph_free(w->graph);
    rf_catalog_free(w->catalog);
    journal_free(&w->j);
}

TEST(a_selector_for_one_value_wakes_only_for_its_first_match) {
    const char *red = "{'team': 'red'}";
    world w = world_new(arena, red);
    CHECK(label(&w, VPCS "b", red));
    CHECK(!label(&w, VPCS "c", red));
    CHECK_STR(pick(&w, red), VPCS "b");
    CHECK(label(&w, VPCS "a", red));
    CHECK_STR(pick(&w, red), VPCS "a");
    CHECK(label(&w, VPCS "a", "{'team': 'blue'}"));
    CHECK(wakes(&w, (rf_event){.type = RF_DELETE_REQUESTED, .resource = VPCS "b"}));
    CHECK_STR(pick(&w, red), VPCS "c");
    CHECK(label(&w, VPCS "c", "{}"));
    CHECK_STR(pick(&w, red), "");
    world_free(&w);
}

TEST(the_first_with_all_the_labels_may_be_first_with_none_of_them) {
    const char *both = "{'team': 'red', 'net': 'x'}";
    world w = world_new(arena, both);
    label(&w, VPCS "a", "{'team': 'red'}");
    label(&w, VPCS "b", "{'net': 'x'}");
    CHECK_STR(pick(&w, both), "");
    CHECK(label(&w, VPCS "d", both));
    CHECK(label(&w, VPCS "c", both));
    CHECK_STR(pick(&w, both), VPCS "c");
    world_free(&w);
}

TEST(a_lock_request_may_come_before_its_resource) {
    world w = world_new(arena, "{}");
    wakes(&w, (rf_event){.type = RF_CLAIMED, .resource = VPCS "a", .claimed.claim = "one"});
    label(&w, VPCS "a", "{}");
    wakes(&w, (rf_event){.type = RF_CLAIMED, .resource = VPCS "a", .claimed.claim = "two"});
    rf_buf all = {.arena = arena};
    RF_EACH_KEY(key, rf_graph_locks(w.graph, rf_resource_find(w.j.state, VPCS "a")))
        rf_buf_format(&all, "%s;", key);
    CHECK_STR(rf_buf_text(&all), "one;two;");
    world_free(&w);
}
