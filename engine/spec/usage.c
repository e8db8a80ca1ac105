// Reads the ends of a Usage.
#include "engine/spec/usage.h"

#include "engine/catalog/cluster_kinds.h"
#include "engine/spec/lineage.h"

#include <string.h>

bool rf_is_usage(const char *key) {
    static const char *const ids[] = {"usage.protection.crossplane.io",
                                      "clusterusage.protection.crossplane.io",
                                      "usage.apiextensions.crossplane.io"};
    for (size_t i = 0; i < RF_COUNT(ids); i++)
        if (rf_starts(key, ids[i]) && strchr("/", key[strlen(ids[i])])) // matches the NUL too
            return true;
    return false;
}

// An XRD's kind is found in any version, so that a Usage still protects once its version is
// retired.
static const rf_kind *kind_named(rf_arena *arena, const rf_catalog *catalog, const rf_value *end) {
    const rf_kind *kind =
        rf_kind_of_manifest(catalog, rf_get_str(end, "apiVersion"), rf_get_str(end, "kind"));
    kind = kind ? kind : rf_kind_of_key(catalog, rf_type_id(arena, end));
    return kind && rf_kind_is_certain(catalog, kind) ? kind : NULL;
}

static const char *fault_of(const rf_spec *usage, const rf_kind *kind, const rf_value *end,
                            const rf_value *choice) {
    if (!kind)
        return "refold has no such kind; correct it, or apply its XRD";
    bool namespaced = kind->scope == RF_SCOPE_UNKNOWN
                          ? !rf_blank(usage->namespace)
                          : rf_is_namespaced(kind, rf_get_str(end, "apiVersion"));
    if (namespaced && rf_blank(usage->namespace))
        return "that kind is namespaced; use a Usage of protection.crossplane.io in its namespace";
    if (!namespaced && !rf_blank(usage->namespace))
        return "that kind is cluster-scoped; use a ClusterUsage";
    const char *namespace = rf_get_str(choice, "namespace");
    if (!rf_blank(namespace) && !rf_eq(namespace, usage->namespace))
        return "a Usage reaches only its own namespace; put it there, and remove `namespace`";
    return choice ? NULL : "it names no resource; give it resourceRef.name or resourceSelector";
}

rf_usage_end rf_usage_end_of(rf_arena *arena, const rf_catalog *catalog, const rf_spec *usage,
                             const char *end) {
    const rf_value *written = rf_get(rf_get(usage->manifest, "spec"), end);
    if (!written)
        return (rf_usage_end){0};
    // As in Crossplane, a name takes precedence over a selector.
    const char *name = rf_str(rf_at(written, "resourceRef.name"));
    const rf_value *choice = rf_get(written, rf_blank(name) ? "resourceSelector" : "resourceRef");
    const rf_kind *kind = kind_named(arena, catalog, written);
    rf_usage_end found = {written, .fault = fault_of(usage, kind, written, choice)};
    if (found.fault)
        return found;
    found.key = rf_blank(name) ? NULL : rf_resource_key(arena, kind, usage->namespace, name);
    if (found.key && kind == usage->kind && rf_eq(name, usage->name))
        return (rf_usage_end){written, .fault = "that is this Usage itself; name another resource"};
    found.query = (rf_query){rf_resource_key(arena, kind, usage->namespace, ""),
                             rf_get(choice, "matchLabels"), NULL};
    if (rf_true(rf_get(choice, "matchControllerRef")))
        found.query.controller = usage->controller ? usage->controller : ""; // "" matches nothing
    return found;
}
