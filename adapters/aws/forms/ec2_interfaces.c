// The form `interfaces` in `delete.users`: finds the owners of the network interfaces that keep a
// VPC, a subnet, a security group or an address in use. Also deletes the interfaces that Lambda has
// left.
#include "adapters/aws/forms/ec2_interfaces.h"

#include <string.h>

#define LAMBDA_INTERFACE "AWS Lambda VPC ENI"

// EC2 doesn't say which AWS service created an interface, but each service starts the interface's
// description with fixed words.
static const struct {
    const char *start, *service, *owner; // without a service, the last word is the owner's id
} descriptions[] = {
    {"RDSNetworkInterface", "rds", "a database"},
    {LAMBDA_INTERFACE, "lambda", "a Lambda function (which may outlast it by 45 minutes)"},
    {"Amazon EKS", "eks", "an EKS cluster"},
    {"aws-K8S-", "eks", "an EKS node"},
    {"ELB app/", "elbv2", "a load balancer"},
    {"ELB net/", "elbv2", "a load balancer"},
    {"ELB gwy/", "elbv2", "a load balancer"},
    {"ELB ", "elb", "a classic load balancer"},
    {"Network interface for DBProxy ", "rds", "a database proxy"},
    {"DO NOT DELETE - Amazon MSK ", "kafka", "an MSK cluster"},
    {"arn:aws:ecs:", "ecs", "an ECS task"},
    {"Interface for NAT Gateway nat-", NULL, "the NAT gateway"},
    {"VPC Endpoint Interface vpce-", NULL, "the endpoint"},
    {"Network Interface for Transit Gateway Attachment tgw-", NULL, "the attachment"},
    {"ElastiCache", "elasticache", "a cache"},
    {"EFS mount target", "efs", "a file system"},
};

const char *rf_ec2_owning_service(const rf_value *item) {
    const char *service = NULL;
    RF_EACH(tag, rf_get(item, "Tags")) {
        const char *key = rf_get_str(tag->value, "Key");
        if (rf_eq(key, "aws:eks:cluster-name") || rf_eq(key, "eks:cluster-name"))
            return "eks"; // its nodes are in an Auto Scaling group too
        service = rf_eq(key, "aws:autoscaling:groupName") ? "autoscaling" : service;
    }
    return service;
}

static const rf_value *where(rf_operation *op, const char *filter, const char *value) {
    rf_set_str(op->arena, op->variables, "filter", filter);
    rf_set_str(op->arena, op->variables, "value", value);
    return rf_op_params(op, "{'Filters': [{'Name': '$filter', 'Values': ['$value']}]}");
}

// Lambda detaches an interface that no function needs any more, but can't delete it if the
// function's role has gone by then.
static bool is_left_by_lambda(const rf_value *interface) {
    return rf_starts(rf_get_str(interface, "Description"), LAMBDA_INTERFACE) &&
           rf_eq(rf_get_str(interface, "Status"), "available");
}

static void add_interface(rf_operation *op, const rf_value *interface, const rf_value *instances) {
    const char *id = rf_text_of(op->arena, rf_get(interface, "NetworkInterfaceId"));
    const char *instance = rf_str(rf_at(interface, "Attachment.InstanceId"));
    const char *description = rf_bytes_of(rf_get_str(interface, "Description")).data;
    if (!rf_blank(instance)) {
        const char *service = rf_ec2_owning_service(rf_item(rf_get(instances, instance), 0));
        rf_op_add_user(op, rf_format(op->arena, "the instance %s", instance),
                       service ? NULL : instance, service);
        return;
    }
    const char *what = rf_format(op->arena, "the network interface %s", id);
    for (size_t i = 0; i < RF_COUNT(descriptions); i++) {
        if (!rf_starts(description, descriptions[i].start))
            continue;
        const char *service = descriptions[i].service, *owner = descriptions[i].owner;
        const char *owner_id = service ? NULL : strrchr(description, ' ') + 1;
        rf_op_add_user(op,
                       service ? rf_format(op->arena, "%s of %s", what, owner)
                               : rf_format(op->arena, "%s %s", owner, owner_id),
                       owner_id, service);
        return;
    }
    bool detached = rf_eq(rf_get_str(interface, "Status"), "available");
    rf_set(op->arena, rf_op_add_user(op, what, id, NULL), "idle", detached ? rf_bool(true) : NULL);
}

// The instances that pass the filter in the interfaces' VPC, by id.
static const rf_value *instances_beside(rf_operation *op, const rf_value *interfaces,
                                        const char *filter) {
    const rf_value *attached = rf_group_by(op->arena, interfaces, "Attachment.InstanceId");
    if (!rf_count(attached))
        return attached;
    rf_set(op->arena, op->variables, "value", rf_at(interfaces, "[0].VpcId"));
    const char *params =
        rf_format(op->arena, "{'Filters': [{'Name': 'vpc-id', 'Values': ['$value']}, %s]}", filter);
    const rf_value *output = rf_op_read(op, "DescribeInstances", rf_op_params(op, params));
    const rf_value *path = rf_string(op->arena, "Reservations[*].Instances");
    return output ? rf_group_by(op->arena, rf_op_items(op, output, path), "InstanceId") : NULL;
}

bool rf_ec2_add_interface_users(rf_operation *op, const char *filter, const char *value,
                                bool only_public) {
    // Only a tag distinguishes an instance of EKS or Auto Scaling from any other.
    static const char is_node[] =
        "{'Name': 'tag-key', 'Values': ['eks:cluster-name', 'aws:autoscaling:groupName']}";
    static const char is_ending[] =
        "{'Name': 'instance-state-name', 'Values': ['shutting-down', 'terminated']}";
    const rf_value *output = rf_op_read(op, "DescribeNetworkInterfaces", where(op, filter, value));
    const rf_value *interfaces = rf_get(output, "NetworkInterfaces");
    const rf_value *nodes = output ? instances_beside(op, interfaces, is_node) : NULL;
    const rf_value *ending = nodes ? instances_beside(op, interfaces, is_ending) : NULL;
    if (!ending)
        return false;
    RF_EACH(interface, interfaces) {
        const char *instance = rf_str(rf_at(interface->value, "Attachment.InstanceId"));
        if ((!only_public || !rf_is_zero(rf_at(interface->value, "Association.PublicIp"))) &&
            !(instance && rf_get(ending, instance)) && !is_left_by_lambda(interface->value))
            add_interface(op, interface->value, nodes);
    }
    return true;
}

bool rf_ec2_delete_after_leftovers(rf_operation *op, const char *filter, const char *path) {
    const char *id = rf_op_text(op, "id");
    const rf_reply *reply = rf_op_try(op, "DescribeNetworkInterfaces", where(op, filter, id));
    if (!reply)
        return false;
    // If the listing failed, the delete may still work, and otherwise says what is in the way.
    const rf_value *listed = reply->fault ? NULL : rf_get(reply->value, "NetworkInterfaces");
    RF_EACH(each, rf_op_all_with(op, listed, path, id))
        if (is_left_by_lambda(each->value))
            return rf_op_step_on_part(op, "DeleteNetworkInterface",
                                      rf_with(op->arena, NULL, "NetworkInterfaceId",
                                              rf_get(each->value, "NetworkInterfaceId")),
                                      false);
    return rf_op_delete(op);
}
