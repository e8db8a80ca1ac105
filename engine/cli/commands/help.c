// `refold help`: prints the overview, or the help of one command.
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/table.h"

#include <stdio.h>
#include <string.h>

static void print_flags(const char *title, const cli_command *command, cli_flag from, cli_flag to) {
    RF_SCRATCH(scratch);
    cli_table table = {.arena = &scratch, .indent = 2};
    for (cli_flag flag = from; flag < to; flag++)
        if (cli_command_takes(command, flag))
            CLI_ROW(&table, cli_flag_usage(&scratch, flag),
                    cli_flag_about(&scratch, command, flag));
    cli_table_print_under(&table, title);
}

static void print_overview(void) {
    RF_SCRATCH(scratch);
    printf("refold keeps cloud resources the way their Crossplane manifests say.\n\n"
           "Usage: refold COMMAND [FLAGS]\n");
    cli_table table = {.arena = &scratch, .indent = 2};
    for (const cli_command *command = cli_commands; command->name; command++)
        CLI_ROW(&table, command->name, command->summary);
    cli_table_print_under(&table, "Commands");
    print_flags("Settings, for every command", NULL, CLI_FIRST_SETTING, CLI_FLAGS);
    printf("\nAWS credentials and endpoints come from the AWS CLI's variables and files.\n"
           "Exit status: 0 done; 1 failed, timed out or needs a person; 2 bad usage or input.\n"
           "Start with `refold apply -f FILE`. `refold help COMMAND` tells more.\n");
}

static void print_command(const cli_command *command) {
    printf("refold %s: %s\n\n", command->name, command->summary);
    cli_result("Usage: refold %s %s %s", command->name, command->usage,
               command->flags ? "[FLAGS]" : "");
    if (command->details)
        printf("\n%s", command->details);
    print_flags("Flags", command, 0, CLI_FIRST_SETTING);
    if (!command->examples)
        return;
    printf("\nExamples:\n");
    for (const char *line = command->examples; *line; line += strcspn(line, "\n") + 1)
        printf("  %.*s\n", (int)strcspn(line, "\n"), line);
    printf("\n`refold help` lists the settings that every command takes, such as --log.\n");
}

cli_status cli_help(const cli_args *args) {
    const cli_command *command = args->command;
    if (command && command->run == cli_help) {
        rf_error err;
        const char *name = rf_str(rf_item(args->operands, 0));
        command = name ? cli_command_named(cli_commands, name, &err) : NULL;
        if (name && !command)
            return cli_report(&err);
    }
    if (command)
        print_command(command);
    else
        print_overview();
    return CLI_DONE;
}
