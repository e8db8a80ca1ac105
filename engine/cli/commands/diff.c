// `refold diff`: prints what changed between two moments.
#include "engine/base/phrases.h"
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/search.h"
#include "engine/cli/common/setup.h"
#include "engine/query/state_diff.h"

#include <stdio.h>

// One moment's resources, as an object by key.
typedef struct {
    const rf_search *search;
    const rf_value *resources;
    rf_matches found;
    int64_t time;
} side;

static cli_status take_side(const cli_args *args, rf_runtime *runtime, void *context) {
    side *taken = context;
    rf_error err;
    if (!rf_search_run(taken->search, runtime->state, &taken->found, &err))
        return cli_report(&err);
    taken->time = runtime->now;
    taken->resources = rf_comparable_resources(args->arena, &taken->found);
    return CLI_DONE;
}

static const char *shown(rf_arena *arena, const rf_value *value) {
    return value ? rf_json(arena, value) : "(none)";
}

static const char *change_word(const char *from, const char *to) {
    return !from ? "created" : !to ? "deleted" : "changed";
}

static void print_json(const char *key, const char *from, const char *to) {
    RF_SCRATCH(arena);
    rf_value *line = rf_object(&arena);
    rf_set_str(&arena, line, "resource", key);
    rf_set_str(&arena, line, "change", change_word(from, to));
    rf_set(&arena, line, "fields", rf_changed_fields(&arena, from, to));
    puts(rf_json_line(&arena, line));
}

// Returns how many fields it left out.
static size_t print_text(const cli_args *args, const char *key, const char *from, const char *to) {
    RF_SCRATCH(arena);
    const rf_value *all = from && to ? rf_changed_fields(&arena, from, to) : NULL;
    const rf_value *fields =
        rf_eq(cli_text(args, FLAG_OUTPUT), "wide")
            ? all
            : rf_telling_fields(&arena, rf_kind_of_key(args->catalog, key), all);
    if (!all || rf_count(fields))
        cli_result("%s %s", key, change_word(from, to));
    RF_EACH(field, fields)
        printf("  %s\n",
               rf_safe_line(&arena,
                            rf_format(&arena, "%s: %s -> %s", rf_get_str(field->value, "field"),
                                      shown(&arena, rf_get(field->value, "from")),
                                      shown(&arena, rf_get(field->value, "to")))));
    return rf_count(all) - rf_count(fields);
}

static void print_changes(const cli_args *args, const rf_value *before, const rf_value *after) {
    bool json = rf_eq(cli_text(args, FLAG_OUTPUT), "json"), any = false;
    size_t left_out = 0;
    RF_EACH(resource, rf_merge(args->arena, before, after)) {
        const char *from = rf_get_str(before, resource->key),
                   *to = rf_get_str(after, resource->key);
        if (rf_eq(from, to))
            continue;
        any = true;
        if (json)
            print_json(resource->key, from, to);
        else
            left_out += print_text(args, resource->key, from, to);
    }
    if (!any && !json)
        cli_say("No changes");
    if (left_out)
        cli_say("-o wide also shows %s", rf_counted(args->arena, left_out, "status field"));
}

static cli_status read_side(const cli_args *args, cli_flag moment, side *taken) {
    rf_runtime_options options = cli_runtime_options(args, RF_RUNTIME_READER);
    options.moment = cli_moment(args, moment);
    options.frees_state = true;
    return cli_with_runtime(args, &options, take_side, taken);
}

cli_status cli_diff(const cli_args *args) {
    rf_search search;
    rf_error err;
    if (!args->texts[FLAG_FROM])
        return cli_misuse(args, "--from is missing");
    if (!cli_search_parse(args, &search, &err))
        return cli_report(&err);
    search.with_deleted = true;
    // As in `history`, a command with no filter at all covers every namespace.
    search.all_namespaces |=
        !rf_count(args->operands) && !args->texts[FLAG_NAMESPACE] && !search.selector;
    side before = {.search = &search}, after = {.search = &search};
    // Read the later moment first. Its state has every kind that either moment uses, so that state
    // decides which kind an ambiguous KIND, such as `bucket`, means.
    cli_status status = read_side(args, FLAG_TO, &after);
    status = status ? status : read_side(args, FLAG_FROM, &before);
    if (status)
        return status;
    if (args->texts[FLAG_TO] && before.time > after.time)
        return cli_misuse(args, "--from is later than --to");
    print_changes(args, before.resources, after.resources);
    return cli_report_missing(args, &after.found);
}
