// A composed Secret is one of refold's own, which exists only in the log. Objects in the cluster
// can't read it there, so their composite also keeps a SecretCopy.
#ifndef ENGINE_RENDER_SECRET_COPIES_H
#define ENGINE_RENDER_SECRET_COPIES_H

#include "engine/render/render.h"

// Adds a child for each Secret that has the annotation RF_IN_CLUSTER. A Secret gets that annotation
// if it lacks it and any other child is in the cluster, and then keeps it.
RF_MUST_CHECK bool rf_add_secret_copies(rf_arena *arena, const rf_parent *parent,
                                        rf_rendering *rendering, rf_error *err);
// Whether the key is that of such a child, which no Composition or function knows of.
bool rf_is_secret_copy(const char *key);

#endif
