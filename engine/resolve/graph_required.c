// Links a composite to the resources that its functions require. The links come from the journal,
// so a plan and a waiting client, which have run no function, know whom an edit will reach.
#include "engine/resolve/graph_index.h"

#include "engine/resolve/connection.h"
#include "engine/spec/lineage.h"
#include "refold/secret.h"

// For a function's selector, the key that it names, or else the scope of its query. NULL if nothing
// can match it.
static const char *required_set(rf_arena *arena, const rf_catalog *catalog,
                                const rf_value *selector) {
    const char *version = rf_get_str(selector, "apiVersion"),
               *name = rf_get_str(selector, "matchName");
    const rf_kind *kind = rf_kind_of_manifest(catalog, version, rf_get_str(selector, "kind"));
    if (!kind)
        return NULL;
    bool namespaced = rf_is_namespaced(kind, version);
    const char *namespace = namespaced ? rf_get_str(selector, "namespace") : NULL;
    if (namespaced && !namespace)
        return name ? NULL : rf_all_namespaces_set(arena, kind);
    return rf_resource_key(arena, kind, namespace, name ? name : "");
}

static void plan_required(rf_graph *graph, rf_link_plan *plan, const char *name) {
    if (!name)
        return;
    rf_plan_link(plan, rf_graph_set_need(&graph->sets, name), RF_WATCHER);
    if (rf_starts(name, RF_SECRET_ID "/"))
        rf_plan_link(plan, rf_graph_set_need(&graph->sets, rf_writers_set(plan->arena, name)),
                     RF_WATCHER);
}

void rf_plan_required_links(rf_graph *graph, rf_link_plan *plan, const rf_resource *resource) {
    rf_arena *arena = plan->arena;
    if (!rf_exists(resource))
        return;
    // The journal doesn't say what a failed run required. Most often an EnvironmentConfig is at
    // fault.
    if (resource->hold && resource->hold->why == RF_CAUSE_FUNCTION_FAILED) {
        const rf_kind *kind = rf_kind_of_manifest(
            graph->catalog, "apiextensions.crossplane.io/v1beta1", "EnvironmentConfig");
        plan_required(graph, plan, kind ? rf_resource_key(arena, kind, NULL, "") : NULL);
    }
    const rf_value *answer = resource->answer ? rf_json_read(arena, resource->answer->json) : NULL;
    RF_EACH(step, rf_get(answer, "steps"))
        RF_EACH(selector, rf_get(step->value, "required"))
            plan_required(graph, plan, required_set(arena, graph->catalog, selector->value));
}
