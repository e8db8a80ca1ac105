// Reads the cluster's identity, and notices when it changes.
#include "engine/bridging/identity.h"

#include "engine/bridging/work.h"

#include <stdlib.h>

#define TOPIC "can't identify the cluster by its namespace kube-system"

typedef struct rf_cluster_identity {
    void (*replaced)(rf_bridge *bridge);
    bool doubted, reading;
    uint32_t failures;
    int64_t retry_at;
} identity;

void rf_cluster_identity_open(rf_bridge *bridge, void (*replaced)(rf_bridge *bridge)) {
    bridge->identity = rf_heap_alloc(sizeof *bridge->identity);
    *bridge->identity = (identity){replaced, .doubted = true};
}

void rf_cluster_identity_close(rf_bridge *bridge) {
    free(bridge->identity);
    free(bridge->cluster);
}

static void on_namespace(void *owner, const rf_kube_reply *reply) {
    rf_bridge *bridge = owner;
    identity *own = bridge->identity;
    const char *uid = rf_metadata_text(reply->value, "uid");
    own->reading = false;
    if (!*uid) {
        own->doubted = true;
        own->retry_at = bridge->now + rf_bridge_pause(own->failures++);
        rf_bridge_trouble(bridge, TOPIC,
                          reply->status.fault ? reply->status.message : "the reply has no uid");
        return;
    }
    own->failures = 0;
    rf_bridge_recovered(bridge, TOPIC);
    bool replaced = bridge->cluster && !rf_eq(bridge->cluster, uid);
    rf_keep_text(&bridge->cluster, uid);
    if (replaced)
        own->replaced(bridge);
}

void rf_cluster_identity_turn(rf_bridge *bridge, rf_turn *turn) {
    identity *own = bridge->identity;
    if (!own->doubted || own->reading || !rf_turn_reached(turn, own->retry_at))
        return;
    own->doubted = false;
    own->reading = true;
    rf_kube_send(bridge->client, &(rf_kube_call){"GET", "/api/v1/namespaces/kube-system",
                                                 .done = on_namespace, .owner = bridge});
    turn->wake = turn->now;
}

void rf_cluster_identity_doubt(rf_bridge *bridge) {
    bridge->identity->doubted = true;
    bridge->identity->retry_at = 0;
}

bool rf_cluster_identity_is_known(const rf_bridge *bridge) {
    return !bridge->identity->doubted && !bridge->identity->reading;
}
