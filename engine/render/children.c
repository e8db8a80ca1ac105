#include "engine/render/children.h"

#include "engine/spec/lineage.h"

#include <string.h>

#define EXTERNAL_NAME "metadata.annotations[crossplane.io/external-name]"
#define COMPOSITE_LABEL "metadata.labels[crossplane.io/composite]"

static bool is_same_kind(const rf_catalog *catalog, const rf_value *base, const char *key) {
    return rf_kind_of_key(catalog, key) ==
           rf_kind_of_manifest(catalog, rf_get_str(base, "apiVersion"), rf_get_str(base, "kind"));
}

const char *rf_entry_name_of(const rf_observed *child) {
    return rf_get_str(rf_get(rf_get(child->object, "metadata"), "annotations"), RF_TEMPLATE_NAME);
}

bool rf_check_entry_names(rf_arena *arena, const rf_parent *parent, rf_error *err) {
    rf_value *seen = rf_object(arena);
    for (size_t i = 0; i < parent->observed_count; i++) {
        const rf_observed *child = &parent->observed[i];
        const char *label = rf_resource_label(arena, parent->catalog, child->key);
        if (!rf_entry_name_of(child))
            return rf_fail(err, RF_BAD_INPUT,
                           "%s doesn't say which resource it is; apply it with the "
                           "annotation " RF_TEMPLATE_NAME,
                           label);
        const char *role =
            rf_format(arena, "%.*s %s", (int)strcspn(label, "/"), label, rf_entry_name_of(child));
        if (rf_get(seen, role))
            return rf_fail(err, RF_BAD_INPUT,
                           "%s and %s are both its resource %s; apply one without ownerReferences",
                           rf_get_str(seen, role), label, rf_entry_name_of(child));
        rf_set_str(arena, seen, role, label);
    }
    return true;
}

const rf_observed *rf_observed_for(const rf_parent *parent, const char *entry,
                                   const rf_value *base) {
    for (size_t i = 0; i < parent->observed_count; i++)
        if (rf_eq(rf_entry_name_of(&parent->observed[i]), entry) &&
            is_same_kind(parent->catalog, base, parent->observed[i].key))
            return &parent->observed[i];
    return NULL;
}

static const rf_value *owners_for(rf_arena *arena, const rf_parent *parent) {
    rf_value *owner = rf_object(arena), *owners = rf_list(arena);
    rf_set(arena, owner, "apiVersion", rf_get(parent->manifest, "apiVersion"));
    rf_set(arena, owner, "kind", rf_get(parent->manifest, "kind"));
    rf_set(arena, owner, "name", rf_at(parent->manifest, "metadata.name"));
    rf_set(arena, owner, "uid", rf_parent_uid(arena, parent));
    rf_set(arena, owner, "controller", rf_bool(true));
    rf_set(arena, owner, "blockOwnerDeletion", rf_bool(true));
    rf_push(arena, owners, owner);
    return owners;
}

static const rf_value *labelled(rf_arena *arena, const rf_parent *parent,
                                const rf_value *manifest) {
    static const char *const paths[] = {COMPOSITE_LABEL,
                                        "metadata.labels[crossplane.io/claim-name]",
                                        "metadata.labels[crossplane.io/claim-namespace]"};
    manifest = rf_with(arena, manifest, paths[0], rf_at(parent->manifest, "metadata.name"));
    for (size_t i = 0; i < RF_COUNT(paths); i++)
        if (rf_at(parent->manifest, paths[i]))
            manifest = rf_with(arena, manifest, paths[i], rf_at(parent->manifest, paths[i]));
    return manifest;
}

const rf_value *rf_with_child_metadata(rf_arena *arena, const rf_parent *parent,
                                       const rf_child *child, const rf_value *manifest) {
    const rf_value *own = rf_get(parent->manifest, "metadata");
    const rf_value *old = child->observed ? child->observed->manifest : NULL;
    const rf_value *name = rf_at(old ? old : manifest, "metadata.name");
    const rf_value *namespace = rf_at(old, "metadata.namespace");
    namespace = namespace ? namespace : rf_get(own, "namespace");
    if (rf_is_zero(name))
        name = rf_string(arena, rf_child_name(arena, parent, child->name));
    manifest = rf_with(arena, labelled(arena, parent, manifest), "metadata.name", name);
    if (namespace)
        manifest = rf_with(arena, manifest, "metadata.namespace", namespace);
    if (!rf_at(manifest, EXTERNAL_NAME))
        manifest = rf_with(arena, manifest, EXTERNAL_NAME, rf_at(old, EXTERNAL_NAME));
    manifest = rf_with(arena, manifest, "metadata.annotations[" RF_TEMPLATE_NAME "]",
                       rf_string(arena, child->name));
    return rf_with(arena, manifest, "metadata.ownerReferences", owners_for(arena, parent));
}

bool rf_validate_child(rf_arena *arena, const rf_catalog *catalog, rf_child *child,
                       rf_value *warnings, rf_error *err) {
    rf_manifests set = {arena, catalog, .rendered = true};
    if (child->observed) {
        rf_value *stored = rf_object(arena);
        rf_set(arena, stored, child->observed->key, child->observed->manifest);
        set.stored.manifests = stored;
    }
    rf_manifests_read(&set, "", rf_bytes_of(rf_json(arena, child->manifest.value)));
    RF_EACH(line, rf_without_lines(arena, set.warnings))
        rf_push(arena, warnings,
                rf_string(arena,
                          rf_format(arena, "resource %s: %s", child->name, rf_str(line->value))));
    if (set.problems)
        return rf_fail(err, RF_BAD_INPUT, "%s",
                       rf_str(rf_item(rf_without_lines(arena, set.problems), 0)));
    if (set.count != 1)
        return rf_fail(err, RF_BAD_INPUT, "its kind is not one that refold keeps");
    child->manifest = *set.manifests;
    return true;
}

static bool is_waiting(const rf_value *sources) {
    RF_EACH(source, sources)
        if (rf_true(source->value))
            return true;
    return false;
}

const char *const rf_policy_paths[] = {"spec.deletionPolicy", "spec.managementPolicies",
                                       "metadata.annotations[refold.io/protect]"};

const rf_value *rf_with_policies_of(rf_arena *arena, const rf_value *old, const rf_value *new) {
    for (size_t i = 0; i < RF_COUNT(rf_policy_paths); i++)
        if (rf_at(new, rf_policy_paths[i]))
            old = rf_with(arena, old, rf_policy_paths[i], rf_at(new, rf_policy_paths[i]));
    return old;
}

// Any field of a nested composite may become a policy of the resources below it.
static bool is_nested(const rf_parent *parent, const rf_child *child) {
    const rf_kind *kind = rf_kind_of_key(parent->catalog, child->observed->key);
    return kind && kind->definition && !parent->kind->claim;
}

// The checks that even an incomplete child must pass, since no later value could mend an unknown
// kind or field.
static bool check_known_fields(rf_arena *arena, const rf_parent *parent, rf_child *child,
                               rf_value *warnings, rf_error *err) {
    const rf_value *manifest = child->manifest.value;
    const rf_catalog *catalog = parent->catalog;
    if (!rf_kind_of_manifest(catalog, rf_get_str(manifest, "apiVersion"),
                             rf_get_str(manifest, "kind")))
        return parent->leaving || rf_validate_child(arena, catalog, child, warnings, err);
    const char *line = rf_str(rf_item(rf_stray_fields_of(arena, catalog, manifest).unknown, 0));
    child->stray_field = line;
    return !line || parent->leaving || rf_fail(err, RF_BAD_INPUT, "%s", line);
}

bool rf_finish_child(rf_arena *arena, const rf_parent *parent, rf_child *child, rf_value *warnings,
                     rf_error *err) {
    if (child->incomplete)
        return check_known_fields(arena, parent, child, warnings, err);
    bool valid = rf_validate_child(arena, parent->catalog, child, warnings, err);
    if (!valid && !check_known_fields(arena, parent, child, warnings, err))
        return false;
    if (!valid && parent->leaving && child->observed && !is_nested(parent, child)) {
        // It is about to be deleted, so only the new policies matter.
        child->manifest.value =
            rf_with_policies_of(arena, child->observed->manifest, child->manifest.value);
        valid = rf_validate_child(arena, parent->catalog, child, warnings, err);
    }
    if (!valid) {
        child->incomplete =
            parent->leaving || is_waiting(child->sources) ? rf_strdup(arena, err->text) : NULL;
        return child->incomplete != NULL;
    }
    return parent->leaving ||
           rf_eq(rf_parent_key(arena, parent->catalog, child->manifest.value), parent->key) ||
           rf_fail(err, RF_BAD_INPUT,
                   "a namespaced composite can have only namespaced resources, and none with a "
                   "claimRef");
}

const rf_value *rf_composite_as_read(rf_arena *arena, const rf_parent *parent) {
    const rf_value *uid = rf_parent_uid(arena, parent);
    const rf_value *composite = rf_with(arena, parent->manifest, "metadata.uid", uid);
    // Release 0.1 skipped a patch from this label, and a new value might replace what it made.
    bool begun_in_0_1 = parent->status && !parent->life;
    if (!begun_in_0_1 && !rf_at(composite, COMPOSITE_LABEL))
        composite = rf_with(arena, composite, COMPOSITE_LABEL, rf_at(composite, "metadata.name"));
    const rf_value *namespace =
        rf_at(parent->composition, "spec.writeConnectionSecretsToNamespace");
    if (!namespace || rf_at(composite, "spec.writeConnectionSecretToRef"))
        return composite;
    composite = rf_with(arena, composite, "spec.writeConnectionSecretToRef.name", uid);
    return rf_with(arena, composite, "spec.writeConnectionSecretToRef.namespace", namespace);
}

bool rf_check_distinct_names(rf_arena *arena, const rf_rendering *out, rf_error *err) {
    rf_value *names = rf_object(arena);
    for (const rf_child *child = out->children; child < out->children + out->count; child++) {
        const char *key = child->manifest.key;
        if (key && rf_get(names, key))
            return rf_fail(err, RF_BAD_INPUT, "resources %s and %s have the same kind and name",
                           rf_get_str(names, key), child->name);
        if (key)
            rf_set_str(arena, names, key, child->name);
    }
    return true;
}
