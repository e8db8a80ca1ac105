// Turns an Avro schema's JSON into the types that a reader walks.
#include "engine/admission/avro.h"

#include "refold/map.h"
#include "refold/value.h"

#include <string.h>

enum { LONGEST_NAME = 512, SHOWN_NAME = 80 };

static const char *const kind_names[RF_DATUM_UNION] = {
    "null",   "boolean", "int",  "long",  "float", "double", "bytes",
    "string", "record",  "enum", "fixed", "array", "map"};

typedef struct {
    rf_arena *arena;
    rf_map named; // by full name
    rf_error *err;
} compiler;

static const rf_datum_type *compile(compiler *c, const rf_value *schema, const char *space);

static const char *full_name(compiler *c, const char *space, const char *name) {
    return rf_blank(space) || strchr(name, '.') ? name : rf_format(c->arena, "%s.%s", space, name);
}

// Registers a named type, and moves *space to its namespace.
static bool define(compiler *c, const rf_value *schema, rf_datum_type *type, const char **space) {
    const char *name = rf_get_str(schema, "name"), *own = rf_get_str(schema, "namespace");
    name = rf_blank(name) ? NULL : full_name(c, own ? own : *space, name);
    if (!name || strlen(name) > LONGEST_NAME || rf_map_get(&c->named, name))
        return rf_fail(c->err, RF_BAD_INPUT, "a type's name is missing, too long or used twice");
    rf_map_put(&c->named, name, type);
    const char *dot = strrchr(name, '.');
    *space = dot ? rf_strndup(c->arena, name, (size_t)(dot - name)) : "";
    return true;
}

static bool compile_parts(compiler *c, const rf_value *list, const char *space,
                          rf_datum_type *type) {
    bool fields = type->kind == RF_DATUM_RECORD;
    if (!rf_is(list, RF_LIST))
        return rf_fail(c->err, RF_BAD_INPUT, "a record has no list of fields");
    type->count = rf_count(list);
    type->parts = RF_NEW(c->arena, struct rf_datum_part, type->count + 1);
    for (size_t i = 0; i < type->count; i++) {
        const rf_value *part = rf_item(list, i);
        type->parts[i].name = rf_get_str(part, "name");
        type->parts[i].type = compile(c, fields ? rf_get(part, "type") : part, space);
        if (!type->parts[i].type)
            return false;
    }
    return true;
}

static bool compile_size(compiler *c, const rf_value *size, rf_datum_type *type) {
    if (!rf_is(size, RF_NUMBER) || rf_num(size) < 0 || rf_num(size) > INT32_MAX)
        return rf_fail(c->err, RF_BAD_INPUT, "a fixed has no valid size");
    type->count = (size_t)rf_num(size);
    return true;
}

static bool compile_details(compiler *c, const rf_value *schema, const char *space,
                            rf_datum_type *type) {
    switch (type->kind) {
    case RF_DATUM_RECORD:
        return define(c, schema, type, &space) &&
               compile_parts(c, rf_get(schema, "fields"), space, type);
    case RF_DATUM_ENUM:
        type->count = rf_count(rf_get(schema, "symbols"));
        return define(c, schema, type, &space);
    case RF_DATUM_FIXED:
        return define(c, schema, type, &space) && compile_size(c, rf_get(schema, "size"), type);
    case RF_DATUM_ARRAY:
    case RF_DATUM_MAP:
        type->parts = RF_NEW(c->arena, struct rf_datum_part, 1);
        type->parts->type =
            compile(c, rf_get(schema, type->kind == RF_DATUM_MAP ? "values" : "items"), space);
        return type->parts->type != NULL;
    case RF_DATUM_UNION:
        return compile_parts(c, schema, space, type);
    default:
        return true;
    }
}

static const rf_datum_type *look_up(compiler *c, const char *name, const char *space) {
    const rf_datum_type *type = rf_map_get(&c->named, full_name(c, space, name));
    type = type ? type : rf_map_get(&c->named, name);
    if (!type)
        rf_fail(c->err, RF_BAD_INPUT, "it doesn't define the type \"%s\"",
                rf_one_line(c->arena, name, SHOWN_NAME));
    return type;
}

// JSON's limit on nesting bounds this recursion.
static const rf_datum_type *compile(compiler *c, const rf_value *schema, const char *space) {
    const char *name = rf_is(schema, RF_STRING) ? rf_str(schema) : rf_get_str(schema, "type");
    rf_datum_kind kind = 0;
    while (kind < RF_DATUM_UNION && !rf_eq(kind_names[kind], name))
        kind++;
    if (kind == RF_DATUM_UNION && !rf_is(schema, RF_LIST))
        return look_up(c, name ? name : "", space);
    rf_datum_type *type = RF_NEW(c->arena, rf_datum_type, 1);
    type->kind = kind;
    return compile_details(c, schema, space, type) ? type : NULL;
}

const rf_datum_type *rf_datum_schema(rf_arena *arena, rf_bytes json, rf_error *err) {
    if (json.size > RF_LARGEST_SCHEMA) {
        rf_fail(err, RF_BAD_INPUT, "it is larger than %d KiB", RF_LARGEST_SCHEMA >> 10);
        return NULL;
    }
    compiler c = {.arena = arena, .err = err};
    const rf_value *schema = rf_json_parse(arena, json, err);
    const rf_datum_type *type = schema ? compile(&c, schema, "") : NULL;
    rf_map_free(&c.named);
    if (!type || type->kind == RF_DATUM_RECORD)
        return type;
    rf_fail(err, RF_BAD_INPUT, "it is not a record");
    return NULL;
}
