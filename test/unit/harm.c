// The harm in an update, by the kinds' own files.
#include "test/support/check.h"

#include "engine/harm/harm.h"
#include "refold/cloud.h"

#define LIFECYCLE "bucketlifecycleconfiguration.s3.aws.upbound.io"
#define RULE(prefix, days)                                                                         \
    "[{\"filter\":{\"prefix\":\"" prefix "\"},\"expiration\":{\"days\":" #days "}}]"
#define POLICY(effect) "\"{\\\"Statement\\\":[{\\\"Effect\\\":\\\"" effect "\\\"}]}\""
#define DENY(parts) "\"{\\\"Statement\\\":{\\\"Effect\\\":\\\"Deny\\\"," parts "}}\""
#define Q(text) "\\\"" text "\\\""
#define ACTION(name) Q("Action") ":" Q(name)
#define UNLESS_FROM(ranges)                                                                        \
    Q("Condition") ":{" Q("NotIpAddress") ":{" Q("aws:SourceIp") ":[" ranges "]}}"
#define KEEP_IMAGES(count)                                                                         \
    "\"{" Q("rules") ":[{" Q("selection") ":{" Q("countNumber") ":" #count "}," Q(                 \
        "action") ":{" Q("type") ":" Q("expire") "}}]}\""
#define IAM_POLICY "policy.iam.aws.upbound.io", "policy"
#define IMAGES "lifecyclepolicy.ecr.aws.upbound.io", "policy"
#define RETENTION "topic.pubsub.gcp.upbound.io", "messageRetentionDuration"
#define TTL "table.dynamodb.aws.upbound.io", "ttl"

static const struct {
    const char *kind, *field, *from, *to;
    rf_harm_type harm;
} changes[] = {
    {LIFECYCLE, "rule", RULE("logs/", 30), RULE("logs/", 3), RF_LOSES_DATA},
    {LIFECYCLE, "rule", RULE("logs/", 30), RULE("", 30), RF_LOSES_DATA},
    {LIFECYCLE, "rule", RULE("logs/", 30), RULE("logs/", 90), RF_HARMLESS},
    {LIFECYCLE, "rule", RULE("logs/", 30), "[{\"transition\":[{\"days\":1}]}]", RF_HARMLESS},
    {"bucket.storage.gcp.upbound.io", "lifecycleRule", "[]", "[{\"action\":{\"type\":\"Delete\"}}]",
     RF_LOSES_DATA},
    {LIFECYCLE, "rule", RULE("a", 30),
     "[{\"id\":\"new\",\"filter\":{\"prefix\":\"a\"},\"expiration\":{\"days\":30},\"transition\":[{"
     "\"days\":1}]}]",
     RF_HARMLESS},
    {LIFECYCLE, "rule", "[]", "[{\"status\":\"Disabled\",\"expiration\":{\"days\":1}}]",
     RF_HARMLESS},
    {IMAGES, KEEP_IMAGES(100), KEEP_IMAGES(10), RF_LOSES_DATA},
    {IMAGES, KEEP_IMAGES(10), KEEP_IMAGES(100), RF_HARMLESS},
    {RETENTION, "\"86400s\"", "\"600s\"", RF_EXPOSES},
    {RETENTION, "\"86400s\"", "\"\"", RF_EXPOSES},
    {RETENTION, "\"\"", "\"600s\"", RF_HARMLESS},
    {TTL, "{\"enabled\":false}", "{\"enabled\":true}", RF_LOSES_DATA},
    {TTL, "{\"enabled\":true}", "{\"enabled\":false}", RF_HARMLESS},
    {IAM_POLICY, DENY(ACTION("s3:*")), DENY(ACTION("s3:GetObject")), RF_EXPOSES},
    {IAM_POLICY, DENY(ACTION("s3:GetObject")), DENY(ACTION("S3:*")), RF_HARMLESS},
    {IAM_POLICY, DENY(ACTION("*")), DENY(ACTION("*") "," UNLESS_FROM(Q("a"))), RF_EXPOSES},
    {IAM_POLICY, DENY(UNLESS_FROM(Q("a"))), DENY(UNLESS_FROM(Q("a") "," Q("b"))), RF_EXPOSES},
    {IAM_POLICY, DENY(UNLESS_FROM(Q("a") "," Q("b"))), DENY(UNLESS_FROM(Q("a"))), RF_HARMLESS},
    {"group.cloudwatchlogs.aws.upbound.io", "retentionInDays", "0", "7", RF_LOSES_DATA},
    {"group.cloudwatchlogs.aws.upbound.io", "retentionInDays", "7", "0", RF_HARMLESS},
    {"instance.rds.aws.upbound.io", "backupRetentionPeriod", "7", "0", RF_EXPOSES},
    {"bucketpolicy.s3.aws.upbound.io", "policy", POLICY("Deny"), POLICY("Allow"), RF_EXPOSES},
    {"bucketpolicy.s3.aws.upbound.io", "policy", POLICY("Allow"), POLICY("Deny"), RF_HARMLESS},
    {"bucketversioning.s3.aws.upbound.io", "versioningConfiguration", "{\"status\":\"Enabled\"}",
     "{\"status\":\"Suspended\"}", RF_EXPOSES},
    {"role.iam.aws.upbound.io", "permissionsBoundary", "\"a\"", "\"b\"", RF_EXPOSES},
    {"role.iam.aws.upbound.io", "permissionsBoundary", "\"\"", "\"b\"", RF_HARMLESS},
    {"instance.ec2.aws.upbound.io", "instanceType", "\"a\"", "\"b\"", RF_INTERRUPTS},
    {"instance.ec2.aws.upbound.io", "vpcSecurityGroupIds", "[\"a\"]", "[]", RF_INTERRUPTS},
    {"internetgateway.ec2.aws.upbound.io", "vpcId", "\"\"", "\"b\"", RF_HARMLESS},
};

TEST(each_change_has_its_harm) {
    rf_catalog *catalog = rf_catalog_builtin(rf_rules_named);
    for (size_t i = 0; i < RF_COUNT(changes); i++) {
        const rf_kind *kind = rf_kind_of_key(catalog, changes[i].kind);
        rf_harm harm = rf_harm_of_change(
            arena, rf_field_named(&kind->for_provider, changes[i].field),
            rf_json_read(arena, changes[i].from), rf_json_read(arena, changes[i].to));
        if (harm.type != changes[i].harm)
            check_fail(__FILE__, __LINE__, changes[i].to);
    }
    rf_catalog_free(catalog);
}
