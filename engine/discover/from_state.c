// Takes objects' identities from a Terraform state. No other attribute is used: the state may be
// out of date, and holds secrets in clear.
#include "engine/discover/surveyor.h"

#include "engine/spec/spec.h"

#include <ctype.h>
#include <string.h>

enum { ARN_REGION = 3, ARN_ACCOUNT = 4 };

// NULL if the instance has no ARN, or the part is empty.
static const char *arn_part(rf_arena *arena, const rf_tf_instance *instance, int position) {
    const char *part = rf_get_str(instance->attributes, "arn");
    part = rf_starts(part, "arn:") ? part : NULL;
    for (int i = 0; part && i < position; i++)
        part = strchr(part, ':') ? strchr(part, ':') + 1 : NULL;
    size_t size = part ? strcspn(part, ":") : 0;
    return size ? rf_strndup(arena, part, size) : NULL;
}

// Only from version 6 does the AWS provider give every resource a `region`.
static const char *own_region(rf_arena *arena, const rf_tf_instance *instance) {
    const char *region = rf_get_str(instance->attributes, "region");
    return rf_blank(region) ? arn_part(arena, instance, ARN_REGION) : region;
}

static const char *region_of(rf_survey *survey, const rf_tf_instance *instance) {
    const char *region = own_region(survey->arena, instance);
    region = region ? region : rf_get_str(survey->regions, instance->provider);
    return region ? region : survey->terms.region;
}

static void note_region(rf_survey *survey, const rf_tf_instance *instance) {
    const rf_value *region = rf_string(survey->arena, own_region(survey->arena, instance));
    const rf_value *known = rf_get(survey->regions, instance->provider);
    if (region)
        rf_set(survey->arena, survey->regions, instance->provider,
               known && !rf_equal(known, region) ? rf_null() : region);
}

static const char *snake_case(rf_arena *arena, const char *name) {
    rf_buf snake = {.arena = arena};
    for (; *name; name++)
        rf_buf_format(&snake, "%s%c", isupper((unsigned char)*name) ? "_" : "",
                      tolower((unsigned char)*name));
    return rf_buf_text(&snake);
}

static const char *account_of(const rf_kind *kind, const rf_tf_instance *instance) {
    const char *account =
        kind->account_field ? rf_get_str(instance->attributes, kind->account_field) : NULL;
    return account ? account : "";
}

// A read shows a private value in clear if its inputs have it, so they mustn't.
static bool identifies(const rf_kind *kind, const rf_field *field) {
    return !field->privacy && !field->sensitive &&
           (rf_has_str(kind->key, field->name) || (field->required && field->reference));
}

static const rf_value *attributes_of(rf_arena *arena, const rf_discovery *rules) {
    const rf_kind *kind = rules->kind;
    rf_value *usual = rf_object(arena);
    RF_EACH_FIELD(field, kind)
        if (identifies(kind, field))
            rf_set_str(arena, usual, field->name, snake_case(arena, field->name));
    if (kind->naming == RF_NAMED_BY_CLOUD)
        rf_set_str(arena, usual, RF_ID_INPUT, "id");
    else if (kind->naming == RF_NAMED_BY_USER)
        rf_set_str(arena, usual, RF_NAME_INPUT, "name");
    else if (kind->stakes.part_of) // a named setting is read even while it has its stock value
        rf_set_str(arena, usual, RF_NAME_INPUT, "id");
    return rf_merge(arena, usual, rules->attributes);
}

static const rf_value *inputs_of(rf_arena *arena, const rf_discovery *rules,
                                 const rf_tf_instance *instance) {
    rf_value *inputs = rf_object(arena);
    RF_EACH(each, attributes_of(arena, rules)) {
        const rf_field *field = rf_field_named(&rules->kind->for_provider, each->key);
        const rf_value *value =
            rf_str(each->value) ? rf_at(instance->attributes, rf_str(each->value)) : NULL;
        if (field && field->type == RF_FIELD_OBJECT)
            value = rf_item(value, 0);
        if (!rf_is_zero(value) || (field && field->required && rf_is(value, RF_NUMBER)))
            rf_set(arena, inputs, each->key, value);
    }
    return inputs;
}

static rf_subject *sought_subject(rf_survey *survey, const rf_tf_instance *instance) {
    rf_subject *subject = rf_map_get(&survey->by_type, instance->type);
    return subject && subject->sought && !instance->deposed ? subject : NULL;
}

void rf_sign_in_for_state(rf_survey *survey) {
    const rf_tfstate *state = survey->terms.terraform;
    for (size_t i = 0; i < state->count; i++) {
        const rf_tf_instance *instance = &state->items[i];
        const rf_subject *subject = rf_map_get(&survey->by_type, instance->type);
        if (!subject && !survey->terms.kinds)
            rf_remark(survey, survey->notes, instance->type,
                      "left out, since refold has no kind for these types");
        else if (subject && subject->wanted && instance->deposed)
            rf_remark(survey, survey->notes, instance->address,
                      "left out, since Terraform is to delete these deposed objects");
        if (subject && !subject->rules.kind->global)
            note_region(survey, instance);
    }
    for (size_t i = 0; i < state->count; i++) {
        const rf_tf_instance *instance = &state->items[i];
        const rf_subject *subject = sought_subject(survey, instance);
        if (subject)
            rf_sign_in_for(survey, subject->rules.kind, account_of(subject->rules.kind, instance),
                           region_of(survey, instance));
    }
}

static void sight_instance(rf_survey *survey, rf_subject *subject, const rf_sign_in *sign_in,
                           const rf_tf_instance *instance) {
    const char *region = region_of(survey, instance);
    const char *account = arn_part(survey->arena, instance, ARN_ACCOUNT);
    rf_sighting seen = {
        .subject = subject, .sign_in = sign_in, .stated = instance, .identity.region = region};
    // An object of this account with the same name would be the wrong one.
    if (account && isdigit((unsigned char)*account) && !rf_eq(account, sign_in->account))
        rf_remark(survey, survey->failures, instance->address,
                  "left out, since the credentials are for the account %s, and not %s",
                  sign_in->account, account);
    else if (!region && !subject->rules.kind->global)
        rf_remark(survey, survey->failures, instance->address,
                  "left out, since the state shows no region; give --region");
    else
        rf_sight(survey, &seen, inputs_of(survey->arena, &subject->rules, instance));
}

void rf_sight_state(rf_survey *survey, const rf_sign_in *sign_in) {
    const rf_tfstate *state = survey->terms.terraform;
    // Children go first, so that they keep their addresses if a held parent lists them at once.
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < state->count; i++) {
            const rf_tf_instance *instance = &state->items[i];
            rf_subject *subject = sought_subject(survey, instance);
            const rf_kind *kind = subject ? subject->rules.kind : NULL;
            if (kind && subject->rules.is_inline == !pass &&
                rf_eq(kind->cloud, sign_in->kind->cloud) &&
                rf_eq(account_of(kind, instance), sign_in->asked))
                sight_instance(survey, subject, sign_in, instance);
        }
    }
}
