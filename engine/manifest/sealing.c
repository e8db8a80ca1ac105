// Seals the sensitive fields of a manifest.
#include "refold/secret.h"

#include "adapters/secrets/cluster.h"
#include "refold/cluster_object.h"
#include "refold/manifest.h"

#include <string.h>

typedef struct {
    rf_keys *keys;
    rf_error *err;
    bool base64;
} sealer;

// Whether the text is exactly one sealed token, with no clear text around it.
static bool is_token(rf_arena *arena, const char *text) {
    return rf_ends(text, "}") && rf_starts(text, RF_SEALED) &&
           rf_eq(rf_redacted(arena, text), RF_REDACTED);
}

static const char *seal_text(rf_arena *arena, const char *text, void *context) {
    const sealer *s = context;
    rf_bytes clear = rf_bytes_of(text);
    if (is_token(arena, text))
        return text;
    if (rf_eq(text, RF_REDACTED) || (s->base64 && !rf_unbase64(arena, text, &clear))) {
        rf_fail(s->err, RF_BAD_INPUT, "a secret was redacted or is damaged; give its real value");
        return NULL;
    }
    return rf_seal(arena, s->keys, clear, s->err);
}

static const rf_value *seal_field(rf_arena *arena, sealer *s, const rf_field *field,
                                  const rf_value *value) {
    if (!field || field->secret_ref)
        return value;
    if (field->sensitive)
        return rf_is_zero(value) ? value : rf_change_strings(arena, value, seal_text, s);
    if (!rf_count(value))
        return value;
    rf_value *sealed = rf_edit(arena, value);
    for (rf_entry *each = sealed->entries; each < sealed->entries + sealed->count; each++) {
        const rf_field *inner = field->element ? field->element : rf_field_named(field, each->key);
        each->value = seal_field(arena, s, inner, each->value);
        if (!each->value)
            return NULL;
    }
    return sealed;
}

static const rf_value *seal_spec(rf_arena *arena, sealer *s, const rf_kind *kind,
                                 const rf_value *manifest) {
    static const char *const parts[] = {"spec.forProvider", "spec.initProvider"};
    for (size_t i = 0; manifest && i < RF_COUNT(parts); i++) {
        const rf_value *fields = rf_at(manifest, parts[i]);
        const rf_value *sealed = fields ? seal_field(arena, s, &kind->for_provider, fields) : NULL;
        if (fields)
            manifest = sealed ? rf_with(arena, manifest, parts[i], sealed) : NULL;
    }
    return manifest;
}

const char *rf_seal_manifest(rf_arena *arena, rf_keys *keys, const rf_kind *kind, const char *json,
                             rf_error *err) {
    bool may_hold_secret = rf_is_cluster_kind(kind) && strstr(json, "Secret");
    if (!kind->takes_secrets && !may_hold_secret)
        return json;
    // Validation has moved a Secret's stringData to its data.
    sealer s = {keys, err, .base64 = rf_eq(kind->id, RF_SECRET_ID)};
    const rf_value *manifest = rf_json_read(arena, json);
    if (may_hold_secret)
        manifest = rf_seal_cluster_object(arena, keys, manifest, (rf_object_history){0}, err);
    else if (kind->local)
        manifest = seal_field(arena, &s, &kind->for_provider, manifest);
    else
        manifest = seal_spec(arena, &s, kind, manifest);
    json = manifest ? rf_json(arena, manifest) : NULL;
    if (json && strlen(json) > RF_LARGEST_MANIFEST) {
        rf_fail(err, RF_BAD_INPUT, "larger than %d KiB once sealed; split it",
                RF_LARGEST_MANIFEST >> 10);
        return NULL;
    }
    return json;
}

const char *rf_sealed_fingerprint(rf_arena *arena, const char *manifest) {
    if (!rf_has_sealed(manifest))
        return NULL;
    return rf_sha256_hex(arena, rf_bytes_of(rf_sealed_meaning(arena, manifest)));
}
