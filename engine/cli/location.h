// Finds the log of a command that names none.
#ifndef CLI_LOCATION_H
#define CLI_LOCATION_H

#include "engine/cli/common/args.h"

// If no log is named and the working folder has no `.refold`, sets --log to the nearest `.refold`
// above it. Fails if that log belongs to another user, who could have put it there to collect this
// user's secrets.
RF_MUST_CHECK bool cli_find_log(cli_args *args, rf_error *err);

#endif
