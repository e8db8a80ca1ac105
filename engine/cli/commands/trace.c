// `refold trace`: prints a claim or a composite as a tree, with each resource's state.
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/search.h"
#include "engine/cli/common/setup.h"
#include "engine/cli/common/table.h"
#include "engine/query/event_text.h"
#include "engine/query/tree.h"
#include "engine/spec/label.h"
#include "engine/spec/lineage.h"
#include "refold/status.h"

#include <stdio.h>

static const char *status_text(rf_arena *arena, const rf_resource *resource) {
    rf_condition ready = rf_ready_condition(resource), synced = rf_synced_condition(resource);
    rf_condition shown = synced.status || rf_blank(synced.message) ? ready : synced;
    if (!rf_blank(shown.message))
        return rf_format(arena, "%s: %s", shown.reason, shown.message);
    if (ready.status && resource->settled)
        return ready.reason;
    return rf_format(arena, "%s: %s", ready.reason, rf_resource_activity(arena, resource));
}

// `branch` goes before this resource's name, and `indent` before its children's branches.
static void add_rows(cli_table *table, const rf_catalog *catalog, const rf_state *state,
                     const rf_tree *tree, const char *branch, const char *indent) {
    RF_SCRATCH(scratch);
    const rf_resource *resource = tree->resource;
    const char *entry = rf_str(rf_at(rf_json_read(&scratch, resource->manifest),
                                     "metadata.annotations[" RF_TEMPLATE_NAME "]"));
    table->branch = branch;
    CLI_ROW(table, rf_distinct_label(&scratch, catalog, state, resource->key), entry ? entry : "-",
            rf_synced_condition(resource).status ? "True" : "False",
            rf_ready_condition(resource).status ? "True" : "False",
            status_text(&scratch, resource));
    for (size_t i = 0; i < tree->child_count; i++) {
        bool last = i + 1 == tree->child_count;
        add_rows(table, catalog, state, &tree->children[i],
                 rf_format(&scratch, "%s%s", indent, last ? "└─ " : "├─ "),
                 rf_format(&scratch, "%s%s", indent, last ? "   " : "│  "));
    }
}

static void print_table(const cli_args *args, const rf_state *state, const rf_tree *trees,
                        size_t count) {
    cli_table table = {.arena = args->arena};
    CLI_ROW(&table, "NAME", "RESOURCE", "SYNCED", "READY", "STATUS");
    for (size_t i = 0; i < count; i++)
        add_rows(&table, args->catalog, state, &trees[i], "", "");
    cli_table_print(&table);
}

static cli_status trace_found(const cli_args *args, rf_runtime *runtime, void *search) {
    rf_arena *arena = args->arena;
    rf_matches found;
    rf_error err;
    if (!rf_search_run(search, runtime->state, &found, &err))
        return cli_report(&err);
    const rf_tree *trees =
        rf_trees_of(arena, args->catalog, runtime->state, found.resources, found.count);
    if (rf_eq(cli_text(args, FLAG_OUTPUT), "json")) {
        for (size_t i = 0; i < found.count; i++)
            (void)puts(rf_json_pretty(arena, rf_tree_value(arena, &trees[i])));
    } else if (found.count) {
        print_table(args, runtime->state, trees, found.count);
    }
    return cli_report_none_or_missing(args, &found);
}

cli_status cli_trace(const cli_args *args) {
    rf_search search;
    cli_status parsed = cli_search_parse_kinds(args, &search);
    if (parsed != CLI_DONE)
        return parsed;
    rf_runtime_options options = cli_runtime_options(args, RF_RUNTIME_READER);
    options.from_snapshot = true;
    return cli_with_runtime(args, &options, trace_found, &search);
}
