// One request to the log, from submitting its records to the lines that say what came of it.
#ifndef CLI_REQUEST_H
#define CLI_REQUEST_H

#include "engine/plan/prune.h"

// Submits one record for each manifest, waits as the flags say, and reports.
cli_status cli_request_manifests(const cli_args *args, rf_op op, const rf_manifests *set);
// The same to apply, and then to prune.
cli_status cli_request_apply(const cli_applying *applying);
// The same for the existing resources that the operands name.
cli_status cli_request_named(const cli_args *args, rf_op op);
// To pause or resume.
cli_status cli_request_switch(const cli_args *args, rf_op op);
// Who asks: --actor, or the login name.
const char *cli_actor(const cli_args *args);

#endif
