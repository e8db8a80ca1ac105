// The `checks` section of a kind's file: which fields a manifest may give together.
#include "engine/catalog/kind_reader.h"

#include "engine/catalog/normalize.h"
#include "refold/meaning.h"
#include "refold/secret.h"
#include "refold/whole_match.h"

typedef enum {
    AT_MOST_ONE,
    AT_LEAST_ONE,
    EXACTLY_ONE,
    FORBID,
    REQUIRE,
    PORTS_ONLY_WITH,
    ENDS_WITH,
    MATCHES,
    FORMS
} check_form;

static const char *const form_keys[FORMS] = {"atMostOne", "atLeastOne",    "exactlyOne", "forbid",
                                             "require",   "portsOnlyWith", "endsWith",   "matches"};
#define FORM_KEYS "atMostOne atLeastOne exactlyOne forbid require portsOnlyWith endsWith matches"
#define CHECK_KEYS FORM_KEYS " in when unless message"

struct rf_field_check {
    check_form form;
    const rf_field *list;     // the check is about each entry of this list; NULL for forProvider
    const rf_field *scope;    // forProvider, or an entry of `list`
    const rf_value *fields;   // paths in the scope
    rf_condition protocols;   // for PORTS_ONLY_WITH, in place of `fields`
    const char *input, *text; // for ENDS_WITH and MATCHES, in place of `fields`
    rf_condition when, unless;
    const char *message; // in place of the form's own message, or NULL
};

static void read_field_names(rf_kind_reader *in, rf_field_check *check, const rf_node *node) {
    check->fields = rf_reader_names(in, node);
    RF_EACH(name, check->fields)
        rf_reader_expect(in,
                         rf_field_at_path(in->arena, check->scope, rf_str(name->value)) &&
                             (check->list || rf_reader_is_input(in, rf_str(name->value))),
                         node,
                         rf_format(in->arena, "there is no field named %s", rf_str(name->value)));
    bool compares = check->form != FORBID && check->form != REQUIRE;
    rf_reader_expect(in, rf_count(check->fields) >= (compares ? 2 : 1), node,
                     "names too few fields");
}

static void read_text_test(rf_kind_reader *in, rf_field_check *check, const rf_node *node) {
    size_t count = 0;
    RF_CHILDREN(entry, node) {
        count++;
        check->input = entry->key ? rf_strdup(in->arena, entry->key) : NULL;
        check->text = entry->key ? rf_reader_text(in, node, entry->key) : NULL;
    }
    if (rf_reader_expect(in, count == 1 && check->text, node, "expected {FIELD: TEXT}") &&
        !rf_eq(check->input, RF_NAME_INPUT))
        rf_reader_field(in, node, check->input);
    rf_reader_expect(in, check->form != MATCHES || rf_match_valid(check->text, NULL), node,
                     "expected a regular expression");
    rf_reader_expect(in, !check->list, node, "can't be given with `in`");
}

static rf_field_check read_check(rf_kind_reader *in, const rf_node *node) {
    rf_reader_allow_keys(in, node, CHECK_KEYS, NULL);
    const char *name = rf_reader_text(in, node, "in");
    const rf_field *list = name ? rf_reader_field(in, node, name) : NULL;
    if (list && !rf_reader_expect(in, list->type == RF_FIELD_LIST, node, "`in` needs a list"))
        list = NULL;
    const rf_field *scope = list ? list->element : &in->kind->for_provider;
    rf_field_check check = {.list = list,
                            .scope = scope,
                            .when = rf_reader_condition_in(in, scope, rf_node_get(node, "when")),
                            .unless =
                                rf_reader_condition_in(in, scope, rf_node_get(node, "unless")),
                            .message = rf_reader_text(in, node, "message")};
    size_t forms = 0;
    for (check_form form = 0; form < FORMS; form++) {
        const rf_node *argument = rf_node_get(node, form_keys[form]);
        if (!argument)
            continue;
        forms++;
        check.form = form;
        if (form == PORTS_ONLY_WITH)
            check.protocols = rf_reader_condition(in, argument);
        else if (form == ENDS_WITH || form == MATCHES)
            read_text_test(in, &check, argument);
        else
            read_field_names(in, &check, argument);
    }
    rf_reader_expect(in, forms == 1, node, "a check needs one of: " FORM_KEYS);
    rf_reader_expect(in, check.form != FORBID || check.when.field || check.message, node,
                     "`forbid` needs `when` or `message`");
    rf_reader_expect(in, check.message || (!list && check.form != MATCHES), node,
                     "`in` and `matches` need `message`");
    return check;
}

void rf_read_checks(rf_kind_reader *in, const rf_node *root) {
    const rf_node *list = rf_node_get(root, "checks");
    if (!list || !rf_reader_expect(in, list->type == RF_NODE_LIST, list, "expected a list"))
        return;
    rf_buf checks = {.arena = in->arena};
    RF_CHILDREN(node, list) {
        rf_field_check check = read_check(in, node);
        rf_buf_add(&checks, &check, sizeof check);
    }
    in->kind->checks = (const void *)checks.data;
    in->kind->check_count = checks.size / sizeof(rf_field_check);
}

// One run of a kind's checks on a manifest's forProvider.
typedef struct {
    rf_arena *arena;
    const rf_field *scope;
    const rf_value *values;
    size_t entry; // with `in`: which entry `values` is, from 1. Otherwise 0
    const char **blamed;
    rf_error *err;
} check_run;

static bool refuse(const check_run *run, const rf_field_check *check, const char *field,
                   const char *usual_message) {
    *run->blamed = run->entry ? check->list->name : field;
    if (run->entry)
        return rf_fail(run->err, RF_BAD_INPUT, "%s %zu %s", check->list->name, run->entry,
                       check->message);
    return rf_fail(run->err, RF_BAD_INPUT, "%s", check->message ? check->message : usual_message);
}

static bool holds_only_zeros(const rf_value *value) {
    RF_EACH(member, value)
        if (!member->key || !holds_only_zeros(member->value))
            return false;
    return rf_count(value) || rf_is_zero(value);
}

static bool has_value(const check_run *run, const char *name) {
    const rf_value *value = rf_at(run->values, name);
    if (!run->entry)
        return !rf_is_zero(value);
    return rf_field_at_path(run->arena, run->scope, name)->by_presence ? value != NULL
                                                                       : !holds_only_zeros(value);
}

static const rf_reference *reference_of(const check_run *run, const char *name) {
    return rf_field_at_path(run->arena, run->scope, name)->reference;
}

static bool has_value_or_reference(const check_run *run, const char *name) {
    const rf_reference *reference = reference_of(run, name);
    return has_value(run, name) || (reference && (rf_get(run->values, reference->ref) ||
                                                  rf_get(run->values, reference->selector)));
}

static bool at_most_one(const check_run *run, const rf_field_check *check) {
    const char *first = NULL;
    RF_EACH(entry, check->fields) {
        const char *name = rf_str(entry->value);
        if (!has_value(run, name))
            continue;
        if (first)
            return refuse(
                run, check, name,
                rf_format(run->arena, "can't be given with %s: remove one of them", first));
        first = name;
    }
    return true;
}

static bool has_one(const check_run *run, const rf_field_check *check) {
    rf_buf message = {.arena = run->arena};
    bool exact = check->form == EXACTLY_ONE;
    size_t given = 0;
    rf_buf_format(&message, "give %s one of it", exact ? "exactly" : "at least");
    RF_EACH(entry, check->fields) {
        given += has_value_or_reference(run, rf_str(entry->value));
        if (entry != rf_begin(check->fields))
            rf_buf_format(&message, " and %s", rf_str(entry->value));
    }
    return given == 1 || (given && !exact) ||
           refuse(run, check, rf_str(rf_item(check->fields, 0)), rf_buf_text(&message));
}

static bool none_given(const check_run *run, const rf_field_check *check) {
    RF_EACH(entry, check->fields) {
        if (!has_value_or_reference(run, rf_str(entry->value)))
            continue;
        const char *cause = check->when.field ? check->when.path : "";
        return refuse(run, check, rf_str(entry->value),
                      rf_format(run->arena, "can't be given with %s %s", cause,
                                rf_text_of(run->arena, rf_at(run->values, cause))));
    }
    return true;
}

static bool all_given(const check_run *run, const rf_field_check *check) {
    RF_EACH(entry, check->fields) {
        const char *name = rf_str(entry->value);
        const rf_reference *reference = reference_of(run, name);
        if (!has_value_or_reference(run, name))
            return refuse(run, check, name,
                          reference ? rf_format(run->arena, "is required; set it, %s or %s",
                                                reference->ref, reference->selector)
                                    : "is required");
    }
    return true;
}

// A firewall ignores fromPort and toPort for a protocol without ports. A rule for "all protocols,
// port 443" would open every port, so only the full range is accepted with such a protocol.
static bool ports_have_effect(const check_run *run, const rf_field_check *check) {
    enum { LAST_PORT = 65535 };
    const rf_field *field = check->protocols.field;
    const rf_value *protocol = rf_get(run->values, field->name);
    double from = rf_num(rf_get(run->values, "fromPort"));
    double to = rf_num(rf_get(run->values, "toPort"));
    if (!protocol || (from <= 0 && (to <= 0 || to == LAST_PORT)) ||
        rf_condition_holds(run->arena, &check->protocols, run->values))
        return true;
    bool all = rf_eq(rf_text_of(run->arena, rf_normal(run->arena, field, protocol)), "-1");
    return refuse(run, check, from > 0 ? "fromPort" : "toPort",
                  rf_format(run->arena,
                            "%s ignores ports, so the rule would cover every one: set fromPort and "
                            "toPort to 0, or name tcp or udp as the protocol",
                            all ? "the all-protocols value" : "this protocol"));
}

static bool has_suffix(const check_run *run, const rf_field_check *check) {
    const char *text = rf_get_str(run->values, check->input);
    return rf_blank(text) || rf_ends(text, check->text) ||
           refuse(run, check, check->input, rf_format(run->arena, "must end in %s", check->text));
}

static bool matches(const check_run *run, const rf_field_check *check) {
    const char *text = rf_get_str(run->values, check->input);
    return rf_blank(text) || rf_has_sealed(text) || rf_whole_match(run->arena, check->text, text) ||
           refuse(run, check, check->input, NULL);
}

static bool passes(const check_run *run, const rf_field_check *check) {
    static bool (*const tests[FORMS])(const check_run *, const rf_field_check *) = {
        [AT_MOST_ONE] = at_most_one, [AT_LEAST_ONE] = has_one,
        [EXACTLY_ONE] = has_one,     [FORBID] = none_given,
        [REQUIRE] = all_given,       [PORTS_ONLY_WITH] = ports_have_effect,
        [ENDS_WITH] = has_suffix,    [MATCHES] = matches};
    bool applies =
        (!check->when.field || rf_condition_holds(run->arena, &check->when, run->values)) &&
        (!check->unless.field || !rf_condition_holds(run->arena, &check->unless, run->values));
    return !applies || tests[check->form](run, check);
}

bool rf_kind_check(const rf_kind *kind, const rf_value *for_provider, const char **field,
                   rf_error *err) {
    if (kind->rules && kind->rules->check && !kind->rules->check(for_provider, field, err))
        return false;
    RF_SCRATCH(scratch);
    for (size_t i = 0; i < kind->check_count; i++) {
        const rf_field_check *check = &kind->checks[i];
        check_run run = {&scratch, check->scope, for_provider, 0, field, err};
        if (!check->list && !passes(&run, check))
            return false;
        RF_EACH(entry, check->list ? rf_get(for_provider, check->list->name) : NULL) {
            run.values = entry->value;
            run.entry++;
            if (!passes(&run, check))
                return false;
        }
    }
    return rf_check_formats(kind, for_provider, field, err);
}
