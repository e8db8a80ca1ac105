// Prints a dry run's report, and chooses the exit status.
#include "engine/cli/common/plan_output.h"

#include "engine/cli/common/flags.h"
#include "engine/cli/common/output.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

cli_status cli_print_plan(const cli_args *args, const rf_value *report, bool obstructed) {
    const char *format = cli_text(args, FLAG_OUTPUT);
    bool colour =
        isatty(STDOUT_FILENO) && rf_blank(getenv("NO_COLOR")) && !rf_eq(getenv("TERM"), "dumb");
    if (rf_eq(format, "json"))
        (void)puts(rf_json_pretty(args->arena, report));
    else
        (void)fputs(rf_eq(format, "markdown") ? rf_plan_markdown(args->arena, report)
                                              : rf_plan_text(args->arena, report, colour),
                    stdout);
    bool changes = obstructed || rf_count(rf_get(report, "changes")) > 0;
    RF_EACH(problem, rf_get(report, "problems")) {
        const char *reason = rf_get_str(problem->value, "reason");
        changes |= !rf_eq(reason, "ReconcilePaused");
        if (!rf_eq(reason, "Failed") && !rf_eq(reason, "Rejected"))
            continue;
        cli_error("%s: %s", rf_get_str(problem->value, "resource"),
                  rf_get_str(problem->value, "message"));
        return CLI_FAILED;
    }
    return changes && cli_on(args, FLAG_DETAILED_EXITCODE) ? CLI_CHANGES : CLI_DONE;
}

cli_status cli_preview(const cli_args *args, rf_runtime *reader, const rf_dry_record *records,
                       size_t count) {
    rf_dry_run run = {.records = records, .record_count = count};
    rf_error err;
    cli_status status = rf_dry_run_on(&run, rf_runtime_take_state(reader), &reader->options, &err)
                            ? cli_print_plan(args, run.report, false)
                            : cli_report(&err);
    rf_dry_run_free(&run);
    return status;
}
