// A resource is a member of the topics of its scope, labels and controller, and of the own topic
// of each resource that it uses. It watches the topics that its references and selectors name.
#include "engine/resolve/graph.h"

#include "engine/resolve/config.h"
#include "engine/resolve/connection.h"
#include "engine/resolve/resource_sets.h"
#include "engine/spec/lineage.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    rf_links written, recorded, awaited; // from its manifest, its objects, its last decision
    char *claims;                        // see keys.h
    bool changed, rewritten;
} node;

// A claim may be folded before its resource, which is in another partition.
typedef struct {
    char *claims;
    char resource[];
} early_locks;

struct rf_graph {
    const rf_state *state;
    const rf_catalog *catalog;
    bool built;
    size_t kinds; // that the catalogue had then
    rf_map sets, early;
    node *nodes;
    size_t node_capacity;
    rf_arena pending; // of the three lists below
    rf_buf changed;   // resource indexes
    rf_buf stirred;   // topics
    rf_buf contested; // claim keys
};

typedef struct {
    rf_graph *graph;
    rf_visitor *wake;
    void *context;
    int depth; // below a composite that was edited
} flushing;

static void reset_pending(rf_graph *graph) {
    rf_arena_free(&graph->pending);
    graph->changed = graph->stirred = graph->contested = (rf_buf){.arena = &graph->pending};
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
    for (node *each = graph->nodes; each && each < graph->nodes + graph->node_capacity; each++) {
        free(each->written.items);
        free(each->recorded.items);
        free(each->awaited.items);
        free(each->claims);
    }
    size_t cursor = 0;
    for (early_locks *each; (each = rf_map_next(&graph->early, &cursor)); free(each))
        free(each->claims);
    rf_map_free(&graph->early);
    free(graph->nodes);
    rf_graph_sets_free(&graph->sets);
    rf_arena_free(&graph->pending);
    free(graph);
}

static node *node_for(rf_graph *graph, const rf_resource *resource) {
    if (resource->index >= graph->node_capacity) {
        size_t old = graph->node_capacity;
        graph->node_capacity = graph->state->resource_capacity;
        graph->nodes = rf_heap_resize(graph->nodes, graph->node_capacity * sizeof(node));
        memset(graph->nodes + old, 0, (graph->node_capacity - old) * sizeof(node));
    }
    node *own = &graph->nodes[resource->index];
    early_locks *early = rf_map_remove(&graph->early, resource->key);
    if (early)
        own->claims = early->claims;
    free(early);
    return own;
}

static void mark_changed(rf_graph *graph, const rf_resource *resource, bool rewritten) {
    node *own = node_for(graph, resource);
    if (!own->changed)
        rf_buf_add(&graph->changed, &resource->index, sizeof resource->index);
    own->changed = true;
    own->rewritten |= rewritten;
}

static bool has_requester(const rf_key_lock *claim, const char *resource) {
    for (size_t i = 0; claim && i < claim->count; i++)
        if (rf_eq(claim->requesters[i].resource, resource))
            return true;
    return false;
}

static char **claims_for(rf_graph *graph, const char *key) {
    const rf_resource *resource = rf_resource_find(graph->state, key);
    if (resource)
        return &node_for(graph, resource)->claims;
    early_locks *early = rf_map_get(&graph->early, key);
    if (!early) {
        size_t size = strlen(key) + 1;
        early = rf_heap_alloc(sizeof *early + size);
        rf_map_put(&graph->early, memcpy(early->resource, key, size), early);
    }
    return &early->claims;
}

static void index_lock(rf_graph *graph, const char *resource, const char *key) {
    char **claims = claims_for(graph, resource);
    *claims =
        rf_keys_set(*claims, key, has_requester(rf_key_lock_find(graph->state, key), resource));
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
    rf_buf_add(&graph->contested, (const void *)&key, sizeof key);
}

static void build(rf_graph *graph) {
    const rf_state *state = graph->state;
    for (size_t i = 0; i < state->resource_count; i++)
        mark_changed(graph, state->resources[i], true);
    for (int32_t i = 0; i < state->partition_count; i++) {
        size_t cursor = 0;
        for (const rf_key_lock *claim;
             (claim = rf_map_next(&state->partitions[i].claims, &cursor));)
            for (size_t j = 0; j < claim->count; j++)
                index_lock(graph, claim->requesters[j].resource, claim->key);
    }
    graph->built = true;
    graph->kinds = rf_catalog_size(graph->catalog);
}

// The names of the topics that each match of a query is a member of.
static const rf_value *sets_of(rf_arena *arena, const rf_query *query) {
    rf_value *names = rf_list(arena);
    RF_EACH(label, query->labels) {
        const char *name =
            rf_format(arena, "%s\n%s=%s", query->scope, label->key, rf_str(label->value));
        rf_push(arena, names, rf_string(arena, name));
    }
    if (query->controller)
        rf_push(arena, names,
                rf_string(arena, rf_format(arena, "%s\t%s", query->scope, query->controller)));
    rf_push(arena, names, rf_string(arena, query->scope));
    return names;
}

static const char *offers_topic(rf_arena *arena, const char *heir) {
    return rf_format(arena, "%s\r", heir);
}

static const char *smallest_set(const rf_graph *graph, rf_arena *arena, const rf_query *query,
                                bool count_watchers) {
    const char *best = NULL;
    uint64_t least = UINT64_MAX;
    RF_EACH(name, sets_of(arena, query)) {
        const rf_graph_set *set = rf_map_get(&graph->sets, rf_str(name->value));
        uint64_t load = set ? set->counts[RF_MEMBER] : 0;
        load += set && count_watchers ? set->counts[RF_WATCHER] : 0;
        // The whole scope comes last, and is the choice only where there is no other.
        if (load < least && (!best || !rf_eq(rf_str(name->value), query->scope))) {
            least = load;
            best = rf_str(name->value);
        }
    }
    return best;
}

static void plan_watch(rf_graph *graph, rf_link_plan *plan, const char *name) {
    if (name)
        rf_plan_link(plan, rf_graph_set_need(&graph->sets, name), RF_WATCHER);
}

static void plan_use(rf_graph *graph, rf_link_plan *plan, const char *key) {
    if (!rf_blank(key))
        rf_plan_link(plan, rf_graph_set_need(&graph->sets, key), RF_MEMBER);
}

// A match that has been taken is also a recorded use, which is how a picker hears of it.
static void plan_selector(rf_graph *graph, rf_link_plan *plan, const rf_spec *spec,
                          const rf_site *site) {
    rf_query query = rf_site_query(plan->arena, spec, site);
    bool matches_whole_set = rf_count(query.labels) + (query.controller != NULL) <= 1;
    const char *name = smallest_set(graph, plan->arena, &query, true);
    rf_plan_link(plan, rf_graph_set_need(&graph->sets, name),
                 matches_whole_set && site->field->type != RF_FIELD_LIST ? RF_PICKER : RF_WATCHER);
}

static void plan_sites(rf_graph *graph, rf_link_plan *plan, const rf_spec *spec,
                       const rf_value *fields) {
    rf_arena *arena = plan->arena;
    for (const rf_site *site = rf_sites(arena, graph->catalog, spec, fields); site;
         site = site->next) {
        if (!site->target)
            continue;
        RF_EACH(ref, site->refs)
            plan_watch(graph, plan, rf_site_ref_key(arena, spec, site, ref->value));
        plan_watch(graph, plan, rf_site_literal_key(arena, spec, site));
        if (site->selector)
            plan_selector(graph, plan, spec, site);
    }
}

// One that generates a value watches for a Secret that gives it.
static void plan_secrets(rf_graph *graph, rf_link_plan *plan, const rf_spec *spec) {
    rf_arena *arena = plan->arena;
    const char *written = rf_connection_key(arena, spec->manifest);
    const char *generated = rf_generated_of(arena, spec->kind, spec->manifest).secret_key;
    const char *made[] = {written, rf_eq(generated, written) ? NULL : generated};
    for (size_t i = 0; i < RF_COUNT(made); i++)
        if (made[i])
            rf_plan_link(plan, rf_graph_set_need(&graph->sets, rf_writers_set(arena, made[i])),
                         RF_MEMBER);
    plan_watch(graph, plan, generated);
}

static void plan_family(rf_graph *graph, rf_link_plan *plan, const rf_resource *resource,
                        const rf_spec *spec) {
    rf_arena *arena = plan->arena;
    const rf_kind *kind = spec->kind;
    const char *parent =
        spec->controller ? rf_parent_key(arena, graph->catalog, spec->manifest) : NULL;
    plan_watch(graph, plan, parent);
    plan_use(graph, plan, parent ? rf_children_set(arena, parent) : NULL);
    if (kind->local && rf_eq(kind->id, RF_COMPOSITION_ID))
        plan_use(graph, plan,
                 rf_compositions_set(
                     arena, rf_type_id(arena, rf_at(spec->manifest, "spec.compositeTypeRef"))));
    if (!kind->definition)
        return;
    plan_watch(graph, plan, kind->definition->key);
    plan_watch(graph, plan, rf_compositions_set(arena, kind->id));
    plan_watch(graph, plan, rf_children_set(arena, resource->key));
}

static void plan_written(rf_graph *graph, rf_link_plan *plan, const rf_resource *resource) {
    rf_arena *arena = plan->arena;
    const rf_kind *kind = rf_kind_of_key(graph->catalog, resource->key);
    if (!kind || !rf_exists(resource))
        return;
    rf_spec spec = rf_spec_read(arena, kind, resource->manifest);
    rf_query own = {rf_resource_key(arena, kind, spec.namespace, ""), spec.labels, spec.controller};
    RF_EACH(name, sets_of(arena, &own))
        rf_plan_link(plan, rf_graph_set_need(&graph->sets, rf_str(name->value)), RF_MEMBER);
    plan_secrets(graph, plan, &spec);
    plan_family(graph, plan, resource, &spec);
    plan_use(graph, plan, rf_config_secret_key(arena, resource));
    plan_watch(graph, plan, kind->local ? NULL : rf_config_key(arena, &spec));
    plan_sites(graph, plan, &spec, spec.for_provider);
    plan_sites(graph, plan, &spec, spec.init_provider);
    RF_EACH(flow, spec.flows) {
        const char *key = NULL;
        rf_query query = rf_flow_query(arena, graph->catalog, &spec, flow->value, &key);
        plan_watch(graph, plan, key ? key : smallest_set(graph, arena, &query, true));
    }
}

static void plan_uses(rf_graph *graph, rf_link_plan *plan, const rf_uses *uses) {
    for (size_t i = 0; i < uses->count; i++)
        rf_plan_link(plan, rf_graph_set_need(&graph->sets, uses->items[i].resource), RF_MEMBER);
}

static void plan_recorded(rf_graph *graph, rf_link_plan *plan, const rf_resource *resource) {
    for (const rf_object_state *object = resource->objects; object; object = object->next) {
        plan_uses(graph, plan, &object->uses);
        plan_use(graph, plan, object->identity.config);
        if (rf_blank(object->heir))
            continue;
        plan_watch(graph, plan, object->heir);
        const char *offers = offers_topic(plan->arena, object->heir);
        rf_plan_link(plan, rf_graph_set_need(&graph->sets, offers), RF_MEMBER);
    }
    if (resource->intent) {
        plan_uses(graph, plan, &resource->intent->uses);
        plan_use(graph, plan, resource->intent->identity.config);
    }
}

static void stir(rf_graph *graph, rf_graph_set *set) {
    if (!set || set->stirred)
        return;
    set->stirred = true;
    rf_buf_add(&graph->stirred, (const void *)&set, sizeof(rf_graph_set *));
}

static void stir_as_member(rf_graph *graph, rf_graph_set *set, const rf_resource *member) {
    stir(graph, set);
    if (set->first && strcmp(member->key, set->first->key) > 0)
        return;
    set->first = NULL;
    set->repicked = true;
}

enum { LEVELS_WOKEN = 3 }; // above a direct source. A sweep sees to any that is higher

// A resource at rest doesn't care what its users do.
static bool minds_users(const rf_resource *resource) {
    return resource &&
           (!resource->settled || resource->hold || (resource->objects && resource->objects->next));
}

// A held replacement or deletion was judged with all that uses the object, however indirectly.
static void wake_held_above(const flushing *f, const rf_resource *user, int depth) {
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

// Tells those that the resource's links concern: selectors, what it uses, and its heirs.
static void spread(const flushing *f, const rf_resource *resource) {
    const node *own = &f->graph->nodes[resource->index];
    for (uint32_t i = 0; i < own->written.count; i++)
        if (own->written.items[i].role == RF_MEMBER)
            stir_as_member(f->graph, own->written.items[i].set, resource);
    for (uint32_t i = 0; i < own->recorded.count; i++) {
        const rf_link *link = &own->recorded.items[i];
        const rf_resource *other = rf_resource_find(f->graph->state, link->set->name);
        if (other && (link->role == RF_WATCHER || minds_users(other)))
            f->wake(f->context, other);
        if (other && link->role == RF_MEMBER)
            wake_held_above(f, other, LEVELS_WOKEN);
    }
}

static bool visit_requesters(const rf_graph *graph, const char *key, rf_visitor *visit,
                             void *context) {
    const rf_key_lock *claim = rf_key_lock_find(graph->state, key);
    for (size_t i = 0; claim && i < claim->count; i++) {
        const rf_resource *rival = rf_resource_find(graph->state, claim->requesters[i].resource);
        if (rival && !visit(context, rival))
            return false;
    }
    return true;
}

static bool visit_rivals(const rf_graph *graph, const rf_resource *resource, rf_visitor *visit,
                         void *context) {
    RF_EACH_KEY(key, rf_graph_locks(graph, resource))
        if (!visit_requesters(graph, key, visit, context))
            return false;
    return true;
}

static bool wake_below(void *context, const rf_resource *resource) {
    flushing below = *(const flushing *)context;
    below.wake(below.context, resource);
    const rf_kind *kind = rf_kind_of_key(below.graph->catalog, resource->key);
    if (kind && kind->definition && below.depth++ < RF_MOST_ANCESTORS)
        rf_graph_children(below.graph, resource, wake_below, &below);
    return true;
}

static void reindex(const flushing *f, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    rf_graph *graph = f->graph;
    node *own = &graph->nodes[resource->index];
    spread(f, resource);
    if (own->rewritten) {
        rf_link_plan written = {.arena = &scratch};
        plan_written(graph, &written, resource);
        rf_links_replace(&graph->sets, &own->written, resource->index, &written);
        wake_below((void *)f, resource); // its annotations and policies count for all below it
    }
    rf_link_plan recorded = {.arena = &scratch};
    plan_recorded(graph, &recorded, resource);
    rf_links_replace(&graph->sets, &own->recorded, resource->index, &recorded);
    own->changed = own->rewritten = false;
    spread(f, resource);
    stir(graph, rf_map_get(&graph->sets, resource->key));
    visit_rivals(graph, resource, f->wake, f->context);
    f->wake(f->context, resource);
}

static bool visit_links(const rf_graph *graph, const rf_graph_set *set, rf_role role,
                        rf_visitor *visit, void *context) {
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

// Of the members that are also in these other topics, and aren't being deleted.
static const rf_resource *first_member(const rf_graph *graph, const rf_graph_set *set,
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

static void wake_set(const flushing *f, rf_graph_set *set) {
    if (set->repicked && set->links[RF_PICKER]) {
        set->first = first_member(f->graph, set, NULL);
        visit_links(f->graph, set, RF_PICKER, f->wake, f->context);
    }
    visit_links(f->graph, set, RF_WATCHER, f->wake, f->context);
    if (rf_resource_find(f->graph->state, set->name))
        visit_links(f->graph, set, RF_MEMBER, f->wake, f->context);
    set->stirred = set->repicked = false;
    rf_graph_set_release(&f->graph->sets, set);
}

void rf_graph_flush(rf_graph *graph, rf_visitor *wake, void *context) {
    if (!graph->built || graph->kinds != rf_catalog_size(graph->catalog))
        build(graph);
    const flushing f = {graph, wake, context, 0};
    const uint32_t *changed = (const void *)graph->changed.data;
    for (size_t i = 0; i < graph->changed.size / sizeof *changed; i++)
        reindex(&f, graph->state->resources[changed[i]]);
    rf_graph_set **stirred = (rf_graph_set **)(void *)graph->stirred.data;
    for (size_t i = 0; i < graph->stirred.size / sizeof(rf_graph_set *); i++)
        wake_set(&f, stirred[i]);
    const char **contested = (const char **)(void *)graph->contested.data;
    for (size_t i = 0; i < graph->contested.size / sizeof(char *); i++)
        visit_requesters(graph, contested[i], wake, context);
    reset_pending(graph);
}

void rf_graph_await(rf_graph *graph, const rf_resource *resource, const rf_value *keys) {
    RF_SCRATCH(scratch);
    rf_link_plan plan = {.arena = &scratch};
    RF_EACH(key, keys)
        plan_watch(graph, &plan, rf_str(key->value));
    rf_links_replace(&graph->sets, &graph->nodes[resource->index].awaited, resource->index, &plan);
}

const rf_resource **rf_graph_select(const rf_graph *graph, rf_arena *arena, const rf_query *query,
                                    size_t *count) {
    const rf_graph_set *set = rf_map_get(&graph->sets, smallest_set(graph, arena, query, false));
    *count = 0;
    if (!set || !set->counts[RF_MEMBER])
        return NULL;
    const rf_value *names = sets_of(arena, query);
    const rf_resource **matches = RF_NEW(arena, const rf_resource *, set->counts[RF_MEMBER]);
    for (const rf_link *link = set->links[RF_MEMBER]; link; link = link->next)
        if (is_in_all(graph, names, link->resource))
            matches[(*count)++] = graph->state->resources[link->resource];
    qsort((void *)matches, *count, sizeof(rf_resource *), rf_resources_by_key);
    return matches;
}

const rf_resource *rf_graph_pick(const rf_graph *graph, const rf_query *query) {
    RF_SCRATCH(scratch);
    rf_graph_set *set = rf_map_get(&graph->sets, smallest_set(graph, &scratch, query, false));
    if (set && !set->first)
        set->first = first_member(graph, set, NULL);
    if (!set || !set->first)
        return NULL;
    const rf_value *names = sets_of(&scratch, query);
    return is_in_all(graph, names, set->first->index) ? set->first
                                                      : first_member(graph, set, names);
}

bool rf_graph_matches(const rf_graph *graph, const rf_query *query, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    return is_in_all(graph, sets_of(&scratch, query), resource->index);
}

bool rf_graph_users(const rf_graph *graph, const rf_resource *resource, rf_visitor *visit,
                    void *context) {
    return visit_links(graph, rf_map_get(&graph->sets, resource->key), RF_MEMBER, visit, context);
}

bool rf_graph_dependents(const rf_graph *graph, const rf_resource *resource, rf_visitor *visit,
                         void *context) {
    const rf_links *written = &graph->nodes[resource->index].written;
    for (uint32_t i = 0; i < written->count; i++)
        if (written->items[i].role == RF_MEMBER &&
            !(visit_links(graph, written->items[i].set, RF_WATCHER, visit, context) &&
              visit_links(graph, written->items[i].set, RF_PICKER, visit, context)))
            return false;
    const rf_graph_set *own = rf_map_get(&graph->sets, resource->key);
    return visit_links(graph, own, RF_WATCHER, visit, context) &&
           visit_links(graph, own, RF_MEMBER, visit, context) &&
           visit_rivals(graph, resource, visit, context);
}

bool rf_graph_children(const rf_graph *graph, const rf_resource *resource, rf_visitor *visit,
                       void *context) {
    RF_SCRATCH(scratch);
    const rf_graph_set *children =
        rf_map_get(&graph->sets, rf_children_set(&scratch, resource->key));
    return visit_links(graph, children, RF_MEMBER, visit, context);
}

bool rf_graph_givers(const rf_graph *graph, const rf_resource *resource, rf_visitor *visit,
                     void *context) {
    RF_SCRATCH(scratch);
    const rf_graph_set *offers = rf_map_get(&graph->sets, offers_topic(&scratch, resource->key));
    return visit_links(graph, offers, RF_MEMBER, visit, context);
}

const char *rf_graph_locks(const rf_graph *graph, const rf_resource *resource) {
    return graph->nodes[resource->index].claims;
}
