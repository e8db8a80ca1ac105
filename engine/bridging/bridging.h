// A running bridge: it follows a cluster and the journal, asks engine/bridge for each object's next
// step, and takes it. All that it remembers can be read again from the cluster and the log.
#ifndef ENGINE_BRIDGING_BRIDGING_H
#define ENGINE_BRIDGING_BRIDGING_H

#include "adapters/kubernetes/api/access.h"
#include "engine/query/selector.h"
#include "engine/runtime/runtime.h"

typedef struct rf_bridge rf_bridge;

// Pointers are borrowed until the bridge closes.
typedef struct {
    const rf_kube_access *access;
    const rf_selector *selector;   // NULL for every object
    const char *take_over_from;    // as in rf_bridge_facts
    const char *actor, *sent_from; // of its requests
    const char *listen;            // HOST:PORT for /healthz, /readyz and /metrics, or NULL
    void (*inform)(const char *subject, const char *line); // the subject may be blank
    void (*warn)(const char *line);
    const char *team; // as in the log's options
} rf_bridge_options;

// Binds the listener, and makes no call yet.
rf_bridge *rf_bridge_open(const rf_bridge_options *options, rf_error *err);
// Adds the bridge to the loop of a runtime that never joins the workers, and takes the runtime's
// event hook. The bridge takes no step until the runtime has caught up.
void rf_bridge_start(rf_bridge *bridge, rf_runtime *runtime);
// Takes no further step. It is safe to end a bridge at any moment, so this waits for nothing.
void rf_bridge_stop(rf_bridge *bridge);
// Close the runtime first.
void rf_bridge_close(rf_bridge *bridge);

#endif
