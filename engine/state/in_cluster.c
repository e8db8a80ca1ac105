#include "engine/state/in_cluster.h"

#include "refold/status.h"

bool rf_is_in_cluster(const rf_value *manifest) {
    const rf_value *annotations = rf_get(rf_get(manifest, "metadata"), "annotations");
    return rf_eq(rf_get_str(annotations, RF_IN_CLUSTER), "true") &&
           !(rf_eq(rf_get_str(manifest, "kind"), "Secret") &&
             rf_eq(rf_get_str(manifest, "apiVersion"), "v1"));
}

const rf_value *rf_live_object(rf_arena *arena, const rf_resource *resource) {
    const rf_value *live = rf_get(rf_at_provider(arena, resource), "manifest");
    return rf_is(live, RF_OBJECT) ? live : NULL;
}

const rf_value *rf_observed_in_cluster(rf_arena *arena, const rf_resource *resource) {
    const rf_value *manifest = rf_json_read(arena, resource->manifest);
    const rf_value *live = rf_live_object(arena, resource);
    if (!live)
        return manifest;
    rf_value *metadata = rf_merge(arena, rf_get(live, "metadata"), rf_get(manifest, "metadata"));
    if (!rf_get(metadata, "uid")) // as in a plan
        rf_set_str(arena, metadata, "uid", rf_uid_text(arena, resource->partition, resource->uid));
    if (resource->deleting)
        rf_set_str(arena, metadata, "deletionTimestamp",
                   rf_time_text(arena, resource->deletion_requested, false));
    return rf_with(arena, live, "metadata", metadata);
}
