// The inside of the graph, for graph*.c alone.
//
// The graph is a collection of named sets (resource_sets.h). A resource is a member of the sets for
// its kind and namespace, for each of its labels and for its controller. It is also a member of the
// set named after each resource that it uses. It also watches the sets that its references and
// selectors name, which means that it is woken when their members change. The name of a label's or
// a controller's set has a newline or a tab in it, so that it can't equal a resource's key.
#ifndef ENGINE_RESOLVE_GRAPH_INDEX_H
#define ENGINE_RESOLVE_GRAPH_INDEX_H

#include "engine/resolve/graph.h"
#include "engine/resolve/resource_sets.h"

typedef struct {
    rf_links written, recorded, awaited; // from its manifest, its objects and its last decision
    char *locks;                         // the keys that it has asked to lock; see keys.h
    bool changed, rewritten;             // since the last flush: any event, and a new manifest
} rf_graph_node;

struct rf_graph {
    const rf_state *state;
    const rf_catalog *catalog;
    bool built;
    size_t kinds; // the size of the catalogue when the graph was built
    rf_map sets;
    rf_map early; // by resource key: lock requests that were folded before their resource
    rf_graph_node *nodes;
    size_t node_capacity;
    rf_arena pending;     // holds the three lists below until the next flush
    rf_buf changed;       // resource indexes
    rf_buf to_wake;       // sets whose watchers are to be woken
    rf_buf changed_locks; // keys whose locks have changed
};

// graph_links.c
// The names of the sets that every match of the query is a member of.
const rf_value *rf_sets_of_query(rf_arena *arena, const rf_query *query);
// The set from rf_sets_of_query with the fewest members. With `count_watchers`, a set's watchers
// count towards its size too.
const char *rf_smallest_set(const rf_graph *graph, rf_arena *arena, const rf_query *query,
                            bool count_watchers);
// The name of the set of resources that are offering an object to `heir`.
const char *rf_offers_set(rf_arena *arena, const char *heir);
void rf_plan_written_links(rf_graph *graph, rf_link_plan *plan, const rf_resource *resource);
void rf_plan_recorded_links(rf_graph *graph, rf_link_plan *plan, const rf_resource *resource);

// graph_required.c
void rf_plan_required_links(rf_graph *graph, rf_link_plan *plan, const rf_resource *resource);

// graph_wake.c
void rf_graph_wake_changed(rf_graph *graph, rf_visitor *wake, void *context);

// graph.c. Each visit returns false if the visitor stopped it.
bool rf_visit_links(const rf_graph *graph, const rf_graph_set *set, rf_role role, rf_visitor *visit,
                    void *context);
// The resources that have asked to lock this key.
bool rf_visit_requesters(const rf_graph *graph, const char *key, rf_visitor *visit, void *context);
// The same for each key that the resource has asked to lock.
bool rf_visit_rivals(const rf_graph *graph, const rf_resource *resource, rf_visitor *visit,
                     void *context);
// The first member by key that is also in all the named sets, and isn't being deleted; or NULL.
const rf_resource *rf_first_member(const rf_graph *graph, const rf_graph_set *set,
                                   const rf_value *names);

#endif
