// The format() method of strings, which fills a template such as "%s has %d".
#include "engine/cel/functions.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DECIMALS = 100 };

// Reads what follows a %, and gives its letter, or 0 if format() lacks it.
static char take_clause(const char **template, int *decimals) {
    char *end = NULL;
    bool precise = **template == '.' && isdigit((unsigned char)(*template)[1]);
    long given = precise ? strtol(*template + 1, &end, 10) : 6;
    const char *letter = precise ? end : *template;
    if (!*letter || !strchr(precise ? "f" : "sdf%", *letter) || given > MOST_DECIMALS)
        return 0;
    *decimals = (int)given;
    *template = letter + 1;
    return *letter;
}

bool rf_cel_can_format(const char *template) {
    int decimals = 0;
    while (*template)
        if (*template ++ == '%' && !take_clause(&template, &decimals))
            return false;
    return true;
}

// With commas between the thousands, as in American English.
static const char *grouped(rf_arena *arena, double real, int decimals) {
    if (!isfinite(real))
        return isnan(real) ? "NaN" : real > 0 ? "\u221E" : "-\u221E";
    const char *digits = rf_format(arena, "%.*f", decimals, fabs(real));
    rf_buf out = {.arena = arena};
    rf_buf_str(&out, real < 0 ? "-" : "");
    for (size_t left = strcspn(digits, "."); left--;) {
        rf_buf_char(&out, *digits++);
        rf_buf_str(&out, left && left % 3 == 0 ? "," : "");
    }
    rf_buf_str(&out, digits);
    return rf_buf_text(&out);
}

static const cel_value *shown(cel_run *run, const cel_value *value);

// An item of a list or a map is shown as it would be written in a rule.
static const cel_value *shown_as_item(cel_run *run, const cel_value *item) {
    rf_arena *arena = run->arena;
    const cel_value *text = shown(run, item);
    if (item->kind == CEL_DOUBLE && isfinite(item->real))
        return rf_cel_string(run, rf_format(arena, "%.6f", item->real));
    if (rf_cel_is_fault(text) || !strchr("syted", (int)item->kind))
        return text;
    const char *quoted = rf_json(arena, rf_string(arena, text->text.data));
    if (item->kind == CEL_TIMESTAMP || item->kind == CEL_DURATION)
        return rf_cel_string(run, rf_format(arena, "%s(%s)", rf_cel_kind_name(item->kind), quoted));
    return rf_cel_string(run, rf_format(arena, "%s%s", item->kind == CEL_BYTES ? "b" : "", quoted));
}

static const cel_value *joined(cel_run *run, const rf_value *parts, bool is_map) {
    rf_buf out = {.arena = run->arena};
    rf_buf_char(&out, is_map ? '{' : '[');
    RF_EACH(part, parts)
        rf_buf_format(&out, "%s%s%s%s", part == rf_begin(parts) ? "" : ", ",
                      is_map ? part->key : "", is_map ? ":" : "", rf_str(part->value));
    rf_buf_char(&out, is_map ? '}' : ']');
    return rf_cel_text(run, CEL_STRING, out.data, out.size);
}

// What %s gives.
static const cel_value *shown(cel_run *run, const cel_value *value) {
    bool is_map = value->kind == CEL_MAP;
    if (!is_map && value->kind != CEL_LIST)
        return value->kind == CEL_NULL ? rf_cel_string(run, "null") : rf_cel_to_string(run, value);
    rf_value *parts = is_map ? rf_object(run->arena) : rf_list(run->arena);
    for (size_t i = 0; i < value->count && rf_cel_spend(run, 1); i++) {
        const cel_value *item = shown_as_item(run, value->entries[i].value);
        const cel_value *key = is_map ? shown_as_item(run, value->entries[i].key) : item;
        if (rf_cel_is_fault(item) || rf_cel_is_fault(key))
            return rf_cel_is_fault(item) ? item : key;
        if (is_map)
            rf_add_unsorted(run->arena, parts, key->text.data,
                            rf_string(run->arena, item->text.data));
        else
            rf_push(run->arena, parts, rf_string(run->arena, item->text.data));
    }
    if (is_map)
        rf_sort_keys(parts);
    return joined(run, parts, is_map);
}

static const cel_value *formatted(cel_run *run, char clause, int decimals, const cel_value *value) {
    if (clause == 'f' && value->kind == CEL_DOUBLE)
        return rf_cel_string(run, grouped(run->arena, value->real, decimals));
    if (clause == 's' || rf_cel_is_fault(value) ||
        (clause == 'd' && (value->kind == CEL_INT || value->kind == CEL_UINT)))
        return shown(run, value);
    return rf_cel_error(run, "a value does not fit its clause in format()");
}

static const cel_value *format(const cel_call *call) {
    rf_buf out = {.arena = call->run->arena};
    size_t used = 0;
    for (const char *rest = call->a->text.data; *rest;) {
        int decimals = 0;
        char c = *rest++, clause = '%';
        if (c == '%')
            clause = take_clause(&rest, &decimals);
        if (clause == '%') {
            rf_buf_char(&out, c);
            continue;
        }
        if (used == call->b->count)
            return rf_cel_error(call->run, "format() has too few values");
        const cel_value *text =
            formatted(call->run, clause, decimals, call->b->entries[used++].value);
        if (rf_cel_is_fault(text) || !rf_cel_spend(call->run, 1 + text->text.size / 10))
            return text;
        rf_buf_add(&out, text->text.data, text->text.size);
    }
    return rf_cel_text(call->run, CEL_STRING, out.data, out.size);
}

const cel_function rf_cel_template_functions[] = {
    {"format", ".sl*:s", format, 0},
    {0},
};
