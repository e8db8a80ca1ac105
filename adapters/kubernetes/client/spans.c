#include "adapters/kubernetes/client/spans.h"

#include <string.h>

static void skip(rf_bytes *text, size_t count) {
    text->data += count;
    text->size -= count;
}

static bool is_one_of(char c, const char *set) {
    return c && strchr(set, c);
}

static void skip_space(rf_bytes *text) {
    while (text->size && is_one_of(*text->data, " \t\r\n"))
        skip(text, 1);
}

static bool take_char(rf_bytes *text, char c) {
    skip_space(text);
    bool found = text->size && *text->data == c;
    if (found)
        skip(text, 1);
    return found;
}

// The length of the value that the text starts with, or 0 if it doesn't end there.
static size_t value_length(rf_bytes text) {
    size_t depth = 0;
    bool quoted = false;
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        bool closes = false;
        if (quoted) {
            i += c == '\\';
            closes = c == '"';
            quoted = !closes;
        } else if (depth == 0 && is_one_of(c, ",:]} \t\r\n")) {
            return i;
        } else {
            quoted = c == '"';
            closes = c == '}' || c == ']';
            depth += c == '{' || c == '[';
            depth -= closes;
        }
        if (closes && depth == 0)
            return i + 1;
    }
    return 0;
}

static bool take_value(rf_bytes *text, rf_bytes *value) {
    skip_space(text);
    *value = (rf_bytes){text->data, value_length(*text)};
    skip(text, value->size);
    return value->size > 0;
}

static bool take_key(rf_bytes *text, rf_bytes *key) {
    if (!take_value(text, key) || *key->data != '"')
        return false;
    *key = (rf_bytes){key->data + 1, key->size - 2};
    return take_char(text, ':');
}

rf_json_cursor rf_json_enter(rf_bytes text, char opener) {
    rf_bytes rest = take_char(&text, opener) ? text : rf_bytes_of("");
    return (rf_json_cursor){.rest = rest, .closer = opener == '{' ? '}' : ']'};
}

bool rf_json_next(rf_json_cursor *cursor, rf_bytes *key, rf_bytes *value) {
    rf_bytes *rest = &cursor->rest;
    *key = rf_bytes_of("");
    cursor->ended = cursor->ended || take_char(rest, cursor->closer);
    bool found = !cursor->ended && (!cursor->started || take_char(rest, ',')) &&
                 (cursor->closer == ']' || take_key(rest, key)) && take_value(rest, value);
    cursor->started = true;
    if (!found)
        rest->size = 0;
    return found;
}

rf_bytes rf_json_member(rf_bytes object, const char *key) {
    rf_json_cursor cursor = rf_json_enter(object, '{');
    for (rf_bytes name, value; rf_json_next(&cursor, &name, &value);)
        if (name.size == strlen(key) && memcmp(name.data, key, name.size) == 0)
            return value;
    return (rf_bytes){0};
}
