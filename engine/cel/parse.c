// Parses an expression by recursive descent. Each function gives NULL after an error.
#include "engine/cel/tree.h"

#include <string.h>

enum { LONGEST_EXPRESSION = 16384, DEEPEST_NESTING = 64, DEEPEST_TREE = 250, LONGEST_QUOTE = 24 };

typedef struct {
    cel_scanner in;
    int nesting;
} parser;

static cel_node *expression(parser *p);

static cel_node *refuse(parser *p, const char *cause) {
    rf_fail(p->in.err, RF_BAD_INPUT, "%s", cause);
    return NULL;
}

static cel_node *expected(parser *p, const char *what) {
    rf_arena *arena = p->in.arena;
    if (rf_cel_take(&p->in, "="))
        return refuse(p, "= is no operator; did you mean ==?");
    if (rf_cel_at_end(&p->in))
        return refuse(p, rf_format(arena, "expected %s at the end", what));
    return refuse(p, rf_format(arena, "expected %s before `%s`", what,
                               rf_one_line(arena, p->in.rest, LONGEST_QUOTE)));
}

static cel_node *closed(parser *p, cel_node *node, const char *token) {
    return !node || rf_cel_take(&p->in, token) ? node : expected(p, token);
}

static cel_node *new_node(parser *p, cel_form form, const char *name) {
    return rf_memdup(p->in.arena, &(cel_node){form, .name = name}, sizeof(cel_node));
}

static cel_node *with_part(parser *p, cel_node *node, cel_node *part) {
    if (!node || !part)
        return NULL;
    if (!(node->count & (node->count - 1))) { // the array is full at each power of two
        cel_node **larger = RF_NEW(p->in.arena, cel_node *, node->count * 2 + 1);
        for (size_t i = 0; i < node->count; i++)
            larger[i] = node->parts[i];
        node->parts = larger;
    }
    node->parts[node->count++] = part;
    node->depth = part->depth < node->depth ? node->depth : part->depth + 1;
    return node->depth > DEEPEST_TREE ? refuse(p, "it has too many operators in a row") : node;
}

static cel_node *around(parser *p, cel_form form, const char *name, cel_node *part) {
    return with_part(p, new_node(p, form, name), part);
}

// The arguments of a call, or the entries of a list or a map.
static cel_node *with_entries(parser *p, cel_node *node, const char *end) {
    while (node && !rf_cel_take(&p->in, end)) {
        bool omissible = node->form != CEL_CALL && rf_cel_take(&p->in, "?");
        if (node->form == CEL_NEW_MAP)
            node = closed(p, with_part(p, node, expression(p)), ":");
        node = node ? with_part(p, node, expression(p)) : NULL;
        if (node)
            node->parts[node->count - 1]->omissible = omissible;
        if (node && !rf_cel_take(&p->in, ","))
            return closed(p, node, end);
    }
    return node;
}

static cel_node *as_macro(parser *p, cel_node *call) {
    static const struct {
        const char *name;
        cel_macro macro;
        size_t variables, most_expressions;
    } macros[] = {{"all", CEL_ALL, 1, 1},
                  {"all", CEL_ALL, 2, 1},
                  {"exists", CEL_EXISTS, 1, 1},
                  {"exists", CEL_EXISTS, 2, 1},
                  {"exists_one", CEL_EXISTS_ONE, 1, 1},
                  {"exists_one", CEL_EXISTS_ONE, 2, 1},
                  {"existsOne", CEL_EXISTS_ONE, 2, 1},
                  {"filter", CEL_FILTER, 1, 1},
                  {"map", CEL_TRANSFORM_LIST, 1, 2},
                  {"transformList", CEL_TRANSFORM_LIST, 2, 2},
                  {"transformMap", CEL_TRANSFORM_MAP, 2, 2},
                  {"optMap", CEL_OPTIONAL_MAP, 1, 1},
                  {"optFlatMap", CEL_OPTIONAL_FLAT_MAP, 1, 1}};
    for (size_t i = 0; call && i < RF_COUNT(macros); i++) {
        size_t first = 1 + macros[i].variables;
        if (!rf_eq(call->name, macros[i].name) || call->count <= first ||
            call->count > first + macros[i].most_expressions)
            continue;
        cel_node *node = around(p, CEL_MACRO, call->name, call->parts[0]);
        node->macro = macros[i].macro;
        for (size_t at = 1; at < call->count; at++) {
            if (at >= first)
                with_part(p, node, call->parts[at]);
            else if (call->parts[at]->form == CEL_VARIABLE)
                node->variables[at - 1] = call->parts[at]->name;
            else
                return refuse(
                    p, rf_format(p->in.arena, "%s() needs a variable's name first", call->name));
        }
        return node;
    }
    return call;
}

static cel_node *global_call(parser *p, const char *name) {
    cel_node *call = with_entries(p, new_node(p, CEL_CALL, name), ")");
    if (!call || !rf_eq(name, "has"))
        return call;
    if (call->count != 1 || call->parts[0]->form != CEL_SELECT || call->parts[0]->optional)
        return refuse(p, "has() needs a field, as in has(self.name)");
    call->parts[0]->form = CEL_HAS;
    return call->parts[0];
}

static cel_node *literal(parser *p, const cel_value *value) {
    cel_node *node = new_node(p, CEL_LITERAL, NULL);
    node->literal = value;
    return value ? node : NULL;
}

static cel_node *primary(parser *p) {
    static const cel_value null = {.kind = CEL_NULL};
    if (rf_cel_at_literal(&p->in))
        return literal(p, rf_cel_take_literal(&p->in));
    if (rf_cel_take(&p->in, "("))
        return closed(p, expression(p), ")");
    if (rf_cel_take(&p->in, "["))
        return with_entries(p, new_node(p, CEL_NEW_LIST, NULL), "]");
    if (rf_cel_take(&p->in, "{"))
        return with_entries(p, new_node(p, CEL_NEW_MAP, NULL), "}");
    const char *name = rf_cel_take_name(&p->in);
    if (!name)
        return expected(p, "a value");
    if (rf_eq(name, "true") || rf_eq(name, "false") || rf_eq(name, "null"))
        return literal(p, *name == 'n' ? &null : rf_cel_bool(*name == 't'));
    return rf_cel_take(&p->in, "(") ? global_call(p, name) : new_node(p, CEL_VARIABLE, name);
}

static cel_node *after_dot(parser *p, cel_node *receiver) {
    bool optional = rf_cel_take(&p->in, "?");
    const char *name = rf_cel_take_name(&p->in);
    cel_node *node = name ? around(p, CEL_SELECT, name, receiver) : expected(p, "a field's name");
    if (!node)
        return NULL;
    node->optional = optional;
    if (optional || !rf_cel_take(&p->in, "("))
        return node;
    node->form = CEL_CALL;
    node->method = true;
    return as_macro(p, with_entries(p, node, ")"));
}

static cel_node *member(parser *p) {
    cel_node *node = primary(p);
    while (node) {
        if (rf_cel_take(&p->in, ".")) {
            node = after_dot(p, node);
            continue;
        }
        if (!rf_cel_take(&p->in, "["))
            break;
        cel_node *index = new_node(p, CEL_INDEX, NULL);
        index->optional = rf_cel_take(&p->in, "?");
        index = with_part(p, index, node);
        node = index ? closed(p, with_part(p, index, expression(p)), "]") : NULL;
    }
    return node;
}

static cel_node *unary(parser *p) {
    size_t nots = 0, minuses = 0;
    while (rf_cel_take(&p->in, "!"))
        nots++;
    while (!nots && !rf_cel_at_literal(&p->in) && rf_cel_take(&p->in, "-"))
        minuses++;
    cel_node *node = member(p);
    return (nots + minuses) % 2 ? around(p, CEL_CALL, nots ? "!" : "-", node) : node;
}

static cel_node *binary(parser *p, size_t level) {
    // From the loosest to the tightest.
    static const char *const levels[][8] = {
        {"||"}, {"&&"}, {"==", "!=", "<=", ">=", "<", ">", "in"}, {"+", "-"}, {"*", "/", "%"}};
    if (level == RF_COUNT(levels))
        return unary(p);
    cel_form form = level == 0 ? CEL_OR : level == 1 ? CEL_AND : CEL_CALL;
    cel_node *node = binary(p, level + 1);
    while (node) {
        const char *const *sign = levels[level];
        while (*sign && !rf_cel_take(&p->in, *sign))
            sign++;
        if (!*sign)
            break;
        if (form == CEL_CALL || node->form != form)
            node = around(p, form, *sign, node);
        node = node ? with_part(p, node, binary(p, level + 1)) : NULL;
    }
    return node;
}

static cel_node *expression(parser *p) {
    if (++p->nesting > DEEPEST_NESTING)
        return refuse(p, "it is nested too deeply");
    cel_node *node = binary(p, 0);
    if (node && rf_cel_take(&p->in, "?")) {
        node = around(p, CEL_CHOICE, "?:", node);
        node = node ? closed(p, with_part(p, node, binary(p, 0)), ":") : NULL;
        node = node ? with_part(p, node, expression(p)) : NULL;
    }
    p->nesting--;
    return node;
}

cel_node *rf_cel_parse(rf_arena *arena, const char *text, rf_error *err) {
    parser p = {.in = {arena, text, err}};
    if (strlen(text) > LONGEST_EXPRESSION)
        return refuse(&p, "it is longer than 16 KiB; split it into several rules");
    cel_node *tree = expression(&p);
    return !tree || rf_cel_at_end(&p.in) ? tree : expected(&p, "an operator");
}
