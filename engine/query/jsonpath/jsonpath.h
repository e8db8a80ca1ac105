// kubectl's JSONPath: templates such as `{range .items[*]}{.metadata.name}{"\n"}{end}`, and the
// single paths of `-o custom-columns` and `wait --for=jsonpath`. A missing key gives no value, and
// is no error.
#ifndef ENGINE_QUERY_JSONPATH_JSONPATH_H
#define ENGINE_QUERY_JSONPATH_JSONPATH_H

#include "refold/value.h"

#define RF_LONGEST_JSONPATH 8192 // in bytes

typedef struct rf_jsonpath rf_jsonpath;
typedef struct rf_jsonpath_template rf_jsonpath_template;

// Takes `{.a.b}`, `.a.b`, `{a.b}` or `a.b`.
const rf_jsonpath *rf_jsonpath_parse(rf_arena *arena, const char *text, rf_error *err);
const rf_jsonpath_template *rf_jsonpath_template_parse(rf_arena *arena, const char *text,
                                                       rf_error *err);

// Both give NULL for an index that is out of bounds, for a step that doesn't fit a value's type,
// and for work that is out of all proportion to the size of `root`.

// A list of the values that the path selects, which are borrowed from `root`.
const rf_value *rf_jsonpath_find(rf_arena *arena, const rf_jsonpath *path, const rf_value *root,
                                 rf_error *err);
// The template's text. It has strings as they are, and other values as JSON.
const char *rf_jsonpath_render(rf_arena *arena, const rf_jsonpath_template *template,
                               const rf_value *root, rf_error *err);

#endif
