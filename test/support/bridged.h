// A log with admission and no worker, and objects of a made-up cluster, for the bridge's rules.
#ifndef TEST_SUPPORT_BRIDGED_H
#define TEST_SUPPORT_BRIDGED_H

#include "engine/bridge/bridge.h"
#include "engine/resolve/graph.h"
#include "test/support/journal.h"

typedef struct {
    rf_arena *arena;
    journal j;
    rf_catalog *catalog;
    rf_graph *graph;
    rf_bridge_facts facts; // for the cluster "east"
    // What a read gives.
    const rf_value *crd, *namespace;
    int64_t revision, clock; // of the cluster
    size_t events;           // that requests have led to
    const char *note;        // of the last step that had one
} bridged_log;

bridged_log bridged_log_new(rf_arena *arena);
void bridged_log_free(bridged_log *log);
#define BRIDGED_LOG(log)                                                                           \
    __attribute__((cleanup(bridged_log_free))) bridged_log log = bridged_log_new(arena)

// Takes a request through its record, admission, the codec and the fold. False if it was skipped.
bool log_admit(bridged_log *log, const rf_request *request);
// Folds a worker's event about the resource.
void log_decide(bridged_log *log, const char *key, rf_event event);

// As the API server would. `text` is JSON in which ' stands for ".
const rf_value *kube_create(bridged_log *log, const char *text);
const rf_value *kube_set(bridged_log *log, const rf_value *object, const char *path,
                         const rf_value *value);
const rf_value *kube_delete(bridged_log *log, const rf_value *object);
// The object after a step that writes its finalizers or its status. NULL if it has gone.
const rf_value *kube_write(bridged_log *log, const rf_value *object, const rf_bridge_step *step);

// Takes steps until the object is at rest or has gone, and returns the last step.
rf_bridge_step bridge_settle(bridged_log *log, const rf_value **object);

#endif
