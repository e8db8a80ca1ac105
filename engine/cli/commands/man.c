// `refold man`: the manual page, in roff, from the tables of commands and flags.
#include "engine/cli/commands/commands.h"

#include <stdio.h>

static void print_text(const char *text) {
    for (const char *c = text; *c; c++) {
        if (c == text || c[-1] == '\n')
            printf("\\&");
        if (*c == '-' || *c == '\'' || *c == '`')
            printf("%s", *c == '-' ? "\\-" : *c == '`' ? "\\(ga" : "\\(aq");
        else
            putchar(*c);
    }
    printf("%s", rf_ends(text, "\n") ? "" : "\n");
}

static void print_flags(const cli_command *command, cli_flag from, cli_flag to) {
    RF_SCRATCH(scratch);
    for (cli_flag flag = from; flag < to; flag++) {
        if (!cli_command_takes(command, flag))
            continue;
        printf(".TP\n.B ");
        print_text(cli_flag_usage(&scratch, flag));
        print_text(cli_flag_about(&scratch, command, flag));
    }
}

static void print_command(const cli_command *command) {
    RF_SCRATCH(scratch);
    printf(".SS ");
    print_text(rf_format(&scratch, "refold %s %s", command->name, command->usage));
    print_text(rf_format(&scratch, "%c%s.", command->summary[0] - 'a' + 'A', command->summary + 1));
    if (command->details)
        print_text(command->details);
    print_flags(command, 0, CLI_FIRST_SETTING);
    if (!command->examples)
        return;
    printf(".PP\n.EX\n");
    print_text(command->examples);
    printf(".EE\n");
}

cli_status cli_man(const cli_args *args) {
    (void)args;
    printf(
        ".TH REFOLD 1 \"\" \"refold " RF_VERSION "\"\n.nh\n.ad l\n"
        ".SH NAME\nrefold \\- keep cloud resources the way their Crossplane manifests say\n"
        ".SH SYNOPSIS\n.B refold\nCOMMAND [FLAGS]\n"
        ".SH DESCRIPTION\nrefold calls AWS and GCP itself. Its only memory is a log, in a folder\n"
        "or on Kafka, and every cloud write is in that log before it is sent.\n"
        ".SH COMMANDS\n");
    for (const cli_command *command = cli_commands; command->name; command++)
        print_command(command);
    printf(".SH SETTINGS\nEvery command takes these. AWS credentials and endpoints come from the\n"
           "AWS CLI's variables and files.\n");
    print_flags(NULL, CLI_FIRST_SETTING, CLI_FLAGS);
    printf(".SH EXIT STATUS\n.TP\n0\ndone\n.TP\n1\nfailed, timed out or needs a person\n"
           ".TP\n2\nbad usage or input; nothing was appended\n"
           ".TP\n3\nplan \\-\\-detailed\\-exitcode found changes\n"
           ".SH SEE ALSO\nThe whole manual is in share/doc/refold, under the same prefix.\n");
    return CLI_DONE;
}
