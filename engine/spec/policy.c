// Passes policies down from claims and composites to the resources below them.
#include "engine/spec/policy.h"

#include "engine/spec/lineage.h"

static rf_spec newest_spec(rf_arena *arena, const rf_catalog *catalog,
                           const rf_resource *resource) {
    const rf_kind *kind = rf_kind_of_key(catalog, resource->key);
    rf_spec spec = rf_spec_read(arena, kind, resource->manifest);
    if (rf_blank(resource->next_manifest))
        return spec;
    // A manifest applied during a deletion can turn Delete into Orphan, but not the reverse.
    bool may_delete = spec.may_delete;
    spec = rf_spec_read(arena, kind, resource->next_manifest);
    spec.may_delete &= may_delete;
    return spec;
}

static void inherit(rf_spec *spec, const rf_spec *above, const char *key) {
    if (above->protect && !spec->protect)
        spec->protected_by = key;
    if (above->paused && !spec->paused)
        spec->paused_by = key;
    spec->protect |= above->protect;
    spec->paused |= above->paused;
    spec->may_delete &= !rf_eq(rf_str(rf_at(above->manifest, "spec.deletionPolicy")), "Orphan");
    spec->always_replace |= above->always_replace;
    spec->always_delete |= above->always_delete;
}

void rf_inherit_policies(rf_arena *arena, const rf_state *state, const rf_catalog *catalog,
                         rf_spec *spec) {
    const rf_value *manifest = spec->manifest;
    for (int depth = 0; depth < RF_MOST_ANCESTORS; depth++) {
        const char *key = rf_parent_key(arena, catalog, manifest);
        const rf_resource *parent = key ? rf_resource_find(state, key) : NULL;
        if (!parent || !rf_exists(parent))
            return;
        rf_spec above = newest_spec(arena, catalog, parent);
        inherit(spec, &above, parent->key);
        manifest = above.manifest;
    }
}

rf_spec rf_spec_in_force(rf_arena *arena, const rf_state *state, const rf_catalog *catalog,
                         const rf_resource *resource) {
    rf_spec spec = newest_spec(arena, catalog, resource);
    rf_inherit_policies(arena, state, catalog, &spec);
    return spec;
}
