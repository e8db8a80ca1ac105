// Reading CloudTrail's events, and finding the resources that they concern.
#include "adapters/aws/changes/queue_url.h"
#include "engine/hints/index.h"
#include "test/support/check.h"

#include <stdlib.h>
#include <string.h>

#define ACCOUNT "123456789012"
#define REGION "eu-north-1"
enum { MOST_RESOURCES = 12000 };

// `more` holds further members of the record, in which ' stands for ".
static const char *event(rf_arena *arena, const char *source, const char *name, const char *more) {
    const char *usual = rf_format(arena,
                                  "{'eventSource':'%s.amazonaws.com','eventName':'%s',"
                                  "'awsRegion':'" REGION "','recipientAccountId':'" ACCOUNT "'}",
                                  source, name);
    rf_value *whole = rf_object(arena);
    rf_set_str(arena, whole, "detail-type", "AWS API Call via CloudTrail");
    rf_set(arena, whole, "detail",
           rf_merge(arena, json(arena, usual), json(arena, rf_format(arena, "{%s}", more))));
    return rf_json(arena, whole);
}

static rf_message_type type_of(rf_arena *arena, const char *body) {
    return rf_change_parse(arena, rf_bytes_of(body), &(rf_change){0});
}

static rf_change parsed(rf_arena *arena, const char *body) {
    rf_change change;
    CHECK_INT(rf_change_parse(arena, rf_bytes_of(body), &change), RF_MESSAGE_CHANGE);
    return change;
}

static const char *principal(rf_arena *arena, const char *identity) {
    const char *more = rf_format(arena, "'userIdentity':%s", identity);
    return parsed(arena, event(arena, "iam", "TagRole", more)).principal;
}

TEST(each_type_of_identity_has_a_name) {
    CHECK_STR(principal(arena, "{'type':'AssumedRole','arn':'arn:aws:sts::1:assumed-role/ops/ann',"
                               "'accountId':'1','invokedBy':'cloudformation.amazonaws.com'}"),
              "arn:aws:sts::1:assumed-role/ops/ann");
    CHECK_STR(principal(arena, "{'type':'AWSService','invokedBy':'autoscaling.amazonaws.com'}"),
              "autoscaling.amazonaws.com");
    CHECK_STR(principal(arena, "{'type':'IdentityCenterUser','accountId':'1',"
                               "'onBehalfOf':{'userId':'5448-94e8'}}"),
              "5448-94e8");
    CHECK_STR(principal(arena, "{'type':'AWSAccount','accountId':'42','principalId':'AID'}"), "42");
    CHECK_STR(principal(arena, "7"), "an unnamed principal");
    CHECK_STR(principal(arena, "{'arn':' \\n'}"), "an unnamed principal");
    CHECK_STR(principal(arena, "{'arn':'a\\u001b[2J\\nb\\u202e'}"), "a [2J b?");
}

TEST(reads_failures_and_other_messages_are_no_changes) {
    CHECK_INT(type_of(arena, event(arena, "kms", "Decrypt", "'readOnly':true")),
              RF_MESSAGE_NO_CHANGE);
    CHECK_INT(type_of(arena, event(arena, "ec2", "DescribeVpcs", "")), RF_MESSAGE_NO_CHANGE);
    CHECK_INT(type_of(arena, event(arena, "ec2", "DeleteVpc", "'errorCode':'Client.DryRun'")),
              RF_MESSAGE_NO_CHANGE);
    CHECK_INT(type_of(arena, event(arena, "ec2", "<b>Delete", "")), RF_MESSAGE_UNKNOWN);
    CHECK_INT(type_of(arena, "{\"detail-type\":\"Order\",\"detail\":{}}"), RF_MESSAGE_UNKNOWN);
    CHECK_INT(type_of(arena, "hello"), RF_MESSAGE_UNKNOWN);
}

TEST(an_event_may_come_through_sns_and_name_its_version) {
    rf_value *wrapped = rf_object(arena);
    rf_set_str(arena, wrapped, "Type", "Notification");
    rf_set_str(arena, wrapped, "Message",
               event(arena, "lambda", "AddPermission20150331v2",
                     "'eventTime':'1970-01-01T00:00:07Z','requestParameters':{'a':[{'b':'f'},8]}"));
    rf_change change = parsed(arena, rf_json(arena, wrapped));
    CHECK_STR(change.action, "AddPermission");
    CHECK_INT(change.time, 7000);
    CHECK_JSON(change.names, "['f','8']");
    CHECK_STR(parsed(arena, event(arena, "cloudfront", "UpdateDistribution2020_05_31", "")).action,
              "UpdateDistribution");
}

static const char *region_of(rf_arena *arena, const char *text) {
    rf_queue_url url;
    rf_error err;
    return rf_queue_url_parse(arena, text, &url, &err) ? url.region : "refused";
}

TEST(a_queues_url_gives_its_region) {
    CHECK_STR(region_of(arena, "https://sqs.eu-north-1.amazonaws.com/" ACCOUNT "/q"), REGION);
    CHECK_STR(region_of(arena, "https://eu-north-1.queue.amazonaws.com/" ACCOUNT "/q"), REGION);
    CHECK_STR(region_of(arena, "https://vpce-1.sqs.eu-north-1.vpce.amazonaws.com/" ACCOUNT "/q"),
              REGION);
    CHECK_STR(region_of(arena, "http://127.0.0.1:5000/" ACCOUNT "/q.fifo"), "");
    CHECK_STR(region_of(arena, "arn:aws:sqs:eu-north-1:" ACCOUNT ":q"), "refused");
    CHECK_STR(region_of(arena, "https://sqs.eu-north-1.amazonaws.com/12345/q"), "refused");
    CHECK_STR(region_of(arena, "https://sqs.eu-north-1.amazonaws.com/" ACCOUNT), "refused");
    CHECK_STR(region_of(arena, ""), "refused");
}

typedef struct {
    rf_arena *arena;
    rf_catalog *catalog;
    rf_state state;
    rf_name_index *index;
} estate;

static estate *estate_new(rf_arena *arena) {
    estate *e = RF_NEW(arena, estate, 1);
    *e = (estate){arena, rf_catalog_builtin(rf_rules_named),
                  .state.resource_capacity = MOST_RESOURCES};
    e->index = rf_name_index_new(&e->state, e->catalog, rf_cloud_writes_of);
    return e;
}

static void estate_free(estate *e) {
    rf_name_index_free(e->index);
    rf_catalog_free(e->catalog);
}

// `kind` is like "vpc.ec2". The resource has its object's id as its name.
static rf_resource *add(estate *e, const char *kind, const char *id, const char *locator,
                        const char *fields) {
    rf_resource *resource = RF_NEW(e->arena, rf_resource, 1);
    resource->key = rf_format(e->arena, "%s.aws.upbound.io/%s", kind, id);
    resource->index = (uint32_t)e->state.resource_count++;
    rf_object_state *object = resource->objects = RF_NEW(e->arena, rf_object_state, 1);
    bool is_global = rf_kind_of_key(e->catalog, resource->key)->global;
    object->identity = (rf_identity){.account = ACCOUNT,
                                     .region = is_global ? "" : REGION,
                                     .id = id,
                                     .locator = rf_json(e->arena, json(e->arena, locator))};
    object->observation.fields = rf_json(e->arena, json(e->arena, fields));
    rf_name_index_update(e->index, resource);
    return resource;
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// The resources found, in order, each as "KIND:ID".
static const char *found_for(const estate *e, const char *body) {
    rf_change change = parsed(e->arena, body);
    rf_suspect suspects[RF_MOST_SUSPECTS];
    const char *names[RF_MOST_SUSPECTS];
    size_t count = rf_name_index_find(e->index, &change, suspects);
    for (size_t i = 0; i < count; i++) {
        const char *key = suspects[i].resource->key;
        names[i] =
            rf_format(e->arena, "%.*s:%s", (int)strcspn(key, "."), key, strchr(key, '/') + 1);
    }
    qsort((void *)names, count, sizeof *names, by_text);
    rf_buf text = {.arena = e->arena};
    for (size_t i = 0; i < count; i++)
        rf_buf_format(&text, "%s%s", i ? " " : "", names[i]);
    return rf_buf_text(&text);
}

static const char *found(const estate *e, const char *source, const char *name,
                         const char *parameters) {
    const char *more = rf_format(e->arena, "'requestParameters':%s", parameters);
    return found_for(e, event(e->arena, source, name, more));
}

TEST(a_vpcs_id_doesnt_reach_its_dependents) {
    estate *e = estate_new(arena);
    add(e, "vpc.ec2", "vpc-1", "{}", "{}");
    for (int count = 0; count < 10000; count++) {
        add(e, "subnet.ec2", rf_format(arena, "subnet-%d", count),
            rf_format(arena, "{'vpcId':'vpc-1','cidrBlock':'10.%d.%d.0/24'}", count / 256,
                      count % 256),
            "{'vpcId':'vpc-1'}");
        if (count != 2 && count != 500 && count != 9999)
            continue;
        CHECK_STR(
            found(e, "ec2", "CreateTags", "{'resourcesSet':{'items':[{'resourceId':'vpc-1'}]}}"),
            "vpc:vpc-1");
        CHECK_STR(found(e, "ec2", "CreateSubnet", "{'vpcId':'vpc-1','cidrBlock':'11.0.0.0/24'}"),
                  "vpc:vpc-1");
        CHECK_STR(found(e, "ec2", "ModifyVpcAttribute", "{'vpcId':'vpc-1'}"), "vpc:vpc-1");
        CHECK_STR(found(e, "ec2", "DeleteSubnet", "{'subnetId':'subnet-1'}"), "subnet:subnet-1");
    }
    estate_free(e);
}

TEST(a_name_counts_only_in_its_account_region_and_service) {
    estate *e = estate_new(arena);
    add(e, "table.dynamodb", "shop", "{'_name':'shop'}", "{'arn':'arn:aws:dynamodb:::table/shop'}");
    add(e, "role.iam", "Shop", "{'_name':'Shop'}", "{}");
    add(e, "eip.ec2", "eipalloc-1", "{}", "{'associationId':'eipassoc-2'}");
    CHECK_STR(found(e, "ec2", "DisassociateAddress", "{'associationId':'eipassoc-2'}"),
              "eip:eipalloc-1");
    add(e, "metricalarm.cloudwatch", "shop", "{'_name':'shop'}", "{}");
    const char *table = "'requestParameters':{'tableName':'shop'}";
    CHECK_STR(found_for(e, event(arena, "dynamodb", "UpdateTable", table)), "table:shop");
    CHECK_STR(found_for(e, event(arena, "dynamodb", "UpdateTable",
                                 rf_format(arena, "%s,'awsRegion':'us-east-1'", table))),
              "");
    CHECK_STR(found_for(e, event(arena, "dynamodb", "UpdateTable",
                                 rf_format(arena, "%s,'recipientAccountId':'42'", table))),
              "");
    CHECK_STR(
        found_for(e, event(arena, "iam", "TagRole",
                           "'awsRegion':'us-east-1','requestParameters':{'roleName':'shop'}")),
        "role:Shop");
    CHECK_STR(found(e, "monitoring", "DeleteAlarms", "{'alarmNames':['shop']}"),
              "metricalarm:shop");
    CHECK_STR(found(e, "tagging", "TagResources", "{'l':['arn:aws:dynamodb:::table/shop']}"),
              "table:shop");
    estate_free(e);
}

TEST(an_event_that_names_a_parent_reaches_the_child_that_it_describes) {
    estate *e = estate_new(arena);
    add(e, "securitygroup.ec2", "sg-1", "{'vpcId':'vpc-1','name':'web'}", "{}");
    for (int port = 7; port <= 66; port++)
        add(e, "securitygroupingressrule.ec2", rf_format(arena, "sgr-%d", port),
            rf_format(arena,
                      "{'securityGroupId':'sg-1','ipProtocol':'tcp','fromPort':%d,'toPort':%d,"
                      "'cidrIpv4':'10.0.0.0/8'}",
                      port, port),
            "{}");
    CHECK_STR(found(e, "ec2", "RevokeSecurityGroupIngress",
                    "{'groupId':'sg-1','ipPermissions':{'items':[{'ipProtocol':'6','fromPort':22,"
                    "'toPort':22,'ipRanges':{'items':[{'cidrIp':'10.0.0.0/8'}]}}]}}"),
              "securitygroup:sg-1 securitygroupingressrule:sgr-22");
    CHECK_STR(found(e, "ec2", "ModifySecurityGroupRules",
                    "{'ModifySecurityGroupRulesRequest':{'GroupId':'sg-1','SecurityGroupRule':"
                    "{'SecurityGroupRuleId':'sgr-7','tag':1}}}"),
              "securitygroup:sg-1 securitygroupingressrule:sgr-7");
    CHECK_STR(found(e, "ec2", "RevokeSecurityGroupIngress", "{'groupId':'sg-1'}"),
              "securitygroup:sg-1");

    for (int n = 0; n < 40; n++) {
        add(e, "rolepolicyattachment.iam", rf_format(arena, "r%d/p", n),
            rf_format(arena, "{'role':'r%d','policyArn':'arn:aws:iam::aws:policy/p'}", n), "{}");
        add(e, "rolepolicy.iam", rf_format(arena, "r%d:main", n),
            rf_format(arena, "{'role':'r%d','_name':'main'}", n), "{}");
    }
    const char *detach = "{'roleName':'%s','policyArn':'arn:aws:iam::aws:policy/p'}";
    CHECK_STR(found(e, "iam", "DetachRolePolicy", rf_format(arena, detach, "r3")),
              "rolepolicyattachment:r3/p");
    CHECK_STR(found(e, "iam", "DetachRolePolicy", rf_format(arena, detach, "unmanaged")), "");
    CHECK_STR(found(e, "iam", "DeleteRolePolicy", "{'roleName':'r5','policyName':'main'}"),
              "rolepolicy:r5:main");
    estate_free(e);
}

TEST(a_setting_is_read_only_for_its_own_calls) {
    estate *e = estate_new(arena);
    add(e, "bucket.s3", "b", "{'_name':'b'}", "{'arn':'arn:aws:s3:::b'}");
    add(e, "bucketpolicy.s3", "b", "{'bucket':'b'}", "{}");
    add(e, "bucketpublicaccessblock.s3", "b", "{'bucket':'b'}", "{}");
    add(e, "bucketlifecycleconfiguration.s3", "b", "{'bucket':'b'}", "{}");
    CHECK_STR(found(e, "s3", "PutBucketTagging", "{'bucketName':'b'}"), "bucket:b");
    CHECK_STR(found(e, "s3", "DeleteBucketPublicAccessBlock", "{'bucketName':'b'}"),
              "bucket:b bucketpublicaccessblock:b");
    CHECK_STR(found_for(e, event(arena, "s3", "PutBucketLifecycle",
                                 "'resources':[{'ARN':'arn:aws:s3:::b'}]")),
              "bucket:b bucketlifecycleconfiguration:b");

    add(e, "queue.sqs", "https://a/1/q", "{'name':'q'}", "{}");
    add(e, "queuepolicy.sqs", "https://a/1/q", "{'queueUrl':'https://a/1/q'}", "{}");
    CHECK_STR(found(e, "sqs", "SetQueueAttributes", "{'queueUrl':'https://b/1/q'}"),
              "queue:https://a/1/q queuepolicy:https://a/1/q");
    estate_free(e);
}

TEST(a_record_is_found_in_a_large_zone) {
    estate *e = estate_new(arena);
    for (int n = 0; n < 2000; n++)
        add(e, "record.route53", rf_format(arena, "Z1_h%d_A", n),
            rf_format(arena, "{'zoneId':'Z1','name':'h%d','type':'A'}", n),
            rf_format(arena, "{'fqdn':'h%d.example.com'}", n));
    CHECK_STR(found(e, "route53", "ChangeResourceRecordSets",
                    "{'hostedZoneId':'/hostedzone/Z1','changeBatch':{'changes':[{'action':'UPSERT',"
                    "'resourceRecordSet':{'name':'H9.example.com.','type':'A'}}]}}"),
              "record:Z1_h9_A");
    estate_free(e);
}

TEST(the_index_follows_a_replacement_and_bounds_one_event) {
    estate *e = estate_new(arena);
    rf_resource *vpc = add(e, "vpc.ec2", "vpc-1", "{}", "{}");
    vpc->objects->identity.id = "vpc-2";
    rf_name_index_update(e->index, vpc);
    CHECK_STR(found(e, "ec2", "DeleteVpc", "{'vpcId':'vpc-1'}"), "");
    CHECK_STR(found(e, "ec2", "DeleteVpc", "{'vpcId':'vpc-2'}"), "vpc:vpc-1");
    vpc->objects = NULL;
    rf_name_index_update(e->index, vpc);
    CHECK_STR(found(e, "ec2", "DeleteVpc", "{'vpcId':'vpc-2'}"), "");

    rf_value *ids = rf_list(arena);
    for (int n = 0; n < 1000; n++) {
        rf_push(arena, ids, rf_string(arena, rf_format(arena, "i-%d", n)));
        add(e, "instance.ec2", rf_format(arena, "i-%d", n), "{}", "{}");
    }
    rf_change all = {ACCOUNT, REGION, "ec2", "StopInstances", .names = ids};
    rf_suspect suspects[RF_MOST_SUSPECTS];
    CHECK_INT(rf_name_index_find(e->index, &all, suspects), RF_MOST_SUSPECTS);
    estate_free(e);
}
