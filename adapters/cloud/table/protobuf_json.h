// The table key `protobufJson`: values as Google's APIs take them.
#ifndef ADAPTERS_CLOUD_TABLE_PROTOBUF_JSON_H
#define ADAPTERS_CLOUD_TABLE_PROTOBUF_JSON_H

#include "refold/kind.h"

// A field's value with each scalar in the field's own type, since such an API refuses "3" for 3. An
// empty string is left out, which may give NULL. With `clears`, it becomes the null by which a
// patch removes a member. Empty lists and objects stay: `textConfig: {}` chooses a format.
const rf_value *rf_as_protobuf_json(rf_arena *arena, const rf_field *field, const rf_value *value,
                                    bool clears);

#endif
