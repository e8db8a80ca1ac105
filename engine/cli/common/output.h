// Lines for people. Results go to standard output; progress and errors to standard error.
#ifndef ENGINE_CLI_COMMON_OUTPUT_H
#define ENGINE_CLI_COMMON_OUTPUT_H

#include "engine/cli/common/args.h"

// Each writes one line that is safe for a terminal, whatever its arguments hold.
void cli_result(const char *format, ...) RF_PRINTF(1);  // to standard output
void cli_say(const char *format, ...) RF_PRINTF(1);     // to standard error, as are all below
void cli_warning(const char *format, ...) RF_PRINTF(1); // after "warning: "
void cli_error(const char *format, ...) RF_PRINTF(1);   // after "error: "
// The same as cli_warning and cli_say, in the form that callbacks take.
void cli_warn(const char *line);
void cli_inform(const char *line);

// From now on, each line of standard error is a JSON object.
void cli_use_json(void);
// A running worker's log line, with its time. `subject` and `fields` may be NULL; only JSON shows
// the fields.
void cli_log(int64_t time, const char *subject, const char *words, const rf_value *fields);
void cli_log_warning(int64_t time, const char *line);

// Each prints "error: ..." and returns the exit status. A misuse also prints the command's usage.
cli_status cli_report(const rf_error *err);
cli_status cli_misuse(const cli_args *args, const char *problem);

// Flushes standard output. If it couldn't be written, says so and turns success into failure.
cli_status cli_flush(cli_status status);
// Prints what rf_cloud_permission_documents gives, and warns if there are several.
void cli_print_policies(const rf_value *documents);

#endif
