// Checks the sealed values of a claim or a composite against its XRD. Validation has no keys and
// lets any such value pass, so without this a token, real or not, would escape every rule.
#include "engine/admission/stages.h"

#include "engine/catalog/xrd_kind.h"
#include "engine/manifest/checker.h"
#include "engine/manifest/rules.h"
#include "refold/secret.h"

#include <string.h>

typedef struct {
    rf_keys *keys;
    rf_error failure; // why a token didn't open, if one didn't
} opener;

// What still looks like a token gets a capital letter, so that the checks read it as text.
static const char *open_text(rf_arena *arena, const char *text, void *context) {
    opener *with = context;
    rf_bytes clear;
    if (!rf_has_sealed(text))
        return text;
    bool opens = rf_unseal(arena, with->keys, text, &clear, &with->failure) && rf_is_utf8(clear) &&
                 !memchr(clear.data, 0, clear.size);
    char *plain = rf_strdup(arena, opens ? clear.data : text);
    for (char *at = plain; (at = strstr(at, RF_SEALED));)
        at[strlen("${")] = 'S';
    return plain;
}

static const rf_value *opened(rf_arena *arena, opener *with, const char *json) {
    const rf_value *manifest = rf_blank(json) ? NULL : rf_json_read(arena, json);
    return manifest ? rf_change_strings(arena, manifest, open_text, with) : NULL;
}

static bool obeys_xrd(rf_arena *arena, const rf_catalog *catalog, const char *key,
                      const rf_value *old, const rf_value *manifest) {
    const rf_kind *kind = rf_kind_of_key(catalog, key);
    const rf_field *shape = rf_shape_of(kind, rf_get_str(manifest, "apiVersion"));
    rf_value *stored = rf_object(arena);
    rf_set(arena, stored, key, old);
    rf_manifests set = {arena, catalog, .stored = {.manifests = stored}};
    rf_error unused;
    rf_check_schema(&(rf_checker){&set, .file = "", .discreet = true}, shape->schema,
                    &(rf_place){.node = &(rf_node){.type = RF_NODE_MAP}}, manifest,
                    rf_stored_version(&set, kind, manifest), true);
    return !set.problems && rf_check_transition(kind, old ? rf_json(arena, old) : NULL,
                                                rf_json(arena, manifest), &unused);
}

bool rf_check_opened(const rf_admission_gate *gate, const rf_part *part, rf_error *err) {
    const char *old = rf_admitted_manifest(gate, part->key), *json = part->request.manifest;
    if (!rf_kind_of_key(gate->catalog, part->key)->definition ||
        (!rf_has_sealed(json) && !rf_has_sealed(old)))
        return true;
    RF_SCRATCH(scratch);
    opener with = {.keys = gate->keys};
    const rf_value *before = opened(&scratch, &with, old);
    if (obeys_xrd(&scratch, gate->catalog, part->key, before, opened(&scratch, &with, json)))
        return true;
    if (with.failure.code)
        return rf_fail(err, RF_BAD_INPUT, "a sealed value can't be checked against its XRD: %s",
                       with.failure.text);
    return rf_fail(err, RF_BAD_INPUT,
                   "a sealed value breaks a rule of its XRD; correct the value or the rule");
}
