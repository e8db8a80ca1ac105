// Reads the keys of a call table, with a type for each, and refuses the keys that nobody reads:
//
//     rf_section step = rf_key_section(parent, "create");
//     create->id = rf_key_source(&step, "id");
//     create->overwrites = rf_key_flag(&step, "overwrites");
//     rf_section_end(&step);
//
// The first error is kept and reading goes on with zero values, so callers check nothing.
#ifndef ADAPTERS_CLOUD_TABLE_SECTION_H
#define ADAPTERS_CLOUD_TABLE_SECTION_H

#include "adapters/cloud/table/table.h"

typedef struct {
    rf_arena *arena;
    const rf_kind *kind;
    rf_value *variables;   // an object whose keys are the names that templates may use
    const char *failed_at; // the path of the key with the first error, or NULL
    const char *cause;
} rf_table_reader;

// One mapping in a file.
typedef struct {
    rf_table_reader *reader;
    const char *path;      // "calls.delete.first[0]"
    const rf_value *value; // an object, or NULL if the file leaves the section out
    const char *name;      // its key, if it is an entry of a mapping such as `updates`
    uint64_t keys_read;    // a bit for each entry
} rf_section;

rf_section rf_section_open(rf_table_reader *reader, const char *path, const rf_value *value);
// The section that is an entry's value, where `entry` is in the list or mapping under `key`.
rf_section rf_section_of_entry(const rf_section *parent, const char *key, const rf_entry *entry);
void rf_section_end(const rf_section *section);
// Records an error at `key` unless the condition holds, and returns the condition.
bool rf_section_insist(const rf_section *section, bool condition, const char *key,
                       const char *format, ...) RF_PRINTF(4);
// Records an error if the section is there and lacks the key.
void rf_section_require(const rf_section *section, const char *key);

// Each of these gives NULL, false or `usual` for a key that is left out.
const rf_value *rf_key_any(rf_section *section, const char *key);
const rf_value *rf_key_typed(rf_section *section, const char *key, rf_type type);
rf_section rf_key_section(rf_section *section, const char *key);
bool rf_key_flag(rf_section *section, const char *key);
size_t rf_key_count(rf_section *section, const char *key, size_t usual); // `false` gives 0
const char *rf_key_text(rf_section *section, const char *key);
const rf_value *rf_key_texts(rf_section *section, const char *key);
const rf_value *rf_key_inputs(rf_section *section, const char *key);   // names of the kind's inputs
const rf_value *rf_key_patterns(rf_section *section, const char *key); // a list; each has a group
const char *rf_key_path(rf_section *section, const char *key);
const rf_value *rf_key_paths(rf_section *section, const char *key); // a list, also for one path
const char *rf_key_source(rf_section *section, const char *key);
const rf_value *rf_key_sources(rf_section *section, const char *key); // a mapping of sources
// A source, or `false` for none.
const char *rf_key_member(rf_section *section, const char *key, const char *usual);
const rf_value *rf_key_template(rf_section *section, const char *key); // a mapping
// The call under `key`, with the parameters under "with".
rf_call_spec rf_key_call(rf_section *section, const char *key);

// Fills an RF_ARRAY of `type` with `read(&section)` for each entry of the list or mapping under
// `name`. `container` is RF_LIST or RF_OBJECT.
#define RF_KEY_ARRAY(array, type, parent, name, container, read)                                   \
    do {                                                                                           \
        const rf_value *entries = rf_key_typed(parent, name, container);                           \
        type *elements = RF_NEW((parent)->reader->arena, type, rf_count(entries));                 \
        (array).items = elements;                                                                  \
        RF_EACH(entry, entries) {                                                                  \
            rf_section each = rf_section_of_entry(parent, name, entry);                            \
            elements[(array).count++] = read(&each);                                               \
            rf_section_end(&each);                                                                 \
        }                                                                                          \
    } while (0)

// Record an error at `key` if a template names an unknown variable, or a source is malformed.
void rf_section_check_template(const rf_section *section, const char *key,
                               const rf_value *template);
void rf_section_check_source(const rf_section *section, const char *key, const char *source);

// Ends the reading of the list of rules under `key` in a service's file, and gives its first error.
RF_MUST_CHECK bool rf_rules_were_read(const rf_section *file, const char *key, rf_error *err);
// Whether the text matches one of a list of shell patterns. NULL is the empty text.
bool rf_matches_any(const rf_value *patterns, const char *text);

// mapping.c: resolves the `aws` or `gcp` keys of the kind's fields, given as {FIELD: mapping}.
void rf_read_mappings(rf_table_reader *reader, const rf_value *given, rf_table *table);

#endif
