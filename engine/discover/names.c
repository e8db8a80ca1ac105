// Names the manifests. A name depends on its object, and not on the order of a listing.
#include "engine/discover/surveyor.h"

#include "refold/secret.h"

#include <ctype.h>
#include <string.h>

// A name also goes into a label on Google Cloud, which has at most 63 characters.
enum { LONGEST_NAME = 63, HASH_DIGITS = 8, LONGEST_STEM = LONGEST_NAME - HASH_DIGITS - 1 };

// Lower-case letters and digits, with one hyphen for each run of anything else.
static char *slug(rf_arena *arena, const char *words) {
    rf_buf name = {.arena = arena};
    for (const char *at = words; *at; at++) {
        if (!isalnum((unsigned char)*at))
            continue;
        if (name.size && !isalnum((unsigned char)at[-1]))
            rf_buf_char(&name, '-');
        rf_buf_char(&name, (char)tolower((unsigned char)*at));
    }
    return rf_strdup(arena, rf_buf_text(&name));
}

// The end of an ARN or a link says the most.
static const char *telling_part(const char *text) {
    bool is_path = rf_starts(text, "arn:") || rf_starts(text, "projects/") ||
                   rf_starts(text, "https://") || rf_starts(text, "roles/");
    const char *end = !is_path ? NULL : strrchr(text, strchr(text, '/') ? '/' : ':');
    return end ? end + 1 : text;
}

static const char *stem_of(rf_survey *survey, rf_sighting *object);

static const char *words_for(rf_survey *survey, rf_sighting *object, const char *input,
                             const rf_value *value) {
    const rf_field *field = rf_field_named(&object->subject->rules.kind->for_provider, input);
    rf_sighting *target =
        field && field->reference ? rf_referent(survey, object, field, value) : NULL;
    if (target && target->subject->rules.kind->random_id)
        return stem_of(survey, target);
    return rf_true(value) ? input : telling_part(rf_text_of(survey->arena, value));
}

// The parent's name, and then the rest of the natural key.
static const char *key_words(rf_survey *survey, rf_sighting *object) {
    const rf_discovery *rules = &object->subject->rules;
    rf_buf words = {.arena = survey->arena};
    if (object->parent)
        rf_buf_str(&words, stem_of(survey, object->parent));
    RF_EACH(each, rules->kind->key) {
        const char *input = rf_str(each->value);
        const rf_value *value = rf_value_in(survey, object, input);
        const char *path = object->parent ? rf_get_str(rules->from_parent, input) : NULL;
        bool is_parent = path && (rf_eq(path, RF_ID_INPUT) ||
                                  rf_equal(value, rf_value_in(survey, object->parent, path)));
        if (!is_parent && !rf_is_zero(value) && rf_num(value) >= 0 && !rf_holds_sealed(value))
            rf_buf_format(&words, " %s", words_for(survey, object, input, value));
    }
    if (!rf_count(rules->kind->key))
        rf_buf_format(&words, " %s", telling_part(object->identity.id));
    return rf_buf_text(&words);
}

static const char *stem_of(rf_survey *survey, rf_sighting *object) {
    if (object->resource)
        return strrchr(object->resource->key, '/') + 1;
    const rf_discovery *rules = &object->subject->rules;
    bool has_own_name = !rules->parent && rules->kind->naming != RF_NAMED_BY_KEY;
    const char *choices[] = {
        object->stated ? object->stated->words : NULL,
        has_own_name && rules->kind->naming == RF_NAMED_BY_USER ? object->identity.id : NULL,
        rf_str(rf_value_in(survey, object, "tags.Name")),
        has_own_name ? rf_str(rf_value_in(survey, object, "name")) : NULL,
        key_words(survey, object),
        rules->kind->name};
    const char *stem = "";
    for (size_t i = 0; i < RF_COUNT(choices) && !*stem; i++)
        stem = choices[i] ? slug(survey->arena, choices[i]) : "";
    return stem;
}

static const char *with_hash(rf_arena *arena, const rf_sighting *object) {
    const rf_identity *is = &object->identity;
    const char *text = rf_format(arena, "%s %s %s %s", is->account, is->region, is->key,
                                 rf_blank(is->key) ? is->id : "");
    return slug(arena, rf_format(arena, "%.*s %.*s", LONGEST_STEM, object->name, HASH_DIGITS,
                                 rf_sha256_hex(arena, rf_bytes_of(text))));
}

static bool is_in_log(const rf_survey *survey, const rf_sighting *object) {
    RF_SCRATCH(scratch);
    const rf_survey_terms *terms = &survey->terms;
    return rf_exists(
        rf_resource_find(terms->state, rf_resource_key(&scratch, object->subject->rules.kind,
                                                       terms->namespace, object->name)));
}

// Every object that would share a name gets a hash, so none depends on which came first.
static void name_kind(rf_survey *survey, const rf_subject *subject) {
    rf_map first = {0}, shared = {0};
    for (rf_sighting *each = subject->first; each; each = each->next) {
        if (!each->for_provider)
            continue;
        each->name = stem_of(survey, each);
        if (rf_map_put(&first, each->name, each))
            rf_map_put(&shared, each->name, each);
    }
    for (rf_sighting *each = subject->first; each; each = each->next) {
        if (!each->name || !(rf_map_get(&shared, each->name) || is_in_log(survey, each) ||
                             strlen(each->name) > LONGEST_NAME))
            continue;
        const char *stem = each->name = with_hash(survey->arena, each);
        for (size_t n = 2; rf_map_get(&first, each->name) || is_in_log(survey, each); n++)
            each->name = rf_format(survey->arena, "%s-%zu", stem, n);
        rf_map_put(&first, each->name, each);
    }
    rf_map_free(&first);
    rf_map_free(&shared);
}

void rf_name_objects(rf_survey *survey) {
    for (const rf_subject *each = survey->subjects; each; each = each->next)
        name_kind(survey, each);
}
