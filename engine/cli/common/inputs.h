// Reads the manifests that -f, -R and -n give.
#ifndef ENGINE_CLI_COMMON_INPUTS_H
#define ENGINE_CLI_COMMON_INPUTS_H

#include "engine/cli/common/args.h"
#include "engine/plan/prune.h"
#include "engine/query/selector.h"

// Reads and validates them all. If there is any problem, or no manifest, prints that and returns
// false.
RF_MUST_CHECK bool cli_read_inputs(const cli_args *args, rf_reading reading, rf_manifests *set);

// What `apply` and `plan` are given.
typedef struct {
    const cli_args *args;
    rf_manifests set;
    const rf_selector *selector; // of --prune
    const rf_prune *prune;       // NULL without --prune
} cli_apply_inputs;

// Checks --prune and -l, and reads the manifests. Prints what is wrong. *inputs must stay at its
// address.
RF_MUST_CHECK bool cli_read_apply_inputs(const cli_args *args, cli_apply_inputs *inputs);

#endif
