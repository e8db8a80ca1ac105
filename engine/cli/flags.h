// From the command line and the environment to checked arguments.
#ifndef CLI_FLAGS_H
#define CLI_FLAGS_H

#include "engine/cli/tables.h"

// Flags may come anywhere before `--`. `words` lacks the program's name, and is borrowed. `now`
// is what "10m ago" counts from. Set args->arena and zero the rest.
RF_MUST_CHECK bool cli_parse(cli_args *args, const char *const *words, size_t count, int64_t now,
                             rf_error *err);

// The last value on the command line, else the variable's, else the fallback, else NULL.
const char *cli_text(const cli_args *args, cli_flag flag);
bool cli_on(const cli_args *args, cli_flag flag);

#endif
