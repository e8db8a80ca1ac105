// Reads the `fields` and `unsupported` sections of a kind's file.
#include "engine/catalog/kind_reader.h"

#include <math.h>
#include <string.h>

// Each list of words is in the order of its enum.
#define TYPES "string integer number boolean list map object any"
#define MEANINGS "itself policy json protocol cidr dns caseless path member link tags"
#define FIELD_KEYS                                                                                 \
    "type of fields choices means ref update default reset required immutable unordered "          \
    "afterCreate writeOnly local internal secretRef sensitive inId shared generatedIf warning "    \
    "private unsupported interrupts guards retains weak blocksDelete clears whole othersAdd "      \
    "linkedBy linkKey "                                                                            \
    "afterCreateWith formerDefault givesWayTo exclusive grants showsWithin byPresence setBy"
#define REFERENCE_KEYS "to path name selector pins"

// Reads a `default`, a `reset` or one of the `choices`. As in a manifest, the field's type decides
// whether a scalar such as 80 is a string or a number.
static const rf_value *value_for(rf_kind_reader *in, const rf_field *field, const rf_node *node) {
    static const rf_type types[] = {RF_STRING, RF_NUMBER, RF_NUMBER, RF_BOOL,
                                    RF_LIST,   RF_OBJECT, RF_OBJECT, RF_NULL};
    if (!node)
        return NULL;
    if (field->type == RF_FIELD_STRING && node->text)
        return rf_string(in->arena, rf_strdup(in->arena, node->text));
    const rf_value *value = rf_node_value(in->arena, node);
    bool whole = field->type != RF_FIELD_INTEGER || rf_num(value) == trunc(rf_num(value));
    rf_reader_expect(in, whole && rf_is(value, types[field->type]), node,
                     "does not have the field's type");
    return value;
}

static const rf_value *read_choices(rf_kind_reader *in, const rf_field *field,
                                    const rf_node *node) {
    if (!node ||
        !rf_reader_expect(in, node->type == RF_NODE_LIST && node->first, node, "expected a list"))
        return NULL;
    rf_value *choices = rf_list(in->arena);
    RF_CHILDREN(item, node) {
        rf_push(in->arena, choices, value_for(in, field->element ? field->element : field, item));
    }
    return choices;
}

static const rf_reference *read_reference(rf_kind_reader *in, const rf_field *field,
                                          const rf_node *node) {
    if (!node)
        return NULL;
    rf_reader_allow_keys(in, node, REFERENCE_KEYS, NULL);
    rf_reference *reference = RF_NEW(in->arena, rf_reference, 1);
    *reference = (rf_reference){.ref = rf_reader_text(in, node, "name"),
                                .selector = rf_reader_text(in, node, "selector"),
                                .to = rf_reader_text(in, node, "to"),
                                .path = rf_reader_text(in, node, "path"),
                                .pins = rf_reader_flag(in, node, "pins")};
    bool many = field->type == RF_FIELD_LIST;
    if (!reference->ref)
        reference->ref = rf_format(in->arena, "%sRef%s", field->name, many ? "s" : "");
    if (!reference->selector)
        reference->selector = rf_format(in->arena, "%sSelector", field->name);
    rf_reader_expect(in, reference->to && strchr(reference->to, '.'), node,
                     "expected `to: service.Kind`");
    rf_reader_expect(in, !reference->path || rf_path_valid(reference->path), node,
                     "`path` is not a path");
    rf_reader_expect(in, (many ? field->element : field)->type < RF_FIELD_LIST, node,
                     "only a scalar or a list of scalars can refer");
    return reference;
}

static void read_field(rf_kind_reader *in, rf_field *field, const rf_node *node);

// Whether a name is used twice among an object's fields and their Ref and Selector siblings.
static bool names_clash(const rf_field *a, const rf_field *b) {
    const rf_reference *x = a->reference, *y = b->reference;
    return strcmp(a->name, b->name) == 0 ||
           (x && (rf_eq(x->ref, b->name) || rf_eq(x->selector, b->name))) ||
           (y && (rf_eq(y->ref, a->name) || rf_eq(y->selector, a->name))) ||
           (x && y && (rf_eq(x->ref, y->ref) || rf_eq(x->selector, y->selector)));
}

static void read_members(rf_kind_reader *in, rf_field *object, const rf_node *members,
                         const rf_node *unsupported) {
    if (members &&
        !rf_reader_expect(in, members->type == RF_NODE_MAP, members, "expected a mapping"))
        return;
    const rf_value *refused = rf_reader_names(in, unsupported);
    size_t total = rf_count(refused), count = 0;
    RF_CHILDREN(member, members) {
        total++;
    }
    rf_field *fields = RF_NEW(in->arena, rf_field, total);
    RF_CHILDREN(member, members) {
        fields[count].name = rf_strdup(in->arena, member->key);
        read_field(in, &fields[count], member);
        for (size_t i = 0; i < count; i++)
            rf_reader_expect(in, !names_clash(&fields[i], &fields[count]), member,
                             "its name, or that of its Ref or Selector, is taken");
        count++;
    }
    *object = (rf_field){object->name, RF_FIELD_OBJECT, .fields = fields, .field_count = count};
    RF_EACH(name, refused) {
        if (unsupported && rf_field_named(object, rf_str(name->value)))
            rf_reader_expect(
                in, false, unsupported,
                rf_format(in->arena,
                          "%s is declared twice: it is under `fields`, so remove it here",
                          rf_str(name->value)));
        fields[object->field_count++] = (rf_field){rf_str(name->value), .unsupported = true};
    }
}

static rf_field *read_element(rf_kind_reader *in, const rf_field *container, const rf_node *of) {
    rf_field *element = RF_NEW(in->arena, rf_field, 1);
    element->name = container->name;
    if (rf_node_is(of, RF_NODE_MAP)) {
        read_field(in, element, of);
        rf_reader_expect(in, !element->reference, of, "put `ref` on the list itself");
    } else if (of) {
        element->type = (rf_field_type)rf_reader_choice(in, of, "string integer number boolean");
    }
    return element;
}

static void read_flags(rf_kind_reader *in, rf_field *field, const rf_node *node) {
    field->required = rf_reader_flag(in, node, "required");
    field->immutable = rf_reader_flag(in, node, "immutable");
    field->unordered = rf_reader_flag(in, node, "unordered");
    field->after_create = rf_reader_flag(in, node, "afterCreate");
    field->write_only = rf_reader_flag(in, node, "writeOnly");
    field->local = rf_reader_flag(in, node, "local");
    field->internal = rf_reader_flag(in, node, "internal");
    field->secret_ref = rf_reader_flag(in, node, "secretRef");
    field->sensitive = field->secret_ref || rf_reader_flag(in, node, "sensitive");
    in->kind->takes_secrets |= field->sensitive;
    field->privacy =
        (rf_privacy)rf_reader_choice(in, rf_node_get(node, "private"), "false true url");
    in->kind->has_private |= field->privacy != RF_PUBLIC;
    field->exclusive = rf_reader_flag(in, node, "exclusive");
    field->in_id = rf_reader_flag(in, node, "inId");
    field->shared = rf_reader_flag(in, node, "shared");
    field->blocks_delete = rf_reader_flag(in, node, "blocksDelete");
    field->clears = rf_reader_flag(in, node, "clears");
    field->whole = rf_reader_flag(in, node, "whole");
    field->by_presence = rf_reader_flag(in, node, "byPresence");
    field->others_add = rf_reader_text(in, node, "othersAdd");
    field->set_by = rf_reader_text(in, node, "setBy");
    field->linked_by = rf_reader_text(in, node, "linkedBy");
    field->link_key = rf_reader_names(in, rf_node_get(node, "linkKey"));
    field->unsupported = rf_reader_flag(in, node, "unsupported");
}

static void check_field(rf_kind_reader *in, const rf_field *field, const rf_node *node) {
    rf_reader_expect(in, field->element || !rf_node_get(node, "of"), node,
                     "`of` needs a list or a map");
    rf_reader_expect(in, field->type == RF_FIELD_OBJECT || !rf_node_get(node, "fields"), node,
                     "`fields` needs `type: object`");
    rf_reader_expect(in, field->type == RF_FIELD_OBJECT || !field->by_presence, node,
                     "`byPresence` needs `type: object`");
    rf_reader_expect(in, field->type == RF_FIELD_LIST || !field->unordered, node,
                     "`unordered` needs a list");
    rf_reader_expect(in, field->type == RF_FIELD_MAP || field->meaning != RF_MEANS_TAGS, node,
                     "`means: tags` needs a map");
    rf_reader_expect(in, !field->clears || (field->type == RF_FIELD_STRING && !field->reset), node,
                     "`clears` needs a string without a `reset`");
    rf_reader_expect(in, !field->others_add || (field->unordered && field->reset), node,
                     "`othersAdd` needs `unordered` and `reset`");
    rf_reader_expect(in, !field->linked_by == !rf_count(field->link_key), node,
                     "`linkedBy` and `linkKey` go together");
    rf_reader_expect(in, field->update || !field->after_create_with, node,
                     "`afterCreateWith` needs `update`");
    rf_reader_expect(in, field->update || !field->shows_within, node,
                     "`showsWithin` needs `update`");
    rf_reader_expect(in, field->secret_ref || !field->generated_if, node,
                     "`generatedIf` needs `secretRef`");
    rf_reader_expect(in, !field->required || !(field->internal || field->unsupported), node,
                     "a field that manifests can't set can't be required");
}

static void read_field(rf_kind_reader *in, rf_field *field, const rf_node *node) {
    rf_reader_allow_keys(in, node, FIELD_KEYS, in->kind->cloud);
    field->type = (rf_field_type)rf_reader_choice(in, rf_node_get(node, "type"), TYPES);
    if (field->type == RF_FIELD_OBJECT)
        read_members(in, field, rf_node_get(node, "fields"), NULL);
    if (field->type == RF_FIELD_LIST || field->type == RF_FIELD_MAP)
        field->element = read_element(in, field, rf_node_get(node, "of"));
    field->meaning = (rf_meaning)rf_reader_choice(in, rf_node_get(node, "means"), MEANINGS);
    field->choices = read_choices(in, field, rf_node_get(node, "choices"));
    field->reference = read_reference(in, field, rf_node_get(node, "ref"));
    field->update = rf_reader_text(in, node, "update");
    field->shows_within = rf_reader_duration(in, node, "showsWithin", 0);
    field->generated_if = rf_reader_text(in, node, "generatedIf");
    field->warning = rf_reader_text(in, node, "warning");
    field->interrupts = rf_reader_text(in, node, "interrupts");
    field->guards = rf_reader_text(in, node, "guards");
    field->retains = rf_reader_text(in, node, "retains");
    field->grants = rf_reader_text(in, node, "grants");
    field->gives_way_to = rf_reader_names(in, rf_node_get(node, "givesWayTo"));
    field->after_create_with = rf_reader_names(in, rf_node_get(node, "afterCreateWith"));
    field->weak = rf_reader_names(in, rf_node_get(node, "weak"));
    field->fallback = value_for(in, field, rf_node_get(node, "default"));
    field->former_default = value_for(in, field, rf_node_get(node, "formerDefault"));
    field->reset = value_for(in, field, rf_node_get(node, "reset"));
    read_flags(in, field, node);
    check_field(in, field, node);
}

void rf_read_fields(rf_kind_reader *in, const rf_node *root) {
    read_members(in, &in->kind->for_provider, rf_node_get(root, "fields"),
                 rf_node_get(root, "unsupported"));
}
