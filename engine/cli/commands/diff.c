// What changed between two moments, field by field.
#include "engine/cli/flags.h"
#include "engine/cli/output.h"
#include "engine/query/search.h"
#include "engine/runtime/runtime.h"

#include <stdio.h>
#include <string.h>

// One moment's resources, as an object by key.
typedef struct {
    const cli_query *query;
    rf_value *resources;
    cli_found found;
    int64_t time;
} side;

// Leaves out what every request and every transition changes.
static const rf_value *comparable(rf_arena *arena, const rf_resource *resource) {
    const rf_value *whole = rf_status_object(arena, resource);
    rf_value *status = rf_object(arena), *view = rf_object(arena);
    RF_EACH(condition, rf_at(whole, "status.conditions")) {
        rf_value *rest = rf_edit(arena, condition->value);
        rf_set(arena, rest, "lastTransitionTime", NULL);
        rf_set(arena, rest, "observedGeneration", NULL);
        rf_set(arena, rest, "type", NULL);
        rf_set(arena, status, rf_get_str(condition->value, "type"), rest);
    }
    rf_set(arena, status, "atProvider", rf_at(whole, "status.atProvider"));
    rf_set(arena, view, "metadata", rf_get(whole, "metadata"));
    rf_set(arena, view, "spec", rf_get(whole, "spec"));
    rf_set(arena, view, "status", status);
    return view;
}

static cli_status take_side(cli_session *session, void *context) {
    side *it = context;
    rf_arena *arena = session->args->arena;
    rf_error err;
    if (!cli_query_run(it->query, session->state, &it->found, &err))
        return cli_report(&err);
    it->time = session->now;
    it->resources = rf_object(arena);
    for (size_t i = 0; i < it->found.count; i++) {
        RF_SCRATCH(scratch);
        const rf_resource *resource = it->found.resources[i];
        if (rf_exists(resource))
            rf_set_str(arena, it->resources, rf_strdup(arena, resource->key),
                       rf_json(arena, comparable(&scratch, resource)));
    }
    return CLI_DONE;
}

static const char *path_to(rf_arena *arena, const char *path, const char *key) {
    if (!*key || strpbrk(key, ".[]"))
        return rf_format(arena, "%s[%s]", path, key);
    return rf_format(arena, "%s%s%s", path, *path ? "." : "", key);
}

static void compare(rf_arena *arena, const char *path, const rf_value *from, const rf_value *to,
                    rf_value *changes) {
    if (from && to && rf_equal(from, to))
        return;
    if ((!from || rf_is(from, RF_OBJECT)) && (!to || rf_is(to, RF_OBJECT))) {
        RF_EACH(field, rf_merge(arena, from, to))
            compare(arena, path_to(arena, path, field->key), rf_get(from, field->key),
                    rf_get(to, field->key), changes);
        return;
    }
    rf_value *change = rf_object(arena);
    rf_set_str(arena, change, "field", path);
    rf_set(arena, change, "from", from);
    rf_set(arena, change, "to", to);
    rf_push(arena, changes, change);
}

static const char *shown(rf_arena *arena, const rf_value *value) {
    return value ? rf_json(arena, value) : "(none)";
}

static void print_change(const char *key, const char *from, const char *to, bool json) {
    RF_SCRATCH(arena);
    const char *word = !from ? "created" : !to ? "deleted" : "changed";
    rf_value *fields = rf_list(&arena), *line = rf_object(&arena);
    compare(&arena, "", rf_json_read(&arena, from), rf_json_read(&arena, to), fields);
    if (json) {
        rf_set_str(&arena, line, "resource", key);
        rf_set_str(&arena, line, "change", word);
        rf_set(&arena, line, "fields", fields);
        puts(rf_json_line(&arena, line));
        return;
    }
    cli_result("%s %s", key, word);
    RF_EACH(field, from && to ? fields : NULL)
        printf("  %s\n",
               cli_safe(&arena, rf_format(&arena, "%s: %s -> %s", rf_get_str(field->value, "field"),
                                          shown(&arena, rf_get(field->value, "from")),
                                          shown(&arena, rf_get(field->value, "to")))));
}

static void print_changes(const cli_args *args, const rf_value *before, const rf_value *after) {
    bool json = rf_eq(cli_text(args, FLAG_OUTPUT), "json"), any = false;
    RF_EACH(resource, rf_merge(args->arena, before, after)) {
        const char *from = rf_get_str(before, resource->key),
                   *to = rf_get_str(after, resource->key);
        if (!rf_eq(from, to))
            print_change(resource->key, from, to, json);
        any |= !rf_eq(from, to);
    }
    if (!any && !json)
        cli_say("No changes");
}

static cli_status read_side(const cli_args *args, cli_flag moment, side *it) {
    cli_session session = {.args = args, .role = CLI_READS, .moment = moment, .has_sequel = true};
    return cli_session_with(&session, take_side, it);
}

cli_status cli_diff(const cli_args *args) {
    cli_query query;
    rf_error err;
    if (!args->texts[FLAG_FROM])
        return cli_misuse(args, "--from is missing");
    if (!cli_query_parse(args, &query, &err))
        return cli_report(&err);
    query.with_deleted = true;
    // As with `history`, asking for nothing in particular hides nothing.
    query.everywhere |=
        !rf_count(args->operands) && !args->texts[FLAG_NAMESPACE] && !query.selector;
    side before = {.query = &query}, after = {.query = &query};
    // The later moment goes first: it has seen every kind in use, and so settles a short KIND.
    cli_status status = read_side(args, FLAG_TO, &after);
    status = status ? status : read_side(args, FLAG_FROM, &before);
    if (status)
        return status;
    if (args->texts[FLAG_TO] && before.time > after.time)
        return cli_misuse(args, "--from is later than --to");
    print_changes(args, before.resources, after.resources);
    return cli_report_missing(args, &after.found);
}
