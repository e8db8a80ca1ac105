// The graph's lifetime, what it notes from each fold, and the questions that it answers.
#include "engine/resolve/graph_index.h"

#include "engine/resolve/usages.h"
#include "engine/spec/lineage.h"

#include <stdlib.h>
#include <string.h>

// A lock request may be folded before its resource, which is in another partition.
typedef struct {
    char *locks;
    char resource[];
} early_locks;

static void reset_pending(rf_graph *graph) {
    rf_arena_free(&graph->pending);
    graph->changed = graph->to_wake = graph->changed_locks = (rf_buf){.arena = &graph->pending};
}

rf_graph *rf_graph_new(const rf_state *state, const rf_catalog *catalog) {
    rf_graph *graph = rf_heap_alloc(sizeof *graph);
    graph->state = state;
    graph->catalog = catalog;
    reset_pending(graph);
    return graph;
}

void rf_graph_free(rf_graph *graph) {
    if (!graph)
        return;
    for (rf_graph_node *each = graph->nodes; each && each < graph->nodes + graph->node_capacity;
         each++) {
        free(each->written.items);
        free(each->recorded.items);
        free(each->awaited.items);
        free(each->locks);
    }
    size_t cursor = 0;
    for (early_locks *each; (each = rf_map_next(&graph->early, &cursor)); free(each))
        free(each->locks);
    rf_map_free(&graph->early);
    free(graph->nodes);
    rf_graph_sets_free(&graph->sets);
    rf_arena_free(&graph->pending);
    free(graph);
}

static rf_graph_node *node_for(rf_graph *graph, const rf_resource *resource) {
    if (resource->index >= graph->node_capacity) {
        size_t old = graph->node_capacity;
        graph->node_capacity = graph->state->resource_capacity;
        graph->nodes = rf_heap_resize(graph->nodes, graph->node_capacity * sizeof(rf_graph_node));
        memset(graph->nodes + old, 0, (graph->node_capacity - old) * sizeof(rf_graph_node));
    }
    rf_graph_node *own = &graph->nodes[resource->index];
    early_locks *early = rf_map_remove(&graph->early, resource->key);
    if (early)
        own->locks = early->locks;
    free(early);
    return own;
}

static void mark_changed(rf_graph *graph, const rf_resource *resource, bool rewritten) {
    rf_graph_node *own = node_for(graph, resource);
    if (!own->changed)
        rf_buf_add(&graph->changed, &resource->index, sizeof resource->index);
    own->changed = true;
    own->rewritten |= rewritten;
}

static bool has_requester(const rf_key_lock *lock, const char *resource) {
    for (size_t i = 0; lock && i < lock->count; i++)
        if (rf_eq(lock->requesters[i].resource, resource))
            return true;
    return false;
}

static char **locks_of(rf_graph *graph, const char *key) {
    const rf_resource *resource = rf_resource_find(graph->state, key);
    if (resource)
        return &node_for(graph, resource)->locks;
    early_locks *early = rf_map_get(&graph->early, key);
    if (!early) {
        size_t size = strlen(key) + 1;
        early = rf_heap_alloc(sizeof *early + size);
        rf_map_put(&graph->early, memcpy(early->resource, key, size), early);
    }
    return &early->locks;
}

static void index_lock(rf_graph *graph, const char *resource, const char *key) {
    char **locks = locks_of(graph, resource);
    *locks = rf_keys_set(*locks, key, has_requester(rf_key_lock_find(graph->state, key), resource));
}

void rf_graph_note(rf_graph *graph, const rf_event *event, const rf_verdict *verdict) {
    if (!graph->built || !verdict->accepted)
        return;
    if (verdict->resource)
        mark_changed(graph, verdict->resource, verdict->new_generation);
    if (event->type != RF_CLAIMED && event->type != RF_RELEASED)
        return;
    index_lock(graph, event->resource, rf_event_lock(event));
    const char *key = rf_strdup(&graph->pending, rf_event_lock(event));
    rf_buf_add(&graph->changed_locks, (const void *)&key, sizeof key);
}

static void build(rf_graph *graph) {
    const rf_state *state = graph->state;
    for (size_t i = 0; i < state->resource_count; i++)
        mark_changed(graph, state->resources[i], true);
    for (int32_t i = 0; i < state->partition_count; i++) {
        size_t cursor = 0;
        for (const rf_key_lock *lock;
             (lock = rf_map_next(&state->partitions[i].key_locks, &cursor));)
            for (size_t j = 0; j < lock->count; j++)
                index_lock(graph, lock->requesters[j].resource, lock->key);
    }
    graph->built = true;
    graph->kinds = rf_catalog_size(graph->catalog);
}

bool rf_visit_requesters(const rf_graph *graph, const char *key, rf_visitor *visit, void *context) {
    const rf_key_lock *lock = rf_key_lock_find(graph->state, key);
    for (size_t i = 0; lock && i < lock->count; i++) {
        const rf_resource *rival = rf_resource_find(graph->state, lock->requesters[i].resource);
        if (rival && !visit(context, rival))
            return false;
    }
    return true;
}

bool rf_visit_rivals(const rf_graph *graph, const rf_resource *resource, rf_visitor *visit,
                     void *context) {
    RF_EACH_KEY(key, rf_graph_locks(graph, resource))
        if (!rf_visit_requesters(graph, key, visit, context))
            return false;
    return true;
}

bool rf_visit_links(const rf_graph *graph, const rf_graph_set *set, rf_role role, rf_visitor *visit,
                    void *context) {
    for (const rf_link *link = set ? set->links[role] : NULL; link; link = link->next)
        if (!visit(context, graph->state->resources[link->resource]))
            return false;
    return true;
}

static bool is_in_all(const rf_graph *graph, const rf_value *names, uint32_t resource) {
    RF_EACH(name, names) {
        const rf_graph_set *set = rf_map_get(&graph->sets, rf_str(name->value));
        if (!rf_links_have(&graph->nodes[resource].written, set, RF_MEMBER))
            return false;
    }
    return true;
}

const rf_resource *rf_first_member(const rf_graph *graph, const rf_graph_set *set,
                                   const rf_value *names) {
    const rf_resource *first = NULL;
    for (const rf_link *link = set->links[RF_MEMBER]; link; link = link->next) {
        const rf_resource *member = graph->state->resources[link->resource];
        if (!member->deleting && (!first || strcmp(member->key, first->key) < 0) &&
            is_in_all(graph, names, link->resource))
            first = member;
    }
    return first;
}

static bool must_build(const rf_graph *graph) {
    return !graph->built || graph->kinds != rf_catalog_size(graph->catalog);
}

bool rf_graph_is_flushed(const rf_graph *graph) {
    return !must_build(graph) && !graph->changed.size;
}

void rf_graph_flush(rf_graph *graph, rf_visitor *wake, void *context) {
    if (must_build(graph))
        build(graph);
    rf_graph_wake_changed(graph, wake, context);
    reset_pending(graph);
}

static void reindex_unchanged(rf_graph *graph) {
    rf_buf changed = graph->changed, locks = graph->changed_locks;
    rf_buf none = {.arena = &graph->pending};
    graph->changed = graph->changed_locks = none;
    for (size_t i = 0; i < graph->state->resource_count; i++)
        if (!node_for(graph, graph->state->resources[i])->changed)
            mark_changed(graph, graph->state->resources[i], true);
    rf_graph_wake_changed(graph, rf_ignore_each, NULL);
    graph->changed = changed;
    graph->changed_locks = locks;
    graph->to_wake = none;
    graph->kinds = rf_catalog_size(graph->catalog);
}

void rf_graph_flush_noted(rf_graph *graph, rf_visitor *wake, void *context) {
    if (graph->built && must_build(graph))
        reindex_unchanged(graph);
    rf_graph_flush(graph, wake, context);
}

const rf_resource **rf_graph_select(const rf_graph *graph, rf_arena *arena, const rf_query *query,
                                    size_t *count) {
    const rf_graph_set *set = rf_map_get(&graph->sets, rf_smallest_set(graph, arena, query, false));
    *count = 0;
    if (!set || !set->counts[RF_MEMBER])
        return NULL;
    const rf_value *names = rf_sets_of_query(arena, query);
    const rf_resource **matches = RF_NEW(arena, const rf_resource *, set->counts[RF_MEMBER]);
    for (const rf_link *link = set->links[RF_MEMBER]; link; link = link->next)
        if (is_in_all(graph, names, link->resource))
            matches[(*count)++] = graph->state->resources[link->resource];
    qsort((void *)matches, *count, sizeof(rf_resource *), rf_resources_by_key);
    return matches;
}

const rf_resource *rf_graph_pick(const rf_graph *graph, const rf_query *query) {
    RF_SCRATCH(scratch);
    rf_graph_set *set = rf_map_get(&graph->sets, rf_smallest_set(graph, &scratch, query, false));
    if (set && !set->first)
        set->first = rf_first_member(graph, set, NULL);
    if (!set || !set->first)
        return NULL;
    const rf_value *names = rf_sets_of_query(&scratch, query);
    return is_in_all(graph, names, set->first->index) ? set->first
                                                      : rf_first_member(graph, set, names);
}

bool rf_graph_matches(const rf_graph *graph, const rf_query *query, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    return is_in_all(graph, rf_sets_of_query(&scratch, query), resource->index);
}

bool rf_graph_users(const rf_graph *graph, const rf_resource *resource, rf_visitor *visit,
                    void *context) {
    return rf_visit_links(graph, rf_map_get(&graph->sets, resource->key), RF_MEMBER, visit,
                          context);
}

bool rf_graph_dependents(const rf_graph *graph, const rf_resource *resource, rf_visitor *visit,
                         void *context) {
    const rf_links *written = &graph->nodes[resource->index].written;
    for (uint32_t i = 0; i < written->count; i++)
        if (written->items[i].role == RF_MEMBER &&
            !(rf_visit_links(graph, written->items[i].set, RF_WATCHER, visit, context) &&
              rf_visit_links(graph, written->items[i].set, RF_PICKER, visit, context)))
            return false;
    const rf_graph_set *own = rf_map_get(&graph->sets, resource->key);
    return rf_visit_links(graph, own, RF_WATCHER, visit, context) &&
           rf_visit_links(graph, own, RF_MEMBER, visit, context) &&
           rf_visit_rivals(graph, resource, visit, context);
}

bool rf_graph_children(const rf_graph *graph, const rf_resource *resource, rf_visitor *visit,
                       void *context) {
    RF_SCRATCH(scratch);
    const rf_graph_set *children =
        rf_map_get(&graph->sets, rf_children_set(&scratch, resource->key));
    return rf_visit_links(graph, children, RF_MEMBER, visit, context);
}

bool rf_graph_givers(const rf_graph *graph, const rf_resource *resource, rf_visitor *visit,
                     void *context) {
    RF_SCRATCH(scratch);
    const rf_graph_set *offers = rf_map_get(&graph->sets, rf_offers_set(&scratch, resource->key));
    return rf_visit_links(graph, offers, RF_MEMBER, visit, context);
}

const rf_resource **rf_graph_usages(const rf_graph *graph, rf_arena *arena,
                                    const char *key_or_scope, size_t *count) {
    const rf_graph_set *set = rf_map_get(&graph->sets, rf_usages_set(arena, key_or_scope));
    *count = 0;
    if (!set || !set->counts[RF_MEMBER])
        return NULL;
    const rf_resource **usages = RF_NEW(arena, const rf_resource *, set->counts[RF_MEMBER]);
    for (const rf_link *link = set->links[RF_MEMBER]; link; link = link->next)
        usages[(*count)++] = graph->state->resources[link->resource];
    return usages;
}

const char *rf_graph_locks(const rf_graph *graph, const rf_resource *resource) {
    return graph->nodes[resource->index].locks;
}
