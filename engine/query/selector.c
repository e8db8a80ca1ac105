// Parses and evaluates Kubernetes label selectors.
#include "engine/query/selector.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef enum { EXISTS, ABSENT, AMONG, NOT_AMONG, ABOVE, BELOW } comparison;

// One requirement, such as `tier=app`, linked to the others that must also hold.
struct rf_selector {
    const rf_selector *also;
    const char *key;
    comparison is;
    rf_value *values;
    long long bound;
};

static void skip_spaces(const char **rest) {
    *rest += strspn(*rest, " \t");
}

static bool take(const char **rest, const char *symbol) {
    skip_spaces(rest);
    if (!rf_starts(*rest, symbol))
        return false;
    *rest += strlen(symbol);
    return true;
}

static const char *take_word(rf_arena *arena, const char **rest) {
    skip_spaces(rest);
    const char *start = *rest;
    while (isalnum((unsigned char)**rest) || (**rest && strchr("-_./", **rest)))
        ++*rest;
    return rf_strndup(arena, start, (size_t)(*rest - start));
}

static bool read_integer(const char *text, long long *number) {
    if (rf_blank(text))
        return false;
    char *end = NULL;
    errno = 0;
    *number = strtoll(text, &end, 10);
    return !*end && !errno;
}

// Parses `in (a,b)` or `notin (a,b)`. Returns NULL, or on a syntax error what it expected to find.
static const char *take_set(rf_arena *arena, const char **rest, rf_selector *term) {
    const char *start = *rest, *word = take_word(arena, rest);
    if (!rf_eq(word, "in") && !rf_eq(word, "notin")) {
        *rest = start;
        return "=, !=, in, notin, < or >";
    }
    term->is = rf_eq(word, "in") ? AMONG : NOT_AMONG;
    if (!take(rest, "("))
        return "\"(\"";
    do
        rf_push(arena, term->values, rf_string(arena, take_word(arena, rest)));
    while (take(rest, ","));
    return take(rest, ")") ? NULL : "\")\"";
}

// Parses one requirement. Returns as take_set does.
static const char *take_term(rf_arena *arena, const char **rest, rf_selector *term) {
    term->is = take(rest, "!") ? ABSENT : EXISTS;
    term->key = take_word(arena, rest);
    term->values = rf_list(arena);
    if (!*term->key)
        return "a label's key";
    skip_spaces(rest);
    char symbol = **rest;
    if (term->is == ABSENT || !symbol || symbol == ',')
        return NULL;
    if (take(rest, "!=") || take(rest, "==") || take(rest, "=")) {
        term->is = symbol == '!' ? NOT_AMONG : AMONG;
        rf_push(arena, term->values, rf_string(arena, take_word(arena, rest)));
        return NULL;
    }
    if (take(rest, ">") || take(rest, "<")) {
        term->is = symbol == '>' ? ABOVE : BELOW;
        return read_integer(take_word(arena, rest), &term->bound) ? NULL : "a whole number";
    }
    return take_set(arena, rest, term);
}

const rf_selector *rf_selector_parse(rf_arena *arena, const char *text, rf_error *err) {
    const rf_selector *selector = NULL;
    const char *rest = text, *expected = NULL;
    do {
        rf_selector *term = RF_NEW(arena, rf_selector, 1);
        term->also = selector;
        selector = term;
        expected = take_term(arena, &rest, term);
    } while (!expected && take(&rest, ","));
    if (!expected && !*rest)
        return selector;
    rf_fail(err, RF_BAD_INPUT, "selector \"%.200s\": expected %s at character %td", text,
            expected ? expected : "a comma", rest - text + 1);
    return NULL;
}

static bool holds(const rf_selector *term, const char *value) {
    long long number = 0;
    switch (term->is) {
    case EXISTS:
        return value != NULL;
    case ABSENT:
        return !value;
    case AMONG:
        return value && rf_has_str(term->values, value);
    case NOT_AMONG:
        return !value || !rf_has_str(term->values, value);
    case ABOVE:
        return read_integer(value, &number) && number > term->bound;
    case BELOW:
        return read_integer(value, &number) && number < term->bound;
    }
    return false;
}

bool rf_selector_matches(const rf_selector *selector, const rf_value *labels) {
    for (; selector; selector = selector->also)
        if (!holds(selector, rf_get_str(labels, selector->key)))
            return false;
    return true;
}

// `value` is NULL for any value.
static bool is_in_use(const rf_value *all_labels, const char *key, const char *value) {
    RF_EACH(labels, all_labels) {
        const char *had = rf_get_str(labels->value, key);
        if (had && (!value || rf_eq(had, value)))
            return true;
    }
    return false;
}

static bool check_rules_out(const rf_selector *term, const rf_value *all_labels, rf_error *err) {
    if (term->is == ABSENT && !is_in_use(all_labels, term->key, NULL))
        return rf_fail(err, RF_BAD_INPUT,
                       "no resource has the label %s, so the selector spares nothing by it; "
                       "correct it, or leave it out",
                       term->key);
    RF_EACH(value, term->is == NOT_AMONG ? term->values : NULL)
        if (!is_in_use(all_labels, term->key, rf_str(value->value)))
            return rf_fail(err, RF_BAD_INPUT,
                           "no resource has the label %s=%s, so the selector spares nothing by it; "
                           "correct it, or leave it out",
                           term->key, rf_str(value->value));
    return true;
}

bool rf_selector_check_narrow(const rf_selector *selector, const rf_value *all_labels,
                              rf_error *err) {
    if (rf_selector_matches(selector, NULL))
        return rf_fail(err, RF_BAD_INPUT,
                       "the selector matches even a resource with no labels; add a term such as "
                       "stack=shop");
    for (; selector; selector = selector->also)
        if (!check_rules_out(selector, all_labels, err))
            return false;
    return true;
}
