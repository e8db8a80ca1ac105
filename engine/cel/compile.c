// Checks an expression's names and types against a schema. Each function gives NULL after an error.
#include "engine/cel/tree.h"

#include "refold/pattern.h"
#include "refold/suggest.h"

#include <string.h>

// Types are compared to this depth. What lies deeper is checked at run time.
enum { DEEPEST_TYPE = 6 };

typedef struct type {
    cel_kind kind;
    const struct type *key, *item;
    const rf_value *properties; // of an object
    bool is_manifest;
} type;

typedef struct scope {
    const struct scope *outer;
    const char *name;
    const type *type;
} scope;

typedef struct {
    rf_arena *arena;
    rf_cel_program *program;
    rf_error *err;
} compiler;

static const type any = {.kind = CEL_ANY}, boolean = {.kind = CEL_BOOL},
                  integer = {.kind = CEL_INT}, string = {.kind = CEL_STRING};

static const type *checked(compiler *c, const scope *names, cel_node *node);

static const type *refuse(compiler *c, const char *cause) {
    rf_fail(c->err, RF_BAD_INPUT, "%s", cause);
    return NULL;
}

static const type *unsupported(compiler *c, const char *what) {
    c->program->unsupported = true;
    return refuse(c, rf_format(c->arena, "refold can't evaluate %s", what));
}

static const type *new_type(compiler *c, cel_kind kind, const type *key, const type *item) {
    return rf_memdup(c->arena, &(type){kind, key, item, NULL, false}, sizeof(type));
}

static const type *optional_of(compiler *c, const type *item) {
    return item ? new_type(c, CEL_OPTIONAL, NULL, item) : NULL;
}

static const type *type_of_schema(compiler *c, const rf_value *schema, bool is_manifest) {
    static const char identity[] =
        "{\"apiVersion\": {\"type\": \"string\"}, \"kind\": {\"type\": \"string\"}, \"metadata\": "
        "{\"properties\": {\"name\": {\"type\": \"string\"}, "
        "\"generateName\": {\"type\": \"string\"}}}}";
    type own = {rf_cel_kind_of(schema), .properties = rf_get(schema, "properties"), is_manifest};
    if (own.kind == CEL_LIST)
        own.item = type_of_schema(c, rf_get(schema, "items"), false);
    if (own.kind == CEL_MAP)
        return new_type(c, CEL_MAP, &string,
                        type_of_schema(c, rf_get(schema, "additionalProperties"), false));
    if (is_manifest || rf_true(rf_get(schema, "x-kubernetes-embedded-resource")))
        own.properties = rf_merge(c->arena, own.properties, rf_json_read(c->arena, identity));
    return rf_memdup(c->arena, &own, sizeof own);
}

static bool agree(const type *a, const type *b, int depth) {
    if (!a || !b || depth > DEEPEST_TYPE || a->kind == CEL_ANY || b->kind == CEL_ANY ||
        a->kind == CEL_NULL || b->kind == CEL_NULL)
        return true;
    return a->kind == b->kind && agree(a->key, b->key, depth + 1) &&
           agree(a->item, b->item, depth + 1);
}

// The type that covers both. `a` may be NULL.
static const type *joined(const type *a, const type *b) {
    return !a || (a->kind == b->kind && agree(a, b, 0)) ? b : &any;
}

static const type *mismatch(compiler *c, const char *what, const type *found) {
    return refuse(c, rf_format(c->arena, "%s, not %s", what, rf_cel_kind_name(found->kind)));
}

static const type *checked_as(compiler *c, const scope *names, cel_node *node, const type *wanted) {
    const type *found = checked(c, names, node);
    if (!found || found->kind == CEL_ANY || found->kind == wanted->kind)
        return found;
    return mismatch(c, rf_format(c->arena, "expected %s", rf_cel_kind_name(wanted->kind)), found);
}

static const scope *bound(const scope *names, const char *name) {
    while (names && !rf_eq(names->name, name))
        names = names->outer;
    return names;
}

static const type *variable_type(compiler *c, const scope *names, cel_node *node) {
    const scope *variable = bound(names, node->name);
    if (variable) {
        c->program->uses_old |= !variable->outer; // oldSelf is the outermost name
        return variable->type;
    }
    for (const char *kind = "nbiudsylmok"; *kind; kind++) {
        if (!rf_eq(node->name, rf_cel_kind_name((cel_kind)*kind)))
            continue;
        node->form = CEL_LITERAL;
        node->literal = rf_cel_whole(&(cel_run){.arena = c->arena}, CEL_TYPE, *kind);
        return new_type(c, CEL_TYPE, NULL, NULL);
    }
    if (rf_eq(node->name, "google") || rf_eq(node->name, "net"))
        return unsupported(c, rf_format(c->arena, "the names of the types in %s", node->name));
    const char *self = c->program->source.variable;
    return refuse(c, rf_format(c->arena, "%s is not defined; a field is written %s.%s", node->name,
                               self ? self : "self", node->name));
}

static const type *field_type(compiler *c, const type *holder, const char *name) {
    if (holder->kind == CEL_ANY || holder->kind == CEL_MAP)
        return holder->item ? holder->item : &any;
    if (holder->kind != CEL_OBJECT)
        return mismatch(c, rf_format(c->arena, ".%s needs an object or a map", name), holder);
    if (holder->is_manifest && rf_eq(name, "status"))
        return unsupported(c, "a rule that reads status from the schema's root");
    const rf_value *schema = rf_get(holder->properties, rf_cel_unescaped(c->arena, name));
    if (schema)
        return type_of_schema(c, schema, false);
    rf_value *known = rf_list(c->arena);
    RF_EACH(property, holder->properties)
        rf_push(c->arena, known, rf_string(c->arena, property->key));
    const char *close = rf_suggest(name, known);
    return refuse(c, rf_format(c->arena, "the schema has no field %s; %s", name,
                               close ? rf_format(c->arena, "did you mean %s?", close)
                                     : "correct the name, or add the field"));
}

static const type *item_type(compiler *c, const scope *names, const type *holder, cel_node *index) {
    if (holder->kind == CEL_ANY)
        return checked(c, names, index) ? &any : NULL;
    if (holder->kind != CEL_LIST && holder->kind != CEL_MAP)
        return mismatch(c, "[] needs a list or a map", holder);
    const type *key = checked(c, names, index);
    if (key && !agree(key, holder->key ? holder->key : &integer, 0))
        return mismatch(c, "[] needs an index of a list or a key of a map", key);
    return key ? holder->item : NULL;
}

// A part of an optional value is optional too.
static const type *part_type(compiler *c, const scope *names, cel_node *node) {
    const type *holder = checked(c, names, node->parts[0]);
    if (!holder)
        return NULL;
    bool chained = holder->kind == CEL_OPTIONAL;
    holder = chained ? holder->item : holder;
    const type *part = node->form == CEL_INDEX ? item_type(c, names, holder, node->parts[1])
                                               : field_type(c, holder, node->name);
    if (part && node->form == CEL_HAS)
        return &boolean;
    return chained || node->optional ? optional_of(c, part) : part;
}

// Reads one type of a signature, and says whether `given` fits it. `letters` are A and B.
static bool fits(const char **signature, const type *given, const type *letters[2]) {
    char letter = *(*signature)++;
    if (letter == 'A' || letter == 'B') {
        const type **known = &letters[letter - 'A'];
        bool agrees = agree(*known, given, 0);
        *known = *known && (*known)->kind != CEL_NULL ? *known : given;
        return agrees;
    }
    if (letter != CEL_ANY && given->kind != CEL_ANY && letter != (char)given->kind)
        return false;
    if (letter == CEL_MAP && !fits(signature, given->key ? given->key : &any, letters))
        return false;
    return !strchr("lmo", letter) || fits(signature, given->item ? given->item : &any, letters);
}

static const type *read_type(compiler *c, const char **signature, const type *letters[2]) {
    char letter = *(*signature)++;
    if (letter == 'A' || letter == 'B')
        return letters[letter - 'A'] ? letters[letter - 'A'] : &any;
    const type *key = letter == CEL_MAP ? read_type(c, signature, letters) : NULL;
    const type *item = strchr("lmo", letter) ? read_type(c, signature, letters) : NULL;
    return new_type(c, (cel_kind)letter, key, item);
}

// NULL, with no error, if the arguments don't fit.
static const type *result_type(compiler *c, const char *signature, const cel_node *call,
                               const type *const *arguments) {
    const type *letters[2] = {0};
    if ((*signature == '.') != call->method)
        return NULL;
    signature += call->method;
    for (size_t i = 0; i < call->count; i++)
        if (*signature == ':' || !fits(&signature, arguments[i], letters))
            return NULL;
    return *signature++ == ':' ? read_type(c, &signature, letters) : NULL;
}

static const type *overload_type(compiler *c, const cel_node *call, const type *const *arguments) {
    const type *result = NULL;
    for (size_t i = 0; i < call->overloads.count; i++) {
        const cel_function *function = call->overloads.functions[i];
        for (const char *each = function->signatures; each; each = rf_cel_next_signature(each)) {
            const type *own = result_type(c, each, call, arguments);
            result = own ? joined(result, own) : result;
        }
    }
    if (result)
        return result;
    rf_buf kinds = {.arena = c->arena};
    for (size_t i = 0; i < call->count; i++)
        rf_buf_format(&kinds, "%s%s", i ? ", " : "", rf_cel_kind_name(arguments[i]->kind));
    return refuse(c, rf_format(c->arena, "%s does not take (%s)", call->name, rf_buf_text(&kinds)));
}

static const char *literal_text(const cel_node *call, size_t index) {
    const cel_value *value = index < call->count ? call->parts[index]->literal : NULL;
    return value && value->kind == CEL_STRING ? value->text.data : NULL;
}

// Replaces the conversion of a constant with its result. False if it has none.
static bool fold_conversion(compiler *c, cel_node *call) {
    static const char conversions[] = " bool bytes double duration int string timestamp uint ";
    if (call->count != 1 || !call->parts[0]->literal ||
        !strstr(conversions, rf_format(c->arena, " %s ", call->name)))
        return true;
    const cel_value *arguments[CEL_MOST_ARGUMENTS] = {call->parts[0]->literal};
    const cel_value *value =
        rf_cel_call(&(cel_run){.arena = c->arena}, &call->overloads, false, arguments);
    if (value->kind == CEL_ERROR)
        return rf_fail(c->err, RF_BAD_INPUT, "%s", value->text.data);
    call->form = CEL_LITERAL;
    call->literal = value;
    return true;
}

// Finds the mistakes in constant arguments, which would fail for every claim.
static const type *with_valid_literals(compiler *c, cel_node *call, const type *result) {
    const char *first = literal_text(call, 0), *second = literal_text(call, 1);
    if (second && (rf_eq(call->name, "matches") || rf_starts(call->name, "find")))
        return rf_pattern_groups(c->arena, second, "", c->err) ? result : NULL;
    if (call->count == 2 && rf_starts(call->name, "get") && !rf_cel_read_zone(second, &(int){0}))
        return unsupported(
            c,
            rf_format(c->arena,
                      "%s() with a time zone other than 'UTC' or a fixed offset such as '+01:00'",
                      call->name));
    if (first && rf_eq(call->name, "format") && !rf_cel_can_format(first))
        return unsupported(c, "a format() with other clauses than %s, %d and %f");
    return fold_conversion(c, call) ? result : NULL;
}

// The parser takes sets.contains(a, b) for a method of a variable.
static void resolve_library(compiler *c, const scope *names, cel_node *call) {
    static const char libraries[] = " sets optional strings lists ip format math base64 cel ";
    const cel_node *first = call->method ? call->parts[0] : NULL;
    if (!first || first->form != CEL_VARIABLE || bound(names, first->name) ||
        !strstr(libraries, rf_format(c->arena, " %s ", first->name)))
        return;
    call->name = rf_format(c->arena, "%s.%s", first->name, call->name);
    call->method = false;
    call->parts++;
    call->count--;
}

static const type *call_type(compiler *c, const scope *names, cel_node *call) {
    const type *arguments[CEL_MOST_ARGUMENTS] = {0};
    resolve_library(c, names, call);
    call->overloads = rf_cel_overloads(call->name);
    if (!call->overloads.count)
        return unsupported(c, rf_format(c->arena, "the function %s()", call->name));
    if (call->count > CEL_MOST_ARGUMENTS)
        return refuse(c, rf_format(c->arena, "%s has too many arguments", call->name));
    for (size_t i = 0; i < call->count; i++) {
        arguments[i] = checked(c, names, call->parts[i]);
        if (!arguments[i])
            return NULL;
    }
    const type *result = overload_type(c, call, arguments);
    return result ? with_valid_literals(c, call, result) : NULL;
}

static const type *choice_type(compiler *c, const scope *names, cel_node *node) {
    const type *yes =
        checked_as(c, names, node->parts[0], &boolean) ? checked(c, names, node->parts[1]) : NULL;
    const type *no = yes ? checked(c, names, node->parts[2]) : NULL;
    if (no && !agree(yes, no, 0))
        return refuse(c, "the two results of ?: differ in type");
    return no ? joined(yes, no) : NULL;
}

static const type *container_type(compiler *c, const scope *names, cel_node *node) {
    static const type optional = {.kind = CEL_OPTIONAL};
    bool is_map = node->form == CEL_NEW_MAP;
    const type *key = NULL, *item = NULL;
    for (size_t i = 0; i < node->count; i++) {
        cel_node *part = node->parts[i];
        const type *own =
            part->omissible ? checked_as(c, names, part, &optional) : checked(c, names, part);
        if (!own)
            return NULL;
        const type **slot = is_map && i % 2 == 0 ? &key : &item;
        *slot = joined(*slot, part->omissible && own->item ? own->item : own);
    }
    return new_type(c, is_map ? CEL_MAP : CEL_LIST, is_map && !key ? &any : key,
                    item ? item : &any);
}

static const type *macro_result(compiler *c, const scope *names, cel_node *node, const type *key,
                                const type *element) {
    static const type optional = {CEL_OPTIONAL, .item = &any};
    cel_node *last = node->parts[node->count - 1];
    if (node->count == 3 && !checked_as(c, names, node->parts[1], &boolean))
        return NULL;
    if (node->macro == CEL_OPTIONAL_FLAT_MAP)
        return checked_as(c, names, last, &optional);
    const type *body =
        node->macro <= CEL_FILTER ? checked_as(c, names, last, &boolean) : checked(c, names, last);
    if (!body)
        return NULL;
    if (node->macro < CEL_FILTER)
        return &boolean;
    if (node->macro == CEL_TRANSFORM_MAP)
        return new_type(c, CEL_MAP, key, body);
    if (node->macro == CEL_OPTIONAL_MAP)
        return optional_of(c, body);
    return new_type(c, CEL_LIST, NULL, node->macro == CEL_FILTER ? element : body);
}

static const type *macro_type(compiler *c, const scope *names, cel_node *node) {
    const type *range = checked(c, names, node->parts[0]);
    bool on_optional = node->macro >= CEL_OPTIONAL_MAP;
    if (!range)
        return NULL;
    if (!strchr(on_optional ? "o*" : "lm*", (int)range->kind))
        return mismatch(c,
                        rf_format(c->arena, "%s() needs %s", node->name,
                                  on_optional ? "an optional" : "a list or a map"),
                        range);
    const type *item = range->item ? range->item : &any;
    const type *key = range->key ? range->key : range->item ? &integer : &any;
    scope first = {names, node->variables[0], node->variables[1] || range->key ? key : item};
    scope second = {&first, node->variables[1], item};
    return macro_result(c, second.name ? &second : &first, node, key, first.type);
}

static const type *checked(compiler *c, const scope *names, cel_node *node) {
    switch (node->form) {
    case CEL_LITERAL:
        return new_type(c, node->literal->kind, NULL, NULL);
    case CEL_VARIABLE:
        return variable_type(c, names, node);
    case CEL_SELECT:
    case CEL_HAS:
    case CEL_INDEX:
        return part_type(c, names, node);
    case CEL_CALL:
        return call_type(c, names, node);
    case CEL_CHOICE:
        return choice_type(c, names, node);
    case CEL_NEW_LIST:
    case CEL_NEW_MAP:
        return container_type(c, names, node);
    case CEL_MACRO:
        return macro_type(c, names, node);
    case CEL_AND:
    case CEL_OR:
        break;
    }
    for (size_t i = 0; i < node->count; i++)
        if (!checked_as(c, names, node->parts[i], &boolean))
            return NULL;
    return &boolean;
}

bool rf_cel_compile(rf_arena *arena, rf_cel_source source, rf_cel_program *out, rf_error *err) {
    compiler c = {arena, out, err};
    cel_node *tree = rf_cel_parse(arena, source.text, err);
    *out = (rf_cel_program){source, .tree = tree};
    const type *own = type_of_schema(&c, source.schema, source.is_root);
    scope old = {NULL, source.variable ? "" : "oldSelf",
                 source.optional_old ? optional_of(&c, own) : own};
    scope self = {&old, source.variable ? source.variable : "self", own};
    return tree && checked_as(&c, &self, tree, source.gives_text ? &string : &boolean);
}
