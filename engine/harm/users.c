// Finds the users of a resource, going by the uses that their objects have recorded.
#include "engine/harm/users.h"

#include "engine/resolve/recorded.h"

#include <stdlib.h>

static bool collect(void *context, const rf_resource *resource) {
    rf_buf_add(context, (const void *)&resource, sizeof(rf_resource *));
    return true;
}

rf_users rf_possible_users(rf_arena *arena, const rf_view *view, const rf_resource *resource) {
    rf_buf found = {.arena = arena};
    rf_graph_dependents(view->graph, resource, collect, &found);
    rf_users users = {(const rf_resource **)found.data, found.size / sizeof(rf_resource *)};
    if (users.count > 1)
        qsort((void *)users.items, users.count, sizeof(rf_resource *), rf_resources_by_key);
    return users;
}

bool rf_is_use_of(rf_arena *arena, const rf_view *view, const rf_object_state *object,
                  const rf_use *use, const rf_resource *source) {
    const rf_catalog *catalog = view->catalog;
    const rf_resource *recorded = rf_resource_find(view->state, use->resource);
    const rf_object_state *now = rf_current(source);
    if (use->bond == RF_FLOWS ||
        rf_kind_of_key(catalog, use->resource) != rf_kind_of_key(catalog, source->key))
        return false;
    if (rf_object_find(recorded, use->object))
        return recorded == source;
    // After a hand-over or a second adoption the object has another serial, so go by its id.
    return now &&
           rf_eq(now->identity.id, rf_str(rf_at(rf_recorded_inputs(arena, object), use->field)));
}

bool rf_blocks_deletion_of(rf_arena *arena, const rf_view *view, const rf_resource *user,
                           const rf_resource *source) {
    for (const rf_object_state *object = user->objects; object; object = object->next)
        for (size_t i = 0; object->origin != RF_BY_WATCHING && i < object->uses.count; i++)
            if (object->observation.presence != RF_ABSENT &&
                rf_is_use_of(arena, view, object, &object->uses.items[i], source))
                return true;
    return false;
}
