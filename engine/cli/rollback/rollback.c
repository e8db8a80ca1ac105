// `refold rollback`: reads the past and the present, says what can't come back, and then makes the
// request or prints its plan.
#include "engine/cli/rollback/rollback.h"

#include "engine/base/phrases.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/plan_output.h"
#include "engine/cli/common/request.h"
#include "engine/cli/common/search.h"
#include "engine/cli/common/setup.h"
#include "engine/rollback/rollback.h"
#include "engine/rollback/target.h"
#include "engine/runtime/dry_run.h"

#include <string.h>

typedef struct {
    int64_t started;
    const rf_moment *moment;
    rf_search search;
    rf_past past;
} job;

static cli_status take_past(const cli_args *args, rf_runtime *runtime, void *context) {
    job *work = context;
    rf_error err;
    rf_past_take(&work->past, runtime->options.catalog, runtime->state, runtime->now);
    bool is_plausible = rf_check_rollback_start(&work->past, &err) &&
                        (cli_on(args, FLAG_DRY_RUN) ||
                         rf_check_rollback_age(work->moment, &work->past, work->started, &err));
    return is_plausible ? CLI_DONE : cli_report(&err);
}

static cli_status read_past(const cli_args *args, job *work) {
    rf_runtime_options options = cli_runtime_options(args, RF_RUNTIME_READER);
    // The XRDs of the past must not get into the catalogue that admits the request.
    options.catalog = rf_catalog_builtin(rf_rules_named);
    options.moment = work->moment;
    options.hooks = rf_past_hooks(&work->past);
    options.frees_state = true;
    cli_status status = cli_with_runtime(args, &options, take_past, work);
    rf_catalog_free(options.catalog);
    return status;
}

static void say_remarks(const char *heading, const rf_value *remarks) {
    if (rf_count(remarks))
        cli_say("%s", heading);
    RF_EACH(each, remarks)
        cli_say("- %s: %s", rf_get_str(each->value, "resource"),
                rf_get_str(each->value, "message"));
}

static void say_moment(const cli_args *args, const job *work, const rf_rollback *rollback) {
    cli_say("%s to %s, %s ago: %zu to apply, %zu to delete",
            cli_on(args, FLAG_DRY_RUN) ? "Planning a rollback" : "Rolling back",
            rf_time_text(args->arena, work->past.time, true),
            rf_age_text(args->arena, work->started - work->past.time),
            rollback->count - rollback->deletions, rollback->deletions);
}

static cli_status preview(const cli_args *args, rf_runtime *runtime, const rf_rollback *rollback) {
    rf_dry_run run = {.records = rollback->records, .record_count = rollback->count};
    rf_error err;
    cli_status status = CLI_DONE;
    if (rf_dry_run_on(&run, rf_runtime_take_state(runtime), &runtime->options, &err)) {
        rf_value *report = rf_edit(args->arena, run.report);
        rf_set(args->arena, report, "losses", rollback->losses);
        rf_set(args->arena, report, "kept", rollback->kept);
        status = cli_print_plan(args, report, false);
    } else {
        status = cli_report(&err);
    }
    rf_dry_run_free(&run);
    return status;
}

static cli_status roll_back(const cli_args *args, rf_runtime *runtime, const job *work) {
    rf_rollback rollback = {&work->past, &work->search, runtime->options.log.team,
                            .keys = args->keys};
    rf_error err;
    if (!cli_check_team(runtime, &err) || !rf_rollback_prepare(&rollback, runtime->state, &err))
        return cli_report(&err);
    say_moment(args, work, &rollback);
    if (cli_on(args, FLAG_DRY_RUN))
        return preview(args, runtime, &rollback);
    say_remarks(RF_LOSSES_HEADING, rollback.losses);
    say_remarks(RF_KEPT_HEADING, rollback.kept);
    if (!rollback.count) {
        cli_say("There is no edit to undo");
        return CLI_DONE;
    }
    cli_say("To undo this, roll back to %s", rf_time_text(args->arena, work->started, true));
    return cli_request_records(args, runtime, rollback.records, rollback.count);
}

static cli_status on_present(const cli_args *args, job *work) {
    rf_runtime_options options = cli_runtime_options(
        args, cli_on(args, FLAG_DRY_RUN) ? RF_RUNTIME_READER : RF_RUNTIME_WRITER);
    options.from_snapshot = !work->past.splits_request;
    rf_runtime runtime;
    if (!rf_runtime_open(&runtime, &options))
        return cli_report(&runtime.error);
    runtime.hooks = rf_past_completing_hooks(&work->past, args->catalog, runtime.state);
    bool caught_up = rf_runtime_catch_up(&runtime);
    runtime.hooks = (rf_worker_hooks){0};
    return cli_close_runtime(&runtime, caught_up ? roll_back(args, &runtime, work)
                                                 : cli_report(&runtime.error));
}

static const char *misuse_of(const cli_args *args) {
    if (!args->texts[FLAG_TO])
        return "--to is missing";
    if (rf_count(args->texts[FLAG_TO]) > 1)
        return "give one --to";
    const char *selector = cli_text(args, FLAG_SELECTOR);
    if (selector && !selector[strspn(selector, " \t\r\n")])
        return "-l is blank, and would select everything";
    bool shapes_plan = args->texts[FLAG_OUTPUT] || args->texts[FLAG_DETAILED_EXITCODE];
    return shapes_plan && !cli_on(args, FLAG_DRY_RUN)
               ? "-o and --detailed-exitcode are for the plan, so they need --dry-run"
               : NULL;
}

cli_status cli_rollback(const cli_args *args) {
    const char *misuse = misuse_of(args);
    if (misuse)
        return cli_misuse(args, misuse);
    job work = {.started = rf_clock_now(), .moment = cli_moment(args, FLAG_TO)};
    rf_error err;
    if (!rf_check_rollback_moment(work.moment, cli_text(args, FLAG_TO), work.started, &err) ||
        !cli_search_parse(args, &work.search, &err))
        return cli_report(&err);
    if (rf_log_is_unmade(cli_text(args, FLAG_LOG))) {
        cli_error("there is no log in %s; pass --log", cli_text(args, FLAG_LOG));
        return CLI_FAILED;
    }
    // With no filter at all, it covers every namespace, as `diff` does. So does a team's rollback.
    bool is_unfiltered = !rf_count(args->operands) && !work.search.selector;
    work.search.all_namespaces |= !args->texts[FLAG_NAMESPACE] && !work.search.named &&
                                  (is_unfiltered || cli_text(args, FLAG_TEAM));
    cli_status status = read_past(args, &work);
    status = status == CLI_DONE ? on_present(args, &work) : status;
    rf_past_free(&work.past);
    return status;
}
