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

int64_t rf_last_edit_with_sources(const rf_view *view, const rf_resource *resource) {
    if (resource->deleting)
        return RF_NONE;
    RF_SCRATCH(scratch);
    walk w = {view->state, .list = {.arena = &scratch}};
    add(&w, resource->key);
    int64_t last = RF_NONE;
    bool has_sources = false;
    const rf_resource *each;
    for (size_t i = 0; (each = item(&w, i)); i++) {
        last = each->source > last ? each->source : last;
        add_recorded_sources(&w, each);
        has_sources |= add_wanted_sources(&w, view, each) || i > 0;
    }
    rf_map_free(&w.listed);
    return has_sources ? last : RF_NONE;
}

const rf_value *rf_all_sources(rf_arena *arena, const rf_view *view, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    rf_value *keys = rf_list(arena);
    walk w = {view->state, .list = {.arena = &scratch}};
    add(&w, resource->key);
    const rf_resource *each;
    for (size_t i = 0; !resource->deleting && (each = item(&w, i)); i++) {
        if (i)
            rf_push(arena, keys, rf_string(arena, each->key));
        add_recorded_sources(&w, each);
        (void)add_wanted_sources(&w, view, each);
    }
    rf_map_free(&w.listed);
    return keys;
}

bool rf_has_unreviewed_source(const rf_view *view, const rf_resource *resource) {
    const rf_state *state = view->state;
    if (!state->teams.count || resource->deleting)
        return false;
    RF_SCRATCH(scratch);
    walk w = {state, .list = {.arena = &scratch}};
    add(&w, resource->key);
    const rf_resource *each;
    for (size_t i = 0; (each = item(&w, i)); i++) {
        if (each->source > resource->source && rf_team_needs_review(state, each->team))
            break;
        add_recorded_sources(&w, each);
        (void)add_wanted_sources(&w, view, each);
    }
    rf_map_free(&w.listed);
    return each != NULL;
}
