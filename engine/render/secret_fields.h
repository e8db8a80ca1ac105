// Finds and seals the secret fields of a claim or a composite. A field is secret if its schema has
// `format: password`, or if a Composition patches it into a sensitive field, such as a Secret's
// data, and into none that refold must be able to read. With a remote function, the field's name,
// its value's looks and the function's inline source (source_fields.h) decide.
#ifndef ENGINE_RENDER_SECRET_FIELDS_H
#define ENGINE_RENDER_SECRET_FIELDS_H

#include "refold/secret.h"

// Takes a validated manifest of any kind as canonical JSON, and gives it with those fields and its
// derived tokens (patch/derived.h) sealed. `coming` is {KEY: Composition}, for Compositions that
// the catalogue has yet to learn, and may be NULL. Gives NULL on failure.
const char *rf_seal_composed(rf_arena *arena, rf_keys *keys, const rf_catalog *catalog,
                             const rf_value *coming, const rf_kind *kind, const char *json,
                             rf_error *err);
// Adds a line for each key of a manifest, and for each string that couldn't be sealed, such as a
// name or a region. The manifest need not be valid.
void rf_add_text_needed_in_clear(rf_buf *lines, const rf_catalog *catalog, const rf_kind *kind,
                                 const rf_value *manifest);
// Whether a key's name says that its value is secret. Outside a Secret's data, names such as
// `existingSecret` and `secretKey` don't count, since they usually say where a secret is.
bool rf_names_a_secret(rf_arena *arena, const char *key, bool in_secret);

#endif
