// Chooses the parents to check for additions, and runs a survey of them.
#include "engine/discovering/additions.h"

#include "engine/discovering/discovering.h"
#include "engine/query/tree.h"
#include "engine/spec/label.h"

typedef struct {
    rf_arena *arena;
    const rf_state *state;
    const rf_catalog *catalog;
    const rf_value *checked; // the parents from before a dry run, or NULL
    rf_value *parents;
} choice;

// An object that a dry run has created exists only in its model of the cloud.
static bool is_made_up(const choice *c, const char *key, const rf_object_state *object) {
    return c->checked && object->origin == RF_BY_CREATION &&
           !rf_eq(rf_get_str(c->checked, key), object->identity.id);
}

static void consider(choice *c, const rf_resource *resource) {
    const rf_kind *kind = rf_kind_of_key(c->catalog, resource->key);
    const rf_object_state *object = rf_current(resource);
    if (kind && rf_get(kind->discovery, "additions") && object &&
        object->origin != RF_BY_WATCHING && object->observation.presence != RF_ABSENT &&
        !is_made_up(c, resource->key, object))
        rf_add_unsorted(c->arena, c->parents, rf_strdup(c->arena, resource->key),
                        rf_string(c->arena, rf_strdup(c->arena, object->identity.id)));
}

static void consider_tree(choice *c, const rf_tree *tree, rf_map *seen) {
    if (!rf_map_put(seen, tree->resource->key, (void *)tree))
        consider(c, tree->resource);
    for (size_t i = 0; i < tree->child_count; i++)
        consider_tree(c, &tree->children[i], seen);
}

static const rf_value *parents_among(choice c, const rf_value *keys) {
    RF_SCRATCH(scratch);
    const rf_resource **composites = RF_NEW(&scratch, const rf_resource *, rf_count(keys) + 1);
    size_t count = 0;
    rf_map seen = {0};
    c.parents = rf_object(c.arena);
    RF_EACH(key, keys) {
        const rf_resource *resource = rf_resource_find(c.state, rf_str(key->value));
        const rf_kind *kind = rf_exists(resource) ? rf_kind_of_key(c.catalog, resource->key) : NULL;
        if (kind && kind->definition)
            composites[count++] = resource;
        else if (kind && !rf_map_put(&seen, resource->key, (void *)resource))
            consider(&c, resource);
    }
    const rf_tree *trees =
        count ? rf_trees_of(&scratch, c.catalog, c.state, composites, count) : NULL;
    for (size_t i = 0; i < count; i++)
        consider_tree(&c, &trees[i], &seen);
    rf_map_free(&seen);
    (void)rf_sort_keys(c.parents);
    return c.parents;
}

static rf_additions survey_parents(rf_arena *arena, const rf_state *state, const rf_value *parents,
                                   const rf_runtime_options *options) {
    rf_additions additions = {.parents = parents};
    if (!rf_count(parents))
        return additions;
    RF_SCRATCH(scratch);
    rf_value *keys = rf_list(&scratch);
    RF_EACH(parent, parents)
        rf_push(&scratch, keys, rf_string(&scratch, parent->key));
    rf_survey_terms terms = {.catalog = options->catalog, .state = state, .parents = keys};
    rf_error err;
    rf_survey *survey = rf_survey_new(&scratch, &terms, &err);
    if (survey && rf_survey_run(survey, options, &err)) {
        rf_findings findings = rf_survey_finish(survey);
        additions.found = rf_json_read(arena, rf_json(arena, findings.additions));
        additions.failures = rf_json_read(arena, rf_json(arena, findings.failures));
    } else {
        additions.failures =
            rf_with(arena, NULL, "[0]", rf_string(arena, rf_strdup(arena, err.text)));
    }
    if (survey)
        rf_survey_free(survey);
    return additions;
}

rf_additions rf_find_additions(rf_arena *arena, const rf_state *state, const rf_value *keys,
                               const rf_runtime_options *options) {
    choice c = {arena, state, .catalog = options->catalog};
    return survey_parents(arena, state, parents_among(c, keys), options);
}

static const rf_value *in_both(rf_arena *arena, const rf_value *first, const rf_value *second) {
    rf_value *both = rf_list(arena);
    RF_EACH(words, first)
        if (rf_has_str(second, rf_str(words->value)))
            rf_push(arena, both, words->value);
    return rf_count(both) ? both : NULL;
}

// What the dry run deleted has no resource afterwards and still exists, so for a parent that was
// checked before, only what both surveys found counts.
rf_additions rf_additions_after_adoption(rf_arena *arena, const rf_state *planned,
                                         const rf_value *keys, const rf_runtime_options *options,
                                         rf_additions before) {
    choice c = {arena, planned, options->catalog, .checked = before.parents};
    rf_additions after = survey_parents(arena, planned, parents_among(c, keys), options);
    rf_value *found = rf_edit(arena, before.found);
    RF_EACH(parent, after.parents) {
        const rf_value *now = rf_get(after.found, parent->key);
        bool was_checked = rf_equal(rf_get(before.parents, parent->key), parent->value);
        rf_set(arena, found, parent->key,
               was_checked ? in_both(arena, rf_get(before.found, parent->key), now) : now);
    }
    after.found = found;
    after.failures = rf_count(after.failures) ? after.failures : before.failures;
    return after;
}

const rf_value *rf_with_additions(rf_arena *arena, const rf_value *report, const rf_state *state,
                                  const rf_catalog *catalog, rf_additions additions) {
    rf_value *entries = rf_list(arena), *notes = rf_edit(arena, rf_get(report, "notes"));
    RF_EACH(parent, additions.found) {
        rf_value *entry = rf_object(arena);
        rf_set_str(arena, entry, "key", parent->key);
        rf_set_str(arena, entry, "resource", rf_distinct_label(arena, catalog, state, parent->key));
        rf_set(arena, entry, "added", parent->value);
        rf_push(arena, entries, entry);
    }
    RF_EACH(line, additions.failures)
        rf_push(
            arena, notes,
            rf_string(arena, rf_format(arena, "what was added outside refold may be missing: %s",
                                       rf_str(line->value))));
    rf_value *whole = rf_edit(arena, report);
    rf_set(arena, whole, "additions", entries);
    rf_set(arena, whole, "notes", notes);
    return whole;
}
