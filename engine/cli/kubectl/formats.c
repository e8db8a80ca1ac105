// Prints chosen fields of objects, by a JSONPath template or as columns.
#include "engine/cli/kubectl/formats.h"

#include "engine/cli/common/flags.h"
#include "engine/cli/common/table.h"
#include "engine/query/jsonpath/jsonpath.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct cli_fields {
    const rf_jsonpath_template *template; // NULL for columns
    const char *headings[CLI_MOST_COLUMNS];
    const rf_jsonpath *paths[CLI_MOST_COLUMNS];
    size_t count, widths[CLI_MOST_COLUMNS];
    bool heading_due;
};

// A comma inside brackets belongs to the path.
static size_t column_length(const char *spec) {
    size_t length = 0;
    for (int depth = 0; spec[length] && (depth > 0 || spec[length] != ','); length++)
        depth += (spec[length] == '[') - (spec[length] == ']');
    return length;
}

static bool parse_columns(rf_arena *arena, const char *spec, cli_fields *fields, rf_error *err) {
    do {
        char *path = rf_strndup(arena, spec, column_length(spec));
        spec += strlen(path);
        const char *heading = strsep(&path, ":");
        if (!path)
            return rf_fail(err, RF_BAD_INPUT,
                           "custom-columns: expected HEADING:PATH, as in NAME:.metadata.name, not "
                           "\"%s\"",
                           heading);
        if (fields->count == CLI_MOST_COLUMNS)
            return rf_fail(err, RF_BAD_INPUT, "custom-columns: give at most %d columns",
                           CLI_MOST_COLUMNS);
        fields->headings[fields->count] = heading;
        if (!(fields->paths[fields->count++] = rf_jsonpath_parse(arena, path, err)))
            return false;
    } while (*spec++);
    return true;
}

bool cli_fields_parse(const cli_args *args, cli_fields **fields, rf_error *err) {
    const char *format = cli_text(args, FLAG_OUTPUT), *equals = format ? strchr(format, '=') : NULL;
    *fields = equals ? RF_NEW(args->arena, cli_fields, 1) : NULL;
    if (!equals)
        return true;
    (*fields)->heading_due = !cli_on(args, FLAG_NO_HEADERS);
    if (rf_starts(format, "custom-columns="))
        return parse_columns(args->arena, equals + 1, *fields, err);
    (*fields)->template = rf_jsonpath_template_parse(args->arena, equals + 1, err);
    return (*fields)->template != NULL;
}

const rf_value *cli_list_of(rf_arena *arena, const rf_value *items) {
    rf_value *list = rf_object(arena);
    rf_set_str(arena, list, "apiVersion", "v1");
    rf_set_str(arena, list, "kind", "List");
    rf_set(arena, list, "items", items);
    return list;
}

static const char *for_a_terminal(rf_arena *arena, const char *text) {
    rf_buf safe = {.arena = arena};
    for (; *text; text++)
        if (iscntrl((unsigned char)*text) && *text != '\n' && *text != '\t')
            rf_buf_format(&safe, "\\u%04x", (unsigned)*text);
        else
            rf_buf_char(&safe, *text);
    return rf_visible(arena, rf_buf_text(&safe));
}

// A script gets each string exactly.
static bool print_template(const cli_fields *fields, const rf_value *object, rf_error *err) {
    RF_SCRATCH(scratch);
    const char *text = rf_jsonpath_render(&scratch, fields->template, object, err);
    if (text)
        (void)fputs(isatty(STDOUT_FILENO) ? for_a_terminal(&scratch, text) : text, stdout);
    return text != NULL;
}

static bool add_row(cli_table *table, const cli_fields *fields, const rf_value *object,
                    rf_error *err) {
    RF_SCRATCH(scratch);
    const char *cells[CLI_MOST_COLUMNS];
    for (size_t i = 0; i < fields->count; i++) {
        const rf_value *found = rf_jsonpath_find(&scratch, fields->paths[i], object, err);
        if (!found)
            return rf_wrap(err, "column %s of %s", fields->headings[i],
                           rf_text_of(&scratch, rf_at(object, "metadata.name")));
        rf_buf cell = {.arena = &scratch};
        RF_EACH(each, found)
            rf_buf_format(&cell, "%s%s", each == rf_begin(found) ? "" : ",",
                          rf_text_of(&scratch, each->value));
        cells[i] = rf_count(found) ? rf_buf_text(&cell) : "<none>";
    }
    cli_table_add(table, cells, fields->count);
    return true;
}

static bool print_columns(cli_fields *fields, const rf_value *objects, rf_error *err) {
    RF_SCRATCH(scratch);
    cli_table table = {.arena = &scratch};
    memcpy(table.widths, fields->widths, sizeof table.widths);
    if (fields->heading_due)
        cli_table_add(&table, fields->headings, fields->count);
    fields->heading_due = false;
    RF_EACH(object, objects)
        if (!add_row(&table, fields, object->value, err))
            return false;
    cli_table_print(&table);
    memcpy(fields->widths, table.widths, sizeof table.widths);
    return true;
}

bool cli_fields_print(cli_fields *fields, const rf_value *objects, bool as_list, rf_error *err) {
    RF_SCRATCH(scratch);
    if (!fields->template)
        return print_columns(fields, objects, err);
    if (as_list)
        return print_template(fields, cli_list_of(&scratch, objects), err);
    RF_EACH(object, objects)
        if (!print_template(fields, object->value, err))
            return false;
    return true;
}
