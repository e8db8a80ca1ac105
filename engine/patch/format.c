// The part of Go's fmt.Sprintf that Compositions use.
#include "engine/patch/transform.h"

#include "refold/kind.h"
#include "refold/secret.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WIDEST = 1000 };

typedef struct {
    bool left, zeros, signed_always;
    long width, precision; // -1 for none
    char verb;
} directive;

static long take_number(const char **at) {
    char *end = NULL;
    long number = **at >= '0' && **at <= '9' ? strtol(*at, &end, 10) : -1;
    *at = end ? end : *at;
    return number;
}

static void take_index(const char **at, size_t *next) {
    const char *inside = *at + 1;
    long index = **at == '[' ? take_number(&inside) : -1;
    if (index < 1 || *inside != ']')
        return;
    *next = (size_t)index - 1;
    *at = inside + 1;
}

static directive take_directive(const char **at, size_t *next) {
    size_t flags = strspn(*at, "-+0");
    directive d = {memchr(*at, '-', flags), memchr(*at, '0', flags), memchr(*at, '+', flags),
                   .precision = -1};
    *at += flags;
    take_index(at, next);
    d.width = take_number(at);
    if (**at == '.') {
        ++*at;
        d.precision = take_number(at);
        d.precision = d.precision < 0 ? 0 : d.precision;
    }
    take_index(at, next);
    d.verb = **at;
    *at += d.verb != '\0';
    return d;
}

// The size in bytes of the text's first `most` characters. Sets *count to the number of characters,
// which is less for a shorter text.
static size_t prefix_size(const char *text, long most, long *count) {
    size_t size = 0;
    for (*count = 0; text[size] && *count != most; ++*count)
        while ((text[++size] & 0xC0) == 0x80)
            continue;
    return size;
}

static const char *number_text(rf_arena *arena, const directive *d, double number) {
    int precision = d->precision < 0 ? 6 : (int)d->precision;
    const char *sign = number < 0 ? "-" : d->signed_always ? "+" : "";
    number = fabs(number);
    if (d->verb == 'g' && d->precision < 0)
        return rf_format(arena, "%s%s", sign, rf_json(arena, rf_number(arena, number)));
    if (strchr("feg", d->verb))
        return rf_format(arena,
                         d->verb == 'f'   ? "%s%.*f"
                         : d->verb == 'e' ? "%s%.*e"
                                          : "%s%.*g",
                         sign, precision, number);
    if (!strchr("dxXo", d->verb) || number != trunc(number) || number >= 0x1p63)
        return NULL;
    return rf_format(arena,
                     d->verb == 'd'   ? "%s%.*" PRIu64
                     : d->verb == 'x' ? "%s%.*" PRIx64
                     : d->verb == 'X' ? "%s%.*" PRIX64
                                      : "%s%.*" PRIo64,
                     sign, d->precision < 0 ? 1 : precision, (uint64_t)number);
}

const char *rf_go_text(rf_arena *arena, const rf_value *value) {
    if (!rf_is(value, RF_LIST) && !rf_is(value, RF_OBJECT))
        return rf_text_of(arena, value);
    rf_buf out = {.arena = arena};
    rf_buf_str(&out, rf_is(value, RF_LIST) ? "[" : "map[");
    RF_EACH(each, value)
        rf_buf_format(&out, "%s%s%s%s", each == rf_begin(value) ? "" : " ",
                      each->key ? each->key : "", each->key ? ":" : "",
                      rf_go_text(arena, each->value));
    rf_buf_char(&out, ']');
    return out.data;
}

// Whether the text is an integer too large for a double, which the `convert` transform leaves as a
// string of digits.
static bool is_large_integer(const char *text) {
    text += *text == '-';
    return strlen(text) > 15 && !text[strspn(text, "0123456789")];
}

// NULL if the verb doesn't fit the value.
static const char *text_of(rf_arena *arena, const directive *d, const rf_value *value) {
    const char *text = rf_go_text(arena, value);
    long count = 0;
    if (strstr(text, RF_UNKNOWN_VALUE) || (d->verb == 'd' && is_large_integer(text)))
        return text;
    if (rf_has_sealed(text)) // a sealed value can't be padded or cut
        return strchr("sv", d->verb) && d->width < 0 && d->precision < 0 ? text : NULL;
    if (d->verb == 's' || d->verb == 'v')
        return rf_strndup(arena, text, prefix_size(text, d->precision, &count));
    if (rf_is(value, RF_NUMBER))
        return number_text(arena, d, rf_num(value));
    if (d->verb == 'x' && rf_str(value))
        return rf_hex(arena, rf_bytes_of(text));
    bool fits = d->verb == 'q' ? rf_is(value, RF_STRING) : d->verb == 't' && rf_is(value, RF_BOOL);
    return fits ? rf_json(arena, value) : NULL;
}

static void add_padded(rf_buf *out, const directive *d, const char *text) {
    long count = 0;
    prefix_size(text, -1, &count);
    bool zeros = d->zeros && !d->left;
    if (zeros && (*text == '-' || *text == '+'))
        rf_buf_char(out, *text++);
    rf_buf_str(out, d->left ? text : "");
    for (; count < d->width; count++)
        rf_buf_char(out, zeros ? '0' : ' ');
    rf_buf_str(out, d->left ? "" : text);
}

const rf_value *rf_go_format(rf_arena *arena, const char *format, const rf_value *values,
                             rf_error *err) {
    rf_buf out = {.arena = arena};
    size_t next = 0;
    for (const char *at = rf_bytes_of(format).data; *at;) {
        if (*at++ != '%' || *at == '%') {
            rf_buf_char(&out, at[-1]);
            at += at[-1] == '%';
            continue;
        }
        RF_SCRATCH(scratch);
        directive d = take_directive(&at, &next);
        const rf_value *value = rf_item(values, next++);
        if (!value)
            return rf_no_value(err,
                               "fmt has more verbs than values; write %%%% for a percent sign");
        bool sane = d.verb && d.width <= WIDEST && d.precision <= WIDEST;
        const char *text = sane ? text_of(&scratch, &d, value) : NULL;
        if (!text)
            return rf_no_value(err, "a verb of fmt doesn't fit value %zu; %%s fits any", next);
        add_padded(&out, &d, text);
        if (out.size > RF_LARGEST_MANIFEST)
            return rf_no_value(err, "the result is larger than a manifest can be");
    }
    return rf_string(arena, rf_buf_text(&out));
}
