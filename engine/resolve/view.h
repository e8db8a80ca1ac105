// All that a decision may read, apart from the cloud.
#ifndef ENGINE_RESOLVE_VIEW_H
#define ENGINE_RESOLVE_VIEW_H

#include "engine/resolve/graph.h"

typedef struct {
    const rf_state *state;
    const rf_graph *graph; // flushed
    const rf_catalog *catalog;
    int64_t now;
    int64_t call_timeout;
    int64_t visibility_window; // RF_NONE: each kind's own
    bool observe_only;
    const struct rf_functions *functions; // only to ask which have an address; may be NULL
    const char *plan; // in a dry run that is to be saved or checked: the name of its Plan
} rf_view;

#endif
