// YAML and JSON documents as they were written: in order, with line numbers, and with scalars still
// untyped, so that a schema can say whether 0750 is a number or a string.
#ifndef ENGINE_BASE_NODE_H
#define ENGINE_BASE_NODE_H

#include "refold/value.h"

enum {
    RF_LARGEST_INPUT = 256 << 20,
    RF_DEEPEST_NODE = 64,
    RF_MOST_NODES = 4000000, // in one document
};

typedef enum { RF_NODE_SCALAR, RF_NODE_LIST, RF_NODE_MAP } rf_node_type;

typedef struct rf_node {
    const char *key;       // in a mapping
    const char *text;      // of a scalar
    struct rf_node *first; // of a list or a mapping; shared between an anchor and its aliases
    struct rf_node *next;
    int line;     // for a mapping's member, the line of its key
    uint8_t type; // an rf_node_type
    bool plain;   // a scalar without quotes, which may be a number, a boolean or null
} rf_node;

#define RF_CHILDREN(child, parent)                                                                 \
    for (const rf_node *child = (parent) ? (parent)->first : NULL; child; (child) = (child)->next)

// Called with each document of an input. The nodes are valid only during the call. Return false to
// stop reading.
typedef bool rf_document_fn(void *context, const rf_node *root);

// Why an input could not be read. The cause never quotes a value.
typedef struct {
    int line;
    rf_error error;
} rf_syntax_error;

// Reads a stream of YAML documents or JSON values. False for bad syntax, or if a limit is exceeded.
bool rf_read_documents(rf_bytes text, rf_document_fn *take, void *context, rf_syntax_error *why);
bool rf_read_yaml(rf_bytes text, rf_document_fn *take, void *context, rf_syntax_error *why);

// For the YAML and JSON readers. False if the mapping has a key twice; the error names both lines.
bool rf_node_keys_unique(const rf_node *map, rf_syntax_error *why);
// For the YAML and JSON readers. Counts one more node, and is false if the document is now too
// large or too deep.
bool rf_node_fits(size_t *nodes, int depth, int line, rf_syntax_error *why);

// These four accept NULL. The first two give NULL for a YAML null.
const rf_node *rf_node_get(const rf_node *map, const char *key);
const char *rf_node_text(const rf_node *scalar);
bool rf_node_is_null(const rf_node *node);
bool rf_node_is(const rf_node *node, rf_node_type type);

// Parses a decimal number, as JSON or YAML writes one.
bool rf_decimal(const char *text, double *number);
// Converts a node to a value, with scalars typed as in YAML 1.2.
const rf_value *rf_node_value(rf_arena *arena, const rf_node *node);

#endif
