// An index over the state: which resources a selector matches, which use which, and which must be
// decided again after a change. It is only a cache of the state: the first rf_graph_flush builds
// it, and it gives the same answers however many events were folded before then.
#ifndef ENGINE_RESOLVE_GRAPH_H
#define ENGINE_RESOLVE_GRAPH_H

#include "engine/resolve/keys.h"
#include "engine/spec/spec.h"
#include "refold/state.h"

typedef struct rf_graph rf_graph;

// Returns whether to go on.
typedef bool rf_visitor(void *context, const rf_resource *resource);

static inline bool rf_ignore_each(void *context, const rf_resource *resource) {
    (void)context, (void)resource;
    return true;
}

// The graph borrows the state and the catalogue.
rf_graph *rf_graph_new(const rf_state *state, const rf_catalog *catalog);
void rf_graph_free(rf_graph *graph);

// Call after each fold.
void rf_graph_note(rf_graph *graph, const rf_event *event, const rf_verdict *verdict);
// Brings the index up to date, which every question below needs. Calls `wake` for each resource
// whose decision may have changed since the last flush, perhaps more than once.
void rf_graph_flush(rf_graph *graph, rf_visitor *wake, void *context);
// The same, but a new kind in the catalogue wakes nothing by itself. So what a plan covers doesn't
// depend on whether the kind was learned before the plan or during it.
void rf_graph_flush_noted(rf_graph *graph, rf_visitor *wake, void *context);
bool rf_graph_is_flushed(const rf_graph *graph);
// Makes a change to any of these keys wake the resource too. Each call replaces the resource's
// previous list.
void rf_graph_await(rf_graph *graph, const rf_resource *resource, const rf_value *keys);

// The matches that exist, ordered by name.
const rf_resource **rf_graph_select(const rf_graph *graph, rf_arena *arena, const rf_query *query,
                                    size_t *count);
// The first match that isn't being deleted, or NULL.
const rf_resource *rf_graph_pick(const rf_graph *graph, const rf_query *query);
bool rf_graph_matches(const rf_graph *graph, const rf_query *query, const rf_resource *resource);

// With this visitor, the functions below return true only if there is nothing to visit.
static inline bool rf_stop_at_any(void *context, const rf_resource *resource) {
    (void)context, (void)resource;
    return false;
}

// Each of these visits resources in no set order, some perhaps twice, and returns false if the
// visitor stopped it.
// The resources whose objects or open intent record a use of this one.
bool rf_graph_users(const rf_graph *graph, const rf_resource *resource, rf_visitor *visit,
                    void *context);
// The resource's users, its rivals for a key lock, and those whose manifests may refer to it or
// whose functions require it.
bool rf_graph_dependents(const rf_graph *graph, const rf_resource *resource, rf_visitor *visit,
                         void *context);
// The resources that have this one as their claim or composite.
bool rf_graph_children(const rf_graph *graph, const rf_resource *resource, rf_visitor *visit,
                       void *context);
// The resources that are offering an object to this one.
bool rf_graph_givers(const rf_graph *graph, const rf_resource *resource, rf_visitor *visit,
                     void *context);

// The Usages that name this key or have chosen it, or that have yet to choose within this scope. In
// no set order.
const rf_resource **rf_graph_usages(const rf_graph *graph, rf_arena *arena,
                                    const char *key_or_scope, size_t *count);

// The keys for which the resource has an unreleased lock request, under any uid. Loop over them
// with RF_EACH_KEY.
const char *rf_graph_locks(const rf_graph *graph, const rf_resource *resource);

#endif
