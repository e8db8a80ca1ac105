// function-environment-configs: asks for EnvironmentConfigs, and merges their data into the
// environment, which later steps find in the context.
#include "engine/builtin/steps.h"

#include <stdlib.h>

const rf_value *rf_environment_of(rf_arena *arena, const rf_value *request) {
    rf_value *environment = rf_edit(arena, rf_at(request, RF_ENVIRONMENT_PATH));
    if (!rf_get(environment, "apiVersion") && !rf_get(environment, "kind")) {
        rf_set_str(arena, environment, "apiVersion", "internal.crossplane.io/v1alpha1");
        rf_set_str(arena, environment, "kind", "Environment");
    }
    return environment;
}

static bool is_selector(const rf_value *source) {
    return rf_eq(rf_get_str(source, "type"), "Selector");
}

static const char *requirement_name(rf_arena *arena, size_t index) {
    return rf_format(arena, "environment-config-%zu", index);
}

static bool add_labels(rf_arena *arena, const rf_value *source, const rf_value *composite,
                       rf_value *labels, rf_error *err) {
    RF_EACH(each, rf_at(source, "selector.matchLabels")) {
        const rf_value *label = each->value;
        const char *path = rf_get_str(label, "valueFromFieldPath");
        const char *value = rf_eq(rf_get_str(label, "type"), "Value")
                                ? rf_get_str(label, "value")
                                : rf_str(rf_at(composite, path));
        if (value)
            rf_set_str(arena, labels, rf_get_str(label, "key"), value);
        else if (!rf_eq(rf_get_str(label, "fromFieldPathPolicy"), "Optional"))
            return rf_fail(err, RF_BAD_INPUT,
                           "the composite has no text at %s, which chooses an EnvironmentConfig; "
                           "set that field",
                           path);
    }
    return true;
}

// A selector that is left with no labels asks for nothing, rather than for everything.
static bool add_requirements(rf_arena *arena, const rf_value *sources, const rf_value *composite,
                             rf_value *wanted, rf_error *err) {
    for (size_t i = 0; i < rf_count(sources); i++) {
        const rf_value *source = rf_item(sources, i);
        rf_value *selector = rf_object(arena), *labels = rf_object(arena);
        rf_set_str(arena, selector, "apiVersion", "apiextensions.crossplane.io/v1beta1");
        rf_set_str(arena, selector, "kind", "EnvironmentConfig");
        if (!is_selector(source))
            rf_set(arena, selector, "matchName", rf_at(source, "ref.name"));
        else if (!add_labels(arena, source, composite, labels, err))
            return false;
        else if (!rf_count(labels))
            continue;
        else
            rf_set(arena, selector, "matchLabels", rf_with(arena, NULL, "labels", labels));
        rf_set(arena, wanted, requirement_name(arena, i), selector);
    }
    return true;
}

typedef struct {
    const rf_value *rank, *config;
    size_t position;
} ranked;

static int by_rank(const void *left, const void *right) {
    const ranked *a = left, *b = right;
    int order = rf_compare(a->rank, b->rank);
    return order ? order : (a->position > b->position) - (a->position < b->position);
}

// The EnvironmentConfigs in order of their values at the path. A missing value counts as 0 or "".
static ranked *sorted(rf_arena *arena, const rf_value *items, const char *path, rf_error *err) {
    ranked *all = RF_NEW(arena, ranked, rf_count(items) + 1);
    const rf_value *some = NULL;
    for (size_t i = 0; i < rf_count(items); i++) {
        const rf_value *config = rf_get(rf_item(items, i), "resource"), *rank = rf_at(config, path);
        all[i] = (ranked){rf_is(rank, RF_NULL) ? NULL : rank, config, i};
        some = some ? some : all[i].rank;
        if (all[i].rank && rf_count(items) > 1 &&
            (rank->type != some->type || !(rf_str(rank) || rf_is(rank, RF_NUMBER)))) {
            rf_fail(err, RF_BAD_INPUT, "can't be sorted by %s; make it text in all, or a number",
                    path);
            return NULL;
        }
    }
    const rf_value *zero = rf_str(some) ? rf_string(arena, "") : rf_number(arena, 0);
    for (size_t i = 0; i < rf_count(items); i++)
        all[i].rank = all[i].rank ? all[i].rank : zero;
    qsort(all, rf_count(items), sizeof *all, by_rank);
    return all;
}

static bool check_count(const rf_value *source, bool optional, size_t count, rf_error *err) {
    if (!is_selector(source))
        return count || optional ||
               rf_fail(err, RF_BAD_INPUT, "doesn't exist; apply it, or correct the name");
    if (!rf_eq(rf_str(rf_at(source, "selector.mode")), "Multiple"))
        return count == 1 || rf_fail(err, RF_BAD_INPUT,
                                     "%zu match, and exactly one must; check the labels", count);
    double least = rf_num(rf_at(source, "selector.minMatch"));
    return (double)count >= least ||
           rf_fail(err, RF_BAD_INPUT, "%zu match, and at least %.0f must; check the labels", count,
                   least);
}

// Merges the data of what one source has chosen into *data.
static bool merge_source(rf_arena *arena, const rf_value *source, const rf_value *items,
                         const rf_value **data, rf_error *err) {
    bool several = rf_eq(rf_str(rf_at(source, "selector.mode")), "Multiple");
    const char *by = rf_str(rf_at(source, "selector.sortByFieldPath"));
    const char *to = rf_get_str(source, "toFieldPath");
    const rf_value *most = several ? rf_at(source, "selector.maxMatch") : NULL;
    const ranked *all = sorted(arena, items, rf_blank(by) ? "metadata.name" : by, err);
    for (size_t i = 0; all && i < rf_count(items) && (!most || (double)i < rf_num(most)); i++) {
        const rf_value *own = rf_edit(arena, rf_get(all[i].config, "data"));
        *data = rf_merge(arena, *data, rf_blank(to) ? own : rf_with(arena, NULL, to, own));
    }
    return all != NULL;
}

static bool merge_sources(rf_arena *arena, const rf_value *request, const rf_value *wanted,
                          const rf_value **data, rf_error *err) {
    const rf_value *spec = rf_at(request, "input.spec");
    bool optional = rf_eq(rf_str(rf_at(spec, "policy.resolution")), "Optional");
    for (size_t i = 0; i < rf_count(rf_get(spec, "environmentConfigs")); i++) {
        const char *name = requirement_name(arena, i);
        const rf_value *source = rf_item(rf_get(spec, "environmentConfigs"), i);
        const rf_value *items = rf_get(rf_get(rf_get(request, "requiredResources"), name), "items");
        if (!rf_get(wanted, name) || (check_count(source, optional, rf_count(items), err) &&
                                      merge_source(arena, source, items, data, err)))
            continue;
        return is_selector(source)
                   ? rf_wrap(err, "the EnvironmentConfigs of environmentConfigs[%zu]", i)
                   : rf_wrap(err, "EnvironmentConfig %s", rf_str(rf_at(source, "ref.name")));
    }
    return true;
}

const rf_value *rf_run_environment_configs(rf_arena *arena, const rf_value *request) {
    rf_error err;
    rf_value *response = rf_response_to(arena, request), *wanted = rf_object(arena);
    if (!add_requirements(arena, rf_at(request, "input.spec.environmentConfigs"),
                          rf_at(request, "observed.composite.resource"), wanted, &err))
        return rf_with_result(arena, response, "SEVERITY_FATAL", err.text);
    if (rf_count(wanted))
        rf_set(arena, response, "requirements", rf_with(arena, NULL, "resources", wanted));
    RF_EACH(each, wanted)
        if (!rf_get(rf_get(request, "requiredResources"), each->key))
            return response; // the next call brings them
    const rf_value *data = rf_merge(arena, rf_at(request, "input.spec.defaultData"),
                                    rf_at(request, RF_ENVIRONMENT_PATH));
    const rf_value *chosen = rf_object(arena);
    if (!merge_sources(arena, request, wanted, &chosen, &err))
        return rf_with_result(arena, response, "SEVERITY_FATAL", err.text);
    const rf_value *merged =
        rf_with(arena, response, RF_ENVIRONMENT_PATH, rf_merge(arena, data, chosen));
    return rf_with(arena, merged, RF_ENVIRONMENT_PATH, rf_environment_of(arena, merged));
}
