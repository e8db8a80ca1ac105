// Says when a source's values are ready to be used, and finds cycles of references, where they
// never will be.
#include "engine/resolve/resolver.h"

enum { DEEPEST_CHAIN = 64, DEEPEST_NESTING = 4 };

bool rf_is_stalled(const rf_resource *resource) {
    return (resource->hold && resource->hold->offset > resource->requested) ||
           (resource->failure && resource->failure->offset > resource->requested);
}

bool rf_is_busy(const rf_resource *resource) {
    return rf_exists(resource) && !resource->deleting && !resource->settled &&
           !rf_is_stalled(resource);
}

static rf_resolution resolve_other(const rf_resolver *outer, const rf_resource *resource,
                                   bool shallow) {
    const rf_kind *kind = rf_kind_of_key(outer->view->catalog, resource->key);
    if (!kind || !rf_exists(resource))
        return (rf_resolution){0};
    rf_spec spec = rf_spec_read(outer->arena, kind, resource->manifest);
    rf_resolver inner = {.arena = outer->arena,
                         .view = outer->view,
                         .resource = resource,
                         .spec = &spec,
                         .outer = outer,
                         .shallow = shallow};
    return rf_resolver_run(&inner);
}

// A cheap test, from recorded uses alone, of whether anything upstream is changing.
static bool may_be_behind(const rf_state *state, const rf_resource *resource, int depth) {
    const rf_object_state *object = rf_current(resource);
    for (size_t i = 0; object && depth < DEEPEST_NESTING && i < object->uses.count; i++) {
        const rf_use *use = &object->uses.items[i];
        const rf_resource *source = rf_resource_find(state, use->resource);
        if (!rf_exists(source) || source->deleting)
            continue;
        const rf_object_state *now = rf_current(source);
        if (rf_is_busy(source) || (now ? now->serial : RF_NONE) != use->object ||
            (use->bond != RF_FLOWS && may_be_behind(state, source, depth + 1)))
            return true;
    }
    return false;
}

// A source that looks settled may be about to follow a change of its own sources. Using its old
// values would cost a write that is then undone, or that the cloud refuses. Returns whether the
// source is behind in that way.
static bool await_if_behind(rf_resolver *r, const rf_resource *source) {
    int nesting = 0;
    for (const rf_resolver *each = r; each; each = each->outer)
        if (each->resource == source || ++nesting > DEEPEST_NESTING)
            return false;
    if (r->shallow || source->deleting || rf_is_stalled(source) ||
        !may_be_behind(r->view->state, source, 0))
        return false;
    rf_resolution theirs = resolve_other(r, source, false);
    const rf_uses *recorded = &rf_current(source)->uses;
    if (theirs.waiting ? !theirs.only_busy : rf_uses_within(&theirs.uses, recorded))
        return false;
    // The source may only seem behind because this process lags in the partitions of the source's
    // own sources. Then no event of the source will wake this resource, so await those too.
    RF_EACH(key, theirs.awaits)
        rf_push(r->arena, r->awaits, key->value);
    RF_EACH(key, theirs.sources)
        rf_push(r->arena, r->awaits, key->value);
    for (size_t i = 0; i < recorded->count; i++)
        rf_push(r->arena, r->awaits, rf_string(r->arena, recorded->items[i].resource));
    return true;
}

bool rf_source_is_ready(rf_resolver *r, const char *path, const rf_resource *source) {
    rf_push(r->arena, r->sources, rf_string(r->arena, source->key));
    const rf_object_state *object = rf_current(source);
    bool usable = object && object->settled && object->observation.presence != RF_ABSENT;
    bool busy = rf_is_busy(source) || (usable && await_if_behind(r, source));
    if (usable && !busy)
        return true;
    // A source with only a retiring object may be unable to make a new one until this resource has
    // stopped using the old one. That wait isn't short, so it must be recorded.
    busy &= object || !source->objects || source->objects->standing != RF_RETIRING;
    rf_resolver_wait(r, RF_CAUSE_SOURCE_NOT_READY, source->key, busy, "%s: %s is not ready", path,
                     rf_resolver_label(r, source->key));
    return false;
}

typedef struct {
    const rf_resolver *origin;
    rf_map seen;
} search;

// A path of references from these sources back to the origin, as "B/b -> A/a"; or NULL.
static const char *path_back(search *s, const rf_value *sources, int depth) {
    const rf_resolver *origin = s->origin;
    RF_EACH(key, sources) {
        rf_resource *source = rf_resource_find(origin->view->state, rf_str(key->value));
        if (source == origin->resource)
            return rf_resolver_label(origin, source->key);
        if (depth == DEEPEST_CHAIN || source->deleting || rf_map_get(&s->seen, source->key))
            continue;
        rf_map_put(&s->seen, source->key, source);
        const char *rest = path_back(s, resolve_other(origin, source, true).sources, depth + 1);
        if (rest)
            return rf_format(origin->arena, "%s -> %s", rf_resolver_label(origin, source->key),
                             rest);
    }
    return NULL;
}

const char *rf_find_cycle(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                          const rf_value *sources) {
    if (!rf_count(sources) || rf_graph_dependents(view->graph, resource, rf_stop_at_any, NULL))
        return NULL;
    const rf_resolver origin = {.arena = arena, .view = view, .resource = resource};
    search s = {.origin = &origin};
    const char *way = path_back(&s, sources, 0);
    rf_map_free(&s.seen);
    return way ? rf_format(arena, "%s -> %s", rf_resolver_label(&origin, resource->key), way)
               : NULL;
}
