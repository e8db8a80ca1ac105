#include "engine/render/secret_copies.h"

#include "engine/catalog/cluster_kinds.h"
#include "engine/render/children.h"
#include "engine/state/in_cluster.h"
#include "refold/secret.h"

#include <string.h>

bool rf_is_secret_copy(const char *key) {
    return rf_starts(key, RF_SECRET_COPY_ID "/");
}

static const rf_kind *kind_of(const rf_parent *parent, const rf_child *child) {
    const rf_value *manifest = child->manifest.value;
    return rf_kind_of_manifest(parent->catalog, rf_get_str(manifest, "apiVersion"),
                               rf_get_str(manifest, "kind"));
}

static bool has_child_in_cluster(const rf_parent *parent, const rf_rendering *rendering) {
    for (size_t i = 0; i < rendering->count; i++) {
        const rf_kind *kind = kind_of(parent, &rendering->children[i]);
        if (kind && kind->in_cluster)
            return true;
    }
    return false;
}

// Returns whether the Secret is to be copied.
static bool mark(rf_arena *arena, rf_child *secret, bool needed) {
    rf_manifest *manifest = &secret->manifest;
    const char *said = rf_str(rf_at(manifest->value, RF_IN_CLUSTER_PATH));
    if (said)
        return rf_eq(said, "true");
    const rf_value *old = secret->observed ? secret->observed->manifest : NULL;
    if (!needed && !rf_eq(rf_str(rf_at(old, RF_IN_CLUSTER_PATH)), "true"))
        return false;
    manifest->value = rf_with(arena, manifest->value, RF_IN_CLUSTER_PATH, rf_string(arena, "true"));
    manifest->json = rf_json(arena, manifest->value);
    return true;
}

static rf_child copy_of(rf_arena *arena, const rf_parent *parent, const rf_child *secret) {
    rf_value *manifest = rf_object(arena);
    rf_set_str(arena, manifest, "apiVersion", RF_SECRET_COPY_VERSION);
    rf_set_str(arena, manifest, "kind", RF_SECRET_COPY);
    rf_set(arena, manifest, "metadata", rf_get(secret->manifest.value, "metadata"));
    rf_set(arena, manifest, "type", rf_get(secret->manifest.value, "type"));
    rf_child copy = {.name = rf_format(arena, "%s (copy)", secret->name),
                     .incomplete = secret->incomplete,
                     .sources = secret->sources};
    copy.observed = rf_observed_for(parent, copy.name, manifest);
    copy.ready = copy.observed && rf_at(copy.observed->object, "metadata.uid");
    copy.manifest.value = rf_with_child_metadata(arena, parent, &copy, manifest);
    return copy;
}

bool rf_add_secret_copies(rf_arena *arena, const rf_parent *parent, rf_rendering *rendering,
                          rf_error *err) {
    bool needed = has_child_in_cluster(parent, rendering);
    rf_buf copies = {.arena = arena};
    for (size_t i = 0; i < rendering->count; i++) {
        rf_child *secret = &rendering->children[i];
        const rf_kind *kind = kind_of(parent, secret);
        if (!kind || !rf_eq(kind->id, RF_SECRET_ID) || !mark(arena, secret, needed))
            continue;
        rf_child copy = copy_of(arena, parent, secret);
        if (!rf_finish_child(arena, parent, &copy, rf_list(arena), err))
            return rf_wrap(err, "resource %s", copy.name);
        rf_buf_add(&copies, &copy, sizeof copy);
    }
    if (!copies.size)
        return true;
    rf_buf all = {.arena = arena};
    rf_buf_add(&all, rendering->children, rendering->count * sizeof(rf_child));
    rf_buf_add(&all, copies.data, copies.size);
    rendering->children = (void *)all.data;
    rendering->count = all.size / sizeof(rf_child);
    return true;
}
