// Tells a user's standing manifests from the rest.
#include "engine/rollback/applied.h"

#include "engine/resolve/family.h"
#include "engine/spec/lineage.h"
#include "engine/state/copies.h"

const char *rf_standing_manifest(const rf_resource *resource) {
    return rf_exists(resource) && !rf_is_leaving(resource) ? rf_newest_manifest(resource) : NULL;
}

const char *rf_composer_of(rf_arena *arena, const rf_catalog *catalog, const rf_state *state,
                           const char *manifest) {
    RF_SCRATCH(scratch);
    const char *key = rf_parent_key(&scratch, catalog, rf_json_read(&scratch, manifest));
    // A manifest that was exported from Crossplane may name an owner that this log never had.
    return key && rf_was_applied(rf_resource_find(state, key)) ? rf_strdup(arena, key) : NULL;
}
