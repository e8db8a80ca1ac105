// A parsed JSONPath, for this folder's files only.
#ifndef ENGINE_QUERY_JSONPATH_TREE_H
#define ENGINE_QUERY_JSONPATH_TREE_H

#include "engine/query/jsonpath/jsonpath.h"

typedef enum {
    STEP_SELF,    // @ or $
    STEP_LITERAL, // "text", 5 or true
    STEP_KEY,     // .name or ['name']
    STEP_MEMBERS, // .*
    STEP_DESCEND, // ..
    STEP_INDEX,   // [1]
    STEP_SLICE,   // [1:5:2] or [*]
    STEP_UNION,   // [0,2]
    STEP_FILTER,  // [?(@.type=="Ready")]
} step_type;

// The outcomes of a comparison that a filter accepts. With none, it tests for a value.
enum { IF_LESS = 1, IF_EQUAL = 2, IF_GREATER = 4 };

#define OPEN_END INT32_MAX // of a slice

// A path is its first step. Each step maps a list of values to another.
struct rf_jsonpath {
    const rf_jsonpath *next;
    step_type type;
    const rf_value *literal;
    const char *key;
    // For ['a.b']: the path .a.b, which is taken from an object that lacks the key "a.b".
    const rf_jsonpath *nested;
    int64_t from, to, stride;
    // A filter's two sides. A union has its first choice and the rest.
    const rf_jsonpath *left, *right;
    int accepts;
};

// A template is its first piece: some text, and then perhaps a path to print or to range over.
struct rf_jsonpath_template {
    const rf_jsonpath_template *next;
    const char *text;
    const rf_jsonpath *path;
    const rf_jsonpath_template *body; // of a range; otherwise NULL
};

#endif
