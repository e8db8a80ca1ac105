// Finds objects by a value of theirs. A kind's objects are indexed by a path when first asked for.
// The index has only the value's last segment, since a cloud may show a link in another spelling.
#include "engine/discover/surveyor.h"

#include "engine/spec/spec.h"
#include "refold/meaning.h"

#include <string.h>

typedef struct entry {
    struct entry *next;
    rf_sighting *object;
} entry;

static const char *index_key(rf_arena *arena, const rf_subject *subject, const char *path,
                             const char *value) {
    const char *slash = strrchr(value, '/');
    return rf_format(arena, "%s %s %s", subject->rules.kind->id, path,
                     rf_lower(arena, slash && slash[1] ? slash + 1 : value));
}

static void index_objects(rf_survey *survey, const rf_subject *subject, const char *path) {
    RF_SCRATCH(scratch);
    const char *name = index_key(&scratch, subject, path, "");
    if (rf_map_get(&survey->indexed, name))
        return;
    rf_map_put(&survey->indexed, rf_strdup(survey->arena, name), survey);
    for (rf_sighting *object = subject->first; object; object = object->next) {
        const char *value = rf_str(rf_value_in(survey, object, path));
        if (rf_blank(value) || (object->seen_as == RF_SEEN_UNREAD && !object->stock))
            continue;
        entry *added = RF_NEW(survey->arena, entry, 1);
        added->object = object;
        added->next =
            rf_map_put(&survey->by_value, index_key(survey->arena, subject, path, value), added);
    }
}

static const entry *objects_like(rf_survey *survey, const rf_subject *subject, const char *path,
                                 const char *value) {
    RF_SCRATCH(scratch);
    index_objects(survey, subject, path);
    return value ? rf_map_get(&survey->by_value, index_key(&scratch, subject, path, value)) : NULL;
}

// A plain name means an object in the referrer's own account and region.
static bool is_in_reach(const rf_sighting *from, const rf_sighting *to, const char *value) {
    const rf_kind *kind = to->subject->rules.kind;
    if (kind->unique_in == RF_UNIQUE_GLOBALLY || kind->random_id || rf_starts(value, "arn:") ||
        rf_starts(value, "https://") || rf_starts(value, "projects/"))
        return true;
    return rf_eq(from->identity.account, to->identity.account) &&
           (kind->global || rf_eq(from->identity.region, to->identity.region));
}

// Whether a reference would give a value that the referrer's field matches. A bare name matches a
// link into any project, so it has to be the referrer's own.
static bool gives(const rf_sighting *from, const rf_sighting *to, const rf_field *field,
                  const rf_value *given, const rf_value *value) {
    RF_SCRATCH(scratch);
    const char *own = rf_format(&scratch, "projects/%s/", to->identity.account);
    if (rf_equal(given, value))
        return is_in_reach(from, to, rf_str(value));
    const rf_value *want = field->element ? rf_with(&scratch, NULL, "[0]", given) : given;
    const rf_value *have = field->element ? rf_with(&scratch, NULL, "[0]", value) : value;
    return rf_satisfies(&scratch, field, want, have) && is_in_reach(from, to, rf_str(given)) &&
           (field->meaning != RF_MEANS_LINK || strstr(rf_str(value), own));
}

rf_sighting *rf_referent(rf_survey *survey, const rf_sighting *from, const rf_field *field,
                         const rf_value *value) {
    const rf_reference *reference = field->reference;
    const rf_subject *subject = rf_subject_named(survey, from->subject->rules.kind, reference->to);
    const char *path = reference->path ? reference->path : RF_ID_INPUT;
    rf_sighting *found = NULL;
    for (const entry *each = subject ? objects_like(survey, subject, path, rf_str(value)) : NULL;
         each; each = each->next) {
        if (!gives(from, each->object, field, rf_value_in(survey, each->object, path), value))
            continue;
        if (found)
            return NULL;
        found = each->object;
    }
    return found;
}

// Whether the value is at the path, or in a list there. "LIST[*].MEMBER" looks in each entry.
static bool has_at(const rf_field *field, const rf_value *values, const char *path,
                   const rf_value *value) {
    RF_SCRATCH(scratch);
    const char *star = strstr(path, "[*].");
    const rf_value *there =
        rf_at(values, star ? rf_strndup(&scratch, path, (size_t)(star - path)) : path);
    RF_EACH(each, rf_is(there, RF_LIST) ? there : NULL)
        if (rf_means_same(&scratch, field, value,
                          star ? rf_at(each->value, star + strlen("[*].")) : each->value))
            return true;
    return !rf_is(there, RF_LIST) && rf_means_same(&scratch, field, value, there);
}

// A field that the other object only shows isn't one that its manifest states, unless the field
// identifies that object.
static bool states(rf_survey *survey, rf_sighting *other, const rf_field *field,
                   const rf_value *paths, const rf_value *value) {
    RF_EACH(path, paths)
        if (states(survey, other, field, path->value, value))
            return true;
    const rf_kind *kind = other->subject->rules.kind;
    const char *path = rf_str(paths);
    if (rf_eq(path, RF_ID_INPUT))
        return rf_means_same(survey->arena, field, value, rf_value_in(survey, other, path));
    if (!path)
        return false;
    bool shown_counts = rf_has_str(kind->key, path) || !rf_top_field(kind, path);
    return has_at(field, other->inputs, path, value) ||
           (shown_counts && has_at(field, other->fields, path, value));
}

// A zero, or the -1 that stands for every port, says nothing about which object this is.
static bool covers(rf_survey *survey, const rf_value *cover, rf_sighting *other,
                   rf_sighting *object) {
    static const rf_field plain = {.type = RF_FIELD_STRING};
    (void)rf_shown(survey, other);
    const char *sets = rf_get_str(cover, "sets");
    if (sets && !rf_get(other->inputs, sets))
        return false;
    RF_EACH(test, rf_get(cover, "where"))
        if (!rf_equal(rf_value_in(survey, other, test->key), test->value))
            return false;
    RF_EACH(pair, rf_get(cover, "same")) {
        const rf_field *field =
            rf_field_named(&object->subject->rules.kind->for_provider, pair->key);
        const rf_value *value = rf_value_in(survey, object, pair->key);
        if (!rf_is_zero(value) && rf_num(value) >= 0 &&
            !states(survey, other, field ? field : &plain, pair->value, value))
            return false;
    }
    return true;
}

const rf_sighting *rf_cover_of(rf_survey *survey, rf_sighting *object) {
    const rf_discovery *rules = &object->subject->rules;
    RF_EACH(cover, rules->covered_by) {
        const rf_subject *subject =
            rf_subject_named(survey, rules->kind, rf_get_str(cover->value, "kind"));
        const char *by = rf_get_str(cover->value, "by");
        const char *value = rf_str(rf_value_in(survey, object, by));
        const char *path = rf_get_str(rf_get(cover->value, "same"), by);
        for (const entry *each = objects_like(survey, subject, path, value); each;
             each = each->next) {
            rf_sighting *other = each->object;
            bool counts = other->resource || (other->stated && subject != object->subject);
            if (counts && is_in_reach(object, other, value) &&
                covers(survey, cover->value, other, object))
                return other;
        }
    }
    return NULL;
}
