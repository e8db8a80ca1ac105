// Reads the nodes of a parsed document, and converts them to values.
#include "engine/base/node.h"

#include "refold/map.h"
#include "refold/yaml.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool rf_node_is(const rf_node *node, rf_node_type type) {
    return node && node->type == type;
}

// Whether an unquoted scalar is one of YAML's three spellings of a word: null, Null or NULL.
static bool spells(const rf_node *node, const char *lower, const char *title, const char *upper) {
    const char *text = node->text;
    return node->plain && (*text == *lower || *text == *upper) &&
           (!strcmp(text, lower) || !strcmp(text, title) || !strcmp(text, upper));
}

bool rf_node_is_null(const rf_node *node) {
    return !node || spells(node, "null", "Null", "NULL") || spells(node, "", "~", "~");
}

const char *rf_node_text(const rf_node *scalar) {
    return rf_node_is_null(scalar) ? NULL : scalar->text;
}

const rf_node *rf_node_get(const rf_node *map, const char *key) {
    RF_CHILDREN(member, map) {
        if (member->key && *member->key == *key && strcmp(member->key, key) == 0)
            return rf_node_is_null(member) ? NULL : member;
    }
    return NULL;
}

bool rf_node_fits(size_t *nodes, int depth, int line, rf_syntax_error *why) {
    if (depth <= RF_DEEPEST_NODE && ++*nodes <= RF_MOST_NODES)
        return true;
    why->line = line;
    if (depth > RF_DEEPEST_NODE)
        return rf_fail(&why->error, RF_BAD_INPUT, "nested more than %d deep", RF_DEEPEST_NODE);
    return rf_fail(&why->error, RF_BAD_INPUT,
                   "a document has more than %d values; split it into several", RF_MOST_NODES);
}

bool rf_node_keys_unique(const rf_node *map, rf_syntax_error *why) {
    enum { FEW = 16 }; // the first keys are searched linearly, and the rest are hashed
    rf_map later = {0};
    const rf_node *earlier = NULL;
    rf_node *member = map->first;
    for (size_t index = 0; member; member = member->next, index++) {
        const rf_node *other = map->first;
        for (size_t i = 0; i < index && i < FEW && !earlier; i++, other = other->next)
            earlier = strcmp(other->key, member->key) == 0 ? other : NULL;
        earlier = earlier ? earlier : rf_map_get(&later, member->key);
        if (earlier)
            break;
        if (index >= FEW)
            rf_map_put(&later, member->key, member);
    }
    rf_map_free(&later);
    if (!earlier)
        return true;
    RF_SCRATCH(scratch);
    why->line = member->line;
    return rf_fail(&why->error, RF_BAD_INPUT, "%s: duplicate key, on lines %d and %d; keep one",
                   rf_one_line(&scratch, member->key, 100), earlier->line, member->line);
}

bool rf_decimal(const char *text, double *number) {
    if (rf_blank(text) || text[strspn(text, "0123456789+-.eE")])
        return false;
    char *end = NULL;
    *number = strtod(text, &end);
    return !*end && isfinite(*number);
}

static const rf_value *scalar_value(rf_arena *arena, const rf_node *node) {
    double number = 0;
    if (rf_node_is_null(node))
        return rf_null();
    if (spells(node, "true", "True", "TRUE"))
        return rf_bool(true);
    if (spells(node, "false", "False", "FALSE"))
        return rf_bool(false);
    if (node->plain && rf_decimal(node->text, &number))
        return rf_number(arena, number);
    return rf_string(arena, rf_strdup(arena, node->text));
}

const rf_value *rf_node_value(rf_arena *arena, const rf_node *node) {
    if (!node)
        return NULL;
    if (node->type == RF_NODE_SCALAR)
        return scalar_value(arena, node);
    bool is_map = node->type == RF_NODE_MAP;
    rf_value *container = is_map ? rf_object(arena) : rf_list(arena);
    RF_CHILDREN(child, node) {
        rf_add_unsorted(arena, container, is_map ? rf_strdup(arena, child->key) : NULL,
                        rf_node_value(arena, child));
    }
    if (is_map)
        rf_sort_keys(container);
    return container;
}

typedef struct {
    rf_arena *arena;
    const rf_value *value;
    int second_line;
} only_document;

static bool take_only(void *context, const rf_node *root) {
    only_document *only = context;
    if (only->value)
        only->second_line = root->line;
    else
        only->value = rf_node_value(only->arena, root);
    return !only->second_line;
}

const rf_value *rf_yaml_parse(rf_arena *arena, const char *file, rf_bytes text, rf_error *err) {
    only_document only = {.arena = arena};
    rf_syntax_error why;
    if (!rf_read_documents(text, take_only, &only, &why))
        rf_fail(err, RF_BAD_INPUT, "%s:%d: %s", file, why.line, why.error.text);
    else if (only.second_line)
        rf_fail(err, RF_BAD_INPUT, "%s:%d: expected only one document", file, only.second_line);
    else
        return only.value ? only.value : rf_null();
    return NULL;
}
