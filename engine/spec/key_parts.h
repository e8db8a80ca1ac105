// Takes a resource's key apart. A key is KIND-ID/NAME, or KIND-ID/NAMESPACE/NAME.
#ifndef ENGINE_SPEC_KEY_PARTS_H
#define ENGINE_SPEC_KEY_PARTS_H

#include "refold/text.h"

const char *rf_key_name(const char *key);
const char *rf_key_namespace(rf_arena *arena, const char *key); // blank for cluster scope

#endif
