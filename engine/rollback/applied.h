// The manifests that users have applied, as opposed to those that composites render.
#ifndef ENGINE_ROLLBACK_APPLIED_H
#define ENGINE_ROLLBACK_APPLIED_H

#include "refold/kind.h"
#include "refold/state.h"

// The manifest that the resource's last request left standing, with its secrets sealed. NULL if
// that request was a delete, even while the deletion is unfinished.
const char *rf_standing_manifest(const rf_resource *resource);
// The key of the claim or composite that rendered this manifest, or NULL for a user's own.
const char *rf_composer_of(rf_arena *arena, const rf_catalog *catalog, const rf_state *state,
                           const char *manifest);

#endif
