// Hooks for event source mappings.
#include "adapters/aws/hooks/hooks.h"

#include <string.h>

// A manifest gives the brokers as one text, with commas between them.
static const rf_value *brokers_in(rf_arena *arena, const rf_value *text) {
    rf_value *brokers = rf_list(arena);
    for (char *rest = rf_str(text) ? rf_strdup(arena, rf_str(text)) : NULL; rest;) {
        const char *broker = strsep(&rest, ", ");
        if (*broker)
            rf_push(arena, brokers, rf_string(arena, broker));
    }
    return rf_sorted_strings(arena, brokers, NULL);
}

static bool amend_mapping(rf_operation *op, rf_value *params) {
    static const char path[] = "SelfManagedEventSource.Endpoints";
    rf_value *endpoints = rf_object(op->arena);
    RF_EACH(each, rf_at(params, path))
        rf_set(op->arena, endpoints, each->key, brokers_in(op->arena, each->value));
    if (rf_count(endpoints))
        rf_set_at(op->arena, params, path, endpoints);
    return true;
}

static void show_endpoints(rf_operation *op, rf_value *fields) {
    static const char path[] = "selfManagedEventSource.endpoints";
    rf_value *endpoints = rf_object(op->arena);
    RF_EACH(each, rf_at(fields, path)) {
        const rf_value *given = rf_get(rf_op_var(op, path), each->key);
        const rf_value *shown = rf_sorted_strings(op->arena, each->value, NULL);
        rf_buf text = {.arena = op->arena};
        RF_EACH(broker, shown)
            rf_buf_format(&text, "%s%s", text.size ? "," : "", rf_str(broker->value));
        bool same = given && rf_equal(brokers_in(op->arena, given), shown);
        rf_set_str(op->arena, endpoints, each->key, same ? rf_str(given) : rf_buf_text(&text));
    }
    if (rf_count(endpoints))
        rf_set_at(op->arena, fields, path, endpoints);
}

// A manifest may name the function by the end of its ARN: NAME, NAME:ALIAS or
// ACCOUNT:function:NAME.
static bool names_function(rf_arena *arena, const char *given, const char *arn) {
    const char *before = strstr(given, "function:") ? ":" : ":function:";
    return rf_ends(arn, rf_format(arena, "%s%s", before, given));
}

static bool is_same_time(const char *given, const char *shown) {
    int64_t a = 0, b = 0;
    return given && shown && rf_time_parse(given, &a) && rf_time_parse(shown, &b) && a == b;
}

// Shows the manifest's spelling of the values that Lambda respells.
static bool describe_mapping(rf_operation *op, const rf_value *item, rf_value *fields) {
    const char *function = rf_op_text(op, "functionName"), *arn = rf_get_str(item, "FunctionArn");
    if (function && arn && names_function(op->arena, function, arn))
        rf_set_str(op->arena, fields, "functionName", function);
    const char *start = rf_op_text(op, "startingPositionTimestamp");
    if (is_same_time(start, rf_get_str(fields, "startingPositionTimestamp")))
        rf_set_str(op->arena, fields, "startingPositionTimestamp", start);
    show_endpoints(op, fields);
    return true;
}

const rf_hooks rf_event_source_hooks = {
    .name = "lambda.EventSourceMapping", .describe = describe_mapping, .amend = amend_mapping};
