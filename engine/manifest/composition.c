// Finds the mistakes in a Composition's resources that show without rendering a composite: kinds
// and fields that refold lacks, and settings that would have no effect.
#include "engine/manifest/checker.h"

#include "engine/builtin/builtin.h"
#include "engine/catalog/cluster_kinds.h"
#include "engine/patch/templates.h"
#include "engine/spec/lineage.h"
#include "refold/map.h"
#include "refold/suggest.h"

#include <string.h>

typedef struct {
    rf_checker *check;
    rf_arena *arena;
    const rf_kind *composite; // NULL while its XRD is unknown
    bool pure;                // see rf_renders_purely
    rf_map places;            // each resource's rf_place, by its name
} review;

// Whether the kind is one that refold lacks, and that `refold render` prints all the same.
static bool is_only_printed(const rf_manifests *set, const char *api_version, const char *kind) {
    return set->reading == RF_READ_TO_RENDER && api_version && kind &&
           !rf_kind_of_manifest(set->catalog, api_version, kind) &&
           !(set->defers && rf_may_be_defined(api_version));
}

static void check_base_kind(const review *r, const rf_place *base) {
    const rf_kind *kind = rf_checked_kind(r->check, base, RF_KIND_OF_BASE);
    rf_place at = rf_place_of(base, "kind");
    if (kind && !rf_kind_is_certain(r->check->set->catalog, kind))
        rf_warn(r->check, &at,
                "no XRD defines this kind, so it goes to the workers' cluster as a CRD's; if it is "
                "a composite, apply its CompositeResourceDefinition first");
}

static void locate_resources(review *r, const rf_place *holder) {
    rf_place *list = RF_NEW(r->arena, rf_place, 1);
    *list = rf_place_of(holder, "resources");
    bool lone = rf_node_is(list->node, RF_NODE_MAP);
    size_t index = 0;
    for (const rf_node *item = lone || !list->node ? list->node : list->node->first; item;
         item = lone ? NULL : item->next) {
        rf_place *here = RF_NEW(r->arena, rf_place, 1);
        *here = (rf_place){list, .index = index++, .node = item};
        rf_place base = rf_place_of(here, "base");
        const char *name = rf_node_text(rf_place_of(here, "name").node);
        if (name)
            rf_map_put(&r->places, name, here);
        rf_place kind = rf_place_of(&base, "kind");
        if (is_only_printed(r->check->set, rf_node_text(rf_place_of(&base, "apiVersion").node),
                            rf_node_text(kind.node)))
            rf_warn(r->check, &kind, "refold lacks this kind, so `apply` would refuse it");
        else if (base.node)
            check_base_kind(r, &base);
    }
}

static void report(const review *r, const rf_value *template, bool refuses, const char *text) {
    const char *name = rf_get_str(template, "name");
    const rf_place *at = rf_map_get(&r->places, name);
    text = rf_format(r->arena, "resource %s: %s", name, text);
    if (refuses)
        rf_problem(r->check, at, "%s", text);
    else
        rf_warn(r->check, at, text);
}

// Reports unknown and unsupported fields. `patch` is NULL when the base itself is checked. An
// optional patch to an unsupported field is only a warning: it does nothing until a composite gives
// the value, and then rendering fails.
static void review_fields(const review *r, const rf_value *template, const rf_value *patch,
                          const rf_value *manifest) {
    if (!rf_get(template, "base"))
        return; // a remote function chooses the kind
    if (is_only_printed(r->check->set, rf_get_str(manifest, "apiVersion"),
                        rf_get_str(manifest, "kind")))
        return;
    RF_SCRATCH(scratch);
    rf_stray_fields found = rf_stray_fields_of(&scratch, r->check->set->catalog, manifest);
    bool certain = !patch || rf_requires_source(patch);
    const char *prefix = patch ? "patch to " : "";
    RF_EACH(line, found.unknown)
        report(r, template, true, rf_format(&scratch, "%s%s", prefix, rf_str(line->value)));
    RF_EACH(line, found.unsupported)
        report(r, template, certain, rf_format(&scratch, "%s%s", prefix, rf_str(line->value)));
}

// A manifest of the base's kind that has only the field at `path`, to test whether the kind has
// that field.
static const rf_value *target_alone(rf_arena *arena, const rf_value *base, const char *path) {
    rf_buf first_items = {.arena = arena};
    for (const char *wildcard; (wildcard = strstr(path, "[*]")); path = wildcard + 3)
        rf_buf_format(&first_items, "%.*s[0]", (int)(wildcard - path), path);
    rf_buf_str(&first_items, path);
    rf_value *manifest =
        rf_edit(arena, rf_with(arena, rf_object(arena), first_items.data, rf_bool(true)));
    rf_set(arena, manifest, "apiVersion", rf_get(base, "apiVersion"));
    rf_set(arena, manifest, "kind", rf_get(base, "kind"));
    return manifest;
}

static bool may_have(rf_arena *arena, const rf_field *field, const char *path) {
    while (*path && field && field->type != RF_FIELD_ANY && !field->open) {
        rf_path_step step = rf_path_first(arena, path);
        if (field->type == RF_FIELD_LIST && !step.is_index) {
            field = field->element;
            continue;
        }
        if (field->type != RF_FIELD_OBJECT || !step.is_index)
            field = field->element ? field->element : rf_field_named(field, step.key);
        path = step.rest;
    }
    return field != NULL;
}

static bool is_in_some_version(const review *r, const char *path) {
    for (size_t i = 0; i < rf_count(r->composite->versions); i++)
        if (may_have(r->arena, &r->composite->bodies[i], path))
            return true;
    return false;
}

static bool is_under(rf_arena *arena, const char *path, const char *top) {
    return rf_eq(rf_path_first(arena, path).key, top);
}

// A source path that the XRD lacks is only a warning, since patch sets are often copied between
// Compositions for different composites.
static void review_patch(const review *r, const rf_value *template, const rf_value *patch) {
    const char *target = rf_patch_target(patch);
    if (rf_reads_resource(patch) && rf_involves_environment(patch))
        return;
    if (rf_writes_composite(patch) != is_under(r->arena, target, "status"))
        report(r, template, false,
               rf_format(r->arena, "patch to %s: is not kept; %s", target,
                         rf_writes_composite(patch)
                             ? "a composite keeps only what is patched into its status"
                             : "did you mean the type ToCompositeFieldPath?"));
    if (rf_writes_composite(patch))
        return;
    review_fields(r, template, patch, target_alone(r->arena, rf_get(template, "base"), target));
    RF_EACH(source, rf_involves_environment(patch) ? NULL : rf_patch_sources(r->arena, patch)) {
        const char *path = rf_str(source->value);
        if (r->composite && is_under(r->arena, path, "spec") && !is_in_some_version(r, path))
            report(r, template, false,
                   rf_format(r->arena, "patch to %s: never applies, as the XRD has no %s", target,
                             path));
    }
}

static void review_template(const review *r, const rf_value *template) {
    review_fields(r, template, NULL, rf_get(template, "base"));
    RF_EACH(patch, rf_get(template, "patches"))
        if (!rf_problems_full(r->check->set))
            review_patch(r, template, patch->value);
    const rf_field *spec =
        r->composite ? rf_field_named(&r->composite->for_provider, "spec") : NULL;
    if (spec && r->pure && !rf_field_named(spec, "writeConnectionSecretToRef") &&
        rf_count(rf_get(template, "connectionDetails")))
        report(r, template, false,
               "connectionDetails: no Secret gets these, as the XRD's scope is not LegacyCluster; "
               "compose a Secret");
}

static const rf_kind *composite_kind(rf_checker *check, const rf_place *spec, const rf_value *ref) {
    RF_SCRATCH(scratch);
    rf_place at = rf_place_of(spec, "compositeTypeRef");
    const rf_kind *kind = rf_kind_of_key(check->set->catalog, rf_type_id(&scratch, ref));
    if (!kind || rf_kind_is_gone(kind)) {
        if (check->set->defers)
            check->set->deferred++;
        else
            rf_warn(check, &at, "no XRD defines this kind so far, so nothing uses the Composition");
        return NULL;
    }
    if (kind->definition && !kind->claim)
        return kind;
    rf_problem(check, &at, "expected the kind of a composite, as in its XRD's spec.names");
    return NULL;
}

typedef struct {
    bool reads, writes;
} environment_use;

// `input` is a patch-and-transform step's.
static environment_use environment_use_of(const rf_value *input) {
    RF_SCRATCH(scratch);
    environment_use use = {0};
    RF_EACH(patch, rf_at(input, "environment.patches"))
        *(rf_reads_environment(patch->value) ? &use.reads : &use.writes) = true;
    rf_error unused; // rf_templates_check has passed
    RF_EACH(template, rf_templates_in(&scratch, input, &unused))
        RF_EACH(patch, rf_get(template->value, "patches"))
            if (rf_involves_environment(patch->value))
                *(rf_reads_resource(patch->value) ? &use.writes : &use.reads) = true;
    return use;
}

// An optional patch from an empty environment is skipped without a word, so a step that is missing
// or out of order would only show as an unset field.
static void review_environment(const review *r, const rf_place *at, const rf_value *composition) {
    const char *reader = NULL;
    bool written = false;
    RF_EACH(step, rf_steps_of(r->arena, composition)) {
        const rf_builtin *builtin = rf_builtin_for(step->value);
        const char *name = rf_get_str(step->value, "step");
        if (!reader && (!builtin || builtin == &rf_environment_configs))
            return; // any remote function may fill the environment
        if (builtin == &rf_environment_configs) {
            rf_warn(r->check, at,
                    rf_format(r->arena,
                              "step %s reads the environment before step %s has filled it; "
                              "change their order",
                              reader, name));
            return;
        }
        if (builtin != &rf_patch_and_transform || reader)
            continue;
        environment_use use = environment_use_of(rf_get(step->value, "input"));
        reader = use.reads ? name : NULL;
        written |= use.writes;
    }
    if (reader && !written)
        rf_warn(r->check, at,
                "patches from the environment never apply, as nothing fills it before them; "
                "choose EnvironmentConfigs in an earlier environment-configs step, or in "
                "spec.environment");
}

// `names` has the names of the earlier steps.
static void review_step(const review *r, const rf_place *at, const rf_value *step, rf_map *names) {
    static const rf_builtin *const builtins[] = {&rf_patch_and_transform, &rf_auto_ready,
                                                 &rf_environment_configs};
    const char *name = rf_get_str(step, "step"),
               *function = rf_str(rf_at(step, "functionRef.name"));
    if (name && rf_map_get(names, name))
        rf_warn(r->check, at,
                rf_format(r->arena, "the step name %s is used twice; both steps run", name));
    else if (name)
        rf_map_put(names, name, r->arena);
    for (size_t i = 0; function && !rf_builtin_for(step) && i < RF_COUNT(builtins); i++)
        if (rf_is_typo(function, builtins[i]->name))
            rf_warn(r->check, at,
                    rf_format(r->arena, "%s is not built in; did you mean %s?", function,
                              builtins[i]->name));
}

void rf_check_composed(rf_checker *check, const rf_place *spec, const rf_value *composition) {
    RF_SCRATCH(scratch);
    review r = {check, &scratch, .pure = rf_renders_purely(composition),
                .composite =
                    composite_kind(check, spec, rf_at(composition, "spec.compositeTypeRef"))};
    rf_place pipeline = rf_place_of(spec, "pipeline");
    size_t index = 0;
    rf_map step_names = {0};
    locate_resources(&r, spec);
    RF_CHILDREN(step, pipeline.node) {
        rf_place *places = RF_NEW(&scratch, rf_place, 2);
        places[0] = rf_place_in(&pipeline, step, index++);
        places[1] = rf_place_of(&places[0], "input");
        const rf_value *typed = rf_item(rf_at(composition, "spec.pipeline"), index - 1);
        review_step(&r, &places[0], typed, &step_names);
        if (rf_builtin_for(typed) == &rf_patch_and_transform)
            locate_resources(&r, &places[1]);
    }
    rf_map_free(&step_names);
    review_environment(&r, pipeline.node ? &pipeline : spec, composition);
    rf_error unused; // rf_templates_check has passed
    RF_EACH(template, rf_templates_of(&scratch, composition, &unused))
        review_template(&r, template->value);
    rf_map_free(&r.places);
}
