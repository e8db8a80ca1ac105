// Removals, as the diff sees them: over every field and member of every kind, and some by hand.
#include "test/support/check.h"

#include "engine/diff/diff.h"
#include "engine/diff/removal.h"
#include "refold/cloud.h"

#include <stdio.h>

static const rf_catalog *catalog(void) {
    static rf_catalog *loaded;
    loaded = loaded ? loaded : rf_catalog_builtin(rf_rules_named);
    return loaded;
}

typedef struct {
    const rf_value *recorded, *observed, *inherited, *wanted;
    bool unedited;
} sides;

static rf_diff diff_of(rf_arena *arena, const rf_kind *kind, sides is) {
    rf_resource resource = {
        .key = "kind/name", .generation = 2, .observed_generation = is.unedited ? 2 : 1};
    rf_object_state object = {.origin = is.inherited ? RF_BY_APPROVAL : RF_BY_CREATION,
                              .identity = {.region = ""},
                              .inputs = rf_json(arena, is.recorded),
                              .inherited = rf_json(arena, is.inherited),
                              .observation.fields =
                                  rf_json(arena, is.observed ? is.observed : is.recorded),
                              .settled = true};
    rf_resolution wanted = {.resource = &resource, .inputs = is.wanted, .region = ""};
    return rf_diff_object(arena, kind, &object, &wanted, NULL, false);
}

static bool is_settable(const rf_field *field) {
    return !field->local && !field->internal && !field->unsupported;
}

// A value with every member, that differs from the reset or default. It lacks what is at
// `left_out`.
static const rf_value *sample(rf_arena *arena, const rf_field *field, const rf_value *reset,
                              const rf_field *left_out) {
    reset = field->reset ? field->reset : reset;
    if (field == left_out)
        return NULL;
    if (field->type == RF_FIELD_BOOLEAN)
        return rf_bool(!rf_true(reset ? reset : field->fallback));
    if (field->type == RF_FIELD_INTEGER || field->type == RF_FIELD_NUMBER)
        return rf_number(arena, 77);
    if (field->type == RF_FIELD_STRING)
        return rf_string(arena, "some");
    rf_value *value = field->type == RF_FIELD_LIST ? rf_list(arena) : rf_object(arena);
    if (field->element && field->type == RF_FIELD_LIST)
        rf_push(arena, value, sample(arena, field->element, NULL, left_out));
    if (field->element && field->type == RF_FIELD_MAP)
        rf_set(arena, value, "key", sample(arena, field->element, NULL, left_out));
    bool alone = left_out && left_out->gives_way_to;
    for (const rf_field *each = field->fields; each < field->fields + field->field_count; each++) {
        // The cloud shows that a `switchedBy` block is there by a member that only its reset sets.
        bool is_switch = each->internal && rf_get(reset, each->name);
        if ((is_settable(each) || is_switch) &&
            !(alone && rf_has_str(left_out->gives_way_to, each->name)))
            rf_set(arena, value, each->name,
                   sample(arena, each, rf_get(reset, each->name), left_out));
    }
    return value;
}

static size_t take_each_away(const rf_kind *kind, const rf_field *top, const rf_field *field) {
    RF_SCRATCH(arena);
    size_t count = 0;
    if (!is_settable(field))
        return 0;
    if (!field->required) {
        const rf_value *with = rf_with(&arena, NULL, top->name, sample(&arena, top, NULL, NULL));
        rf_value *without = rf_object(&arena);
        rf_set(&arena, without, top->name, sample(&arena, top, NULL, field));
        rf_diff diff = diff_of(&arena, kind, (sides){.recorded = with, .wanted = without});
        if (!rf_get(diff.pending, top->name) && !rf_get(diff.forced, top->name) &&
            !rf_get(diff.at_rest, RF_UNMANAGED))
            check_fail(__FILE__, __LINE__,
                       rf_format(&arena, "%s: %s in %s", kind->id, field->name, top->name));
        count++;
    }
    if (field->element)
        count += take_each_away(kind, top, field->element);
    for (size_t i = 0; i < field->field_count; i++)
        count += take_each_away(kind, top, &field->fields[i]);
    return count;
}

TEST(every_removal_is_written_or_named) {
    size_t count = 0;
    for (size_t i = 0; i < rf_catalog_size(catalog()); i++) {
        const rf_kind *kind = rf_catalog_at(catalog(), i);
        const rf_field *all = &kind->for_provider;
        for (size_t j = 0; !kind->local && j < all->field_count; j++)
            count += take_each_away(kind, &all->fields[j], &all->fields[j]);
    }
    (void)fprintf(stderr, "%zu removals\n", count);
    CHECK(count > 900);
}

static const rf_kind *aws(rf_arena *arena, const char *service, const char *name) {
    return rf_kind_of_manifest(catalog(), rf_format(arena, "%s.aws.upbound.io/v1beta1", service),
                               name);
}

TEST(an_immutable_field_that_went_earlier_is_no_news_without_an_edit) {
    const rf_kind *kind = aws(arena, "ec2", "Instance");
    sides is = {.recorded = json(arena, "{'keyName': 'ops'}"), .wanted = json(arena, "{}")};
    CHECK(rf_get(diff_of(arena, kind, is).grants, "keyName"));
    is.unedited = true;
    CHECK_INT(rf_count(diff_of(arena, kind, is).grants), 0);
    CHECK_JSON(diff_of(arena, kind, is).at_rest, "{'keyName': 'ops'}");
}

TEST(a_list_that_others_add_to_loses_only_its_own_items) {
    sides is = {.recorded = json(arena, "{'managedPolicyArns': ['a']}"),
                .observed = json(arena, "{'managedPolicyArns': ['a', 'b']}"),
                .wanted = json(arena, "{}")};
    CHECK_JSON(rf_at(diff_of(arena, aws(arena, "iam", "Role"), is).changes, "managedPolicyArns.to"),
               "['b']");
}

TEST(a_reset_in_doubt_stays_on_record) {
    const rf_kind *kind = aws(arena, "lambda", "Function");
    sides is = {.recorded =
                    json(arena, "{'loggingConfig': {'logFormat': 'JSON', 'logGroup': 'g'}}"),
                .wanted = json(arena, "{'loggingConfig': {'logFormat': 'JSON'}}")};
    rf_diff diff = diff_of(arena, kind, is);
    CHECK(!rf_shows_changes(arena, kind, diff.changes, is.recorded));
    CHECK(rf_equal(rf_inputs_in_doubt(arena, kind, is.recorded, diff.after_update, diff.changes),
                   is.recorded));
}
