// Gathers a Composition's resource templates, and checks their patches and transforms.
#include "engine/patch/templates.h"

#include "refold/pattern.h"

#include <string.h>

enum { MOST_TEMPLATES = 500, MOST_PATCHES = 20000, LONGEST_QUOTE = 80 };

typedef struct {
    rf_arena *arena;
    rf_value *templates;
    size_t patches;
    rf_error *err;
} gathering;

bool rf_writes_composite(const rf_value *patch) {
    const char *type = rf_get_str(patch, "type");
    return rf_eq(type, "ToCompositeFieldPath") || rf_eq(type, "CombineToComposite");
}

bool rf_reads_resource(const rf_value *patch) {
    const char *type = rf_get_str(patch, "type");
    return rf_starts(type, "To") || rf_starts(type, "CombineTo");
}

bool rf_involves_environment(const rf_value *patch) {
    const char *type = rf_get_str(patch, "type");
    return rf_ends(type, "Environment") || rf_ends(type, "EnvironmentFieldPath");
}

bool rf_reads_environment(const rf_value *patch) {
    return rf_writes_composite(patch) ||
           rf_eq(rf_get_str(patch, "type"), "FromEnvironmentFieldPath");
}

bool rf_requires_source(const rf_value *patch) {
    return rf_eq(rf_str(rf_at(patch, "policy.fromFieldPath")), "Required");
}

const rf_value *rf_patch_sources(rf_arena *arena, const rf_value *patch) {
    rf_value *paths = rf_list(arena);
    bool combines = rf_starts(rf_get_str(patch, "type"), "Combine");
    rf_push(arena, paths, combines ? NULL : rf_get(patch, "fromFieldPath"));
    RF_EACH(variable, combines ? rf_at(patch, "combine.variables") : NULL)
        rf_push(arena, paths, rf_get(variable->value, "fromFieldPath"));
    return paths;
}

const char *rf_patch_target(const rf_value *patch) {
    const char *target = rf_get_str(patch, "toFieldPath");
    return rf_blank(target) ? rf_get_str(patch, "fromFieldPath") : target;
}

static size_t index_named(const rf_value *list, const char *name) {
    size_t index = 0;
    while (index < rf_count(list) && !rf_eq(rf_get_str(rf_item(list, index), "name"), name))
        index++;
    return index;
}

static bool add_patches(gathering *g, rf_value *all, const rf_value *patches,
                        const rf_value *sets) {
    RF_EACH(patch, patches) {
        const char *name = rf_get_str(patch->value, "patchSetName");
        if (++g->patches > MOST_PATCHES)
            return rf_fail(g->err, RF_BAD_INPUT,
                           "more than %d patches in all; split the Composition", MOST_PATCHES);
        if (!rf_eq(rf_get_str(patch->value, "type"), "PatchSet")) {
            rf_push(g->arena, all, patch->value);
            continue;
        }
        const rf_value *set = rf_item(sets, index_named(sets, name));
        if (!set)
            return rf_fail(g->err, RF_BAD_INPUT, "there is no patch set \"%s\" to use here",
                           rf_one_line(g->arena, name, LONGEST_QUOTE));
        if (!add_patches(g, all, rf_get(set, "patches"), NULL))
            return false;
    }
    return true;
}

// If an earlier pipeline step has a resource of the same name, this template adds to it. A template
// with its own base replaces it instead.
static bool add_template(gathering *g, const rf_value *written, const rf_value *sets) {
    size_t index = index_named(g->templates, rf_get_str(written, "name"));
    const rf_value *earlier = rf_get(written, "base") ? NULL : rf_item(g->templates, index);
    rf_value *template = rf_merge(g->arena, earlier, written), *patches = rf_list(g->arena);
    rf_set(g->arena, template, "patches", patches);
    if (index == MOST_TEMPLATES)
        return rf_fail(g->err, RF_BAD_INPUT, "more than %d resources; nest composites",
                       MOST_TEMPLATES);
    if (index == rf_count(g->templates))
        rf_push(g->arena, g->templates, template);
    g->templates->entries[index].value = template;
    return add_patches(g, patches, rf_get(earlier, "patches"), NULL) &&
           add_patches(g, patches, rf_get(written, "patches"), sets);
}

static bool add_templates(gathering *g, const rf_value *input) {
    const rf_value *resources = rf_get(input, "resources");
    RF_EACH(each, resources) {
        const char *name = rf_get_str(each->value, "name");
        bool unique = rf_item(resources, index_named(resources, name)) == each->value ||
                      rf_fail(g->err, RF_BAD_INPUT, "the name is used twice");
        if (!unique || !add_template(g, each->value, rf_get(input, "patchSets")))
            return rf_wrap(g->err, "resource %s", rf_one_line(g->arena, name, LONGEST_QUOTE));
    }
    return true;
}

// Admission gives the input of every patch-and-transform step this group. Any other function's
// input may have `resources` of another meaning.
static const rf_value *patching_input(const rf_value *step) {
    const rf_value *input = rf_get(step, "input");
    return rf_starts(rf_get_str(input, "apiVersion"), RF_PATCHING_GROUP "/") ? input : NULL;
}

const rf_value *rf_templates_in(rf_arena *arena, const rf_value *input, rf_error *err) {
    gathering g = {arena, rf_list(arena), .err = err};
    return add_templates(&g, input) ? g.templates : NULL;
}

bool rf_in_resources_mode(const rf_value *spec) {
    const char *mode = rf_get_str(spec, "mode");
    return rf_blank(mode) ? rf_count(rf_get(spec, "resources")) > 0 : rf_eq(mode, "Resources");
}

const rf_value *rf_templates_of(rf_arena *arena, const rf_value *composition, rf_error *err) {
    const rf_value *spec = rf_get(composition, "spec");
    if (rf_in_resources_mode(spec))
        return rf_templates_in(arena, spec, err);
    gathering g = {arena, rf_list(arena), .err = err};
    RF_EACH(step, rf_get(spec, "pipeline"))
        if (!add_templates(&g, patching_input(step->value)))
            return NULL;
    return g.templates;
}

static bool has(const rf_value *holder, const char *key, rf_error *err) {
    return rf_get(holder, key) || rf_fail(err, RF_BAD_INPUT, "%s is missing", key);
}

static bool is_path(rf_arena *arena, const char *path, rf_error *err) {
    return rf_path_valid(path) || rf_fail(err, RF_BAD_INPUT, "expected a field path, not \"%s\"",
                                          rf_one_line(arena, path, LONGEST_QUOTE));
}

static bool is_pattern(rf_arena *arena, const char *pattern, rf_error *err) {
    return !pattern || rf_pattern_groups(arena, pattern, "", err);
}

// The setting that a transform requires, given its type and subtype: a `string` transform of type
// Format needs `fmt`.
static const char *needed_setting(const char *type, const char *how) {
    static const char *const needs[][3] = {{"string", "", "fmt"},
                                           {"string", "Format", "fmt"},
                                           {"string", "Convert", "convert"},
                                           {"string", "TrimPrefix", "trim"},
                                           {"string", "TrimSuffix", "trim"},
                                           {"string", "Regexp", "regexp"},
                                           {"string", "Join", "join"},
                                           {"string", "Replace", "replace"},
                                           {"math", "", "multiply"},
                                           {"math", "Multiply", "multiply"},
                                           {"math", "ClampMin", "clampMin"},
                                           {"math", "ClampMax", "clampMax"}};
    for (size_t i = 0; i < RF_COUNT(needs); i++)
        if (rf_eq(type, needs[i][0]) && rf_eq(how, needs[i][1]))
            return needs[i][2];
    return NULL;
}

// Refuses a key that belongs to another type of transform, since it would be silently ignored.
static bool has_no_other(const rf_value *holder, const char *own, rf_error *err) {
    RF_EACH(each, holder)
        if (!rf_eq(each->key, "type") && !rf_eq(each->key, own))
            return rf_fail(err, RF_BAD_INPUT, "%s has no effect beside %s; check the type",
                           each->key, own);
    return true;
}

static bool check_transform(rf_arena *arena, const rf_value *transform, rf_error *err) {
    const char *type = rf_get_str(transform, "type");
    const rf_value *settings = rf_get(transform, type);
    const char *needed = needed_setting(type, rf_get_str(settings, "type"));
    RF_EACH(each, rf_eq(type, "match") ? rf_get(settings, "patterns") : NULL) {
        const char *how = rf_get_str(each->value, "type");
        if (!has(each->value, rf_blank(how) ? "literal" : how, err) ||
            !is_pattern(arena, rf_get_str(each->value, "regexp"), err))
            return false;
    }
    if (rf_eq(type, "match") && rf_eq(rf_get_str(settings, "fallbackTo"), "Input") &&
        rf_get(settings, "fallbackValue"))
        return rf_fail(err, RF_BAD_INPUT, "fallbackValue has no effect with fallbackTo: Input");
    return has(transform, type, err) && has_no_other(transform, type, err) &&
           (!needed || (has(settings, needed, err) && has_no_other(settings, needed, err))) &&
           is_pattern(arena, rf_str(rf_at(transform, "string.regexp.match")), err);
}

static bool check_patch(rf_arena *arena, const rf_value *patch, rf_error *err) {
    bool combines = rf_starts(rf_get_str(patch, "type"), "Combine");
    if (!has(patch, combines ? "combine" : "fromFieldPath", err) ||
        (combines && !has(patch, "toFieldPath", err)) ||
        !is_path(arena, rf_patch_target(patch), err))
        return false;
    if ((!combines && rf_get(patch, "combine")) || rf_get(patch, "patchSetName"))
        return rf_fail(err, RF_BAD_INPUT, "%s has no effect in this type of patch; check the type",
                       rf_get(patch, "patchSetName") ? "patchSetName" : "combine");
    RF_EACH(path, rf_patch_sources(arena, patch))
        if (!is_path(arena, rf_str(path->value), err))
            return false;
    RF_EACH(transform, rf_get(patch, "transforms"))
        if (!check_transform(arena, transform->value, err))
            return false;
    return true;
}

// Whether a remote function runs before any step names the resource, and so may supply it.
static bool may_be_supplied(const rf_value *composition, const rf_value *remote, const char *name) {
    RF_EACH(step, rf_at(composition, "spec.pipeline")) {
        const rf_value *resources = rf_get(patching_input(step->value), "resources");
        if (step->value == remote || index_named(resources, name) < rf_count(resources))
            return step->value == remote;
    }
    return false;
}

static bool check_template(rf_arena *arena, const rf_value *template, bool supplied,
                           rf_error *err) {
    if ((!supplied || rf_get(template, "base")) &&
        (!rf_str(rf_at(template, "base.apiVersion")) || !rf_str(rf_at(template, "base.kind"))))
        return rf_fail(err, RF_BAD_INPUT, "expected a base with an apiVersion and a kind");
    RF_EACH(patch, rf_get(template, "patches"))
        if (!check_patch(arena, patch->value, err))
            return rf_wrap(err, "patch to %s",
                           rf_one_line(arena, rf_patch_target(patch->value), LONGEST_QUOTE));
    RF_EACH(check, rf_get(template, "readinessChecks")) {
        const char *type = rf_get_str(check->value, "type");
        if (!rf_eq(type, "None") && !rf_eq(type, "MatchCondition") &&
            !is_path(arena, rf_get_str(check->value, "fieldPath"), err))
            return rf_wrap(err, "readinessChecks");
        if ((rf_eq(type, "MatchString") && !has(check->value, "matchString", err)) ||
            (rf_eq(type, "MatchInteger") && !has(check->value, "matchInteger", err)))
            return rf_wrap(err, "readinessChecks");
    }
    RF_EACH(detail, rf_get(template, "connectionDetails"))
        if (!rf_get(detail->value, "fromConnectionSecretKey") && !has(detail->value, "name", err))
            return rf_wrap(err, "connectionDetails");
    return true;
}

static bool check_sets(rf_arena *arena, const rf_value *input, rf_error *err) {
    rf_value *names = rf_object(arena);
    RF_EACH(set, rf_get(input, "patchSets"))
        rf_add_unsorted(arena, names, rf_get_str(set->value, "name"), rf_null());
    const char *repeated = rf_sort_keys(names);
    return !repeated || rf_fail(err, RF_BAD_INPUT, "patch set %s: the name is used twice",
                                rf_one_line(arena, repeated, LONGEST_QUOTE));
}

// Checks patches that belong to no resource. `types` has each allowed type, between spaces.
static bool check_loose_patches(rf_arena *arena, const rf_value *input, const char *key,
                                const char *types, rf_error *err) {
    RF_EACH(patch, rf_get(rf_get(input, key), "patches")) {
        const char *type = rf_get_str(patch->value, "type");
        if (type && !strstr(types, rf_format(arena, " %s ", type)))
            return rf_fail(err, RF_BAD_INPUT, "%s: a patch here can't have the type %s", key, type);
        if (!check_patch(arena, patch->value, err))
            return rf_wrap(err, "%s: patch to %s", key,
                           rf_one_line(arena, rf_patch_target(patch->value), LONGEST_QUOTE));
    }
    return true;
}

static bool check_input(rf_arena *arena, const rf_value *input, rf_error *err) {
    return check_sets(arena, input, err) &&
           check_loose_patches(
               arena, input, "environment",
               " FromCompositeFieldPath ToCompositeFieldPath CombineFromComposite "
               "CombineToComposite FromEnvironmentFieldPath ToEnvironmentFieldPath ",
               err) &&
           check_loose_patches(arena, input, "writeConnectionSecretToRef",
                               " FromCompositeFieldPath CombineFromComposite ", err);
}

static bool check_mode(rf_arena *arena, const rf_value *spec, rf_error *err) {
    if (rf_count(rf_get(spec, "pipeline")) && rf_count(rf_get(spec, "resources")))
        return rf_fail(err, RF_BAD_INPUT,
                       "only one of resources and pipeline can have an effect; keep one");
    RF_EACH(step, rf_get(spec, "pipeline"))
        if (!check_input(arena, patching_input(step->value), err))
            return false;
    return check_input(arena, spec, err);
}

// Such a Composition needs no resources: its whole job may be to fill a status.
static bool has_environment_patches(const rf_value *spec) {
    if (rf_in_resources_mode(spec))
        return rf_count(rf_at(spec, "environment.patches")) > 0;
    RF_EACH(step, rf_get(spec, "pipeline"))
        if (rf_count(rf_at(patching_input(step->value), "environment.patches")))
            return true;
    return false;
}

bool rf_templates_check(rf_arena *arena, const rf_value *composition, const rf_value *remote,
                        rf_error *err) {
    const rf_value *templates = rf_templates_of(arena, composition, err);
    if (!templates || !check_mode(arena, rf_get(composition, "spec"), err))
        return false;
    RF_EACH(each, templates) {
        const char *name = rf_get_str(each->value, "name");
        if (!check_template(arena, each->value, may_be_supplied(composition, remote, name), err))
            return rf_wrap(err, "resource %s", rf_one_line(arena, name, LONGEST_QUOTE));
    }
    // A Composition without resources, such as a faulty Helm template might leave, would delete
    // everything that its composites have composed.
    return rf_count(templates) || remote || has_environment_patches(rf_get(composition, "spec")) ||
           rf_fail(err, RF_BAD_INPUT, "it has no resources; check mode and the indentation");
}
