// Checks a manifest that goes to the workers' cluster as it is, and a Delegation. Only the cluster
// knows such a kind's fields, so this checks just those that refold acts on.
#include "engine/manifest/checker.h"

#include "engine/catalog/cluster_groups.h"
#include "engine/catalog/cluster_kinds.h"
#include "engine/spec/in_cluster.h"
#include "engine/spec/lineage.h"
#include "engine/state/in_cluster.h"

#include <ctype.h>
#include <string.h>

static const rf_field open_object = {.type = RF_FIELD_OBJECT, .open = true};

bool rf_is_composed_document(rf_manifests *set, const rf_node *document) {
    RF_SCRATCH(scratch);
    const rf_node *metadata = rf_node_get(document, "metadata");
    const rf_value *owner = rf_controlling_owner(
        rf_with(&scratch, NULL, "metadata", metadata ? rf_node_value(&scratch, metadata) : NULL));
    const rf_kind *kind = owner ? rf_kind_of_key(set->catalog, rf_type_id(&scratch, owner)) : NULL;
    set->deferred += set->defers && owner && !kind;
    return kind && kind->definition;
}

bool rf_may_use_cluster_kind(rf_manifests *set, const rf_kind *kind, const rf_node *map,
                             rf_kind_role role) {
    const char *api_version = rf_node_text(rf_node_get(map, "apiVersion"));
    bool certain = rf_kind_is_certain(set->catalog, kind);
    if (rf_is_delegated(set->catalog, api_version))
        return true;
    if (role == RF_KIND_OF_SOURCE)
        return certain;
    // Whatever has a forProvider is a provider's, in a group that may be mistyped.
    if (!certain && (set->defers || rf_node_get(rf_node_get(map, "spec"), "forProvider")))
        return false;
    return role == RF_KIND_OF_BASE || set->rendered || set->reading == RF_READ_FIELDS ||
           (set->reading == RF_READ_NAMES && certain) || rf_is_composed_document(set, map);
}

static bool is_plain_key(const char *key) {
    while (isalnum((unsigned char)*key))
        key++;
    return !*key;
}

// Gives the value with the references that refold resolves in their canonical form.
static const rf_value *with_typed_references(rf_checker *check, const rf_kind *kind,
                                             const rf_place *at, const rf_value *value) {
    const rf_field *field = rf_reference_with_key(kind, at->key);
    if (field) {
        const rf_field *shape = rf_eq(at->key, field->reference->selector) ? &rf_selector_shape
                                : field->type == RF_FIELD_LIST             ? &rf_refs_shape
                                                                           : &rf_ref_shape;
        rf_check_required(check, shape, at, NULL, NULL);
        return rf_typed(check, shape, at);
    }
    if (!rf_count(value) || (at->key && !is_plain_key(at->key)))
        return value;
    rf_arena *arena = check->set->arena;
    rf_value *typed = rf_is(value, RF_LIST) ? rf_list(arena) : rf_object(arena);
    size_t index = 0;
    RF_CHILDREN(child, at->node) {
        rf_place here = rf_place_in(at, child, index);
        const rf_value *member = child->key ? rf_get(value, child->key) : rf_item(value, index++);
        rf_add_unsorted(arena, typed, child->key ? rf_strdup(arena, child->key) : NULL,
                        member ? with_typed_references(check, kind, &here, member) : NULL);
    }
    if (rf_is(typed, RF_OBJECT))
        rf_sort_keys(typed);
    return typed;
}

static const rf_value *checked_spec(rf_checker *check, const rf_kind *kind, const rf_place *at,
                                    const rf_value *written) {
    static const char *const settings[] = {"fieldsFrom", "deletionPolicy", "managementPolicies",
                                           "writeConnectionSecretToRef"};
    if (!rf_is(written, RF_OBJECT))
        return written;
    if (kind->references.field_count)
        written = with_typed_references(check, kind, at, written);
    rf_value *spec = rf_edit(check->set->arena, written);
    for (size_t i = 0; i < (rf_get(spec, "forProvider") ? RF_COUNT(settings) : 1); i++) {
        const rf_field *shape = rf_field_named(&rf_spec_shape, settings[i]);
        rf_place here = rf_place_of(at, settings[i]);
        if (!here.node)
            continue;
        rf_set(check->set->arena, spec, settings[i], rf_typed(check, shape, &here));
        rf_check_required(check, shape, &here, NULL, NULL);
    }
    rf_place flows = rf_place_of(at, "fieldsFrom");
    if (flows.node)
        rf_check_fields_from(check, kind, &flows);
    return spec;
}

// A finalizer may be a request to the object's controller, as Argo CD's is to delete in cascade.
static void add_finalizers(rf_checker *check, const rf_place *root, rf_value *metadata) {
    static const rf_field names = {.type = RF_FIELD_LIST, .element = &rf_string_shape};
    rf_place metadata_at = rf_place_of(root, "metadata");
    rf_place at = rf_place_of(&metadata_at, "finalizers");
    const rf_value *finalizers = at.node ? rf_typed(check, &names, &at) : NULL;
    if (rf_count(finalizers))
        rf_set(check->set->arena, metadata, "finalizers", finalizers);
}

void rf_add_cluster_body(rf_checker *check, const rf_kind *kind, const rf_place *root,
                         rf_value *manifest, rf_value *metadata) {
    static const char *const common[] = {"apiVersion", "kind", "metadata", "status", NULL};
    rf_arena *arena = check->set->arena;
    rf_value *body = rf_typed_object(check, &open_object, root, common);
    rf_place spec_at = rf_place_of(root, "spec");
    if (check->set->reading != RF_READ_FIELDS)
        rf_set(arena, body, "spec", checked_spec(check, kind, &spec_at, rf_get(body, "spec")));
    RF_EACH(member, body)
        rf_set(arena, manifest, member->key, member->value);
    add_finalizers(check, root, metadata);
    rf_value *annotations = rf_edit(arena, rf_get(metadata, "annotations"));
    rf_set_str(arena, annotations, RF_IN_CLUSTER, "true");
    rf_set(arena, metadata, "annotations", annotations);
}

void rf_check_delegation(rf_checker *check, const rf_place *root, const rf_value *delegation) {
    rf_place spec = rf_place_of(root, "spec"), at = rf_place_of(&spec, "group");
    const char *pattern = rf_str(rf_at(delegation, "spec.group"));
    if (!rf_is_group_pattern(pattern))
        rf_expected(check, &at, RF_EXPECTED_GROUP_PATTERN);
    else if (rf_is_reserved_group(pattern))
        rf_problem(check, &at, "refold keeps this group to itself; name a provider's");
}
