// `refold bridge`: carries a cluster's objects to the log, and their statuses back.
#include "adapters/kubernetes/api/locate.h"
#include "engine/bridging/bridging.h"
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/setup.h"

static void log_line(const char *subject, const char *line) {
    cli_log(rf_clock_now(), subject, line, NULL);
}

static void log_warning(const char *line) {
    cli_log_warning(rf_clock_now(), line);
}

static void log_note(void *context, rf_note_level level, const char *line) {
    (void)context;
    if (level == RF_NOTE_INFO)
        log_line("", line);
    else
        log_warning(line);
}

static bool never_done(void *context, rf_turn *turn) {
    (void)context, (void)turn;
    return false;
}

static rf_bridge *open_bridge(const cli_args *args, rf_error *err) {
    const char *selector = cli_text(args, FLAG_SELECTOR), *actor = cli_text(args, FLAG_ACTOR);
    rf_kube_access *access = RF_NEW(args->arena, rf_kube_access, 1);
    rf_bridge_options options = {.access = access,
                                 .take_over_from = cli_text(args, FLAG_TAKE_OVER_FROM),
                                 .actor = actor ? actor : "kubernetes",
                                 .team = cli_text(args, FLAG_TEAM),
                                 .sent_from = rf_host_name(args->arena),
                                 .listen = cli_text(args, FLAG_LISTEN),
                                 .inform = log_line,
                                 .warn = log_warning};
    if (selector && !(options.selector = rf_selector_parse(args->arena, selector, err)))
        return NULL;
    bool found = rf_kube_locate(args->arena, cli_text(args, FLAG_KUBECONFIG), NULL, access, err);
    return found ? rf_bridge_open(&options, err) : NULL;
}

static cli_status serve(const cli_args *args, rf_bridge *bridge) {
    rf_runtime_options options = cli_runtime_options(args, RF_RUNTIME_SERVER);
    options.from_snapshot = options.client_only = true;
    options.listen = options.schema_registry = NULL;
    options.functions = (rf_functions_options){0};
    options.hooks.note = log_note;
    rf_runtime runtime;
    if (!rf_runtime_open(&runtime, &options))
        return cli_report(&runtime.error);
    rf_bridge_start(bridge, &runtime);
    rf_run_result result = rf_runtime_run(&runtime, never_done, NULL);
    rf_bridge_stop(bridge);
    return cli_close_runtime(&runtime,
                             result == RF_RUN_BROKEN ? cli_report(&runtime.error) : CLI_DONE);
}

cli_status cli_bridge(const cli_args *args) {
    if (rf_eq(cli_text(args, FLAG_LOG_FORMAT), "json"))
        cli_use_json();
    rf_error err;
    rf_bridge *bridge = open_bridge(args, &err);
    if (!bridge)
        return cli_report(&err);
    cli_status status = serve(args, bridge);
    rf_bridge_close(bridge);
    if (status == CLI_DONE)
        log_line("", "stopped");
    return status;
}
