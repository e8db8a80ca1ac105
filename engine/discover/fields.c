// Chooses the fields of an observation that a manifest should state.
#include "engine/discover/surveyor.h"

#include "engine/spec/spec.h"
#include "refold/meaning.h"
#include "refold/secret.h"

typedef struct {
    rf_arena *arena;
    const rf_discovery *rules;
    bool keeps_defaults;
} chooser;

// A place in forProvider.
typedef struct {
    const rf_field *field;
    const char *path;
    const rf_value *stock; // what a new object has there, if the kind's file says
} place;

static const rf_value *worth_stating(const chooser *c, place at, const rf_value *value);

// A field that another kind's resources can set is left to them, so that only one manifest has it.
static bool may_state(const chooser *c, place at) {
    const rf_field *field = at.field;
    return !field->local && !field->internal && !field->unsupported && !field->write_only &&
           !field->sensitive && !field->secret_ref && !field->set_by && !field->others_add &&
           !rf_has_str(c->rules->omit, at.path);
}

static bool is_default(const chooser *c, place at, const rf_value *value) {
    const rf_value *listed = rf_get(c->rules->defaults, at.path);
    RF_EACH(each, rf_is(listed, RF_LIST) ? listed : NULL)
        if (rf_equal(each->value, value))
            return true;
    if (at.stock && !(rf_is_zero(at.stock) && rf_count(value)))
        return rf_means_same(c->arena, at.field, at.stock, value) ||
               (rf_is_zero(value) && !rf_is(value, RF_BOOL) && !rf_is(value, RF_NUMBER));
    return rf_is_zero(value);
}

static place member_of(const chooser *c, place block, const rf_field *field) {
    const rf_value *stock = rf_eq(rf_str(field->fallback), "$name") ? NULL : field->fallback;
    stock = stock ? stock : field->reset;
    return (place){field,
                   block.path ? rf_format(c->arena, "%s.%s", block.path, field->name) : field->name,
                   stock ? stock : rf_get(block.stock, field->name)};
}

static bool gives_way(const rf_field *field, const rf_value *block) {
    RF_EACH(other, field->gives_way_to)
        if (!rf_is_zero(rf_get(block, rf_str(other->value))))
            return true;
    return false;
}

static rf_value *members_of(const chooser *c, place block, const rf_value *value) {
    rf_value *members = rf_object(c->arena);
    for (size_t i = 0; i < block.field->field_count; i++) {
        const rf_field *field = &block.field->fields[i];
        place at = member_of(c, block, field);
        const rf_value *shown = rf_get(value, field->name);
        const char *zero_switch = rf_get_str(c->rules->if_zero, at.path);
        if (zero_switch && rf_is(shown, RF_NUMBER) && rf_is_zero(shown))
            rf_set(c->arena, members, zero_switch, rf_bool(true));
        if (!field->local) // which keeps such a switch
            rf_set(c->arena, members, field->name, worth_stating(c, at, shown));
    }
    // Of two fields that give way to each other, the first stays.
    for (size_t i = block.field->field_count; i-- > 0;)
        if (gives_way(&block.field->fields[i], members))
            rf_set(c->arena, members, block.field->fields[i].name, NULL);
    return members;
}

// The cloud and Crossplane put these there, and a manifest may not.
static const rf_value *own_tags(rf_arena *arena, const rf_value *tags) {
    rf_value *own = rf_object(arena);
    RF_EACH(tag, tags)
        if (!rf_starts(tag->key, "aws:") && !rf_starts(tag->key, "goog-") &&
            !rf_eq(tag->key, RF_TAG_KIND) && !rf_eq(tag->key, RF_TAG_NAME) &&
            !rf_eq(tag->key, RF_TAG_CONFIG) && !rf_eq(tag->key, RF_TAG_PLACE))
            rf_set(arena, own, tag->key, tag->value);
    return own;
}

static const rf_value *without_defaults(const chooser *c, place at, const rf_value *value) {
    const rf_field *field = at.field, *element = field->element;
    if (field->meaning == RF_MEANS_TAGS)
        return own_tags(c->arena, value);
    if (field->type == RF_FIELD_OBJECT && !field->open)
        return members_of(c, at, rf_is(value, RF_LIST) ? rf_item(value, 0) : value);
    if (field->type != RF_FIELD_LIST || element->type != RF_FIELD_OBJECT)
        return value;
    rf_value *items = rf_list(c->arena);
    RF_EACH(item, value)
        rf_push(c->arena, items, members_of(c, (place){element, at.path, NULL}, item->value));
    return items;
}

// Also a list whose entries have nothing but defaults.
static bool is_hollow(const rf_value *value) {
    RF_EACH(item, value)
        if (item->key || !is_hollow(item->value))
            return false;
    return rf_is(value, RF_OBJECT) || rf_is(value, RF_LIST);
}

// NULL if the manifest is to leave the value out.
static const rf_value *worth_stating(const chooser *c, place at, const rf_value *value) {
    if (!value || rf_is(value, RF_NULL) || !may_state(c, at))
        return NULL;
    const rf_value *shorter = without_defaults(c, at, value);
    if (at.field->required || at.field->by_presence || rf_has_str(c->rules->keep, at.path))
        return shorter;
    const rf_field *element = at.field->element;
    bool is_empty = is_hollow(shorter) && !(element && element->by_presence && rf_count(shorter));
    return is_empty || (!c->keeps_defaults && is_default(c, at, value)) ? NULL : shorter;
}

// A list or a map is compared as a whole, so a field with one secret in it goes altogether.
static void leave_out_secrets(rf_survey *survey, const rf_sighting *object, rf_value *fields) {
    RF_EACH_FIELD(field, object->subject->rules.kind) {
        if (!rf_holds_sealed(rf_get(fields, field->name)))
            continue;
        rf_set(survey->arena, fields, field->name, NULL);
        rf_remark(survey, survey->notes, rf_object_words(survey, object),
                  "%s may hold a secret, so it is left out and stays as it is", field->name);
    }
}

static bool matches(rf_arena *arena, const rf_kind *kind, const rf_field *field,
                    const rf_value *fields, const rf_value *shown) {
    rf_value *inputs = rf_edit(arena, fields);
    rf_kind_normalize(arena, kind, inputs);
    const rf_value *wanted = rf_get(inputs, field->name), *seen = rf_get(shown, field->name);
    return !wanted || !seen || rf_satisfies(arena, field, wanted, seen);
}

// The engine fills in some of what a manifest omits, and not always with what the cloud would. Such
// a field is stated in full, so that the adoption changes nothing.
static void state_what_would_change(const chooser *c, const rf_value *shown, rf_value *fields) {
    const rf_kind *kind = c->rules->kind;
    chooser in_full = {c->arena, c->rules, true};
    RF_EACH_FIELD(field, kind) {
        RF_SCRATCH(scratch);
        place at = member_of(c, (place){0}, field);
        if (!matches(&scratch, kind, field, fields, shown))
            rf_set(c->arena, fields, field->name,
                   worth_stating(&in_full, at, rf_get(shown, field->name)));
    }
}

const rf_value *rf_fields_worth_stating(rf_survey *survey, rf_sighting *object) {
    rf_arena *arena = survey->arena;
    chooser c = {arena, &object->subject->rules, false};
    const rf_kind *kind = c.rules->kind;
    rf_value *known = rf_edit(arena, object->fields);
    RF_EACH(input, object->inputs)
        if (!rf_get(known, input->key))
            rf_set(arena, known, input->key, input->value);
    if (kind->account_field && !rf_get(known, kind->account_field))
        rf_set_str(arena, known, kind->account_field, object->identity.account);
    rf_value *fields = members_of(&c, (place){.field = &kind->for_provider}, known);
    RF_EACH(pair, c.rules->omit_with)
        if (rf_at(fields, rf_str(pair->value)) && rf_at(fields, pair->key))
            fields = rf_edit(arena, rf_with(arena, fields, pair->key, NULL));
    RF_EACH(pair, c.rules->only_with)
        if (!rf_at(fields, rf_str(pair->value)))
            rf_set(arena, fields, pair->key, NULL);
    state_what_would_change(&c, known, fields);
    leave_out_secrets(survey, object, fields);
    if (!kind->global)
        rf_set_str(arena, fields, "region", object->identity.region);
    return fields;
}
