// Every command. Each has a row in the table in commands.c, and a file of its name in this folder,
// except for the short ones in requests.c.
#ifndef ENGINE_CLI_COMMANDS_COMMANDS_H
#define ENGINE_CLI_COMMANDS_COMMANDS_H

#include "engine/cli/common/args.h"

extern const cli_command cli_commands[]; // ended by one whose name is NULL

cli_run cli_apply, cli_approve, cli_bridge, cli_completion, cli_crds, cli_delete, cli_describe,
    cli_diff, cli_discover, cli_doctor, cli_explain, cli_export, cli_get, cli_help, cli_history,
    cli_import, cli_init, cli_keys, cli_kinds, cli_man, cli_pause, cli_permissions, cli_plan,
    cli_render, cli_replay, cli_resume, cli_status_command, cli_trace, cli_ui, cli_validate,
    cli_version, cli_why, cli_worker;

#endif
