// The names of a catalogue's kinds, with hash tables to find a kind without parsing any file.
// Tables hold offsets into one block of text, not pointers: the compiled-in index then needs no
// relocations when the program starts, and costs the same however many kinds there are.
#ifndef ENGINE_CATALOG_INDEX_H
#define ENGINE_CATALOG_INDEX_H

#include "refold/kind.h"

// Offsets into the index's text.
typedef struct {
    uint32_t file, name, plural, group, id;
} rf_index_entry;

typedef struct {
    uint32_t word; // an offset into the text; 0 in an empty slot
    uint32_t kind; // a position in `kinds`
} rf_index_slot;

// A hash table with linear probing, from a word (a kind's name or id) to the kind. Several kinds
// may have the same word, as EC2 and RDS both have an "instance".
typedef struct {
    const rf_index_slot *slots;
    size_t size; // a power of two, at least twice the number of words
} rf_index_table;

typedef struct {
    rf_bytes text; // NUL-terminated strings, one after another
    const rf_index_entry *kinds;
    size_t count;
    rf_index_table by_id;   // the cluster-scoped and the namespaced id
    rf_index_table by_name; // the name, plural and short names, in lower case
} rf_kind_index;

// engine/indexer writes this during the build.
extern const rf_kind_index rf_builtin_index;

// kinds[i] is what was read from sources[i].
rf_kind_index rf_index_build(rf_arena *arena, const rf_kind_source *sources, const rf_kind *kinds,
                             size_t count);

// Iterates over the kinds that have the word, in the index's order. Start with *cursor = 0.
bool rf_index_next(const rf_kind_index *index, const rf_index_table *table, const char *word,
                   size_t *cursor, size_t *position);

const rf_kind_index *rf_catalog_index(const rf_catalog *catalog);

#endif
