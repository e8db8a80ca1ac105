// Whose network interfaces keep a VPC, a subnet, a security group or an address in use.
#include "adapters/aws/kinds/operation.h"

#include <string.h>

// EC2 names no owner for an interface that a service made, but each service describes its own in
// fixed words.
static const struct {
    const char *start, *service, *owner;
} descriptions[] = {
    {"RDSNetworkInterface", "rds", "a database"},
    {"AWS Lambda VPC ENI", "lambda", "a Lambda function"},
    {"Amazon EKS", "eks", "an EKS cluster"},
    {"aws-K8S-", "eks", "an EKS node"},
    {"ELB ", "elb", "a load balancer"},
    {"ElastiCache", "elasticache", "a cache"},
    {"EFS mount target", "efs", "a file system"},
};

const char *rf_ec2_owning_service(const rf_value *item) {
    RF_EACH(tag, rf_get(item, "Tags")) {
        const char *key = rf_get_str(tag->value, "Key");
        if (rf_eq(key, "aws:eks:cluster-name") || rf_eq(key, "eks:cluster-name"))
            return "eks";
    }
    return NULL;
}

static const rf_value *where(rf_operation *e, const char *filter, const char *value) {
    rf_set_str(e->arena, e->variables, "filter", filter);
    rf_set_str(e->arena, e->variables, "value", value);
    return rf_op_params(e, "{'Filters': [{'Name': '$filter', 'Values': ['$value']}]}");
}

static void add_interface(rf_operation *e, const rf_value *interface, const rf_value *instances) {
    const char *id = rf_text_of(e->arena, rf_get(interface, "NetworkInterfaceId"));
    const char *instance = rf_str(rf_at(interface, "Attachment.InstanceId"));
    const char *description = rf_bytes_of(rf_get_str(interface, "Description")).data;
    if (!rf_blank(instance)) {
        const char *service = rf_ec2_owning_service(rf_item(rf_get(instances, instance), 0));
        rf_op_add_user(e, rf_format(e->arena, "the instance %s", instance),
                       service ? NULL : instance, service);
        return;
    }
    if (rf_starts(description, "Interface for NAT Gateway nat-")) {
        const char *gateway = strrchr(description, ' ') + 1;
        rf_op_add_user(e, rf_format(e->arena, "the NAT gateway %s", gateway), gateway, NULL);
        return;
    }
    const char *what = rf_format(e->arena, "the network interface %s", id);
    for (size_t i = 0; i < RF_COUNT(descriptions); i++) {
        if (rf_starts(description, descriptions[i].start)) {
            rf_op_add_user(e, rf_format(e->arena, "%s of %s", what, descriptions[i].owner), NULL,
                           descriptions[i].service);
            return;
        }
    }
    bool detached = rf_eq(rf_get_str(interface, "Status"), "available");
    rf_set(e->arena, rf_op_add_user(e, what, id, NULL), "idle", detached ? rf_bool(true) : NULL);
}

// By id, the instances in the interfaces' VPC that pass this filter.
static const rf_value *instances_beside(rf_operation *e, const rf_value *interfaces,
                                        const char *filter) {
    const rf_value *attached = rf_group_by(e->arena, interfaces, "Attachment.InstanceId");
    if (!rf_count(attached))
        return attached;
    rf_set(e->arena, e->variables, "value", rf_at(interfaces, "[0].VpcId"));
    const char *params =
        rf_format(e->arena, "{'Filters': [{'Name': 'vpc-id', 'Values': ['$value']}, %s]}", filter);
    const rf_value *output = rf_op_read(e, "DescribeInstances", rf_op_params(e, params));
    const rf_value *path = rf_string(e->arena, "Reservations[*].Instances");
    return output ? rf_group_by(e->arena, rf_op_items(e, output, path), "InstanceId") : NULL;
}

bool rf_ec2_add_interface_users(rf_operation *e, const char *filter, const char *value,
                                bool only_public) {
    // Only their tags tell the nodes of EKS clusters from other instances.
    static const char is_node[] = "{'Name': 'tag-key', 'Values': ['eks:cluster-name']}";
    static const char is_ending[] =
        "{'Name': 'instance-state-name', 'Values': ['shutting-down', 'terminated']}";
    const rf_value *output = rf_op_read(e, "DescribeNetworkInterfaces", where(e, filter, value));
    const rf_value *interfaces = rf_get(output, "NetworkInterfaces");
    const rf_value *nodes = output ? instances_beside(e, interfaces, is_node) : NULL;
    const rf_value *ending = nodes ? instances_beside(e, interfaces, is_ending) : NULL;
    if (!ending)
        return false;
    RF_EACH(interface, interfaces) {
        const char *instance = rf_str(rf_at(interface->value, "Attachment.InstanceId"));
        if ((!only_public || !rf_is_zero(rf_at(interface->value, "Association.PublicIp"))) &&
            !(instance && rf_get(ending, instance)))
            add_interface(e, interface->value, nodes);
    }
    return true;
}
