// Checks a Composition's environment and the steps of its pipeline.
#include "engine/manifest/checker.h"

#include "engine/builtin/builtin.h"
#include "engine/patch/templates.h"

// Converts an input's members, and skips those that every Kubernetes object has.
static rf_value *typed_members(rf_checker *check, const rf_field *members, size_t count,
                               const rf_place *input) {
    static const char *const others[] = {"apiVersion", "kind", "metadata", NULL};
    rf_field shape = {.type = RF_FIELD_OBJECT, .fields = members, .field_count = count};
    rf_value *typed = rf_typed_object(check, &shape, input, others);
    for (size_t i = 0; i < count; i++) {
        rf_place part = rf_place_of(input, members[i].name);
        rf_check_required(check, &members[i], &part, NULL, NULL);
    }
    return typed;
}

// The input of function-patch-and-transform is made of the parts of a Composition's own spec.
static const rf_value *patching_input(rf_checker *check, const rf_field *spec,
                                      const rf_place *input) {
    const rf_field *patches = rf_field_named(rf_field_named(spec, "environment"), "patches");
    const rf_field secret[] = {
        {"name", .type = RF_FIELD_STRING}, {"namespace", .type = RF_FIELD_STRING}, *patches};
    const rf_field members[] = {
        *rf_field_named(spec, "resources"),
        *rf_field_named(spec, "patchSets"),
        {"environment", RF_FIELD_OBJECT, .fields = patches, .field_count = 1},
        {"writeConnectionSecretToRef", RF_FIELD_OBJECT, .fields = secret,
         .field_count = RF_COUNT(secret)}};
    rf_value *typed = typed_members(check, members, RF_COUNT(members), input);
    rf_set_str(check->set->arena, typed, "apiVersion", RF_PATCHING_GROUP "/v1beta1");
    rf_set_str(check->set->arena, typed, "kind", "Resources");
    return typed;
}

static void check_path(rf_checker *check, const rf_place *at, const rf_value *holder,
                       const char *key) {
    if (rf_get(holder, key) && !rf_path_valid(rf_get_str(holder, key)))
        rf_problem(check, at, "%s: expected a field path", key);
}

// Of two keys, the type calls for `own`. The other would be silently ignored.
static void check_either(rf_checker *check, const rf_place *at, const rf_value *holder,
                         const char *own, const char *other) {
    if (rf_get(holder, other))
        rf_problem(check, at, "%s has no effect with this type; check the type", other);
    else if (!rf_get(holder, own))
        rf_problem(check, at, "%s is missing", own);
}

static void check_source(rf_checker *check, const rf_place *at, const rf_value *source) {
    bool selects = rf_eq(rf_get_str(source, "type"), "Selector");
    check_either(check, at, source, selects ? "selector" : "ref", selects ? "ref" : "selector");
    check_path(check, at, source, "toFieldPath");
    check_path(check, at, rf_get(source, "selector"), "sortByFieldPath");
    RF_EACH(label, rf_at(source, "selector.matchLabels")) {
        bool fixed = rf_eq(rf_get_str(label->value, "type"), "Value");
        check_either(check, at, label->value, fixed ? "value" : "valueFromFieldPath",
                     fixed ? "valueFromFieldPath" : "value");
        check_path(check, at, label->value, "valueFromFieldPath");
    }
}

void rf_check_environment(rf_checker *check, const rf_place *at, const rf_value *environment,
                          bool takes_patches) {
    rf_place list = rf_place_of(at, "environmentConfigs"), patches = rf_place_of(at, "patches");
    size_t faults_before = check->faults;
    RF_EACH(source, rf_get(environment, "environmentConfigs"))
        if (check->faults == faults_before)
            check_source(check, &list, source->value);
    if (!takes_patches && rf_count(rf_get(environment, "patches")))
        rf_problem(check, &patches,
                   "has no effect here; it belongs under a patch-and-transform step's "
                   "input.environment");
}

static const rf_value *environment_input(rf_checker *check, const rf_field *spec,
                                         const rf_place *input) {
    rf_field member = *rf_field_named(spec, "environment");
    member.name = "spec";
    member.required = true;
    size_t faults_before = check->faults;
    rf_value *typed = typed_members(check, &member, 1, input);
    rf_place at = rf_place_of(input, "spec");
    if (check->faults == faults_before)
        rf_check_environment(check, &at, rf_get(typed, "spec"), false);
    rf_set_str(check->set->arena, typed, "apiVersion", RF_ENVIRONMENT_GROUP "/v1beta1");
    rf_set_str(check->set->arena, typed, "kind", "Input");
    return typed;
}

// The real function ignores CEL health checks too, unless it is started with an alpha feature.
static const rf_value *readiness_input(rf_checker *check, const rf_place *input,
                                       const rf_value *given) {
    static const rf_field members[] = {
        {"ttl", .type = RF_FIELD_STRING},
        {"celHealthCheckCustomization", .type = RF_FIELD_ANY},
        {"celHealthCheckCustomizationFrom", .type = RF_FIELD_STRING}};
    const rf_value *typed = typed_members(check, members, RF_COUNT(members), input);
    if (rf_get(typed, members[1].name) || rf_get(typed, members[2].name))
        rf_warn(check, input,
                "the built-in auto-ready ignores CEL health checks; to use them, run the real "
                "function and give its address with --function");
    return given;
}

// Only a remote function knows what its input should be, so that is kept as it is.
static const rf_value *typed_input(rf_checker *check, const rf_field *spec, const rf_place *at,
                                   const rf_value *step) {
    const rf_builtin *builtin = rf_builtin_for(step);
    rf_place input = rf_place_of(at, "input");
    if (builtin == &rf_patch_and_transform)
        return patching_input(check, spec, &input);
    if (builtin == &rf_environment_configs)
        return environment_input(check, spec, &input);
    if (builtin == &rf_auto_ready && input.node)
        return readiness_input(check, &input, rf_get(step, "input"));
    if (rf_get(step, "input") && !rf_is(rf_get(step, "input"), RF_OBJECT))
        rf_expected(check, &input, "a mapping");
    return rf_get(step, "input");
}

const rf_value *rf_checked_step(rf_checker *check, const rf_field *spec, const rf_place *at,
                                const rf_value *step) {
    rf_place credentials = rf_place_of(at, "credentials");
    RF_EACH(each, rf_get(step, "credentials"))
        if (rf_eq(rf_get_str(each->value, "source"), "Secret") && !rf_get(each->value, "secretRef"))
            rf_problem(check, &credentials, "the source Secret needs a secretRef");
    return rf_with(check->set->arena, step, "input", typed_input(check, spec, at, step));
}
