// CEL's values, for this folder's files only. A value is never changed once it is built.
#ifndef ENGINE_CEL_VALUES_H
#define ENGINE_CEL_VALUES_H

#include "engine/cel/cel.h"

// Wide enough for int, uint, and a time or a quantity in billionths.
typedef __int128 cel_wide __attribute__((aligned(8)));

#define CEL_BILLION 1000000000

// The letters are those of the signatures in functions.h.
typedef enum {
    CEL_NULL = 'n',
    CEL_BOOL = 'b',
    CEL_INT = 'i',
    CEL_UINT = 'u',
    CEL_DOUBLE = 'd',
    CEL_STRING = 's',
    CEL_BYTES = 'y',
    CEL_LIST = 'l',
    CEL_MAP = 'm',
    CEL_OBJECT = 'j',
    CEL_OPTIONAL = 'o',
    CEL_TYPE = 'k',
    CEL_TIMESTAMP = 't',
    CEL_DURATION = 'e',
    CEL_QUANTITY = 'q',
    CEL_IP = 'p',
    CEL_CIDR = 'c',
    CEL_URL = 'r',
    CEL_VERSION = 'v',
    CEL_FORMAT = 'f',
    CEL_ANY = '*',    // a type that is known only at run time
    CEL_HIDDEN = '?', // a value that can't be read; if it is sealed, `text` identifies it
    CEL_ERROR = '!',
} cel_kind;

typedef struct cel_value cel_value;

typedef struct {
    const cel_value *key, *value; // a list has no keys
} cel_entry;

struct cel_value {
    cel_kind kind;
    cel_wide whole; // also a bool, a type's kind, and the length of a CIDR's prefix
    double real;
    int zone;           // a timestamp's offset from UTC in minutes, which only its text shows
    bool fractional;    // a quantity that Kubernetes doesn't hold as an integer, such as 1000m
    rf_bytes text;      // NUL-terminated; also an address's bytes
    cel_entry *entries; // an optional has one or none
    size_t count, capacity;
    const rf_value *schema; // of a list, a map or an object that came from a manifest
    bool sorted;            // the keys are text, in ascending order
};

typedef struct {
    rf_arena *arena;
    size_t steps;
} cel_run;

// Counts steps. False once there have been too many.
bool rf_cel_spend(cel_run *run, size_t steps);
const char *rf_cel_kind_name(cel_kind kind);
// The kind of the values that fit a schema.
cel_kind rf_cel_kind_of(const rf_value *schema);
// The name of the property that `self.NAME` stands for, as in `a__dash__b`.
const char *rf_cel_unescaped(rf_arena *arena, const char *name);

cel_value *rf_cel_new(cel_run *run, cel_kind kind);
const cel_value *rf_cel_bool(bool truth);
const cel_value *rf_cel_whole(cel_run *run, cel_kind kind, cel_wide whole); // or an overflow error
const cel_value *rf_cel_double(cel_run *run, double real);
const cel_value *rf_cel_text(cel_run *run, cel_kind kind, const char *data, size_t size); // copies
const cel_value *rf_cel_string(cel_run *run, const char *text);
const cel_value *rf_cel_optional(cel_run *run, const cel_value *value); // NULL gives none
const cel_value *rf_cel_error(cel_run *run, const char *cause);
void rf_cel_add(cel_run *run, cel_value *container, const cel_value *key, const cel_value *value);

bool rf_cel_is_fault(const cel_value *value); // an error, or hidden
// The result of an operation on a fault. It must not pass for the sealed value that it came from.
const cel_value *rf_cel_passed_on(cel_run *run, const cel_value *fault);
bool rf_cel_is(const cel_value *value, bool truth);
bool rf_cel_is_number(const cel_value *value);
// A bool, or a fault if the answer depends on one.
const cel_value *rf_cel_equal(cel_run *run, const cel_value *a, const cel_value *b);
const cel_value *rf_cel_contains(cel_run *run, const cel_value *list, const cel_value *item);
// Sets *order as strcmp would. False if the two have no order.
bool rf_cel_order(const cel_value *a, const cel_value *b, int *order);
const cel_value *rf_cel_lookup(cel_run *run, const cel_value *map, const cel_value *key); // or NULL
// Joins two truth values by && if `decisive` is false, and by || if it is true. The decisive value
// wins even over a fault.
const cel_value *rf_cel_either(cel_run *run, bool decisive, const cel_value *a, const cel_value *b);

#endif
