// What a manifest that is only read for its name says about keeping its object.
#ifndef ENGINE_MANIFEST_SAFEGUARDS_H
#define ENGINE_MANIFEST_SAFEGUARDS_H

#include "engine/base/node.h"

// The names, plus the document's protection, pause and policies, where they could spare the object.
// The document needn't be valid, and a value that may be a slip counts as the safe one.
const rf_value *rf_with_safeguards(rf_arena *arena, const rf_value *names, const rf_node *document);

#endif
