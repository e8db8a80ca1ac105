// Lines for people. Results go to standard output; progress and errors to standard error.
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "engine/cli/tables.h"

// Each writes one line that is safe for a terminal, whatever its arguments hold.
void cli_result(const char *format, ...) RF_PRINTF(1);
void cli_say(const char *format, ...) RF_PRINTF(1);
void cli_warn(const char *line);

// From now on, each line of standard error is a JSON object.
void cli_use_json(void);
// A line of a running worker. `subject` and `fields` may be NULL; only JSON shows the fields.
void cli_log(int64_t time, const char *subject, const char *words, const rf_value *fields);

// Each says "error: ..." and gives the exit status.
cli_status cli_report(const rf_error *err);
cli_status cli_misuse(const cli_args *args, const char *problem);

// Flushes the results. If they couldn't be written, says so and turns success into failure.
cli_status cli_flush(cli_status status);

const char *cli_safe(rf_arena *arena, const char *text);
// "did you mean X?" if one of the candidates is close to the word, and else `otherwise`.
const char *cli_did_you_mean(rf_arena *arena, const char *word, const rf_value *candidates,
                             const char *otherwise);
const char *cli_joined(rf_arena *arena, const rf_value *list, const char *between);
const char *cli_counted(rf_arena *arena, size_t count, const char *noun); // "2 resources"
const char *cli_age(rf_arena *arena, int64_t duration);                   // "5m12s", "3d"

#endif
