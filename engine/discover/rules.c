// Reads and checks a kind's key `discover`.
#include "engine/discover/rules.h"

#include "refold/whole_match.h"

#include <string.h>

static const rf_value *as_list(rf_arena *arena, const rf_value *value) {
    return !value || rf_is(value, RF_LIST) ? value : rf_with(arena, NULL, "[0]", value);
}

// `in` is a reference field, or {kind, as}.
static void read_parent(rf_arena *arena, const rf_catalog *catalog, rf_discovery *rules) {
    const rf_value *in = rf_get(rules->kind->discovery, "in");
    const rf_field *field =
        rf_str(in) ? rf_field_named(&rules->kind->for_provider, rf_str(in)) : NULL;
    const rf_reference *reference = field ? field->reference : NULL;
    const char *to = reference ? reference->to : rf_get_str(in, "kind");
    rules->parent = to ? rf_kind_of_reference(catalog, rules->kind, to) : NULL;
    rules->from_parent = rf_get(in, "as");
    if (reference)
        rules->from_parent =
            rf_with(arena, NULL, field->name,
                    rf_string(arena, reference->path ? reference->path : RF_ID_INPUT));
}

rf_discovery rf_discovery_of(rf_arena *arena, const rf_catalog *catalog, const rf_kind *kind) {
    const rf_value *keys = kind->discovery;
    rf_discovery rules = {.kind = kind,
                          .terraform = as_list(arena, rf_get(keys, "terraform")),
                          .attributes = rf_get(keys, "attributes"),
                          .is_inline = rf_true(rf_get(keys, "inline")),
                          .additions = rf_get(keys, "additions"),
                          .lists = rf_get(keys, "list") != NULL,
                          .unlisted = rf_get_str(keys, "unlisted"),
                          .region_in = rf_get_str(keys, "regionIn"),
                          .parts = rf_get(keys, "parts"),
                          .stock_if = as_list(arena, rf_get(keys, "stockIf")),
                          .covered_by = as_list(arena, rf_get(keys, "coveredBy")),
                          .omit = as_list(arena, rf_get(keys, "omit")),
                          .keep = as_list(arena, rf_get(keys, "keep")),
                          .if_zero = rf_get(keys, "ifZero"),
                          .literal = as_list(arena, rf_get(keys, "literal")),
                          .omit_with = rf_get(keys, "omitWith"),
                          .only_with = rf_get(keys, "onlyWith"),
                          .defaults = rf_get(keys, "defaults")};
    read_parent(arena, catalog, &rules);
    if (!keys)
        rules.unlisted = "their files don't say how";
    return rules;
}

static bool is_field(rf_arena *arena, const rf_kind *kind, const char *path) {
    const rf_field *field = path ? &kind->for_provider : NULL;
    for (char *rest = rf_strdup(arena, path); field && rest;)
        field = rf_field_named(field->element ? field->element : field, strsep(&rest, "."));
    return field || rf_eq(path, RF_NAME_INPUT) || rf_eq(path, RF_ID_INPUT);
}

// The key's value is a field's path, a list of them, or a mapping from them.
static bool check_fields(const rf_kind *kind, const char *key, const rf_value *value,
                         rf_error *err) {
    RF_SCRATCH(scratch);
    RF_EACH(each, rf_is(value, RF_OBJECT) ? value : as_list(&scratch, value)) {
        const char *path = each->key ? each->key : rf_text_of(&scratch, each->value);
        if (!is_field(&scratch, kind, path))
            return rf_fail(err, RF_BAD_INPUT, "discover.%s: %s has no field %s", key, kind->name,
                           path);
    }
    return true;
}

static bool check_keys(const rf_kind *kind, rf_error *err) {
    static const char of_fields[] =
        " attributes regionIn parts omit keep ifZero literal omitWith onlyWith defaults ";
    static const char others[] = " terraform inline in list unlisted stockIf coveredBy additions ";
    RF_SCRATCH(scratch);
    RF_EACH(each, kind->discovery) {
        const char *word = rf_format(&scratch, " %s ", each->key);
        if (strstr(others, word))
            continue;
        if (!strstr(of_fields, word))
            return rf_fail(err, RF_BAD_INPUT, "discover.%s: unknown key", each->key);
        if (!check_fields(kind, each->key, each->value, err))
            return false;
    }
    return true;
}

static bool check_patterns(const char *key, const rf_value *patterns, rf_error *err) {
    RF_EACH(each, patterns)
        if (!rf_str(each->value) || !rf_match_valid(rf_str(each->value), NULL))
            return rf_fail(err, RF_BAD_INPUT, "discover.%s.%s: expected a regular expression", key,
                           each->key);
    return true;
}

static bool check_stock_tests(const rf_kind *kind, const rf_value *tests, rf_error *err) {
    RF_EACH(test, tests) {
        const rf_field *field = rf_field_named(&kind->for_provider, test->key);
        if (rf_eq(rf_str(test->value), RF_REFERS_TO_STOCK) && !(field && field->reference))
            return rf_fail(err, RF_BAD_INPUT, "discover.stockIf.%s: is no reference", test->key);
    }
    return check_fields(kind, "stockIf", tests, err) && check_patterns("stockIf", tests, err);
}

static bool check_other_kinds(const rf_catalog *catalog, const rf_discovery *rules, rf_error *err) {
    const rf_kind *kind = rules->kind;
    if (rf_get(kind->discovery, "in") && !(rules->parent && rules->from_parent))
        return rf_fail(err, RF_BAD_INPUT,
                       "discover.in: expected a reference to one of refold's kinds, or {kind, as}");
    RF_EACH(cover, rules->covered_by) {
        const char *to = rf_get_str(cover->value, "kind");
        const char *by = rf_get_str(cover->value, "by");
        if (!to || !rf_kind_of_reference(catalog, kind, to) || !by ||
            !rf_get_str(rf_get(cover->value, "same"), by))
            return rf_fail(
                err, RF_BAD_INPUT,
                "discover.coveredBy: expected one of refold's kinds, and a `by` that is in `same`");
    }
    RF_EACH(name, rules->additions) {
        RF_SCRATCH(scratch);
        const rf_kind *child =
            rf_kind_of_reference(catalog, kind, rf_text_of(&scratch, name->value));
        if (!child || rf_discovery_of(&scratch, catalog, child).parent != kind)
            return rf_fail(err, RF_BAD_INPUT,
                           "discover.additions: expected kinds that are listed `in` this one");
    }
    RF_EACH(tests, rules->stock_if)
        if (!check_stock_tests(kind, tests->value, err))
            return false;
    return check_fields(kind, "in.as", rules->from_parent, err);
}

bool rf_discovery_check(const rf_catalog *catalog, const rf_kind *kind, rf_error *err) {
    RF_SCRATCH(scratch);
    rf_discovery rules = rf_discovery_of(&scratch, catalog, kind);
    RF_EACH(pair, rf_merge(&scratch, rules.omit_with, rules.only_with))
        if (!check_fields(kind, pair->key, pair->value, err))
            return false;
    if (!check_keys(kind, err) || !check_other_kinds(catalog, &rules, err) ||
        !check_patterns("parts", rules.parts, err))
        return false;
    if (rules.is_inline && !rules.parent)
        return rf_fail(err, RF_BAD_INPUT, "discover.inline: needs `in`");
    return (rules.lists || rules.parent) != (rules.unlisted != NULL) ||
           rf_fail(err, RF_BAD_INPUT, "discover: give `list` or `in`, or else `unlisted`");
}
