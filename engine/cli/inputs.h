// The manifests that -f, -R and -n give.
#ifndef CLI_INPUTS_H
#define CLI_INPUTS_H

#include "engine/cli/tables.h"
#include "refold/manifest.h"

// Reads and validates them all. If there is any problem, or no manifest, says so and gives false.
RF_MUST_CHECK bool cli_read_inputs(const cli_args *args, rf_reading reading, rf_manifests *set);
// What -R would have found in the folders, as far as it can be read. Empty if -R was given.
rf_manifests cli_names_below(const cli_args *args);

#endif
