// Gives a field's value the shape that it has in the API, and the reverse.
#include "adapters/cloud/table/reshape.h"

#include "refold/whole_match.h"

#include <string.h>

const char *rf_link_path(rf_arena *arena, const char *prefix, const char *link) {
    if (!strchr(link, '/'))
        return rf_format(arena, "%s%s", prefix, link);
    if (rf_starts(link, "global/") || rf_starts(link, "regions/")) {
        size_t start = strlen("projects/"), end = start + strcspn(prefix + start, "/");
        return rf_format(arena, "%.*s/%s", (int)end, prefix, link);
    }
    const char *path = rf_starts(link, "projects/") ? NULL : strstr(link, "/projects/");
    return path ? path + 1 : link;
}

static const rf_value *as_paths(rf_arena *arena, const char *prefix, const rf_value *links) {
    if (!rf_is(links, RF_LIST))
        return rf_blank(rf_str(links))
                   ? links
                   : rf_string(arena, rf_link_path(arena, prefix, rf_str(links)));
    rf_value *paths = rf_list(arena);
    RF_EACH(link, links)
        rf_push(arena, paths, as_paths(arena, prefix, link->value));
    return paths;
}

static const rf_value *as_map(rf_arena *arena, const rf_mapping *mapping, const rf_value *list) {
    const char *key = mapping->keyed_by;
    rf_value *map = rf_object(arena);
    RF_EACH(item, list) {
        rf_value *rest = rf_edit(arena, item->value);
        if (!mapping->keeps_key)
            rf_set(arena, rest, key, NULL);
        rf_set(arena, map, rf_bytes_of(rf_get_str(item->value, key)).data, rest);
    }
    return map;
}

static const rf_value *as_list(rf_arena *arena, const char *key, const rf_value *map) {
    rf_value *list = rf_list(arena);
    RF_EACH(entry, map)
        rf_push(arena, list, rf_with(arena, entry->value, key, rf_string(arena, entry->key)));
    return list;
}

static const rf_value *as_pairs(const rf_operation *op, const char *key, const rf_value *map) {
    bool camel = op->table->camel_case;
    rf_value *pairs = rf_list(op->arena);
    RF_EACH(entry, map) {
        rf_value *pair = rf_object(op->arena);
        rf_set_str(op->arena, pair, key, entry->key);
        rf_set(op->arena, pair, camel ? "value" : "Value", entry->value);
        rf_push(op->arena, pairs, pair);
    }
    return pairs;
}

static const rf_value *from_pairs(const rf_operation *op, const char *key, const rf_value *pairs) {
    bool camel = op->table->camel_case;
    rf_value *map = rf_object(op->arena);
    RF_EACH(pair, pairs)
        rf_set_str(op->arena, map, rf_bytes_of(rf_get_str(pair->value, key)).data,
                   rf_bytes_of(rf_get_str(pair->value, camel ? "value" : "Value")).data);
    return map;
}

// "b, a" becomes ["a", "b"], and so does each value of a map.
static const rf_value *split(rf_arena *arena, const rf_value *value) {
    rf_value *parts = rf_str(value) ? rf_list(arena) : rf_object(arena);
    RF_EACH(entry, value)
        rf_set(arena, parts, entry->key, split(arena, entry->value));
    for (char *rest = rf_str(value) ? rf_strdup(arena, rf_str(value)) : NULL; rest;) {
        const char *part = strsep(&rest, ", ");
        rf_push(arena, parts, *part ? rf_string(arena, part) : NULL);
    }
    return rf_str(value) ? rf_sorted_strings(arena, parts, NULL) : parts;
}

static const rf_value *joined(rf_arena *arena, const rf_value *value) {
    if (rf_is(value, RF_OBJECT)) {
        rf_value *map = rf_object(arena);
        RF_EACH(entry, value)
            rf_set(arena, map, entry->key, joined(arena, entry->value));
        return map;
    }
    rf_buf text = {.arena = arena};
    RF_EACH(part, rf_sorted_strings(arena, value, NULL))
        rf_buf_format(&text, "%s%s", text.size ? "," : "", rf_str(part->value));
    return rf_string(arena, rf_buf_text(&text));
}

bool rf_same_commas(rf_arena *arena, const rf_value *a, const rf_value *b) {
    return rf_equal(split(arena, a), split(arena, b));
}

static const rf_value *as_document(rf_operation *op, const rf_field *field, const char *text) {
    const rf_value *document = rf_json_read(op->arena, text);
    if (!document)
        rf_op_refuse(op, RF_FAULT_INVALID, "%s must be JSON", field->name);
    return document ? document : rf_null();
}

const rf_value *rf_reshape_for_api(rf_operation *op, const rf_mapping *mapping,
                                   const rf_value *value) {
    rf_arena *arena = op->arena;
    const char *is_on = mapping->switched_by;
    if (is_on) { // only the block's reset has that member, and a patch turns the reset into null
        bool on = rf_is(value, RF_OBJECT) && !rf_get(value, is_on);
        return rf_with(arena, on ? value : NULL, is_on, rf_bool(on));
    }
    if (mapping->json)
        return as_document(op, mapping->field, rf_str(value));
    if (mapping->base64)
        return rf_string(arena, rf_base64(arena, rf_bytes_of(rf_str(value))));
    if (mapping->commas)
        return split(arena, value);
    if (mapping->pairs)
        return as_pairs(op, mapping->pairs, value);
    if (mapping->keyed_by)
        return as_map(arena, mapping, value);
    const rf_value *spelling = rf_get(mapping->spellings, rf_text_of(arena, value));
    if (spelling)
        return spelling;
    bool is_link = mapping->field->meaning == RF_MEANS_LINK;
    const char *prefix = is_link ? rf_str(rf_op_pick(op, NULL, mapping->prefix)) : NULL;
    return prefix ? as_paths(arena, prefix, value) : value;
}

const rf_value *rf_reshape_from_api(rf_operation *op, const rf_mapping *mapping,
                                    const rf_value *value) {
    if (mapping->switched_by)
        return rf_true(rf_get(value, mapping->switched_by)) ? value : NULL;
    if (mapping->part) {
        const char *part = rf_match_part(op->arena, mapping->part, rf_str(value));
        return rf_blank(part) ? NULL : rf_string(op->arena, part);
    }
    if (mapping->json)
        return rf_is_zero(value) ? NULL : rf_string(op->arena, rf_json(op->arena, value));
    if (mapping->commas && value)
        return joined(op->arena, value);
    if (mapping->pairs && value)
        return from_pairs(op, mapping->pairs, value);
    if (mapping->keyed_by && value)
        return as_list(op->arena, mapping->keyed_by, value);
    RF_EACH(spelling, mapping->spellings)
        if (rf_equal(spelling->value, value))
            return mapping->field->type == RF_FIELD_STRING ? rf_string(op->arena, spelling->key)
                                                           : rf_json_read(op->arena, spelling->key);
    return value;
}
