// Named sets of resources, with constant-time joining and leaving. For the graph alone.
#ifndef ENGINE_RESOLVE_RESOURCE_SETS_H
#define ENGINE_RESOLVE_RESOURCE_SETS_H

#include "refold/state.h"

// How a resource is linked to a set. A watcher is woken when any member changes. A picker is woken
// only when the first member by name may have changed.
typedef enum { RF_MEMBER, RF_WATCHER, RF_PICKER, RF_ROLES } rf_role;

typedef struct rf_link {
    struct rf_link *next, **back;
    struct rf_graph_set *set;
    uint32_t resource; // the resource's index in the state
    rf_role role;
} rf_link;

typedef struct rf_graph_set {
    rf_link *links[RF_ROLES];
    uint32_t counts[RF_ROLES];
    bool to_wake;             // the set is kept until its watchers have been woken
    bool first_changed;       // its pickers are to be woken too
    const rf_resource *first; // caches the first member that isn't being deleted, or NULL
    char name[];
} rf_graph_set;

// One resource's links of one sort, which are replaced together. Zero is empty.
typedef struct {
    rf_link *items;
    uint32_t count;
} rf_links;

// Collects the links for rf_links_replace: `rf_link_plan plan = {.arena = scratch}`.
typedef rf_buf rf_link_plan;

// Finds or creates the set. It lasts until rf_graph_set_release finds it unused.
rf_graph_set *rf_graph_set_need(rf_map *sets, const char *name);
void rf_graph_set_release(rf_map *sets, rf_graph_set *set);
void rf_graph_sets_free(rf_map *sets);

void rf_plan_link(rf_link_plan *plan, rf_graph_set *set, rf_role role);
void rf_links_replace(rf_map *sets, rf_links *links, uint32_t resource, const rf_link_plan *plan);
bool rf_links_have(const rf_links *links, const rf_graph_set *set, rf_role role);

#endif
