// Turns a kind's fields, or an XRD's schema, into a schema that Kubernetes calls structural.
#include "engine/crds/schema.h"

#include "engine/base/phrases.h"
#include "engine/catalog/xrd_kind.h"
#include "engine/manifest/checker.h"

#define INT_OR_STRING "x-kubernetes-int-or-string"

rf_value *rf_crd_open_schema(rf_arena *arena, const char *type, const rf_value *properties) {
    rf_value *schema = rf_object(arena);
    rf_set_str(arena, schema, "type", type);
    rf_set(arena, schema, "x-kubernetes-preserve-unknown-fields", rf_bool(true));
    rf_set(arena, schema, "properties", rf_count(properties) ? properties : NULL);
    return schema;
}

static rf_value *schema_with(rf_arena *arena, const char *key, const rf_value *value) {
    rf_value *schema = rf_object(arena);
    rf_set(arena, schema, key, value);
    return schema;
}

static rf_value *typed(rf_arena *arena, const char *type) {
    return schema_with(arena, "type", rf_string(arena, type));
}

static void add_note(rf_arena *arena, rf_value *notes, bool applies, const char *note) {
    if (applies)
        rf_push(arena, notes, rf_string(arena, note));
}

static void add_value_notes(rf_arena *arena, rf_value *notes, const rf_value *choices,
                            const rf_value *fallback) {
    if (rf_count(choices))
        add_note(arena, notes, true, rf_format(arena, "One of %s.", rf_json(arena, choices)));
    if (rf_eq(rf_str(fallback), "$name"))
        add_note(arena, notes, true, "The default is metadata.name.");
    else if (fallback)
        add_note(arena, notes, true,
                 rf_format(arena, "The default is %s.", rf_json(arena, fallback)));
}

static rf_value *described(rf_arena *arena, rf_value *schema, const rf_value *notes) {
    rf_set_str(arena, schema, "description", rf_count(notes) ? rf_joined(arena, notes, " ") : NULL);
    return schema;
}

// Kinds that come from files.

typedef struct {
    rf_arena *arena;
    // Upstream's versions write a block of forProvider as an object or as a list of one. Without a
    // webhook, either shape may be stored under any version, so blocks get no type.
    bool either_shape;
    // Each node costs the API server memory. A terse schema has no descriptions, and only the
    // members that need a type: those that may be or hold a string.
    bool terse;
    const rf_value *also_numbers; // the names of string fields that may be whole numbers
} writer;

static rf_value *field_schema(const writer *w, const rf_field *field);

static const rf_value *reference_schema(const writer *w, const rf_field *field, bool by_name) {
    const rf_field *shape = !by_name                       ? &rf_selector_shape
                            : field->type == RF_FIELD_LIST ? &rf_refs_shape
                                                           : &rf_ref_shape;
    rf_value *schema = field_schema(&(writer){w->arena, .terse = true}, shape);
    rf_set_str(w->arena, schema, "description",
               rf_format(w->arena, "Takes %s from the %s with %s.", field->name,
                         field->reference->to, by_name ? "this name" : "these labels"));
    return schema;
}

// A misread scalar can't pass for one of a field's choices.
static bool needs_type(const rf_field *field) {
    bool needs = field->type == RF_FIELD_STRING || (field->element && needs_type(field->element));
    for (size_t i = 0; i < field->field_count; i++)
        needs |= needs_type(&field->fields[i]);
    return needs && !field->unsupported && !field->choices;
}

static rf_value *members_of(const writer *w, const rf_field *object) {
    rf_value *properties = rf_object(w->arena);
    for (size_t i = 0; i < object->field_count; i++) {
        const rf_field *field = &object->fields[i];
        if (field->internal || rf_eq(field->name, RF_NAME_INPUT) ||
            (w->terse && !needs_type(field)))
            continue;
        rf_set(w->arena, properties, field->name, field_schema(w, field));
        if (!field->reference || field->unsupported || w->terse)
            continue;
        rf_set(w->arena, properties, field->reference->ref, reference_schema(w, field, true));
        rf_set(w->arena, properties, field->reference->selector, reference_schema(w, field, false));
    }
    return properties;
}

static rf_value *container_schema(const writer *w, const rf_field *field) {
    bool is_list = field->type == RF_FIELD_LIST;
    bool is_block = is_list && w->either_shape && field->element->type == RF_FIELD_OBJECT;
    rf_value *schema = is_block ? rf_crd_open_schema(w->arena, NULL, NULL)
                                : typed(w->arena, is_list ? "array" : "object");
    rf_set(w->arena, schema, is_list ? "items" : "additionalProperties",
           field_schema(w, field->element));
    return schema;
}

// kubectl reads a bare 8.0 as 8 and `no` as false before refold sees them, so a string must arrive
// as one. A number may arrive in quotes, which loses nothing.
static rf_value *type_schema(const writer *w, const rf_field *field) {
    rf_arena *arena = w->arena;
    if (field->unsupported || field->type == RF_FIELD_ANY || field->type == RF_FIELD_NUMBER)
        return rf_crd_open_schema(arena, NULL, NULL);
    if (field->secret_ref)
        return field_schema(&(writer){arena, .terse = true}, &rf_secret_key_shape);
    if (field->type == RF_FIELD_OBJECT)
        return rf_crd_open_schema(arena, w->either_shape ? NULL : "object", members_of(w, field));
    if (field->element)
        return container_schema(w, field);
    if (field->type == RF_FIELD_INTEGER || field->meaning == RF_MEANS_PROTOCOL ||
        rf_has_str(w->also_numbers, field->name))
        return schema_with(arena, INT_OR_STRING, rf_bool(true));
    return typed(arena, field->type == RF_FIELD_BOOLEAN ? "boolean" : "string");
}

static const rf_value *notes_on(rf_arena *arena, const rf_field *field) {
    rf_value *notes = rf_list(arena);
    add_note(arena, notes, field->unsupported, "Not supported yet: refold refuses a value.");
    if (field->unsupported)
        return notes;
    add_note(arena, notes, field->type == RF_FIELD_INTEGER, "A whole number.");
    add_note(arena, notes, field->type == RF_FIELD_NUMBER, "A number.");
    add_note(arena, notes, field->secret_ref, "The Secret and key that hold the value.");
    add_note(arena, notes, field->meaning == RF_MEANS_POLICY, "A policy, compared by meaning.");
    add_note(arena, notes, field->meaning == RF_MEANS_TAGS, "Keys that others set are left alone.");
    add_note(arena, notes, field->required,
             field->reference ? "Required, unless a reference gives it." : "Required.");
    add_value_notes(arena, notes, field->choices, field->fallback);
    add_note(arena, notes, field->immutable, "A change replaces the object.");
    if (field->interrupts)
        add_note(arena, notes, true, rf_format(arena, "A change %s.", field->interrupts));
    add_note(arena, notes, field->write_only, "Reads don't show it, so drift goes unseen.");
    return notes;
}

static rf_value *field_schema(const writer *w, const rf_field *field) {
    return described(w->arena, type_schema(w, field), w->terse ? NULL : notes_on(w->arena, field));
}

static const rf_value *inputs_schema(rf_arena *arena, const rf_kind *kind, const rf_value *parts,
                                     bool terse) {
    static const rf_field region = {"region", .immutable = true};
    writer w = {arena, .either_shape = true, .terse = terse,
                .also_numbers = rf_get(parts, "alsoNumbers")};
    rf_value *fields = members_of(&w, &kind->for_provider);
    if (rf_takes_region(kind))
        rf_set(arena, fields, "region",
               field_schema(&w, kind->global ? &rf_string_shape : &region));
    return rf_crd_open_schema(arena, "object", fields);
}

rf_value *rf_crd_properties(rf_arena *arena, const rf_kind *kind, const rf_value *parts) {
    writer w = {.arena = arena};
    if (kind->local)
        return members_of(&w, &kind->for_provider);
    rf_value *spec = members_of(&w, rf_spec_shape_of(arena, kind));
    rf_set(arena, spec, "forProvider", inputs_schema(arena, kind, parts, false));
    rf_set(arena, spec, "initProvider", inputs_schema(arena, kind, parts, true));
    RF_EACH(setting, rf_get(parts, "settings")) {
        rf_value *member = rf_edit(arena, rf_get(spec, setting->key)), *notes = rf_list(arena);
        rf_push(arena, notes, setting->value);
        rf_push(arena, notes, rf_get(member, "description"));
        rf_set(arena, spec, setting->key, described(arena, member, notes));
    }
    return schema_with(arena, "spec", rf_crd_open_schema(arena, "object", spec));
}

// Kinds that XRDs define. Below, `peers` lists the schemas that the XRD's versions have at the same
// path. NULL drops all types.

static const rf_value *peers_at(rf_arena *arena, const rf_value *peers, const char *keyword,
                                const char *property) {
    rf_value *below = peers ? rf_list(arena) : NULL;
    RF_EACH(peer, peers) {
        const rf_value *found = rf_get(peer->value, keyword);
        rf_push(arena, below, property ? rf_get(found, property) : found);
    }
    return below;
}

// An object is stored as it was written, and read in any version. So a type can only stay if no
// version has another.
static const char *agreed_type(const rf_value *written, const rf_value *peers) {
    const char *type = rf_true(rf_get(written, INT_OR_STRING)) ? NULL : rf_get_str(written, "type");
    RF_EACH(peer, peers)
        if (!rf_eq(rf_get_str(peer->value, "type"), type))
            return NULL;
    return peers ? type : NULL;
}

static rf_value *loosened(rf_arena *arena, const rf_value *written, const rf_value *peers,
                          bool required);

static rf_value *loosened_properties(rf_arena *arena, const rf_value *written,
                                     const rf_value *peers) {
    rf_value *properties = rf_object(arena);
    RF_EACH(each, rf_get(written, "properties"))
        if (each->key)
            rf_add_unsorted(arena, properties, each->key,
                            loosened(arena, each->value,
                                     peers_at(arena, peers, "properties", each->key),
                                     rf_has_str(rf_get(written, "required"), each->key)));
    return properties;
}

static rf_value *loosened_shape(rf_arena *arena, const rf_value *written, const rf_value *peers) {
    const char *type = agreed_type(written, peers);
    const char *keyword = rf_eq(type, "array") ? "items" : "additionalProperties";
    const rf_value *element = rf_get(written, keyword);
    // Where versions could differ in the keys that they know, a map's type would refuse some.
    bool is_map = rf_eq(type, "object") && rf_is(element, RF_OBJECT) &&
                  !rf_count(peers_at(arena, peers, "properties", NULL));
    if (!type || (rf_eq(type, "object") && !is_map))
        return rf_crd_open_schema(arena, type, loosened_properties(arena, written, peers));
    rf_value *schema = typed(arena, type);
    if (is_map || rf_eq(type, "array"))
        rf_set(arena, schema, keyword,
               loosened(arena, element, peers_at(arena, peers, keyword, NULL), false));
    return schema;
}

static rf_value *loosened(rf_arena *arena, const rf_value *written, const rf_value *peers,
                          bool required) {
    rf_value *notes = rf_list(arena);
    const char *description = rf_get_str(written, "description");
    const rf_value *fallback = rf_get(written, "default");
    add_note(arena, notes, !rf_blank(description), description);
    add_note(arena, notes, required && !fallback, "Required.");
    add_value_notes(arena, notes, rf_get(written, "enum"),
                    rf_is(fallback, RF_OBJECT) && !rf_count(fallback) ? NULL : fallback);
    return described(arena, loosened_shape(arena, written, peers), notes);
}

rf_value *rf_crd_xrd_properties(rf_arena *arena, const rf_value *xrd, const rf_value *version,
                                bool claim) {
    rf_value *specs = rf_list(arena);
    RF_EACH(each, rf_at(xrd, "spec.versions"))
        rf_push(arena, specs,
                rf_at(rf_xrd_schema(arena, xrd, each->value, claim), "properties.spec"));
    const rf_value *written = rf_get(rf_xrd_schema(arena, xrd, version, claim), "properties");
    rf_value *properties =
        schema_with(arena, "spec", loosened(arena, rf_get(written, "spec"), specs, false));
    // A patch may put any type into the status, and one mismatch would keep all of it out.
    rf_set(arena, properties, "status", loosened(arena, rf_get(written, "status"), NULL, false));
    return properties;
}
