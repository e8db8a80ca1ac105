// What `--prune -l SELECTOR` deletes, for apply and for plan.
#ifndef ENGINE_PLAN_PRUNE_H
#define ENGINE_PLAN_PRUNE_H

#include "engine/query/selector.h"
#include "engine/runtime/runtime.h"
#include "refold/manifest.h"

typedef struct {
    const cli_args *args;
    rf_manifests set;
    const cli_selector *selector; // NULL without --prune
} cli_applying;

// Checks the flags and reads the manifests. Says what is wrong.
RF_MUST_CHECK bool cli_applying_read(const cli_args *args, cli_applying *applying);
// An object whose keys are those of the resources to delete.
const rf_value *cli_prunable(const cli_applying *applying, const rf_state *state);
// As much of its manifest as names the resource.
const char *cli_naming_manifest(rf_arena *arena, const rf_resource *resource);
// Why they may not be deleted yet, or NULL. What is applied comes first, so that nothing goes
// before its successor works, and a renamed resource has claimed its object. Signs that the input
// is incomplete stop it too.
const char *cli_prune_obstacle(const cli_applying *applying, const rf_state *state);

#endif
