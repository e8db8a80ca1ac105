// Keeps a catalogue's XRDs, the kinds that they define, and its Compositions.
#include "engine/catalog/definition.h"

#include "engine/catalog/store.h"
#include "engine/catalog/xrd_kind.h"

#include <string.h>

// A Composition may be edited any number of times, so it has its own arena, which each edit frees.
typedef struct {
    rf_arena arena;
    const char *key, *kind_id;
    const rf_value *manifest; // NULL once the Composition is deleted
    rf_arena revisions_arena;
    rf_value *revisions; // {NAME: JSON text}, or NULL
} composition;

void rf_catalog_free_definitions(rf_catalog *catalog) {
    size_t cursor = 0;
    for (composition *each; (each = rf_map_next(&catalog->compositions, &cursor));) {
        rf_arena_free(&each->arena);
        rf_arena_free(&each->revisions_arena);
    }
    rf_map_free(&catalog->compositions);
    rf_map_free(&catalog->xrd_kinds_by_id);
    rf_map_free(&catalog->definitions);
}

static const rf_kind *define_kind(rf_catalog *catalog, const rf_definition *definition,
                                  const rf_value *xrd, bool claim) {
    rf_kind fresh;
    if (!rf_kind_define(&catalog->arena, xrd, claim, &fresh))
        return NULL;
    fresh.definition = definition;
    rf_kind *kind = rf_map_get(&catalog->xrd_kinds_by_id, fresh.id);
    if (kind) {
        *kind = fresh;
        return kind;
    }
    // An older release may have admitted an XRD for a kind that is now built in. The built-in wins.
    if (rf_defined_kind(catalog, fresh.id))
        return NULL;
    kind = rf_memdup(&catalog->arena, &fresh, sizeof fresh);
    rf_buf_add(&catalog->added_kinds, (const void *)&kind, sizeof(rf_kind *));
    rf_map_put(&catalog->xrd_kinds_by_id, kind->id, kind);
    return kind;
}

static void keep_composition(rf_catalog *catalog, const char *key, const char *manifest) {
    composition *stored = rf_map_get(&catalog->compositions, key);
    if (!stored) {
        stored = RF_NEW(&catalog->arena, composition, 1);
        stored->key = rf_strdup(&catalog->arena, key);
        rf_map_put(&catalog->compositions, stored->key, stored);
    }
    rf_arena_free(&stored->arena);
    stored->manifest = rf_json_read(&stored->arena, manifest);
    const rf_value *ref = rf_at(stored->manifest, "spec.compositeTypeRef");
    stored->kind_id =
        rf_kind_id(&stored->arena, rf_get_str(ref, "apiVersion"), rf_get_str(ref, "kind"));
    if (stored->manifest)
        return;
    rf_arena_free(&stored->revisions_arena);
    stored->revisions = NULL;
}

void rf_catalog_store_revision(rf_catalog *catalog, const char *key, const char *name,
                               const char *manifest) {
    composition *stored = rf_map_get(&catalog->compositions, key);
    if (!stored || rf_get(stored->revisions, name))
        return;
    rf_arena *arena = &stored->revisions_arena;
    stored->revisions = stored->revisions ? stored->revisions : rf_object(arena);
    rf_set_str(arena, stored->revisions, rf_strdup(arena, name), rf_strdup(arena, manifest));
}

const rf_value *rf_catalog_revisions(rf_arena *arena, const rf_catalog *catalog,
                                     const rf_kind *composite) {
    const rf_value *found = NULL;
    size_t cursor = 0;
    for (const composition *each; (each = rf_map_next(&catalog->compositions, &cursor));)
        if (rf_eq(each->kind_id, composite->id))
            found = rf_merge(arena, found, each->revisions);
    return found;
}

const rf_value *rf_catalog_compositions(rf_arena *arena, const rf_catalog *catalog,
                                        const rf_kind *composite) {
    rf_value *found = rf_object(arena);
    size_t cursor = 0;
    for (const composition *each; (each = rf_map_next(&catalog->compositions, &cursor));)
        if (rf_eq(each->kind_id, composite->id))
            rf_set(arena, found, each->key, each->manifest);
    return found;
}

void rf_catalog_store(rf_catalog *catalog, const char *key, const char *manifest, int64_t rank,
                      rf_xrd_validator *validate) {
    if (rf_starts(key, RF_COMPOSITION_ID "/")) {
        keep_composition(catalog, key, manifest);
        return;
    }
    rf_definition *definition = rf_map_get(&catalog->definitions, key);
    if (!definition) {
        definition = RF_NEW(&catalog->arena, rf_definition, 1);
        definition->key = rf_strdup(&catalog->arena, key);
        rf_map_put(&catalog->definitions, definition->key, definition);
    }
    if (rank >= 0 && rank < definition->rank)
        return;
    definition->rank = rank;
    definition->gone = rf_blank(manifest);
    if (definition->gone || rf_eq(definition->manifest, manifest))
        return;
    const rf_value *xrd = rf_json_read(&catalog->arena, manifest);
    definition->manifest = rf_strdup(&catalog->arena, manifest);
    definition->spec = rf_get(xrd, "spec");
    definition->fault = validate(&catalog->arena, manifest);
    definition->composite = define_kind(catalog, definition, xrd, false);
    definition->claim = definition->composite ? define_kind(catalog, definition, xrd, true) : NULL;
}

const rf_definition *rf_definition_at(const rf_catalog *catalog, const char *key) {
    const rf_definition *definition = rf_map_get(&catalog->definitions, key);
    return definition && !definition->gone ? definition : NULL;
}

bool rf_kind_is_gone(const rf_kind *kind) {
    const rf_definition *xrd = kind->definition;
    return xrd && (xrd->gone || (kind != xrd->composite && kind != xrd->claim));
}

bool rf_may_be_defined(const char *api_version) {
    static const char *const reserved[] = {"aws.upbound.io",
                                           "gcp.upbound.io",
                                           "m.upbound.io",
                                           "tf.crossplane.io",
                                           "jet.crossplane.io",
                                           "kubernetes.crossplane.io",
                                           "kubernetes.m.crossplane.io",
                                           "pkg.crossplane.io",
                                           "apiextensions.crossplane.io",
                                           "render.crossplane.io",
                                           "k8s.io"};
    const char *slash = api_version ? strchr(api_version, '/') : NULL;
    if (!slash || !memchr(api_version, '.', (size_t)(slash - api_version)))
        return false;
    for (size_t i = 0; i < RF_COUNT(reserved); i++) {
        size_t size = strlen(reserved[i]), group = (size_t)(slash - api_version);
        if (group >= size && memcmp(slash - size, reserved[i], size) == 0 &&
            (group == size || api_version[group - size - 1] == '.'))
            return false;
    }
    return true;
}
