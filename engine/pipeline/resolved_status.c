#include "engine/pipeline/resolved_status.h"

#include "engine/spec/key_parts.h"
#include "engine/spec/spec.h"
#include "engine/state/in_cluster.h"
#include "refold/status.h"

// The references to the resources that gave the site its value.
static const rf_value *chosen_at(rf_arena *arena, const rf_uses *uses, const rf_site *site) {
    rf_value *refs = rf_list(arena);
    for (const rf_use *use = uses->items; use < uses->items + uses->count; use++) {
        if (!rf_eq(use->field, site->path))
            continue;
        const char *namespace = rf_key_namespace(arena, use->resource);
        rf_value *ref = rf_object(arena);
        rf_set_str(arena, ref, "name", rf_key_name(use->resource));
        rf_set_str(arena, ref, "namespace", rf_blank(namespace) ? NULL : namespace);
        rf_push(arena, refs, ref);
    }
    return refs;
}

static const rf_value *with_site(rf_arena *arena, const rf_value *fields, const rf_site *site,
                                 const rf_value *value, const rf_value *chosen) {
    fields = rf_with(arena, fields, site->path, value);
    if (site->refs)
        return fields;
    return rf_with(arena, fields,
                   rf_format(arena, "%s%s", site->parent, site->field->reference->ref),
                   site->field->type == RF_FIELD_LIST ? chosen : rf_item(chosen, 0));
}

const rf_value *rf_resolved_status(rf_arena *arena, const rf_catalog *catalog,
                                   const rf_resource *resource) {
    rf_spec spec = {.kind = rf_kind_of_key(catalog, resource->key)};
    if (spec.kind && spec.kind->in_cluster)
        return rf_observed_in_cluster(arena, resource);
    const rf_value *shown = rf_sealed_status(arena, resource);
    const rf_value *fields = rf_at(shown, "spec.forProvider");
    const rf_object_state *object = rf_current(resource);
    if (!fields || !spec.kind || !object || !object->uses.count)
        return shown;
    const rf_value *inputs = rf_json_read(arena, object->inputs);
    for (const rf_site *site = rf_sites(arena, catalog, &spec, fields); site; site = site->next) {
        const rf_value *value = rf_at(inputs, site->path);
        const rf_value *chosen = chosen_at(arena, &object->uses, site);
        if (value && rf_count(chosen) && rf_is_zero(site->literal))
            fields = with_site(arena, fields, site, value, chosen);
    }
    return rf_with(arena, shown, "spec.forProvider", fields);
}
