// `refold history`: prints events, oldest first.
#include "engine/query/history.h"
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/search.h"
#include "engine/cli/common/setup.h"
#include "engine/cli/common/table.h"
#include "engine/spec/label.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    rf_history history;
    rf_search search;
    cli_table table; // keeps its widths from one batch to the next
    size_t printed;
} history_printer;

static void add_rows(cli_table *table, const rf_history *history, const rf_history_entry *entry) {
    RF_SCRATCH(scratch);
    CLI_ROW(table, rf_time_text(&scratch, entry->time, true), rf_event_name(entry->type),
            *entry->key ? rf_distinct_label(&scratch, history->catalog, history->state, entry->key)
                        : "-",
            entry->text);
    RF_EACH(line, entry->details) {
        CLI_ROW(table, "", "", "", rf_str(line->value));
    }
}

static void print_new_entries(void *context) {
    RF_SCRATCH(scratch);
    history_printer *printer = context;
    printer->table.arena = &scratch;
    printer->table.rows = NULL;
    for (const rf_history_entry *entry; (entry = rf_history_next(&printer->history));) {

        if (printer->history.json)
            puts(entry->text);
        else
            add_rows(&printer->table, &printer->history, entry);
        printer->printed++;
    }
    cli_table_print(&printer->table);
    printer->table.arena = NULL;
}

static cli_status print_history(const cli_args *args, rf_runtime *runtime, void *context) {
    history_printer *printer = context;
    const rf_search *search = printer->history.search;
    rf_matches found = {0};
    rf_error err;
    if (search && !rf_search_run(search, runtime->state, &found, &err))
        return cli_report(&err);
    print_new_entries(printer);
    if (cli_on(args, FLAG_FOLLOW)) {
        RF_EACH(line, found.missing) {
            cli_warn(rf_str(line->value));
        }
        return cli_follow(runtime, print_new_entries, printer);
    }
    // If every request for a name was rejected, the name has events but no resource. Don't report
    // such a name as missing.
    if (printer->printed && search && search->count == 1)
        return CLI_DONE;
    if (!printer->printed && !printer->history.json && !rf_count(found.missing))
        cli_say("No events found");
    return cli_report_missing(args, &found);
}

static bool read_types(const cli_args *args, uint32_t *types, rf_error *err) {
    RF_EACH(given, args->texts[FLAG_TYPE]) {
        for (char *rest = rf_strdup(args->arena, rf_str(given->value)); rest;)
            if (!rf_history_add_type(types, strsep(&rest, ","), err))
                return false;
    }
    return true;
}

cli_status cli_history(const cli_args *args) {

    history_printer printer = {
        .history = {.catalog = args->catalog,
                    .since = args->texts[FLAG_SINCE] ? args->numbers[FLAG_SINCE] : INT64_MIN,
                    .until = args->texts[FLAG_UNTIL] ? args->numbers[FLAG_UNTIL] : RF_NEVER,
                    .json = rf_eq(cli_text(args, FLAG_OUTPUT), "json"),
                    .with_void = cli_on(args, FLAG_VOID),
                    // Only the flags filter the history. The variables just say who the user is.
                    .team = args->texts[FLAG_TEAM] ? cli_text(args, FLAG_TEAM) : NULL,
                    .actor = args->texts[FLAG_ACTOR] ? cli_text(args, FLAG_ACTOR) : NULL,
                    .request_id = cli_text(args, FLAG_REQUEST_ID)}};
    rf_error err;
    if (!cli_search_parse(args, &printer.search, &err) ||
        !read_types(args, &printer.history.types, &err))
        return cli_report(&err);
    if (printer.history.since > printer.history.until)
        return cli_misuse(args, "--since is later than --until");
    if (args->texts[FLAG_UNTIL] && cli_on(args, FLAG_FOLLOW))
        return cli_misuse(args, "give either --until or --follow");
    printer.search.with_deleted = true;
    if (rf_count(args->operands) || args->texts[FLAG_NAMESPACE] || printer.search.selector)
        printer.history.search = &printer.search;
    rf_runtime_options options = cli_runtime_options(args, RF_RUNTIME_READER);
    cli_status status = cli_with_history(args, &options, &printer.history, print_history, &printer);
    rf_history_free(&printer.history);
    return status;
}
