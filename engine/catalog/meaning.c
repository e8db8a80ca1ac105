// Normalizes and compares values, guided by their fields' types and meanings.
#include "refold/meaning.h"

#include "engine/catalog/meaning_forms.h"
#include "refold/secret.h"

#include <stdlib.h>
#include <string.h>

rf_value *rf_as_set(rf_value *list) {
    if (list->count < 2)
        return list;
    qsort(list->entries, list->count, sizeof(rf_entry), rf_by_value);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < list->count; i++)
        if (rf_by_value(&list->entries[kept - 1], &list->entries[i]) != 0)
            list->entries[kept++] = list->entries[i];
    list->count = kept;
    return list;
}

// The field of a list's items or a map's values, with the meaning that the container gives them.
static rf_field element_of(const rf_field *field) {
    rf_field element = field->element ? *field->element : (rf_field){0};
    if (field->meaning != RF_MEANS_ITSELF && field->meaning != RF_MEANS_TAGS)
        element.meaning = field->meaning;
    return element;
}

static const rf_value *unwrapped(const rf_value *object) {
    return rf_is(object, RF_LIST) && object->count == 1 ? rf_item(object, 0) : object;
}

static const rf_value *document_of(rf_arena *arena, const rf_value *value) {
    return rf_is(value, RF_STRING) ? rf_json_read(arena, rf_sealed_meaning(arena, value->string))
                                   : value;
}

// A link without its host and version, which differ between Google's APIs.
static const char *normal_link(const char *text) {
    const char *path = rf_starts(text, "projects/") ? NULL : strstr(text, "/projects/");
    return path ? path + 1 : text;
}

static const char *normal_text(rf_arena *arena, rf_meaning meaning, const char *text) {
    switch (meaning) {
    case RF_MEANS_PROTOCOL:
        return rf_normal_protocol(arena, text);
    case RF_MEANS_CIDR:
        return rf_normal_cidr(arena, text);
    case RF_MEANS_DNS_NAME:
        return rf_normal_dns_name(arena, text);
    case RF_MEANS_CASELESS:
        return rf_lower(arena, text);
    case RF_MEANS_PATH:
        return rf_normal_path(arena, text);
    case RF_MEANS_MEMBER:
        return rf_normal_member(arena, text);
    case RF_MEANS_LINK:
        return normal_link(text);
    default:
        return NULL;
    }
}

static const rf_value *normal_string(rf_arena *arena, rf_meaning meaning, const rf_value *value) {
    if (rf_has_sealed(rf_str(value)))
        value = rf_string(arena, rf_sealed_meaning(arena, value->string));
    if (meaning == RF_MEANS_POLICY || meaning == RF_MEANS_JSON) {
        const rf_value *document = document_of(arena, value);
        if (meaning == RF_MEANS_POLICY)
            document = rf_normal_policy(arena, document);
        return document ? rf_string(arena, rf_json(arena, document)) : value;
    }
    if (rf_is(value, RF_NUMBER) || rf_is(value, RF_BOOL))
        value = rf_string(arena, rf_json(arena, value));
    const char *text = rf_str(value) ? normal_text(arena, meaning, rf_str(value)) : NULL;
    return text ? rf_string(arena, text) : value;
}

// Clouds and references often give a number or a boolean as text.
static const rf_value *normal_literal(rf_arena *arena, rf_type type, const rf_value *value) {
    const rf_value *parsed = rf_json_read(arena, rf_str(value));
    return rf_is(parsed, type) ? parsed : value;
}

static const rf_value *normal_entries(rf_arena *arena, const rf_field *field,
                                      const rf_value *value) {
    rf_field element = element_of(field);
    rf_value *result = rf_edit(arena, value);
    for (size_t i = 0; i < result->count; i++)
        result->entries[i].value = rf_normal(arena, &element, result->entries[i].value);
    return field->unordered ? rf_as_set(result) : result;
}

static const rf_value *normal_object(rf_arena *arena, const rf_field *field,
                                     const rf_value *value) {
    rf_value *result = rf_object(arena);
    RF_EACH(member, value) {
        const rf_value *normal =
            rf_normal(arena, rf_field_named(field, member->key), member->value);
        rf_add_unsorted(arena, result, member->key, rf_is_zero(normal) ? NULL : normal);
    }
    return result;
}

const rf_value *rf_normal(rf_arena *arena, const rf_field *field, const rf_value *value) {
    if (!field || !value || value->type == RF_NULL)
        return value;
    switch (field->type) {
    case RF_FIELD_STRING:
        return normal_string(arena, field->meaning, value);
    case RF_FIELD_INTEGER:
    case RF_FIELD_NUMBER:
        return normal_literal(arena, RF_NUMBER, value);
    case RF_FIELD_BOOLEAN:
        return normal_literal(arena, RF_BOOL, value);
    case RF_FIELD_LIST:
        return value->type == RF_LIST ? normal_entries(arena, field, value) : value;
    case RF_FIELD_MAP:
        return value->type == RF_OBJECT ? normal_entries(arena, field, value) : value;
    case RF_FIELD_ANY:
        return value;
    case RF_FIELD_OBJECT:
        break;
    }
    const rf_value *object = unwrapped(value);
    return rf_is(object, RF_OBJECT) ? normal_object(arena, field, object) : value;
}

bool rf_means_same(rf_arena *arena, const rf_field *field, const rf_value *a, const rf_value *b) {
    a = rf_normal(arena, field, a);
    b = rf_normal(arena, field, b);
    return rf_equal(a, b) || (rf_is_zero(a) && rf_is_zero(b));
}

static bool object_satisfies(rf_arena *arena, const rf_field *field, const rf_value *want,
                             const rf_value *have) {
    // Such a block is wanted even if it is empty, except as its reset value, which removes it.
    if (field->by_presence && rf_is(want, RF_OBJECT) && !rf_is(have, RF_OBJECT))
        return rf_equal(want, field->reset);
    RF_EACH(member, want) {
        const rf_field *inner = rf_field_named(field, member->key);
        // Reads never show local and write-only members, so comparing them would always find a
        // difference.
        if (rf_is(member->value, RF_NULL) || (inner && (inner->local || inner->write_only)))
            continue;
        if (!rf_satisfies(arena, inner, member->value, rf_get(have, member->key)))
            return false;
    }
    return true;
}

static bool map_satisfies(rf_arena *arena, const rf_field *field, const rf_value *want,
                          const rf_value *have) {
    rf_field element = element_of(field);
    RF_EACH(entry, want) {
        const rf_value *had = rf_get(have, entry->key); // a key with an empty value still counts
        if (!had || !rf_satisfies(arena, &element, entry->value, had))
            return false;
    }
    return field->meaning == RF_MEANS_TAGS || rf_count(want) == rf_count(have);
}

// Matches the desired items of an unordered list with the observed items, one to one. A desired
// item that omits members may match several, so an earlier match may have to be changed. This is
// Kuhn's algorithm for bipartite matching.
typedef struct {
    const rf_field *element;
    const rf_value *want, *have;
    const rf_value **partner; // for each observed item, the desired item that it matches
    size_t *tried_in;         // the round in which each observed item was last tried
    size_t round;
} pairing;

static bool find_partner(pairing *pairs, const rf_value *wanted) {
    size_t count = pairs->have->count;
    for (size_t step = 0; step < count; step++) {
        // Both lists are sorted, so the match is usually at the same position.
        size_t at = (pairs->round - 1 + step) % count;
        RF_SCRATCH(scratch);
        if (pairs->tried_in[at] == pairs->round ||
            !rf_satisfies(&scratch, pairs->element, wanted, rf_item(pairs->have, at)))
            continue;
        pairs->tried_in[at] = pairs->round;
        if (!pairs->partner[at] || find_partner(pairs, pairs->partner[at])) {
            pairs->partner[at] = wanted;
            return true;
        }
    }
    return false;
}

static bool set_satisfies(rf_arena *arena, const rf_field *element, const rf_value *want,
                          const rf_value *have) {
    pairing pairs = {.element = element,
                     .want = rf_as_set(rf_edit(arena, want)),
                     .have = rf_as_set(rf_edit(arena, have)),
                     .partner = RF_NEW(arena, const rf_value *, have->count),
                     .tried_in = RF_NEW(arena, size_t, have->count)};
    if (pairs.want->count != pairs.have->count)
        return false;
    RF_EACH(item, pairs.want) {
        pairs.round++;
        if (!find_partner(&pairs, item->value))
            return false;
    }
    return true;
}

static bool list_satisfies(rf_arena *arena, const rf_field *field, const rf_value *want,
                           const rf_value *have) {
    rf_field element = element_of(field);
    if (field->unordered)
        return element.type == RF_FIELD_OBJECT || element.meaning == RF_MEANS_POLICY ||
                       element.meaning == RF_MEANS_LINK
                   ? set_satisfies(arena, &element, want, have)
                   : rf_means_same(arena, field, want, have);
    for (size_t i = 0; i < want->count && i < have->count; i++)
        if (!rf_satisfies(arena, &element, rf_item(want, i), rf_item(have, i)))
            return false;
    return want->count == have->count;
}

bool rf_satisfies(rf_arena *arena, const rf_field *field, const rf_value *want,
                  const rf_value *have) {
    if (rf_equal(want, have))
        return true;
    if (!field)
        return rf_means_same(arena, field, want, have);
    if (field->type == RF_FIELD_OBJECT && (rf_is(unwrapped(want), RF_OBJECT) || rf_is_zero(want)))
        return object_satisfies(arena, field, unwrapped(want), unwrapped(have));
    if (field->type == RF_FIELD_MAP && (rf_is(want, RF_OBJECT) || rf_is_zero(want)))
        return map_satisfies(arena, field, want, have);
    if (field->type == RF_FIELD_LIST && rf_is(want, RF_LIST) && rf_is(have, RF_LIST))
        return list_satisfies(arena, field, want, have);
    if (field->type == RF_FIELD_STRING && field->meaning == RF_MEANS_POLICY) {
        const rf_value *wanted = document_of(arena, want), *had = document_of(arena, have);
        if (wanted && had)
            return rf_policy_satisfies(arena, wanted, had);
    }
    if (field->meaning == RF_MEANS_LINK && rf_str(want) && rf_str(have) &&
        rf_ends(have->string, rf_format(arena, "/%s", want->string)))
        return true;
    return rf_means_same(arena, field, want, have);
}

static bool share_an_item(rf_arena *arena, const rf_value *a, const rf_value *b) {
    const rf_value *set = rf_as_set(rf_edit(arena, a));
    RF_EACH(item, b) {
        if (!rf_is_zero(item->value) &&
            bsearch(item, set->entries, set->count, sizeof *item, rf_by_value))
            return true;
    }
    return false;
}

bool rf_clashes(rf_arena *arena, const rf_field *field, const rf_value *a, const rf_value *b) {
    a = rf_normal(arena, field, a);
    b = rf_normal(arena, field, b);
    if (rf_is_zero(a) || rf_is_zero(b))
        return false;
    if (rf_is(a, RF_LIST) && rf_is(b, RF_LIST))
        return share_an_item(arena, a, b);
    return rf_equal(a, b) ||
           (field && field->meaning == RF_MEANS_CIDR && rf_cidrs_overlap(rf_str(a), rf_str(b)));
}
