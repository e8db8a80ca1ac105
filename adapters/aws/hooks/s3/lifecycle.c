// Hooks and rules for a bucket's lifecycle configuration.
//
// The engine doesn't compare members that a manifest omits. So an expiration that was removed from
// the manifest would stay on the bucket, and go on deleting objects. To prevent that,
// tidy_lifecycle gives each omitted member its zero value, and amend_lifecycle drops those zeros
// from requests.
#include "adapters/aws/hooks/s3/s3.h"

#define BLANK_LIMITS "\"prefix\": \"\", \"objectSizeGreaterThan\": \"\", \"objectSizeLessThan\": "
#define BLANK_NONCURRENT "{\"noncurrentDays\": 0, \"newerNoncurrentVersions\": \"\"}"

static const char blank_rule[] =
    "{\"abortIncompleteMultipartUpload\": {\"daysAfterInitiation\": 0},"
    "\"expiration\": {\"date\": \"\", \"days\": 0, \"expiredObjectDeleteMarker\": false},"
    "\"filter\": {" BLANK_LIMITS "\"\", \"tag\": {\"key\": \"\", \"value\": \"\"},"
    "\"and\": {" BLANK_LIMITS "0, \"tags\": {}}},"
    "\"noncurrentVersionExpiration\": " BLANK_NONCURRENT "}";

// Rewrites the action's date in the format that reads show.
static const rf_value *with_usual_date(rf_arena *arena, const rf_value *action) {
    int64_t time = 0;
    const char *date = rf_get_str(action, "date");
    if (!date || !rf_time_parse(date, &time))
        return action;
    return rf_with(arena, action, "date", rf_string(arena, rf_time_text(arena, time, false)));
}

static void spell_out(rf_arena *arena, rf_value *rule, const char *list, const char *blank) {
    rf_value *actions = rf_list(arena);
    RF_EACH(action, rf_get(rule, list))
        rf_push(arena, actions,
                with_usual_date(arena, rf_merge(arena, rf_json_read(arena, blank), action->value)));
    rf_set(arena, rule, list, actions);
}

// A rule's `prefix` is the old spelling of `filter.prefix`. S3 refuses a mixture of the two, so
// `prefix` is moved into the filter.
static rf_value *with_prefix_in_filter(rf_arena *arena, const rf_value *given) {
    const rf_value *prefix = rf_get(given, "prefix");
    rf_value *rule =
        rf_edit(arena, rf_is_zero(prefix) ? given : rf_with(arena, given, "filter.prefix", prefix));
    rf_set(arena, rule, "prefix", NULL);
    return rule;
}

// S3 refuses expiredObjectDeleteMarker beside days or a date, so the expiry is kept and the switch
// is turned off.
static const rf_value *usual_expiration(rf_arena *arena, const rf_value *given) {
    if (rf_is_zero(rf_get(given, "days")) && rf_is_zero(rf_get(given, "date")))
        return given;
    return rf_with(arena, with_usual_date(arena, given), "expiredObjectDeleteMarker",
                   rf_bool(false));
}

static void tidy_lifecycle(rf_arena *arena, rf_value *inputs) {
    const rf_value *blank = rf_json_read(arena, blank_rule);
    rf_value *rules = rf_list(arena);
    RF_EACH(given, rf_get(inputs, "rule")) {
        rf_value *rule = rf_merge(arena, blank, with_prefix_in_filter(arena, given->value));
        if (rf_is_zero(rf_get(rule, "id")))
            rf_set(arena, rule, "id", NULL);
        rf_set(arena, rule, "expiration", usual_expiration(arena, rf_get(rule, "expiration")));
        spell_out(arena, rule, "transition", "{\"date\": \"\", \"days\": 0}");
        spell_out(arena, rule, "noncurrentVersionTransition", BLANK_NONCURRENT);
        rf_push(arena, rules, rule);
    }
    if (rf_count(rules))
        rf_set(arena, inputs, "rule", rules);
}

// Refuses a filter with several conditions outside `and`: S3 takes only one, and dropping the
// others would expire more objects than was meant.
static bool check_lifecycle(const rf_value *fields, const char **field, rf_error *err) {
    enum { MOST_RULES = 1000 };
    RF_SCRATCH(arena);
    const rf_value *rules = rf_get(fields, "rule");
    *field = "rule";
    if (rules && (!rf_count(rules) || rf_count(rules) > MOST_RULES))
        return rf_fail(err, RF_BAD_INPUT, "has %zu rules: give from 1 to %d", rf_count(rules),
                       MOST_RULES);
    RF_EACH(rule, rules) {
        size_t conditions = rf_count(rf_s3_without_zeros(&arena, rf_get(rule->value, "filter")));
        if (conditions + !rf_is_zero(rf_get(rule->value, "prefix")) > 1)
            return rf_fail(err, RF_BAD_INPUT,
                           "a prefix, tag or size can't be given with another in rule %zu: put "
                           "them all under filter.and",
                           (size_t)(rule - rf_begin(rules)) + 1);
    }
    return true;
}

const rf_rules rf_lifecycle_rules = {"s3.BucketLifecycleConfiguration", check_lifecycle,
                                     tidy_lifecycle};

// In a transition, 0 days means "at once" and must be sent, though other zeros are dropped.
static void restore_days(rf_arena *arena, rf_value *rule, const char *list, const char *days) {
    rf_value *actions = rf_list(arena);
    RF_EACH(action, rf_get(rule, list)) {
        bool timed = rf_get(action->value, days) || rf_get(action->value, "Date");
        rf_push(arena, actions,
                timed ? action->value : rf_with(arena, action->value, days, rf_number(arena, 0)));
    }
    rf_set(arena, rule, list, rf_count(actions) ? actions : NULL);
}

static const rf_value *filter_to_send(rf_arena *arena, const rf_value *filter) {
    const rf_value *tags = rf_at(filter, "And.Tags"), *blank = rf_string(arena, "");
    if (tags)
        return rf_with(arena, filter, "And.Tags", rf_tag_list(arena, tags));
    if (rf_get(filter, "Tag") && !rf_at(filter, "Tag.Value"))
        return rf_with(arena, filter, "Tag.Value", blank);
    return filter ? filter : rf_with(arena, NULL, "Prefix", blank);
}

static bool amend_lifecycle(rf_operation *op, rf_value *params) {
    rf_arena *arena = op->arena;
    rf_value *rules = rf_list(arena);
    RF_EACH(given, rf_at(params, "LifecycleConfiguration.Rules")) {
        rf_value *rule = rf_edit(arena, rf_s3_without_zeros(arena, given->value));
        rf_set(arena, rule, "Filter", filter_to_send(arena, rf_get(rule, "Filter")));
        restore_days(arena, rule, "Transitions", "Days");
        restore_days(arena, rule, "NoncurrentVersionTransitions", "NoncurrentDays");
        rf_push(arena, rules, rule);
    }
    // An update of the minimum size alone must still send the rules.
    bool keeps_rules = op->task->type == RF_TASK_UPDATE && !rf_count(rules);
    rf_set(arena, params, "LifecycleConfiguration",
           rf_with(arena, NULL, "Rules", keeps_rules ? rf_op_var(op, "item.Rules") : rules));
    return true;
}

static bool describe_lifecycle(rf_operation *op, const rf_value *item, rf_value *fields) {
    (void)item;
    rf_arena *arena = op->arena;
    rf_value *rules = rf_list(arena);
    RF_EACH(shown, rf_get(fields, "rule")) {
        const rf_value *rule = with_prefix_in_filter(arena, shown->value);
        rf_value *tags = rf_object(arena);
        RF_EACH(tag, rf_at(rule, "filter.and.tags"))
            rf_set_str(arena, tags, rf_bytes_of(rf_get_str(tag->value, "Key")).data,
                       rf_bytes_of(rf_get_str(tag->value, "Value")).data);
        bool has_tags = rf_at(rule, "filter.and.tags") != NULL;
        rf_push(arena, rules, has_tags ? rf_with(arena, rule, "filter.and.tags", tags) : rule);
    }
    rf_set(arena, fields, "rule", rules);
    return true;
}

const rf_hooks rf_lifecycle_hooks = {.name = "s3.BucketLifecycleConfiguration",
                                     .describe = describe_lifecycle,
                                     .amend = amend_lifecycle};
