// `refold plan`: prints what apply would do, and saves that for `apply --plan`.
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/inputs.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/plan_file.h"
#include "engine/cli/common/plan_output.h"
#include "engine/cli/common/setup.h"
#include "engine/discovering/additions.h"
#include "engine/plan/team_checks.h"
#include "engine/runtime/secrets.h"
#include "engine/runtime/system.h"

#include <inttypes.h>

static bool saves(const cli_args *args) {
    return args->texts[FLAG_OUT] != NULL;
}

// The steps of a resource that stays held are unknown, so nobody could review them.
static bool save(const cli_args *args, const rf_dry_run *run) {
    const char *unfinished = rf_plan_unfinished(run->plan, run->report);
    if (unfinished) {
        cli_error("the plan is not saved, since it can't be carried out: %s", unfinished);
        return false;
    }
    rf_error err;
    const char *text =
        rf_saved_plan_text(args->arena, run->saved, run->manifests, run->adopt, &err);
    if (!text)
        cli_error("the plan is not saved: %s", err.text);
    if (!text || !cli_write_plan_file(args, text))
        return false;
    cli_say("saved; `refold apply --plan %s` takes exactly these steps", cli_text(args, FLAG_OUT));
    return true;
}

static bool choose_name(const cli_args *args, rf_dry_run *run, rf_error *err) {
    uint64_t number = 0;
    if (!saves(args) || !rf_system_random(&number, err))
        return !saves(args);
    run->name = rf_format(args->arena, "plan-%016" PRIx64, number);
    return true;
}

static const rf_value *keys_of(rf_arena *arena, const rf_manifests *set) {
    rf_value *keys = rf_list(arena);
    for (size_t i = 0; i < set->count; i++)
        rf_push(arena, keys, rf_string(arena, set->manifests[i].key));
    return keys;
}

// Additions are looked for first, since the dry run changes the state. NULL if the run fails.
static const rf_value *report_of(rf_arena *arena, rf_dry_run *run, rf_state *state,
                                 const rf_runtime_options *options, rf_error *err) {
    const rf_value *keys = keys_of(arena, run->manifests);
    rf_additions additions = rf_find_additions(arena, state, keys, options);
    if (!rf_dry_run_on(run, state, options, err))
        return NULL;
    if (rf_at(run->report, "summary.adopt"))
        additions = rf_additions_after_adoption(arena, state, keys, options, additions);
    return rf_with_additions(arena, run->report, state, options->catalog, additions);
}

static cli_status plan_on(const cli_apply_inputs *inputs, rf_state *state,
                          const rf_runtime_options *options) {
    const cli_args *args = inputs->args;
    RF_EACH(line, rf_team_warnings(&inputs->set, state))
        cli_warn(rf_str(line->value));
    rf_dry_run run = {&inputs->set, inputs->prune, .adopt = cli_on(args, FLAG_ADOPT)};
    rf_error err;
    const rf_value *report =
        choose_name(args, &run, &err) ? report_of(args->arena, &run, state, options, &err) : NULL;
    cli_status status =
        report ? cli_print_plan(args, report, run.prune_obstacle != NULL) : cli_report(&err);
    if (saves(args) && (status == CLI_DONE || status == CLI_CHANGES) && !save(args, &run))
        status = CLI_FAILED;
    rf_dry_run_free(&run);
    return status;
}

static cli_status plan_on_log(const cli_args *args, rf_runtime *runtime, void *inputs) {
    (void)args;
    return plan_on(inputs, rf_runtime_take_state(runtime), &runtime->options);
}

static bool has_secrets(const cli_args *args, const rf_manifests *set) {
    rf_manifests copy = *set;
    copy.manifests = rf_memdup(args->arena, set->manifests, set->count * sizeof *set->manifests);
    rf_error unused; // the dry run reports it
    bool sealed = rf_seal_manifests(&copy, args->catalog, args->keys, &unused);
    for (size_t i = 0; sealed && i < set->count; i++)
        if (rf_has_sealed(copy.manifests[i].json))
            return true;
    return false;
}

// A saved plan's secrets must be sealed with a key that lasts, and an embedded log keeps its own.
static bool make_log_for_key(const cli_args *args, const rf_manifests *set, rf_error *err) {
    const char *location = cli_text(args, FLAG_LOG);
    if (!rf_log_is_unmade(location) || !rf_blank(cli_text(args, FLAG_KEY_FILE)) || !set->count ||
        !has_secrets(args, set))
        return true;
    cli_say("making the log %s now, since its key seals the plan's secrets", location);
    rf_log *log = cli_log_open(args, RF_LOG_WRITE, err);
    if (log)
        log->ops->close(log);
    return log != NULL;
}

// The usual advice, to get the key file, is wrong for a team: that file opens every team's secrets.
static bool check_team_can_plan(const cli_args *args, const rf_manifests *set, rf_error *err) {
    for (size_t i = 0; !args->keys && cli_text(args, FLAG_TEAM) && i < set->count; i++) {
        rf_manifest manifest = set->manifests[i];
        rf_manifests one = *set;
        one.manifests = &manifest;
        one.count = 1;
        if (!rf_seal_manifests(&one, args->catalog, NULL, err))
            return rf_fail(err, RF_BAD_INPUT,
                           "%s has a secret, which plan can't compare without the key file; apply "
                           "it first and plan the rest, or ask an administrator",
                           rf_resource_label(args->arena, args->catalog, manifest.key));
    }
    return true;
}

cli_status cli_plan(const cli_args *args) {
    cli_apply_inputs inputs;
    rf_error err;
    if ((saves(args) && !cli_clear_plan_file(args)) || !cli_read_apply_inputs(args, &inputs))
        return CLI_BAD_INPUT;
    if (!check_team_can_plan(args, &inputs.set, &err) ||
        (saves(args) && !make_log_for_key(args, &inputs.set, &err)))
        return cli_report(&err);
    rf_runtime_options options = cli_runtime_options(args, RF_RUNTIME_READER);
    options.from_snapshot = true;
    const char *log = options.log.location;
    if (!rf_log_is_unmade(log)) {
        options.keys = saves(args) ? cli_keys_of(args, true) : options.keys;
        return cli_with_runtime(args, &options, plan_on_log, &inputs);
    }
    if (!rf_eq(log, CLI_DEFAULT_LOG))
        cli_say("there is no log at %s yet; apply would make one", log);
    rf_state *state = rf_state_new(1);
    cli_status status = plan_on(&inputs, state, &options);
    rf_state_free(state);
    return status;
}
