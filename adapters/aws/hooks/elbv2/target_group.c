// Target groups, where the member that holds a setting depends on other settings.
#include "adapters/aws/hooks/hooks.h"

#define OWN_COOKIE "stickiness.lb_cookie.duration_seconds"
#define APP_COOKIE "stickiness.app_cookie.duration_seconds"

static void send_duration_of_app_cookie(rf_arena *arena, rf_value *params) {
    rf_value *pairs = rf_list(arena);
    RF_EACH(pair, rf_get(params, "Attributes"))
        rf_push(arena, pairs,
                rf_eq(rf_get_str(pair->value, "Key"), OWN_COOKIE)
                    ? rf_with(arena, pair->value, "Key", rf_string(arena, APP_COOKIE))
                    : pair->value);
    rf_set(arena, params, "Attributes", pairs);
}

static bool amend_group(rf_operation *op, rf_value *params) {
    const char *version = rf_get_str(params, "ProtocolVersion");
    const rf_value *codes = rf_at(params, "Matcher.HttpCode");
    if (codes && rf_eq(version ? version : rf_op_text(op, "item.ProtocolVersion"), "GRPC"))
        rf_set(op->arena, params, "Matcher", rf_with(op->arena, NULL, "GrpcCode", codes));
    if (rf_get(params, "Attributes") && rf_eq(rf_op_text(op, "stickiness.type"), "app_cookie"))
        send_duration_of_app_cookie(op->arena, params);
    return true;
}

static bool describe_group(rf_operation *op, const rf_value *item, rf_value *fields) {
    const rf_value *codes = rf_at(item, "Matcher.GrpcCode");
    if (codes)
        rf_set_at(op->arena, fields, "healthCheck.matcher", codes);
    if (rf_eq(rf_str(rf_at(fields, "stickiness.type")), "app_cookie")) {
        const rf_value *pair =
            rf_first_with(rf_get(item, "Attributes"), "Key", rf_string(op->arena, APP_COOKIE));
        rf_set_at(op->arena, fields, "stickiness.cookieDuration",
                  rf_json_read(op->arena, rf_get_str(pair, "Value")));
    }
    return true;
}

const rf_hooks rf_target_group_hooks = {
    .name = "elbv2.LBTargetGroup", .amend = amend_group, .describe = describe_group};

// Upstream's `enabled` is true unless the block says otherwise. It also has members for every type
// of stickiness, and the API refuses those of other types.
static void tidy_stickiness(rf_arena *arena, rf_value *inputs) {
    const char *type = rf_str(rf_at(inputs, "stickiness.type"));
    if (!type)
        return;
    if (!rf_at(inputs, "stickiness.enabled"))
        rf_set_at(arena, inputs, "stickiness.enabled", rf_bool(true));
    if (!rf_ends(type, "_cookie") || rf_is_zero(rf_at(inputs, "stickiness.cookieDuration")))
        rf_set_at(arena, inputs, "stickiness.cookieDuration", NULL);
    if (!rf_eq(type, "app_cookie"))
        rf_set_at(arena, inputs, "stickiness.cookieName", NULL);
}

// A block that is given has upstream's defaults, which aren't AWS's.
static void tidy_health_check(rf_arena *arena, rf_value *inputs) {
    static const char usual[] =
        "{\"healthyThreshold\": 3, \"unhealthyThreshold\": 3, \"protocol\": \"HTTP\"}";
    const rf_value *given = rf_get(inputs, "healthCheck");
    if (!rf_count(given))
        return;
    rf_value *check = rf_edit(arena, rf_json_read(arena, usual));
    RF_EACH(member, given)
        if (!rf_is_zero(member->value) || rf_is(member->value, RF_BOOL))
            rf_set(arena, check, member->key, member->value);
    if (rf_eq(rf_get_str(inputs, "targetType"), "lambda")) {
        rf_set(arena, check, "protocol", NULL);
        rf_set(arena, check, "port", NULL);
    }
    rf_set(arena, inputs, "healthCheck", check);
}

static void tidy_group(rf_arena *arena, rf_value *inputs) {
    tidy_stickiness(arena, inputs);
    tidy_health_check(arena, inputs);
}

const rf_rules rf_target_group_rules = {"elbv2.LBTargetGroup", NULL, tidy_group};
