// Works out what `--prune` deletes, for both apply and plan: the resources that a label selector
// matches and the applied manifests leave out.
#ifndef ENGINE_PLAN_PRUNE_H
#define ENGINE_PLAN_PRUNE_H

#include "refold/manifest.h"
#include "refold/state.h"

typedef struct {
    const rf_manifests *applied; // its arena and catalogue are used too
    bool (*selects)(const void *context, const rf_value *labels);
    // Gives the manifests in subfolders that weren't read because -R was missing. Pruning a
    // resource that one of them declares is probably a mistake.
    rf_manifests (*unread_manifests)(const void *context);
    const void *context;
    // For a reviewed plan, in place of the three above: a list of the keys that it prunes.
    const rf_value *keys;
} rf_prune;

// Whether the selector matches any applied manifest. If it matches none, the files or the selector
// are probably wrong, and pruning would delete everything that the selector matches.
bool rf_prune_matches_applied(const rf_prune *prune);
// An object whose keys are those of the resources to delete. Only namespaces that the applied
// manifests use are pruned, and never a resource that a composite controls.
const rf_value *rf_prune_keys(const rf_prune *prune, const rf_state *state);
// An error line that says why nothing may be pruned yet, or NULL. The applied resources must be
// ready first, so that no resource is deleted before its successor works. A renamed resource need
// only have asked for its cloud object. Signs that the input is incomplete also stop the pruning.
const char *rf_prune_obstacle(const rf_prune *prune, const rf_state *state);
// As much of the resource's manifest as identifies it, for a request to delete or approve it.
const char *rf_naming_manifest(rf_arena *arena, const rf_resource *resource);

#endif
