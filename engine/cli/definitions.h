// The kinds that the log's XRDs define, for a command that needs them before it opens the log.
#ifndef CLI_DEFINITIONS_H
#define CLI_DEFINITIONS_H

#include "engine/cli/tables.h"

// Reads the log, if there is one, and adds them to args->catalog. Returns whether there are any
// new ones. A log that can't be read gives a warning.
bool cli_learn_kinds(const cli_args *args);

#endif
