// Reads a manifest's links to its parent, and names composed resources.
#include "engine/spec/lineage.h"

#include "engine/state/in_cluster.h"

enum { SUFFIX_SIZE = 5, LONGEST_PREFIX = 58 }; // as in Kubernetes

const rf_value *rf_controlling_owner(const rf_value *manifest) {
    RF_EACH(owner, rf_get(rf_get(manifest, "metadata"), "ownerReferences"))
        if (rf_true(rf_get(owner->value, "controller")))
            return owner->value;
    return NULL;
}

const char *rf_type_id(rf_arena *arena, const rf_value *type_ref) {
    return rf_kind_id(arena, rf_get_str(type_ref, "apiVersion"), rf_get_str(type_ref, "kind"));
}

const char *rf_parent_key(rf_arena *arena, const rf_catalog *catalog, const rf_value *manifest) {
    // A PersistentVolume has a claimRef of its own.
    const rf_value *claim =
        rf_is_in_cluster(manifest) ? NULL : rf_get(rf_get(manifest, "spec"), "claimRef");
    const rf_value *parent = claim ? claim : rf_controlling_owner(manifest);
    const rf_kind *kind = parent ? rf_kind_of_key(catalog, rf_type_id(arena, parent)) : NULL;
    const char *name = rf_get_str(parent, "name");
    if (!kind || !kind->definition || !name)
        return NULL;
    const char *namespace = rf_get_str(claim ? claim : rf_get(manifest, "metadata"), "namespace");
    return rf_resource_key(arena, kind, kind->scope == RF_SCOPE_NAMESPACE ? namespace : NULL, name);
}

const rf_value *rf_naming_part(rf_arena *arena, const rf_value *manifest) {
    static const char *const paths[] = {"apiVersion", "kind", "metadata.name",
                                        "metadata.namespace"};
    const rf_value *names = NULL;
    for (size_t i = 0; i < RF_COUNT(paths); i++)
        names = rf_with(arena, names, paths[i], rf_at(manifest, paths[i]));
    return names;
}

// Generated names are in journals, so every release must generate the same name.
const char *rf_generated_name(rf_arena *arena, const char *prefix, const char *seed) {
    static const char alphabet[] = "bcdfghjklmnpqrstvwxz2456789"; // spells no words
    const char *hash = rf_sha256_hex(arena, rf_bytes_of(rf_format(arena, "%s %s", prefix, seed)));
    char suffix[SUFFIX_SIZE + 1] = "";
    for (size_t i = 0; i < SUFFIX_SIZE; i++) {
        uint64_t sum = 0;
        for (size_t digit = 0; digit < 8; digit++)
            sum = sum * 31 + (unsigned char)hash[8 * i + digit];
        suffix[i] = alphabet[sum % (sizeof alphabet - 1)];
    }
    return rf_format(arena, "%.*s%s", LONGEST_PREFIX, prefix, suffix);
}

const char *rf_children_set(rf_arena *arena, const char *parent_key) {
    return rf_format(arena, "%s\v", parent_key);
}

const char *rf_compositions_set(rf_arena *arena, const char *kind_id) {
    return rf_format(arena, "%s\b", kind_id);
}

const char *rf_all_namespaces_set(rf_arena *arena, const rf_kind *kind) {
    return rf_format(arena, "%s/*", kind->id);
}
