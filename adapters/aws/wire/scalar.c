// Converts strings, numbers, booleans and times to and from their wire forms.
#include "adapters/aws/wire/scalar.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#define HTTP_DATE "%a, %d %b %Y %H:%M:%S GMT"
// The years 1000 to 9999, in milliseconds.
#define EARLIEST (-30610224000000.0)
#define LATEST 253402300799999.0

static const rf_value *as_number(rf_arena *arena, const rf_value *value) {
    const char *text = rf_str(value);
    if (rf_blank(text) || text[strspn(text, "0123456789+-.eE")])
        return rf_is(value, RF_NUMBER) ? value : NULL;
    char *end = NULL;
    double number = strtod(text, &end);
    return !*end && isfinite(number) ? rf_number(arena, number) : NULL;
}

static const rf_value *as_integer(rf_arena *arena, const rf_value *value) {
    const rf_value *number = as_number(arena, value);
    return rf_num(number) == trunc(rf_num(number)) && fabs(rf_num(number)) <= 0x1p63 ? number
                                                                                     : NULL;
}

static const rf_value *as_float(rf_arena *arena, const rf_value *value) {
    const char *text = rf_str(value);
    bool named = rf_eq(text, "NaN") || rf_eq(text, "Infinity") || rf_eq(text, "-Infinity");
    return named ? value : as_number(arena, value);
}

static const rf_value *as_boolean(const rf_value *value) {
    const char *text = rf_str(value);
    if (!text)
        return rf_is(value, RF_BOOL) ? value : NULL;
    bool yes = strcasecmp(text, "true") == 0;
    return yes || strcasecmp(text, "false") == 0 ? rf_bool(yes) : NULL;
}

static bool read_date(rf_arena *arena, const char *text, int64_t *time) {
    struct tm parts = {0};
    const char *rest = strptime(text, HTTP_DATE, &parts);
    if (rest && !*rest) {
        *time = (int64_t)timegm(&parts) * RF_SECOND;
        return true;
    }
    // A time without a zone is in UTC.
    return rf_time_parse(text, time) || rf_time_parse(rf_format(arena, "%sZ", text), time);
}

static const rf_value *as_time(rf_arena *arena, const rf_value *value) {
    const rf_value *seconds = as_number(arena, value);
    int64_t time = 0;
    if (!seconds && !(rf_str(value) && read_date(arena, rf_str(value), &time)))
        return NULL;
    double millis = seconds ? round(rf_num(seconds) * 1000) : (double)time;
    if (millis < EARLIEST || millis > LATEST)
        return NULL;
    time = (int64_t)millis;
    return rf_string(arena, rf_time_text(arena, time, time % RF_SECOND != 0));
}

static const rf_value *as_blob(rf_arena *arena, const rf_value *value) {
    RF_SCRATCH(scratch);
    rf_bytes bytes;
    if (!rf_str(value) || !rf_unbase64(&scratch, rf_str(value), &bytes))
        return NULL;
    return rf_string(arena, rf_base64(arena, bytes));
}

const rf_value *rf_wire_scalar(rf_arena *arena, rf_shape_type type, const rf_value *value) {
    switch (type) {
    case RF_SHAPE_STRING:
        if (rf_is(value, RF_NUMBER) || rf_is(value, RF_BOOL))
            return rf_string(arena, rf_json(arena, value));
        return rf_str(value) ? value : NULL;
    case RF_SHAPE_BOOLEAN:
        return as_boolean(value);
    case RF_SHAPE_INTEGER:
        return as_integer(arena, value);
    case RF_SHAPE_FLOAT:
        return as_float(arena, value);
    case RF_SHAPE_TIMESTAMP:
        return as_time(arena, value);
    case RF_SHAPE_BLOB:
        return as_blob(arena, value);
    default:
        return type == RF_SHAPE_DOCUMENT ? value : NULL;
    }
}

const char *rf_wire_scalar_text(rf_arena *arena, const rf_member *member, const rf_value *value,
                                rf_wire_time usual) {
    rf_wire_time format = member->time == RF_TIME_DEFAULT ? usual : member->time;
    int64_t time = 0;
    if (member->shape->type != RF_SHAPE_TIMESTAMP || format == RF_TIME_ISO8601 ||
        !rf_time_parse(rf_str(value), &time))
        return rf_text_of(arena, value);
    if (format == RF_TIME_UNIX)
        return rf_json(arena, rf_number(arena, (double)time / 1000));
    time_t seconds = (time_t)(time / RF_SECOND);
    struct tm parts = {0};
    char text[64] = "";
    (void)strftime(text, sizeof text, HTTP_DATE, gmtime_r(&seconds, &parts));
    return rf_strdup(arena, text);
}
