// JSON-shaped values in an arena. Only the code that made a list or an object changes it. All other
// code holds it as const, so values can be shared without copying. The functions that read a value
// accept NULL ("no value") or the wrong type, and then give NULL, 0 or false.
#ifndef REFOLD_VALUE_H
#define REFOLD_VALUE_H

#include "refold/text.h"

typedef enum { RF_NULL, RF_BOOL, RF_NUMBER, RF_STRING, RF_LIST, RF_OBJECT } rf_type;

typedef struct rf_value rf_value;

typedef struct {
    const char *key; // NULL in a list
    const rf_value *value;
} rf_entry;

struct rf_value {
    rf_type type;
    uint32_t count, capacity;
    union {
        bool boolean;
        double number;
        const char *string;
        rf_entry *entries; // an object's are sorted by key
    };
};

// Visits the entries of a list or an object: `RF_EACH(tag, tags) use(tag->key, tag->value);`
// The container is evaluated once.
#define RF_EACH(entry, container)                                                                  \
    for (const rf_entry rf_each_##entry = {NULL, (container)},                                     \
                        *entry = rf_begin(rf_each_##entry.value),                                  \
                        *entry##_end = rf_end(rf_each_##entry.value);                              \
         (entry) != entry##_end; (entry)++)

const rf_value *rf_null(void);
const rf_value *rf_bool(bool boolean);
const rf_value *rf_number(rf_arena *arena, double number);
// Borrows the text, which must live as long as the value. NULL gives NULL.
const rf_value *rf_string(rf_arena *arena, const char *text);
rf_value *rf_list(rf_arena *arena);
rf_value *rf_object(rf_arena *arena);
// A shallow copy of a list or an object, which the caller may change. Any other value gives an
// empty object.
rf_value *rf_edit(rf_arena *arena, const rf_value *container);
// A copy that shares nothing with the original.
const rf_value *rf_copy(rf_arena *arena, const rf_value *value);

void rf_push(rf_arena *arena, rf_value *list, const rf_value *item); // NULL adds nothing
// Borrows the key. A NULL value removes it.
void rf_set(rf_arena *arena, rf_value *object, const char *key, const rf_value *value);
void rf_set_str(rf_arena *arena, rf_value *object, const char *key, const char *text);
// For large objects: add in any order, then sort once. Sorting returns a repeated key, or NULL.
void rf_add_unsorted(rf_arena *arena, rf_value *object, const char *key, const rf_value *value);
const char *rf_sort_keys(rf_value *object);
// A deep merge of two objects. Where both have a key, `top` wins, unless both values are objects,
// which are merged too.
rf_value *rf_merge(rf_arena *arena, const rf_value *base, const rf_value *top);

bool rf_is(const rf_value *value, rf_type type);
size_t rf_count(const rf_value *container);
const rf_entry *rf_begin(const rf_value *container);
const rf_entry *rf_end(const rf_value *container);
const rf_value *rf_item(const rf_value *list, size_t index);
const rf_value *rf_get(const rf_value *object, const char *key);
const char *rf_str(const rf_value *value);
const char *rf_get_str(const rf_value *object, const char *key);
double rf_num(const rf_value *value);
bool rf_true(const rf_value *value);
// Absent, null, false, 0, "", [] or {}.
bool rf_is_zero(const rf_value *value);
bool rf_has_str(const rf_value *list, const char *text);
// A total order, for sorting; 0 means equal.
int rf_compare(const rf_value *a, const rf_value *b);
int rf_by_value(const void *a, const void *b); // the same for two entries, as qsort wants
bool rf_equal(const rf_value *a, const rf_value *b);

// Paths are Crossplane's field paths: `a.b[0].c`, `labels[app.kubernetes.io/name]`.
bool rf_path_valid(const char *path);
typedef struct {
    const char *text, *key; // "[a.b]" and "a.b"
    bool is_index;
    const char *rest; // "" after the last
} rf_path_step;
rf_path_step rf_path_first(rf_arena *arena, const char *path); // of a valid path
const rf_value *rf_at(const rf_value *root, const char *path);
// As rf_at, but treats an object and a list that holds only that object as the same. Upstream's API
// versions differ in which of the two they use.
const rf_value *rf_at_loosely(const rf_value *root, const char *path);
// A copy of `root` with `leaf` at the path. `root` is unchanged. NULL for an invalid path.
const rf_value *rf_with(rf_arena *arena, const rf_value *root, const char *path,
                        const rf_value *leaf);

// Refuses bad UTF-8, NUL characters, repeated keys, trailing text and nesting past this depth.
#define RF_JSON_DEPTH 100
const rf_value *rf_json_parse(rf_arena *arena, rf_bytes text, rf_error *err);
// For JSON where the reason for a failure doesn't matter. Blank or bad text gives NULL.
const rf_value *rf_json_read(rf_arena *arena, const char *text);
// Canonical: sorted keys, no white space, shortest exact numbers. NULL prints as "".
const char *rf_json(rf_arena *arena, const rf_value *value);
// For output, with rf_visible's escapes: indented, or on one line.
const char *rf_json_pretty(rf_arena *arena, const rf_value *value);
const char *rf_json_line(rf_arena *arena, const rf_value *value);
// A string as it is; anything else as canonical JSON.
const char *rf_text_of(rf_arena *arena, const rf_value *value);

#endif
