// EC2 instances. Some settings change only while the instance is stopped.
#include "adapters/aws/hooks/ec2/instance.h"

#include <ctype.h>
#include <string.h>

// refold sets this tag before it stops an instance for an update, and removes it once the instance
// runs again. After a crash, the tag shows that the instance must be started. An instance that its
// owner stopped has no such tag, so refold leaves it stopped.
#define STOP_TAG "refold-stopped"
#define STOP_TAG_PARAMS "{'Resources': ['$id'], 'Tags': [{'Key': '" STOP_TAG "', 'Value': 'true'}]}"
#define INSTANCE_IDS "{'InstanceIds': ['$id']}"

static bool is_in_state(const rf_value *instance, const char *state) {
    return rf_eq(rf_str(rf_at(instance, "State.Name")), state);
}

static bool was_stopped_by_us(rf_operation *op, const rf_value *instance) {
    return rf_get(rf_op_tags_of(op, instance), STOP_TAG) != NULL;
}

static const char *profile_of(const rf_value *instance) {
    const char *arn = rf_str(rf_at(instance, "IamInstanceProfile.Arn"));
    const char *slash = arn ? strrchr(arn, '/') : NULL;
    return slash ? slash + 1 : NULL;
}

// The text without its line breaks if that is padded base64, and otherwise NULL. This is stricter
// than rf_unbase64, which skips spaces and so would take some sentences for base64.
static const char *as_base64(rf_arena *arena, const char *text) {
    char *joined = rf_strdup(arena, rf_bytes_of(text).data);
    size_t size = 0;
    for (const char *c = joined; *c; c++)
        if (*c != '\r' && *c != '\n')
            joined[size++] = *c;
    joined[size] = '\0';
    size_t digits =
        strspn(joined, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/");
    size_t padding = strspn(joined + digits, "=");
    return size && size % 4 == 0 && digits + padding == size && padding <= 2 ? joined : NULL;
}

// The user data as EC2 takes it. Like upstream, this doesn't encode a userData that is base64
// already.
static const char *wanted_user_data(rf_operation *op) {
    const char *encoded = rf_op_text(op, "userDataBase64"), *text = rf_op_text(op, "userData");
    if (encoded)
        return encoded;
    rf_bytes data = rf_bytes_of(text), decoded;
    encoded = as_base64(op->arena, text);
    return rf_base64(op->arena,
                     encoded && rf_unbase64(op->arena, encoded, &decoded) ? decoded : data);
}

// Shows the user data as userData or as userDataBase64, whichever the manifest uses. A manifest
// that switches between the two then needs no update. A base64 userData also matches an instance
// that holds that very text, so no instance is stopped only to change the encoding.
static void describe_user_data(rf_operation *op, const rf_value *instance, rf_value *fields) {
    const char *encoded = rf_str(rf_at(instance, "UserData.Value"));
    rf_bytes text;
    if (rf_blank(encoded))
        return;
    if (rf_op_text(op, "userData") && rf_eq(encoded, wanted_user_data(op)))
        rf_set(op->arena, fields, "userData", rf_op_var(op, "userData"));
    else if (!rf_op_text(op, "userDataBase64") && rf_unbase64(op->arena, encoded, &text) &&
             strlen(text.data) == text.size && rf_is_utf8(text))
        rf_set_str(op->arena, fields, "userData", text.data);
    else
        rf_set_str(op->arena, fields, "userDataBase64", encoded);
}

// An empty vpcSecurityGroupIds means the VPC's default group, so that group alone is shown as [].
static void describe_groups(rf_operation *op, const rf_value *instance, rf_value *fields) {
    const rf_value *given = rf_get(op->task->inputs, "vpcSecurityGroupIds");
    const rf_value *groups = rf_get(instance, "SecurityGroups");
    if (given && !rf_count(given) && rf_count(groups) == 1 &&
        rf_eq(rf_get_str(rf_item(groups, 0), "GroupName"), "default"))
        rf_set(op->arena, fields, "vpcSecurityGroupIds", given);
}

// Only the T family has CPU credits. EC2 refuses to set or read them for any other type, and
// upstream then ignores creditSpecification, which a manifest often keeps after a resize.
static bool lacks_credits(const char *type) {
    return type && !(type[0] == 't' && isdigit((unsigned char)type[1]));
}

// Shows the manifest's values for the settings that EC2 doesn't take in the instance's present
// form.
static void describe_idle_settings(rf_operation *op, const rf_value *instance, rf_value *fields) {
    if (lacks_credits(rf_get_str(instance, "InstanceType")))
        rf_set(op->arena, fields, "creditSpecification", rf_op_var(op, "creditSpecification"));
    const rf_value *shown = rf_get(fields, "metadataOptions");
    const rf_value *given = rf_op_var(op, "metadataOptions");
    if (rf_eq(rf_get_str(shown, "httpEndpoint"), "disabled") &&
        rf_eq(rf_get_str(given, "httpEndpoint"), "disabled"))
        rf_set(op->arena, fields, "metadataOptions", rf_merge(op->arena, shown, given));
}

static bool describe_instance(rf_operation *op, const rf_value *instance, rf_value *fields) {
    rf_set_str(op->arena, fields, "iamInstanceProfile", profile_of(instance));
    rf_set(op->arena, fields, "resumed", rf_bool(!was_stopped_by_us(op, instance)));
    describe_user_data(op, instance, fields);
    describe_groups(op, instance, fields);
    describe_idle_settings(op, instance, fields);
    rf_describe_disks(op, instance, fields);
    rf_describe_interfaces(op, instance, fields);
    return true;
}

// A call that turns the metadata service off may set none of the service's other options.
static bool amend_update(rf_operation *op, rf_value *params) {
    static const char *const options[] = {"HttpProtocolIpv6", "HttpPutResponseHopLimit",
                                          "HttpTokens", "InstanceMetadataTags"};
    if (rf_eq(rf_get_str(params, "HttpEndpoint"), "disabled"))
        for (size_t i = 0; i < RF_COUNT(options); i++)
            rf_set(op->arena, params, options[i], NULL);
    return true;
}

static bool amend_instance(rf_operation *op, rf_value *params) {
    if (op->task->type != RF_TASK_CREATE)
        return amend_update(op, params);
    if (lacks_credits(rf_get_str(params, "InstanceType")))
        rf_set(op->arena, params, "CreditSpecification", NULL);
    const char *user_data = wanted_user_data(op);
    rf_set_str(op->arena, params, "UserData", rf_blank(user_data) ? NULL : user_data);
    rf_launch_with_interfaces(op, params);
    return rf_launch_with_disks(op, params);
}

static bool update_profile(rf_operation *op, const rf_value *instance) {
    const rf_value *listed =
        rf_op_read(op, "DescribeIamInstanceProfileAssociations",
                   rf_op_params(op, "{'Filters': [{'Name': 'instance-id', 'Values': ['$id']}]}"));
    if (!listed)
        return false;
    const rf_value *association = NULL;
    RF_EACH(each, rf_get(listed, "IamInstanceProfileAssociations"))
        if (rf_equal(rf_get(each->value, "InstanceId"), rf_get(instance, "InstanceId")) &&
            rf_starts(rf_get_str(each->value, "State"), "associat"))
            association = rf_get(each->value, "AssociationId");
    const rf_value *want = rf_op_var(op, "iamInstanceProfile");
    const rf_value *params =
        association ? rf_with(op->arena, NULL, "AssociationId", association) : rf_op_target(op);
    // EC2 replaces a profile only on a running instance. Any other loses its old profile first.
    if (association && (!want || !is_in_state(instance, "running")))
        return rf_op_step_on_part(op, "DisassociateIamInstanceProfile", params, !want);
    if (!want)
        return true;
    return rf_op_step_on_part(
        op, association ? "ReplaceIamInstanceProfileAssociation" : "AssociateIamInstanceProfile",
        rf_with(op->arena, params, "IamInstanceProfile.Name", want), true);
}

static bool wait_for_state(rf_operation *op) {
    return rf_op_refuse(op, RF_FAULT_NOT_YET,
                        "the instance is starting or stopping; refold will try again");
}

// Makes the call if the instance is stopped. Otherwise takes the next step towards stopping it.
static bool while_stopped(rf_operation *op, const rf_value *instance, const char *call,
                          const rf_value *params) {
    if (is_in_state(instance, "stopped"))
        return rf_op_step(op, call, params, true);
    if (!is_in_state(instance, "running"))
        return wait_for_state(op);
    // Soon after a restart, a read may still show the tag that the restart removed.
    bool is_tagged = op->task->follows_update ? rf_has_str(op->task->steps_taken, "CreateTags")
                                              : was_stopped_by_us(op, instance);
    if (!is_tagged)
        return rf_op_step(op, "CreateTags", rf_op_params(op, STOP_TAG_PARAMS), false);
    return rf_op_step(op, "StopInstances", rf_op_params(op, INSTANCE_IDS), false);
}

static bool resume(rf_operation *op, const rf_value *instance) {
    if (!was_stopped_by_us(op, instance))
        return true;
    // Soon after the stop, a read that says "running" may be from before it.
    bool may_be_stale =
        op->task->follows_update && !rf_has_str(op->task->steps_taken, "StartInstances");
    if (is_in_state(instance, "stopped") || (is_in_state(instance, "running") && may_be_stale))
        return rf_op_step(op, "StartInstances", rf_op_params(op, INSTANCE_IDS), false);
    if (!is_in_state(instance, "running"))
        return wait_for_state(op);
    return rf_op_step(op, "DeleteTags", rf_op_params(op, STOP_TAG_PARAMS), true);
}

static bool update_attribute(rf_operation *op, const rf_value *instance) {
    return while_stopped(op, instance, "ModifyInstanceAttribute", rf_op_update_params(op));
}

// Checks that the new instance type exists before stopping the instance. If the worker lacks the
// permission for that read, the update goes ahead unchecked.
static bool update_type(rf_operation *op, const rf_value *instance) {
    if (!is_in_state(instance, "running") || was_stopped_by_us(op, instance))
        return update_attribute(op, instance);
    const rf_reply *reply = rf_op_try(op, "DescribeInstanceTypes",
                                      rf_op_params(op, "{'InstanceTypes': ['$instanceType']}"));
    if (reply && rf_starts(reply->code, "InvalidInstanceType"))
        return rf_op_refuse(op, RF_FAULT_INVALID,
                            "%s has no instance type %s: correct instanceType",
                            rf_op_text(op, "region"), rf_op_text(op, "instanceType"));
    return reply && update_attribute(op, instance);
}

static bool update_credits(rf_operation *op, const rf_value *instance) {
    if (lacks_credits(rf_get_str(instance, "InstanceType")))
        return true;
    return rf_op_step(op, "ModifyInstanceCreditSpecification",
                      rf_op_params(op, "{'InstanceCreditSpecifications': [{'InstanceId': '$id',"
                                       "'CpuCredits': '$creditSpecification.cpuCredits'}]}"),
                      true);
}

static bool update_user_data(rf_operation *op, const rf_value *instance) {
    const char *want = wanted_user_data(op);
    if (rf_eq(want, rf_str(rf_at(instance, "UserData.Value"))))
        return true;
    return while_stopped(
        op, instance, "ModifyInstanceAttribute",
        rf_with(op->arena, rf_op_target(op), "UserData.Value", rf_string(op->arena, want)));
}

static bool update_reservation(rf_operation *op, const rf_value *instance) {
    return while_stopped(op, instance, "ModifyInstanceCapacityReservationAttributes",
                         rf_op_update_params(op));
}

// Of the DNS name options, only a change of hostnameType needs the instance to be stopped.
static bool update_dns_name(rf_operation *op, const rf_value *instance) {
    rf_value *params = rf_op_update_params(op);
    const rf_value *type = rf_get(params, "PrivateDnsHostnameType");
    if (type && !rf_equal(type, rf_at(instance, "PrivateDnsNameOptions.HostnameType")))
        return while_stopped(op, instance, "ModifyPrivateDnsNameOptions", params);
    if (params)
        rf_set(op->arena, params, "PrivateDnsHostnameType", NULL);
    return rf_op_step(op, "ModifyPrivateDnsNameOptions", params, true);
}

static bool update_instance(rf_operation *op, const rf_value *instance) {
    static const struct {
        const char *name;
        bool (*make)(rf_operation *op, const rf_value *instance);
    } updates[] = {
        {"profile", update_profile},
        {"root", rf_update_root_disk},
        {"volumeTags", rf_update_volume_tags},
        {"groups", rf_update_groups},
        {"sourceDestCheck", rf_update_source_check},
        {"credits", update_credits},
        {"type", update_type},
        {"ebsOptimized", update_attribute},
        {"userData", update_user_data},
        {"dnsName", update_dns_name},
        {"reservation", update_reservation},
        {"resume", resume},
    };
    instance = rf_op_complete(op, instance);
    for (size_t i = 0; i < RF_COUNT(updates) && instance; i++)
        if (rf_eq(updates[i].name, op->task->call))
            return updates[i].make(op, instance);
    return instance &&
           rf_op_refuse(op, RF_FAULT_INVALID, "Instance has no update %s", op->task->call);
}

static bool would_launch_again(const rf_value *request) {
    const char *state = rf_get_str(request, "State");
    return rf_eq(rf_get_str(request, "Type"), "persistent") &&
           (rf_eq(state, "open") || rf_eq(state, "active") || rf_eq(state, "disabled"));
}

// A persistent Spot request replaces an instance that is terminated, so it is cancelled first.
static bool remove_instance(rf_operation *op, const rf_value *instance) {
    if (rf_is_zero(rf_get(instance, "SpotInstanceRequestId")))
        return rf_op_delete(op);
    const rf_value *params =
        rf_op_params(op, "{'SpotInstanceRequestIds': ['$item.SpotInstanceRequestId']}");
    const rf_reply *reply = rf_op_try(op, "DescribeSpotInstanceRequests", params);
    if (!reply || (reply->fault && !rf_op_missed(op, reply)))
        return false;
    const rf_value *request = reply->fault ? NULL : rf_at(reply->value, "SpotInstanceRequests[0]");
    if (!request && op->task->may_be_unseen)
        return rf_op_refuse(op, RF_FAULT_NOT_YET,
                            "the instance's Spot request is too new to be seen");
    return would_launch_again(request)
               ? rf_op_step_on_part(op, "CancelSpotInstanceRequests", params, false)
               : rf_op_delete(op);
}

const rf_hooks rf_instance_hooks = {
    .name = "ec2.Instance",
    .calls = "AssociateIamInstanceProfile CancelSpotInstanceRequests CreateTags DeleteTags "
             "DescribeIamInstanceProfileAssociations DescribeImages DescribeInstanceTypes "
             "DescribeLaunchTemplateVersions DescribeSecurityGroups DescribeSpotInstanceRequests "
             "DisassociateIamInstanceProfile ModifyInstanceAttribute "
             "ModifyInstanceCapacityReservationAttributes ModifyInstanceCreditSpecification "
             "ModifyNetworkInterfaceAttribute ModifyPrivateDnsNameOptions ModifyVolume "
             "ReplaceIamInstanceProfileAssociation StartInstances StopInstances",
    .describe = describe_instance,
    .amend = amend_instance,
    .update = update_instance,
    .remove = remove_instance};
