// The updates of EKS clusters and node groups that the call table can't express. One call can
// change only one group of settings.
#include "adapters/aws/hooks/eks/auth.h"
#include "adapters/aws/hooks/hooks.h"
#include "refold/meaning.h"

#define CREATOR_IS_ADMIN "accessConfig.bootstrapClusterCreatorAdminPermissions"

// Crossplane sends false in an accessConfig that lacks the flag, though EKS's default is true. But
// EKS accepts false only in the modes that have access entries.
static bool creator_is_off_by_default(rf_operation *op) {
    return rf_starts(rf_str(rf_op_var(op, "accessConfig.authenticationMode")), "API");
}

static bool amend_cluster(rf_operation *op, rf_value *params) {
    if (op->task->type == RF_TASK_CREATE && creator_is_off_by_default(op) &&
        !rf_at(params, CREATOR_IS_ADMIN))
        rf_set_at(op->arena, params, CREATOR_IS_ADMIN, rf_bool(false));
    return true;
}

// Whether this is the first read of a cluster that refold made with the creator's access off.
static bool is_new_without_creator(rf_operation *op, const rf_value *cluster) {
    return !rf_count(op->task->observed) && creator_is_off_by_default(op) &&
           rf_get(rf_op_tags_of(op, cluster), RF_TAG_TOKEN);
}

// EKS uses this setting only at creation, and reads may omit it. So the value that was first
// observed is kept.
static const rf_value *creator_is_admin(rf_operation *op, const rf_value *cluster) {
    const rf_value *known = rf_at(op->task->observed, CREATOR_IS_ADMIN);
    known = known ? known : rf_op_var(op, CREATOR_IS_ADMIN);
    known = known ? known : rf_at(cluster, CREATOR_IS_ADMIN);
    return known ? known : rf_bool(!is_new_without_creator(op, cluster));
}

static bool describe_cluster(rf_operation *op, const rf_value *cluster, rf_value *fields) {
    rf_set_at(op->arena, fields, CREATOR_IS_ADMIN, creator_is_admin(op, cluster));
    rf_set_str(op->arena, fields, "clusterCA", rf_eks_certificate(op->arena, cluster));
    return true;
}

static bool update_logging(rf_operation *op, const rf_value *cluster, rf_value *params) {
    const rf_value *want = rf_op_var(op, "enabledClusterLogTypes");
    const rf_value *have = rf_op_pick(op, cluster, "EnabledLogs[*].types");
    const rf_value *types[] = {rf_strings_without(op->arena, have, want), want};
    rf_value *setups = rf_list(op->arena);
    for (size_t enabled = 0; enabled < RF_COUNT(types); enabled++)
        if (rf_count(types[enabled]))
            rf_push(op->arena, setups,
                    rf_with(op->arena, rf_with(op->arena, NULL, "types", types[enabled]), "enabled",
                            rf_bool(enabled)));
    rf_set_at(op->arena, params, "logging.clusterLogging", setups);
    return !rf_count(setups) || rf_op_step(op, "UpdateClusterConfig", params, true);
}

// Whether `have` satisfies one member of an object field. The API uses the same member names.
static bool member_fits(rf_operation *op, const char *field, const char *name,
                        const rf_value *have) {
    const rf_field *member = rf_field_named(rf_field_named(&op->kind->for_provider, field), name);
    const rf_value *want = rf_get(rf_op_var(op, field), name);
    return !want || rf_satisfies(op->arena, member, want, rf_get(have, name));
}

// Each row of `groups` takes a call of its own, which must state all of the row's settings.
static bool update_network(rf_operation *op, const rf_value *cluster, rf_value *params) {
    static const char *const groups[][3] = {
        {"subnetIds", "securityGroupIds"},
        {"endpointPrivateAccess", "endpointPublicAccess", "publicAccessCidrs"},
        {"controlPlaneEgressMode"},
    };
    const rf_value *have = rf_get(cluster, "resourcesVpcConfig");
    size_t needed = 0;
    for (size_t i = 0; i < RF_COUNT(groups); i++) {
        rf_value *config = rf_object(op->arena);
        bool fits = true;
        for (size_t j = 0; j < RF_COUNT(groups[i]) && groups[i][j]; j++) {
            const char *name = groups[i][j];
            const rf_value *want = rf_get(rf_op_var(op, "vpcConfig"), name);
            fits &= member_fits(op, "vpcConfig", name, have);
            const rf_value *kept = rf_get(have, name);
            if (rf_is(kept, RF_LIST) && !rf_count(kept)) // such as a private endpoint's CIDRs
                kept = NULL;
            rf_set(op->arena, config, name, want ? want : kept);
        }
        if (!fits && !needed++)
            rf_set(op->arena, params, "resourcesVpcConfig", config);
    }
    return !needed || rf_op_step(op, "UpdateClusterConfig", params, needed == 1);
}

static bool update_cluster(rf_operation *op, const rf_value *cluster) {
    const char *name = op->task->call, *network = "kubernetesNetworkConfig";
    rf_value *params = rf_op_update_params(op);
    if (!params)
        return false;
    rf_set(op->arena, params, "clientRequestToken", rf_op_var(op, "token"));
    if (rf_eq(name, "logging"))
        return update_logging(op, cluster, params);
    if (rf_eq(name, "network"))
        return update_network(op, cluster, params);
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
                                   .calls = "UpdateClusterConfig",
                                   .describe = describe_cluster,
                                   .amend = amend_cluster,
                                   .update = update_cluster};

// EKS refuses limits that exclude a group's desired size. If the manifest leaves that size to an
// autoscaler, the update moves it to the nearer limit.
static void keep_size_within_limits(rf_operation *op, rf_value *params) {
    const char *path = "scalingConfig.desiredSize";
    const rf_value *size = rf_at(rf_op_var(op, "item"), path);
    const rf_value *least = rf_at(params, "scalingConfig.minSize");
    const rf_value *most = rf_at(params, "scalingConfig.maxSize");
    if (!size || rf_at(params, path))
        return;
    if (least && rf_num(size) < rf_num(least))
        rf_set_at(op->arena, params, path, least);
    else if (most && rf_num(size) > rf_num(most))
        rf_set_at(op->arena, params, path, most);
}

// Whether an update sends the value that the group has already.
static bool is_unchanged(rf_operation *op, const rf_value *params, const char *path) {
    return rf_equal(rf_at(params, path), rf_at(rf_op_var(op, "item"), path));
}

// A manifest from Crossplane has both the id and the name of its launch template, and EKS takes
// only one. An edited name is the one to send, so that EKS says why it can't follow the edit.
static void name_template_once(rf_operation *op, rf_value *params) {
    const char *id = "launchTemplate.id", *name = "launchTemplate.name";
    if (!rf_at(params, id) || !rf_at(params, name))
        return;
    bool renamed = is_unchanged(op, params, id) && !is_unchanged(op, params, name);
    rf_set_at(op->arena, params, renamed ? id : name, NULL);
}

// With a custom AMI, an update that states a version fails. Other groups must state theirs, or EKS
// would move them to the cluster's version.
static void leave_versions_to_custom_ami(rf_operation *op, rf_value *params) {
    static const char *const versions[] = {"version", "releaseVersion"};
    if (!rf_eq(rf_op_text(op, "item.amiType"), "CUSTOM"))
        return;
    for (size_t i = 0; i < RF_COUNT(versions); i++)
        if (is_unchanged(op, params, versions[i]))
            rf_set(op->arena, params, versions[i], NULL);
}

static bool amend_node_group(rf_operation *op, rf_value *params) {
    keep_size_within_limits(op, params);
    name_template_once(op, params);
    leave_versions_to_custom_ami(op, params);
    return true;
}

const rf_hooks rf_node_group_hooks = {.name = "eks.NodeGroup", .amend = amend_node_group};
