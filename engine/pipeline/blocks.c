#include "engine/pipeline/blocks.h"

// A kind with one version has had objects from the start, and so have the namespaced groups.
static bool has_listed_blocks(rf_arena *arena, const rf_kind *kind, const char *api_version) {
    return kind && !kind->local && !kind->definition && rf_count(kind->versions) > 1 &&
           rf_eq(api_version,
                 rf_format(arena, "%s/%s", kind->group, rf_str(rf_item(kind->versions, 0))));
}

static const rf_value *listed(rf_arena *arena, const rf_field *field, const rf_value *value);

static const rf_value *with_members_listed(rf_arena *arena, const rf_field *object,
                                           const rf_value *value) {
    if (object->type != RF_FIELD_OBJECT || !rf_is(value, RF_OBJECT))
        return value;
    rf_value *copy = rf_edit(arena, value);
    RF_EACH(each, value) {
        const rf_field *member = rf_field_named(object, each->key);
        if (member)
            rf_set(arena, copy, each->key, listed(arena, member, each->value));
    }
    return copy;
}

static const rf_value *listed(rf_arena *arena, const rf_field *field, const rf_value *value) {
    bool is_block = field->type == RF_FIELD_OBJECT && rf_is(value, RF_OBJECT);
    if (!is_block && !(field->type == RF_FIELD_LIST && rf_is(value, RF_LIST)))
        return value;
    rf_value *list = rf_list(arena);
    if (is_block)
        rf_push(arena, list, with_members_listed(arena, field, value));
    RF_EACH(item, is_block ? NULL : value)
        rf_push(arena, list, with_members_listed(arena, field->element, item->value));
    return list;
}

const rf_value *rf_with_versioned_blocks(rf_arena *arena, const rf_catalog *catalog,
                                         const rf_value *resource) {
    static const char *const paths[] = {"spec.forProvider", "spec.initProvider",
                                        "status.atProvider"};
    const char *api_version = rf_get_str(resource, "apiVersion");
    const rf_kind *kind = rf_kind_of_manifest(catalog, api_version, rf_get_str(resource, "kind"));
    if (!has_listed_blocks(arena, kind, api_version))
        return resource;
    for (size_t i = 0; i < RF_COUNT(paths); i++) {
        const rf_value *fields = rf_at(resource, paths[i]);
        if (fields)
            resource = rf_with(arena, resource, paths[i],
                               with_members_listed(arena, &kind->for_provider, fields));
    }
    return resource;
}
