// The table key `protobufJson`: values as Google's APIs take them.
#ifndef ADAPTERS_CLOUD_TABLE_PROTOBUF_JSON_H
#define ADAPTERS_CLOUD_TABLE_PROTOBUF_JSON_H

#include "refold/kind.h"

// Converts each scalar in a field's value to the field's own type, since such an API refuses "3"
// for 3. An empty string is left out, so the result may be NULL. With `clears`, an empty string
// becomes null instead, which makes a patch remove the member. Empty lists and objects stay,
// because they can carry meaning: `textConfig: {}` chooses a format.
const rf_value *rf_as_protobuf_json(rf_arena *arena, const rf_field *field, const rf_value *value,
                                    bool clears);

#endif
