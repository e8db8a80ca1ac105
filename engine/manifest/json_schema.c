// Writes a kind's fields as a JSON Schema, for editors. The schema is looser than validation: it
// accepts every valid manifest, and some invalid ones.
#include "engine/manifest/checker.h"

typedef struct {
    rf_arena *arena;
    rf_value *definitions;
} writer;

static rf_value *schema_of(const writer *w, const char *json) {
    return rf_edit(w->arena, rf_json_read(w->arena, json));
}

static const rf_value *field_schema(writer *w, const rf_field *field);

static void add_members(writer *w, const rf_field *object, rf_value *properties) {
    for (size_t i = 0; i < object->field_count; i++) {
        const rf_field *field = &object->fields[i];
        if (field->internal)
            continue;
        rf_set(w->arena, properties, field->name, field_schema(w, field));
        if (!field->reference)
            continue;
        rf_set(w->arena, properties, field->reference->ref, field_schema(w, &rf_ref_shape));
        rf_set(w->arena, properties, field->reference->selector,
               field_schema(w, &rf_selector_shape));
    }
}

// A manifest may write an object as a list of one and the reverse, so both forms share one schema.
static rf_value *object_schema(writer *w, const rf_field *object, const rf_value *more) {
    rf_value *properties = rf_edit(w->arena, more);
    add_members(w, object, properties);
    const char *name = rf_sha256_hex(w->arena, rf_bytes_of(rf_json(w->arena, properties)));
    name = rf_format(w->arena, "%.12s%s", name, object->open ? "-open" : "");
    const char *pointer = rf_format(w->arena, "{\"$ref\": \"#/definitions/%s\"}", name);
    rf_value *schema = schema_of(w, "{\"type\": [\"object\", \"array\", \"null\"]}");
    rf_set(w->arena, schema, "properties", properties);
    rf_set(w->arena, schema, "additionalProperties", rf_bool(object->open));
    rf_set(w->arena, schema, "items", schema_of(w, pointer));
    rf_set(w->arena, w->definitions, name, schema);
    return schema_of(w, rf_format(w->arena, "{\"allOf\": [%s]}", pointer));
}

static rf_value *type_schema(writer *w, const rf_field *field) {
    const rf_field *element = field->element;
    if (field->unsupported)
        return schema_of(w, "{\"description\": \"refold does not support this field yet.\"}");
    if (field->secret_ref)
        return object_schema(w, &rf_secret_key_shape, NULL);
    if (field->type == RF_FIELD_OBJECT ||
        (field->type == RF_FIELD_LIST && element->type == RF_FIELD_OBJECT))
        return object_schema(w, element ? element : field, NULL);
    if (element) {
        bool is_list = field->type == RF_FIELD_LIST;
        rf_value *schema = schema_of(w, is_list ? "{\"type\": [\"array\", \"null\"]}"
                                                : "{\"type\": [\"object\", \"null\"]}");
        rf_set(w->arena, schema, is_list ? "items" : "additionalProperties",
               field_schema(w, element));
        return schema;
    }
    return schema_of(
        w, field->type == RF_FIELD_ANY ? "{}"
           : field->type == RF_FIELD_STRING
               ? "{\"type\": [\"string\", \"number\", \"boolean\", \"null\"]}"
           : field->type == RF_FIELD_BOOLEAN
               ? "{\"type\": [\"boolean\", \"string\", \"null\"], \"pattern\": \"^[A-Za-z]{1,5}$\"}"
               : "{\"type\": [\"number\", \"string\", \"null\"], \"pattern\": \"^[-+.0-9eE]+$\"}");
}

static const rf_value *field_schema(writer *w, const rf_field *field) {
    rf_value *schema = type_schema(w, field);
    const rf_value *choices = field->choices ? field->choices : rf_get(field->schema, "enum");
    // Choices are not an enum, because some ignore case, and because "" is allowed for "not set".
    rf_set(w->arena, schema, "examples", field->element ? NULL : choices);
    if (field->immutable && !field->unsupported)
        rf_set_str(w->arena, schema, "description", "A change replaces the object.");
    if (rf_get_str(field->schema, "description"))
        rf_set(w->arena, schema, "description", rf_get(field->schema, "description"));
    return schema;
}

static const rf_value *spec_schema(writer *w, const rf_kind *kind) {
    rf_value *region = rf_object(w->arena), *own = rf_object(w->arena);
    rf_set(w->arena, region, "region",
           rf_takes_region(kind) ? field_schema(w, &rf_string_shape) : NULL);
    rf_set(w->arena, own, "forProvider", object_schema(w, &kind->for_provider, region));
    rf_set(w->arena, own, "initProvider", rf_get(own, "forProvider"));
    return object_schema(w, rf_spec_shape_of(w->arena, kind), own);
}

const rf_value *rf_json_schema(rf_arena *arena, const rf_kind *kind) {
    writer w = {arena, rf_object(arena)};
    rf_value *properties = schema_of(&w, "{\"apiVersion\": {\"type\": \"string\"}, \"status\": {},"
                                         "\"metadata\": {\"type\": \"object\"}}");
    rf_set(arena, properties, "kind", rf_with(arena, NULL, "const", rf_string(arena, kind->name)));
    if (kind->local)
        add_members(&w, &kind->for_provider, properties);
    else
        rf_set(arena, properties, "spec", spec_schema(&w, kind));
    rf_value *schema = schema_of(&w, "{\"$schema\": \"http://json-schema.org/draft-07/schema#\","
                                     "\"type\": \"object\", \"additionalProperties\": false,"
                                     "\"required\": [\"apiVersion\", \"kind\", \"metadata\"]}");
    rf_set_str(arena, schema, "title", kind->id);
    rf_set_str(arena, schema, "description", kind->about);
    rf_set(arena, schema, "properties", properties);
    rf_set(arena, schema, "definitions", w.definitions);
    return schema;
}
