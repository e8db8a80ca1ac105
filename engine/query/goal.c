// Parses the goals of `refold wait`, and tests resources against them.
#include "engine/query/goal.h"

#include "engine/query/event_text.h"
#include "refold/status.h"

#include <string.h>

static bool parse_condition(rf_arena *arena, const char *text, rf_goal *goal, rf_error *err) {
    char *status = rf_lower(arena, text);
    goal->type = RF_GOAL_CONDITION;
    goal->condition = strsep(&status, "=");
    goal->value = status ? status : "true";
    bool known =
        rf_eq(goal->value, "true") || rf_eq(goal->value, "false") || rf_eq(goal->value, "unknown");
    return (known && *goal->condition) ||
           rf_fail(err, RF_BAD_INPUT,
                   "--for %s: expected condition=TYPE, with =False or =Unknown unless it is True",
                   goal->text);
}

// The = that ends the path: the first that is outside all brackets.
static const char *end_of_path(const char *text) {
    for (int depth = 0; *text && (depth || *text != '='); text++)
        depth += (*text == '[' || *text == '{') - (*text == ']' || *text == '}');
    return text;
}

// Quotes that the shell has left in are dropped, as kubectl drops them.
static const char *unquoted(rf_arena *arena, const char *text, size_t size) {
    bool quoted = size >= 2 && strchr("'\"", *text) && text[size - 1] == *text;
    return quoted ? rf_strndup(arena, text + 1, size - 2) : rf_strndup(arena, text, size);
}

static bool parse_path(rf_arena *arena, const char *text, rf_goal *goal, rf_error *err) {
    const char *end = end_of_path(text);
    goal->type = RF_GOAL_JSONPATH;
    goal->value = *end ? unquoted(arena, end + 1, strlen(end + 1)) : NULL;
    if (*end && (!end[1] || end[1] == '='))
        return rf_fail(err, RF_BAD_INPUT, "--for %s: expected one = and a value after the path",
                       goal->text);
    goal->path = rf_jsonpath_parse(arena, unquoted(arena, text, (size_t)(end - text)), err);
    return goal->path != NULL;
}

bool rf_goal_parse(rf_arena *arena, const char *text, rf_goal *goal, rf_error *err) {
    const char *lower = rf_lower(arena, text);
    *goal = (rf_goal){rf_eq(lower, "delete") ? RF_GOAL_DELETE : RF_GOAL_CREATE, .text = text};
    if (rf_starts(lower, "condition="))
        return parse_condition(arena, text + strlen("condition="), goal, err);
    if (rf_starts(lower, "jsonpath="))
        return parse_path(arena, text + strlen("jsonpath="), goal, err);
    return rf_eq(lower, "create") || rf_eq(lower, "delete") ||
           rf_fail(
               err, RF_BAD_INPUT,
               "--for takes condition=TYPE, jsonpath=PATH[=VALUE], create or delete, not \"%s\"",
               text);
}

bool rf_goal_fits(const rf_goal *goal, const rf_kind *kind, rf_error *err) {
    return goal->type != RF_GOAL_CONDITION || !kind || kind->definition ||
           rf_eq(goal->condition, "ready") || rf_eq(goal->condition, "synced") ||
           rf_fail(err, RF_BAD_INPUT, "--for %s: the conditions of %s are Ready and Synced",
                   goal->text, kind->name);
}

static const char *condition_shortfall(rf_arena *arena, const rf_goal *goal,
                                       const rf_resource *resource) {
    // Until then, the conditions are about an earlier manifest.
    if (resource->observed_generation < resource->generation && rf_eq(goal->value, "true"))
        return rf_resource_activity(arena, resource);
    RF_EACH(each, rf_at(rf_status_object(arena, resource), "status.conditions")) {
        const char *type = rf_get_str(each->value, "type");
        const char *status = rf_get_str(each->value, "status");
        if (!rf_eq(rf_lower(arena, type), goal->condition))
            continue;
        return rf_eq(rf_lower(arena, status), goal->value)
                   ? NULL
                   : rf_format(arena, "%s is %s: %s", type, status,
                               rf_resource_activity(arena, resource));
    }
    return "it has no such condition";
}

// An error, such as an index out of bounds, may pass as the status grows.
static const char *path_shortfall(rf_arena *arena, const rf_goal *goal,
                                  const rf_resource *resource) {
    rf_error err;
    const rf_value *found =
        rf_jsonpath_find(arena, goal->path, rf_status_object(arena, resource), &err);
    if (!rf_count(found))
        return found ? "the path has no value" : rf_strdup(arena, err.text);
    if (!goal->value)
        return NULL;
    if (rf_count(found) > 1)
        return "the path has several values";
    const char *value = rf_text_of(arena, rf_item(found, 0));
    return rf_eq(value, goal->value) ? NULL : rf_format(arena, "the path's value is %s", value);
}

const char *rf_goal_shortfall(rf_arena *arena, const rf_goal *goal, const rf_resource *resource) {
    switch (goal->type) {
    case RF_GOAL_CONDITION:
        return condition_shortfall(arena, goal, resource);
    case RF_GOAL_JSONPATH:
        return path_shortfall(arena, goal, resource);
    case RF_GOAL_DELETE:
        return rf_is_leaving(resource) ? rf_resource_activity(arena, resource)
                                       : "nobody has asked to delete it";
    case RF_GOAL_CREATE:
        break;
    }
    return NULL;
}
