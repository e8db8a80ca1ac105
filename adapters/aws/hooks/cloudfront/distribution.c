// Distributions. CloudFront takes a configuration only as a whole, with every member spelt out and
// every list counted.
#include "adapters/aws/hooks/hooks.h"
#include "refold/blanks.h"

#define NONE "{\"Items\": []}"

// What upstream sends where a manifest says nothing.
static const char NEW_CONFIG[] =
    "{\"Comment\": \"\", \"DefaultRootObject\": \"\", \"WebACLId\": \"\", \"HttpVersion\": "
    "\"http2\", \"IsIPV6Enabled\": false, \"PriceClass\": \"PriceClass_All\", \"Aliases\": " NONE
    ", \"CacheBehaviors\": " NONE ", \"CustomErrorResponses\": " NONE "}";
static const char ORIGIN[] = "{\"OriginPath\": \"\", \"CustomHeaders\": " NONE "}";
static const char CUSTOM_ORIGIN[] = "{\"OriginReadTimeout\": 30, \"OriginKeepaliveTimeout\": 5}";
static const char BEHAVIOR[] =
    "{\"Compress\": false, \"SmoothStreaming\": false, \"FieldLevelEncryptionId\": \"\", "
    "\"TrustedSigners\": " NONE ", \"TrustedKeyGroups\": " NONE ", \"FunctionAssociations\": " NONE
    ", \"LambdaFunctionAssociations\": " NONE "}";
static const char WITHOUT_CACHE_POLICY[] =
    "{\"MinTTL\": 0, \"DefaultTTL\": 0, \"MaxTTL\": 0, \"ForwardedValues\": {\"Headers\": " NONE
    ", \"QueryStringCacheKeys\": " NONE "}}";
static const char ERROR_RESPONSE[] = "{\"ResponseCode\": \"\", \"ResponsePagePath\": \"\"}";
static const char LOGGING[] = "{\"Bucket\": \"\", \"Prefix\": \"\", \"IncludeCookies\": false}";

static rf_value *over(rf_arena *arena, const char *defaults, const rf_value *value) {
    return rf_merge(arena, rf_json_read(arena, defaults), value);
}

static const rf_value *whole_origin(rf_arena *arena, const rf_value *given) {
    rf_value *origin = over(arena, ORIGIN, given);
    const rf_value *custom = rf_get(origin, "CustomOriginConfig");
    if (custom)
        rf_set(arena, origin, "CustomOriginConfig", over(arena, CUSTOM_ORIGIN, custom));
    else if (!rf_get(origin, "VpcOriginConfig"))
        return over(arena, "{\"S3OriginConfig\": {\"OriginAccessIdentity\": \"\"}}", origin);
    return origin;
}

static const rf_value *whole_behavior(rf_arena *arena, const rf_value *given) {
    rf_value *behavior = over(arena, BEHAVIOR, given);
    if (rf_is_zero(rf_get(behavior, "CachePolicyId")))
        behavior = over(arena, WITHOUT_CACHE_POLICY, behavior);
    rf_set_at(arena, behavior, "TrustedSigners.Enabled",
              rf_bool(rf_count(rf_at(behavior, "TrustedSigners.Items")) > 0));
    rf_set_at(arena, behavior, "TrustedKeyGroups.Enabled",
              rf_bool(rf_count(rf_at(behavior, "TrustedKeyGroups.Items")) > 0));
    return behavior;
}

static const rf_value *whole_error_response(rf_arena *arena, const rf_value *given) {
    return over(arena, ERROR_RESPONSE, given);
}

static void change_each(rf_arena *arena, rf_value *holder, const char *path,
                        const rf_value *(*change)(rf_arena *, const rf_value *)) {
    const rf_value *given = rf_at(holder, path);
    rf_value *changed = rf_list(arena);
    RF_EACH(each, given)
        rf_push(arena, changed, change(arena, each->value));
    if (given)
        rf_set_at(arena, holder, path, changed);
}

// Gives each list its Quantity. An empty list is sent as that count alone.
static const rf_value *counted(rf_arena *arena, const rf_value *value) {
    if (!rf_is(value, RF_LIST) && !rf_is(value, RF_OBJECT))
        return value;
    rf_value *copy = rf_edit(arena, value);
    for (size_t i = 0; i < rf_count(copy); i++)
        copy->entries[i].value = counted(arena, copy->entries[i].value);
    const rf_value *items = rf_get(copy, "Items");
    if (items)
        rf_set(arena, copy, "Quantity", rf_number(arena, (double)rf_count(items)));
    if (items && !rf_count(items))
        rf_set(arena, copy, "Items", NULL);
    return copy;
}

// The members that the manifest gives, each complete.
static const rf_value *completed(rf_arena *arena, const rf_value *given) {
    rf_value *config = over(arena, "{\"Restrictions\": {\"GeoRestriction\": " NONE "}}", given);
    change_each(arena, config, "Origins.Items", whole_origin);
    change_each(arena, config, "CacheBehaviors.Items", whole_behavior);
    change_each(arena, config, "CustomErrorResponses.Items", whole_error_response);
    rf_set(arena, config, "DefaultCacheBehavior",
           whole_behavior(arena, rf_get(config, "DefaultCacheBehavior")));
    if (rf_get(config, "Logging")) {
        rf_value *logging = over(arena, LOGGING, rf_get(config, "Logging"));
        rf_set(arena, logging, "Enabled", rf_bool(!rf_is_zero(rf_get(logging, "Bucket"))));
        rf_set(arena, config, "Logging", logging);
    }
    return config;
}

// These are turned off by leaving them out. Each comes with the member that is blank when it is
// off.
static const char *const optional_members[][2] = {
    {"AnycastIpListId", "AnycastIpListId"},
    {"CacheTagConfig", "CacheTagConfig.HeaderName"},
    {"ConnectionFunctionAssociation", "ConnectionFunctionAssociation.Id"},
    {"ViewerMtlsConfig", "ViewerMtlsConfig.Mode"},
};

// An update keeps the members that the manifest doesn't manage.
static bool amend_distribution(rf_operation *op, rf_value *params) {
    rf_arena *arena = op->arena;
    bool creates = op->task->type == RF_TASK_CREATE;
    const char *path =
        creates ? "DistributionConfigWithTags.DistributionConfig" : "DistributionConfig";
    rf_value *config = rf_edit(arena, creates ? rf_json_read(arena, NEW_CONFIG)
                                              : rf_op_var(op, "item.DistributionConfig"));
    RF_EACH(member, completed(arena, rf_at(params, path)))
        rf_set(arena, config, member->key, member->value);
    for (size_t i = 0; i < RF_COUNT(optional_members); i++)
        if (rf_eq(rf_str(rf_at(config, optional_members[i][1])), ""))
            rf_set(arena, config, optional_members[i][0], NULL);
    rf_set_at(arena, params, path, counted(arena, config));
    return true;
}

static bool is_deployed(const rf_value *item) {
    return rf_eq(rf_get_str(item, "Status"), "Deployed");
}

static bool describe_distribution(rf_operation *op, const rf_value *item, rf_value *fields) {
    // The zone of every distribution, for Route 53's alias records.
    bool in_china = rf_eq(rf_op_text(op, "partition"), "aws-cn");
    rf_set_str(op->arena, fields, "hostedZoneId", in_china ? "Z3RFFRIM2A3IF5" : "Z2FDTNDATAQYW2");
    if (!is_deployed(item) && !rf_equal(rf_op_var(op, "waitForDeployment"), rf_bool(false)))
        op->presence = RF_PENDING;
    return true;
}

static bool retag_distribution(rf_operation *op, const rf_value *all, const rf_value *set,
                               const rf_value *gone) {
    (void)all;
    rf_value *params = rf_op_params(op, "{'Resource': '$item.ARN'}");
    if (!params)
        return false;
    if (!rf_count(gone)) {
        rf_set_at(op->arena, params, "Tags.Items", rf_tag_list(op->arena, set));
        return rf_op_step(op, "TagResource", params, true);
    }
    rf_set_at(op->arena, params, "TagKeys.Items",
              rf_sorted_strings(op->arena, rf_tag_list(op->arena, gone), "Key"));
    return rf_op_step(op, "UntagResource", params, !rf_count(set));
}

// A distribution can be deleted only once it is disabled everywhere.
static bool remove_distribution(rf_operation *op, const rf_value *item) {
    if (rf_true(rf_at(item, "DistributionConfig.Enabled"))) {
        rf_value *params = rf_op_params(op, "{'Id': '$id', 'IfMatch': '$item.ETag', "
                                            "'DistributionConfig': '$item.DistributionConfig'}");
        if (params)
            rf_set_at(op->arena, params, "DistributionConfig.Enabled", rf_bool(false));
        return rf_op_step(op, "UpdateDistribution", params, false);
    }
    if (!is_deployed(item))
        return rf_op_refuse(op, RF_FAULT_NOT_YET, "CloudFront is still disabling the distribution");
    return rf_op_delete(op);
}

const rf_hooks rf_distribution_hooks = {.name = "cloudfront.Distribution",
                                        .calls = "TagResource UntagResource UpdateDistribution",
                                        .amend = amend_distribution,
                                        .describe = describe_distribution,
                                        .retag = retag_distribution,
                                        .remove = remove_distribution};

static void drop_if_zero(rf_arena *arena, rf_value *object, const char *path) {
    if (rf_is_zero(rf_at(object, path)))
        rf_set_at(arena, object, path, NULL);
}

// A cache policy takes the place of a behaviour's own lifetimes.
static const rf_value *tidy_behavior(rf_arena *arena, const rf_value *given) {
    rf_value *behavior = rf_edit(arena, rf_without_blanks(arena, given));
    if (rf_get(behavior, "cachePolicyId")) {
        rf_set(arena, behavior, "minTtl", NULL);
        rf_set(arena, behavior, "defaultTtl", NULL);
        rf_set(arena, behavior, "maxTtl", NULL);
    }
    return behavior;
}

static const rf_value *tidy_origin(rf_arena *arena, const rf_value *given) {
    rf_value *origin = rf_edit(arena, rf_without_blanks(arena, given));
    drop_if_zero(arena, origin, "responseCompletionTimeout");
    if (!rf_true(rf_at(origin, "originShield.enabled")))
        rf_set_at(arena, origin, "originShield.originShieldRegion", NULL);
    return origin;
}

static const rf_value *tidy_error_response(rf_arena *arena, const rf_value *given) {
    rf_value *response = rf_edit(arena, given);
    drop_if_zero(arena, response, "responseCode");
    return response;
}

// CloudFront chooses the protocols for its own certificate, whatever is sent.
static const rf_value *tidy_certificate(rf_arena *arena, const rf_value *given) {
    rf_value *certificate = rf_edit(arena, rf_without_blanks(arena, given));
    if (rf_get(certificate, "acmCertificateArn") || rf_get(certificate, "iamCertificateId")) {
        rf_set(arena, certificate, "cloudfrontDefaultCertificate", rf_bool(false));
        return over(arena, "{\"minimumProtocolVersion\": \"TLSv1\"}", certificate);
    }
    rf_set(arena, certificate, "minimumProtocolVersion", NULL);
    rf_set(arena, certificate, "sslSupportMethod", NULL);
    return certificate;
}

static void tidy_distribution(rf_arena *arena, rf_value *inputs) {
    const rf_value *behavior = rf_get(inputs, "defaultCacheBehavior");
    const rf_value *certificate = rf_get(inputs, "viewerCertificate");
    if (behavior)
        rf_set(arena, inputs, "defaultCacheBehavior", tidy_behavior(arena, behavior));
    if (certificate)
        rf_set(arena, inputs, "viewerCertificate", tidy_certificate(arena, certificate));
    change_each(arena, inputs, "orderedCacheBehavior", tidy_behavior);
    change_each(arena, inputs, "origin", tidy_origin);
    change_each(arena, inputs, "customErrorResponse", tidy_error_response);
}

const rf_rules rf_distribution_rules = {"cloudfront.Distribution", NULL, tidy_distribution};
