// What `plan` and each --dry-run print.
#ifndef ENGINE_CLI_COMMON_PLAN_OUTPUT_H
#define ENGINE_CLI_COMMON_PLAN_OUTPUT_H

#include "engine/cli/common/args.h"
#include "engine/runtime/dry_run.h"

// Prints the report as -o says. `obstructed` means that a pruning couldn't be planned.
cli_status cli_print_plan(const cli_args *args, const rf_value *report, bool obstructed);
// Plans one request and prints the plan. The runtime must be a reader; its state is used up.
cli_status cli_preview(const cli_args *args, rf_runtime *reader, const rf_dry_record *records,
                       size_t count);

#endif
