// ElastiCache's cache clusters: which nodes go when one shrinks, and where new ones are placed.
#include "adapters/aws/hooks/elasticache_cache.h"

static bool describe(rf_operation *op, const rf_value *item, rf_value *fields) {
    rf_cache_describe(op, item, item, fields);
    bool spread = rf_eq(rf_get_str(item, "PreferredAvailabilityZone"), "Multiple");
    rf_set_str(op->arena, fields, "azMode", spread ? "cross-az" : "single-az");
    return true;
}

static void choose_nodes(rf_operation *op, rf_value *params) {
    const rf_value *nodes = rf_op_var(op, "item.CacheNodes");
    const rf_value *zones = rf_op_var(op, "preferredAvailabilityZones");
    double wanted = rf_num(rf_get(params, "NumCacheNodes"));
    if (wanted >= 1 && wanted < (double)rf_count(nodes))
        rf_set(op->arena, params, "CacheNodeIdsToRemove",
               rf_cache_surplus(op->arena, nodes, "CacheNodeId", (size_t)wanted));
    if (wanted == (double)rf_count(zones))
        for (size_t i = rf_count(nodes); i < rf_count(zones); i++)
            rf_push_under(op->arena, params, "NewAvailabilityZones", rf_item(zones, i));
}

static bool amend(rf_operation *op, rf_value *params) {
    rf_cache_amend_logs(op, params);
    if (op->task->type == RF_TASK_UPDATE)
        choose_nodes(op, params);
    return true;
}

const rf_hooks rf_cache_cluster_hooks = {
    .name = "elasticache.Cluster", .describe = describe, .amend = amend};
