// The command line's keys, and what it does with them.
#ifndef CLI_SECRETS_H
#define CLI_SECRETS_H

#include "engine/query/search.h"
#include "refold/manifest.h"
#include "refold/secret.h"

// Those of --key-file, else an embedded log's own, else NULL. A plan never makes a key file.
rf_keys *cli_keys_of(const cli_args *args);
// Keeps a lost key file from being made anew while the state holds secrets. NULL ends that.
void cli_guard_keys(const cli_args *args, const rf_state *state);
// Seals each manifest's JSON in place. An embedded log must have been read by now.
RF_MUST_CHECK bool cli_seal_manifests(const cli_args *args, const rf_manifests *set, rf_error *err);
// Prints one Secret, unsealed.
cli_status cli_reveal(const cli_query *query, const rf_state *state);

#endif
