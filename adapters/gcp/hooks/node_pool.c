// A GKE node pool: the cluster that it is in, and its size, which only Compute Engine shows.
#include "adapters/gcp/hooks/gke_nodes.h"

#include <string.h>

// The segment that follows `label` in a path or a URL, or NULL.
static const char *segment(rf_arena *arena, const char *path, const char *label) {
    const char *at = path ? strstr(path, label) : NULL;
    at = at ? at + strlen(label) : NULL;
    return at ? rf_strndup(arena, at, strcspn(at, "/")) : NULL;
}

static bool check(const rf_value *fields, const char **field, rf_error *err) {
    const char *cluster = rf_get_str(fields, "cluster");
    if (rf_blank(cluster) || strchr(cluster, '/') || !rf_blank(rf_get_str(fields, "location")))
        return true;
    *field = "location";
    return rf_fail(err, RF_BAD_INPUT, "is required if cluster is only a name");
}

// A reference gives the cluster's id, which also says where the cluster is.
static void tidy(rf_arena *arena, rf_value *inputs) {
    rf_gke_tidy(arena, inputs);
    const char *id = rf_get_str(inputs, "cluster");
    const char *project = segment(arena, id, "projects/"), *name = segment(arena, id, "/clusters/");
    const char *location = segment(arena, id, "/locations/");
    location = location ? location : segment(arena, id, "/zones/");
    if (!project || !location || !name)
        return;
    rf_set_str(arena, inputs, "project", project);
    rf_set_str(arena, inputs, "location", location);
    rf_set_str(arena, inputs, "cluster", name);
}

static const rf_reply *read_group(rf_operation *op, const char *url) {
    rf_arena *arena = op->arena;
    rf_value *params = rf_object(arena);
    rf_set_str(arena, params, "project", segment(arena, url, "projects/"));
    rf_set_str(arena, params, "zone", segment(arena, url, "/zones/"));
    rf_set_str(arena, params, "instanceGroupManager",
               segment(arena, url, "/instanceGroupManagers/"));
    return rf_op_try(op, "compute.instanceGroupManagers.get", params);
}

// nodeCount is the number of nodes in each zone. While something else sizes the pool, it only says
// how large the pool starts.
static bool describe_size(rf_operation *op, const rf_value *item, rf_value *fields) {
    const rf_value *wanted = rf_op_var(op, "nodeCount");
    rf_set(op->arena, fields, "nodeCount", wanted);
    if (!wanted || rf_true(rf_at(item, "autoscaling.enabled")) ||
        rf_true(rf_op_var(op, "ignoreNodeCountChanges")))
        return true;
    RF_EACH(url, rf_get(item, "instanceGroupUrls")) {
        const rf_reply *reply = read_group(op, rf_str(url->value));
        if (!reply || reply->fault) {
            (void)rf_op_missed(op, reply);
            continue;
        }
        double size = rf_num(rf_get(reply->value, "targetSize"));
        if (size != rf_num(wanted))
            rf_set(op->arena, fields, "nodeCount", rf_number(op->arena, size));
    }
    return !op->waiting && !op->result->fault;
}

static bool describe(rf_operation *op, const rf_value *item, rf_value *fields) {
    rf_gke_describe_nodes(op, fields);
    rf_gke_describe_version(op, fields, "version", rf_true(rf_at(item, "management.autoUpgrade")));
    return describe_size(op, item, fields);
}

static bool amend(rf_operation *op, rf_value *params) {
    if (op->task->type == RF_TASK_CREATE)
        rf_gke_default_scopes(op->arena, params, "body.nodePool.config");
    return true;
}

const rf_hooks rf_gcp_node_pool_hooks = {.name = "node_pool",
                                         .calls = "compute.instanceGroupManagers.get",
                                         .describe = describe,
                                         .amend = amend};
const rf_rules rf_gcp_node_pool_rules = {"gcp.NodePool", check, tidy};
