// YAML to and from values. Manifests are read with engine/base/node.h, which keeps line numbers.
#ifndef REFOLD_YAML_H
#define REFOLD_YAML_H

#include "refold/value.h"

// Parses one document with YAML 1.2's types. `file` is for the error.
const rf_value *rf_yaml_parse(rf_arena *arena, const char *file, rf_bytes text, rf_error *err);
// YAML that reads back as the same value under YAML 1.1 and 1.2.
const char *rf_yaml(rf_arena *arena, const rf_value *value);

#endif
