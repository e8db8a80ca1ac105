// The program's entry: parses the command line, and runs the command.
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/setup.h"
#include "engine/cli/location.h"
#include "engine/runtime/delegation.h"
#include "engine/runtime/system.h"
#include "refold/cloud.h"

#include <signal.h>

static cli_status run(cli_args *args) {
    if (cli_on(args, FLAG_VERSION))
        return cli_version(args);
    if (cli_on(args, FLAG_HELP) || !args->command)
        return cli_help(args);
    rf_error err;
    if (!cli_find_log(args, &err) || !cli_check_new_log(args, &err))
        return cli_report(&err);
    rf_catalog *catalog = rf_catalog_builtin(rf_rules_named);
    args->catalog = catalog;
    cli_run *command = args->command->run;
    bool rehearses = command == cli_plan || command == cli_render || command == cli_permissions;
    args->keys = cli_keys_of(args, !rehearses);
    cli_status status = rf_delegate_groups(catalog, cli_delegated_groups(args), &err)
                            ? command(args)
                            : cli_report(&err);
    rf_catalog_free(catalog);
    return status;
}

int main(int argc, char **argv) {
    // A closed pipe or a file-size limit must give an error, and not kill the process during a
    // cloud call.
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);

    RF_SCRATCH(arena);
    cli_args args = {.arena = &arena, .commands = cli_commands};
    rf_error err;
    size_t count = argc > 0 ? (size_t)argc - 1 : 0;
    if (!cli_parse(&args, (const char *const *)argv + 1, count, rf_clock_now(), &err))
        return (int)cli_report(&err);
    return (int)cli_flush(run(&args));
}
