// Timestamps, durations and Kubernetes's quantities. Each is a whole number of billionths.
#include "engine/cel/functions.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// Up to these sizes, no product or sum below can overflow.
enum { MOST_DIGITS = 20, MOST_EXPONENT = 36 };
enum { YEAR, MONTH, DATE, DAY_OF_MONTH, DAY_OF_WEEK, DAY_OF_YEAR, HOURS, MINUTES, SECONDS, MILLIS };
enum { IS_INTEGER, AS_INTEGER, AS_FLOAT, SIGN };

typedef struct {
    const char *name;
    int64_t size;
} unit;

// digits / 10^decimals
typedef struct {
    cel_wide digits;
    int decimals;
} decimal;

static cel_wide power_of_ten(int exponent) {
    cel_wide power = 1;
    while (exponent-- > 0)
        power *= 10;
    return power;
}

// False if there is no number, or it is too large. Drops the decimals that don't fit.
static bool take_decimal(const char **text, decimal *out) {
    bool seen = false, fraction = false;
    *out = (decimal){0};
    for (; isdigit((unsigned char)**text) || (**text == '.' && !fraction); ++*text) {
        bool full = out->digits >= power_of_ten(MOST_DIGITS - 1) || out->decimals == MOST_DIGITS;
        fraction |= **text == '.';
        if (full && !fraction)
            return false;
        if (full || **text == '.')
            continue;
        seen = true;
        out->digits = out->digits * 10 + (**text - '0');
        out->decimals += fraction;
    }
    return seen;
}

static int take_sign(const char **text) {
    int sign = **text == '-' ? -1 : 1;
    *text += **text == '-' || **text == '+';
    return sign;
}

// 0 if the text starts with none of the units, which end with one that has no name.
static int64_t take_unit(const char **text, const unit *units) {
    while (units->name && !rf_starts(*text, units->name))
        units++;
    *text += rf_bytes_of(units->name).size;
    return units->size;
}

const cel_value *rf_cel_parse_duration(cel_run *run, const char *text) {
    static const unit units[] = {{"ns", 1},
                                 {"us", 1000},
                                 {"\u00B5s", 1000},
                                 {"\u03BCs", 1000},
                                 {"ms", 1000000},
                                 {"s", CEL_BILLION},
                                 {"m", INT64_C(60) * CEL_BILLION},
                                 {"h", INT64_C(3600) * CEL_BILLION},
                                 {0}};
    int sign = take_sign(&text);
    cel_wide total = 0;
    for (bool more = !rf_eq(text, "0"); more; more = *text && total <= UINT64_MAX) {
        decimal number;
        int64_t size = take_decimal(&text, &number) ? take_unit(&text, units) : 0;
        if (!size)
            return rf_cel_error(run, "expected a duration such as 1h30m");
        total += number.digits * size / power_of_ten(number.decimals);
    }
    return rf_cel_whole(run, CEL_DURATION, sign * total);
}

const cel_value *rf_cel_parse_loose_duration(cel_run *run, const char *text) {
    static const unit units[] = {{"n", 1},
                                 {"us", 1000},
                                 {"\u00B5s", 1000},
                                 {"micro", 1000},
                                 {"ms", 1000000},
                                 {"milli", 1000000},
                                 {"s", CEL_BILLION},
                                 {"m", INT64_C(60) * CEL_BILLION},
                                 {"h", INT64_C(3600) * CEL_BILLION},
                                 {"d", INT64_C(86400) * CEL_BILLION},
                                 {"w", INT64_C(604800) * CEL_BILLION},
                                 {0}};
    const cel_value *strict = rf_cel_parse_duration(run, text);
    cel_wide total = 0;
    if (!rf_cel_is_fault(strict))
        return strict;
    for (text = rf_lower(run->arena, text);
         total <= INT64_MAX && (text = strpbrk(text, "0123456789"));) {
        char *end = NULL;
        cel_wide number = strtoull(text, &end, 10);
        text = end + strspn(end, " \t");
        total += number * take_unit(&text, units);
    }
    return rf_cel_whole(run, CEL_DURATION, total);
}

bool rf_cel_read_zone(const char *text, int *minutes) {
    *minutes = 0;
    if (!text || rf_eq(text, "UTC"))
        return text != NULL;
    int sign = take_sign(&text);
    if (strlen(text) != 5 || strspn(text, "0123456789") != 2 || text[2] != ':' ||
        strspn(text + 3, "0123456789") != 2)
        return false;
    *minutes = sign * (int)(strtol(text, NULL, 10) * 60 + strtol(text + 3, NULL, 10));
    return true;
}

const cel_value *rf_cel_in_zone(cel_run *run, const cel_value *time, int zone) {
    if (time->kind != CEL_TIMESTAMP)
        return time;
    cel_value *copy = rf_memdup(run->arena, time, sizeof *time);
    copy->zone = zone;
    return copy;
}

const cel_value *rf_cel_parse_timestamp(cel_run *run, const char *text) {
    int64_t millis = 0;
    if (!rf_time_parse(text, &millis) || strpbrk(text, " tz") || strstr(text, ":60"))
        return rf_cel_error(run, "expected a timestamp such as 2024-01-02T03:04:05Z");
    const char *fraction = strchr(text, '.');
    decimal part = {0};
    cel_wide nanos = fraction && take_decimal(&fraction, &part)
                         ? part.digits * CEL_BILLION / power_of_ten(part.decimals)
                         : 0;
    int zone = 0;
    rf_cel_read_zone(strpbrk(text + strcspn(text, "T"), "+-"), &zone);
    return rf_cel_in_zone(
        run, rf_cel_whole(run, CEL_TIMESTAMP, (cel_wide)millis * 1000000 + nanos % 1000000), zone);
}

static int nanos_of(cel_wide time) {
    return (int)((time % CEL_BILLION + CEL_BILLION) % CEL_BILLION);
}

static struct tm calendar_of(cel_wide time, int zone) {
    struct tm parts = {0};
    time += (cel_wide)zone * 60 * CEL_BILLION;
    gmtime_r(&(time_t){(time_t)((time - nanos_of(time)) / CEL_BILLION)}, &parts);
    return parts;
}

static const char *fraction_text(rf_arena *arena, int nanos) {
    char *text = rf_format(arena, ".%09d", nanos);
    for (size_t end = strlen(text); end && strchr("0.", text[end - 1]); end--)
        text[end - 1] = '\0';
    return text;
}

// Kubernetes shows the seconds as a double, so a long duration loses its last digits.
static const char *duration_text(rf_arena *arena, int64_t nanos) {
    int64_t whole = nanos / CEL_BILLION;
    double seconds = (double)whole + (double)(nanos % CEL_BILLION) / CEL_BILLION;
    const char *text = rf_format(arena, "%.0fs", seconds);
    for (int decimals = 1; strtod(text, NULL) != seconds; decimals++)
        text = rf_format(arena, "%.*fs", decimals, seconds);
    return text;
}

const char *rf_cel_time_text(rf_arena *arena, const cel_value *time_or_duration) {
    cel_wide whole = time_or_duration->whole;
    int zone = time_or_duration->zone;
    if (time_or_duration->kind == CEL_DURATION)
        return duration_text(arena, (int64_t)whole);
    struct tm at = calendar_of(whole, zone);
    const char *offset =
        rf_format(arena, "%c%02d:%02d", zone < 0 ? '-' : '+', abs(zone) / 60, abs(zone) % 60);
    return rf_format(arena, "%04d-%02d-%02dT%02d:%02d:%02d%s%s", at.tm_year + 1900, at.tm_mon + 1,
                     at.tm_mday, at.tm_hour, at.tm_min, at.tm_sec,
                     fraction_text(arena, nanos_of(whole)), zone ? offset : "Z");
}

static const cel_value *time_part(const cel_call *call) {
    static const int64_t millis[] = {
        [HOURS] = RF_HOUR, [MINUTES] = RF_MINUTE, [SECONDS] = RF_SECOND, [MILLIS] = 1};
    cel_wide whole = call->a->whole;
    if (call->a->kind == CEL_DURATION)
        return rf_cel_whole(call->run, CEL_INT, whole / 1000000 / millis[call->variant]);
    int zone = 0; // the type check has refused one that can't be read
    rf_cel_read_zone(call->b ? call->b->text.data : NULL, &zone);
    struct tm at = calendar_of(whole, zone);
    int parts[] = {
        at.tm_year + 1900, at.tm_mon,  at.tm_mday, at.tm_mday - 1, at.tm_wday,
        at.tm_yday,        at.tm_hour, at.tm_min,  at.tm_sec,      nanos_of(whole) / 1000000};
    return rf_cel_whole(call->run, CEL_INT, parts[call->variant]);
}

// Reads all of a quantity's suffix as *factor * 10^*exponent.
static bool read_suffix(const char *text, int64_t *factor, int *exponent) {
    static const char binary[] = "KMGTPE", metric[] = "num kMGTPE";
    const char *power = *text ? strchr(binary, *text) : NULL;
    const char *prefix = *text && *text != ' ' && !text[1] ? strchr(metric, *text) : NULL;
    *factor = power && rf_eq(text + 1, "i") ? INT64_C(1) << (10 * (power - binary + 1)) : 1;
    *exponent = prefix ? 3 * (int)(prefix - metric) - 9 : 0;
    if (!*text || *factor > 1 || prefix)
        return true;
    if (tolower((unsigned char)*text) != 'e' || isspace((unsigned char)text[1]))
        return false;
    char *end = NULL;
    long given = strtol(text + 1, &end, 10);
    *exponent = (int)given;
    return text[1] && !*end && given >= -MOST_EXPONENT && given <= MOST_EXPONENT;
}

// Whether Kubernetes would hold the quantity with decimals, or as a number of any size.
static bool is_fractional(decimal number, int64_t factor, int exponent) {
    if (factor == 1)
        return number.decimals > exponent || number.digits >= power_of_ten(18);
    int powers = __builtin_ctzll((uint64_t)factor) / 10;
    return number.decimals || number.digits >= power_of_ten(14 - 3 * powers);
}

// Kubernetes rounds a quantity away from zero, to billionths. It reads missing digits as 0, and
// caps a quantity that has a binary suffix.
static bool parse_quantity(const char *text, cel_value *out) {
    bool is_empty = !*text;
    int sign = take_sign(&text), exponent = 0;
    int64_t factor = 1;
    decimal number;
    __int128 amount = 0;
    if ((!take_decimal(&text, &number) && (is_empty || number.digits)) ||
        !read_suffix(text, &factor, &exponent) ||
        __builtin_mul_overflow(number.digits, factor, &amount))
        return false;
    out->fractional = is_fractional(number, factor, exponent);
    for (exponent += 9 - number.decimals; exponent < 0; exponent++)
        amount = (amount + 9) / 10;
    for (; exponent > 0 && amount < power_of_ten(MOST_EXPONENT - 1); exponent--)
        amount *= 10;
    cel_wide most = (cel_wide)INT64_MAX * CEL_BILLION;
    out->whole = sign * (factor > 1 && amount > most ? most : amount);
    return !exponent;
}

static const cel_value *quantity(const cel_call *call) {
    cel_value *value = rf_cel_new(call->run, CEL_QUANTITY);
    bool valid = parse_quantity(call->a->text.data, value);
    if (call->variant)
        return rf_cel_bool(valid);
    return valid ? value : rf_cel_error(call->run, "expected a quantity such as 500m or 2Gi");
}

static const cel_value *add_quantity(const cel_call *call) {
    cel_wide other = call->b->whole * (call->b->kind == CEL_INT ? CEL_BILLION : 1);
    cel_wide total = call->a->whole + call->variant * other, most = power_of_ten(MOST_EXPONENT);
    cel_value *sum = rf_cel_new(call->run, CEL_QUANTITY);
    sum->whole = total;
    sum->fractional =
        (call->a->fractional && (call->a->whole || !other)) || (call->b->fractional && other);
    return total > -most && total < most ? sum : rf_cel_error(call->run, "quantity overflow");
}

static const cel_value *read_quantity(const cel_call *call) {
    cel_wide billionths = call->a->whole;
    if (call->variant == AS_FLOAT)
        return rf_cel_double(call->run, (double)billionths / CEL_BILLION);
    if (call->variant == SIGN)
        return rf_cel_whole(call->run, CEL_INT, (billionths > 0) - (billionths < 0));
    const cel_value *whole = call->a->fractional
                                 ? rf_cel_error(call->run, "the quantity is not a whole number")
                                 : rf_cel_whole(call->run, CEL_INT, billionths / CEL_BILLION);
    return call->variant == AS_INTEGER ? whole : rf_cel_bool(whole->kind == CEL_INT);
}

const cel_function rf_cel_unit_functions[] = {
    {"getFullYear", ".t:i .ts:i", time_part, YEAR},
    {"getMonth", ".t:i .ts:i", time_part, MONTH},
    {"getDate", ".t:i .ts:i", time_part, DATE},
    {"getDayOfMonth", ".t:i .ts:i", time_part, DAY_OF_MONTH},
    {"getDayOfWeek", ".t:i .ts:i", time_part, DAY_OF_WEEK},
    {"getDayOfYear", ".t:i .ts:i", time_part, DAY_OF_YEAR},
    {"getHours", ".t:i .e:i .ts:i", time_part, HOURS},
    {"getMinutes", ".t:i .e:i .ts:i", time_part, MINUTES},
    {"getSeconds", ".t:i .e:i .ts:i", time_part, SECONDS},
    {"getMilliseconds", ".t:i .e:i .ts:i", time_part, MILLIS},
    {"quantity", "s:q", quantity, false},
    {"isQuantity", "s:b", quantity, true},
    {"add", ".qq:q .qi:q", add_quantity, 1},
    {"sub", ".qq:q .qi:q", add_quantity, -1},
    {"isInteger", ".q:b", read_quantity, IS_INTEGER},
    {"asInteger", ".q:i", read_quantity, AS_INTEGER},
    {"asApproximateFloat", ".q:d", read_quantity, AS_FLOAT},
    {"sign", "q:i .q:i", read_quantity, SIGN},
    {0},
};
