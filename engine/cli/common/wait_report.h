// The lines that end a wait.
#ifndef ENGINE_CLI_COMMON_WAIT_REPORT_H
#define ENGINE_CLI_COMMON_WAIT_REPORT_H

#include "engine/cli/common/progress.h"

// Prints what is paused, stuck, waiting or unfinished, and returns the exit status.
cli_status cli_report_wait(const rf_wait *wait, const cli_progress *progress, rf_run_result result);

#endif
