// Converts between JSON text and values. cJSON does the parsing. refold does its own printing,
// because cJSON's drops digits and isn't canonical.
#include "refold/value.h"

#include <cjson/cJSON.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const rf_value *convert(rf_arena *arena, const cJSON *node, int depth, rf_error *err);

static const rf_value *convert_entries(rf_arena *arena, const cJSON *node, int depth,
                                       rf_error *err) {
    bool is_object = cJSON_IsObject(node);
    rf_value *container = is_object ? rf_object(arena) : rf_list(arena);
    container->capacity = (uint32_t)cJSON_GetArraySize(node);
    container->entries = RF_NEW(arena, rf_entry, container->capacity);
    for (const cJSON *item = node->child; item; item = item->next) {
        const rf_value *value = convert(arena, item, depth + 1, err);
        if (!value)
            return NULL;
        rf_add_unsorted(arena, container, is_object ? rf_strdup(arena, item->string) : NULL, value);
    }
    const char *repeated = is_object ? rf_sort_keys(container) : NULL;
    if (!repeated)
        return container;
    rf_fail(err, RF_BAD_INPUT, "the JSON key \"%s\" appears twice",
            rf_one_line(arena, repeated, 100));
    return NULL;
}

static const rf_value *convert(rf_arena *arena, const cJSON *node, int depth, rf_error *err) {
    if (cJSON_IsString(node))
        return rf_string(arena, rf_strdup(arena, node->valuestring));
    if (cJSON_IsBool(node))
        return rf_bool(cJSON_IsTrue(node));
    if (cJSON_IsNull(node))
        return rf_null();
    if (cJSON_IsNumber(node) && isfinite(node->valuedouble))
        return rf_number(arena, node->valuedouble);
    if (cJSON_IsNumber(node))
        rf_fail(err, RF_BAD_INPUT, "a JSON number is too large");
    else if (depth >= RF_JSON_DEPTH)
        rf_fail(err, RF_BAD_INPUT, "JSON is nested more than %d deep", RF_JSON_DEPTH);
    else
        return convert_entries(arena, node, depth, err);
    return NULL;
}

// Finds the first \u escape that is zero or not hexadecimal, because cJSON would cut the string
// short there.
static const char *lossy_escape(const char *text) {
    for (const char *c = text; (c = strchr(c, '\\')) && c[1]; c += 2) {
        if (c[1] != 'u')
            continue;
        char digits[5] = "";
        memcpy(digits, c + 2, strnlen(c + 2, 4));
        if (strspn(digits, "0123456789abcdefABCDEF") < 4 || rf_eq(digits, "0000"))
            return c;
    }
    return NULL;
}

// cJSON makes two or three allocations for each value, which cost more than the parsing, so its
// hooks allocate from `tree_arena`. The hooks apply to the whole process, so they fall back on the
// heap while `tree_arena` is NULL.
static _Thread_local rf_arena *tree_arena;

static void *tree_alloc(size_t size) {
    return tree_arena ? rf_alloc(tree_arena, size) : malloc(size);
}

static void tree_free(void *memory) {
    if (!tree_arena)
        free(memory);
}

__attribute__((constructor)) static void hook_allocations(void) {
    cJSON_InitHooks(&(cJSON_Hooks){tree_alloc, tree_free});
}

const rf_value *rf_json_parse(rf_arena *arena, rf_bytes text, rf_error *err) {
    // A terminated copy, because cJSON before 1.7.18 can read one byte past the length it is given.
    RF_SCRATCH(scratch);
    const char *start = rf_strndup(&scratch, text.data, text.size), *stop = lossy_escape(start);
    if (!text.size || strlen(start) < text.size || rf_starts(stop, "\\u0000") ||
        !rf_is_utf8(text)) {
        rf_fail(err, RF_BAD_INPUT, "JSON must be UTF-8 text, not empty, with no NUL character");
        return NULL;
    }
    tree_arena = &scratch;
    const cJSON *tree = stop ? NULL : cJSON_ParseWithLengthOpts(start, text.size, &stop, false);
    tree_arena = NULL;
    if (tree)
        stop += strspn(stop, " \t\r\n");
    const rf_value *value = NULL;
    if (tree && !*stop)
        value = convert(arena, tree, 0, err);
    else
        rf_fail(err, RF_BAD_INPUT, "not valid JSON at character %td", stop - start + 1);
    return value;
}

const rf_value *rf_json_read(rf_arena *arena, const char *text) {
    rf_error ignored;
    return rf_blank(text) ? NULL : rf_json_parse(arena, rf_bytes_of(text), &ignored);
}

static void print_string(rf_buf *out, const char *text) {
    static const char escaped[] = "\"\\\n\r\t", letters[] = "\"\\nrt";
    rf_buf_char(out, '"');
    while (*text) {
        size_t plain = 0;
        while ((unsigned char)text[plain] >= ' ' && text[plain] != '"' && text[plain] != '\\')
            plain++;
        rf_buf_add(out, text, plain);
        text += plain;
        if (!*text)
            break;
        const char *known = strchr(escaped, *text);
        if (known)
            rf_buf_format(out, "\\%c", letters[known - escaped]);
        else
            rf_buf_format(out, "\\u%04x", (unsigned)*text);
        text++;
    }
    rf_buf_char(out, '"');
}

static void print_number(rf_buf *out, double number) {
    if (fabs(number) < 0x1p63 && number == trunc(number)) {
        rf_buf_format(out, "%lld", (long long)number);
        return;
    }
    char text[32] = "null";
    for (int digits = 15; isfinite(number) && digits <= 17; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtod(text, NULL) == number)
            break;
    }
    rf_buf_str(out, text);
}

enum { COMPACT = -1 };

static void print_break(rf_buf *out, int depth) {
    if (depth != COMPACT)
        rf_buf_format(out, "\n%*s", depth * 4, "");
}

static void print(rf_buf *out, const rf_value *value, int depth);

static void print_entries(rf_buf *out, const rf_value *container, int depth) {
    int inner = depth == COMPACT ? COMPACT : depth + 1;
    rf_buf_char(out, container->type == RF_LIST ? '[' : '{');
    RF_EACH(entry, container) {
        if (entry != container->entries)
            rf_buf_char(out, ',');
        print_break(out, inner);
        if (entry->key) {
            print_string(out, entry->key);
            rf_buf_str(out, depth == COMPACT ? ":" : ": ");
        }
        print(out, entry->value, inner);
    }
    if (container->count)
        print_break(out, depth);
    rf_buf_char(out, container->type == RF_LIST ? ']' : '}');
}

static void print(rf_buf *out, const rf_value *value, int depth) {
    if (value->type == RF_NULL)
        rf_buf_str(out, "null");
    else if (value->type == RF_BOOL)
        rf_buf_str(out, value->boolean ? "true" : "false");
    else if (value->type == RF_NUMBER)
        print_number(out, value->number);
    else if (value->type == RF_STRING)
        print_string(out, value->string);
    else
        print_entries(out, value, depth);
}

static const char *printed(rf_arena *arena, const rf_value *value, int depth) {
    rf_buf out = {.arena = arena};
    if (value)
        print(&out, value, depth);
    return rf_buf_text(&out);
}

const char *rf_json(rf_arena *arena, const rf_value *value) {
    return printed(arena, value, COMPACT);
}

const char *rf_json_pretty(rf_arena *arena, const rf_value *value) {
    return rf_visible(arena, printed(arena, value, 0));
}

const char *rf_json_line(rf_arena *arena, const rf_value *value) {
    return rf_visible(arena, printed(arena, value, COMPACT));
}

const char *rf_text_of(rf_arena *arena, const rf_value *value) {
    return rf_is(value, RF_STRING) ? value->string : rf_json(arena, value);
}
