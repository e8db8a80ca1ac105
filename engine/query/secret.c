// Puts a Secret together from the state, and unseals it.
#include "engine/query/secret.h"

#include "engine/resolve/connection.h"
#include "engine/spec/key_parts.h"
#include "refold/status.h"

// Adds the values that resources have generated for this Secret, such as a database password, where
// `data` has none.
static const rf_value *with_generated(rf_arena *arena, const rf_catalog *catalog,
                                      const rf_state *state, const char *key,
                                      const rf_value *data) {
    rf_value *all = rf_edit(arena, data);
    for (size_t i = 0; i < state->resource_count; i++) {
        const rf_resource *each = state->resources[i];
        const rf_kind *kind = rf_kind_of_key(catalog, each->key);
        if (!kind || !kind->takes_secrets)
            continue;
        rf_generated made = rf_generated_of(arena, kind, rf_json_read(arena, each->manifest));
        if (rf_eq(made.secret_key, key) && rf_is_zero(rf_get(all, made.entry)))
            rf_set(arena, all, made.entry, rf_generated_value(arena, each, &made));
    }
    return all;
}

// The manifest of a Secret that no user applied. NULL if no resource writes that Secret or has
// generated a value for it.
static const rf_value *made_secret(rf_arena *arena, const rf_catalog *catalog,
                                   const rf_state *state, const char *key) {
    const rf_resource *writer = rf_connection_writer((const rf_resource *const *)state->resources,
                                                     state->resource_count, key);
    const rf_kind *kind = writer ? rf_kind_of_key(catalog, writer->key) : NULL;
    if (!kind && !rf_count(with_generated(arena, catalog, state, key, NULL)))
        return NULL;
    rf_value *secret = rf_object(arena), *metadata = rf_object(arena);
    rf_set_str(arena, metadata, "name", rf_key_name(key));
    rf_set_str(arena, metadata, "namespace", rf_key_namespace(arena, key));
    rf_set_str(arena, secret, "apiVersion", "v1");
    rf_set_str(arena, secret, "kind", "Secret");
    rf_set_str(arena, secret, "type", "connection.crossplane.io/v1alpha1");
    rf_set(arena, secret, "metadata", metadata);
    rf_set(arena, secret, "data", kind ? rf_connection_data(arena, kind, writer) : NULL);
    return secret;
}

const rf_value *rf_find_secret(rf_arena *arena, const rf_catalog *catalog, const rf_state *state,
                               const char *namespace, const char *name) {
    const char *key = rf_format(arena, RF_SECRET_ID "/%s/%s", namespace, name);
    const rf_resource *applied = rf_resource_find(state, key);
    const rf_value *made = !rf_exists(applied) || rf_yields_to_writer(applied)
                               ? made_secret(arena, catalog, state, key)
                               : NULL;
    const rf_value *secret = rf_exists(applied) ? rf_json_read(arena, applied->manifest) : made;
    if (!secret)
        return NULL;
    const rf_value *data = rf_merge(arena, rf_get(secret, "data"), rf_get(made, "data"));
    return rf_with(arena, secret, "data", with_generated(arena, catalog, state, key, data));
}

typedef struct {
    rf_keys *keys;
    rf_error *err;
} unsealer;

static const char *as_base64(rf_arena *arena, const char *text, void *context) {
    const unsealer *with = context;
    rf_bytes clear;
    return rf_unseal(arena, with->keys, text, &clear, with->err) ? rf_base64(arena, clear) : NULL;
}

const rf_value *rf_reveal_secret(rf_arena *arena, rf_keys *keys, const rf_value *secret,
                                 rf_error *err) {

    const rf_value *data =
        rf_change_strings(arena, rf_get(secret, "data"), as_base64, &(unsealer){keys, err});
    return data ? rf_with(arena, secret, "data", data) : NULL;
}
