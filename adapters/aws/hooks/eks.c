// Clusters and node groups. EKS takes one sort of change in a call, and one call at a time.
#include "adapters/aws/hooks/hooks.h"
#include "refold/meaning.h"

#define CREATOR_IS_ADMIN "accessConfig.bootstrapClusterCreatorAdminPermissions"

static rf_value *change_request(rf_operation *op) {
    rf_value *params =
        rf_op_send_fields(op, rf_op_target(op), op->task->inputs, RF_IN_UPDATE, op->task->call);
    if (params)
        rf_set(op->arena, params, "clientRequestToken", rf_op_var(op, "token"));
    return params;
}

static bool change_version(rf_operation *op, const char *call, rf_value *params) {
    rf_set(op->arena, params, "force", rf_op_var(op, "forceUpdateVersion"));
    return rf_op_step(op, call, params, true);
}

// Puts a value, if there is one, at a path in the status.
static void show(rf_operation *op, rf_value *fields, const char *path, const rf_value *value) {
    if (value)
        *fields = *rf_edit(op->arena, rf_with(op->arena, fields, path, value));
}

static const rf_value *enabled_logs(rf_operation *op, const rf_value *cluster) {
    rf_value *types = rf_list(op->arena);
    RF_EACH(setup, rf_at(cluster, "logging.clusterLogging"))
        RF_EACH(type,
                rf_true(rf_get(setup->value, "enabled")) ? rf_get(setup->value, "types") : NULL)
            rf_push(op->arena, types, type->value);
    return types;
}

// It counts only at creation and reads may lack it, so the first sighting's value stays.
static const rf_value *creator_is_admin(const rf_operation *op, const rf_value *cluster) {
    const rf_value *known = rf_at(op->task->observed, CREATOR_IS_ADMIN);
    known = known ? known : rf_op_var(op, CREATOR_IS_ADMIN);
    known = known ? known : rf_at(cluster, CREATOR_IS_ADMIN);
    return known ? known : rf_bool(true); // EKS's default
}

static bool describe_cluster(rf_operation *op, const rf_value *cluster, rf_value *fields) {
    static const char *const places[][2] = {
        {"certificateAuthority[0].data", "certificateAuthority.data"},
        {"identity[0].oidc[0].issuer", "identity.oidc.issuer"},
        {"vpcConfig.clusterSecurityGroupId", "resourcesVpcConfig.clusterSecurityGroupId"},
        {"vpcConfig.vpcId", "resourcesVpcConfig.vpcId"},
        {"kubernetesNetworkConfig.serviceIpv6Cidr", "kubernetesNetworkConfig.serviceIpv6Cidr"},
        {"createdAt", "createdAt"},
    };
    for (size_t i = 0; i < RF_COUNT(places); i++)
        show(op, fields, places[i][0], rf_at(cluster, places[i][1]));
    show(op, fields, "enabledClusterLogTypes", enabled_logs(op, cluster));
    show(op, fields, CREATOR_IS_ADMIN, creator_is_admin(op, cluster));
    return true;
}

static bool amend_cluster(rf_operation *op, rf_value *params) {
    if (rf_get(params, "logging"))
        show(op, params, "logging.clusterLogging[0].enabled", rf_bool(true));
    return true;
}

static bool update_logging(rf_operation *op, const rf_value *cluster, rf_value *params) {
    const rf_value *want = rf_op_var(op, "enabledClusterLogTypes");
    const rf_value *types[] = {rf_strings_without(op->arena, enabled_logs(op, cluster), want),
                               want};
    rf_value *setups = rf_list(op->arena);
    for (size_t enabled = 0; enabled < RF_COUNT(types); enabled++)
        if (rf_count(types[enabled]))
            rf_push(op->arena, setups,
                    rf_with(op->arena, rf_with(op->arena, NULL, "types", types[enabled]), "enabled",
                            rf_bool(enabled)));
    show(op, params, "logging.clusterLogging", setups);
    return !rf_count(setups) || rf_op_step(op, "UpdateClusterConfig", params, true);
}

// Whether a member of an object field is as the manifest says. The API has the same names in it.
static bool member_fits(rf_operation *op, const char *field, const char *name,
                        const rf_value *have) {
    const rf_field *member = rf_field_named(rf_field_named(&op->kind->for_provider, field), name);
    const rf_value *want = rf_get(rf_op_var(op, field), name);
    return !want || rf_satisfies(op->arena, member, want, rf_get(have, name));
}

static bool update_network(rf_operation *op, const rf_value *cluster, rf_value *params) {
    static const char *const sorts[][3] = {
        {"subnetIds", "securityGroupIds"},
        {"endpointPrivateAccess", "endpointPublicAccess", "publicAccessCidrs"},
        {"controlPlaneEgressMode"},
    };
    const rf_value *have = rf_get(cluster, "resourcesVpcConfig");
    size_t needed = 0;
    for (size_t i = 0; i < RF_COUNT(sorts); i++) {
        rf_value *config = rf_object(op->arena);
        bool fits = true;
        for (size_t j = 0; j < RF_COUNT(sorts[i]) && sorts[i][j]; j++) {
            const char *name = sorts[i][j];
            const rf_value *want = rf_get(rf_op_var(op, "vpcConfig"), name);
            fits &= member_fits(op, "vpcConfig", name, have);
            rf_set(op->arena, config, name, want ? want : rf_get(have, name));
        }
        if (!fits && !needed++)
            rf_set(op->arena, params, "resourcesVpcConfig", config);
    }
    return !needed || rf_op_step(op, "UpdateClusterConfig", params, needed == 1);
}

static bool update_cluster(rf_operation *op, const rf_value *cluster) {
    const char *name = op->task->call, *network = "kubernetesNetworkConfig";
    rf_value *params = change_request(op);
    if (!params)
        return false;
    if (rf_eq(name, "version"))
        return change_version(op, "UpdateClusterVersion", params);
    if (rf_eq(name, "logging"))
        return update_logging(op, cluster, params);
    if (rf_eq(name, "network"))
        return update_network(op, cluster, params);
    if (rf_eq(name, "encryption")) {
        rf_set(op->arena, params, "clusterName", rf_get(params, "name"));
        rf_set(op->arena, params, "name", NULL);
        return rf_op_step(op, "AssociateEncryptionConfig", params, true);
    }
    const rf_value *is_admin = rf_op_var(op, CREATOR_IS_ADMIN);
    if (rf_eq(name, "access") && is_admin && !rf_equal(is_admin, creator_is_admin(op, cluster)))
        return rf_op_refuse(op, RF_FAULT_INVALID,
                            "bootstrapClusterCreatorAdminPermissions counts only when a cluster "
                            "is made: undo the edit, and change the creator's access entry in EKS");
    if (rf_eq(name, "autoMode") &&
        !(member_fits(op, network, "ipFamily", rf_get(cluster, network)) &&
          member_fits(op, network, "serviceIpv4Cidr", rf_get(cluster, network))))
        return rf_op_refuse(op, RF_FAULT_INVALID,
                            "a cluster keeps its ipFamily and serviceIpv4Cidr: put them back, "
                            "or make a cluster with another name");
    return rf_op_step(op, "UpdateClusterConfig", params, true);
}

const rf_hooks rf_cluster_hooks = {.name = "eks.Cluster",
                                   .describe = describe_cluster,
                                   .amend = amend_cluster,
                                   .update = update_cluster};

static bool describe_group(rf_operation *op, const rf_value *group, rf_value *fields) {
    show(op, fields, "resources[0].autoscalingGroups", rf_at(group, "resources.autoScalingGroups"));
    show(op, fields, "resources[0].remoteAccessSecurityGroupId",
         rf_at(group, "resources.remoteAccessSecurityGroup"));
    // Reads show the number that $Latest or $Default stood for.
    if (rf_starts(rf_op_text(op, "launchTemplate.version"), "$"))
        show(op, fields, "launchTemplate.version", rf_op_var(op, "launchTemplate.version"));
    return true;
}

static void show_unless_empty(rf_operation *op, rf_value *params, const char *path,
                              const rf_value *value) {
    show(op, params, path, rf_count(value) ? value : NULL);
}

static void add_labels(rf_operation *op, const rf_value *group, rf_value *params) {
    const rf_value *want = rf_op_var(op, "labels");
    rf_value *unwanted = rf_list(op->arena);
    RF_EACH(label, rf_get(group, "labels"))
        if (!rf_get(want, label->key))
            rf_push(op->arena, unwanted, rf_string(op->arena, label->key));
    show_unless_empty(op, params, "labels.addOrUpdateLabels", want);
    show_unless_empty(op, params, "labels.removeLabels", unwanted);
}

// A taint is known by its key and effect.
static void add_taints(rf_operation *op, const rf_value *group, rf_value *params) {
    const rf_value *want = rf_op_var(op, "taint");
    rf_value *unwanted = rf_list(op->arena);
    RF_EACH(had, rf_get(group, "taints")) {
        bool stays = false;
        RF_EACH(taint, want)
            stays |= rf_equal(rf_get(taint->value, "key"), rf_get(had->value, "key")) &&
                     rf_equal(rf_get(taint->value, "effect"), rf_get(had->value, "effect"));
        rf_push(op->arena, unwanted, stays ? NULL : had->value);
    }
    show_unless_empty(op, params, "taints.addOrUpdateTaints", want);
    show_unless_empty(op, params, "taints.removeTaints", unwanted);
}

static bool update_group(rf_operation *op, const rf_value *group) {
    rf_value *params = change_request(op);
    if (!params)
        return false;
    if (rf_eq(op->task->call, "version"))
        return change_version(op, "UpdateNodegroupVersion", params);
    if (rf_eq(op->task->call, "labels"))
        add_labels(op, group, params);
    if (rf_eq(op->task->call, "taints"))
        add_taints(op, group, params);
    return rf_op_step(op, "UpdateNodegroupConfig", params, true);
}

const rf_hooks rf_node_group_hooks = {
    .name = "eks.NodeGroup", .describe = describe_group, .update = update_group};
