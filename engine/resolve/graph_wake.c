// Reindexes the resources that have changed, and wakes those that a change concerns.
#include "engine/resolve/graph_index.h"

#include "engine/spec/lineage.h"

#include <string.h>

typedef struct {
    rf_graph *graph;
    rf_visitor *wake;
    void *context;
    int depth; // below a composite that was edited
} waker;

static void queue_set(rf_graph *graph, rf_graph_set *set) {
    if (!set || set->to_wake)
        return;
    set->to_wake = true;
    rf_buf_add(&graph->to_wake, (const void *)&set, sizeof(rf_graph_set *));
}

static void queue_set_of_member(rf_graph *graph, rf_graph_set *set, const rf_resource *member) {
    queue_set(graph, set);
    if (set->first && strcmp(member->key, set->first->key) > 0)
        return;
    set->first = NULL;
    set->first_changed = true;
}

enum { LEVELS_WOKEN = 3 }; // beyond a direct source; the next sweep wakes any further ones

// Whether a change to one of the resource's users could change the resource's decision. It can't if
// the resource is settled, isn't held, and has no old object to delete.
static bool depends_on_users(const rf_resource *resource) {
    return resource &&
           (!resource->settled || resource->hold || (resource->objects && resource->objects->next));
}

// A hold on a replacement or a deletion may be caused by an indirect user of the object. So a
// change to that user wakes held sources several levels up.
static void wake_held_above(const waker *f, const rf_resource *user, int depth) {
    for (const rf_object_state *object = user->objects; object && depth; object = object->next) {
        for (size_t i = 0; i < object->uses.count; i++) {
            const rf_use *use = &object->uses.items[i];
            const rf_resource *source =
                use->bond == RF_FLOWS ? NULL : rf_resource_find(f->graph->state, use->resource);
            if (source && source->hold && source->hold->needs_person)
                f->wake(f->context, source);
            if (source)
                wake_held_above(f, source, depth - 1);
        }
    }
}

// Wakes the resources that this one is linked to: those that may select it, its sources and its
// heirs.
static void wake_linked(const waker *f, const rf_resource *resource) {
    const rf_graph_node *own = &f->graph->nodes[resource->index];
    for (uint32_t i = 0; i < own->written.count; i++)
        if (own->written.items[i].role == RF_MEMBER)
            queue_set_of_member(f->graph, own->written.items[i].set, resource);
    for (uint32_t i = 0; i < own->recorded.count; i++) {
        const rf_link *link = &own->recorded.items[i];
        const rf_resource *other = rf_resource_find(f->graph->state, link->set->name);
        if (other && (link->role == RF_WATCHER || depends_on_users(other)))
            f->wake(f->context, other);
        if (other && link->role == RF_MEMBER)
            wake_held_above(f, other, LEVELS_WOKEN);
    }
}

static bool wake_below(void *context, const rf_resource *resource) {
    waker below = *(const waker *)context;
    below.wake(below.context, resource);
    const rf_kind *kind = rf_kind_of_key(below.graph->catalog, resource->key);
    if (kind && kind->definition && below.depth++ < RF_MOST_ANCESTORS)
        rf_graph_children(below.graph, resource, wake_below, &below);
    return true;
}

static void reindex(const waker *f, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    rf_graph *graph = f->graph;
    rf_graph_node *own = &graph->nodes[resource->index];
    wake_linked(f, resource);
    if (own->rewritten) {
        rf_link_plan written = {.arena = &scratch};
        rf_plan_written_links(graph, &written, resource);
        rf_links_replace(&graph->sets, &own->written, resource->index, &written);
        wake_below((void *)f, resource); // its annotations and policies count for all below it
    }
    rf_link_plan recorded = {.arena = &scratch};
    rf_plan_recorded_links(graph, &recorded, resource);
    rf_plan_required_links(graph, &recorded, resource);
    rf_links_replace(&graph->sets, &own->recorded, resource->index, &recorded);
    own->changed = own->rewritten = false;
    wake_linked(f, resource);
    queue_set(graph, rf_map_get(&graph->sets, resource->key));
    rf_visit_rivals(graph, resource, f->wake, f->context);
    f->wake(f->context, resource);
}

static void wake_set(const waker *f, rf_graph_set *set) {
    if (set->first_changed && set->links[RF_PICKER]) {
        set->first = rf_first_member(f->graph, set, NULL);
        rf_visit_links(f->graph, set, RF_PICKER, f->wake, f->context);
    }
    rf_visit_links(f->graph, set, RF_WATCHER, f->wake, f->context);
    if (rf_resource_find(f->graph->state, set->name))
        rf_visit_links(f->graph, set, RF_MEMBER, f->wake, f->context);
    set->to_wake = set->first_changed = false;
    rf_graph_set_release(&f->graph->sets, set);
}

void rf_graph_wake_changed(rf_graph *graph, rf_visitor *wake, void *context) {
    const waker f = {graph, wake, context, 0};
    const uint32_t *changed = (const void *)graph->changed.data;
    for (size_t i = 0; i < graph->changed.size / sizeof *changed; i++)
        reindex(&f, graph->state->resources[changed[i]]);
    rf_graph_set **to_wake = (rf_graph_set **)(void *)graph->to_wake.data;
    for (size_t i = 0; i < graph->to_wake.size / sizeof(rf_graph_set *); i++)
        wake_set(&f, to_wake[i]);
    const char **changed_locks = (const char **)(void *)graph->changed_locks.data;
    for (size_t i = 0; i < graph->changed_locks.size / sizeof(char *); i++)
        rf_visit_requesters(graph, changed_locks[i], wake, context);
}
