// The engine version, notifications and log delivery of an ElastiCache cache.
#include "adapters/aws/hooks/elasticache_cache.h"

#include <string.h>

#define LOG_GROUP "DestinationDetails.CloudWatchLogsDetails.LogGroup"
#define DELIVERY_STREAM "DestinationDetails.KinesisFirehoseDetails.DeliveryStream"

// From Redis 6 on, a manifest says 7.1 or 6.x, and ElastiCache shows 7.1.0 or 6.2.6.
static bool names_version(rf_arena *arena, const char *want, const char *have) {
    int length = (int)strlen(want) - (rf_ends(want, ".x") ? 2 : 0);
    return rf_starts(have, rf_format(arena, "%.*s.", length, want));
}

// A cache can't go back from an automatic upgrade. An edit to an earlier version is still sent, so
// that ElastiCache says why it refuses.
static bool was_upgraded(rf_operation *op, const rf_value *node, const char *want,
                         const char *have) {
    return rf_true(rf_get(node, "AutoMinorVersionUpgrade")) &&
           !rf_eq(rf_get_str(node, "Engine"), "memcached") &&
           !rf_get(op->task->changes, "engineVersion") &&
           strncmp(want, have, strcspn(want, ".") + 1) == 0 && strverscmp(have, want) > 0;
}

static void describe_version(rf_operation *op, const rf_value *node, rf_value *fields) {
    const char *queued = rf_str(rf_at(node, "PendingModifiedValues.EngineVersion"));
    const char *have = queued ? queued : rf_get_str(node, "EngineVersion");
    const char *want = rf_op_text(op, "engineVersion");
    bool fits = want && have &&
                (names_version(op->arena, want, have) || was_upgraded(op, node, want, have));
    rf_set_str(op->arena, fields, "engineVersion", fits ? want : have);
}

static const rf_value *describe_log(rf_arena *arena, const rf_value *log) {
    rf_value *shown = rf_object(arena);
    const rf_value *group = rf_at(log, LOG_GROUP);
    rf_set(arena, shown, "logType", rf_get(log, "LogType"));
    rf_set(arena, shown, "logFormat", rf_get(log, "LogFormat"));
    rf_set(arena, shown, "destinationType", rf_get(log, "DestinationType"));
    rf_set(arena, shown, "destination", group ? group : rf_at(log, DELIVERY_STREAM));
    return shown;
}

static const rf_value *logs_of(rf_arena *arena, const rf_value *item) {
    rf_value *logs = rf_list(arena);
    RF_EACH(log, rf_get(item, "LogDeliveryConfigurations"))
        if (!rf_eq(rf_get_str(log->value, "Status"), "disabling"))
            rf_push(arena, logs, describe_log(arena, log->value));
    return logs;
}

void rf_cache_describe(rf_operation *op, const rf_value *item, const rf_value *node,
                       rf_value *fields) {
    static const char *const switches_as_text[] = {"atRestEncryptionEnabled",
                                                   "autoMinorVersionUpgrade"};
    rf_arena *arena = op->arena;
    describe_version(op, node, fields);
    rf_set(arena, fields, "logDeliveryConfiguration", logs_of(arena, item));
    const rf_value *topic = rf_get(node, "NotificationConfiguration");
    if (rf_eq(rf_get_str(topic, "TopicStatus"), "active"))
        rf_set(arena, fields, "notificationTopicArn", rf_get(topic, "TopicArn"));
    for (size_t i = 0; i < RF_COUNT(switches_as_text); i++) {
        const rf_value *on = rf_get(fields, switches_as_text[i]);
        rf_set_str(arena, fields, switches_as_text[i], on ? rf_text_of(arena, on) : NULL);
    }
}

// The table has put every destination where a log group goes.
static const rf_value *log_to_enable(rf_arena *arena, const rf_value *given) {
    rf_value *log = rf_edit(arena, given);
    rf_set(arena, log, "Enabled", rf_bool(true));
    if (rf_eq(rf_get_str(given, "DestinationType"), "kinesis-firehose")) {
        rf_set(arena, log, "DestinationDetails", NULL);
        rf_set_at(arena, log, DELIVERY_STREAM, rf_at(given, LOG_GROUP));
    }
    return log;
}

void rf_cache_amend_logs(rf_operation *op, rf_value *params) {
    rf_arena *arena = op->arena;
    const rf_value *given = rf_get(params, "LogDeliveryConfigurations");
    if (!given)
        return;
    rf_value *logs = rf_list(arena);
    RF_EACH(log, given)
        rf_push(arena, logs, log_to_enable(arena, log->value));
    RF_EACH(old, rf_op_var(op, "item.LogDeliveryConfigurations")) {
        const rf_value *type = rf_get(old->value, "LogType");
        if (!rf_first_with(given, "LogType", type))
            rf_push(
                arena, logs,
                rf_with(arena, rf_with(arena, NULL, "LogType", type), "Enabled", rf_bool(false)));
    }
    rf_set(arena, params, "LogDeliveryConfigurations", logs);
}

const rf_value *rf_cache_surplus(rf_arena *arena, const rf_value *entries, const char *path,
                                 size_t kept) {
    const rf_value *ids = rf_sorted_strings(arena, entries, path);
    rf_value *surplus = rf_list(arena);
    for (size_t i = kept; i < rf_count(ids); i++)
        rf_push(arena, surplus, rf_item(ids, i));
    return surplus;
}
