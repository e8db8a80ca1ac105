// Times and durations as text. Nothing here reads a clock.
#include "refold/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

char *rf_time_text(rf_arena *arena, int64_t time, bool with_millis) {
    int millis = (int)((time % 1000 + 1000) % 1000);
    time_t seconds = (time_t)(time / 1000 - (time % 1000 < 0));
    struct tm parts = {0};
    char text[64] = "";
    gmtime_r(&seconds, &parts);
    (void)strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", &parts);
    return with_millis ? rf_format(arena, "%s.%03dZ", text, millis) : rf_format(arena, "%sZ", text);
}

// strptime accepts the 31st of any month. timegm moves such a date into the next month, which
// reveals that the day doesn't exist.
static bool day_exists(struct tm date) {
    int day = date.tm_mday;
    (void)timegm(&date);
    return date.tm_mday == day;
}

bool rf_time_parse(const char *rfc3339, int64_t *time) {
    struct tm parts = {0};
    if (!rfc3339 || strspn(rfc3339, "0123456789") != 4)
        return false;
    const char *rest = strptime(rfc3339, "%Y-%m-%d", &parts);
    if (!rest || !*rest || !strchr("Tt ", *rest) || !day_exists(parts))
        return false;
    rest = strptime(rest + 1, "%H:%M:%S", &parts);
    if (!rest)
        return false;
    int64_t millis = 0;
    if (*rest == '.' && isdigit((unsigned char)rest[1]))
        for (int64_t scale = 100; isdigit((unsigned char)*++rest); scale /= 10)
            millis += (*rest - '0') * scale;
    rest = *rest == 'z' ? rest + 1 : strptime(rest, "%z", &parts);
    if (!rest || *rest)
        return false;
    int64_t zone = parts.tm_gmtoff;
    *time = ((int64_t)timegm(&parts) - zone) * 1000 + millis;
    return true;
}

static int64_t take_unit(const char **text) {
    static const struct {
        const char *name;
        int64_t millis;
    } units[] = {
        {"ms", 1}, {"s", RF_SECOND}, {"m", RF_MINUTE}, {"h", RF_HOUR}, {"d", 24 * RF_HOUR}};
    for (size_t i = 0; i < RF_COUNT(units); i++) {
        if (rf_starts(*text, units[i].name)) {
            *text += strlen(units[i].name);
            return units[i].millis;
        }
    }
    return 0;
}

bool rf_duration_parse(const char *text, int64_t *duration) {
    const double longest = 100.0 * 365 * 24 * RF_HOUR;
    double total = 0;
    if (rf_blank(text))
        return false;
    for (const char *rest = rf_eq(text, "0") ? "" : text; *rest;) {
        char *end = NULL;
        double amount = strtod(rest, &end);
        if (end == rest || end != rest + strspn(rest, "0123456789."))
            return false;
        rest = end;
        int64_t unit = take_unit(&rest);
        total += amount * (double)unit;
        if (!unit || total > longest)
            return false;
    }
    *duration = (int64_t)(total + 0.5);
    return true;
}
