// The file of `plan --out` and `apply --plan`. Each function prints what is wrong.
#ifndef ENGINE_CLI_COMMON_PLAN_FILE_H
#define ENGINE_CLI_COMMON_PLAN_FILE_H

#include "engine/cli/common/args.h"
#include "engine/plan/saved.h"

// Removes the plan that is at --out, so that a run that fails leaves none to apply by mistake. It
// refuses to remove any other file.
RF_MUST_CHECK bool cli_clear_plan_file(const cli_args *args);
RF_MUST_CHECK bool cli_write_plan_file(const cli_args *args, const char *text); // with mode 0600
RF_MUST_CHECK bool cli_read_plan_file(const cli_args *args, rf_saved_plan *saved);

#endif
