#include "engine/harm/sources.h"

#include "engine/resolve/resolve.h"
#include "engine/spec/policy.h"
#include "engine/spec/team.h"

// A list of resources, each once, to which a walk adds as it goes.
typedef struct {
    const rf_state *state;
    rf_buf list;
    rf_map listed;
} walk;

static const rf_resource *item(const walk *w, size_t index) {
    const rf_resource **items = (void *)w->list.data;
    return index < w->listed.count ? items[index] : NULL;
}

static void add(walk *w, const char *key) {
    rf_resource *resource = rf_resource_find(w->state, key);
    if (resource && !rf_map_put(&w->listed, resource->key, resource))
        rf_buf_add(&w->list, (const void *)&resource, sizeof(rf_resource *));
}

static void add_uses(walk *w, const rf_uses *uses) {
    for (size_t i = 0; i < uses->count; i++)
        add(w, uses->items[i].resource);
}

static void add_recorded_sources(walk *w, const rf_resource *resource) {
    if (rf_current(resource))
        add_uses(w, &rf_current(resource)->uses);
}

// Returns whether the resource has flows, whose selectors may match nothing yet.
static bool add_wanted_sources(walk *w, const rf_view *view, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    const rf_kind *kind = rf_kind_of_key(view->catalog, resource->key);
    if (!kind || kind->local || !rf_exists(resource) || resource->deleting)
        return false;
    rf_spec spec = rf_spec_in_force(&scratch, view->state, view->catalog, resource);
    rf_resolution wanted = rf_resolve(&scratch, view, resource, &spec);
    add_uses(w, &wanted.uses);
    RF_EACH(key, wanted.sources)
        add(w, rf_str(key->value));
    return rf_count(spec.flows) > 0;
}

// The resource itself, and then its direct and indirect sources, old and new.
typedef struct {
    const rf_resource *const *items;
    size_t count;
    bool has_flows;
} source_list;

static source_list with_sources(rf_arena *arena, const rf_view *view, const rf_resource *resource) {
    if (resource->deleting)
        return (source_list){0};
    walk w = {view->state, .list = {.arena = arena}};
    add(&w, resource->key);
    source_list all = {0};
    for (const rf_resource *each; (each = item(&w, all.count)); all.count++) {
        add_recorded_sources(&w, each);
        all.has_flows |= add_wanted_sources(&w, view, each);
    }
    rf_map_free(&w.listed);
    all.items = (void *)w.list.data;
    return all;
}

int64_t rf_last_edit_with_sources(const rf_view *view, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    source_list all = with_sources(&scratch, view, resource);
    int64_t last = RF_NONE;
    for (size_t i = 0; i < all.count; i++)
        last = all.items[i]->source > last ? all.items[i]->source : last;
    return all.count > 1 || all.has_flows ? last : RF_NONE;
}

const rf_value *rf_all_sources(rf_arena *arena, const rf_view *view, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    source_list all = with_sources(&scratch, view, resource);
    rf_value *keys = rf_list(arena);
    for (size_t i = 1; i < all.count; i++)
        rf_push(arena, keys, rf_string(arena, all.items[i]->key));
    return keys;
}

bool rf_has_unreviewed_source(const rf_view *view, const rf_resource *resource) {
    if (!view->state->teams.count)
        return false;
    RF_SCRATCH(scratch);
    source_list all = with_sources(&scratch, view, resource);
    for (size_t i = 1; i < all.count; i++)
        if (all.items[i]->source > resource->source &&
            rf_team_needs_review(view->state, all.items[i]->team))
            return true;
    return false;
}
