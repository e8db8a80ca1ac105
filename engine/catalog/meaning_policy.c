// The normal form of an IAM policy document. Text inside it is never decoded: %2F stays %2F.
#include "engine/catalog/meaning_forms.h"

#include <string.h>

#define FIRST_VERSION "2008-10-17"
#define VARIABLES_VERSION "2012-10-17"

typedef const rf_value *normaliser(rf_arena *arena, const rf_value *value);

// In a policy, "a" and ["a"] mean the same, and order doesn't matter.
static const rf_value *set_of(rf_arena *arena, const rf_value *value, normaliser *normal) {
    rf_value *set = rf_list(arena);
    if (!rf_is(value, RF_LIST)) {
        rf_push(arena, set, normal(arena, value));
        return set;
    }
    RF_EACH(item, value) {
        rf_push(arena, set, normal(arena, item->value));
    }
    return rf_as_set(set);
}

static const rf_value *each_member(rf_arena *arena, const rf_value *object, normaliser *normal) {
    if (!rf_is(object, RF_OBJECT))
        return object;
    rf_value *result = rf_object(arena);
    RF_EACH(member, object) {
        rf_add_unsorted(arena, result, member->key, normal(arena, member->value));
    }
    return result;
}

static const rf_value *as_text(rf_arena *arena, const rf_value *value) {
    bool spelt = rf_is(value, RF_BOOL) || rf_is(value, RF_NUMBER);
    return spelt ? rf_string(arena, rf_json(arena, value)) : value;
}

static const rf_value *text_set(rf_arena *arena, const rf_value *value) {
    return set_of(arena, value, as_text);
}

static const rf_value *action(rf_arena *arena, const rf_value *value) {
    return rf_str(value) ? rf_string(arena, rf_lower(arena, rf_str(value))) : value;
}

// IAM stores an account id as arn:PARTITION:iam::ACCOUNT:root.
static const rf_value *account(rf_arena *arena, const rf_value *value) {
    enum { DIGITS = 12 };
    const char *arn = rf_str(value);
    const char *service = rf_starts(arn, "arn:") ? strchr(arn + strlen("arn:"), ':') : NULL;
    if (!service || !rf_starts(service, ":iam::"))
        return as_text(arena, value);
    const char *id = service + strlen(":iam::");
    bool is_root = strspn(id, "0123456789") == DIGITS && rf_eq(id + DIGITS, ":root");
    return is_root ? rf_string(arena, rf_strndup(arena, id, DIGITS)) : value;
}

static const rf_value *principal(rf_arena *arena, const rf_value *value) {
    if (rf_eq(rf_str(value), "*"))
        value = rf_with(arena, NULL, "AWS", value);
    if (!rf_is(value, RF_OBJECT))
        return value;
    rf_value *result = rf_object(arena);
    RF_EACH(type, value) {
        rf_add_unsorted(arena, result, type->key,
                        set_of(arena, type->value, rf_eq(type->key, "AWS") ? account : as_text));
    }
    return result;
}

static const rf_value *condition(rf_arena *arena, const rf_value *keys) {
    return each_member(arena, keys, text_set);
}

static const rf_value *statement_part(rf_arena *arena, const char *key, const rf_value *value) {
    const char *positive = rf_starts(key, "Not") ? key + strlen("Not") : key;
    if ((rf_eq(key, "Sid") || rf_eq(key, "Condition")) && rf_is_zero(value))
        return NULL;
    if (rf_eq(positive, "Action"))
        return set_of(arena, value, action);
    if (rf_eq(positive, "Resource"))
        return text_set(arena, value);
    if (rf_eq(positive, "Principal"))
        return principal(arena, value);
    return rf_eq(key, "Condition") ? each_member(arena, value, condition) : value;
}

static const rf_value *statement(rf_arena *arena, const rf_value *value) {
    if (!rf_is(value, RF_OBJECT))
        return value;
    rf_value *result = rf_object(arena);
    RF_EACH(part, value) {
        rf_add_unsorted(arena, result, part->key, statement_part(arena, part->key, part->value));
    }
    return result;
}

// IAM's two policy versions differ only in whether ${...} is a variable. A policy without a version
// has the older one.
static bool version_matters(rf_arena *arena, const rf_value *document) {
    const rf_value *version = rf_get(document, "Version");
    if (rf_eq(rf_str(version), VARIABLES_VERSION))
        return strstr(rf_json(arena, document), "${") != NULL;
    return !rf_eq(rf_str(version), FIRST_VERSION);
}

const rf_value *rf_normal_policy(rf_arena *arena, const rf_value *document) {
    if (!rf_is(document, RF_OBJECT))
        return document;
    rf_value *result = rf_edit(arena, document);
    const rf_value *statements = rf_get(document, "Statement");
    if (statements)
        rf_set(arena, result, "Statement", set_of(arena, statements, statement));
    if (!version_matters(arena, document))
        rf_set(arena, result, "Version", NULL);
    if (rf_is_zero(rf_get(document, "Id")))
        rf_set(arena, result, "Id", NULL);
    return result;
}

bool rf_policy_satisfies(rf_arena *arena, const rf_value *want, const rf_value *have) {
    const rf_value *wanted = rf_get(want, "Version"), *had = rf_get(have, "Version");
    if (wanted && had && !rf_equal(wanted, had))
        return false;
    // AWS services fill in a missing version, and not all of them choose the same version.
    if (!wanted && rf_eq(rf_str(had), VARIABLES_VERSION))
        have = rf_with(arena, have, "Version", NULL);
    return rf_equal(rf_normal_policy(arena, want), rf_normal_policy(arena, have));
}
