// Follows the links between claims, composites and their children, and reads a composite's status.
#include "engine/resolve/family.h"

#include "engine/spec/lineage.h"

const char *rf_newest_manifest(const rf_resource *resource) {
    return rf_blank(resource->next_manifest) ? resource->manifest : resource->next_manifest;
}

const rf_resource *rf_parent_of(rf_arena *arena, const rf_view *view, const rf_resource *resource) {
    const char *key = rf_parent_key(arena, view->catalog, rf_json_read(arena, resource->manifest));
    const rf_resource *parent = key ? rf_resource_find(view->state, key) : NULL;
    return parent && rf_exists(parent) ? parent : NULL;
}

const rf_resource **rf_children_of(rf_arena *arena, const rf_view *view,
                                   const rf_resource *resource, size_t *count) {
    rf_query query = {.scope = rf_children_set(arena, resource->key)};
    return rf_graph_select(view->graph, arena, &query, count);
}

bool rf_has_passed_on(rf_arena *arena, const rf_resource *composite) {
    const rf_object_state *object = rf_current(composite);
    if (!object || composite->settled)
        return composite->settled || composite->deleting;
    const rf_value *passed = rf_get(rf_json_read(arena, object->observation.fields), RF_PASSED_ON);
    return rf_num(passed) == (double)composite->generation;
}

const rf_resource *rf_edited_above(rf_arena *arena, const rf_view *view,
                                   const rf_resource *resource) {
    const rf_resource *above = rf_parent_of(arena, view, resource);
    bool takes_policies = rf_at(rf_json_read(arena, resource->manifest), RF_POLICY_PATCHES);
    for (int depth = 0; above && depth < RF_MOST_ANCESTORS; depth++) {
        bool is_later = above->source > resource->source;
        bool held_itself = above->hold && above->hold->needs_person;
        if ((is_later && held_itself) ||
            ((is_later || takes_policies) && !rf_has_passed_on(arena, above)))
            return above;
        above = rf_parent_of(arena, view, above);
    }
    return NULL;
}

const rf_resource *rf_first_deleted(rf_arena *arena, const rf_view *view,
                                    const rf_resource *resource) {
    for (int depth = 0; depth < RF_MOST_ANCESTORS; depth++) {
        const rf_resource *above = rf_parent_of(arena, view, resource);
        if (!above || !above->deleting)
            break;
        resource = above;
    }
    return resource;
}

bool rf_goes_with_siblings(const rf_resource *child, const rf_resource *parent) {
    return child->side_effect || parent->deleting;
}

const rf_resource *rf_awaited_above(rf_arena *arena, const rf_view *view,
                                    const rf_resource *resource) {
    const rf_resource *parent = rf_parent_of(arena, view, resource);
    const rf_resource *edited = parent ? rf_edited_above(arena, view, resource) : NULL;
    const rf_object_state *object = parent ? rf_current(parent) : NULL;
    if (edited || !object || rf_kind_of_key(view->catalog, parent->key)->claim ||
        !rf_goes_with_siblings(resource, parent))
        return edited;
    const rf_value *cleared = rf_get(rf_json_read(arena, object->observation.fields), RF_CLEARED);
    return (double)resource->deletion_requested > rf_num(cleared) ? parent : NULL;
}

const rf_resource *rf_sibling_before(rf_arena *arena, const rf_view *view,
                                     const rf_resource *resource) {
    const rf_resource *parent = rf_parent_of(arena, view, resource);
    const rf_object_state *object = parent && parent->deleting ? rf_current(parent) : NULL;
    const rf_value *status = object ? rf_json_read(arena, object->observation.fields) : NULL;
    RF_EACH(wave, rf_get(status, RF_DELETION_ORDER)) {
        if (rf_has_str(wave->value, resource->key))
            break;
        RF_EACH(key, wave->value) {
            const char *name = rf_str(key->value);
            const rf_resource *sibling = name ? rf_resource_find(view->state, name) : NULL;
            if (sibling && sibling->deleting)
                return sibling;
        }
    }
    return NULL;
}
