// Evaluates a compiled expression. An error is a value, since && and || can overrule it.
#include "engine/cel/tree.h"

#include "refold/secret.h"

#include <math.h>
#include <string.h>

typedef struct scope {
    const struct scope *outer;
    const char *name;
    const cel_value *value;
} scope;

typedef struct {
    cel_run *run;
    const char *placeholder;
    bool hides_passwords;
} importer;

static const cel_value *value_of(cel_run *run, const scope *names, const cel_node *node);

static const cel_value *imported_text(const importer *in, cel_kind kind, const char *text) {
    cel_run *run = in->run;
    rf_bytes bytes;
    if (in->placeholder && strstr(text, in->placeholder))
        return rf_cel_new(run, CEL_HIDDEN);
    if (rf_has_sealed(text)) {
        const char *meaning = rf_sealed_meaning(run->arena, text);
        return rf_cel_text(run, CEL_HIDDEN, meaning, strlen(meaning));
    }
    if (kind == CEL_DURATION)
        return rf_cel_parse_loose_duration(run, text);
    if (kind == CEL_TIMESTAMP)
        return rf_cel_parse_timestamp(
            run, strchr(text, ':') ? text : rf_format(run->arena, "%sT00:00:00Z", text));
    if (kind != CEL_BYTES)
        return rf_cel_string(run, text);
    return rf_unbase64(run->arena, text, &bytes) ? rf_cel_text(run, kind, bytes.data, bytes.size)
                                                 : rf_cel_error(run, "invalid base64");
}

// Converts a part of a manifest. Its schema tells an int from a double, and a map from an object.
static const cel_value *imported(const importer *in, const rf_value *schema, const rf_value *json) {
    cel_run *run = in->run;
    cel_kind kind = rf_cel_kind_of(schema);
    double number = rf_num(json);
    if (in->hides_passwords && rf_eq(rf_get_str(schema, "format"), "password"))
        return rf_cel_new(run, CEL_HIDDEN);
    if (!json || json->type == RF_NULL)
        return rf_cel_new(run, CEL_NULL);
    if (json->type == RF_BOOL)
        return rf_cel_bool(json->boolean);
    if (json->type == RF_STRING)
        return imported_text(in, kind, json->string);
    if (json->type == RF_NUMBER)
        return kind == CEL_DOUBLE || number != trunc(number) || fabs(number) >= 0x1p63
                   ? rf_cel_double(run, number)
                   : rf_cel_whole(run, CEL_INT, (int64_t)number);
    cel_value *container = rf_cel_new(run, json->type == RF_LIST ? CEL_LIST
                                           : kind == CEL_OBJECT  ? kind
                                                                 : CEL_MAP);
    container->schema = schema;
    container->sorted = true;
    const rf_value *others =
        rf_get(schema, json->type == RF_LIST ? "items" : "additionalProperties");
    RF_EACH(part, json) {
        const rf_value *own = part->key ? rf_get(rf_get(schema, "properties"), part->key) : NULL;
        rf_cel_add(run, container, part->key ? rf_cel_string(run, part->key) : NULL,
                   imported(in, own ? own : others, part->value));
    }
    return container;
}

// NULL if the holder lacks the part.
static const cel_value *part_of(cel_run *run, const cel_value *holder, const cel_node *node,
                                const cel_value *key) {
    if (holder->kind == CEL_OBJECT && node->name)
        key = rf_cel_string(run, rf_cel_unescaped(run->arena, node->name));
    if (holder->kind == CEL_OBJECT || holder->kind == CEL_MAP)
        return rf_cel_lookup(run, holder, key);
    if (holder->kind != CEL_LIST || (key->kind != CEL_INT && key->kind != CEL_UINT))
        return rf_cel_error(run, rf_format(run->arena, "a value of type %s has no such part",
                                           rf_cel_kind_name(holder->kind)));
    return key->whole >= 0 && key->whole < (cel_wide)holder->count
               ? holder->entries[(size_t)key->whole].value
               : NULL;
}

static const cel_value *selected(cel_run *run, const scope *names, const cel_node *node) {
    const cel_value *holder = value_of(run, names, node->parts[0]);
    if (rf_cel_is_fault(holder))
        return holder;
    const cel_value *key =
        node->name ? rf_cel_string(run, node->name) : value_of(run, names, node->parts[1]);
    if (rf_cel_is_fault(key))
        return rf_cel_passed_on(run, key);
    bool chained = holder->kind == CEL_OPTIONAL;
    if (chained)
        holder = holder->count ? holder->entries->value : NULL;
    const cel_value *part = holder ? part_of(run, holder, node, key) : NULL;
    if (part && part->kind == CEL_ERROR)
        return part;
    if (node->form == CEL_HAS)
        return rf_cel_bool(part != NULL);
    if (chained || node->optional)
        return rf_cel_optional(run, part);
    if (part)
        return part;
    if (node->name)
        return rf_cel_error(run, rf_format(run->arena, "%s is not set", node->name));
    return rf_cel_error(run, holder->kind == CEL_LIST ? "index out of bounds" : "no such key");
}

static const cel_value *called(cel_run *run, const scope *names, const cel_node *call) {
    const cel_value *arguments[CEL_MOST_ARGUMENTS] = {0}, *hidden = NULL;
    bool is_fallback = rf_eq(call->name, "or") || rf_eq(call->name, "orValue");
    bool takes_hidden = rf_eq(call->name, "==") || rf_eq(call->name, "!=");
    for (size_t i = 0; i < call->count; i++) {
        const cel_value *own = arguments[i] = value_of(run, names, call->parts[i]);
        if (own->kind == CEL_ERROR)
            return own;
        // The fallback of an optional that has a value is not evaluated.
        if (is_fallback && !i && own->kind == CEL_OPTIONAL && own->count)
            return rf_eq(call->name, "or") ? own : own->entries->value;
        hidden = own->kind == CEL_HIDDEN && !takes_hidden ? own : hidden;
        rf_cel_spend(run, own->text.size / 100);
    }
    return hidden ? rf_cel_passed_on(run, hidden)
                  : rf_cel_call(run, &call->overloads, call->method, arguments);
}

// A bool or a fault.
static const cel_value *truth_of(cel_run *run, const scope *names, const cel_node *node) {
    return rf_cel_either(run, false, rf_cel_bool(true), value_of(run, names, node));
}

static const cel_value *connected(cel_run *run, const scope *names, const cel_node *node) {
    bool decisive = node->form == CEL_OR;
    const cel_value *result = rf_cel_bool(!decisive);
    for (size_t i = 0; i < node->count && !rf_cel_is(result, decisive); i++)
        result = rf_cel_either(run, decisive, result, value_of(run, names, node->parts[i]));
    return result;
}

static const cel_value *built(cel_run *run, const scope *names, const cel_node *node) {
    bool is_map = node->form == CEL_NEW_MAP;
    cel_value *container = rf_cel_new(run, is_map ? CEL_MAP : CEL_LIST);
    for (size_t i = is_map; i < node->count; i += is_map ? 2 : 1) {
        const cel_value *key = is_map ? value_of(run, names, node->parts[i - 1]) : NULL;
        const cel_value *item = value_of(run, names, node->parts[i]);
        if (key && rf_cel_is_fault(key))
            return rf_cel_passed_on(run, key);
        if (item->kind == CEL_ERROR)
            return item;
        if (key && rf_cel_lookup(run, container, key))
            return rf_cel_error(run, "a map has a key twice");
        if (!node->parts[i]->omissible || item->kind != CEL_OPTIONAL)
            rf_cel_add(run, container, key, item);
        else if (item->count)
            rf_cel_add(run, container, key, item->entries->value);
    }
    return container;
}

// Binds a macro's variables to one entry of its range, and returns the inner scope.
static const scope *bind(cel_run *run, const scope *names, const cel_node *node,
                         const cel_value *range, size_t index, scope pair[2]) {
    const cel_entry *entry = &range->entries[index];
    pair[0] = (scope){names, node->variables[0], entry->key ? entry->key : entry->value};
    pair[1] = (scope){pair, node->variables[1], entry->value};
    if (pair[1].name && !entry->key)
        pair[0].value = rf_cel_whole(run, CEL_INT, (cel_wide)index);
    return pair[1].name ? &pair[1] : pair;
}

static const cel_value *quantified(cel_run *run, const scope *names, const cel_node *node,
                                   const cel_value *range) {
    bool decisive = node->macro == CEL_EXISTS;
    const cel_value *result = rf_cel_bool(!decisive);
    scope pair[2];
    for (size_t i = 0; i < range->count && !rf_cel_is(result, decisive) && rf_cel_spend(run, 1);
         i++)
        result =
            rf_cel_either(run, decisive, result,
                          value_of(run, bind(run, names, node, range, i, pair), node->parts[1]));
    return result;
}

static const cel_value *collected(cel_run *run, const scope *names, const cel_node *node,
                                  const cel_value *range) {
    bool only_tests = node->macro <= CEL_FILTER, keyed = node->macro == CEL_TRANSFORM_MAP;
    cel_value *out = rf_cel_new(run, keyed ? CEL_MAP : CEL_LIST);
    scope pair[2];
    for (size_t i = 0; i < range->count; i++) {
        const scope *inner = bind(run, names, node, range, i, pair);
        const cel_value *kept = only_tests || node->count == 3
                                    ? truth_of(run, inner, node->parts[1])
                                    : rf_cel_bool(true);
        if (rf_cel_is_fault(kept))
            return kept;
        if (!kept->whole)
            continue;
        const cel_value *item =
            only_tests ? pair->value : value_of(run, inner, node->parts[node->count - 1]);
        if (item->kind == CEL_ERROR)
            return item;
        rf_cel_add(run, out, keyed ? pair->value : NULL, item);
    }
    return node->macro == CEL_EXISTS_ONE ? rf_cel_bool(out->count == 1) : out;
}

static const cel_value *expanded(cel_run *run, const scope *names, const cel_node *node) {
    const cel_value *range = value_of(run, names, node->parts[0]);
    bool on_optional = node->macro >= CEL_OPTIONAL_MAP;
    scope pair[2];
    if (rf_cel_is_fault(range))
        return range;
    if (!strchr(on_optional ? "o" : "lm", (int)range->kind))
        return rf_cel_error(run, rf_format(run->arena, "%s() does not take a value of type %s",
                                           node->name, rf_cel_kind_name(range->kind)));
    if (!on_optional)
        return (node->macro <= CEL_EXISTS ? quantified : collected)(run, names, node, range);
    if (!range->count)
        return range;
    const cel_value *item = value_of(run, bind(run, names, node, range, 0, pair), node->parts[1]);
    return item->kind == CEL_ERROR || node->macro == CEL_OPTIONAL_FLAT_MAP
               ? item
               : rf_cel_optional(run, item);
}

static const cel_value *chosen(cel_run *run, const scope *names, const cel_node *node) {
    const cel_value *condition = truth_of(run, names, node->parts[0]);
    return rf_cel_is_fault(condition) ? condition
                                      : value_of(run, names, node->parts[condition->whole ? 1 : 2]);
}

static const cel_value *value_of(cel_run *run, const scope *names, const cel_node *node) {
    static const cel_value stopped = {.kind = CEL_ERROR};
    if (!rf_cel_spend(run, node->form != CEL_LITERAL))
        return &stopped;
    switch (node->form) {
    case CEL_LITERAL:
        return node->literal;
    case CEL_SELECT:
    case CEL_HAS:
    case CEL_INDEX:
        return selected(run, names, node);
    case CEL_CALL:
        return called(run, names, node);
    case CEL_AND:
    case CEL_OR:
        return connected(run, names, node);
    case CEL_CHOICE:
        return chosen(run, names, node);
    case CEL_NEW_LIST:
    case CEL_NEW_MAP:
        return built(run, names, node);
    case CEL_MACRO:
        return expanded(run, names, node);
    case CEL_VARIABLE:
        break;
    }
    while (names->outer && !rf_eq(names->name, node->name))
        names = names->outer;
    return names->value;
}

rf_cel_result rf_cel_evaluate(rf_arena *arena, const rf_cel_program *program, rf_cel_input input) {
    const rf_cel_source *source = &program->source;
    cel_run run = {.arena = arena};
    importer in = {&run, input.placeholder, source->gives_text};
    const cel_value *before = input.old ? imported(&in, source->schema, input.old) : NULL;
    scope old = {NULL, "oldSelf", source->optional_old ? rf_cel_optional(&run, before) : before};
    scope self = {&old, source->variable ? source->variable : "self",
                  imported(&in, source->schema, input.self)};
    old.value = old.value ? old.value : rf_cel_error(&run, "there is no oldSelf");
    const cel_value *value = value_of(&run, &self, program->tree);
    if (!rf_cel_spend(&run, 0))
        return (rf_cel_result){RF_CEL_FAILED, "it takes too long", run.steps};
    if (rf_cel_is_fault(value))
        return value->kind == CEL_HIDDEN
                   ? (rf_cel_result){RF_CEL_UNDECIDED, NULL, run.steps}
                   : (rf_cel_result){RF_CEL_FAILED, value->text.data, run.steps};
    if (value->kind != (source->gives_text ? CEL_STRING : CEL_BOOL))
        return (rf_cel_result){RF_CEL_FAILED, "its result has the wrong type", run.steps};
    return (rf_cel_result){rf_cel_is(value, false) ? RF_CEL_FALSE : RF_CEL_TRUE, value->text.data,
                           run.steps};
}
