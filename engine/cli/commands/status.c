// `refold status`: who works on a log, how far behind they are, and what is stuck.
#include "engine/base/phrases.h"
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/setup.h"
#include "engine/cli/common/table.h"
#include "engine/report/log_status.h"
#include "engine/spec/label.h"

#include <stdio.h>

#define MOST_LISTED 20 // stuck resources, in the table

typedef struct {
    rf_arena *arena;
    const rf_catalog *catalog;
    const rf_value *report;
    const rf_state *state;
} printer;

// Sorted numbers as ranges, such as "0-3,7".
static const char *as_ranges(rf_arena *arena, const rf_value *numbers) {
    rf_buf text = {.arena = arena};
    for (size_t i = 0, last = 0; i < rf_count(numbers); i = ++last) {
        while (last + 1 < rf_count(numbers) &&
               (int)rf_num(rf_item(numbers, last + 1)) == (int)rf_num(rf_item(numbers, last)) + 1)
            last++;
        rf_buf_format(&text, "%s%s", i ? "," : "", rf_json(arena, rf_item(numbers, i)));
        if (last > i)
            rf_buf_format(&text, "-%s", rf_json(arena, rf_item(numbers, last)));
    }
    return text.size ? rf_buf_text(&text) : "-";
}

static const char *workers_text(const printer *p) {
    const rf_value *workers = rf_get(p->report, "workers");
    if (rf_is(workers, RF_NULL))
        return "unknown";
    if (!rf_count(workers))
        return "none is running; `refold worker` starts one";
    bool moving = rf_true(rf_get(p->report, "rebalancing"));
    return rf_format(p->arena, "%zu%s", rf_count(workers),
                     moving ? ", sharing out the partitions anew" : "");
}

static const char *sweeps_text(const printer *p) {
    const char *finished = rf_str(rf_at(p->report, "sweep.finished"));
    const char *last =
        finished ? rf_format(p->arena, "the last finished at %s", finished) : "none has finished";
    if (!rf_true(rf_at(p->report, "sweep.stalled")))
        return last;
    return rf_format(p->arena, "stalled, so drift goes unseen: %s; see the workers' warnings",
                     last);
}

static void print_summary(const printer *p) {
    rf_arena *arena = p->arena;
    const rf_value *lag = rf_get(p->report, "lag");
    rf_buf counts = {.arena = arena};
    RF_EACH(count, rf_get(p->report, "resources"))
        if (!rf_is_zero(count->value))
            rf_buf_format(&counts, "%s%s %s", counts.size ? ", " : "", rf_json(arena, count->value),
                          count->key);
    cli_table table = {.arena = arena};
    CLI_ROW(&table, "Log:", rf_get_str(p->report, "log"));
    CLI_ROW(&table, "Workers:", workers_text(p));
    CLI_ROW(&table, "Cloud writes:",
            rf_true(rf_get(p->report, "paused")) ? "paused; `refold resume` restarts them"
                                                 : "allowed");
    CLI_ROW(&table, "Lag:",
            rf_is(lag, RF_NULL) ? "unknown"
                                : rf_format(arena, "%s to admit",
                                            rf_counted(arena, (size_t)rf_num(lag), "request")));
    CLI_ROW(&table, "Sweeps:", sweeps_text(p));
    CLI_ROW(&table, "Resources:", counts.size ? rf_buf_text(&counts) : "none");
    cli_table_print(&table);
}

static void print_workers(const printer *p) {
    cli_table table = {.arena = p->arena, .indent = 2};
    RF_EACH(worker, rf_get(p->report, "workers")) {
        if (!table.rows)
            CLI_ROW(&table, "NAME", "HOST", "PARTITIONS", "PENDING");
        CLI_ROW(&table, rf_get_str(worker->value, "name"), rf_get_str(worker->value, "host"),
                as_ranges(p->arena, rf_get(worker->value, "partitions")),
                rf_json(p->arena, rf_get(worker->value, "pending")));
    }
    cli_table_print_under(&table, "Workers");
}

static void print_stuck(const printer *p) {
    const rf_value *stuck = rf_get(p->report, "stuck");
    cli_table table = {.arena = p->arena, .indent = 2};
    for (size_t i = 0; i < rf_count(stuck) && i < MOST_LISTED; i++) {
        const rf_value *entry = rf_item(stuck, i);
        CLI_ROW(&table,
                rf_distinct_label(p->arena, p->catalog, p->state, rf_get_str(entry, "resource")),
                rf_get_str(entry, "phase"),
                rf_format(p->arena, "since %s", rf_get_str(entry, "since")),
                rf_get_str(entry, "message"));
    }
    cli_table_print_under(&table, "Stuck");
    if (rf_count(stuck) > MOST_LISTED)
        printf("  and %zu more; -o json lists all\n", rf_count(stuck) - MOST_LISTED);
}

static cli_status print_status(const cli_args *args, rf_runtime *runtime, void *context) {
    (void)context;
    RF_SCRATCH(arena);
    rf_log_status_source source = {cli_text(args, FLAG_LOG), runtime->log, runtime->worker,
                                   runtime->state, runtime->now};
    rf_log_status found;
    rf_log_status_of(&arena, &source, &found);
    cli_status status = found.lag_error.code ? cli_report(&found.lag_error) : CLI_DONE;
    status = found.workers_error.code ? cli_report(&found.workers_error) : status;
    if (rf_eq(cli_text(args, FLAG_OUTPUT), "json")) {
        puts(rf_json_pretty(&arena, found.report));
        return status;
    }
    const printer p = {&arena, args->catalog, found.report, runtime->state};
    print_summary(&p);
    print_workers(&p);
    print_stuck(&p);
    return status;
}

cli_status cli_status_command(const cli_args *args) {
    rf_runtime_options options = cli_runtime_options(args, RF_RUNTIME_READER);
    options.from_snapshot = true;
    return cli_with_runtime(args, &options, print_status, NULL);
}
