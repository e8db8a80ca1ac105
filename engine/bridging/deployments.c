// Watches the cluster's Deployments, and keeps Crossplane's.
#include "engine/bridging/deployments.h"

#include "engine/bridging/kinds.h"

#include <stdlib.h>

#define TOPIC "can't list Deployments, to see whether Crossplane runs"

enum { FORBIDDEN = 403, NOT_FOUND = 404 };

typedef struct {
    rf_arena arena;
    const char *uid;
    const rf_value *object;
} deployment;

typedef struct rf_deployments {
    rf_kube_reflector *reflector;
    void (*changed)(rf_bridge *bridge);
    rf_map by_uid;
    bool known, refused;
} deployments;

static void free_deployment(deployment *kept) {
    if (kept)
        rf_arena_free(&kept->arena);
    free(kept);
}

static void forget_all(deployments *all) {
    size_t cursor = 0;
    for (deployment *kept; (kept = rf_map_next(&all->by_uid, &cursor));)
        free_deployment(kept);
    rf_map_free(&all->by_uid);
    all->by_uid = (rf_map){0};
}

static void keep(deployments *all, const rf_value *object) {
    RF_SCRATCH(scratch);
    rf_value *metadata = rf_edit(&scratch, rf_get(object, "metadata"));
    rf_set(&scratch, metadata, "managedFields", NULL);
    deployment *kept = rf_heap_alloc(sizeof *kept);
    kept->object = rf_copy(&kept->arena, rf_with(&scratch, object, "metadata", metadata));
    kept->uid = rf_metadata_text(kept->object, "uid");
    rf_map_put(&all->by_uid, kept->uid, kept);
}

static void on_change(void *owner, const rf_kube_change *change) {
    rf_bridge *bridge = owner;
    deployments *all = bridge->deployments;
    deployment *old = rf_map_remove(&all->by_uid, rf_metadata_text(change->object, "uid"));
    bool keeps = !change->gone && rf_is_crossplane(change->object), matters = keeps || old;
    free_deployment(old);
    if (keeps)
        keep(all, change->object);
    if (matters && all->known)
        all->changed(bridge);
}

static void on_listing(void *owner) {
    deployments *all = ((rf_bridge *)owner)->deployments;
    all->known = all->refused;
    forget_all(all);
}

static void on_synced(void *owner) {
    rf_bridge *bridge = owner;
    bridge->deployments->known = true;
    bridge->deployments->refused = false;
    rf_bridge_recovered(bridge, TOPIC);
    bridge->deployments->changed(bridge);
}

static void on_failure(void *owner, const rf_kube_status *status) {
    rf_bridge *bridge = owner;
    deployments *all = bridge->deployments;
    all->known = all->refused = status->code == FORBIDDEN || status->code == NOT_FOUND;
    // The watch on CRDs reports an outage of the whole API server.
    if (all->refused ||
        (status->fault == RF_FAULT_UNKNOWN && rf_watched_kinds_are_known(bridge) && status->code))
        rf_bridge_trouble(bridge, TOPIC, status->message);
    if (!all->refused)
        return;
    forget_all(all);
    all->changed(bridge);
}

void rf_deployments_open(rf_bridge *bridge, void (*changed)(rf_bridge *bridge)) {
    deployments *all = bridge->deployments = rf_heap_alloc(sizeof *all);
    all->changed = changed;
    rf_kube_watch watch = {"/apis/apps/v1/deployments", .owner = bridge,     .changed = on_change,
                           .listing = on_listing,       .synced = on_synced, .failed = on_failure};
    all->reflector = rf_kube_reflect(bridge->client, &watch);
}

void rf_deployments_close(rf_bridge *bridge) {
    forget_all(bridge->deployments);
    free(bridge->deployments);
}

void rf_deployments_relist(rf_bridge *bridge) {
    bridge->deployments->known = bridge->deployments->refused = false;
    rf_kube_reflector_relist(bridge->deployments->reflector);
}

bool rf_deployments_are_known(const rf_bridge *bridge) {
    return bridge->deployments->known;
}

rf_crossplane rf_deployments_verdict(const rf_bridge *bridge, const rf_value *crd) {
    rf_crossplane highest = RF_CROSSPLANE_UNSEEN;
    size_t cursor = 0;
    for (const deployment *each; (each = rf_map_next(&bridge->deployments->by_uid, &cursor));) {
        rf_crossplane verdict = rf_crossplane_of(each->object, crd);
        highest = verdict > highest ? verdict : highest;
    }
    return highest;
}
