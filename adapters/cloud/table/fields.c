// Converts a kind's fields to the API's members and back, following their mappings.
#include "adapters/cloud/table/operation.h"
#include "adapters/cloud/table/protobuf_json.h"
#include "adapters/cloud/table/reshape.h"
#include "refold/meaning.h"

#include <assert.h>
#include <string.h>
#include <strings.h>

// The topic "news" becomes "projects/shop/topics/news". A name with a slash is full already.
static const rf_value *full_name(rf_operation *op, const rf_mapping *mapping, const char *name) {
    const char *prefix = strchr(name, '/') ? NULL : rf_str(rf_op_pick(op, NULL, mapping->prefix));
    return rf_string(op->arena, prefix ? rf_format(op->arena, "%s%s", prefix, name) : name);
}

// Takes the prefix off again, unless the manifest gives the full name.
static const rf_value *short_name(rf_operation *op, const rf_mapping *mapping, const char *name) {
    const char *prefix = rf_str(rf_op_pick(op, NULL, mapping->prefix));
    bool shortens = prefix && rf_starts(name, prefix) &&
                    !rf_eq(name, rf_get_str(op->task->inputs, mapping->field->name));
    return rf_string(op->arena, shortens ? name + strlen(prefix) : name);
}

static const rf_value *put(rf_operation *op, const rf_value *into, const rf_mapping *mapping,
                           const rf_value *value, rf_usage use);

static const rf_value *take(rf_operation *op, const rf_mapping *mapping, const rf_value *from);

// The mapping of a block's member in a write. `block` is the block's value in the inputs.
static const rf_mapping *variant_to_send(rf_operation *op, const rf_mapping *outer,
                                         const rf_mapping *part, const rf_value *block) {
    if (!part->variant)
        return part;
    const char *by = part->variant_by;
    bool is_sibling = rf_field_named(outer->field, by);
    const rf_value *value = is_sibling ? rf_get(block, by) : rf_op_var(op, by);
    if (!value && !is_sibling)
        value = rf_op_read_named(op, by, rf_op_var(op, "item"));
    return rf_equal(value, part->variant_for) ? part->variant : part;
}

// The same in a read. `block` is the block as the API has it.
static const rf_mapping *variant_to_read(rf_operation *op, const rf_mapping *outer,
                                         const rf_mapping *part, const rf_value *block) {
    if (!part->variant)
        return part;
    const rf_field *sibling = rf_field_named(outer->field, part->variant_by);
    const rf_value *value = sibling ? take(op, &outer->parts[sibling - outer->field->fields], block)
                                    : rf_op_read_named(op, part->variant_by, rf_op_var(op, "item"));
    return rf_equal(value, part->variant_for) ? part->variant : part;
}

// Gives `into` with each member of an object field.
static const rf_value *put_parts(rf_operation *op, const rf_value *into, const rf_mapping *mapping,
                                 const rf_value *value, rf_usage use) {
    const rf_field *field = mapping->field;
    for (size_t i = 0; i < field->field_count; i++) {
        const rf_value *member = rf_get(value, field->fields[i].name);
        into = put(op, into, variant_to_send(op, mapping, &mapping->parts[i], value),
                   member ? member : field->fields[i].fallback, use);
    }
    return into;
}

static const rf_value *to_api(rf_operation *op, const rf_mapping *mapping, const rf_value *value,
                              rf_usage use) {
    const rf_field *field = mapping->field;
    if (field->type == RF_FIELD_LIST && rf_is(value, RF_LIST)) {
        rf_value *list = rf_list(op->arena);
        RF_EACH(item, value)
            rf_push(op->arena, list, to_api(op, mapping->element, item->value, use));
        return mapping->single ? rf_item(list, 0) : list;
    }
    if (field->type != RF_FIELD_OBJECT || !rf_is(value, RF_OBJECT))
        return value;
    return put_parts(op, rf_object(op->arena), mapping, value, use);
}

// A copy of a list of {Key, Value}, with one more pair.
static const rf_value *with_pair(rf_arena *arena, const rf_value *pairs, const rf_mapping *mapping,
                                 const rf_value *value) {
    rf_value *list = pairs ? rf_edit(arena, pairs) : rf_list(arena), *pair = rf_object(arena);
    rf_set_str(arena, pair, mapping->pair_key, mapping->pair);
    rf_set(arena, pair, "Value", value);
    rf_push(arena, list, pair);
    return list;
}

// A template that is a mapping, such as a policy document, is sent as JSON text.
static const rf_value *in_place_of_empty(rf_operation *op, const rf_mapping *mapping) {
    const rf_value *filled = rf_op_fill_if_known(op, mapping->when_empty);
    return filled ? rf_string(op->arena, rf_text_of(op->arena, filled)) : NULL;
}

// Gives `into` with the field's value at its member.
static const rf_value *put(rf_operation *op, const rf_value *into, const rf_mapping *mapping,
                           const rf_value *value, rf_usage use) {
    const char *member = mapping->member[use];
    if (value && mapping->when_empty && rf_is_zero(value))
        value = in_place_of_empty(op, mapping);
    if (rf_eq(member, ".") && mapping->field->type == RF_FIELD_OBJECT && rf_is(value, RF_OBJECT))
        return put_parts(op, into, mapping, value, use);
    value = member ? to_api(op, mapping, value, use) : NULL;
    if (!value || (mapping->omit_zero && rf_is_zero(value) && !mapping->field->by_presence))
        return into;
    value = rf_reshape_for_api(op, mapping, value);
    if (mapping->prefix && rf_str(value))
        value = full_name(op, mapping, rf_str(value));
    if (mapping->text && !rf_is(value, RF_NULL))
        value = rf_string(op->arena, rf_text_of(op->arena, value));
    if (mapping->pair)
        value = with_pair(op->arena, rf_at(into, member), mapping, value);
    if (rf_eq(member, "."))
        return rf_merge(op->arena, into, value);
    if (rf_is(value, RF_OBJECT))
        value = rf_merge(op->arena, rf_at(into, member), value);
    return rf_with(op->arena, into, member, value);
}

// S3 takes a filter rule's name in lower case and shows it capitalised, so case doesn't count.
static const rf_value *value_of_pair(const rf_mapping *mapping, const rf_value *pairs) {
    RF_EACH(pair, pairs)
        if (!strcasecmp(rf_bytes_of(rf_get_str(pair->value, mapping->pair_key)).data,
                        mapping->pair))
            return rf_get(pair->value, "Value");
    return NULL;
}

static const rf_value *from_api(rf_operation *op, const rf_mapping *mapping,
                                const rf_value *value) {
    const rf_field *field = mapping->field;
    if (field->type == RF_FIELD_LIST && rf_is(value, RF_LIST)) {
        rf_value *list = rf_list(op->arena);
        RF_EACH(item, value)
            rf_push(op->arena, list, from_api(op, mapping->element, item->value));
        return list;
    }
    if (field->type == RF_FIELD_OBJECT && rf_is(value, RF_OBJECT)) {
        rf_value *object = rf_object(op->arena);
        for (size_t i = 0; i < field->field_count; i++)
            rf_set(op->arena, object, field->fields[i].name,
                   take(op, variant_to_read(op, mapping, &mapping->parts[i], value), value));
        return object;
    }
    if (field->meaning == RF_MEANS_POLICY && op->table->encodes_policies && rf_str(value))
        return rf_string(op->arena, rf_url_decode(op->arena, rf_str(value)));
    return value;
}

// Gives the field's value from an item, or from an object nested in an item.
static const rf_value *take(rf_operation *op, const rf_mapping *mapping, const rf_value *from) {
    const rf_value *value = rf_op_pick(op, from, mapping->member[RF_IN_READ]);
    if (mapping->pair)
        value = value_of_pair(mapping, value);
    if (mapping->text && mapping->field->type != RF_FIELD_STRING)
        value = rf_json_read(op->arena, rf_str(value));
    value = rf_reshape_from_api(op, mapping, value);
    if (!value)
        return mapping->otherwise;
    if (mapping->prefix && rf_str(value) && mapping->field->meaning != RF_MEANS_LINK)
        return short_name(op, mapping, rf_str(value));
    if (mapping->single)
        value = rf_with(op->arena, NULL, "[0]", value);
    return from_api(op, mapping, value);
}

static bool is_empty(const rf_value *value) {
    return rf_is_zero(value) && !rf_is(value, RF_BOOL) && !rf_is(value, RF_NUMBER);
}

rf_value *rf_op_send_fields(rf_operation *op, rf_value *params, const rf_value *values,
                            rf_usage use, const char *update) {
    if (!params)
        return NULL;
    const rf_value *filled = params;
    RF_EACH_OF(mapping, op->table->mappings) {
        const rf_field *field = mapping->field;
        const rf_value *value = rf_get(values, field->name);
        if (update && !rf_eq(field->update, update))
            continue;
        if (op->table->protobuf_json)
            value = rf_as_protobuf_json(op->arena, field, value, update != NULL);
        else if (!update && is_empty(value)) // an update sends "" or [] to clear a value
            value = NULL;
        if (!value)
            continue;
        if (!rf_eq(field->name, "region"))
            filled = put(op, filled, mapping, value, use);
    }
    return op->result->fault ? NULL : rf_edit(op->arena, filled);
}

rf_value *rf_op_update_params(rf_operation *op) {
    return rf_op_send_fields(op, rf_op_target(op), op->task->inputs, RF_IN_UPDATE, op->task->call);
}

rf_value *rf_op_body(rf_operation *op, const rf_write_step *step, const rf_value *params) {
    return params ? rf_edit(op->arena, step->into ? rf_at(params, step->into) : params) : NULL;
}

rf_value *rf_op_with_body(rf_operation *op, const rf_write_step *step, const rf_value *params,
                          rf_value *body) {
    if (!body || !step->into)
        return body;
    return rf_edit(op->arena, rf_with(op->arena, params, step->into, body));
}

const rf_value *rf_op_read_field(rf_operation *op, const rf_field *field, const rf_value *item) {
    size_t index = (size_t)(field - op->kind->for_provider.fields);
    assert(index < op->table->mappings.count);
    return take(op, &op->table->mappings.items[index], item);
}

const rf_value *rf_op_read_named(rf_operation *op, const char *name, const rf_value *item) {
    return rf_op_read_field(op, rf_field_named(&op->kind->for_provider, name), item);
}

bool rf_op_same(rf_operation *op, const char *field, const rf_value *a, const rf_value *b) {
    if (rf_is_zero(a) || rf_is_zero(b))
        return rf_is_zero(a) && rf_is_zero(b);
    const rf_field *known = rf_field_named(&op->kind->for_provider, field);
    return known ? rf_equal(rf_normal(op->arena, known, a), rf_normal(op->arena, known, b))
                 : rf_equal(a, b);
}
