// The form `attributes`: fields that the API holds as a map of strings, as SQS and SNS do.
//
//     attributes:
//       {map: Attributes, set: SetTopicAttributes, name: AttributeName, value: AttributeValue}
//
// A field joins the map with `aws: {attribute: NAME}`. If `set` is given, an update that has no
// entry in `updates` is made by calling `set` for one attribute.
#include "adapters/cloud/forms/write_forms.h"

rf_attribute_map rf_attributes_parse(rf_section *calls) {
    rf_section keys = rf_key_section(calls, "attributes");
    rf_attribute_map attributes = {.map = rf_key_path(&keys, "map"),
                                   .set = rf_key_text(&keys, "set"),
                                   .name = rf_key_path(&keys, "name"),
                                   .value = rf_key_path(&keys, "value")};
    rf_section_end(&keys);
    rf_section_require(&keys, "map");
    rf_section_insist(&keys, !attributes.set || (attributes.name && attributes.value), "set",
                      "needs `name` and `value`");
    return attributes;
}

void rf_attributes_check(rf_table_checker *checker) {
    const rf_attribute_map *attributes = &checker->table->attributes;
    const rf_call_spec request = {.call = attributes->set, .where = "calls.attributes"};
    rf_check_request(checker, &request);
    rf_check_path(checker, request.where, request.call, RF_API_REQUEST, attributes->name);
    rf_check_path(checker, request.where, request.call, RF_API_REQUEST, attributes->value);
}

// If a field has `clears` and the inputs omit it, the update sends "" to clear the attribute.
static const rf_value *values_to_send(rf_operation *op) {
    rf_value *values = rf_edit(op->arena, op->task->inputs);
    RF_EACH_OF(mapping, op->table->mappings)
        if (mapping->field->clears && !rf_get(values, mapping->field->name))
            rf_set_str(op->arena, values, mapping->field->name, "");
    return values;
}

bool rf_attributes_set(rf_operation *op, const char *only, bool last) {
    const rf_attribute_map *attributes = &op->table->attributes;
    const rf_value *sent = rf_op_send_fields(op, rf_object(op->arena), values_to_send(op),
                                             RF_IN_UPDATE, op->task->call);
    rf_value *params = rf_op_target(op);
    if (!params)
        return false;
    RF_EACH(attribute, rf_at(sent, attributes->map)) {
        if (only && !rf_eq(attribute->key, only))
            continue;
        rf_set_at(op->arena, params, attributes->name, rf_string(op->arena, attribute->key));
        rf_set_at(op->arena, params, attributes->value, attribute->value);
    }
    return rf_op_step(op, attributes->set, params, last);
}
