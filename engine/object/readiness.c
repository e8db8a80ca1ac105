#include "engine/object/readiness.h"

#include "engine/cel/cel.h"
#include "engine/object/references.h"

enum { LONGEST_WORD = 80 };

rf_readiness rf_readiness_of(const rf_kind *kind, const rf_value *manifest) {
    static const char *const names[] = {[RF_READY_BY_CONDITION] = "DeriveFromObject",
                                        [RF_READY_WHEN_ALL_TRUE] = "AllTrue",
                                        [RF_READY_BY_QUERY] = "DeriveFromCelQuery"};
    if (!rf_is_object_kind(kind))
        return (rf_readiness){.policy = rf_at(manifest, "spec.forProvider")
                                            ? RF_READY_BY_CONDITION
                                            : RF_READY_WHEN_CREATED};
    const rf_value *given = rf_at(manifest, "spec.readiness");
    for (size_t policy = RF_READY_BY_CONDITION; policy < RF_COUNT(names); policy++)
        if (rf_eq(rf_get_str(given, "policy"), names[policy]))
            return (rf_readiness){(rf_readiness_policy)policy, rf_get_str(given, "celQuery")};
    return (rf_readiness){.policy = RF_READY_WHEN_CREATED};
}

static bool compile(rf_arena *arena, const char *query, rf_cel_program *program, rf_error *err) {
    rf_cel_source source = {.text = rf_bytes_of(query).data, .variable = "object"};
    return rf_cel_compile(arena, source, program, err);
}

bool rf_check_readiness_query(const char *query, rf_error *err) {
    RF_SCRATCH(scratch);
    rf_cel_program program;
    return compile(&scratch, query, &program, err);
}

static const char *why_query_fails(rf_arena *arena, const char *query, const rf_value *live) {
    RF_SCRATCH(scratch);
    rf_cel_program program;
    rf_error err;
    if (!compile(&scratch, query, &program, &err))
        return rf_format(arena, "celQuery is invalid: %s", err.text);
    rf_cel_result result = rf_cel_evaluate(&scratch, &program, (rf_cel_input){.self = live});
    if (result.outcome == RF_CEL_FAILED)
        return rf_format(arena, "celQuery has no result yet: %s", result.text);
    if (result.outcome == RF_CEL_UNDECIDED)
        return "celQuery reads a secret's value, which is sealed; test for its key with has()";
    return result.outcome == RF_CEL_TRUE ? NULL : "celQuery is false";
}

// Whether the status, or one condition, describes an earlier spec than the object has now.
static bool is_outdated(const rf_value *report, const rf_value *live) {
    double seen = rf_num(rf_get(report, "observedGeneration"));
    return seen > 0 && seen < rf_num(rf_at(live, "metadata.generation"));
}

static const char *word_at(rf_arena *arena, const rf_value *condition, const char *key) {
    return rf_one_line(arena, rf_text_of(arena, rf_get(condition, key)), LONGEST_WORD);
}

static const char *why_not_true(rf_arena *arena, const rf_value *condition, const rf_value *live) {
    const char *type = word_at(arena, condition, "type");
    const char *status = word_at(arena, condition, "status");
    const char *reason = word_at(arena, condition, "reason");
    if (!rf_eq(status, "True"))
        return rf_format(arena, "its condition %s is %s%s", type, *status ? status : "Unknown",
                         *reason ? rf_format(arena, " (%s)", reason) : "");
    return is_outdated(condition, live)
               ? rf_format(arena, "its condition %s is about an earlier spec", type)
               : NULL;
}

static const char *why_conditions_fail(rf_arena *arena, const rf_value *live, bool all) {
    bool any = false;
    RF_EACH(each, rf_at(live, "status.conditions")) {
        if (!all && !rf_eq(rf_get_str(each->value, "type"), "Ready"))
            continue;
        const char *why = why_not_true(arena, each->value, live);
        if (why)
            return why;
        any = true;
    }
    return any ? NULL : all ? "it has no conditions yet" : "it has no Ready condition yet";
}

const char *rf_why_not_ready(rf_arena *arena, rf_readiness readiness, const rf_value *live) {
    if (readiness.policy == RF_READY_WHEN_CREATED)
        return NULL;
    if (is_outdated(rf_get(live, "status"), live))
        return "its controller has not yet seen the latest spec";
    if (readiness.policy == RF_READY_BY_QUERY)
        return why_query_fails(arena, readiness.query, live);
    return why_conditions_fail(arena, live, readiness.policy == RF_READY_WHEN_ALL_TRUE);
}
