// ElastiCache's replication groups: the settings that only their members show, the order in which
// shards, replicas and failover change, and the auth token.
#include "adapters/aws/hooks/elasticache_cache.h"

#include <fnmatch.h>

// Adds the first member under `Member`. A group that is being created or deleted may have none.
static bool fetch(rf_operation *op, const rf_value **item) {
    if (!rf_op_fetch_plainly(op, item))
        return false;
    const rf_value *id =
        rf_item(rf_sorted_strings(op->arena, rf_get(*item, "MemberClusters"), NULL), 0);
    if (!id)
        return true;
    const rf_reply *reply =
        rf_op_try(op, "DescribeCacheClusters", rf_with(op->arena, NULL, "CacheClusterId", id));
    if (reply && !reply->fault) {
        *item = rf_with(op->arena, *item, "Member", rf_at(reply->value, "CacheClusters[0]"));
        return true;
    }
    return rf_op_missed(op, reply) &&
           (!rf_state_of(*item, op->table->ready) ||
            rf_op_refuse(op, RF_FAULT_NOT_YET, "its member %s can't be seen yet", rf_str(id)));
}

static void describe_shape(rf_arena *arena, const rf_value *item, rf_value *fields) {
    size_t shards = rf_count(rf_get(item, "NodeGroups"));
    size_t nodes = rf_count(rf_get(item, "MemberClusters"));
    size_t in_first = rf_count(rf_at(item, "NodeGroups[0].NodeGroupMembers"));
    rf_set(arena, fields, "numNodeGroups", rf_number(arena, (double)shards));
    rf_set(arena, fields, "numCacheClusters", rf_number(arena, (double)nodes));
    if (in_first)
        rf_set(arena, fields, "replicasPerNodeGroup", rf_number(arena, (double)in_first - 1));
    if (!rf_get(fields, "port"))
        rf_set(arena, fields, "port", rf_at(item, "NodeGroups[0].PrimaryEndpoint.Port"));
}

// The changes that wait for the maintenance window, and that the form `queued` can't see.
static void describe_queued(rf_operation *op, const rf_value *item, rf_value *fields) {
    const char *failover = rf_str(rf_at(item, "PendingModifiedValues.AutomaticFailoverStatus"));
    const rf_value *in_member = rf_at(item, "Member.PendingModifiedValues");
    if (failover)
        rf_set(op->arena, fields, "automaticFailoverEnabled", rf_bool(rf_eq(failover, "enabled")));
    if (rf_get(in_member, "CacheNodeType"))
        rf_set(op->arena, fields, "nodeType", rf_get(in_member, "CacheNodeType"));
    // A queued move to Valkey shows only as its version.
    if (rf_get(in_member, "EngineVersion") && rf_get(op->task->inputs, "engine") &&
        !rf_get(op->task->changes, "engine"))
        rf_set(op->arena, fields, "engine", rf_op_var(op, "engine"));
}

// A global datastore gives its members a copy of their parameter group, which they must keep. An
// edit is still sent, so that ElastiCache says why it refuses.
static void describe_parameter_group(rf_operation *op, rf_value *fields) {
    static const char field[] = "parameterGroupName";
    const rf_value *wanted = rf_op_var(op, field);
    if (wanted && rf_starts(rf_get_str(fields, field), "global-datastore-") &&
        !rf_get(op->task->changes, field))
        rf_set(op->arena, fields, field, wanted);
}

static bool describe(rf_operation *op, const rf_value *item, rf_value *fields) {
    rf_cache_describe(op, item, rf_get(item, "Member"), fields);
    describe_shape(op->arena, item, fields);
    describe_queued(op, item, fields);
    describe_parameter_group(op, fields);
    if (rf_kms_may_name(op->arena, rf_op_text(op, "kmsKeyId"), rf_get_str(item, "KmsKeyId")))
        rf_set(op->arena, fields, "kmsKeyId", rf_op_var(op, "kmsKeyId"));
    return true;
}

static bool drops_token(const rf_operation *op) {
    return rf_eq(rf_op_text(op, "authTokenUpdateStrategy"), "DELETE") &&
           rf_true(rf_op_var(op, "item.AuthTokenEnabled"));
}

static bool amend(rf_operation *op, rf_value *params) {
    const rf_value *item = rf_op_var(op, "item");
    rf_cache_amend_logs(op, params);
    // A token can only go in the call that brings user groups in its place.
    if (rf_get(params, "UserGroupIdsToAdd") && drops_token(op))
        rf_set_str(op->arena, params, "AuthTokenUpdateStrategy", "DELETE");
    // Without cluster mode, turning snapshots on needs a node to take them from.
    if (rf_num(rf_get(params, "SnapshotRetentionLimit")) > 0 &&
        !rf_true(rf_get(item, "ClusterEnabled")) && !rf_get(item, "SnapshottingClusterId"))
        rf_set(op->arena, params, "SnapshottingClusterId", rf_at(item, "Member.CacheClusterId"));
    return true;
}

static rf_value *at_once(rf_operation *op) {
    return rf_op_params(op, "{'ReplicationGroupId': '$_name', 'ApplyImmediately': true}");
}

static bool update_token(rf_operation *op) {
    const rf_value *token = rf_op_var(op, "authTokenSecretRef");
    const char *strategy = rf_op_text(op, "authTokenUpdateStrategy");
    if (!token && !drops_token(op))
        return true;
    rf_value *params = at_once(op);
    if (!params)
        return false;
    rf_set(op->arena, params, "AuthToken", token);
    rf_set_str(op->arena, params, "AuthTokenUpdateStrategy", strategy ? strategy : "ROTATE");
    return rf_op_step(op, "ModifyReplicationGroup", params, true);
}

static bool reshard(rf_operation *op, rf_value *params, bool last) {
    const rf_value *count = rf_op_var(op, "numNodeGroups"),
                   *shards = rf_op_var(op, "item.NodeGroups");
    rf_set(op->arena, params, "NodeGroupCount", count);
    if (rf_num(count) >= 1 && rf_num(count) < (double)rf_count(shards))
        rf_set(op->arena, params, "NodeGroupsToRemove",
               rf_cache_surplus(op->arena, shards, "NodeGroupId", (size_t)rf_num(count)));
    return rf_op_step(op, "ModifyReplicationGroupShardConfiguration", params, last);
}

static bool add_replicas(rf_operation *op, rf_value *params, double replicas, bool last) {
    const rf_value *count = rf_number(op->arena, replicas),
                   *shards = rf_op_var(op, "item.NodeGroups");
    const rf_value *zones = rf_op_var(op, "preferredCacheClusterAzs");
    if (rf_count(shards) == 1 && (double)rf_count(zones) == replicas + 1) {
        rf_value *shard = rf_object(op->arena);
        rf_set(op->arena, shard, "NodeGroupId", rf_at(shards, "[0].NodeGroupId"));
        rf_set(op->arena, shard, "NewReplicaCount", count);
        rf_set(op->arena, shard, "PreferredAvailabilityZones", zones);
        rf_push_under(op->arena, params, "ReplicaConfiguration", shard);
    } else {
        rf_set(op->arena, params, "NewReplicaCount", count);
    }
    return rf_op_step(op, "IncreaseReplicaCount", params, last);
}

// ElastiCache chooses the replicas that go, and might take one that a Cluster resource has added.
// The members that it adds itself are named GROUP-001 or GROUP-0001-001.
static bool remove_replicas(rf_operation *op, rf_value *params, double replicas) {
    const char *own = rf_format(op->arena, "%s-*[0-9][0-9][0-9]", rf_op_text(op, RF_NAME_INPUT));
    RF_EACH(member, rf_op_var(op, "item.MemberClusters"))
        if (rf_str(member->value) && fnmatch(own, rf_str(member->value), 0) != 0)
            return rf_op_refuse(op, RF_FAULT_INVALID,
                                "it has more replicas than the manifest says, and %s was added by "
                                "itself: count that one too, or delete it",
                                rf_str(member->value));
    rf_set(op->arena, params, "NewReplicaCount", rf_number(op->arena, replicas));
    return rf_op_step(op, "DecreaseReplicaCount", params, true);
}

static bool set_failover(rf_operation *op, rf_value *params, bool last) {
    if (last) // otherwise the next step depends on it
        rf_set(op->arena, params, "ApplyImmediately", rf_op_var(op, "immediately"));
    rf_set(op->arena, params, "AutomaticFailoverEnabled",
           rf_op_var(op, "automaticFailoverEnabled"));
    rf_set(op->arena, params, "MultiAZEnabled", rf_op_var(op, "multiAzEnabled"));
    return rf_op_step(op, "ModifyReplicationGroup", params, last);
}

static bool differs(rf_operation *op, const rf_value *shown, const char *field) {
    const rf_value *want = rf_op_var(op, field);
    return want && !rf_op_same(op, field, want, rf_get(shown, field));
}

static double wanted_replicas(const rf_operation *op, double present) {
    const rf_value *replicas = rf_op_var(op, "replicasPerNodeGroup");
    const rf_value *nodes = rf_op_var(op, "numCacheClusters");
    if (replicas)
        return rf_num(replicas);
    return nodes ? rf_num(nodes) - 1 : present;
}

// Failover needs a replica, so replicas are added before it changes, and removed afterwards.
static bool update_topology(rf_operation *op, const rf_value *item) {
    const rf_value *shown = rf_op_shown(op, item);
    rf_value *params = shown ? at_once(op) : NULL;
    if (!params)
        return false;
    double present = rf_num(rf_get(shown, "replicasPerNodeGroup"));
    double replicas = wanted_replicas(op, present);
    bool failover =
        differs(op, shown, "automaticFailoverEnabled") || differs(op, shown, "multiAzEnabled");
    if (differs(op, shown, "numNodeGroups"))
        return reshard(op, params, replicas == present && !failover);
    if (replicas > present)
        return add_replicas(op, params, replicas, !failover);
    if (failover)
        return set_failover(op, params, replicas == present);
    return replicas == present || remove_replicas(op, params, replicas);
}

static bool update(rf_operation *op, const rf_value *item) {
    return rf_eq(op->task->call, "token") ? update_token(op) : update_topology(op, item);
}

const rf_hooks rf_replication_group_hooks = {
    .name = "elasticache.ReplicationGroup",
    .calls = "DecreaseReplicaCount DescribeCacheClusters IncreaseReplicaCount "
             "ModifyReplicationGroup ModifyReplicationGroupShardConfiguration",
    .fetch = fetch,
    .describe = describe,
    .amend = amend,
    .update = update};

// v1beta1's clusterMode, or NULL if it is a word.
static const rf_value *cluster_mode_block(const rf_value *fields) {
    const rf_value *mode = rf_get(fields, "clusterMode");
    mode = rf_count(mode) == 1 && rf_is(mode, RF_LIST) ? rf_item(mode, 0) : mode;
    return rf_is(mode, RF_OBJECT) ? mode : NULL;
}

static bool is_cluster_mode(const rf_value *fields) {
    const rf_value *block = cluster_mode_block(fields), *mode = rf_get(fields, "clusterMode");
    RF_EACH(member, block)
        if (!rf_is(member->value, RF_NUMBER) ||
            !(rf_eq(member->key, "numNodeGroups") || rf_eq(member->key, "replicasPerNodeGroup")))
            return false;
    return block || rf_is_zero(mode) || rf_eq(rf_str(mode), "enabled") ||
           rf_eq(rf_str(mode), "disabled") || rf_eq(rf_str(mode), "compatible");
}

static void tidy(rf_arena *arena, rf_value *inputs) {
    const rf_value *block = cluster_mode_block(inputs);
    RF_EACH(member, block)
        rf_set(arena, inputs, member->key, member->value);
    if (block || rf_is_zero(rf_get(inputs, "clusterMode")))
        rf_set(arena, inputs, "clusterMode", rf_get(inputs, "clusterOperationMode"));
    if (rf_is_zero(rf_get(inputs, "numNodeGroups")))
        rf_set(arena, inputs, "numNodeGroups", NULL);
}

static bool check(const rf_value *given, const char **field, rf_error *err) {
    *field = "clusterMode";
    if (!is_cluster_mode(given))
        return rf_fail(err, RF_BAD_INPUT,
                       "expected one of enabled, disabled and compatible, or a block with "
                       "numNodeGroups and replicasPerNodeGroup");
    RF_SCRATCH(arena);
    rf_value *fields = rf_edit(&arena, given);
    tidy(&arena, fields);
    *field = rf_get(fields, "numCacheClusters") ? "numCacheClusters" : "numberCacheClusters";
    double nodes = rf_num(rf_get(fields, *field));
    const rf_value *replicas = rf_get(fields, "replicasPerNodeGroup");
    if (nodes > 0 && rf_num(rf_get(fields, "numNodeGroups")) > 1)
        return rf_fail(err, RF_BAD_INPUT,
                       "can't be given with several node groups: use replicasPerNodeGroup");
    if (nodes > 0 && replicas && rf_num(replicas) != nodes - 1)
        return rf_fail(err, RF_BAD_INPUT,
                       "disagrees with replicasPerNodeGroup: remove one of them");
    return true;
}

const rf_rules rf_replication_group_rules = {"elasticache.ReplicationGroup", check, tidy};
