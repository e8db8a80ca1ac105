// Requests that go past a claim or a composite, straight to what it is made of.
#ifndef CLI_COMPOSED_H
#define CLI_COMPOSED_H

#include "engine/cli/tables.h"
#include "refold/state.h"

// Warns of each edit that would be undone. `keys` is an object with the key of each resource in
// the request.
void cli_warn_of_composed(const cli_args *args, const rf_state *state, const rf_value *keys);

#endif
