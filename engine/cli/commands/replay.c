#include "engine/cli/flags.h"
#include "engine/cli/output.h"
#include "engine/query/verify.h"
#include "engine/report/report.h"
#include "engine/runtime/runtime.h"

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

static cli_status print_digest(cli_session *session, void *context) {
    const char *page = cli_text(session->args, FLAG_HTML);
    rf_error err;
    if (page && !rf_report_write(context, session->state, page, &err))
        return cli_report(&err);
    rf_arena *arena = session->args->arena;
    const char *digest = rf_state_digest(arena, session->state);
    size_t resources = count_resources(session->state);
    if (rf_eq(cli_text(session->args, FLAG_OUTPUT), "json"))
        cli_result("{\"events\": %" PRIu64 ", \"resources\": %zu, \"digest\": \"%s\"}",
                   session->events, resources, digest);
    else
        cli_result("%s, %s, digest %s", cli_counted(arena, session->events, "event"),
                   cli_counted(arena, resources, "resource"), digest);
    return CLI_DONE;
}

// An export, or one of an embedded log's files.
static bool is_part_of_log(const cli_args *args, const char *path) {
    char file[PATH_MAX], log[PATH_MAX];
    return path && realpath(path, file) && !rf_ends(file, ".html") &&
           realpath(cli_text(args, FLAG_LOG), log) && rf_starts(file, log) &&
           strchr("/", file[strlen(log)]);
}

cli_status cli_replay(const cli_args *args) {
    if (is_part_of_log(args, cli_text(args, FLAG_HTML))) {
        cli_say("error: the page would overwrite the log; give --html another file");
        return CLI_BAD_INPUT;
    }
    if (cli_on(args, FLAG_VERIFY)) {
        size_t checked = 0;
        rf_error err;
        if (!cli_verify(args, &checked, &err))
            return cli_report(&err);
        cli_say("%s checked, and none differs",
                cli_counted(args->arena, checked, "recorded digest"));
    }
    cli_session session = {
        .args = args, .role = CLI_READS, .state_only = !cli_text(args, FLAG_HTML)};
    rf_report report = {.catalog = args->catalog};
    if (cli_text(args, FLAG_HTML))
        session.hooks = rf_report_hooks(&report);
    cli_status status = cli_session_with(&session, print_digest, &report);
    rf_report_free(&report);
    return status;
}
