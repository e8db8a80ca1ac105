// `refold plan`: prints what apply would do.
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/inputs.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/plan_output.h"
#include "engine/cli/common/setup.h"

static cli_status plan_on(const cli_apply_inputs *inputs, rf_state *state,
                          const rf_runtime_options *options) {
    const cli_args *args = inputs->args;
    rf_dry_run run = {&inputs->set, inputs->prune, .adopt = cli_on(args, FLAG_ADOPT)};
    rf_error err;
    cli_status status = rf_dry_run_on(&run, state, options, &err)
                            ? cli_print_plan(args, run.report, run.prune_obstacle != NULL)
                            : cli_report(&err);
    rf_dry_run_free(&run);
    return status;
}

static cli_status plan_on_log(const cli_args *args, rf_runtime *runtime, void *inputs) {
    (void)args;
    return plan_on(inputs, rf_runtime_take_state(runtime), &runtime->options);
}

cli_status cli_plan(const cli_args *args) {
    cli_apply_inputs inputs;
    if (!cli_read_apply_inputs(args, &inputs))
        return CLI_BAD_INPUT;
    rf_runtime_options options = cli_runtime_options(args, RF_RUNTIME_READER);
    options.from_snapshot = true;
    const char *log = options.log.location;
    if (!rf_log_is_unmade(log))
        return cli_with_runtime(args, &options, plan_on_log, &inputs);
    if (!rf_eq(log, CLI_DEFAULT_LOG))
        cli_say("there is no log at %s yet; apply would make one", log);
    rf_state *state = rf_state_new(1);
    cli_status status = plan_on(&inputs, state, &options);
    rf_state_free(state);
    return status;
}
