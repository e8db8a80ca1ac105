// Which fields of a claim or a composite are secrets: those with `format: password`, and those that
// a Composition puts into a Secret and nowhere that needs them in clear.
#ifndef ENGINE_RENDER_SECRECY_H
#define ENGINE_RENDER_SECRECY_H

#include "refold/secret.h"

// A validated manifest of any kind, as canonical JSON, with those fields and its derived tokens
// sealed. `coming` is {KEY: Composition}, for those that the catalogue has yet to learn; it may be
// NULL. NULL on failure.
const char *rf_seal_composed(rf_arena *arena, rf_keys *keys, const rf_catalog *catalog,
                             const rf_value *coming, const rf_kind *kind, const char *json,
                             rf_error *err);

#endif
