// Builds the canonical keys of cloud objects, and compares them.
#include "engine/spec/identity.h"

#include "refold/meaning.h"

static const char *key_scope(rf_arena *arena, const rf_kind *kind, const char *account,
                             const char *region) {
    return rf_format(arena, "%s/%s/%s/%s", kind->cloud,
                     kind->unique_in == RF_UNIQUE_GLOBALLY ? "" : account,
                     kind->unique_in == RF_UNIQUE_IN_REGION ? region : "", kind->object_type);
}

static const char *key_part(rf_arena *arena, const rf_kind *kind, const char *name,
                            const rf_value *values) {
    const rf_field *field = rf_field_named(&kind->for_provider, name);
    const rf_value *value = rf_normal(arena, field, rf_get(values, name));
    const char *text = rf_is_zero(value) ? "" : rf_text_of(arena, value);
    // Of the names that users choose, only IAM's are case-insensitive.
    if (!field && rf_eq(kind->cloud, "aws") && rf_eq(kind->service, "iam"))
        text = rf_lower(arena, text);
    return rf_url_encode(arena, text, ":@,");
}

rf_identity rf_identity_of(rf_arena *arena, const rf_kind *kind, const char *account,
                           const char *region, const rf_value *values) {
    rf_value *locator = rf_object(arena);
    rf_buf key = {.arena = arena};
    if (rf_count(kind->key))
        rf_buf_str(&key, key_scope(arena, kind, account, region));
    RF_EACH(each, kind->key) {
        const char *name = rf_str(each->value);
        rf_set(arena, locator, name, rf_get(values, name));
        rf_buf_format(&key, "/%s", key_part(arena, kind, name, values));
    }
    bool named = kind->naming == RF_NAMED_BY_USER;
    return (rf_identity){.config = "",
                         .account = account,
                         .region = region,
                         .key = rf_buf_text(&key),
                         .id = named ? rf_get_str(values, RF_NAME_INPUT) : "",
                         .locator = rf_json(arena, locator)};
}

const char *rf_key_lock_name(rf_arena *arena, const rf_kind *kind, const rf_identity *identity) {
    if (!rf_blank(identity->key) || rf_blank(identity->id))
        return identity->key;
    return rf_format(arena, "%s#%s", key_scope(arena, kind, identity->account, identity->region),
                     rf_url_encode(arena, identity->id, ":@,"));
}

bool rf_identities_clash(rf_arena *arena, const rf_kind *kind, const rf_identity *a,
                         const rf_identity *b) {
    if (rf_blank(a->key) || rf_blank(b->key))
        return rf_has_str(kind->delete_first, "*") && rf_eq(a->account, b->account) &&
               rf_eq(a->region, b->region);
    if (rf_eq(a->key, b->key))
        return true;
    if (!rf_eq(key_scope(arena, kind, a->account, a->region),
               key_scope(arena, kind, b->account, b->region)))
        return false;
    const rf_value *first = rf_json_read(arena, a->locator);
    const rf_value *second = rf_json_read(arena, b->locator);
    bool overlaps = false;
    RF_EACH(each, kind->key) {
        const char *name = rf_str(each->value);
        if (rf_has_str(kind->delete_first, name))
            overlaps = true;
        else if (rf_has_str(kind->overlap, name))
            overlaps |= rf_clashes(arena, rf_field_named(&kind->for_provider, name),
                                   rf_get(first, name), rf_get(second, name));
        else if (!rf_eq(key_part(arena, kind, name, first), key_part(arena, kind, name, second)))
            return false;
    }
    return overlaps;
}

rf_identity rf_identity_with(const rf_identity *identity, const char *id, const char *locator) {
    rf_identity result = *identity;
    result.id = rf_blank(id) ? result.id : id;
    result.locator = rf_blank(locator) ? result.locator : locator;
    return result;
}
