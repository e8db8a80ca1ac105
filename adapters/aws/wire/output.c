// Reads the members of a reply from XML, JSON and headers.
#include "adapters/aws/wire/output.h"

#include "adapters/aws/wire/scalar.h"

#include <string.h>
#include <strings.h>

bool rf_wire_in_reply_body(const rf_member *member) {
    return member->location == RF_IN_BODY || member->location == RF_IN_URI ||
           member->location == RF_IN_QUERY;
}

static const rf_value *misfit(rf_wire_reader *reader, const rf_member *member) {
    reader->misfit = member->wire_name;
    return NULL;
}

static const rf_value *read_scalar(rf_wire_reader *reader, const rf_member *member,
                                   const rf_value *value) {
    const rf_value *scalar = rf_wire_scalar(reader->arena, member->shape->type, value);
    return scalar ? scalar : misfit(reader, member);
}

static char *trimmed(rf_arena *arena, const char *text) {
    static const char space[] = " \t\r\n";
    text += strspn(text, space);
    size_t size = strlen(text);
    while (size && strchr(space, text[size - 1]))
        size--;
    return rf_strndup(arena, text, size);
}

static const rf_value *read_text(rf_wire_reader *reader, const rf_member *member,
                                 const char *text) {
    if (!text || member->shape->type == RF_SHAPE_STRING)
        return rf_string(reader->arena, text);
    text = trimmed(reader->arena, text);
    if (!*text && member->shape->type != RF_SHAPE_BLOB)
        return NULL;
    return read_scalar(reader, member, rf_string(reader->arena, text));
}

// Reads a list or a map from `first` and its later siblings. With a `name`, only the elements of
// that name are read.
static const rf_value *xml_items(rf_wire_reader *reader, const rf_member *member,
                                 const rf_xml *first, const char *name) {
    const rf_member *key = member->shape->key, *item = member->shape->item;
    rf_value *items = key ? rf_object(reader->arena) : rf_list(reader->arena);
    for (const rf_xml *element = first; element; element = element->next) {
        if (name && !rf_eq(element->name, name))
            continue;
        const char *label = key ? rf_xml_child_text(element, key->wire_name) : NULL;
        if (key && !label)
            return misfit(reader, member);
        const rf_xml *content = key ? rf_xml_child(element, item->wire_name) : element;
        rf_add_unsorted(reader->arena, items, label, rf_wire_read_xml(reader, item, content));
    }
    return key && rf_sort_keys(items) ? misfit(reader, member) : items;
}

static const rf_value *xml_member(rf_wire_reader *reader, const rf_member *member,
                                  const rf_xml *parent) {
    if (member->attribute)
        return read_text(reader, member,
                         rf_get_str(parent->attributes, rf_xml_local(member->wire_name)));
    const rf_xml *element = rf_xml_child(parent, member->wire_name);
    if (element && member->flattened && member->shape->item)
        return xml_items(reader, member, element, element->name);
    return rf_wire_read_xml(reader, member, element);
}

const rf_value *rf_wire_read_xml(rf_wire_reader *reader, const rf_member *member,
                                 const rf_xml *element) {
    const rf_shape *shape = member->shape;
    if (!element)
        return NULL;
    if (shape->item)
        return xml_items(reader, member, element->first, NULL);
    if (shape->type != RF_SHAPE_STRUCTURE)
        return read_text(reader, member, element->text);
    rf_value *object = rf_object(reader->arena);
    for (size_t i = 0; i < shape->member_count; i++)
        if (rf_wire_in_reply_body(&shape->members[i]))
            rf_set(reader->arena, object, shape->members[i].name,
                   xml_member(reader, &shape->members[i], element));
    return object;
}

const rf_value *rf_wire_read_json(rf_wire_reader *reader, const rf_member *member,
                                  const rf_value *value) {
    const rf_shape *shape = member->shape;
    if (!value || rf_is(value, RF_NULL))
        return NULL;
    if (!shape->item && shape->type != RF_SHAPE_STRUCTURE)
        return read_scalar(reader, member, value);
    bool list = shape->type == RF_SHAPE_LIST;
    if (!rf_is(value, list ? RF_LIST : RF_OBJECT))
        return misfit(reader, member);
    rf_value *out = list ? rf_list(reader->arena) : rf_object(reader->arena);
    RF_EACH(entry, shape->item ? value : NULL)
        rf_add_unsorted(reader->arena, out, entry->key,
                        rf_wire_read_json(reader, shape->item, entry->value));
    for (size_t i = 0; i < shape->member_count; i++) {
        const rf_member *part = &shape->members[i];
        if (rf_wire_in_reply_body(part))
            rf_set(reader->arena, out, part->name,
                   rf_wire_read_json(reader, part, rf_get(value, part->wire_name)));
    }
    return out;
}

// Takes one item, perhaps quoted, off a header's list. The first `commas` commas are part of the
// item, as in a date.
static const char *take_item(rf_arena *arena, const char **rest, int commas) {
    rf_buf item = {.arena = arena};
    const char *at = *rest + strspn(*rest, " \t");
    bool quoted = *at == '"';
    for (at += quoted; *at && (quoted ? *at != '"' : *at != ',' || commas-- > 0); at++) {
        at += quoted && *at == '\\' && at[1];
        rf_buf_char(&item, *at);
    }
    at += strcspn(at, ",");
    *rest = at + (*at == ',');
    return quoted ? rf_buf_text(&item) : trimmed(arena, rf_buf_text(&item));
}

static const rf_value *header_list(rf_wire_reader *reader, const rf_member *item,
                                   const char *text) {
    bool dates = item->shape->type == RF_SHAPE_TIMESTAMP &&
                 (item->time == RF_TIME_DEFAULT || item->time == RF_TIME_RFC822);
    rf_value *list = rf_list(reader->arena);
    while (*text)
        rf_push(reader->arena, list,
                read_text(reader, item, take_item(reader->arena, &text, dates)));
    return list;
}

static const char *utf8(rf_arena *arena, const char *text) {
    return rf_is_utf8(rf_bytes_of(text)) ? rf_strdup(arena, text)
                                         : rf_one_line(arena, text, strlen(text));
}

static const rf_value *header_value(rf_wire_reader *reader, const rf_member *member,
                                    const char *text) {
    rf_bytes json;
    if (member->json_value)
        return rf_unbase64(reader->arena, text, &json)
                   ? rf_string(reader->arena, utf8(reader->arena, json.data))
                   : misfit(reader, member);
    text = utf8(reader->arena, text);
    if (member->shape->type == RF_SHAPE_LIST)
        return header_list(reader, member->shape->item, text);
    // S3 gives back whatever an object's writer put in Expires, be it a date or not.
    if (member->shape->type == RF_SHAPE_TIMESTAMP)
        return rf_wire_scalar(reader->arena, RF_SHAPE_TIMESTAMP, rf_string(reader->arena, text));
    return read_text(reader, member, text);
}

const rf_value *rf_wire_read_head(rf_wire_reader *reader, const rf_member *member,
                                  const rf_http_response *response, bool lower_keys) {
    if (member->location == RF_IN_STATUS)
        return rf_number(reader->arena, response->status);
    if (member->location != RF_IN_HEADERS) {
        const char *text = rf_http_header_get(&response->headers, member->wire_name);
        return text ? header_value(reader, member, text) : NULL;
    }
    rf_value *map = rf_object(reader->arena);
    size_t prefix = strlen(member->wire_name);
    for (size_t i = 0; i < response->headers.count; i++) {
        const rf_http_header *header = &response->headers.items[i];
        if (strncasecmp(header->name, member->wire_name, prefix) != 0)
            continue;
        const char *key = utf8(reader->arena, header->name + prefix);
        rf_set(reader->arena, map, lower_keys ? rf_lower(reader->arena, key) : key,
               header_value(reader, member->shape->item, header->value));
    }
    return map;
}
