// Typed reads of the keys in a kind's file, shared by the files that parse its sections.
#ifndef ENGINE_CATALOG_KIND_READER_H
#define ENGINE_CATALOG_KIND_READER_H

#include "engine/base/node.h"
#include "refold/kind.h"

// Only the first error is kept. Later reads are harmless, so callers check `failed` once, at the
// end.
typedef struct {
    rf_arena *arena;
    const char *file;
    rf_rules_lookup *rules_named;
    rf_kind *kind; // the kind being filled in
    rf_error *err;
    bool failed;
} rf_kind_reader;

// Reports "FILE:LINE: KEY: CAUSE" at the node unless the condition holds. Returns the condition.
bool rf_reader_expect(rf_kind_reader *in, bool condition, const rf_node *at, const char *cause);
// Reports each key of the mapping that is neither in the space-separated `keys` nor `extra`.
void rf_reader_allow_keys(rf_kind_reader *in, const rf_node *map, const char *keys,
                          const char *extra);

// For a missing key or a NULL node, these four give NULL, 0 or false.
const char *rf_reader_text(rf_kind_reader *in, const rf_node *map, const char *key);
bool rf_reader_flag(rf_kind_reader *in, const rf_node *map, const char *key);
const rf_value *rf_reader_names(rf_kind_reader *in, const rf_node *node);
// The position of the node's text among the space-separated words, which follow an enum's order.
int rf_reader_choice(rf_kind_reader *in, const rf_node *node, const char *words);
// In milliseconds. A missing key gives `fallback`.
int64_t rf_reader_duration(rf_kind_reader *in, const rf_node *map, const char *key,
                           int64_t fallback);

// Whether the name is a supported top-level field of the kind, or RF_NAME_INPUT.
bool rf_reader_is_input(const rf_kind_reader *in, const char *name);

// condition.c
// {FIELD: VALUE} or {FIELD: [VALUE, ...]}: the field means the same as one of the values, where "*"
// is any value but zero. FIELD may be a path through blocks. With several fields, all must hold.
typedef struct rf_condition {
    const rf_field *field; // NULL if there is no condition
    const char *path;
    const rf_value *values;
    const struct rf_condition *next;
} rf_condition;
// The supported field at a path through the blocks of `scope`, or NULL.
const rf_field *rf_field_at_path(rf_arena *arena, const rf_field *scope, const char *path);
// Like rf_reader_condition, about the members of `scope`.
rf_condition rf_reader_condition_in(rf_kind_reader *in, const rf_field *scope, const rf_node *node);

// The supported top-level field of that name. Reports an error at the node if there is none.
const rf_field *rf_reader_field(rf_kind_reader *in, const rf_node *at, const char *name);
rf_condition rf_reader_condition(rf_kind_reader *in, const rf_node *node); // the node may be NULL
bool rf_condition_holds(rf_arena *arena, const rf_condition *test, const rf_value *values);

// The sections that have a source file each. The last two need the fields to be read already.
void rf_read_fields(rf_kind_reader *in, const rf_node *root);
void rf_read_checks(rf_kind_reader *in, const rf_node *root);
void rf_read_normalizers(rf_kind_reader *in, const rf_node *root);

#endif
