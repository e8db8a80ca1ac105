// Amazon MSK's clusters: what a create can't set, and what MSK changes by itself.
#include "adapters/aws/hooks/hooks.h"

#include <string.h>

#define VOLUME_SIZE "brokerNodeGroupInfo.storageInfo.ebsStorageInfo.volumeSize"
#define OLD_VOLUME_SIZE "brokerNodeGroupInfo.ebsVolumeSize"

static const char *sorted_addresses(rf_arena *arena, const char *text) {
    rf_value *addresses = rf_list(arena);
    for (char *rest = rf_strdup(arena, text); rest;)
        rf_push(arena, addresses, rf_string(arena, strsep(&rest, ",")));
    rf_buf sorted = {.arena = arena};
    RF_EACH(address, rf_sorted_strings(arena, addresses, NULL))
        rf_buf_format(&sorted, "%s%s", sorted.size ? "," : "", rf_str(address->value));
    return rf_buf_text(&sorted);
}

// Each read may name other brokers, in another order. So the earlier ones stay until the cluster
// changes, and whatever uses them holds still.
static void describe_addresses(rf_operation *op, rf_value *fields) {
    const rf_value *before = op->task->observed;
    bool unchanged = rf_equal(rf_get(before, "arn"), rf_get(fields, "arn")) &&
                     rf_equal(rf_get(before, "currentVersion"), rf_get(fields, "currentVersion"));
    RF_EACH(each, rf_edit(op->arena, fields)) {
        if (!rf_starts(each->key, "bootstrapBrokers") && !rf_starts(each->key, "zookeeper"))
            continue;
        const char *earlier = unchanged ? rf_get_str(before, each->key) : NULL;
        rf_set_str(op->arena, fields, each->key,
                   rf_blank(earlier) ? sorted_addresses(op->arena, rf_str(each->value)) : earlier);
    }
}

// Autoscaling grows the volumes, and they can't shrink. An edit to a smaller size is still sent, so
// that MSK says why it refuses.
static void describe_volumes(rf_operation *op, rf_value *fields) {
    const rf_value *wanted = rf_op_var(op, VOLUME_SIZE);
    const rf_value *earlier = rf_at(op->task->observed, VOLUME_SIZE);
    bool edited = op->task->type == RF_TASK_UPDATE && !rf_equal(wanted, earlier);
    if (wanted && !edited && rf_num(wanted) < rf_num(rf_at(fields, VOLUME_SIZE)))
        rf_set_at(op->arena, fields, VOLUME_SIZE, wanted);
}

static bool describe(rf_operation *op, const rf_value *item, rf_value *fields) {
    const char *uuid = strrchr(rf_bytes_of(rf_get_str(item, "ClusterArn")).data, '/');
    rf_set_str(op->arena, fields, "clusterUuid", uuid ? uuid + 1 : NULL);
    describe_addresses(op, fields);
    describe_volumes(op, fields);
    return true;
}

// A new Kafka version may need a new configuration in the same call.
static bool add_new_configuration(rf_operation *op, rf_value *params) {
    const rf_value *wanted = rf_op_var(op, "configurationInfo");
    if (!wanted ||
        rf_op_same(op, "configurationInfo", wanted, rf_op_var(op, "shown.configurationInfo")))
        return true;
    const rf_value *sent = rf_op_params(
        op, "{'Arn': '$configurationInfo.arn', 'Revision': '$configurationInfo.revision'}");
    rf_set(op->arena, params, "ConfigurationInfo", sent);
    return sent != NULL;
}

static bool amend(rf_operation *op, rf_value *params) {
    const rf_value *authorities =
        rf_op_var(op, "clientAuthentication.tls.certificateAuthorityArns");
    if (authorities && rf_get(params, "ClientAuthentication"))
        rf_set_at(op->arena, params, "ClientAuthentication.Tls.Enabled",
                  rf_bool(rf_count(authorities) > 0));
    if (op->task->type == RF_TASK_CREATE) { // MSK opens only a running cluster to other networks
        rf_set_at(op->arena, params, "BrokerNodeGroupInfo.ConnectivityInfo.PublicAccess", NULL);
        rf_set_at(op->arena, params, "BrokerNodeGroupInfo.ConnectivityInfo.VpcConnectivity", NULL);
    }
    return !rf_get(params, "TargetKafkaVersion") || add_new_configuration(op, params);
}

const rf_hooks rf_kafka_cluster_hooks = {
    .name = "kafka.Cluster", .describe = describe, .amend = amend};

static void tidy(rf_arena *arena, rf_value *inputs) {
    const rf_value *size = rf_at(inputs, OLD_VOLUME_SIZE);
    rf_set_at(arena, inputs, OLD_VOLUME_SIZE, NULL);
    if (!rf_is_zero(size))
        rf_set_at(arena, inputs, VOLUME_SIZE, size);
}

static bool check(const rf_value *fields, const char **field, rf_error *err) {
    const rf_value *old = rf_at(fields, OLD_VOLUME_SIZE), *size = rf_at(fields, VOLUME_SIZE);
    *field = OLD_VOLUME_SIZE;
    return rf_is_zero(old) || !size || rf_equal(old, size) ||
           rf_fail(err, RF_BAD_INPUT, "disagrees with storageInfo: remove one of them");
}

const rf_rules rf_kafka_cluster_rules = {"kafka.Cluster", check, tidy};
