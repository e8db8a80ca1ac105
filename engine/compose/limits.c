// Limits what one claim may cost: how many resources it has, and how often it is rendered.
#include "engine/compose/composer.h"

#include "engine/spec/lineage.h"

#include <string.h>

enum { FEW_CHILDREN = 8 };
#define QUIET RF_SECOND

static size_t capped(size_t count) {
    return count > RF_MOST_RESOURCES ? RF_MOST_RESOURCES + 1 : count;
}

static size_t size_of_rendering(const rf_composer *c, const rf_rendering *rendering,
                                rf_value *sizes, int depth);

// Estimates how many resources a nested composite will have. `sizes` caches the answer for each
// Composition, which is rendered only for the first composite that uses it. A Composition that is
// nested in itself counts as empty here, and is held for that elsewhere.
static size_t size_below(const rf_composer *c, const rf_child *child, rf_value *sizes, int depth) {
    const rf_manifest *manifest = &child->manifest;
    if (child->incomplete || !manifest->kind->definition || depth == RF_MOST_ANCESTORS)
        return 0;
    const rf_resource *made = depth ? NULL : rf_resource_of(c, child);
    const char *in_use = made ? rf_composition_in_use(made) : NULL;
    const rf_kind *kind = manifest->kind->definition->composite;
    const rf_value *choices = rf_get(sizes, kind->id);
    choices = choices ? choices : rf_compositions_for(c, kind, NULL);
    rf_set(c->arena, sizes, kind->id, choices);
    rf_error err;
    rf_parent parent = {c->view->catalog,
                        kind,
                        manifest->key,
                        manifest->value,
                        .composition = rf_choose_composition(c->arena, kind, manifest->value,
                                                             choices, in_use, &err),
                        .leaving = true};
    if (!parent.composition)
        return 0;
    const char *key =
        rf_format(c->arena, "/%s", rf_str(rf_at(parent.composition, "metadata.name")));
    if (rf_get(sizes, key))
        return (size_t)rf_num(rf_get(sizes, key));
    rf_set(c->arena, sizes, key, rf_number(c->arena, 0));
    rf_rendering rendering;
    size_t size = rf_render(c->arena, &parent, &rendering, &err)
                      ? size_of_rendering(c, &rendering, sizes, depth + 1)
                      : 0;
    rf_set(c->arena, sizes, key, rf_number(c->arena, (double)size));
    return size;
}

static size_t size_of_rendering(const rf_composer *c, const rf_rendering *rendering,
                                rf_value *sizes, int depth) {
    size_t size = 0;
    RF_EACH_CHILD(child, rendering)
        size = capped(size + 1 + size_below(c, child, sizes, depth));
    return size;
}

typedef struct {
    const rf_composer *c;
    size_t own; // how many resources the composite will have below it
    size_t count;
    int depth;
} family_size;

// Counts a resource and all the resources below it. Other composites that use the same Composition
// are about to grow too, so each is counted as having at least `own` resources below it.
static bool add_to_size(void *context, const rf_resource *resource) {
    family_size *total = context;
    const rf_composer *c = total->c;
    const rf_kind *kind = rf_kind_of_key(c->view->catalog, resource->key);
    family_size below = {c, total->own, .depth = total->depth + 1};
    if (kind && kind->definition && below.depth <= RF_MOST_ANCESTORS) {
        rf_graph_children(c->view->graph, resource, add_to_size, &below);
        if (rf_eq(rf_composition_in_use(resource), strchr(c->composition->key, '/') + 1) &&
            below.count < total->own)
            below.count = total->own;
    }
    total->count = capped(total->count + 1 + below.count);
    return total->count <= RF_MOST_RESOURCES;
}

bool rf_check_size(rf_composer *c) {
    bool grows = false;
    RF_EACH_CHILD(child, &c->rendering)
        grows |= !child->observed;
    if (!grows || !c->composition)
        return true;
    const rf_resource *top = c->resource, *above;
    for (int i = 0; i < RF_MOST_ANCESTORS && (above = rf_parent_of(c->arena, c->view, top)); i++)
        top = above;
    family_size total = {c, .own = size_of_rendering(c, &c->rendering, rf_object(c->arena), 0)};
    return add_to_size(&total, top) ||
           rf_compose_hold(c, c->composition->key, true, RF_CAUSE_TOO_LARGE,
                           "with %s, %s would have more than %d resources; compose fewer, or split "
                           "them among several claims",
                           rf_compose_label(c, c->composition->key), rf_compose_label(c, top->key),
                           RF_MOST_RESOURCES);
}

static int64_t later(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static int64_t last_active(const rf_resource *child) {
    int64_t time = later(child->requested_time, child->ready_changed);
    time = later(time, child->objects ? child->objects->written : 0);
    return later(time, child->hold ? child->hold->time : 0);
}

typedef struct {
    int64_t now;
    int64_t since; // the last request for the composite or a definition that it uses
    size_t under_way;
    int64_t quiet_at; // when the children count as quiet; 0 if none was active lately
} activity;

// Returns false, which ends the walk, once enough children are busy to defer the decision.
static bool tally_activity(void *context, const rf_resource *child) {
    activity *seen = context;
    int64_t active_at = last_active(child);
    seen->under_way += !rf_is_at_rest(child) && child->requested_time > seen->since;
    if (active_at > seen->now - QUIET && active_at < seen->now + QUIET)
        seen->quiet_at = active_at + QUIET;
    return seen->under_way <= FEW_CHILDREN || !seen->quiet_at;
}

// The cost of a rendering and a status grows with the number of children. Making them after every
// step of every child would therefore be quadratic.
bool rf_defer_while_children_work(rf_composer *c) {
    const rf_object_state *object = rf_current(c->resource);
    activity seen = {c->view->now, .since = c->resource->requested_time};
    for (size_t i = 0; object && i < object->uses.count; i++) {
        const rf_resource *used = rf_resource_find(c->view->state, object->uses.items[i].resource);
        seen.since = later(seen.since, used ? used->requested_time : 0);
    }
    if (rf_graph_children(c->view->graph, c->resource, tally_activity, &seen))
        return false;
    c->step.phase = RF_PHASE_BUSY;
    c->step.wake = seen.quiet_at;
    return true;
}
