// Parses AWS's shared config and credentials files.
#include "adapters/aws/ini.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    rf_arena *arena;
    rf_value *sections, *section;
    // The setting being read, which indented lines may continue.
    const char *key;
    size_t indent;
    rf_buf text;
    rf_value *nested;
} parser;

static char *trim(char *text) {
    while (isspace((unsigned char)*text))
        text++;
    for (char *end = text + strlen(text); end > text && isspace((unsigned char)end[-1]);)
        *--end = '\0';
    return text;
}

// Cuts the line after its key, and returns the value. NULL if the line isn't a setting.
static char *split(char *line, const char *separators) {
    char *separator = strpbrk(line, separators);
    if (!separator || separator == line)
        return NULL;
    *separator = '\0';
    trim(line);
    return trim(separator + 1);
}

static bool sort_keys(rf_arena *arena, rf_value *object, rf_error *err) {
    const char *repeated = object ? rf_sort_keys(object) : NULL;
    return !repeated ||
           rf_fail(err, RF_BAD_INPUT, "'%s' appears twice", rf_one_line(arena, repeated, 60));
}

static bool end_setting(parser *p, rf_error *err) {
    rf_value *nested = p->nested;
    if (p->key)
        rf_add_unsorted(p->arena, p->section, p->key,
                        nested ? nested : rf_string(p->arena, rf_buf_text(&p->text)));
    p->key = NULL;
    p->nested = NULL;
    p->text = (rf_buf){.arena = p->arena};
    return sort_keys(p->arena, nested, err);
}

static bool end_section(parser *p, rf_error *err) {
    return end_setting(p, err) && sort_keys(p->arena, p->section, err);
}

static bool continue_setting(parser *p, char *line) {
    if (p->text.size) {
        rf_buf_format(&p->text, "\n%s", line);
        return true;
    }
    const char *value = split(line, "=");
    if (!value)
        return false;
    if (!p->nested)
        p->nested = rf_object(p->arena);
    rf_add_unsorted(p->arena, p->nested, line, rf_string(p->arena, value));
    return true;
}

static bool bad_line(size_t number, rf_error *err) {
    return rf_fail(err, RF_BAD_INPUT, "line %zu is neither a [section] nor a setting in one",
                   number);
}

static bool take_line(parser *p, char *whole, size_t number, rf_error *err) {
    char *line = trim(whole), *bracket = strrchr(line, ']');
    size_t indent = (size_t)(line - whole);
    if (!*line || *line == '#' || *line == ';')
        return true;
    if (p->key && indent > p->indent)
        return continue_setting(p, line) || bad_line(number, err);
    if (*line == '[' && bracket) {
        if (!end_section(p, err))
            return false;
        *bracket = '\0';
        p->section = rf_object(p->arena);
        rf_add_unsorted(p->arena, p->sections, line + 1, p->section);
        return true;
    }
    const char *value = split(line, "=:");
    if (!value || !p->section)
        return bad_line(number, err);
    if (!end_setting(p, err))
        return false;
    p->key = rf_lower(p->arena, line);
    p->indent = indent;
    rf_buf_str(&p->text, value);
    return true;
}

const rf_value *rf_ini_parse(rf_arena *arena, rf_bytes text, rf_error *err) {
    char *rest = rf_strndup(arena, text.data, text.size);
    if (strlen(rest) != text.size) {
        rf_fail(err, RF_BAD_INPUT, "it is not UTF-8 text");
        return NULL;
    }
    if (rf_starts(rest, "\xEF\xBB\xBF"))
        rest += 3;
    parser p = {.arena = arena, .sections = rf_object(arena)};
    for (size_t number = 1; rest; number++)
        if (!take_line(&p, strsep(&rest, "\n"), number, err))
            return NULL;
    return end_section(&p, err) && sort_keys(arena, p.sections, err) ? p.sections : NULL;
}
