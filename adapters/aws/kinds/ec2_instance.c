// EC2 instances. Some settings change only while the instance is stopped.
#include "adapters/aws/kinds/ec2_instance.h"

#include <string.h>

// On an instance from before refold stops it until it runs again, so that no crash leaves it
// stopped, and one that its owner stopped is never started.
#define STOP_TAG "refold-stopped"
#define STOP_TAG_PARAMS "{'Resources': ['$id'], 'Tags': [{'Key': '" STOP_TAG "', 'Value': 'true'}]}"
#define INSTANCE_IDS "{'InstanceIds': ['$id']}"

static bool is_in_state(const rf_value *instance, const char *state) {
    return rf_eq(rf_str(rf_at(instance, "State.Name")), state);
}

static bool was_stopped_by_us(rf_operation *e, const rf_value *instance) {
    return rf_get(rf_op_tags_of(e, instance), STOP_TAG) != NULL;
}

static const char *profile_of(const rf_value *instance) {
    const char *arn = rf_str(rf_at(instance, "IamInstanceProfile.Arn"));
    const char *slash = arn ? strrchr(arn, '/') : NULL;
    return slash ? slash + 1 : NULL;
}

static const char *wanted_user_data(rf_operation *e) {
    const char *encoded = rf_op_text(e, "userDataBase64");
    return encoded ? encoded : rf_base64(e->arena, rf_bytes_of(rf_op_text(e, "userData")));
}

// Under the field that the manifest uses, so that a change from one to the other settles.
static void describe_user_data(rf_operation *e, const rf_value *instance, rf_value *fields) {
    const char *encoded = rf_str(rf_at(instance, "UserData.Value"));
    rf_bytes text;
    if (rf_blank(encoded))
        return;
    if (!rf_op_text(e, "userDataBase64") && rf_unbase64(e->arena, encoded, &text) &&
        strlen(text.data) == text.size && rf_is_utf8(text))
        rf_set_str(e->arena, fields, "userData", text.data);
    else
        rf_set_str(e->arena, fields, "userDataBase64", encoded);
}

// To ask for no groups is to ask for the default one.
static void describe_groups(rf_operation *e, const rf_value *instance, rf_value *fields) {
    const rf_value *given = rf_get(e->task->inputs, "vpcSecurityGroupIds");
    const rf_value *groups = rf_get(instance, "SecurityGroups");
    if (given && !rf_count(given) && rf_count(groups) == 1 &&
        rf_eq(rf_get_str(rf_item(groups, 0), "GroupName"), "default"))
        rf_set(e->arena, fields, "vpcSecurityGroupIds", given);
}

static bool describe_instance(rf_operation *e, const rf_value *instance, rf_value *fields) {
    const char *monitoring = rf_str(rf_at(instance, "Monitoring.State"));
    rf_set(e->arena, fields, "monitoring",
           rf_bool(rf_eq(monitoring, "enabled") || rf_eq(monitoring, "pending")));
    rf_set_str(e->arena, fields, "iamInstanceProfile", profile_of(instance));
    rf_set(e->arena, fields, "resumed", rf_bool(!was_stopped_by_us(e, instance)));
    describe_user_data(e, instance, fields);
    describe_groups(e, instance, fields);
    rf_describe_disks(e, instance, fields);
    rf_describe_interfaces(e, instance, fields);
    return true;
}

static bool amend_instance(rf_operation *e, rf_value *params) {
    if (e->task->type != RF_TASK_CREATE)
        return true;
    const char *user_data = wanted_user_data(e);
    rf_set_str(e->arena, params, "UserData", rf_blank(user_data) ? NULL : user_data);
    if (rf_at(params, "InstanceMarketOptions.SpotOptions") &&
        !rf_at(params, "InstanceMarketOptions.MarketType"))
        rf_set(e->arena, params, "InstanceMarketOptions",
               rf_with(e->arena, rf_get(params, "InstanceMarketOptions"), "MarketType",
                       rf_string(e->arena, "spot")));
    rf_launch_with_interfaces(e, params);
    return rf_launch_with_disks(e, params);
}

static bool update_profile(rf_operation *e, const rf_value *instance) {
    const rf_value *listed =
        rf_op_read(e, "DescribeIamInstanceProfileAssociations",
                   rf_op_params(e, "{'Filters': [{'Name': 'instance-id', 'Values': ['$id']}]}"));
    if (!listed)
        return false;
    const rf_value *association = NULL;
    RF_EACH(each, rf_get(listed, "IamInstanceProfileAssociations"))
        if (rf_equal(rf_get(each->value, "InstanceId"), rf_get(instance, "InstanceId")) &&
            rf_starts(rf_get_str(each->value, "State"), "associat"))
            association = rf_get(each->value, "AssociationId");
    const rf_value *want = rf_op_var(e, "iamInstanceProfile");
    const rf_value *params =
        association ? rf_with(e->arena, NULL, "AssociationId", association) : rf_op_target(e);
    if (!want)
        return !association || rf_op_step(e, "DisassociateIamInstanceProfile", params, true);
    return rf_op_step(
        e, association ? "ReplaceIamInstanceProfileAssociation" : "AssociateIamInstanceProfile",
        rf_with(e->arena, params, "IamInstanceProfile.Name", want), true);
}

static bool wait_for_state(rf_operation *e) {
    return rf_op_refuse(e, RF_FAULT_NOT_YET,
                        "the instance is starting or stopping; refold will try again");
}

// Makes the call if the instance is stopped, or else takes the next step towards that.
static bool while_stopped(rf_operation *e, const rf_value *instance, const char *call,
                          const rf_value *params) {
    if (is_in_state(instance, "stopped"))
        return rf_op_step(e, call, params, true);
    if (!is_in_state(instance, "running"))
        return wait_for_state(e);
    if (!was_stopped_by_us(e, instance))
        return rf_op_step(e, "CreateTags", rf_op_params(e, STOP_TAG_PARAMS), false);
    return rf_op_step(e, "StopInstances", rf_op_params(e, INSTANCE_IDS), false);
}

static bool resume(rf_operation *e, const rf_value *instance) {
    if (!was_stopped_by_us(e, instance))
        return true;
    if (is_in_state(instance, "stopped"))
        return rf_op_step(e, "StartInstances", rf_op_params(e, INSTANCE_IDS), false);
    if (!is_in_state(instance, "running"))
        return wait_for_state(e);
    return rf_op_step(e, "DeleteTags", rf_op_params(e, STOP_TAG_PARAMS), true);
}

static rf_value *update_params(rf_operation *e) {
    return rf_op_send_fields(e, rf_op_target(e), e->task->inputs, "update", e->task->call);
}

static bool update_attribute(rf_operation *e, const rf_value *instance) {
    return while_stopped(e, instance, "ModifyInstanceAttribute", update_params(e));
}

// A type that doesn't exist is refused before the instance is stopped for it. The read takes a
// permission that a worker can do without.
static bool update_type(rf_operation *e, const rf_value *instance) {
    if (!is_in_state(instance, "running") || was_stopped_by_us(e, instance))
        return update_attribute(e, instance);
    const rf_reply *reply = rf_op_try(e, "DescribeInstanceTypes",
                                      rf_op_params(e, "{'InstanceTypes': ['$instanceType']}"));
    if (reply && rf_starts(reply->code, "InvalidInstanceType"))
        return rf_op_refuse(e, RF_FAULT_INVALID, "%s has no instance type %s: correct instanceType",
                            rf_aws_region(e->job), rf_op_text(e, "instanceType"));
    return reply && update_attribute(e, instance);
}

// An instance can't be without a group. One that is given none has its VPC's default group.
static bool update_groups(rf_operation *e, const rf_value *instance) {
    (void)instance;
    rf_value *params = update_params(e);
    if (params && !rf_count(rf_get(params, "Groups"))) {
        const rf_value *listed =
            rf_op_read(e, "DescribeSecurityGroups",
                       rf_op_params(e, "{'Filters': [{'Name': 'vpc-id', 'Values': ['$item.VpcId']},"
                                       "{'Name': 'group-name', 'Values': ['default']}]}"));
        if (!listed)
            return false;
        rf_set(e->arena, params, "Groups", rf_op_pick(e, listed, "SecurityGroups[*].GroupId"));
    }
    return rf_op_step(e, "ModifyInstanceAttribute", params, true);
}

static bool update_user_data(rf_operation *e, const rf_value *instance) {
    const char *want = wanted_user_data(e);
    if (rf_eq(want, rf_str(rf_at(instance, "UserData.Value"))))
        return true;
    return while_stopped(
        e, instance, "ModifyInstanceAttribute",
        rf_with(e->arena, rf_op_target(e), "UserData.Value", rf_string(e->arena, want)));
}

static bool update_reservation(rf_operation *e, const rf_value *instance) {
    return while_stopped(e, instance, "ModifyInstanceCapacityReservationAttributes",
                         update_params(e));
}

// Only a new type of host name needs the instance stopped.
static bool update_dns_name(rf_operation *e, const rf_value *instance) {
    rf_value *params = update_params(e);
    const rf_value *type = rf_get(params, "PrivateDnsHostnameType");
    if (type && !rf_equal(type, rf_at(instance, "PrivateDnsNameOptions.HostnameType")))
        return while_stopped(e, instance, "ModifyPrivateDnsNameOptions", params);
    if (params)
        rf_set(e->arena, params, "PrivateDnsHostnameType", NULL);
    return rf_op_step(e, "ModifyPrivateDnsNameOptions", params, true);
}

static bool update_instance(rf_operation *e, const rf_value *instance) {
    static const struct {
        const char *name;
        bool (*make)(rf_operation *e, const rf_value *instance);
    } updates[] = {
        {"addresses", rf_update_secondary_addresses},
        {"profile", update_profile},
        {"root", rf_update_root_disk},
        {"volumeTags", rf_update_volume_tags},
        {"groups", update_groups},
        {"type", update_type},
        {"ebsOptimized", update_attribute},
        {"userData", update_user_data},
        {"dnsName", update_dns_name},
        {"reservation", update_reservation},
        {"resume", resume},
    };
    instance = rf_op_complete(e, instance);
    for (size_t i = 0; i < RF_COUNT(updates) && instance; i++)
        if (rf_eq(updates[i].name, e->task->call))
            return updates[i].make(e, instance);
    return instance &&
           rf_op_refuse(e, RF_FAULT_INVALID, "Instance has no update %s", e->task->call);
}

static bool remove_instance(rf_operation *e, const rf_value *instance) {
    if (!rf_true(rf_op_var(e, "forceDestroy")))
        return rf_op_delete(e);
    if (!(instance = rf_op_complete(e, instance)))
        return false;
    static const char *const guards[] = {"DisableApiTermination.Value", "DisableApiStop.Value"};
    for (size_t i = 0; i < RF_COUNT(guards); i++)
        if (rf_true(rf_at(instance, guards[i])))
            return rf_op_step(e, "ModifyInstanceAttribute",
                              rf_with(e->arena, rf_op_target(e), guards[i], rf_bool(false)), false);
    return rf_op_delete(e);
}

const rf_kind_code rf_instance_code = {.name = "ec2.Instance",
                                       .describe = describe_instance,
                                       .amend = amend_instance,
                                       .update = update_instance,
                                       .remove = remove_instance};

static bool check_instance(const rf_value *fields, const char **field, rf_error *err) {
    return rf_refuse_both(fields, "userData", "userDataBase64", field, err);
}

const rf_rules rf_instance_rules = {"ec2.Instance", check_instance, NULL};
