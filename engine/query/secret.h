// Finds a Secret's content, for `get --reveal`.
#ifndef ENGINE_QUERY_SECRET_H
#define ENGINE_QUERY_SECRET_H

#include "refold/kind.h"
#include "refold/secret.h"
#include "refold/state.h"

// The Secret's manifest with its data still sealed, or NULL. It may be one that a user applied, or
// a connection Secret that a resource writes. Values that refold generated for it are included.
const rf_value *rf_find_secret(rf_arena *arena, const rf_catalog *catalog, const rf_state *state,
                               const char *namespace, const char *name);
// The same manifest with its data in clear base64, as Kubernetes has it.
const rf_value *rf_reveal_secret(rf_arena *arena, rf_keys *keys, const rf_value *secret,
                                 rf_error *err);

#endif
