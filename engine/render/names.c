// The names and the uid that a rendering generates. They are stored, in the cloud too, so every
// release must generate the same ones.
#include "engine/render/renderer.h"

#include "engine/spec/lineage.h"

static const char *seed_of(rf_arena *arena, const rf_parent *parent) {
    return parent->life ? rf_format(arena, "%s %s", parent->key, parent->life) : parent->key;
}

const char *rf_child_name(rf_arena *arena, const rf_parent *parent, const char *entry) {
    const char *seed = seed_of(arena, parent);
    return rf_generated_name(
        arena, rf_format(arena, "%s-", rf_str(rf_at(parent->manifest, "metadata.name"))),
        entry ? rf_format(arena, "%s %s", seed, entry) : seed);
}

// Compositions derive cloud names from the uid. So if the children came from Crossplane, the parent
// keeps the uid that their owner references hold.
const rf_value *rf_parent_uid(rf_arena *arena, const rf_parent *parent) {
    for (size_t i = 0; i < parent->observed_count; i++) {
        const rf_value *uid = rf_get(rf_controlling_owner(parent->observed[i].object), "uid");
        if (!rf_is_zero(uid))
            return uid;
    }
    const char *hash = rf_sha256_hex(arena, rf_bytes_of(seed_of(arena, parent)));
    return rf_string(arena, rf_format(arena, "%.8s-%.4s-%.4s-%.4s-%.12s", hash, hash + 8, hash + 12,
                                      hash + 16, hash + 20));
}
