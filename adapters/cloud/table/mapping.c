// Works out where each field of a kind is in requests and replies.
#include "adapters/cloud/table/section.h"

#include <ctype.h>

static const char *const use_keys[RF_USAGE_COUNT] = {[RF_IN_CREATE] = "create",
                                                     [RF_IN_READ] = "read",
                                                     [RF_IN_UPDATE] = "update",
                                                     [RF_IN_DELETE] = "delete"};

// The `names` in force: mappings for the members of nested objects, at any depth.
typedef struct {
    const char *path;
    const rf_value *given;
    rf_value *unused; // the entries that have matched no member yet
} nested_names;

typedef struct {
    rf_table_reader *reader;
    bool camel_case, protobuf_json;
    const char *attribute_map;
    bool omit_zero;        // an enclosing field has `omitZero`
    const rf_field *block; // the object whose members are being resolved, if any
} resolver;

static const char *usual_member(const resolver *self, const rf_field *field) {
    char *member = rf_strdup(self->reader->arena, field->name);
    if (!self->camel_case)
        member[0] = (char)toupper((unsigned char)member[0]);
    return member;
}

static bool is_usually_in(const rf_field *field, rf_usage use) {
    if (field->local || field->internal || field->unsupported || field->meaning == RF_MEANS_TAGS)
        return false;
    return use == RF_IN_UPDATE || (use == RF_IN_CREATE && !field->after_create) ||
           (use == RF_IN_READ && !field->write_only);
}

static void resolve_inside(const resolver *self, rf_mapping *mapping, nested_names names);

static void resolve_with_own_names(const resolver *self, rf_mapping *mapping, rf_section *keys) {
    const rf_value *given = rf_key_typed(keys, "names", RF_OBJECT);
    nested_names names = {rf_format(self->reader->arena, "%s.names", keys->path), given,
                          rf_edit(self->reader->arena, given)};
    resolve_inside(self, mapping, names);
    RF_EACH(name, names.unused)
        rf_section_insist(keys, false, "names", "%s has no member %s", mapping->field->name,
                          name->key);
}

// `attribute: NAME` is short for that key of the table's attribute map, with `text: true`.
static const char *read_member(const resolver *self, rf_section *keys, rf_mapping *mapping) {
    const char *attribute = rf_key_path(keys, "attribute");
    if (!attribute)
        return rf_key_member(keys, "member",
                             mapping->pair ? "Attributes" : usual_member(self, mapping->field));
    mapping->text = true;
    return rf_section_insist(keys, self->attribute_map, "attribute", "needs calls.attributes")
               ? rf_format(self->reader->arena, "%s.%s", self->attribute_map, attribute)
               : NULL;
}

static rf_mapping resolve(const resolver *outer, const rf_field *field, const char *path,
                          const rf_value *given, nested_names outer_names);

// `variant: {when: {FIELD: VALUE}, use: MAPPING}`
static void read_variant(const resolver *self, rf_section *outer, rf_mapping *mapping) {
    rf_section keys = rf_key_section(outer, "variant");
    if (!keys.value)
        return;
    const rf_value *when = rf_key_typed(&keys, "when", RF_OBJECT);
    RF_EACH(test, when) {
        mapping->variant_by = test->key;
        mapping->variant_for = test->value;
    }
    bool known = rf_count(when) == 1 && self->block &&
                 (rf_field_named(self->block, mapping->variant_by) ||
                  rf_field_named(&self->reader->kind->for_provider, mapping->variant_by));
    rf_section_insist(&keys, known, "when",
                      "expected {FIELD: VALUE}, for a member of a block, about another member or a "
                      "top-level field");
    rf_mapping *variant = RF_NEW(self->reader->arena, rf_mapping, 1);
    *variant =
        resolve(self, mapping->field, keys.path, rf_key_any(&keys, "use"), (nested_names){0});
    rf_section_end(&keys);
    rf_section_require(&keys, "use");
    mapping->variant = variant;
}

static void read_encoding(rf_section *keys, rf_mapping *mapping) {
    const rf_field *field = mapping->field;
    mapping->part = rf_key_patterns(keys, "part");
    rf_section_insist(keys, !mapping->part || field->type == RF_FIELD_STRING, "part",
                      "needs a string");
    mapping->json = rf_key_flag(keys, "json");
    mapping->base64 = rf_key_flag(keys, "base64");
    mapping->commas = rf_key_flag(keys, "commas");
    int given = mapping->json + mapping->base64 + mapping->commas;
    bool fits = field->type == RF_FIELD_STRING || (mapping->commas && field->type == RF_FIELD_MAP);
    rf_section_insist(keys, !given || (given == 1 && fits), NULL,
                      "give one of `json`, `base64` and `commas`, for a string");
}

static rf_mapping resolve(const resolver *outer, const rf_field *field, const char *path,
                          const rf_value *given, nested_names outer_names) {
    resolver own = *outer;
    const resolver *self = &own;
    if (given && !rf_is(given, RF_OBJECT)) // `aws: Name` is short for `aws: {member: Name}`
        given = rf_with(self->reader->arena, NULL, "member", given);
    rf_section keys = rf_section_open(self->reader, path, given);
    rf_mapping mapping = {.field = field,
                          .text = rf_key_flag(&keys, "text"),
                          .single = rf_key_flag(&keys, "single"),
                          .prefix = rf_key_source(&keys, "prefix"),
                          .otherwise = rf_key_any(&keys, "otherwise")};
    mapping.omit_zero = own.omit_zero |= rf_key_flag(&keys, "omitZero");
    read_encoding(&keys, &mapping);
    read_variant(self, &keys, &mapping);
    mapping.spellings = rf_key_typed(&keys, "as", RF_OBJECT);
    mapping.switched_by = rf_key_text(&keys, "switchedBy");
    rf_section_insist(&keys, !mapping.switched_by || rf_field_named(field, mapping.switched_by),
                      "switchedBy", "expected a member of the block");
    mapping.keyed_by = rf_key_text(&keys, "keyedBy");
    rf_section_insist(&keys, !mapping.keyed_by || field->type == RF_FIELD_LIST, "keyedBy",
                      "needs a list");
    mapping.pairs = rf_true(rf_key_any(&keys, "pairs")) ? self->camel_case ? "key" : "Key"
                                                        : rf_key_text(&keys, "pairs");
    rf_section_insist(&keys, !mapping.pairs || field->type == RF_FIELD_MAP, "pairs", "needs a map");
    mapping.pair = rf_key_text(&keys, "pair");
    const char *pair_key = rf_key_text(&keys, "pairKey");
    rf_section_insist(&keys, !pair_key || mapping.pair, "pairKey", "needs `pair`");
    mapping.pair_key = pair_key ? pair_key : "Key";
    mapping.text |= mapping.pair != NULL;
    mapping.keeps_key = rf_key_flag(&keys, "keepsKey");
    mapping.when_empty = rf_key_any(&keys, "whenEmpty");
    rf_section_check_template(&keys, "whenEmpty", mapping.when_empty);
    rf_section_insist(&keys, !mapping.when_empty || field->type == RF_FIELD_STRING, "whenEmpty",
                      "needs a string");
    const char *member = read_member(self, &keys, &mapping);
    for (rf_usage use = 0; use < RF_USAGE_COUNT; use++)
        mapping.member[use] =
            rf_key_member(&keys, use_keys[use], is_usually_in(field, use) ? member : NULL);
    bool is_read_switch = field->type == RF_FIELD_BOOLEAN && mapping.member[RF_IN_READ];
    if (self->protobuf_json && is_read_switch && !mapping.otherwise)
        mapping.otherwise = rf_bool(false); // protobuf's JSON leaves out what is false
    rf_section_insist(&keys, !mapping.single || field->type == RF_FIELD_LIST, "single",
                      "needs a list");
    if (rf_get(given, "names"))
        resolve_with_own_names(self, &mapping, &keys);
    else
        resolve_inside(self, &mapping, outer_names);
    rf_section_end(&keys);
    return mapping;
}

// Resolves a list's element or an object's members.
static void resolve_inside(const resolver *self, rf_mapping *mapping, nested_names names) {
    rf_arena *arena = self->reader->arena;
    const rf_field *field = mapping->field;
    if (field->type == RF_FIELD_LIST) {
        rf_mapping *element = RF_NEW(arena, rf_mapping, 1);
        element->field = field->element;
        resolve_inside(self, element, names);
        mapping->element = element;
    }
    if (field->type != RF_FIELD_OBJECT)
        return;
    resolver inner = *self;
    inner.block = field;
    rf_mapping *parts = RF_NEW(arena, rf_mapping, field->field_count);
    for (size_t i = 0; i < field->field_count; i++) {
        const char *name = field->fields[i].name;
        const rf_value *given = rf_get(names.given, name);
        if (given)
            rf_set(arena, names.unused, name, NULL);
        const char *path = given ? rf_format(arena, "%s.%s", names.path, name) : name;
        parts[i] = resolve(&inner, &field->fields[i], path, given, names);
        if (rf_eq(name, mapping->switched_by))
            parts[i].member[RF_IN_READ] = parts[i].member[RF_IN_UPDATE] = name;
    }
    mapping->parts = parts;
}

void rf_read_mappings(rf_table_reader *reader, const rf_value *given, rf_table *table) {
    const resolver self = {.reader = reader,
                           .camel_case = table->camel_case,
                           .protobuf_json = table->protobuf_json,
                           .attribute_map = table->attributes.map};
    const rf_field *all = &table->kind->for_provider;
    rf_mapping *mappings = RF_NEW(reader->arena, rf_mapping, all->field_count);
    for (size_t i = 0; i < all->field_count; i++) {
        const rf_field *field = &all->fields[i];
        const char *path =
            rf_format(reader->arena, "fields.%s.%s", field->name, table->kind->cloud);
        mappings[i] = resolve(&self, field, path, rf_get(given, field->name), (nested_names){0});
    }
    table->mappings.items = mappings;
    table->mappings.count = all->field_count;
}
