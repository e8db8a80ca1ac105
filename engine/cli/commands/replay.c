// `refold replay`: folds the journal from its start and prints the digest; can also verify it, or
// write it as a page.
#include "engine/base/phrases.h"
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/setup.h"
#include "engine/query/verify.h"
#include "engine/report/report.h"
#include "engine/runtime/scan.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static size_t count_resources(const rf_state *state) {
    size_t count = 0;
    for (size_t i = 0; i < state->resource_count; i++)
        count += rf_exists(state->resources[i]);
    return count;
}

static cli_status print_digest(const cli_args *args, rf_runtime *runtime, void *context) {
    const char *page = cli_text(args, FLAG_HTML);
    rf_error err;
    if (page && !rf_report_write(context, runtime->state, page, &err))
        return cli_report(&err);
    rf_arena *arena = args->arena;
    const char *digest = rf_state_digest(arena, runtime->state);
    size_t resources = count_resources(runtime->state);
    if (rf_eq(cli_text(args, FLAG_OUTPUT), "json"))
        cli_result("{\"events\": %" PRIu64 ", \"resources\": %zu, \"digest\": \"%s\"}",
                   runtime->events, resources, digest);
    else
        cli_result("%s, %s, digest %s", rf_counted(arena, runtime->events, "event"),
                   rf_counted(arena, resources, "resource"), digest);
    return CLI_DONE;
}

// Whether the path is the export file that --log names, or one of an embedded log's files.
static bool is_part_of_log(const cli_args *args, const char *path) {
    char file[PATH_MAX], log[PATH_MAX];
    return path && realpath(path, file) && !rf_ends(file, ".html") &&
           realpath(cli_text(args, FLAG_LOG), log) && rf_starts(file, log) &&
           strchr("/", file[strlen(log)]);
}

static bool verify(const cli_args *args, size_t *checked, rf_error *err) {
    rf_log *log = cli_log_open(args, RF_LOG_READ, err);
    if (!log)
        return false;
    bool agrees = rf_verify_digests(log, rf_scan, checked, err);
    log->ops->close(log);
    return agrees;
}

cli_status cli_replay(const cli_args *args) {
    if (is_part_of_log(args, cli_text(args, FLAG_HTML))) {
        cli_error("the page would overwrite the log; give --html another file");
        return CLI_BAD_INPUT;
    }
    if (cli_on(args, FLAG_VERIFY)) {
        size_t checked = 0;
        rf_error err;
        if (!verify(args, &checked, &err))
            return cli_report(&err);
        cli_say("%s checked, and none differs",
                rf_counted(args->arena, checked, "recorded digest"));
    }
    rf_runtime_options options = cli_runtime_options(args, RF_RUNTIME_READER);
    options.state_only = !cli_text(args, FLAG_HTML);
    rf_report report = {.catalog = args->catalog};
    if (cli_text(args, FLAG_HTML))
        options.hooks = rf_report_hooks(&report);
    cli_status status = cli_with_runtime(args, &options, print_digest, &report);
    rf_report_free(&report);
    return status;
}
