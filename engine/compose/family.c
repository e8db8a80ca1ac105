// Finds a composite's children and its Composition in the state, and renders them.
#include "engine/compose/composer.h"

#include "engine/harm/reviewed.h"
#include "engine/pipeline/resolved_status.h"
#include "engine/resolve/connection.h"
#include "engine/spec/lineage.h"

#include <stdlib.h>
#include <string.h>

#define ENTRY_NAME "metadata.annotations[" RF_TEMPLATE_NAME "]"

// The value for rf_parent.life, which is recorded with the composite's first status. A composite
// that was created by release 0.1 has no recorded value and never gets one, so that its children
// keep their names.
static const char *life_of(const rf_composer *c) {
    const rf_resource *resource = c->resource;
    const rf_object_state *object = rf_current(resource);
    if (object)
        return rf_get_str(rf_json_read(c->arena, object->inputs), "life");
    // A reviewed plan must show the names that the children will get, so its own name seeds them.
    const rf_value *step = NULL;
    const rf_resource *plan = rf_plan_of(c->arena, c->view->state, resource, &step);
    if (c->view->plan)
        return c->view->plan;
    if (plan && rf_eq(plan->request_id, resource->request_id) && !rf_get(step, RF_STEP_OBJECT))
        return plan->key + strlen(RF_PLAN_ID "/");
    return rf_format(c->arena, "%s %s", rf_log_id(c->view->state),
                     rf_uid_text(c->arena, resource->partition, resource->uid));
}

void rf_gather_family(rf_composer *c) {
    rf_arena *arena = c->arena;
    const rf_object_state *object = rf_current(c->resource);
    size_t count = 0;
    const rf_resource **children = rf_children_of(arena, c->view, c->resource, &count);
    c->observed = RF_NEW(arena, rf_observed, count + 1);
    c->members = RF_NEW(arena, rf_family_member, count + 1);
    for (size_t i = 0; i < count; i++) {
        const rf_resource *child = children[i];
        const rf_kind *kind = rf_kind_of_key(c->view->catalog, child->key);
        const rf_value *manifest = rf_json_read(arena, rf_newest_manifest(child));
        c->members[i] = (rf_family_member){child, .manifest = manifest};
        const rf_value *shown = rf_resolved_status(arena, c->view->catalog, child);
        if (child->deleting) // the child's entry may have been renamed during the deletion
            shown = rf_with(arena, shown, ENTRY_NAME, rf_at(manifest, ENTRY_NAME));
        c->observed[i] =
            (rf_observed){child->key, manifest, shown, rf_connection_data(arena, kind, child)};
        rf_compose_await(c, child->key);
    }
    c->parent =
        (rf_parent){c->view->catalog,
                    c->parent.kind,
                    c->resource->key,
                    c->spec.manifest,
                    .status = object ? rf_json_read(arena, object->observation.fields) : NULL,
                    .observed = c->observed,
                    .observed_count = count,
                    .leaving = c->resource->deleting,
                    .life = life_of(c),
                    .generation = c->resource->generation,
                    .created = c->resource->created,
                    .ready = object && object->observation.presence == RF_READY};
    c->cleared = c->parent.kind->claim ? 0 : (int64_t)rf_num(rf_get(c->parent.status, RF_CLEARED));
}

const char *rf_composition_in_use(const rf_resource *resource) {
    const rf_object_state *object = rf_current(resource);
    for (size_t i = 0; object && i < object->uses.count; i++)
        if (rf_starts(object->uses.items[i].resource, RF_COMPOSITION_ID "/"))
            return strchr(object->uses.items[i].resource, '/') + 1;
    return NULL;
}

const rf_value *rf_compositions_for(const rf_composer *c, const rf_kind *kind, const char *in_use) {
    rf_query query = {.scope = rf_compositions_set(c->arena, kind->id)};
    size_t count = 0;
    const rf_resource **all = rf_graph_select(c->view->graph, c->arena, &query, &count);
    rf_value *manifests = rf_list(c->arena);
    for (size_t i = 0; i < count; i++)
        if (!all[i]->deleting || rf_eq(strchr(all[i]->key, '/') + 1, in_use))
            rf_push(c->arena, manifests, rf_json_read(c->arena, all[i]->manifest));
    return manifests;
}

static bool choose(rf_composer *c) {
    const char *in_use = rf_composition_in_use(c->resource);
    const rf_value *manifests = rf_compositions_for(c, c->parent.kind, in_use);
    rf_error err;
    c->parent.composition = rf_choose_composition(c->arena, c->parent.kind, c->parent.manifest,
                                                  manifests, in_use, &err);
    // If no Composition fits a composite that is being deleted, ignore its manifest and choose
    // again: the Composition in use still sets the children's policies.
    if (!c->parent.composition && c->resource->deleting)
        c->parent.composition =
            rf_choose_composition(c->arena, c->parent.kind, NULL, manifests, in_use, &err);
    if (!c->parent.composition)
        return rf_compose_hold(c, RF_COMPOSITION_ID "/", true, RF_CAUSE_SOURCE_MISSING, "%s",
                               err.text);
    const char *name = rf_str(rf_at(c->parent.composition, "metadata.name"));
    c->composition =
        rf_resource_find(c->view->state, rf_format(c->arena, RF_COMPOSITION_ID "/%s", name));
    return rf_choose_revision(c);
}

// Whether a parent uses the same Composition, or there are too many parents. A Composition that is
// nested in itself would make composites without end.
static bool is_nested_in_itself(const rf_composer *c) {
    const rf_value *manifest = c->parent.manifest;
    for (int depth = 0; depth < RF_DEEPEST_NESTING; depth++) {
        const char *key = rf_parent_key(c->arena, c->view->catalog, manifest);
        const rf_resource *above = key ? rf_resource_find(c->view->state, key) : NULL;
        if (!above || !rf_exists(above))
            return false;
        if (rf_eq(rf_composition_in_use(above), strchr(c->composition->key, '/') + 1))
            return true;
        manifest = rf_json_read(c->arena, above->manifest);
    }
    return true;
}

static void take_rendering(rf_composer *c, const rf_rendering *rendering) {
    rf_value *index_by_name = rf_object(c->arena);
    c->rendering = *rendering;
    RF_EACH_CHILD(child, rendering) {
        rf_add_unsorted(c->arena, index_by_name, child->name,
                        rf_number(c->arena, (double)(child - rendering->children)));
        if (child->observed)
            rf_member_of(c, child)->wanted = child;
    }
    rf_sort_keys(index_by_name);
    c->index_by_name = index_by_name;
    rf_note_policy_patches(c);
}

bool rf_choose_definitions(rf_composer *c) {
    const rf_kind *kind = c->parent.kind;
    const char *xrd = kind->definition->key;
    if (rf_kind_is_gone(kind))
        return rf_compose_hold(c, xrd, true, RF_CAUSE_SOURCE_MISSING, "%s doesn't exist; apply it",
                               rf_compose_label(c, xrd));
    if (!kind->claim && !choose(c))
        return false;
    const char *source = kind->claim ? xrd : c->composition->key;
    if (!kind->claim && is_nested_in_itself(c))
        return rf_compose_hold(c, source, true, RF_CAUSE_RENDER_FAILED,
                               "%s is nested in itself, or more than %d deep; correct it",
                               rf_compose_label(c, source), RF_DEEPEST_NESTING);
    const char *definitions = rf_format(c->arena, "%s %s", c->parent.kind->definition->manifest,
                                        c->followed ? c->followed->manifest : "");
    c->revision = rf_format(c->arena, "%.16s", rf_sha256_hex(c->arena, rf_bytes_of(definitions)));
    return true;
}

static bool render(rf_composer *c, rf_rendering *out, rf_error *err) {
    return c->answer ? rf_render_answer(c->arena, &c->parent, c->answer, out, err)
                     : rf_render(c->arena, &c->parent, out, err);
}

bool rf_render_family(rf_composer *c) {
    if (!rf_choose_definitions(c))
        return false;
    // The uses are recorded first, so that an edit of the Composition wakes a composite that its
    // functions hold.
    if (rf_is_journalled(c) &&
        !((c->resource->deleting || rf_ensure_uses_recorded(c)) && rf_obtain_answer(c)))
        return false;
    const char *source = c->composition ? c->composition->key : c->parent.kind->definition->key;
    rf_rendering rendering;
    rf_error err;
    if (!render(c, &rendering, &err) ||
        (rf_follow_renames(c, &rendering) && !render(c, &rendering, &err)))
        return rf_compose_hold(c, source, true, RF_CAUSE_RENDER_FAILED, "%s: %s",
                               rf_compose_label(c, source), err.text);
    take_rendering(c, &rendering);
    return true;
}

rf_family_member *rf_member_of(const rf_composer *c, const rf_child *child) {
    return child->observed ? &c->members[child->observed - c->observed] : NULL;
}

static int by_key(const void *key, const void *member) {
    return strcmp(key, ((const rf_family_member *)member)->resource->key);
}

rf_family_member *rf_member_named(const rf_composer *c, const char *key) {
    return key ? bsearch(key, c->members, c->parent.observed_count, sizeof *c->members, by_key)
               : NULL;
}

const rf_resource *rf_resource_of(const rf_composer *c, const rf_child *child) {
    return child->observed ? rf_member_of(c, child)->resource : NULL;
}

const rf_child *rf_child_named(const rf_composer *c, const char *name) {
    return &c->rendering.children[(size_t)rf_num(rf_get(c->index_by_name, name))];
}
