// Compares the Deny statements of two IAM policies. If the comparison can't tell, it assumes that
// the new policy denies less.
#include "engine/harm/denials.h"

#include "engine/catalog/meaning_forms.h"

#include <string.h>

static void gather(rf_arena *arena, const rf_value *policy, rf_value *denials) {
    RF_EACH(each, rf_is(policy, RF_LIST) ? policy : NULL)
        gather(arena, rf_get(each->value, "policy"), denials);
    const rf_value *document = rf_normal_policy(arena, rf_json_read(arena, rf_str(policy)));
    RF_EACH(each, rf_get(document, "Statement"))
        if (rf_eq(rf_get_str(each->value, "Effect"), "Deny"))
            rf_push(arena, denials, each->value);
}

const rf_value *rf_denials(rf_arena *arena, const rf_value *policy) {
    rf_value *denials = rf_list(arena);
    gather(arena, policy, denials);
    return denials;
}

// Only a final * counts as a wildcard. A * anywhere else is compared as a plain character.
static bool matches_pattern(const rf_value *pattern, const rf_value *name) {
    const char *text = rf_str(pattern);
    if (text && rf_str(name) && rf_ends(text, "*"))
        return strncmp(text, rf_str(name), strlen(text) - 1) == 0;
    return rf_equal(pattern, name);
}

// Whether `wide` matches all that `narrow` does. Both are lists of names, or maps of such lists, as
// a Principal is.
static bool includes(const rf_value *wide, const rf_value *narrow) {
    if (rf_has_str(rf_get(wide, "AWS"), "*"))
        return true;
    RF_EACH(item, narrow) {
        bool found = item->key && includes(rf_get(wide, item->key), item->value);
        RF_EACH(pattern, item->key ? NULL : wide)
            found = found || matches_pattern(pattern->value, item->value);
        if (!found)
            return false;
    }
    return true;
}

// Under a key such as NotAction or StringNotEquals, the shorter list matches more.
static bool matches_as_much(const char *key, const rf_value *now, const rf_value *before) {
    return now && before && (strstr(key, "Not") ? includes(before, now) : includes(now, before));
}

static bool is_as_wide(const rf_value *now, const rf_value *before) {
    RF_EACH(part, before)
        if (!rf_eq(part->key, "Sid") && !rf_eq(part->key, "Condition") &&
            !matches_as_much(part->key, rf_get(now, part->key), part->value))
            return false;
    RF_EACH(test, rf_get(now, "Condition"))
        RF_EACH(variable, test->key ? test->value : NULL) {
            const rf_value *old = rf_get(rf_get(before, "Condition"), test->key);
            if (!variable->key ||
                !matches_as_much(test->key, variable->value, rf_get(old, variable->key)))
                return false;
        }
    return true;
}

bool rf_denies_less(rf_arena *arena, const rf_value *from, const rf_value *to) {
    const rf_value *old = rf_denials(arena, from), *kept = rf_denials(arena, to);
    RF_EACH(before, old) {
        bool is_kept = false;
        RF_EACH(now, kept)
            is_kept = is_kept || is_as_wide(now->value, before->value);
        if (!is_kept)
            return true;
    }
    return false;
}
