// A load balancer's subnets. A manifest from Crossplane has them both as `subnets` and as
// `subnetMapping`, and the API takes only one of the two.
#include "adapters/aws/hooks/hooks.h"

static bool lists_agree(rf_arena *arena, const rf_value *fields) {
    return rf_equal(rf_sorted_strings(arena, rf_get(fields, "subnets"), NULL),
                    rf_sorted_strings(arena, rf_get(fields, "subnetMapping"), "subnetId"));
}

static bool check_balancer(const rf_value *fields, const char **field, rf_error *err) {
    RF_SCRATCH(scratch);
    bool has_list = rf_count(rf_get(fields, "subnets")) || rf_count(rf_get(fields, "subnetRefs")) ||
                    rf_get(fields, "subnetSelector");
    bool has_mapping = rf_count(rf_get(fields, "subnetMapping"));
    *field = "subnets";
    if (!has_list && !has_mapping)
        return rf_fail(err, RF_BAD_INPUT, "is required, unless subnetMapping is given");
    if (has_list && has_mapping && !lists_agree(&scratch, fields))
        return rf_fail(err, RF_BAD_INPUT, "differs from subnetMapping: remove one of the two");
    return true;
}

static void tidy_balancer(rf_arena *arena, rf_value *inputs) {
    if (rf_count(rf_get(inputs, "subnetMapping")) && lists_agree(arena, inputs))
        rf_set(arena, inputs, "subnets", NULL);
}

const rf_rules rf_balancer_rules = {"elbv2.LB", check_balancer, tidy_balancer};
