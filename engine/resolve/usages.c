// Resolves the ends of Usages.
#include "engine/resolve/usages.h"

#include "engine/spec/lineage.h"
#include "engine/spec/policy.h"

#include <string.h>

const char *rf_usages_set(rf_arena *arena, const char *key_or_scope) {
    return rf_format(arena, "%s\f", key_or_scope);
}

const char *rf_recorded_end(rf_arena *arena, const rf_resource *usage, const rf_usage_end *end,
                            const char *name) {
    const rf_object_state *record = rf_current(usage);
    if (!record || !end->written ||
        !rf_equal(end->written, rf_get(rf_json_read(arena, record->inputs), name)))
        return NULL;
    return rf_get_str(rf_json_read(arena, record->observation.fields), name);
}

const char *rf_last_used(rf_arena *arena, const rf_resource *usage) {
    const rf_object_state *record = rf_current(usage);
    return record ? rf_get_str(rf_json_read(arena, record->observation.fields), RF_USED) : NULL;
}

static const rf_resource *existing(const rf_view *view, const char *key) {
    const rf_resource *resource = key ? rf_resource_find(view->state, key) : NULL;
    return rf_exists(resource) ? resource : NULL;
}

// The first match by name. One that is being deleted is chosen only if there is no other.
static const rf_resource *first_match(rf_arena *arena, const rf_view *view, const rf_query *query,
                                      const rf_usage_link *link) {
    size_t count = 0;
    const rf_resource **matches = rf_graph_select(view->graph, arena, query, &count);
    const rf_resource *best = NULL;
    for (size_t i = 0; i < count; i++)
        if (matches[i] != link->used && matches[i] != link->usage &&
            (!best || (best->deleting && !matches[i]->deleting)))
            best = matches[i];
    return best;
}

// A resource can't be its own user, so the user is never `link->used`.
static const rf_resource *resolve_end(rf_arena *arena, const rf_view *view, rf_usage_link *link,
                                      const char *name) {
    rf_usage_end end = rf_usage_end_of(arena, view->catalog, &link->spec, name);
    if (!end.written || end.fault)
        return NULL;
    const char *recorded = rf_recorded_end(arena, link->usage, &end, name);
    const rf_resource *found = existing(view, end.key ? end.key : recorded);
    // A Usage drops its record in the last step but one of its deletion.
    bool has_ended = link->usage->deleting && !link->usage->objects && link->usage->has_left_object;
    if (rf_eq(name, RF_USER))
        link->user_has_gone = !found && (recorded || has_ended);
    // Only a composed Usage that stays looks for another user, as its composite may make one.
    bool is_spent = link->user_has_gone && (!link->is_composed || link->usage->deleting);
    if (!found && !end.key && !is_spent)
        found = first_match(arena, view, &end.query, link);
    return found == link->used ? NULL : found;
}

rf_usage_link rf_read_usage(rf_arena *arena, const rf_view *view, const rf_resource *usage) {
    rf_usage_link link = {.usage = usage,
                          .spec = rf_spec_in_force(arena, view->state, view->catalog, usage)};
    link.is_composed = rf_parent_key(arena, view->catalog, link.spec.manifest) != NULL;
    link.used = resolve_end(arena, view, &link, RF_USED);
    if (!link.used) {
        link.used = existing(view, rf_last_used(arena, usage));
        link.keeps_former = link.used != NULL;
    }
    link.user = resolve_end(arena, view, &link, RF_USER);
    return link;
}

static void insert_in_order(rf_arena *arena, rf_usage_link **list, rf_usage_link link) {
    while (*list && strcmp((*list)->usage->key, link.usage->key) < 0)
        list = &(*list)->next;
    link.next = *list;
    if (!*list || (*list)->usage != link.usage)
        *list = rf_memdup(arena, &link, sizeof link);
}

const rf_usage_link *rf_usages_with(rf_arena *arena, const rf_view *view,
                                    const rf_resource *resource, const char *end) {
    const char *key = resource->key, *slash = strrchr(key, '/');
    const char *sets[] = {key, rf_strndup(arena, key, slash ? (size_t)(slash + 1 - key) : 0)};
    rf_usage_link *found = NULL;
    for (size_t i = 0; i < RF_COUNT(sets); i++) {
        size_t count = 0;
        const rf_resource **usages = rf_graph_usages(view->graph, arena, sets[i], &count);
        for (size_t j = 0; j < count; j++) {
            rf_usage_link link = rf_read_usage(arena, view, usages[j]);
            if ((rf_eq(end, RF_USED) ? link.used : link.user) == resource)
                insert_in_order(arena, &found, link);
        }
    }
    return found;
}
