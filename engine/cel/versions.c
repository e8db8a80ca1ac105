// Kubernetes's functions of semantic versions. A version's entries are its three numbers, and then
// the identifiers of its pre-release. Each is a uint or a string.
#include "engine/cel/functions.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define IDENTIFIER DIGITS "-abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum { NUMBERS = 3 };

// False if there is no number, or it is too large. A leading zero needs `loose`.
static bool take_number(cel_run *run, const char **text, bool loose, cel_value *version) {
    size_t size = strspn(*text, DIGITS);
    errno = 0;
    cel_wide number = strtoull(*text, NULL, 10);
    bool valid = size && !errno && (loose || size == 1 || **text != '0');
    rf_cel_add(run, version, NULL, rf_cel_whole(run, CEL_UINT, number));
    *text += size;
    return valid;
}

// Reads a sign and the identifiers after it. `version` is NULL for those of a build.
static bool take_identifiers(cel_run *run, const char **text, cel_value *version) {
    do {
        size_t size = strspn(++*text, IDENTIFIER);
        const char *start = *text;
        *text += size;
        if (version && size > strspn(start, DIGITS))
            rf_cel_add(run, version, NULL, rf_cel_text(run, CEL_STRING, start, size));
        else if (version ? !take_number(run, &start, false, version) : !size)
            return false;
    } while (**text == '.');
    return true;
}

// If `loose`, the text may start with v, have leading zeros, and lack its last numbers.
static bool read_version(cel_run *run, const char *text, bool loose, cel_value *version) {
    text += loose && *text == 'v';
    for (int i = 0; i < NUMBERS; i++) {
        if (i && loose && !*text)
            text = ".0";
        if (i == NUMBERS - 1 && loose && *text == '.' && (text[1] == '-' || text[1] == '+'))
            text = rf_format(run->arena, ".0%s", text + 1);
        if ((i && *text++ != '.') || !take_number(run, &text, loose, version))
            return false;
    }
    return (*text != '-' || take_identifiers(run, &text, version)) &&
           (*text != '+' || take_identifiers(run, &text, NULL)) && !*text;
}

static const cel_value *parse(const cel_call *call) {
    cel_value *version = rf_cel_new(call->run, CEL_VERSION);
    rf_cel_spend(call->run, call->a->text.size / 10);
    bool valid = read_version(call->run, call->a->text.data, call->b && call->b->whole, version);
    if (call->variant == CEL_BOOL)
        return rf_cel_bool(valid);
    return valid ? version : rf_cel_error(call->run, "expected a version such as 1.2.3");
}

static int order_of(const cel_value *a, const cel_value *b) {
    for (size_t i = 0; i < a->count && i < b->count; i++) {
        const cel_value *own = a->entries[i].value, *other = b->entries[i].value;
        int order = 0;
        if (!rf_cel_order(own, other, &order))
            return own->kind == CEL_UINT ? -1 : 1;
        if (order)
            return order < 0 ? -1 : 1;
    }
    int longer = (a->count > b->count) - (a->count < b->count);
    return a->count == NUMBERS || b->count == NUMBERS ? -longer : longer; // a release comes last
}

// The variant is the order that gives true, or 0 for the order itself.
static const cel_value *compare(const cel_call *call) {
    int order = order_of(call->a, call->b);
    rf_cel_spend(call->run, call->a->count);
    return call->variant ? rf_cel_bool(order == call->variant)
                         : rf_cel_whole(call->run, CEL_INT, order);
}

static const cel_value *number(const cel_call *call) {
    return rf_cel_whole(call->run, CEL_INT, call->a->entries[call->variant].value->whole);
}

const cel_function rf_cel_version_functions[] = {
    {"semver", "s:v sb:v", parse, CEL_VERSION},
    {"isSemver", "s:b sb:b", parse, CEL_BOOL},
    {"isLessThan", ".vv:b", compare, -1},
    {"isGreaterThan", ".vv:b", compare, 1},
    {"compareTo", ".vv:i", compare, 0},
    {"major", ".v:i", number, 0},
    {"minor", ".v:i", number, 1},
    {"patch", ".v:i", number, 2},
    {0},
};
