// Connects the keys that seal secrets to the state, the cloud and a user's manifests.
#include "engine/runtime/secrets.h"

#include "engine/render/secret_fields.h"

#include <string.h>

// Two markers start like a sealed value and need no key: a withheld value, and a generated one
// that hasn't been used yet.
static bool needs_a_key(const char *text) {
    for (; (text = strstr(text, RF_SEALED)); text++)
        if (!rf_starts(text, RF_GENERATED) && !rf_starts(text, RF_WITHHELD))
            return true;
    return false;
}

static bool holds_secrets(const void *context) {
    const rf_state *state = context;
    for (size_t i = 0; i < state->resource_count; i++) {
        const rf_resource *each = state->resources[i];
        if (needs_a_key(each->manifest) || needs_a_key(each->next_manifest))
            return true;
        for (const rf_object_state *object = each->objects; object; object = object->next)
            if (needs_a_key(object->inputs) || needs_a_key(object->result) ||
                needs_a_key(object->observation.fields))
                return true;
    }
    return false;
}

void rf_guard_key_file(rf_keys *keys, const rf_state *state) {
    if (keys)
        rf_keys_guard(keys, state ? holds_secrets : NULL, state);
}

rf_cloud *rf_open_cloud_with_keys(const rf_cloud_options *options, rf_keys *keys, rf_error *err) {
    rf_cloud *cloud = rf_cloud_open(options, err);
    return cloud ? rf_cloud_sealing(cloud, keys) : NULL;
}

static bool seal_from(const rf_manifests *set, size_t first, rf_keys *keys, rf_error *err) {
    rf_arena *arena = set->arena;
    rf_value *compositions = rf_object(arena);
    for (const rf_manifest *each = set->manifests; each < set->manifests + set->count; each++)
        if (rf_eq(each->kind->id, RF_COMPOSITION_ID))
            rf_set(arena, compositions, each->key, each->value);
    for (rf_manifest *each = set->manifests + first; each < set->manifests + set->count; each++) {
        const char *json =
            rf_seal_composed(arena, keys, set->catalog, compositions, each->kind, each->json, err);
        each->json = json ? rf_seal_manifest(arena, keys, each->kind, json, err) : NULL;
        if (!each->json)
            return rf_wrap(err, "%s", rf_resource_label(arena, set->catalog, each->key));
    }
    return true;
}

// An XRD says which fields of a claim are passwords, and the set may have a newer XRD than the log.
// So the set's XRDs replace the log's in the catalogue while sealing, and the log's are put back
// afterwards.
bool rf_seal_manifests(const rf_manifests *set, rf_catalog *catalog, rf_keys *keys, rf_error *err) {
    size_t xrds = 0;
    while (xrds < set->count && rf_eq(set->manifests[xrds].kind->id, RF_XRD_ID))
        xrds++;
    rf_definition *known = RF_NEW(set->arena, rf_definition, xrds + 1);
    for (size_t i = 0; i < xrds; i++) {
        const rf_definition *had = rf_definition_at(catalog, set->manifests[i].key);
        known[i] = had ? *had : (rf_definition){.key = set->manifests[i].key, .rank = RF_NONE};
        rf_catalog_define(catalog, known[i].key, set->manifests[i].json, RF_NONE);
    }
    bool sealed = seal_from(set, xrds, keys, err);
    for (size_t i = 0; i < xrds; i++)
        rf_catalog_define(catalog, known[i].key, known[i].manifest, known[i].rank);
    return sealed;
}
