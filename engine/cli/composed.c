#include "engine/cli/composed.h"

#include "engine/cli/output.h"
#include "engine/spec/lineage.h"

#include <string.h>

// The parent that stays, and that the request leaves out; or NULL.
static const rf_resource *controlling_parent(const cli_args *args, const rf_state *state,
                                             const char *key, const rf_value *keys) {
    RF_SCRATCH(scratch);
    const rf_resource *resource = rf_resource_find(state, key);
    if (!resource || resource->deleting ||
        !(strstr(resource->manifest, "ownerReferences") || strstr(resource->manifest, "claimRef")))
        return NULL;
    const char *above =
        rf_parent_key(&scratch, args->catalog, rf_json_read(&scratch, resource->manifest));
    const rf_resource *parent =
        above && !rf_get(keys, above) ? rf_resource_find(state, above) : NULL;
    return parent && rf_exists(parent) && !parent->deleting ? parent : NULL;
}

void cli_warn_of_composed(const cli_args *args, const rf_state *state, const rf_value *keys) {
    RF_EACH(each, keys) {
        const rf_resource *parent = controlling_parent(args, state, each->key, keys);
        if (parent)
            cli_say("warning: %s is part of %s, which undoes edits; change that or its Composition",
                    rf_resource_label(args->arena, args->catalog, each->key),
                    rf_resource_label(args->arena, args->catalog, parent->key));
    }
}
