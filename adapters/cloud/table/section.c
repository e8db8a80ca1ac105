// Reads and type-checks the keys of a call table.
#include "adapters/cloud/table/section.h"

#include "refold/whole_match.h"

#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// No section has this many known keys, so a larger one has an unknown key among its first 64.
enum { TRACKED_KEYS = 64, LARGEST_COUNT = 1000000 };

static const char *path_to(const rf_section *section, const char *key) {
    if (!key || rf_blank(section->path))
        return key ? key : section->path;
    return rf_format(section->reader->arena, "%s.%s", section->path, key);
}

bool rf_section_insist(const rf_section *section, bool condition, const char *key,
                       const char *format, ...) {
    rf_table_reader *reader = section->reader;
    if (condition || reader->failed_at)
        return condition;
    rf_error cause;
    va_list args;
    va_start(args, format);
    (void)vsnprintf(cause.text, sizeof cause.text, format, args);
    va_end(args);
    reader->failed_at = path_to(section, key);
    reader->cause = rf_strdup(reader->arena, cause.text);
    return false;
}

void rf_section_require(const rf_section *section, const char *key) {
    rf_section_insist(section, !section->value || rf_get(section->value, key), NULL,
                      "the key `%s` is missing", key);
}

rf_section rf_section_open(rf_table_reader *reader, const char *path, const rf_value *value) {
    rf_section section = {.reader = reader, .path = path, .value = value};
    if (!rf_section_insist(&section, !value || rf_is(value, RF_OBJECT), NULL, "expected a mapping"))
        section.value = NULL;
    return section;
}

rf_section rf_section_of_entry(const rf_section *parent, const char *key, const rf_entry *entry) {
    rf_arena *arena = parent->reader->arena;
    const char *path = entry->key ? rf_format(arena, "%s.%s", path_to(parent, key), entry->key)
                                  : rf_format(arena, "%s[%td]", path_to(parent, key),
                                              entry - rf_begin(rf_get(parent->value, key)));
    rf_section section = rf_section_open(parent->reader, path, entry->value);
    section.name = entry->key;
    return section;
}

void rf_section_end(const rf_section *section) {
    for (size_t i = 0; i < rf_count(section->value) && i < TRACKED_KEYS; i++)
        rf_section_insist(section, section->keys_read >> i & 1, rf_begin(section->value)[i].key,
                          "unknown key");
}

const rf_value *rf_key_any(rf_section *section, const char *key) {
    for (size_t i = 0; i < rf_count(section->value) && i < TRACKED_KEYS; i++) {
        const rf_entry *entry = &rf_begin(section->value)[i];
        if (rf_eq(entry->key, key)) {
            section->keys_read |= UINT64_C(1) << i;
            return entry->value;
        }
    }
    return NULL;
}

const rf_value *rf_key_typed(rf_section *section, const char *key, rf_type type) {
    static const char *const names[] = {
        [RF_NULL] = "null",   [RF_BOOL] = "true or false", [RF_NUMBER] = "a number",
        [RF_STRING] = "text", [RF_LIST] = "a list",        [RF_OBJECT] = "a mapping"};
    const rf_value *value = rf_key_any(section, key);
    bool fits = !value || rf_is(value, type);
    return rf_section_insist(section, fits, key, "expected %s", names[type]) ? value : NULL;
}

rf_section rf_key_section(rf_section *section, const char *key) {
    const rf_value *value = rf_key_any(section, key);
    return rf_section_open(section->reader, path_to(section, key), value);
}

bool rf_key_flag(rf_section *section, const char *key) {
    return rf_true(rf_key_typed(section, key, RF_BOOL));
}

static bool is_false(const rf_value *value) {
    return rf_is(value, RF_BOOL) && !rf_true(value);
}

size_t rf_key_count(rf_section *section, const char *key, size_t usual) {
    const rf_value *value = rf_key_any(section, key);
    if (!value || is_false(value))
        return value ? 0 : usual;
    double number = rf_num(value);
    bool fits = number >= 1 && number <= LARGEST_COUNT && number == (double)(size_t)number;
    return rf_section_insist(section, fits, key, "expected a whole number above 0") ? (size_t)number
                                                                                    : usual;
}

const char *rf_key_text(rf_section *section, const char *key) {
    const char *text = rf_str(rf_key_typed(section, key, RF_STRING));
    return text && rf_section_insist(section, *text, key, "is empty") ? text : NULL;
}

static const rf_value *only_texts(rf_section *section, const char *key, const rf_value *all) {
    RF_EACH(each, all)
        if (!rf_section_insist(section, !rf_blank(rf_str(each->value)), key,
                               "expected text in each entry"))
            return NULL;
    return all;
}

const rf_value *rf_key_texts(rf_section *section, const char *key) {
    return only_texts(section, key, rf_key_typed(section, key, RF_LIST));
}

const rf_value *rf_key_inputs(rf_section *section, const char *key) {
    const rf_value *names = rf_key_texts(section, key);
    RF_EACH(each, names) {
        const char *name = rf_str(each->value);
        bool known = rf_field_named(&section->reader->kind->for_provider, name) ||
                     rf_eq(name, RF_NAME_INPUT);
        rf_section_insist(section, known, key, "the kind has no field %s", name);
    }
    return names;
}

const rf_value *rf_key_patterns(rf_section *section, const char *key) {
    const rf_value *patterns = rf_key_texts(section, key);
    RF_EACH(each, patterns)
        rf_section_insist(section, rf_match_valid(rf_str(each->value), "\\1"), key,
                          "expected regular expressions with a group");
    return patterns;
}

// A variable may be followed by a path into its value, as in "$item.Arn" or "$rule[0]".
static void check_variable(const rf_section *section, const char *key, const char *start,
                           size_t size) {
    rf_arena *arena = section->reader->arena;
    const char *path = rf_strndup(arena, start, size);
    const char *name = rf_strndup(arena, path, strcspn(path, ".["));
    rf_section_insist(section, rf_path_valid(path) && rf_get(section->reader->variables, name), key,
                      "unknown variable $%s", path);
}

static void check_text_template(const rf_section *section, const char *key, const char *text) {
    if (text[0] == '$' && text[1] != '{') {
        check_variable(section, key, text + 1, strlen(text + 1));
        return;
    }
    for (const char *open; (open = strstr(text, "${"));) {
        text = strchr(open, '}');
        if (!text) {
            rf_section_insist(section, false, key, "a ${ is never closed");
            return;
        }
        check_variable(section, key, open + 2, (size_t)(text - open - 2));
    }
}

void rf_section_check_template(const rf_section *section, const char *key,
                               const rf_value *template) {
    if (rf_str(template))
        check_text_template(section, key, rf_str(template));
    RF_EACH(each, template)
        rf_section_check_template(section, key, each->value);
}

static void check_path(const rf_section *section, const char *key, const char *path) {
    rf_section_insist(section, rf_path_valid(path) && !strchr(path, '$'), key, "%s is not a path",
                      path);
}

void rf_section_check_source(const rf_section *section, const char *key, const char *source) {
    if (source && strchr(source, '$'))
        check_text_template(section, key, source);
    else if (source && !rf_eq(source, "."))
        check_path(section, key, source);
}

const char *rf_key_path(rf_section *section, const char *key) {
    const char *path = rf_key_text(section, key);
    if (path)
        check_path(section, key, path);
    return path;
}

const rf_value *rf_key_paths(rf_section *section, const char *key) {
    const rf_value *paths = rf_key_any(section, key);
    if (paths && !rf_is(paths, RF_LIST))
        paths = rf_with(section->reader->arena, NULL, "[0]", paths);
    paths = only_texts(section, key, paths);
    RF_EACH(path, paths)
        check_path(section, key, rf_str(path->value));
    return paths;
}

const char *rf_key_source(rf_section *section, const char *key) {
    const char *source = rf_key_text(section, key);
    rf_section_check_source(section, key, source);
    return source;
}

const rf_value *rf_key_sources(rf_section *section, const char *key) {
    const rf_value *sources = only_texts(section, key, rf_key_typed(section, key, RF_OBJECT));
    RF_EACH(source, sources)
        rf_section_check_source(section, key, rf_str(source->value));
    return sources;
}

const char *rf_key_member(rf_section *section, const char *key, const char *usual) {
    const rf_value *value = rf_key_any(section, key);
    if (!value)
        return usual;
    return is_false(value) ? NULL : rf_key_source(section, key);
}

const rf_value *rf_key_template(rf_section *section, const char *key) {
    const rf_value *template = rf_key_typed(section, key, RF_OBJECT);
    rf_section_check_template(section, key, template);
    return template;
}

rf_call_spec rf_key_call(rf_section *section, const char *key) {
    const char *call = rf_key_text(section, key);
    return (rf_call_spec){call, rf_key_template(section, "with"), section->path};
}

bool rf_rules_were_read(const rf_section *file, const char *key, rf_error *err) {
    const rf_table_reader *reader = file->reader;
    const char *api = rf_str(rf_at(file->value, "calls.api"));
    rf_section_insist(file, !api || !rf_count(rf_get(file->value, key)), key,
                      "rules are found by the API's name, so put them in the file of %s", api);
    return !reader->failed_at ||
           rf_fail(err, RF_BAD_INPUT, "%s: %s", reader->failed_at, reader->cause);
}

bool rf_matches_any(const rf_value *patterns, const char *text) {
    RF_EACH(pattern, patterns)
        if (fnmatch(rf_str(pattern->value), rf_bytes_of(text).data, 0) == 0)
            return true;
    return false;
}
