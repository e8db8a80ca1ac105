// Renders claims and composites recursively, from manifests alone.
#include "engine/plan/render_offline.h"

#include "engine/builtin/builtin.h"
#include "engine/patch/templates.h"
#include "engine/pipeline/calls.h"
#include "engine/pipeline/sources.h"
#include "engine/spec/lineage.h"

typedef struct {
    const rf_manifests *set;
    const rf_offline_calls *calls;
    rf_resource_source given, source; // the set's manifests; the same, with select_given's warning
    rf_offline_rendering *result;
    size_t before; // how many of the result's resources came from earlier manifests in the set
} renderer;

static void warn(const renderer *r, const char *label, const char *text) {
    rf_arena *arena = r->set->arena;
    rf_push(arena, r->result->warnings, rf_string(arena, rf_format(arena, "%s: %s", label, text)));
}

static const rf_value *compositions_for(const renderer *r, const rf_kind *kind) {
    rf_arena *arena = r->set->arena;
    rf_value *by_key = rf_object(arena), *list = rf_list(arena);
    for (const rf_manifest *each = r->set->manifests; each < r->set->manifests + r->set->count;
         each++)
        if (rf_eq(each->kind->id, RF_COMPOSITION_ID) &&
            rf_eq(rf_type_id(arena, rf_at(each->value, "spec.compositeTypeRef")), kind->id))
            rf_set(arena, by_key, each->key, each->value);
    RF_EACH(each, by_key)
        rf_push(arena, list, each->value);
    return list;
}

static bool has_known_kind(const rf_catalog *catalog, const rf_value *manifest) {
    return rf_kind_of_manifest(catalog, rf_get_str(manifest, "apiVersion"),
                               rf_get_str(manifest, "kind")) != NULL;
}

// What a step misses may well be in the log, which the step's own message would deny.
static const rf_value *select_given(void *context, rf_arena *arena, const rf_value *selector) {
    const renderer *r = context;
    const rf_value *found = r->given.select(r->given.context, arena, selector);
    if (rf_count(found) || !has_known_kind(r->set->catalog, selector))
        return found;
    const char *line = rf_format(r->set->arena,
                                 "the files have no %s that fits a step's requirement, and the log "
                                 "isn't read; if there is one, give it with -f",
                                 rf_get_str(selector, "kind"));
    if (!rf_has_str(r->result->warnings, line))
        rf_push(r->set->arena, r->result->warnings, rf_string(r->set->arena, line));
    return found;
}

// Only a run can give a child whose kind refold lacks.
static bool must_run(const rf_catalog *catalog, const rf_functions *functions,
                     const rf_value *composition) {
    RF_SCRATCH(scratch);
    rf_error unused; // the Composition has been validated
    RF_EACH(template, rf_templates_of(&scratch, composition, &unused))
        if (rf_get(template->value, "base") &&
            !has_known_kind(catalog, rf_get(template->value, "base")))
            return true;
    return !rf_renders_purely(composition) ||
           rf_count(rf_overridden_builtins(&scratch, functions, composition));
}

bool rf_has_pipeline_to_run(const rf_manifests *set, const rf_functions *functions) {
    for (const rf_manifest *each = set->manifests; each < set->manifests + set->count; each++)
        if (rf_eq(each->kind->id, RF_COMPOSITION_ID) &&
            must_run(set->catalog, functions, each->value))
            return true;
    return false;
}

// The answer is borrowed from the run. NULL on failure.
static const rf_value *run_to_end(const renderer *r, rf_run *run, rf_error *err) {
    const rf_offline_calls *calls = r->calls;
    const rf_function_reply *reply = NULL;
    rf_run_progress at;
    while (rf_run_drive(run, calls->functions, reply, r->source, calls->clock(), NULL, &at, err)) {
        if (!at.request)
            return at.answer;
        reply = calls->await(calls->functions, err);
        if (!reply)
            return NULL;
    }
    return NULL;
}

static bool render_children(const renderer *r, const rf_parent *parent, rf_rendering *out,
                            rf_error *err) {
    rf_arena *arena = r->set->arena;
    const rf_functions *functions = r->calls->functions;
    if (!parent->composition || !must_run(parent->catalog, functions, parent->composition))
        return rf_render(arena, parent, out, err);
    rf_run *run = rf_run_new(parent, NULL, r->calls->keys,
                             rf_overridden_builtins(arena, functions, parent->composition));
    const rf_value *answer = run_to_end(r, run, err);
    answer = answer ? rf_copy(arena, answer) : NULL;
    rf_run_free(run);
    return answer && rf_preview_answer(arena, parent, answer, out, err);
}

static const char *why_incomplete(const renderer *r, const rf_child *child) {
    bool known = has_known_kind(r->set->catalog, child->manifest.value);
    return rf_format(r->set->arena, "resource %s %s: %s", child->name,
                     known ? "is incomplete for now" : "can't be applied", child->incomplete);
}

static bool render(const renderer *r, const rf_manifest *manifest, int depth, rf_error *err) {
    rf_arena *arena = r->set->arena;
    const rf_kind *kind = manifest->kind;
    if (!kind->definition)
        return true;
    const char *label = rf_resource_label(arena, r->set->catalog, manifest->key);
    if (depth > RF_DEEPEST_NESTING)
        return rf_fail(err, RF_BAD_INPUT,
                       "%s: nested too deep, or in itself; correct its Composition", label);
    if (rf_count(r->result->resources) - r->before > RF_MOST_RESOURCES)
        return rf_fail(err, RF_BAD_INPUT,
                       "%s: the composites fan out to more than %d resources; make fewer at each "
                       "level",
                       label, RF_MOST_RESOURCES);
    rf_parent parent = {r->set->catalog, kind, manifest->key, .manifest = manifest->value};
    if (!kind->claim)
        parent.composition = rf_choose_composition(arena, kind, manifest->value,
                                                   compositions_for(r, kind), NULL, err);
    rf_rendering out;
    if ((!kind->claim && !parent.composition) || !render_children(r, &parent, &out, err))
        return rf_wrap(err, "%s", label);
    RF_EACH(line, out.warnings)
        warn(r, label, rf_str(line->value));
    for (const rf_child *child = out.children; child < out.children + out.count; child++) {
        rf_push(arena, r->result->resources, rf_redacted_value(arena, child->manifest.value));
        if (child->incomplete)
            warn(r, label, why_incomplete(r, child));
        else if (!render(r, &child->manifest, depth + 1, err))
            return false;
    }
    return true;
}

bool rf_render_offline(const rf_manifests *set, const rf_offline_calls *calls,
                       rf_offline_rendering *result, rf_error *err) {
    *result = (rf_offline_rendering){rf_list(set->arena), rf_list(set->arena)};
    rf_value *given = rf_list(set->arena);
    for (size_t i = 0; i < set->count; i++)
        rf_push(set->arena, given, set->manifests[i].value);
    renderer r = {set, calls, rf_source_of_list(given), .result = result};
    r.source = (rf_resource_source){select_given, &r};
    for (size_t i = 0; i < set->count; i++) {
        r.before = rf_count(result->resources);
        if (!render(&r, &set->manifests[i], 0, err))
            return false;
    }
    return true;
}
