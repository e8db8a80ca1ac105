// From the command line and the environment to checked arguments.
#ifndef ENGINE_CLI_COMMON_FLAGS_H
#define ENGINE_CLI_COMMON_FLAGS_H

#include "engine/cli/common/args.h"

// Flags may come anywhere before `--`. `words` lacks the program's name, and is borrowed. `now`
// is what "10m ago" counts from. Set args->arena and args->commands, and zero the rest.
RF_MUST_CHECK bool cli_parse(cli_args *args, const char *const *words, size_t count, int64_t now,
                             rf_error *err);

// The flag's last value on the command line, else its environment variable, else its default, else
// NULL.
const char *cli_text(const cli_args *args, cli_flag flag);
bool cli_on(const cli_args *args, cli_flag flag);

#endif
