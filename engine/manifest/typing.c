// Converts a document's untyped nodes to the types of their fields, and reports unknown fields.
#include "engine/manifest/checker.h"

#include "engine/catalog/meaning_forms.h"
#include "refold/meaning.h"
#include "refold/secret.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

// Accepts YAML 1.1's booleans, such as yes and off, as kubectl does.
static const rf_value *boolean_of(const char *text) {
    static const char *const words[] = {"true", "false", "yes", "no", "on", "off", "y", "n"};
    for (size_t i = 0; text && i < RF_COUNT(words); i++)
        if (strcasecmp(text, words[i]) == 0)
            return rf_bool(i % 2 == 0);
    return NULL;
}

static const rf_value *typed_number(rf_checker *check, bool whole, const rf_place *at) {
    const char *text = at->node->text;
    double number = 0;
    if (!rf_decimal(text, &number) || (whole && number != trunc(number)))
        return rf_expected(check, at, whole ? "a whole number" : "a number");
    const char *digits = text + (*text == '-' || *text == '+');
    if (digits[0] == '0' && isdigit((unsigned char)digits[1]))
        return rf_expected(check, at, "a number with no leading zero, which may mean octal");
    if (whole && fabs(number) >= 0x1p53)
        return rf_expected(check, at, "a whole number of at most 15 digits");
    return rf_number(check->set->arena, number);
}

static bool check_document(rf_checker *check, rf_meaning meaning, const rf_place *at) {
    RF_SCRATCH(scratch);
    rf_error err;
    const rf_value *document = rf_json_parse(&scratch, rf_bytes_of(at->node->text), &err);
    if (!document)
        return rf_problem(check, at, "%s",
                          check->discreet || at->secret ? "not valid JSON" : err.text);
    return meaning != RF_MEANS_POLICY || rf_is(document, RF_OBJECT) ||
           rf_problem(check, at, "a policy must be a JSON object");
}

static const rf_value *typed_string(rf_checker *check, rf_meaning meaning, const rf_place *at) {
    const char *text = at->node->text;
    bool is_document = meaning == RF_MEANS_POLICY || meaning == RF_MEANS_JSON;
    if (!text)
        return rf_expected(check, at, is_document ? "JSON in a string (put | before it)" : "text");
    // An empty string is accepted, because Crossplane writes "" into the spec for a setting that is
    // off.
    if (*text && is_document && !rf_starts(text, RF_SEALED) && !check_document(check, meaning, at))
        return NULL;
    if (*text && meaning == RF_MEANS_CIDR && !rf_is_cidr(text))
        return rf_expected(check, at, "an address range in CIDR form, such as 10.0.0.0/16");
    return rf_string(check->set->arena, rf_strdup(check->set->arena, text));
}

static const rf_value *chosen(rf_checker *check, const rf_field *field, const rf_place *at,
                              const rf_value *value) {
    if (!value || !field->choices)
        return value;
    RF_SCRATCH(scratch);
    RF_EACH(choice, field->choices) {
        if (rf_satisfies(&scratch, field, choice->value, value))
            return value;
    }
    rf_buf what = {.arena = &scratch};
    RF_EACH(choice, field->choices) {
        rf_buf_format(&what, "%s%s", what.size ? ", " : "one of ",
                      rf_text_of(&scratch, choice->value));
    }
    return rf_expected(check, at, rf_buf_text(&what));
}

// A list's or a map's `means` and `choices` apply to each of its items.
static rf_field element_of(const rf_field *container) {
    rf_field element = *container->element;
    if (container->meaning != RF_MEANS_ITSELF && container->meaning != RF_MEANS_TAGS)
        element.meaning = container->meaning;
    element.choices = container->choices ? container->choices : element.choices;
    element.required = true; // an empty item doesn't mean "not set", so it is checked too
    return element;
}

static const rf_value *typed_list(rf_checker *check, const rf_field *field, const rf_place *at) {
    rf_arena *arena = check->set->arena;
    rf_field element = element_of(field);
    rf_value *list = rf_list(arena);
    if (at->node->type == RF_NODE_MAP && element.type == RF_FIELD_OBJECT) {
        rf_push(arena, list, rf_typed(check, &element, at));
        return list;
    }
    if (at->node->type != RF_NODE_LIST)
        return rf_expected(check, at, "a list");
    size_t index = 0;
    RF_CHILDREN(item, at->node) {
        rf_place here = rf_place_in(at, item, index++);
        rf_push(arena, list, rf_typed(check, &element, &here));
    }
    return list;
}

bool rf_check_tag_key(rf_checker *check, const rf_place *at, const char *key) {
    // IAM ignores the case of tag keys.
    bool ours = !strcasecmp(key, "refold-log") || !strcasecmp(key, "refold-uid") ||
                !strcasecmp(key, "refold-token") || !strcasecmp(key, "refold-place");
    if (ours)
        return rf_problem(check, at, "refold keeps this tag for itself; choose another key");
    if (!*key)
        return rf_problem(check, at, "a tag's key may not be empty");
    return strncasecmp(key, "aws:", strlen("aws:")) != 0 ||
           rf_problem(check, at, "AWS reserves the prefix aws: for itself; choose another key");
}

static const rf_value *typed_map(rf_checker *check, const rf_field *field, const rf_place *at) {
    if (at->node->type != RF_NODE_MAP)
        return rf_expected(check, at, "a mapping");
    rf_arena *arena = check->set->arena;
    rf_field element = element_of(field);
    rf_value *map = rf_object(arena);
    RF_CHILDREN(entry, at->node) {
        rf_place here = rf_place_in(at, entry, 0);
        if (field->meaning != RF_MEANS_TAGS || rf_check_tag_key(check, &here, entry->key))
            rf_add_unsorted(arena, map, rf_strdup(arena, entry->key),
                            rf_typed(check, &element, &here));
    }
    rf_sort_keys(map);
    return map;
}

// The shape of a key such as vpcIdRef or vpcIdSelector, or NULL for any other key. Points *name at
// the catalogue's copy of the key, which outlives the document.
static const rf_field *sibling_shape(const rf_field *object, const char **name) {
    for (size_t i = 0; i < object->field_count; i++) {
        const rf_field *field = &object->fields[i];
        if (!field->reference || field->unsupported)
            continue;
        if (strcmp(*name, field->reference->ref) == 0) {
            *name = field->reference->ref;
            return field->type == RF_FIELD_LIST ? &rf_refs_shape : &rf_ref_shape;
        }
        if (strcmp(*name, field->reference->selector) == 0) {
            *name = field->reference->selector;
            return &rf_selector_shape;
        }
    }
    return NULL;
}

// Whether the key is FIELDRef, FIELDRefs or FIELDSelector, perhaps without FIELD's final s.
static bool is_sibling_of(const rf_field *field, const char *key) {
    if (field->reference)
        return rf_eq(key, field->reference->ref) || rf_eq(key, field->reference->selector);
    size_t stem = strlen(field->name) - rf_ends(field->name, "s");
    if (strncmp(key, field->name, stem) != 0)
        return false;
    const char *suffix = key + stem + (field->name[stem] && key[stem] == 's');
    return rf_eq(suffix, "Ref") || rf_eq(suffix, "Refs") || rf_eq(suffix, "Selector");
}

static bool is_zero(const rf_node *node) {
    double number = 1;
    if (node->type != RF_NODE_SCALAR)
        return !node->first;
    return rf_blank(rf_node_text(node)) || boolean_of(node->text) == rf_bool(false) ||
           (rf_decimal(node->text, &number) && number == 0);
}

static void refuse_key(rf_checker *check, const rf_field *object, const rf_place *at,
                       const char *const *others) {
    RF_SCRATCH(scratch);
    rf_value *known = rf_list(&scratch);
    for (size_t i = 0; i < object->field_count; i++) {
        const rf_field *field = &object->fields[i];
        if (field->unsupported && is_sibling_of(field, at->key)) {
            // Unlike other empty values, the selector {} is refused, because it matches everything.
            if (at->node->type == RF_NODE_MAP || !is_zero(at->node))
                rf_unsupported_key(check, at);
            return;
        }
        if (field->internal)
            continue;
        rf_push(&scratch, known, rf_string(&scratch, field->name));
        if (field->reference) {
            rf_push(&scratch, known, rf_string(&scratch, field->reference->ref));
            rf_push(&scratch, known, rf_string(&scratch, field->reference->selector));
        }
    }
    for (; others && *others; others++)
        rf_push(&scratch, known, rf_string(&scratch, *others));
    rf_unknown_key(check, at, known);
}

// Converts a node that has no known type. An unquoted 0750 or 1.10 stays text, since its eventual
// field may be a string and a number would lose the spelling.
static const rf_value *as_written(rf_arena *arena, const rf_node *node) {
    if (node->type == RF_NODE_SCALAR) {
        const rf_value *value = rf_node_value(arena, node);
        bool altered = rf_is(value, RF_NUMBER) && !rf_eq(rf_json(arena, value), node->text);
        return altered ? rf_string(arena, rf_strdup(arena, node->text)) : value;
    }
    rf_value *container = node->type == RF_NODE_MAP ? rf_object(arena) : rf_list(arena);
    RF_CHILDREN(child, node) {
        if (!child->key || !rf_node_is_null(child))
            rf_add_unsorted(arena, container, child->key ? rf_strdup(arena, child->key) : NULL,
                            as_written(arena, child));
    }
    if (node->type == RF_NODE_MAP)
        rf_sort_keys(container);
    return container;
}

static bool is_among(const char *const *keys, const char *key) {
    while (keys && *keys && strcmp(*keys, key) != 0)
        keys++;
    return keys && *keys;
}

static void add_member(rf_checker *check, const rf_field *object, const rf_place *at,
                       const char *const *others, rf_value *result) {
    const rf_field *field = rf_field_named(object, at->key), *shape = NULL;
    const char *name = at->key;
    if (field && field->unsupported) {
        if (!is_zero(at->node))
            rf_unsupported_key(check, at);
    } else if (field && !field->internal) {
        if (field->warning && !is_zero(at->node))
            rf_warn(check, at, field->warning);
        rf_add_unsorted(check->set->arena, result, field->name, rf_typed(check, field, at));
    } else if ((shape = sibling_shape(object, &name)) != NULL) {
        rf_add_unsorted(check->set->arena, result, name, rf_typed(check, shape, at));
        rf_check_required(check, shape, at, NULL, NULL);
    } else if (object->open) {
        rf_add_unsorted(check->set->arena, result, rf_strdup(check->set->arena, name),
                        as_written(check->set->arena, at->node));
    } else {
        refuse_key(check, object, at, others);
    }
}

const rf_node *rf_mapping_of(const rf_node *node) {
    if (rf_node_is(node, RF_NODE_LIST) && node->first && !node->first->next)
        node = node->first;
    return rf_node_is(node, RF_NODE_MAP) ? node : NULL;
}

rf_value *rf_typed_object(rf_checker *check, const rf_field *object, const rf_place *at,
                          const char *const *others) {
    const rf_node *map = rf_mapping_of(at->node);
    if (at->node && !map)
        rf_expected(check, at, "one mapping");
    rf_value *result = rf_object(check->set->arena);
    RF_CHILDREN(member, map) {
        rf_place here = rf_place_in(at, member, 0);
        if (!is_among(others, member->key) && !rf_problems_full(check->set))
            add_member(check, object, &here, others, result);
    }
    rf_sort_keys(result);
    return result;
}

static const rf_value *typed_scalar(rf_checker *check, const rf_field *field, const rf_place *at) {
    if (field->type == RF_FIELD_STRING)
        return typed_string(check, field->meaning, at);
    if (field->type != RF_FIELD_BOOLEAN)
        return typed_number(check, field->type == RF_FIELD_INTEGER, at);
    const rf_value *boolean = boolean_of(at->node->text);
    return boolean ? boolean : rf_expected(check, at, "true or false");
}

static const rf_value *typed(rf_checker *check, const rf_field *field, const rf_place *at) {
    rf_place here = *at;
    here.secret = at->secret || field->sensitive;
    if (field->secret_ref) {
        rf_check_required(check, &rf_secret_key_shape, &here, NULL, NULL);
        return rf_typed_object(check, &rf_secret_key_shape, &here, NULL);
    }
    if (field->type == RF_FIELD_ANY)
        return as_written(check->set->arena, at->node);
    if (field->type == RF_FIELD_LIST)
        return typed_list(check, field, &here);
    if (field->type == RF_FIELD_MAP)
        return typed_map(check, field, &here);
    if (field->type == RF_FIELD_OBJECT) {
        bool list_of_none = at->node->type == RF_NODE_LIST && !at->node->first;
        return list_of_none ? NULL : rf_typed_object(check, field, &here, NULL);
    }
    const rf_value *value = typed_scalar(check, field, &here);
    bool unset = rf_is_zero(value) && !field->required;
    return unset ? value : chosen(check, field, &here, value);
}

const rf_value *rf_typed(rf_checker *check, const rf_field *field, const rf_place *at) {
    if (rf_node_is_null(at->node) || rf_problems_full(check->set))
        return NULL;
    return typed(check, field, at);
}
