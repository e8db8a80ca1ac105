// Hooks for a bucket's website: its address, and its routing rules as JSON text.
#include "adapters/aws/hooks/hooks.h"

// The oldest regions have a hyphen before their name, where the others have a dot.
static char separator_in(const char *region) {
    static const char *const oldest[] = {"ap-northeast-1", "ap-southeast-1", "ap-southeast-2",
                                         "eu-west-1",      "sa-east-1",      "us-east-1",
                                         "us-gov-west-1",  "us-west-1",      "us-west-2"};
    for (size_t i = 0; i < RF_COUNT(oldest); i++)
        if (rf_eq(region, oldest[i]))
            return '-';
    return '.';
}

static bool describe_website(rf_operation *op, const rf_value *item, rf_value *fields) {
    const char *region = rf_op_text(op, "region");
    const char *domain = rf_format(op->arena, "s3-website%c%s.%s", separator_in(region), region,
                                   rf_op_text(op, "dnsSuffix"));
    rf_set_str(op->arena, fields, "websiteDomain", domain);
    rf_set_str(op->arena, fields, "websiteEndpoint",
               rf_format(op->arena, "%s.%s", rf_op_text(op, "bucket"), domain));
    const rf_value *rules = rf_get(item, "RoutingRules");
    if (rf_count(rules))
        rf_set_str(op->arena, fields, "routingRules", rf_json(op->arena, rules));
    else if (rf_is(rf_json_read(op->arena, rf_op_text(op, "routingRules")), RF_LIST))
        rf_set_str(op->arena, fields, "routingRules", "[]");
    return true;
}

// `routingRules` holds the rules in the API's own shape.
static bool amend_website(rf_operation *op, rf_value *params) {
    const rf_value *text = rf_get(op->task->inputs, "routingRules");
    if (!text || !rf_is_zero(rf_op_var(op, "routingRule")))
        return true;
    const rf_value *rules = rf_json_read(op->arena, rf_str(text));
    if (!rf_is_zero(text) && !rf_is(rules, RF_LIST))
        return rf_op_refuse(op, RF_FAULT_INVALID, "routingRules must be a JSON list of rules");
    rf_set_at(op->arena, params, "WebsiteConfiguration.RoutingRules",
              rf_count(rules) ? rules : NULL);
    return true;
}

const rf_hooks rf_website_hooks = {
    .name = "s3.BucketWebsiteConfiguration", .describe = describe_website, .amend = amend_website};
