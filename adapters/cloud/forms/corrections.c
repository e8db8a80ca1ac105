// The forms that correct a write's parameters, where the API won't take the fields as they are.
// They apply in the order of the members below. A PATH is a path in the request.
#include "adapters/cloud/forms/write_forms.h"
#include "refold/meaning.h"

// A value that the API takes in another way, as EC2 takes the gateway "local" as LocalTarget: true.
typedef struct {
    const char *path;
    const rf_value *is;
    const rf_value *send; // {PATH: template}
} substitute;

// A parameter that the API takes only while another has certain values, as with a protocol's ports.
typedef struct {
    const char *path, *other;
    const rf_value *is; // a list of the other parameter's values
    const rf_value
        *defaults; // the members that the parameter then needs, unless the fields set them
} dependent;

struct rf_corrections {
    const char *in_each;      // a list in the request, to whose entries the rest applies; or NULL
    const rf_value *optional; // {PATH: template}: sent if the template has a value
    // {PATH: field}: the API takes only the field's normal spelling, such as "6" for "tcp".
    const rf_value *canonical;
    // The paths that the call resets if it isn't given them, so their present values are sent.
    const rf_value *keep;
    bool omit_all_zeros;
    const rf_value *omit_zero;  // the paths at which the API refuses "", 0, false or []
    const rf_value *omit_with;  // {PATH: OTHER}: PATH is dropped if OTHER is set
    const rf_value *along_with; // {PATH: {PATH: template}}: what the API wants beside a parameter
    RF_ARRAY(dependent) only_if;
    RF_ARRAY(substitute) instead;
    // The task is refused with the message unless one of these paths has a value other than zero.
    const rf_value *needs_one_of;
    const char *refusal;
};

static substitute parse_substitute(rf_section *keys) {
    rf_section_require(keys, "is");
    return (substitute){keys->name, rf_key_any(keys, "is"), rf_key_template(keys, "send")};
}

static dependent parse_dependent(rf_section *keys) {
    rf_section_require(keys, "parameter");
    rf_section_require(keys, "is");
    return (dependent){keys->name, rf_key_path(keys, "parameter"),
                       rf_key_typed(keys, "is", RF_LIST),
                       rf_key_typed(keys, "defaults", RF_OBJECT)};
}

const rf_corrections *rf_corrections_parse(rf_section *step) {
    bool all_zeros = rf_true(rf_key_any(step, "omitZero"));
    rf_corrections *parsed = RF_NEW(step->reader->arena, rf_corrections, 1);
    *parsed = (rf_corrections){.in_each = rf_key_path(step, "inEach"),
                               .optional = rf_key_template(step, "optional"),
                               .canonical = rf_key_sources(step, "canonical"),
                               .keep = rf_key_paths(step, "keep"),
                               .omit_all_zeros = all_zeros,
                               .omit_zero = all_zeros ? NULL : rf_key_paths(step, "omitZero"),
                               .omit_with = rf_key_sources(step, "omitWith"),
                               .along_with = rf_key_template(step, "alongWith")};
    rf_section_insist(step, !parsed->in_each || !parsed->keep, "keep",
                      "can't be given with `inEach`");
    RF_EACH(field, parsed->canonical)
        rf_section_insist(step,
                          rf_field_named(&step->reader->kind->for_provider, rf_str(field->value)),
                          "canonical", "the kind has no field %s", rf_str(field->value));
    RF_EACH(companions, parsed->along_with)
        rf_section_insist(step, rf_is(companions->value, RF_OBJECT), "alongWith",
                          "expected a mapping under %s", companions->key);
    RF_KEY_ARRAY(parsed->only_if, dependent, step, "onlyIf", RF_OBJECT, parse_dependent);
    RF_KEY_ARRAY(parsed->instead, substitute, step, "instead", RF_OBJECT, parse_substitute);
    rf_section needs = rf_key_section(step, "needs");
    rf_section_require(&needs, "oneOf");
    rf_section_require(&needs, "refuse");
    parsed->needs_one_of = rf_key_paths(&needs, "oneOf");
    parsed->refusal = rf_key_text(&needs, "refuse");
    rf_section_end(&needs);
    return parsed;
}

static void check_path(rf_table_checker *checker, const rf_call_spec *request,
                       const rf_corrections *corrections, const char *path) {
    if (corrections->in_each)
        path = rf_format(checker->scratch, "%s[0].%s", corrections->in_each, path);
    rf_check_path(checker, request->where, request->call, RF_API_REQUEST, path);
}

// Checks the keys of a mapping, or the texts in a list, as paths in the request.
static void check_paths(rf_table_checker *checker, const rf_call_spec *request,
                        const rf_corrections *corrections, const rf_value *paths) {
    RF_EACH(each, paths)
        check_path(checker, request, corrections, each->key ? each->key : rf_str(each->value));
}

void rf_corrections_check(rf_table_checker *checker, const rf_corrections *corrections,
                          const rf_call_spec *request) {
    check_paths(checker, request, corrections, corrections->optional);
    check_paths(checker, request, corrections, corrections->canonical);
    check_paths(checker, request, corrections, corrections->needs_one_of);
    check_paths(checker, request, corrections, corrections->keep);
    check_paths(checker, request, corrections, corrections->omit_zero);
    check_paths(checker, request, corrections, corrections->omit_with);
    RF_EACH(rival, corrections->omit_with)
        check_path(checker, request, corrections, rf_str(rival->value));
    check_paths(checker, request, corrections, corrections->along_with);
    RF_EACH(companions, corrections->along_with)
        check_paths(checker, request, corrections, companions->value);
    RF_EACH_OF(each, corrections->only_if) {
        check_path(checker, request, corrections, each->path);
        check_path(checker, request, corrections, each->other);
    }
    RF_EACH_OF(each, corrections->instead) {
        check_path(checker, request, corrections, each->path);
        check_paths(checker, request, corrections, each->send);
    }
}

// Sets each path whose template has a value. With `overwrite` false, only the paths that are unset.
static void add(rf_operation *op, rf_value *params, const rf_value *templates, bool overwrite) {
    RF_EACH(each, templates) {
        const rf_value *value = rf_op_fill_if_known(op, each->value);
        if (value && (overwrite || !rf_at(params, each->key)))
            rf_set_at(op->arena, params, each->key, value);
    }
}

static void respell(rf_operation *op, const rf_value *fields_by_path, rf_value *params) {
    RF_EACH(each, fields_by_path) {
        const rf_field *field = rf_field_named(&op->kind->for_provider, rf_str(each->value));
        const rf_value *value = rf_at(params, each->key);
        if (value)
            rf_set_at(
                op->arena, params, each->key,
                rf_string(op->arena, rf_text_of(op->arena, rf_normal(op->arena, field, value))));
    }
}

static void settle_dependent(rf_arena *arena, const dependent *rule, rf_value *params) {
    bool applies = false;
    const rf_value *other = rf_at(params, rule->other);
    RF_EACH(value, rule->is)
        applies |= rf_equal(value->value, other ? other : rf_null());
    if (!applies)
        rf_set_at(arena, params, rule->path, NULL);
    else if (rule->defaults)
        rf_set_at(arena, params, rule->path,
                  rf_merge(arena, rule->defaults, rf_at(params, rule->path)));
}

static bool keep_present_values(rf_operation *op, const rf_value *paths, rf_value *params) {
    const rf_value *item = rf_op_existing(op);
    RF_EACH(each, paths) {
        const char *path = rf_str(each->value);
        if (!rf_at(params, path))
            rf_set_at(op->arena, params, path, rf_at(item, path));
    }
    return item != NULL;
}

static void omit_refused(rf_arena *arena, const rf_corrections *corrections, rf_value *params) {
    RF_EACH(each, corrections->omit_all_zeros ? rf_edit(arena, params) : NULL)
        if (rf_is_zero(each->value))
            rf_set(arena, params, each->key, NULL);
    RF_EACH(path, corrections->omit_zero)
        if (rf_is_zero(rf_at(params, rf_str(path->value))))
            rf_set_at(arena, params, rf_str(path->value), NULL);
    RF_EACH(each, corrections->omit_with)
        if (!rf_is_zero(rf_at(params, rf_str(each->value))))
            rf_set_at(arena, params, each->key, NULL);
}

static bool has_what_it_needs(rf_operation *op, const rf_corrections *corrections,
                              const rf_value *params) {
    RF_EACH(path, corrections->needs_one_of)
        if (!rf_is_zero(rf_at(params, rf_str(path->value))))
            return true;
    return !corrections->refusal || rf_op_refuse(op, RF_FAULT_INVALID, "%s", corrections->refusal);
}

static rf_value *correct(rf_operation *op, const rf_corrections *corrections, rf_value *params) {
    add(op, params, corrections->optional, true);
    respell(op, corrections->canonical, params);
    if (corrections->keep && !keep_present_values(op, corrections->keep, params))
        return NULL;
    omit_refused(op->arena, corrections, params);
    // Paths are sorted, so A.B comes after A. The first value set wins, so going backwards lets the
    // entry for the member A.B override the entry for its block A.
    for (size_t i = rf_count(corrections->along_with); i-- > 0;) {
        const rf_entry *each = &rf_begin(corrections->along_with)[i];
        if (rf_at(params, each->key))
            add(op, params, each->value, false);
    }
    RF_EACH_OF(each, corrections->only_if)
        settle_dependent(op->arena, each, params);
    RF_EACH_OF(each, corrections->instead) {
        if (!rf_equal(rf_at(params, each->path), each->is))
            continue;
        rf_set_at(op->arena, params, each->path, NULL);
        add(op, params, each->send, true);
    }
    return has_what_it_needs(op, corrections, params) ? params : NULL;
}

rf_value *rf_corrections_apply(rf_operation *op, const rf_corrections *corrections,
                               rf_value *params) {
    if (!params || !corrections->in_each)
        return params ? correct(op, corrections, params) : NULL;
    rf_value *entries = rf_list(op->arena);
    RF_EACH(entry, rf_at(params, corrections->in_each)) {
        const rf_value *corrected = correct(op, corrections, rf_edit(op->arena, entry->value));
        if (!corrected)
            return NULL;
        rf_push(op->arena, entries, corrected);
    }
    if (rf_count(entries))
        rf_set_at(op->arena, params, corrections->in_each, entries);
    return params;
}
