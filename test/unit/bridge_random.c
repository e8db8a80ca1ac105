// Seeded histories of one object: a user edits, deletes and re-creates it, while two bridges act on
// stale views and crash, and their requests arrive late, twice or never.
#include "test/support/bridged.h"

#include "engine/state/copies.h"

#include <stdlib.h>

enum { SEEDS = 150, MOVES = 120, BRIDGES = 2, MOST = 4 * MOVES };

#define EDIT "spec.forProvider.tags.edit"

typedef struct {
    size_t seen; // the version of the object that the bridge has
    bool has_read;
    rf_bridge_reads reads;
} bridge;

typedef struct {
    bridged_log *log;
    uint64_t random;
    const rf_value *versions[MOST]; // NULL where there was no object
    size_t latest;
    bridge bridges[BRIDGES];
    rf_request requests[MOST];
    size_t sent;
    int edits, admitted_edit;
    rf_value *asked_to_delete; // uids
    bool crd_terminating, must_go;
} world;

static size_t below(world *w, size_t bound) {
    w->random = w->random * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(w->random >> 33) % bound;
}

static const rf_value *now(const world *w) {
    return w->versions[w->latest];
}

static void put(world *w, const rf_value *object) {
    if (object != now(w))
        w->versions[++w->latest] = object;
    w->crd_terminating &= object != NULL;
}

static const rf_resource *resource_of(const world *w) {
    return rf_resource_find(w->log->j.state, JOURNAL_KEY);
}

static int edit_in(const rf_value *manifest) {
    return (int)strtol(rf_bytes_of(rf_str(rf_at(manifest, EDIT))).data, NULL, 10);
}

static int edit_in_log(const world *w) {
    const rf_resource *resource = resource_of(w);
    return edit_in(rf_json_read(w->log->arena, *resource->next_manifest ? resource->next_manifest
                                                                        : resource->manifest));
}

static void user_edits(world *w) {
    const rf_value *object =
        now(w) ? now(w)
               : kube_create(w->log, "{'apiVersion':'ec2.aws.upbound.io/v1beta1','kind':'VPC',"
                                     "'metadata':{'name':'main'},'spec':{'forProvider':{'region':"
                                     "'us-east-1','cidrBlock':'10.0.0.0/16'}}}");
    rf_arena *arena = w->log->arena;
    w->must_go &= now(w) != NULL;
    put(w, kube_set(w->log, object, EDIT, rf_string(arena, rf_format(arena, "%d", ++w->edits))));
}

static void user_deletes(world *w) {
    size_t how = below(w, 4);
    if (!now(w) || (how && rf_at(now(w), "metadata.deletionTimestamp")))
        return;
    if (!how) { // by forcing the finalizer off
        w->must_go = false;
        put(w, NULL);
        return;
    }
    const rf_cluster_copy *driver = rf_driving_copy(resource_of(w));
    const rf_value *uid = rf_at(now(w), "metadata.uid");
    w->crd_terminating = how == 1;
    w->must_go = how > 1 && driver && rf_eq(driver->from.uid, rf_str(uid));
    if (how > 1)
        rf_push(w->log->arena, w->asked_to_delete, uid);
    put(w, kube_delete(w->log, now(w)));
}

static const rf_value *crd_now(const world *w) {
    return w->crd_terminating ? json(w->log->arena, "{'metadata':{'deletionTimestamp':'x'}}")
                              : json(w->log->arena, "{'metadata':{}}");
}

static void bridge_steps(world *w, bridge *b) {
    const rf_value *object = w->versions[b->seen];
    if (!object)
        return;
    rf_bridge_facts facts = w->log->facts;
    facts.reads = b->has_read ? &b->reads : NULL;
    rf_bridge_step step = rf_bridge_next(w->log->arena, &facts, object);
    b->has_read = step.action == RF_BRIDGE_READ;
    if (b->has_read) {
        b->seen = w->latest;
        b->reads = (rf_bridge_reads){step.serial, .crd = crd_now(w)};
    }
    if (step.action == RF_BRIDGE_SUBMIT)
        w->requests[w->sent++] = step.request;
    // Each patch tests the uid, and one for the finalizers tests those too.
    bool fits = rf_equal(rf_at(object, "metadata.uid"), rf_at(now(w), "metadata.uid"));
    if (step.action == RF_BRIDGE_FINALIZERS)
        fits = fits &&
               rf_equal(rf_at(object, "metadata.finalizers"), rf_at(now(w), "metadata.finalizers"));
    if (fits && (step.action == RF_BRIDGE_FINALIZERS || step.action == RF_BRIDGE_STATUS))
        put(w, kube_write(w->log, now(w), &step));
}

// Any request that was ever sent may arrive, but recent ones are likelier.
static void request_arrives(world *w) {
    if (!w->sent)
        return;
    const rf_request *request = &w->requests[below(w, 3) ? w->sent - 1 : below(w, w->sent)];
    bool was_leaving = rf_exists(resource_of(w)) && rf_is_leaving(resource_of(w));
    if (!log_admit(w->log, request) || !rf_exists(resource_of(w)))
        return;
    CHECK(edit_in_log(w) >= w->admitted_edit); // no old spec comes back
    w->admitted_edit = edit_in_log(w);
    if (!was_leaving && rf_is_leaving(resource_of(w)))
        CHECK(rf_has_str(w->asked_to_delete, rf_driving_copy(resource_of(w))->from.uid));
}

static void worker_steps(world *w) {
    const rf_resource *resource = resource_of(w);
    if (rf_exists(resource) && resource->deleting)
        log_decide(w->log, JOURNAL_KEY,
                   (rf_event){.type = rf_is_leaving(resource) ? RF_DELETED : RF_REINSTATED});
}

static void move(world *w) {
    bridge *b = &w->bridges[below(w, BRIDGES)];
    size_t what = below(w, 24);
    if (what < 2)
        user_edits(w);
    else if (what < 3)
        user_deletes(w);
    else if (what < 4)
        worker_steps(w);
    else if (what < 5) // a crash, and then a list from a lagging cache
        *b = (bridge){.seen = below(w, w->latest + 1)};
    else if (what < 10)
        *b = (bridge){.seen = below(w, 2) ? w->latest : b->seen + (b->seen < w->latest)};
    else if (what < 15)
        request_arrives(w);
    else
        bridge_steps(w, b);
}

static void check_agreement(world *w) {
    const rf_value *object = now(w);
    w->log->crd = crd_now(w);
    for (int i = 0; i < 3; i++) {
        if (object)
            bridge_settle(w->log, &object);
        worker_steps(w);
    }
    CHECK(!rf_at(object, "metadata.deletionTimestamp"));
    CHECK(!w->must_go || !rf_exists(resource_of(w)));
    if (!object)
        return;
    size_t events = w->log->events;
    CHECK(bridge_settle(w->log, &object).verdict.current);
    for (size_t i = 0; i < w->sent; i++)
        log_admit(w->log, &w->requests[i]);
    CHECK_INT(w->log->events, events);
    CHECK_INT(edit_in_log(w), edit_in(object));
}

static size_t run_seed(rf_arena *arena, uint64_t seed) {
    BRIDGED_LOG(log);
    world *w = RF_NEW(arena, world, 1);
    *w = (world){&log, seed, .asked_to_delete = rf_list(arena)};
    for (int i = 0; i < MOVES; i++)
        move(w);
    check_agreement(w);
    return log.events;
}

TEST(two_bridges_end_in_agreement_and_delete_only_what_was_asked) {
    const char *wanted = getenv("REFOLD_FULL");
    uint64_t seeds = rf_blank(wanted) ? SEEDS : 50 * SEEDS;
    size_t events = 0;
    for (uint64_t seed = 1; seed <= seeds; seed++) {
        RF_SCRATCH(scratch);
        events += run_seed(&scratch, seed);
    }
    CHECK(events > 2 * seeds);
}
