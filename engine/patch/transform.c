// Runs a patch's transforms. Those of type `string` are in transform_string.c.
#include "engine/patch/transform.h"

#include "engine/base/node.h"
#include "engine/patch/derived.h"
#include "engine/patch/forgery.h"
#include "refold/pattern.h"
#include "refold/secret.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_QUOTE = 60 };

const rf_value *rf_no_value(rf_error *err, const char *format, ...) {
    va_list args;
    va_start(args, format);
    (void)vsnprintf(err->text, sizeof err->text, format, args);
    va_end(args);
    err->code = RF_BAD_INPUT;
    return NULL;
}

bool rf_takes_correction(rf_patching *p) {
    p->corrected = true;
    return !p->as_in_0_1;
}

static const char *quoted(const rf_patching *p, const rf_value *value) {
    return p->discreet ? "(the patch's value)"
                       : rf_one_line(p->arena, rf_json(p->arena, value), LONGEST_QUOTE);
}

static const rf_value *mapped(const rf_patching *p, const rf_value *map, const rf_value *input) {
    const rf_value *value = rf_get(map, rf_text_of(p->arena, input));
    return value ? value : rf_no_value(p->err, "the map has no key %s", quoted(p, input));
}

static const rf_value *or_null(const rf_value *value) {
    return value ? value : rf_null();
}

static const rf_value *matched(rf_arena *arena, const rf_value *settings, const rf_value *input,
                               rf_error *err) {
    const char *text = rf_text_of(arena, input);
    RF_EACH(each, rf_get(settings, "patterns")) {
        bool matches = rf_eq(rf_get_str(each->value, "literal"), text);
        if (rf_eq(rf_get_str(each->value, "type"), "regexp")) {
            const rf_value *groups =
                rf_pattern_groups(arena, rf_get_str(each->value, "regexp"), text, err);
            if (!groups)
                return NULL;
            matches = rf_count(groups) > 0;
        }
        if (matches)
            return or_null(rf_get(each->value, "result"));
    }
    return rf_eq(rf_get_str(settings, "fallbackTo"), "Input")
               ? input
               : or_null(rf_get(settings, "fallbackValue"));
}

static const rf_value *finite_number(rf_arena *arena, double number, rf_error *err) {
    return isfinite(number) ? rf_number(arena, number)
                            : rf_no_value(err, "the result is too large");
}

// A double can't hold every integer from 2^53 on, so such an integer is kept as a string of digits.
static const rf_value *exact_integer(rf_patching *p, long long integer) {
    return fabs((double)integer) >= 0x1p53 && rf_takes_correction(p)
               ? rf_string(p->arena, rf_format(p->arena, "%lld", integer))
               : rf_number(p->arena, (double)integer);
}

static bool is_int64(double number) {
    return number == trunc(number) && fabs(number) < 0x1p63;
}

static const rf_value *multiplied(rf_patching *p, double number, double factor) {
    long long product = 0;
    if (is_int64(number) && is_int64(factor) &&
        !__builtin_mul_overflow((long long)number, (long long)factor, &product))
        return exact_integer(p, product);
    return finite_number(p->arena, number * factor, p->err);
}

static const rf_value *computed(rf_patching *p, const rf_value *settings, const rf_value *input) {
    const char *type = rf_get_str(settings, "type");
    double number = rf_num(input);
    if (!rf_is(input, RF_NUMBER))
        return rf_no_value(p->err, "%s is not a number, or not one below 2^53; convert it first",
                           quoted(p, input));
    if (!rf_starts(type, "Clamp"))
        return multiplied(p, number, rf_num(rf_get(settings, "multiply")));
    bool least = rf_eq(type, "ClampMin");
    const rf_value *bound = rf_get(settings, least ? "clampMin" : "clampMax");
    bool beyond = least ? number < rf_num(bound) : number > rf_num(bound);
    // Crossplane compares only the whole part.
    bool by_a_fraction = beyond && trunc(number) == rf_num(bound);
    return !beyond || (by_a_fraction && rf_takes_correction(p)) ? input : bound;
}

// Kubernetes' notation: 500m, 2Gi.
static bool quantity_of(rf_arena *arena, const char *text, double *number) {
    static const struct {
        const char *suffix;
        double times, over;
    } units[] = {{"", 1, 1},        {"n", 1, 1e9},     {"u", 1, 1e6},     {"m", 1, 1e3},
                 {"k", 1e3, 1},     {"M", 1e6, 1},     {"G", 1e9, 1},     {"T", 1e12, 1},
                 {"P", 1e15, 1},    {"E", 1e18, 1},    {"Ki", 0x1p10, 1}, {"Mi", 0x1p20, 1},
                 {"Gi", 0x1p30, 1}, {"Ti", 0x1p40, 1}, {"Pi", 0x1p50, 1}, {"Ei", 0x1p60, 1}};
    for (size_t i = 0; i < RF_COUNT(units); i++) {
        if (rf_ends(text, units[i].suffix) &&
            rf_decimal(rf_strndup(arena, text, strlen(text) - strlen(units[i].suffix)), number)) {
            *number = *number * units[i].times / units[i].over;
            return true;
        }
    }
    return false;
}

static const rf_value *as_number(rf_arena *arena, const rf_value *input, const char *format,
                                 bool whole) {
    double number = rf_is(input, RF_BOOL) ? rf_true(input) : rf_num(input);
    const char *text = rf_str(input);
    bool read = !text                       ? rf_is(input, RF_NUMBER) || rf_is(input, RF_BOOL)
                : rf_eq(format, "quantity") ? quantity_of(arena, text, &number)
                                            : rf_decimal(text, &number);
    if (!read || !isfinite(number) || (text && whole && number != trunc(number)))
        return NULL;
    return rf_number(arena, whole ? trunc(number) : number);
}

static const rf_value *as_integer(rf_patching *p, const rf_value *input, const char *format) {
    const char *text = rf_str(input);
    const char *digits = text ? text + (*text == '-' || *text == '+') : "";
    if (!*digits || digits[strspn(digits, "0123456789")])
        return as_number(p->arena, input, format, true);
    errno = 0;
    long long integer = strtoll(text, NULL, 10);
    return errno ? NULL : exact_integer(p, integer);
}

// The value as text. A number is written in full, never with an exponent.
static const char *as_text(rf_patching *p, const rf_value *input) {
    const char *text = rf_text_of(p->arena, input);
    const char *exponent = rf_is(input, RF_NUMBER) ? strchr(text, 'e') : NULL;
    if (!exponent || !rf_takes_correction(p))
        return text;
    const char *point = strchr(text, '.');
    long decimals = (point ? exponent - point - 1 : 0) - strtol(exponent + 1, NULL, 10);
    return rf_format(p->arena, "%.*f", decimals > 0 ? (int)decimals : 0, rf_num(input));
}

static const rf_value *as_boolean(rf_arena *arena, const rf_value *input) {
    static const char *const words[] = {"true", "false", "t", "f", "1", "0"};
    const char *text = rf_lower(arena, rf_text_of(arena, input));
    for (size_t i = 0; i < RF_COUNT(words); i++)
        if (rf_eq(text, words[i]))
            return rf_bool(i % 2 == 0);
    return rf_is(input, RF_NUMBER) ? rf_bool(false) : NULL;
}

static const rf_value *converted(rf_patching *p, const rf_value *settings, const rf_value *input) {
    rf_arena *arena = p->arena;
    const char *type = rf_get_str(settings, "toType"), *format = rf_get_str(settings, "format");
    const rf_value *value;
    if (rf_eq(type, "string")) {
        value = rf_string(arena, as_text(p, input));
    } else if (rf_eq(type, "bool")) {
        value = as_boolean(arena, input);
    } else if (rf_eq(type, "object") || rf_eq(type, "array")) {
        value = rf_str(input) ? rf_json_read(arena, rf_str(input)) : input;
        value = rf_is(value, rf_eq(type, "array") ? RF_LIST : RF_OBJECT) ? value : NULL;
    } else {
        value = rf_eq(type, "float64") ? as_number(arena, input, format, false)
                                       : as_integer(p, input, format);
    }
    return value ? value : rf_no_value(p->err, "%s can't become %s", quoted(p, input), type);
}

// The result, unless decoding or joining has given it a token that came from neither source.
static const rf_value *unless_forged(rf_patching *p, const rf_value *result, const rf_value *input,
                                     const rf_value *settings) {
    RF_SCRATCH(scratch);
    const char *json = result ? rf_json(&scratch, result) : NULL;
    if (!rf_has_sealed(json))
        return result;
    const char *known = rf_format(&scratch, "%s %s", rf_json(&scratch, input),
                                  rf_json(&scratch, or_null(settings)));
    return rf_has_token_beyond(json, known)
               ? rf_no_value(p->err, "the result would look like a sealed secret; give the "
                                     "secret itself")
               : result;
}

const rf_value *rf_transform_format(rf_patching *p, const rf_value *settings,
                                    const rf_value *values) {
    const rf_value *text = rf_go_format(p->arena, rf_get_str(settings, "fmt"), values, p->err);
    return !text && p->derives && rf_holds_sealed(values)
               ? rf_derive(p->arena, settings, values)
               : unless_forged(p, text, values, settings);
}

static const rf_value *of_secret(rf_patching *p, const rf_value *transform, const rf_value *input) {
    const char *type = rf_get_str(transform, "type");
    rf_value *inputs = rf_list(p->arena);
    rf_push(p->arena, inputs, input);
    if (rf_eq(type, "convert") && rf_str(input) &&
        rf_eq(rf_str(rf_at(transform, "convert.toType")), "string"))
        return input;
    if (p->derives && rf_eq(type, "string"))
        return rf_derive(p->arena, rf_get(transform, "string"), inputs);
    return rf_no_value(p->err, "the value is a secret, which only %s can take",
                       p->derives ? "string transforms" : "Format and Join");
}

const rf_value *rf_transform(rf_patching *p, const rf_value *transform, const rf_value *input) {
    const char *type = rf_get_str(transform, "type");
    const rf_value *settings = rf_get(transform, type);
    const char *how = rf_get_str(settings, "type");
    bool embeds =
        rf_eq(type, "string") && (rf_blank(how) || rf_eq(how, "Format") || rf_eq(how, "Join"));
    if (!embeds && rf_str(input) && strstr(rf_str(input), RF_UNKNOWN_VALUE))
        return input;
    if (!embeds && rf_holds_sealed(input))
        return of_secret(p, transform, input);
    if (embeds && !rf_eq(how, "Join")) // a Format checks itself, since it may derive a token
        return rf_transform_string(p, settings, input);
    const rf_value *result = rf_eq(type, "map")      ? mapped(p, settings, input)
                             : rf_eq(type, "match")  ? matched(p->arena, settings, input, p->err)
                             : rf_eq(type, "math")   ? computed(p, settings, input)
                             : rf_eq(type, "string") ? rf_transform_string(p, settings, input)
                                                     : converted(p, settings, input);
    return unless_forged(p, result, input, settings);
}
