// CEL's functions and operators, for this folder's files only.
#ifndef ENGINE_CEL_FUNCTIONS_H
#define ENGINE_CEL_FUNCTIONS_H

#include "engine/cel/values.h"

enum { CEL_MOST_ARGUMENTS = 4 };

// The arguments fit one of the function's signatures, and none is a fault. A method's receiver is
// the first, and those that weren't given are NULL.
typedef struct {
    cel_run *run;
    int variant;
    const cel_value *a, *b, *c, *d;
    const char *name; // of the function
} cel_call;

// `signatures` are separated by spaces. One is ARGUMENTS:RESULT, after a dot if it is a method's.
// A type is a cel_kind's letter, followed by its item's type for a list or an optional, and by its
// key's and its value's for a map. A and B stand for any type, the same each time. For example,
// ".lss:s" is a method of a list of strings that takes a string and gives a string.
typedef struct {
    const char *name, *signatures;
    const cel_value *(*apply)(const cel_call *call);
    int variant; // tells apart the functions that share `apply`
} cel_function;

// The functions of one name.
typedef struct {
    const cel_function *functions[4];
    size_t count;
} cel_overloads;

// Each ends with an entry that has no name.
extern const cel_function rf_cel_operators[], rf_cel_conversions[], rf_cel_string_functions[],
    rf_cel_list_functions[], rf_cel_unit_functions[], rf_cel_network_functions[],
    rf_cel_template_functions[], rf_cel_name_functions[], rf_cel_version_functions[];

cel_overloads rf_cel_overloads(const char *name);
// Calls the overload that fits the arguments' kinds.
const cel_value *rf_cel_call(cel_run *run, const cel_overloads *overloads, bool method,
                             const cel_value *const arguments[CEL_MOST_ARGUMENTS]);
const char *rf_cel_next_signature(const char *signature); // NULL after the last

// What string() gives, or an error.
const cel_value *rf_cel_to_string(cel_run *run, const cel_value *value);
const cel_value *rf_cel_parse_timestamp(cel_run *run, const char *text);
const cel_value *rf_cel_parse_duration(cel_run *run, const char *text);
// For `format: duration`, which also takes such text as "2 days".
const cel_value *rf_cel_parse_loose_duration(cel_run *run, const char *text);
// The timestamp, to be shown with this offset from UTC in minutes. Passes an error on.
const cel_value *rf_cel_in_zone(cel_run *run, const cel_value *time, int zone);
// Reads UTC, or an offset such as -05:30. Other time zones would need a database.
bool rf_cel_read_zone(const char *text, int *minutes);
const char *rf_cel_time_text(rf_arena *arena, const cel_value *time_or_duration);
const char *rf_cel_address_text(rf_arena *arena, const cel_value *ip_or_cidr);
// Whether format() knows every clause of the template.
bool rf_cel_can_format(const char *template);

#endif
