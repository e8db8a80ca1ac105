// Finds the log of a command that names none.
#ifndef CLI_LOCATION_H
#define CLI_LOCATION_H

#include "engine/cli/tables.h"

// Where the working folder has no `.refold`, sets --log to that of the nearest folder above it.
// Fails if that one belongs to another user, who could have put it there to be given secrets.
RF_MUST_CHECK bool cli_find_log(cli_args *args, rf_error *err);

#endif
