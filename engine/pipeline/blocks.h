// Upstream's first API version of a kind has each block as a list of one object, and later ones as
// the object. refold stores the object, but a template indexes the form that its version has.
#ifndef ENGINE_PIPELINE_BLOCKS_H
#define ENGINE_PIPELINE_BLOCKS_H

#include "refold/kind.h"

// The resource with the blocks of its spec and its status.atProvider in its apiVersion's form.
const rf_value *rf_with_versioned_blocks(rf_arena *arena, const rf_catalog *catalog,
                                         const rf_value *resource);

#endif
