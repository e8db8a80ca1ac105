// CEL's conversions between types.
#include "engine/cel/functions.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const cel_value *cannot(const cel_call *call, cel_kind kind) {
    return rf_cel_error(call->run,
                        rf_format(call->run->arena, "this %s can't be converted to %s",
                                  rf_cel_kind_name(call->a->kind), rf_cel_kind_name(kind)));
}

static const cel_value *to_whole(const cel_call *call) {
    const cel_value *from = call->a;
    cel_kind kind = (cel_kind)call->variant;
    if (from->kind == CEL_DOUBLE)
        return (kind == CEL_INT ? from->real > -0x1p63 : from->real >= 0) && from->real < 0x1p64
                   ? rf_cel_whole(call->run, kind, (cel_wide)from->real)
                   : cannot(call, kind);
    if (from->kind == CEL_TIMESTAMP)
        return rf_cel_whole(call->run, kind,
                            from->whole / CEL_BILLION - (from->whole % CEL_BILLION < 0));
    if (from->kind != CEL_STRING)
        return rf_cel_whole(call->run, kind, from->whole);
    const char *text = from->text.data;
    const char *digits = text + (kind == CEL_INT && (*text == '-' || *text == '+'));
    char *end = NULL;
    errno = 0;
    cel_wide whole = strtoull(digits, &end, 10);
    if (errno || !isdigit((unsigned char)*digits) || end != text + from->text.size)
        return cannot(call, kind);
    return rf_cel_whole(call->run, kind, *text == '-' ? -whole : whole);
}

static const cel_value *to_double(const cel_call *call) {
    const cel_value *from = call->a;
    if (from->kind != CEL_STRING)
        return rf_cel_double(call->run, (double)from->whole);
    // Go allows an underscore between digits, and wants an exponent after hexadecimal digits.
    rf_buf plain = {.arena = call->run->arena};
    for (const char *c = from->text.data; c < from->text.data + from->text.size; c++)
        if (*c != '_' || !plain.size || !isdigit((unsigned char)c[-1]) ||
            !isdigit((unsigned char)c[1]))
            rf_buf_char(&plain, *c);
    const char *text = rf_buf_text(&plain);
    char *end = NULL;
    errno = 0;
    double real = strtod(text, &end);
    bool whole_text =
        end == text + plain.size && plain.size && (!strpbrk(text, "xX") || strpbrk(text, "pP"));
    return whole_text && !isspace((unsigned char)*text) && !(errno && isinf(real))
               ? rf_cel_double(call->run, real)
               : cannot(call, CEL_DOUBLE);
}

static const cel_value *to_bool(const cel_call *call) {
    static const char *const words[] = {"0",     "1",    "f",     "t",    "F",     "T",
                                        "false", "true", "False", "True", "FALSE", "TRUE"};
    for (size_t i = 0; i < RF_COUNT(words); i++)
        if (rf_eq(words[i], call->a->text.data))
            return rf_cel_bool(i % 2);
    return cannot(call, CEL_BOOL);
}

// As Go's %g prints it: the fewest digits that are exact, with an exponent from a million on.
static const char *double_text(rf_arena *arena, double real) {
    if (!isfinite(real))
        return isnan(real) ? "NaN" : real > 0 ? "+Inf" : "-Inf";
    int decimals = 0;
    const char *text = rf_format(arena, "%.0e", real);
    while (strtod(text, NULL) != real)
        text = rf_format(arena, "%.*e", ++decimals, real);
    int exponent = (int)strtol(strchr(text, 'e') + 1, NULL, 10);
    if (exponent < -4 || exponent >= 6)
        return text;
    return rf_format(arena, "%.*f", decimals > exponent ? decimals - exponent : 0, real);
}

const cel_value *rf_cel_to_string(cel_run *run, const cel_value *value) {
    rf_arena *arena = run->arena;
    switch (value->kind) {
    case CEL_BOOL:
        return rf_cel_string(run, value->whole ? "true" : "false");
    case CEL_INT:
        return rf_cel_string(run, rf_format(arena, "%" PRId64, (int64_t)value->whole));
    case CEL_UINT:
        return rf_cel_string(run, rf_format(arena, "%" PRIu64, (uint64_t)value->whole));
    case CEL_DOUBLE:
        rf_cel_spend(run, 10);
        return rf_cel_string(run, double_text(arena, value->real));
    case CEL_STRING:
        return value;
    case CEL_BYTES:
        return rf_is_utf8(value->text)
                   ? rf_cel_text(run, CEL_STRING, value->text.data, value->text.size)
                   : rf_cel_error(run, "these bytes are not UTF-8");
    case CEL_TIMESTAMP:
    case CEL_DURATION:
        return rf_cel_string(run, rf_cel_time_text(arena, value));
    case CEL_IP:
    case CEL_CIDR:
        return rf_cel_string(run, rf_cel_address_text(arena, value));
    default:
        return rf_cel_is_fault(value) ? rf_cel_passed_on(run, value)
                                      : rf_cel_error(run, "this value has no form as a string");
    }
}

static const cel_value *to_string(const cel_call *call) {
    return rf_cel_to_string(call->run, call->a);
}

static const cel_value *to_bytes(const cel_call *call) {
    return rf_cel_text(call->run, CEL_BYTES, call->a->text.data, call->a->text.size);
}

static const cel_value *to_type(const cel_call *call) {
    return rf_cel_whole(call->run, CEL_TYPE, call->a->kind);
}

static const cel_value *to_time(const cel_call *call) {
    if (call->a->kind == CEL_INT)
        return rf_cel_whole(call->run, CEL_TIMESTAMP, call->a->whole * CEL_BILLION);
    return call->variant == CEL_TIMESTAMP ? rf_cel_parse_timestamp(call->run, call->a->text.data)
                                          : rf_cel_parse_duration(call->run, call->a->text.data);
}

static const cel_value *unchanged(const cel_call *call) {
    return call->a;
}

const cel_function rf_cel_conversions[] = {
    {"int", "i:i u:i d:i s:i t:i e:i", to_whole, CEL_INT},
    {"uint", "i:u u:u d:u s:u", to_whole, CEL_UINT},
    {"double", "i:d u:d s:d", to_double, 0},
    {"double", "d:d", unchanged, 0},
    {"bool", "s:b", to_bool, 0},
    {"bool", "b:b", unchanged, 0},
    {"string", "s:s b:s i:s u:s d:s y:s t:s e:s p:s c:s", to_string, 0},
    {"bytes", "s:y y:y", to_bytes, 0},
    {"timestamp", "s:t i:t", to_time, CEL_TIMESTAMP},
    {"timestamp", "t:t", unchanged, 0},
    {"duration", "s:e", to_time, CEL_DURATION},
    {"duration", "e:e", unchanged, 0},
    {"type", "*:k", to_type, 0},
    {"dyn", "*:*", unchanged, 0},
    {0},
};
