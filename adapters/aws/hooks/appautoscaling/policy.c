// Scaling policies have numbers that upstream writes as text, and that reads show as numbers.
#include "adapters/aws/forms/blanks.h"
#include "adapters/aws/hooks/hooks.h"

// Respells "10.0" as "10" in one member of each entry of a list.
static void respell_numbers(rf_arena *arena, rf_value *inputs, const char *list, const char *name) {
    const rf_value *given = rf_at(inputs, list);
    rf_value *entries = rf_list(arena);
    RF_EACH(each, given) {
        rf_value *entry = rf_edit(arena, each->value);
        const rf_value *number = rf_json_read(arena, rf_get_str(entry, name));
        if (rf_is(number, RF_NUMBER))
            rf_set_str(arena, entry, name, rf_json(arena, number));
        rf_push(arena, entries, rf_aws_without_blanks(arena, entry));
    }
    if (given)
        rf_set_at(arena, inputs, list, entries);
}

static void tidy_policy(rf_arena *arena, rf_value *inputs) {
    const char *steps = "stepScalingPolicyConfiguration.stepAdjustment";
    const char *tracking = "targetTrackingScalingPolicyConfiguration";
    respell_numbers(arena, inputs, steps, "metricIntervalLowerBound");
    respell_numbers(arena, inputs, steps, "metricIntervalUpperBound");
    respell_numbers(arena, inputs, "predictiveScalingPolicyConfiguration.metricSpecification",
                    "targetValue");
    rf_set(arena, inputs, tracking, rf_aws_without_blanks(arena, rf_get(inputs, tracking)));
}

const rf_rules rf_scaling_policy_rules = {"appautoscaling.Policy", NULL, tidy_policy};
