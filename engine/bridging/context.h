// What the parts of a running bridge share.
#ifndef ENGINE_BRIDGING_CONTEXT_H
#define ENGINE_BRIDGING_CONTEXT_H

#include "adapters/kubernetes/api/paths.h"
#include "adapters/kubernetes/client/reflector.h"
#include "engine/bridge/bridge.h"
#include "engine/bridging/bridging.h"
#include "engine/resolve/view.h"

struct rf_bridge {
    rf_bridge_options options;
    rf_kube_client *client;
    rf_worker *worker; // only folds, and appends requests
    const rf_state *state;
    rf_catalog *catalog;
    struct rf_keys *keys;
    rf_graph *graph; // flushed whenever a work item runs
    int64_t now;
    char *cluster;                      // its identity; NULL until it has been read
    bool stepping, announced, stopping; // each stays set
    bool again; // the worker has been asked for something, and needs another turn

    struct rf_work_queue *queue;
    struct rf_cluster_identity *identity;
    struct rf_deployments *deployments;
    struct rf_watched_kinds *kinds;
    struct rf_named_secrets *secrets;
    struct rf_http_server *listener;

    rf_map troubles; // by topic: what was last logged
    struct {
        uint64_t requests, writes, failures;
    } counts;
};

// The facts that are the same for every object.
rf_bridge_facts rf_bridge_facts_of(const rf_bridge *bridge);
rf_view rf_bridge_view(const rf_bridge *bridge);

// Warns of a problem, unless it is the last one that was logged for this topic.
void rf_bridge_trouble(rf_bridge *bridge, const char *topic, const char *problem);
// Ends the topic's trouble, and returns whether there was any.
bool rf_bridge_recovered(rf_bridge *bridge, const char *topic);
void rf_bridge_forget_troubles(rf_bridge *bridge);

// Replaces a string on the heap with a copy of `text`, which may be NULL.
void rf_keep_text(char **kept, const char *text);
// A string of an object's metadata, or "".
const char *rf_metadata_text(const rf_value *object, const char *name);
const char *rf_annotation_of(const rf_value *object, const char *name); // or NULL
// One operation of a JSON patch.
void rf_patch_add(rf_arena *arena, rf_value *patch, const char *op, const char *path,
                  const rf_value *value);

#define RF_CRDS_PATH "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
#define RF_ONLY_METADATA "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1"
// The field manager of the bridge's writes, and the source of its Events.
#define RF_BRIDGE_NAME "refold-bridge"

#endif
