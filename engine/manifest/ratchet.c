// Pairs a claim or a composite with its stored manifest. As in Kubernetes's validation ratcheting,
// a value that an edit leaves unchanged may break a rule that its XRD has gained since.
#include "engine/manifest/rule_checks.h"

#include "engine/catalog/xrd_kind.h"
#include "refold/event.h"
#include "refold/secret.h"

const rf_value *rf_with_new_defaults(rf_arena *arena, const rf_field *shape, const rf_value *old) {
    size_t budget = RF_LARGEST_MANIFEST;
    const rf_field *spec = rf_field_named(shape, "spec");
    return old ? rf_with(arena, old, "spec",
                         rf_with_defaults(arena, spec, rf_get(old, "spec"), &budget))
               : NULL;
}

const rf_value *rf_stored_version(const rf_manifests *set, const rf_kind *kind,
                                  const rf_value *manifest) {
    RF_SCRATCH(scratch);
    const char *name = rf_str(rf_at(manifest, "metadata.name"));
    const char *namespace = rf_str(rf_at(manifest, "metadata.namespace"));
    if (!set->stored.manifests || !kind->definition || !name)
        return NULL;
    const char *moved = namespace ? set->stored.namespace : NULL;
    return rf_with_new_defaults(
        set->arena, rf_shape_of(kind, rf_get_str(manifest, "apiVersion")),
        rf_get(set->stored.manifests,
               rf_resource_key(&scratch, kind, moved ? moved : namespace, name)));
}

// What identifies an item in a list that is a map.
static const char *identity_of(rf_arena *arena, const rf_value *keys, const rf_value *item) {
    rf_value *identity = rf_object(arena);
    RF_EACH(key, keys)
        if (rf_str(key->value))
            rf_set(arena, identity, rf_str(key->value), rf_get(item, rf_str(key->value)));
    return rf_sealed_meaning(arena, rf_json(arena, identity));
}

rf_old_parts rf_old_parts_of(rf_arena *arena, const rf_value *schema, const rf_value *old) {
    const rf_value *keys = rf_get(schema, "x-kubernetes-list-map-keys");
    if (!keys || !rf_is(old, RF_LIST))
        return (rf_old_parts){arena, NULL, old};
    rf_value *items = rf_object(arena);
    RF_EACH(item, old)
        rf_add_unsorted(arena, items, identity_of(arena, keys, item->value), item->value);
    rf_sort_keys(items);
    return (rf_old_parts){arena, keys, items};
}

const rf_value *rf_old_part(const rf_old_parts *parts, const rf_entry *part) {
    if (parts->keys)
        return rf_get(parts->by_name, identity_of(parts->arena, parts->keys, part->value));
    return part->key ? rf_get(parts->by_name, part->key) : NULL;
}

static bool is_same_secret(const rf_manifests *set, const char *text, const char *old) {
    RF_SCRATCH(scratch);
    rf_bytes clear;
    rf_error unused; // a secret that can't be opened counts as changed
    if (rf_has_sealed(text))
        return rf_eq(rf_sealed_meaning(&scratch, text), rf_sealed_meaning(&scratch, old));
    return rf_unseal(&scratch, set->stored.keys, old, &clear, &unused) && rf_eq(clear.data, text);
}

static bool is_same(const rf_manifests *set, const rf_value *schema, const rf_value *value,
                    const rf_value *old) {
    if (rf_str(value) && rf_has_sealed(rf_str(old)))
        return is_same_secret(set, rf_str(value), rf_str(old));
    if (!rf_count(value) || !rf_is(old, value->type) || rf_count(value) != rf_count(old))
        return rf_equal(value, old);
    RF_SCRATCH(scratch);
    rf_old_parts parts = rf_old_parts_of(&scratch, schema, old);
    RF_EACH(part, value) {
        rf_place here;
        const rf_value *own = rf_schema_of_part(schema, &(rf_place){0}, value, part, &here);
        if (!is_same(set, own, part->value,
                     part->key || parts.keys ? rf_old_part(&parts, part)
                                             : rf_item(old, here.index)))
            return false;
    }
    return true;
}

bool rf_is_unchanged(const rf_manifests *set, const rf_value *schema, const rf_place *at,
                     const rf_value *value, const rf_value *old) {
    if (!old || at->parent)
        return old && is_same(set, schema, value, old);
    // Of the metadata, a schema sees only the name, and refold adds annotations of its own.
    return is_same(set, rf_at(schema, "properties.spec"), rf_get(value, "spec"),
                   rf_get(old, "spec"));
}

void rf_report_broken(rf_checker *check, const rf_place *at, bool unchanged, const char *cause) {
    RF_SCRATCH(scratch);
    rf_place here = *at;
    rf_node_at(at, &here.node);
    if (unchanged)
        rf_warn(check, &here, rf_format(&scratch, "%s (allowed while it is unchanged)", cause));
    else
        rf_problem(check, &here, "%s", cause);
}
