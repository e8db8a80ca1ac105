// Listeners and their rules, which share their actions.
#include "adapters/aws/hooks/hooks.h"
#include "refold/blanks.h"

#include <string.h>

// CreateListener returns a listener that has the same port and settings, whoever made it.
static bool port_is_free(rf_operation *op, const rf_value *params) {
    const rf_value *listing = rf_op_read(
        op, "DescribeListeners", rf_op_params(op, "{'LoadBalancerArn': '$loadBalancerArn'}"));
    if (op->result->fault == RF_FAULT_ABSENT)
        op->result->fault = RF_FAULT_NOT_YET;
    const rf_value *other =
        rf_first_with(rf_get(listing, "Listeners"), "Port", rf_get(params, "Port"));
    if (!other)
        return listing != NULL;
    return rf_op_refuse(op, RF_FAULT_NOT_YET,
                        "the port has a listener already; choose another port, or adopt it by "
                        "setting crossplane.io/external-name to %s",
                        rf_text_of(op->arena, rf_get(other, "ListenerArn")));
}

// The protocol that the listener will have. Upstream chooses one for an application load balancer.
static const char *protocol_of(rf_operation *op, const rf_value *params) {
    const char *given = rf_get_str(params, "Protocol");
    if (given || op->task->type != RF_TASK_CREATE)
        return given ? given : rf_op_text(op, "item.Protocol");
    const char *balancer = rf_get_str(params, "LoadBalancerArn");
    if (!balancer || !strstr(balancer, ":loadbalancer/app/"))
        return NULL;
    return rf_get(params, "Certificates") ? "HTTPS" : "HTTP";
}

static bool amend_listener(rf_operation *op, rf_value *params) {
    if (rf_get(params, "Attributes"))
        return true;
    const char *protocol = protocol_of(op, params);
    // Other protocols refuse these two, even when they are off.
    if (!rf_eq(protocol, "TLS") && rf_eq(rf_str(rf_at(params, "AlpnPolicy[0]")), "None"))
        rf_set(op->arena, params, "AlpnPolicy", NULL);
    if (!rf_eq(protocol, "HTTPS") &&
        rf_eq(rf_str(rf_at(params, "MutualAuthentication.Mode")), "off"))
        rf_set(op->arena, params, "MutualAuthentication", NULL);
    if (op->task->type != RF_TASK_CREATE)
        return true;
    rf_set_str(op->arena, params, "Protocol", protocol);
    return port_is_free(op, params);
}

const rf_hooks rf_listener_hooks = {
    .name = "elbv2.LBListener", .calls = "DescribeListeners", .amend = amend_listener};

static const char *const condition_fields[][2] = {
    {"HostHeaderConfig", "host-header"},
    {"HttpHeaderConfig", "http-header"},
    {"HttpRequestMethodConfig", "http-request-method"},
    {"PathPatternConfig", "path-pattern"},
    {"QueryStringConfig", "query-string"},
    {"SourceIpConfig", "source-ip"},
};

static const rf_value *with_their_fields(rf_arena *arena, const rf_value *conditions) {
    rf_value *all = rf_list(arena);
    RF_EACH(each, conditions) {
        rf_value *condition = rf_edit(arena, each->value);
        for (size_t i = 0; i < RF_COUNT(condition_fields); i++)
            if (rf_get(condition, condition_fields[i][0]))
                rf_set_str(arena, condition, "Field", condition_fields[i][1]);
        rf_push(arena, all, condition);
    }
    return all;
}

// A rule without a priority goes after the listener's other rules.
static bool add_next_priority(rf_operation *op, rf_value *params) {
    const rf_value *listing =
        rf_op_read(op, "DescribeRules", rf_op_params(op, "{'ListenerArn': '$listenerArn'}"));
    if (op->result->fault == RF_FAULT_ABSENT)
        op->result->fault = RF_FAULT_NOT_YET;
    double highest = 0;
    RF_EACH(rule, rf_get(listing, "Rules")) {
        double priority = rf_num(rf_json_read(op->arena, rf_get_str(rule->value, "Priority")));
        highest = priority > highest ? priority : highest;
    }
    rf_set(op->arena, params, "Priority", rf_number(op->arena, highest + 1));
    return listing != NULL;
}

static bool amend_rule(rf_operation *op, rf_value *params) {
    const rf_value *conditions = rf_get(params, "Conditions");
    if (conditions)
        rf_set(op->arena, params, "Conditions", with_their_fields(op->arena, conditions));
    return op->task->type != RF_TASK_CREATE || rf_get(params, "Priority") ||
           add_next_priority(op, params);
}

// Only its ARN says which listener a rule is in.
static bool describe_rule(rf_operation *op, const rf_value *item, rf_value *fields) {
    static const char type[] = ":listener-rule/";
    const char *arn = rf_get_str(item, "RuleArn");
    const char *at = arn ? strstr(arn, type) : NULL;
    const char *path = at ? at + strlen(type) : NULL, *end = path ? strrchr(path, '/') : NULL;
    if (end)
        rf_set_str(op->arena, fields, "listenerArn",
                   rf_format(op->arena, "%.*s:listener/%.*s", (int)(at - arn), arn,
                             (int)(end - path), path));
    return true;
}

const rf_hooks rf_listener_rule_hooks = {.name = "elbv2.LBListenerRule",
                                         .calls = "DescribeRules",
                                         .amend = amend_rule,
                                         .describe = describe_rule};

// The API wants actions numbered, and a duration only with stickiness that is on.
static void tidy_actions(rf_arena *arena, rf_value *inputs, const char *field) {
    const rf_value *given = rf_get(inputs, field);
    rf_value *actions = rf_list(arena);
    RF_EACH(each, given) {
        rf_value *action = rf_edit(arena, each->value);
        rf_set(arena, action, "index", NULL);
        if (rf_is_zero(rf_get(action, "order")))
            rf_set(arena, action, "order", rf_number(arena, (double)rf_count(actions) + 1));
        if (rf_is_zero(rf_get(action, "targetGroupArn")))
            rf_set(arena, action, "targetGroupArn", NULL);
        if (!rf_true(rf_at(action, "forward.stickiness.enabled")))
            rf_set_at(arena, action, "forward.stickiness.duration", NULL);
        rf_push(arena, actions, action);
    }
    if (given)
        rf_set(arena, inputs, field, actions);
}

static void tidy_listener(rf_arena *arena, rf_value *inputs) {
    tidy_actions(arena, inputs, "defaultAction");
    // The block's other members are only for `verify`.
    const rf_value *mode = rf_at(inputs, "mutualAuthentication.mode");
    if (mode && !rf_eq(rf_str(mode), "verify"))
        rf_set(arena, inputs, "mutualAuthentication", rf_with(arena, NULL, "mode", mode));
}

const rf_rules rf_listener_rules = {"elbv2.LBListener", NULL, tidy_listener};

// The API takes one test in a condition. A second one could be dropped, and so widen the rule.
static bool check_rule(const rf_value *for_provider, const char **field, rf_error *err) {
    const rf_value *conditions = rf_get(for_provider, "condition");
    if (conditions && !rf_count(conditions)) {
        *field = "condition";
        return rf_fail(err, RF_BAD_INPUT, "is empty: give at least one");
    }
    RF_EACH(condition, conditions) {
        size_t tests = 0;
        RF_EACH(test, condition->value)
            tests += !rf_is_zero(test->value);
        if (tests == 1)
            continue;
        *field = "condition";
        return rf_fail(err, RF_BAD_INPUT,
                       "each entry needs exactly one of hostHeader, httpHeader, "
                       "httpRequestMethod, pathPattern, queryString and sourceIp");
    }
    return true;
}

static void tidy_rule(rf_arena *arena, rf_value *inputs) {
    tidy_actions(arena, inputs, "action");
    rf_set(arena, inputs, "condition", rf_without_blanks(arena, rf_get(inputs, "condition")));
}

const rf_rules rf_listener_rule_rules = {"elbv2.LBListenerRule", check_rule, tidy_rule};
