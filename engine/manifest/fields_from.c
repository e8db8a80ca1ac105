// Checks spec.fieldsFrom beyond its fields' types. Each entry, a "flow", copies a value from
// another resource into forProvider.
#include "engine/manifest/checker.h"

#include <string.h>

enum { MOST_FLOWS = 256 };

static void refuse_target(rf_checker *check, const rf_field *object, const rf_place *at,
                          const char *key) {
    RF_SCRATCH(scratch);
    rf_value *known = rf_list(&scratch);
    for (size_t i = 0; i < object->field_count; i++)
        if (!object->fields[i].internal && !object->fields[i].unsupported)
            rf_push(&scratch, known, rf_string(&scratch, object->fields[i].name));
    rf_problem(check, at, "names no field of %s%s", object->name,
               rf_hint(&scratch, key, known, ""));
}

// Checks that the kind has a field at toField. `steps` is that path as nested values: a.b[0] is {a:
// {b: [true]}}.
static void check_steps(rf_checker *check, const rf_field *field, const rf_value *steps,
                        const rf_place *at) {
    for (; field->type != RF_FIELD_ANY && rf_count(steps); steps = rf_end(steps)[-1].value) {
        const char *key = rf_end(steps)[-1].key;
        if (field->type == RF_FIELD_OBJECT && key) {
            const rf_field *member = rf_field_named(field, key);
            if (member && member->unsupported) {
                rf_problem(check, at, "refold does not support %s yet", member->name);
                return;
            }
            if (!member || member->internal) {
                refuse_target(check, field, at, key);
                return;
            }
            field = member;
        } else if (field->type == (key ? RF_FIELD_MAP : RF_FIELD_LIST)) {
            if (key && field->meaning == RF_MEANS_TAGS)
                rf_check_tag_key(check, at, key);
            field = field->element;
        } else {
            rf_problem(check, at, "%s %s", field->name,
                       field->type == RF_FIELD_LIST ? "is a list; give an index, such as [0]"
                       : key                        ? "has no fields"
                                                    : "takes no index");
            return;
        }
    }
}

static void check_target(rf_checker *check, const rf_kind *kind, const rf_place *at) {
    const char *path = rf_node_text(at->node);
    if (!path || (rf_eq(path, "region") && rf_takes_region(kind)))
        return;
    RF_SCRATCH(scratch);
    const rf_value *steps = rf_with(&scratch, NULL, path, rf_bool(true));
    if (!steps || rf_starts(path, "spec.") || rf_starts(path, "forProvider."))
        rf_expected(check, at, "a path from inside forProvider, such as tags.owner");
    else if (!kind->in_cluster)
        check_steps(check, &kind->for_provider, steps, at);
}

static void check_source(rf_checker *check, const rf_place *at) {
    const rf_node *from = rf_mapping_of(at->node);
    if (!from)
        return;
    rf_checked_kind(check, at, RF_KIND_OF_SOURCE);
    bool by_name = !rf_blank(rf_node_text(rf_node_get(from, "name")));
    if (by_name == (rf_node_get(from, "matchLabels") != NULL))
        rf_problem(check, at, "needs exactly one of name and matchLabels");
}

static bool is_format(const char *format) {
    for (const char *c = strchr(format, '%'); c; c = strchr(c + 2, '%'))
        if (c[1] != 's' && c[1] != '%')
            return false;
    return true;
}

static void check_flow(rf_checker *check, const rf_kind *kind, const rf_place *at) {
    rf_place target = rf_place_of(at, "toField"), from = rf_place_of(at, "from");
    rf_place path = rf_place_of(at, "fieldPath"), format = rf_place_of(at, "format");
    check_target(check, kind, &target);
    check_source(check, &from);
    if (rf_node_text(path.node) && !rf_path_valid(path.node->text))
        rf_expected(check, &path, "a field path, such as status.atProvider.id");
    if (rf_starts(rf_node_text(path.node), "stringData"))
        rf_problem(check, &path, "a Secret's values are all under data; write data.KEY");
    if (rf_node_text(format.node) && !is_format(format.node->text))
        rf_problem(check, &format, "only %%s and %%%% are allowed; write %%%% for a percent sign");
}

static const char *target_of(const rf_node *flow) {
    return rf_node_text(rf_node_get(rf_mapping_of(flow), "toField"));
}

void rf_check_fields_from(rf_checker *check, const rf_kind *kind, const rf_place *at) {
    if (!rf_node_is(at->node, RF_NODE_LIST)) {
        check_flow(check, kind, at);
        return;
    }
    size_t index = 0;
    RF_CHILDREN(flow, at->node) {
        if (index == MOST_FLOWS) {
            rf_problem(check, at, "has more than %d entries; use matchLabels", MOST_FLOWS);
            return;
        }
        rf_place here = rf_place_in(at, flow, index++);
        check_flow(check, kind, &here);
        const char *target = target_of(flow);
        const rf_node *first = at->node->first;
        while (first != flow && !rf_eq(target_of(first), target))
            first = first->next;
        if (target && first != flow)
            rf_problem(check, &here, "fills the same toField as line %d; keep one", first->line);
    }
}
