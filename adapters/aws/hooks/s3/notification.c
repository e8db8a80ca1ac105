// Hooks for a bucket's notifications, whose filters S3 holds as a list of named rules.
#include "adapters/aws/hooks/s3/s3.h"

static const struct {
    const char *field, *member;
} lists[] = {{"lambdaFunction", "LambdaFunctionConfigurations"},
             {"queue", "QueueConfigurations"},
             {"topic", "TopicConfigurations"}};

static const struct {
    const char *field, *member, *rule;
} filters[] = {{"filterPrefix", "FilterPrefix", "prefix"},
               {"filterSuffix", "FilterSuffix", "suffix"}};

static const rf_value *with_filter_rules(rf_arena *arena, const rf_value *given) {
    rf_value *entry = rf_edit(arena, rf_s3_without_zeros(arena, given)), *rules = rf_list(arena);
    for (size_t i = 0; i < RF_COUNT(filters); i++) {
        const rf_value *text = rf_get(entry, filters[i].member);
        if (!text)
            continue;
        const rf_value *rule = rf_with(arena, NULL, "Name", rf_string(arena, filters[i].rule));
        rf_push(arena, rules, rf_with(arena, rule, "Value", text));
        rf_set(arena, entry, filters[i].member, NULL);
    }
    return rf_count(rules) ? rf_with(arena, entry, "Filter.Key.FilterRules", rules) : entry;
}

static bool amend_notifications(rf_operation *op, rf_value *params) {
    const rf_value *given = rf_get(params, "NotificationConfiguration");
    rf_value *sent = rf_object(op->arena);
    for (size_t i = 0; i < RF_COUNT(lists); i++) {
        rf_value *entries = rf_list(op->arena);
        RF_EACH(entry, rf_get(given, lists[i].member))
            rf_push(op->arena, entries, with_filter_rules(op->arena, entry->value));
        rf_set(op->arena, sent, lists[i].member, rf_count(entries) ? entries : NULL);
    }
    if (rf_true(rf_get(given, "EventBridgeConfiguration")))
        rf_set(op->arena, sent, "EventBridgeConfiguration", rf_object(op->arena));
    rf_set(op->arena, params, "NotificationConfiguration", sent);
    return true;
}

// S3 takes a rule's name in lower case, and shows it capitalised.
static const rf_value *with_filter_fields(rf_arena *arena, const rf_value *shown,
                                          const rf_value *entry) {
    RF_EACH(rule, rf_at(entry, "Filter.Key.FilterRules")) {
        const char *name = rf_lower(arena, rf_bytes_of(rf_get_str(rule->value, "Name")).data);
        for (size_t i = 0; i < RF_COUNT(filters); i++)
            if (rf_eq(name, filters[i].rule) && !rf_is_zero(rf_get(rule->value, "Value")))
                shown = rf_with(arena, shown, filters[i].field, rf_get(rule->value, "Value"));
    }
    return shown;
}

static bool describe_notifications(rf_operation *op, const rf_value *item, rf_value *fields) {
    for (size_t i = 0; i < RF_COUNT(lists); i++) {
        const rf_value *shown = rf_get(fields, lists[i].field);
        rf_value *entries = rf_list(op->arena);
        for (size_t n = 0; n < rf_count(shown); n++)
            rf_push(op->arena, entries,
                    with_filter_fields(op->arena, rf_item(shown, n),
                                       rf_item(rf_get(item, lists[i].member), n)));
        rf_set(op->arena, fields, lists[i].field, rf_count(entries) ? entries : NULL);
    }
    return true;
}

const rf_hooks rf_notification_hooks = {.name = "s3.BucketNotification",
                                        .describe = describe_notifications,
                                        .amend = amend_notifications};
