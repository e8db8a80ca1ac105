// RDS clusters: the settings that RDS fills in or hides, major upgrades, and the changes that have
// calls of their own.
#include "adapters/aws/hooks/rds_database.h"

#define SCALING "ServerlessV2ScalingConfiguration"
#define AUTO_PAUSE "serverlessv2ScalingConfiguration.secondsUntilAutoPause"

static bool describe(rf_operation *op, const rf_value *item, rf_value *fields) {
    (void)item;
    rf_arena *arena = op->arena;
    // Each instance has its own switch for minor upgrades, so the cluster's proves nothing.
    rf_rds_describe(op, fields, true);
    // Aurora's standard storage is shown as no type.
    if (rf_blank(rf_get_str(fields, "storageType")))
        rf_set_str(arena, fields, "storageType", "aurora");
    // RDS adds zones until there are three.
    const rf_value *zones = rf_op_var(op, "availabilityZones");
    if (rf_count(zones) &&
        !rf_count(rf_strings_without(arena, zones, rf_get(fields, "availabilityZones"))))
        rf_set(arena, fields, "availabilityZones", zones);
    // Only a cluster that may scale to zero has a time after which it pauses.
    if (rf_num(rf_at(fields, "serverlessv2ScalingConfiguration.minCapacity")) > 0)
        rf_set_at(arena, fields, AUTO_PAUSE, rf_op_var(op, AUTO_PAUSE));
    return true;
}

static bool is_major_upgrade(rf_operation *op, const rf_value *params) {
    const char *from = rf_op_text(op, "item.EngineVersion");
    const char *to = rf_get_str(params, "EngineVersion");
    return op->task->type == RF_TASK_UPDATE && from && to &&
           !rf_rds_same_major_version(rf_op_text(op, "item.Engine"), to, from);
}

// The reset of the time to pause comes without the capacities, which RDS needs in every change.
static void amend_scaling(rf_operation *op, rf_value *params) {
    const rf_value *sent = rf_get(params, SCALING);
    if (!sent)
        return;
    rf_value *scaling = rf_merge(op->arena, rf_op_var(op, "item." SCALING), sent);
    if (rf_num(rf_get(scaling, "MinCapacity")) > 0)
        rf_set(op->arena, scaling, "SecondsUntilAutoPause", NULL);
    rf_set(op->arena, params, SCALING, scaling);
}

// A member's value once RDS has made the queued changes, and those of the request.
static const rf_value *after(rf_operation *op, const rf_value *params, const char *member) {
    const rf_value *sent = rf_get(params, member);
    return sent ? sent : rf_rds_coming(rf_op_var(op, "item"), member);
}

// Any change of storage with provisioned IOPS must state both the size and the IOPS.
static void amend_storage(rf_operation *op, rf_value *params) {
    const char *type = rf_str(after(op, params, "StorageType"));
    bool changes = rf_get(params, "AllocatedStorage") || rf_get(params, "Iops") ||
                   rf_get(params, "StorageType");
    if (!changes || !(rf_eq(type, "io1") || rf_eq(type, "io2")))
        return;
    rf_set(op->arena, params, "AllocatedStorage", after(op, params, "AllocatedStorage"));
    rf_set(op->arena, params, "Iops", after(op, params, "Iops"));
}

static bool amend(rf_operation *op, rf_value *params) {
    rf_arena *arena = op->arena;
    amend_scaling(op, params);
    if (op->task->type == RF_TASK_UPDATE)
        amend_storage(op, params);
    if (is_major_upgrade(op, params))
        rf_set(arena, params, "DBInstanceParameterGroupName",
               rf_op_var(op, "dbInstanceParameterGroupName"));
    // A cluster stops keeping its password in Secrets Manager only if it is given another.
    const rf_value *managed = rf_get(params, "ManageMasterUserPassword");
    if (managed && !rf_true(managed) && op->task->type == RF_TASK_UPDATE) {
        rf_set(arena, params, "MasterUserSecretKmsKeyId", NULL);
        rf_set(arena, params, "MasterUserPassword", rf_op_var(op, "masterPasswordSecretRef"));
    }
    return true;
}

static bool leave_global_cluster(rf_operation *op, bool last) {
    const char *params = "{'GlobalClusterIdentifier': '$item.GlobalClusterIdentifier', "
                         "'DbClusterIdentifier': '$item.DBClusterArn'}";
    return rf_op_step_on_part(op, "RemoveFromGlobalCluster", rf_op_params(op, params), last);
}

// Aurora Serverless v1 has the Data API as a setting. ModifyDBCluster ignores it for the others.
static bool switch_data_api(rf_operation *op, const rf_value *item) {
    bool on = rf_true(rf_op_var(op, "enableHttpEndpoint"));
    if (!rf_eq(rf_get_str(item, "EngineMode"), "serverless"))
        return rf_op_step(op, on ? "EnableHttpEndpoint" : "DisableHttpEndpoint",
                          rf_op_params(op, "{'ResourceArn': '$item.DBClusterArn'}"), true);
    const char *params = "{'DBClusterIdentifier': '$_name', 'ApplyImmediately': true, "
                         "'EnableHttpEndpoint': '$enableHttpEndpoint'}";
    return rf_op_step(op, "ModifyDBCluster", rf_op_params(op, params), true);
}

static bool update(rf_operation *op, const rf_value *item) {
    const char *name = op->task->call;
    if (rf_eq(name, "dataApi"))
        return switch_data_api(op, item);
    if (rf_eq(name, "nextUpgrade")) // the value is only recorded, for `amend`
        return true;
    bool leaves = rf_eq(name, "leave");
    const char *field = leaves ? "globalClusterIdentifier" : "replicationSourceIdentifier";
    if (rf_op_same(op, field, rf_op_var(op, field), rf_op_read_named(op, field, item)))
        return true;
    if (rf_op_var(op, field))
        return rf_op_refuse(op, RF_FAULT_INVALID,
                            "a cluster that exists can't take a new %s: remove the field, or give "
                            "a new external name to make a new cluster",
                            field);
    return leaves ? leave_global_cluster(op, true)
                  : rf_op_step(op, "PromoteReadReplicaDBCluster", rf_op_target(op), true);
}

// A cluster must leave its global cluster before it goes. That can't be undone, so it comes only
// when nothing else would stop the delete.
static bool remove_cluster(rf_operation *op, const rf_value *item) {
    bool may_go =
        !rf_true(rf_get(item, "DeletionProtection")) &&
        !rf_count(rf_get(item, "DBClusterMembers")) &&
        (rf_true(rf_op_var(op, "skipFinalSnapshot")) || rf_op_var(op, "finalSnapshotIdentifier"));
    if (may_go && rf_op_var(op, "globalClusterIdentifier") &&
        rf_op_var(op, "item.GlobalClusterIdentifier"))
        return leave_global_cluster(op, false);
    return rf_op_delete(op);
}

const rf_hooks rf_db_cluster_hooks = {
    .name = "rds.Cluster",
    .calls = "DisableHttpEndpoint EnableHttpEndpoint ModifyDBCluster PromoteReadReplicaDBCluster "
             "RemoveFromGlobalCluster",
    .describe = describe,
    .amend = amend,
    .update = update,
    .remove = remove_cluster};
