// Works out which sets a resource joins or watches, from its manifest and from its objects.
#include "engine/resolve/graph_index.h"

#include "engine/object/references.h"
#include "engine/resolve/config.h"
#include "engine/resolve/connection.h"
#include "engine/resolve/usages.h"
#include "engine/spec/lineage.h"
#include "refold/secret.h"

const rf_value *rf_sets_of_query(rf_arena *arena, const rf_query *query) {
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

const char *rf_offers_set(rf_arena *arena, const char *heir) {
    return rf_format(arena, "%s\r", heir);
}

const char *rf_smallest_set(const rf_graph *graph, rf_arena *arena, const rf_query *query,
                            bool count_watchers) {
    const char *best = NULL;
    uint64_t least = UINT64_MAX;
    RF_EACH(name, rf_sets_of_query(arena, query)) {
        const rf_graph_set *set = rf_map_get(&graph->sets, rf_str(name->value));
        uint64_t load = set ? set->counts[RF_MEMBER] : 0;
        load += set && count_watchers ? set->counts[RF_WATCHER] : 0;
        // The set for the whole scope is last in the list, and is chosen only if it is the only
        // one.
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

// A selector for a single value need only be a picker (see resource_sets.h). The match that it
// chooses becomes a recorded use, so every change to that match wakes the resource anyway.
static void plan_selector(rf_graph *graph, rf_link_plan *plan, const rf_spec *spec,
                          const rf_site *site) {
    rf_query query = rf_site_query(plan->arena, spec, site);
    bool matches_whole_set = rf_count(query.labels) + (query.controller != NULL) <= 1;
    const char *name = rf_smallest_set(graph, plan->arena, &query, true);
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

// A resource that generates a value also watches the Secret, in case a user supplies that value.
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

static void plan_references(rf_graph *graph, rf_link_plan *plan, const rf_spec *spec) {
    rf_object_links links = rf_object_references(plan->arena, spec->kind, spec->manifest);
    RF_EACH_LINK(link, links) {
        const char *key = rf_link_key(plan->arena, graph->catalog, link);
        plan_watch(graph, plan, key);
        if (key && rf_links_to_secret(link))
            plan_watch(graph, plan, rf_writers_set(plan->arena, key));
    }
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

void rf_plan_written_links(rf_graph *graph, rf_link_plan *plan, const rf_resource *resource) {
    rf_arena *arena = plan->arena;
    const rf_kind *kind = rf_kind_of_key(graph->catalog, resource->key);
    if (!kind || !rf_exists(resource))
        return;
    rf_spec spec = rf_spec_read(arena, kind, resource->manifest);
    rf_query own = {rf_resource_key(arena, kind, spec.namespace, ""), spec.labels, spec.controller};
    RF_EACH(name, rf_sets_of_query(arena, &own))
        rf_plan_link(plan, rf_graph_set_need(&graph->sets, rf_str(name->value)), RF_MEMBER);
    plan_use(graph, plan, rf_blank(spec.namespace) ? NULL : rf_all_namespaces_set(arena, kind));
    plan_secrets(graph, plan, &spec);
    plan_family(graph, plan, resource, &spec);
    plan_use(graph, plan, rf_config_secret_key(arena, resource));
    plan_watch(graph, plan, kind->local ? NULL : rf_config_key(arena, &spec));
    plan_references(graph, plan, &spec);
    plan_sites(graph, plan, &spec, spec.for_provider);
    plan_sites(graph, plan, &spec, spec.init_provider);
    RF_EACH(flow, spec.flows) {
        const char *key = NULL;
        rf_query query = rf_flow_query(arena, graph->catalog, &spec, flow->value, &key);
        plan_watch(graph, plan, key ? key : rf_smallest_set(graph, arena, &query, true));
    }
}

static void plan_uses(rf_graph *graph, rf_link_plan *plan, const rf_uses *uses) {
    for (size_t i = 0; i < uses->count; i++)
        rf_plan_link(plan, rf_graph_set_need(&graph->sets, uses->items[i].resource), RF_MEMBER);
}

static void plan_usage_end(rf_graph *graph, rf_link_plan *plan, const rf_resource *usage,
                           const char *name) {
    rf_arena *arena = plan->arena;
    rf_spec spec = rf_spec_read(arena, rf_kind_of_key(graph->catalog, usage->key), usage->manifest);
    rf_usage_end end = rf_usage_end_of(arena, graph->catalog, &spec, name);
    if (!end.written || end.fault)
        return;
    const char *key = end.key ? end.key : rf_recorded_end(arena, usage, &end, name);
    plan_use(graph, plan, rf_usages_set(arena, key ? key : end.query.scope));
    plan_watch(graph, plan, key ? key : rf_smallest_set(graph, arena, &end.query, true));
}

// A Usage goes on protecting the resource on record until an edited `of` resolves.
static void plan_last_used(rf_graph *graph, rf_link_plan *plan, const rf_resource *usage) {
    const char *key = rf_last_used(plan->arena, usage);
    if (!key)
        return;
    plan_use(graph, plan, rf_usages_set(plan->arena, key));
    plan_watch(graph, plan, key);
}

// A writer may come after a Secret that yields to it.
static void plan_later_writers(rf_graph *graph, rf_link_plan *plan, const rf_uses *uses) {
    for (size_t i = 0; i < uses->count; i++) {
        const char *key = uses->items[i].resource;
        if (rf_starts(key, RF_SECRET_ID "/"))
            plan_watch(graph, plan, rf_writers_set(plan->arena, key));
    }
}

void rf_plan_recorded_links(rf_graph *graph, rf_link_plan *plan, const rf_resource *resource) {
    if (rf_is_usage(resource->key) && rf_exists(resource) &&
        rf_kind_of_key(graph->catalog, resource->key)) {
        plan_usage_end(graph, plan, resource, RF_USED);
        plan_usage_end(graph, plan, resource, RF_USER);
        plan_last_used(graph, plan, resource);
    }
    for (const rf_object_state *object = resource->objects; object; object = object->next) {
        plan_uses(graph, plan, &object->uses);
        plan_later_writers(graph, plan, &object->uses);
        plan_use(graph, plan, object->identity.config);
        if (rf_blank(object->heir))
            continue;
        plan_watch(graph, plan, object->heir);
        const char *offers = rf_offers_set(plan->arena, object->heir);
        rf_plan_link(plan, rf_graph_set_need(&graph->sets, offers), RF_MEMBER);
    }
    if (resource->intent) {
        plan_uses(graph, plan, &resource->intent->uses);
        plan_use(graph, plan, resource->intent->identity.config);
    }
}

void rf_graph_await(rf_graph *graph, const rf_resource *resource, const rf_value *keys) {
    RF_SCRATCH(scratch);
    rf_link_plan plan = {.arena = &scratch};
    RF_EACH(key, keys)
        plan_watch(graph, &plan, rf_str(key->value));
    rf_links_replace(&graph->sets, &graph->nodes[resource->index].awaited, resource->index, &plan);
}
