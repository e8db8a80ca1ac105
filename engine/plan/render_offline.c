// Renders claims and composites recursively, from manifests alone.
#include "engine/plan/render_offline.h"

#include "engine/render/render.h"
#include "engine/spec/lineage.h"

typedef struct {
    const rf_manifests *set;
    rf_offline_rendering *result;
    size_t before; // how many of the result's resources came from earlier manifests in the set
} renderer;

static void warn(const renderer *r, const char *label, const char *text) {
    rf_arena *arena = r->set->arena;
    rf_push(arena, r->result->warnings, rf_string(arena, rf_format(arena, "%s: %s", label, text)));
}

static const rf_value *compositions_for(const renderer *r, const rf_kind *kind) {
    rf_arena *arena = r->set->arena;
    rf_value *by_key = rf_object(arena), *list = rf_list(arena);
    for (const rf_manifest *each = r->set->manifests; each < r->set->manifests + r->set->count;
         each++)
        if (rf_eq(each->kind->id, RF_COMPOSITION_ID) &&
            rf_eq(rf_type_id(arena, rf_at(each->value, "spec.compositeTypeRef")), kind->id))
            rf_set(arena, by_key, each->key, each->value);
    RF_EACH(each, by_key)
        rf_push(arena, list, each->value);
    return list;
}

static bool render(const renderer *r, const rf_manifest *manifest, int depth, rf_error *err) {
    rf_arena *arena = r->set->arena;
    const rf_kind *kind = manifest->kind;
    if (!kind->definition)
        return true;
    const char *label = rf_resource_label(arena, r->set->catalog, manifest->key);
    if (depth > RF_DEEPEST_NESTING)
        return rf_fail(err, RF_BAD_INPUT,
                       "%s: nested too deep, or in itself; correct its Composition", label);
    if (rf_count(r->result->resources) - r->before > RF_MOST_RESOURCES)
        return rf_fail(err, RF_BAD_INPUT,
                       "%s: the composites fan out to more than %d resources; make fewer at each "
                       "level",
                       label, RF_MOST_RESOURCES);
    rf_parent parent = {r->set->catalog, kind, manifest->key, .manifest = manifest->value};
    if (!kind->claim)
        parent.composition = rf_choose_composition(arena, kind, manifest->value,
                                                   compositions_for(r, kind), NULL, err);
    rf_rendering out;
    if ((!kind->claim && !parent.composition) || !rf_render(arena, &parent, &out, err))
        return rf_wrap(err, "%s", label);
    RF_EACH(line, out.warnings)
        warn(r, label, rf_str(line->value));
    for (const rf_child *child = out.children; child < out.children + out.count; child++) {
        rf_push(arena, r->result->resources, child->manifest.value);
        if (child->incomplete)
            warn(r, label,
                 rf_format(arena, "resource %s is incomplete for now: %s", child->name,
                           child->incomplete));
        else if (!render(r, &child->manifest, depth + 1, err))
            return false;
    }
    return true;
}

bool rf_render_offline(const rf_manifests *set, rf_offline_rendering *result, rf_error *err) {
    *result = (rf_offline_rendering){rf_list(set->arena), rf_list(set->arena)};
    for (size_t i = 0; i < set->count; i++)
        if (!render(&(renderer){set, result, rf_count(result->resources)}, &set->manifests[i], 0,
                    err))
            return false;
    return true;
}
