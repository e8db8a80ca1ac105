// Hooks and rules for a bucket's replication. S3 has two forms of rule: the first has a prefix, and
// the second has a filter and a priority.
#include "adapters/aws/hooks/s3/s3.h"

// S3 takes one condition, and dropping the others would copy more objects than was meant.
static const char *fault_of(const rf_value *rule) {
    RF_SCRATCH(arena);
    const rf_value *filter = rf_get(rule, "filter");
    if (rf_count(rf_s3_without_zeros(&arena, filter)) > 1)
        return "has several conditions in its filter: put them all under filter.and";
    if (filter && !rf_is_zero(rf_get(rule, "prefix")))
        return "has both prefix and filter: move the prefix into the filter";
    if (!filter && !rf_is_zero(rf_get(rule, "priority")))
        return "has a priority, which needs a filter: add `filter: {}` to copy every object";
    return NULL;
}

static bool check_replication(const rf_value *fields, const char **field, rf_error *err) {
    const rf_value *rules = rf_get(fields, "rule");
    *field = "rule";
    for (size_t i = 0; i < rf_count(rules); i++) {
        const char *fault = fault_of(rf_item(rules, i));
        if (fault)
            return rf_fail(err, RF_BAD_INPUT, "rule %zu %s", i + 1, fault);
    }
    return true;
}

const rf_rules rf_replication_rules = {"s3.BucketReplicationConfiguration", check_replication,
                                       NULL};

static const rf_value *rule_to_send(rf_arena *arena, const rf_value *given) {
    const rf_value *blank = rf_string(arena, "");
    rf_value *rule = rf_edit(arena, rf_s3_without_zeros(arena, given));
    if (!rf_get(given, "Filter"))
        return rf_get(rule, "Prefix") ? rule : rf_with(arena, rule, "Prefix", blank);
    if (!rf_get(rule, "Priority"))
        rf_set(arena, rule, "Priority", rf_number(arena, 0));
    if (rf_at(rule, "Filter.Tag") && !rf_at(rule, "Filter.Tag.Value"))
        return rf_with(arena, rule, "Filter.Tag.Value", blank);
    return rf_get(rule, "Filter") ? rule : rf_with(arena, rule, "Filter.Prefix", blank);
}

static bool amend_replication(rf_operation *op, rf_value *params) {
    static const char path[] = "ReplicationConfiguration.Rules";
    rf_value *rules = rf_list(op->arena);
    RF_EACH(rule, rf_at(params, path))
        rf_push(op->arena, rules, rule_to_send(op->arena, rule->value));
    rf_set_at(op->arena, params, path, rules);
    return true;
}

const rf_hooks rf_replication_hooks = {.name = "s3.BucketReplicationConfiguration",
                                       .amend = amend_replication};
