// Finds the required fields that nothing supplies.
#include "engine/manifest/checker.h"

#include <string.h>

static bool holds(const char *outer, const char *inner) {
    size_t size = strlen(outer);
    // strchr also finds the terminating NUL, so equal paths match too.
    return strncmp(outer, inner, size) == 0 && strchr(".[", inner[size]);
}

bool rf_is_supplied(const rf_value *fields_from, const char *path) {
    RF_EACH(flow, fields_from) {
        const char *target = rf_get_str(flow->value, "toField");
        if (target && (holds(target, path) || holds(path, target)))
            return true;
    }
    return false;
}

static bool is_given(const rf_node *node) {
    return node && (node->type != RF_NODE_LIST || node->first);
}

static bool gives(const rf_node *map, const rf_field *field) {
    const rf_reference *reference = field->reference;
    const rf_node *value = rf_node_get(map, field->name);
    if (field->type == RF_FIELD_LIST ? value != NULL : is_given(value))
        return true;
    return reference && (is_given(rf_node_get(map, reference->ref)) ||
                         is_given(rf_node_get(map, reference->selector)));
}

static void report_missing(rf_checker *check, const rf_field *field, const rf_place *at,
                           const rf_suppliers *suppliers) {
    RF_SCRATCH(scratch);
    if (suppliers && suppliers->fields_from &&
        rf_is_supplied(suppliers->fields_from, rf_place_path(&scratch, suppliers->top, at)))
        return;
    if (field->reference)
        rf_problem(check, at, "is required; set it, %s or %s", field->reference->ref,
                   field->reference->selector);
    else
        rf_problem(check, at, "is required");
}

static void check_members(rf_checker *check, const rf_field *object, const rf_place *at,
                          const rf_node *initial, const rf_suppliers *suppliers) {
    const rf_node *map = rf_mapping_of(at->node);
    if (!map && at->node)
        return; // a null, or already reported
    for (size_t i = 0; i < object->field_count; i++) {
        const rf_field *field = &object->fields[i];
        if (!field->required && field->type < RF_FIELD_LIST)
            continue;
        rf_place here = rf_place_of(at, field->name);
        if (field->required && !field->fallback && !gives(map, field) && !gives(initial, field))
            report_missing(check, field, &here, suppliers);
        else if (here.node)
            rf_check_required(check, field, &here, rf_node_get(initial, field->name), suppliers);
    }
}

void rf_check_required(rf_checker *check, const rf_field *field, const rf_place *at,
                       const rf_node *initial, const rf_suppliers *suppliers) {
    if (rf_problems_full(check->set))
        return;
    if (field->type == RF_FIELD_OBJECT) {
        check_members(check, field, at, rf_mapping_of(initial), suppliers);
        return;
    }
    if (!field->element || field->element->type < RF_FIELD_LIST)
        return;
    bool lone_item = field->type == RF_FIELD_LIST && rf_node_is(at->node, RF_NODE_MAP);
    // initProvider can't supply a required field of a list's item, because an update sends the
    // items as forProvider has them.
    if (lone_item) {
        rf_place here = {at, .node = at->node};
        rf_check_required(check, field->element, &here, NULL, suppliers);
        return;
    }
    size_t index = 0;
    RF_CHILDREN(item, at->node) {
        rf_place here = rf_place_in(at, item, index++);
        rf_check_required(check, field->element, &here, NULL, suppliers);
    }
}
