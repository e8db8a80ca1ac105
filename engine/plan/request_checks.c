// Checks for approvals that nothing needs, and for edits that a composite would undo.
#include "engine/plan/request_checks.h"

#include "engine/spec/lineage.h"

#include <string.h>

static bool is_held_for(const rf_resource *resource, const char *reason) {
    return resource->hold && rf_eq(resource->hold->reason, reason);
}

// Whether any resource that this one takes values from, directly or not, is changing or awaits
// approval. Replacing that source may need this resource's approval, even though this resource is
// settled.
static bool follows_a_change(const rf_state *state, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    rf_value *queue = rf_list(&scratch);
    rf_map seen = {0};
    bool follows = false;
    for (size_t next = 0; resource && !follows;) {
        const rf_object_state *object = rf_current(resource);
        for (size_t i = 0; object && i < object->uses.count; i++) {
            rf_resource *source = rf_resource_find(state, object->uses.items[i].resource);
            if (!rf_exists(source) || rf_map_get(&seen, source->key))
                continue;
            rf_map_put(&seen, source->key, source);
            rf_push(&scratch, queue, rf_string(&scratch, source->key));
            follows |= is_held_for(source, "NeedsApproval") ||
                       (!source->settled && !is_held_for(source, "ReconcilePaused"));
        }
        const char *key = rf_str(rf_item(queue, next++));
        resource = key ? rf_resource_find(state, key) : NULL;
    }
    rf_map_free(&seen);
    return follows;
}

bool rf_may_need_approval(const rf_state *state, const rf_resource *resource) {
    return !resource->settled || is_held_for(resource, "NeedsApproval") ||
           is_held_for(resource, "Conflict") || follows_a_change(state, resource);
}

// The claim or composite that controls the resource. NULL if there is none, if it is being deleted,
// or if the request edits it too. `keys` has the request's keys.
static const rf_resource *controlling_parent(const rf_catalog *catalog, const rf_state *state,
                                             const char *key, const rf_value *keys) {
    RF_SCRATCH(scratch);
    const rf_resource *resource = rf_resource_find(state, key);
    if (!resource || resource->deleting ||
        !(strstr(resource->manifest, "ownerReferences") || strstr(resource->manifest, "claimRef")))
        return NULL;
    const char *above =
        rf_parent_key(&scratch, catalog, rf_json_read(&scratch, resource->manifest));
    const rf_resource *parent =
        above && !rf_get(keys, above) ? rf_resource_find(state, above) : NULL;
    return parent && rf_exists(parent) && !parent->deleting ? parent : NULL;
}

const rf_value *rf_composed_edit_warnings(const rf_manifests *set, const rf_state *state) {
    rf_arena *arena = set->arena;
    rf_value *keys = rf_object(arena), *warnings = rf_list(arena);
    for (size_t i = 0; i < set->count; i++)
        rf_add_unsorted(arena, keys, set->manifests[i].key, rf_null());
    rf_sort_keys(keys);
    RF_EACH(each, keys) {
        const rf_resource *parent = controlling_parent(set->catalog, state, each->key, keys);
        if (!parent)
            continue;
        const char *line =
            rf_format(arena, "%s is part of %s, which undoes edits; change that or its Composition",
                      rf_resource_label(arena, set->catalog, each->key),
                      rf_resource_label(arena, set->catalog, parent->key));
        rf_push(arena, warnings, rf_string(arena, line));
    }
    return warnings;
}
