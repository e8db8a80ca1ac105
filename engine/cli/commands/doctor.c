// `refold doctor`: checks the setup, and prints a line for each finding.
#include "engine/doctor/doctor.h"
#include "engine/base/phrases.h"
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/setup.h"

#include <stdio.h>

static const char *const results[] = {[RF_CHECK_OK] = "ok",
                                      [RF_CHECK_SKIPPED] = "skipped",
                                      [RF_CHECK_WARNING] = "warning",
                                      [RF_CHECK_FAILED] = "failed"};

static void print_text(void *context, const char *check, rf_check_result result, const char *line) {
    (void)context;
    printf("%-8s %-12s %s\n", results[result], check, line);
    (void)fflush(stdout); // the next check may wait for the network
}

static void print_json(void *context, const char *check, rf_check_result result, const char *line) {
    (void)context;
    RF_SCRATCH(arena);
    rf_value *finding = rf_object(&arena);
    rf_set_str(&arena, finding, "check", check);
    rf_set_str(&arena, finding, "result", results[result]);
    rf_set_str(&arena, finding, "message", line);
    puts(rf_json_line(&arena, finding));
}

cli_status cli_doctor(const cli_args *args) {
    rf_doctor_options options = {.runtime = cli_runtime_options(args, RF_RUNTIME_READER),
                                 .key_file = cli_key_file(args),
                                 .key_file_given = !rf_blank(cli_text(args, FLAG_KEY_FILE)),
                                 .changes_queue = cli_text(args, FLAG_CHANGES_QUEUE),
                                 .report = rf_eq(cli_text(args, FLAG_OUTPUT), "json") ? print_json
                                                                                      : print_text};
    options.runtime.keys = cli_keys_of(args, false);
    options.runtime.from_snapshot = true;
    size_t failures = rf_doctor_run(&options);
    if (failures)
        cli_error("%s failed", rf_counted(args->arena, failures, "check"));
    return failures ? CLI_FAILED : CLI_DONE;
}
