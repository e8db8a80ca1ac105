// Renders a composite in two passes. The first runs the patches from each child to the composite,
// and the second those from the composite to each child.
#include "engine/render/renderer.h"

#include "engine/patch/patch.h"
#include "engine/patch/templates.h"
#include "engine/spec/lineage.h"

#include <string.h>

#define EXTERNAL_NAME "metadata.annotations[crossplane.io/external-name]"

typedef struct {
    rf_arena *arena;
    const rf_parent *parent;
    rf_patching patching;
    const rf_value *composite; // with its uid, and its status so far
    // {PATH in the composite: {ENTRY that writes it: whether its value is missing}}
    rf_value *writers;
    rf_value *connection, *warnings;
} renderer;

static bool is_same_kind(const rf_catalog *catalog, const rf_value *base, const char *key) {
    return rf_kind_of_key(catalog, key) ==
           rf_kind_of_manifest(catalog, rf_get_str(base, "apiVersion"), rf_get_str(base, "kind"));
}

static const char *entry_name_of(const rf_observed *child) {
    return rf_get_str(rf_get(rf_get(child->object, "metadata"), "annotations"), RF_TEMPLATE_NAME);
}

// Checks that each existing child has the annotation that names its entry, and that no two children
// of a kind name the same entry. Guessing a child's entry could create an object twice, or delete
// an object that is in use.
static bool check_entry_names(rf_arena *arena, const rf_parent *parent, rf_error *err) {
    rf_value *seen = rf_object(arena);
    for (size_t i = 0; i < parent->observed_count; i++) {
        const rf_observed *child = &parent->observed[i];
        const char *label = rf_resource_label(arena, parent->catalog, child->key);
        if (!entry_name_of(child))
            return rf_fail(err, RF_BAD_INPUT,
                           "%s doesn't say which resource it is; apply it with the "
                           "annotation " RF_TEMPLATE_NAME,
                           label);
        const char *role =
            rf_format(arena, "%.*s %s", (int)strcspn(label, "/"), label, entry_name_of(child));
        if (rf_get(seen, role))
            return rf_fail(err, RF_BAD_INPUT,
                           "%s and %s are both its resource %s; apply one without ownerReferences",
                           rf_get_str(seen, role), label, entry_name_of(child));
        rf_set_str(arena, seen, role, label);
    }
    return true;
}

static const rf_observed *observed_for(const rf_parent *parent, const rf_value *template) {
    for (size_t i = 0; i < parent->observed_count; i++)
        if (rf_eq(entry_name_of(&parent->observed[i]), rf_get_str(template, "name")) &&
            is_same_kind(parent->catalog, rf_get(template, "base"), parent->observed[i].key))
            return &parent->observed[i];
    return NULL;
}

// Runs one patch from a child to the composite. If the child lacks the value, the composite keeps
// its previous value. So siblings that read the value don't change while the child is replaced or
// deleted.
static bool patch_composite(renderer *r, const rf_value *patch, const rf_child *child) {
    const char *target = rf_patch_target(patch);
    const rf_value *object = child->observed ? child->observed->object : NULL;
    const rf_value *last =
        rf_patch_read(rf_with(r->arena, NULL, "status", r->parent->status), target);
    bool lacks = !object || rf_patch_lacks(r->arena, patch, object);
    rf_value *writers = rf_edit(r->arena, rf_get(r->writers, target));
    rf_set(r->arena, writers, child->name, rf_bool(lacks && !last));
    rf_set(r->arena, r->writers, target, writers);
    const rf_value *patched = !lacks ? rf_patch(&r->patching, patch, object, r->composite)
                              : last && !rf_patch_read(r->composite, target)
                                  ? rf_with(r->arena, r->composite, target, last)
                                  : NULL;
    r->composite = patched ? patched : r->composite;
    return patched || lacks || r->parent->leaving;
}

static bool patch_from_child(renderer *r, const rf_value *template, rf_child *child) {
    child->name = rf_get_str(template, "name");
    child->template = template;
    child->observed = observed_for(r->parent, template);
    RF_EACH(patch, rf_get(template, "patches"))
        if (rf_writes_composite(patch->value) && !patch_composite(r, patch->value, child))
            return false;
    if (!child->observed)
        return true;
    child->ready = rf_passes_checks(rf_get(template, "readinessChecks"), child->observed->object);
    rf_add_connection_details(r->arena, rf_get(template, "connectionDetails"), child->observed,
                              rf_get(r->parent->kind->definition->spec, "connectionSecretKeys"),
                              r->connection);
    return true;
}

static bool contains_path(const char *outer, const char *inner) {
    // strchr matches the NUL too
    return rf_starts(inner, outer) && strchr(".[", inner[strlen(outer)]);
}

static void note_sources(const renderer *r, const char *path, const char *own, rf_value *sources) {
    RF_EACH(written, r->writers)
        RF_EACH(writer, contains_path(written->key, path) || contains_path(path, written->key)
                            ? written->value
                            : NULL)
            if (!rf_eq(writer->key, own) && !rf_true(rf_get(sources, writer->key)))
                rf_set(r->arena, sources, writer->key, writer->value);
}

static const rf_value *owners_for(const renderer *r) {
    rf_value *owner = rf_object(r->arena), *owners = rf_list(r->arena);
    rf_set(r->arena, owner, "apiVersion", rf_get(r->parent->manifest, "apiVersion"));
    rf_set(r->arena, owner, "kind", rf_get(r->parent->manifest, "kind"));
    rf_set(r->arena, owner, "name", rf_at(r->parent->manifest, "metadata.name"));
    rf_set(r->arena, owner, "uid", rf_parent_uid(r->arena, r->parent));
    rf_set(r->arena, owner, "controller", rf_bool(true));
    rf_set(r->arena, owner, "blockOwnerDeletion", rf_bool(true));
    rf_push(r->arena, owners, owner);
    return owners;
}

static const rf_value *labelled(const renderer *r, const rf_value *manifest) {
    static const char *const paths[] = {"metadata.labels[crossplane.io/composite]",
                                        "metadata.labels[crossplane.io/claim-name]",
                                        "metadata.labels[crossplane.io/claim-namespace]"};
    manifest = rf_with(r->arena, manifest, paths[0], rf_at(r->parent->manifest, "metadata.name"));
    for (size_t i = 0; i < RF_COUNT(paths); i++)
        if (rf_at(r->parent->manifest, paths[i]))
            manifest = rf_with(r->arena, manifest, paths[i], rf_at(r->parent->manifest, paths[i]));
    return manifest;
}

// A child that exists keeps its name. It also keeps its external name, unless the Composition sets
// one.
static const rf_value *with_metadata(const renderer *r, const rf_child *child,
                                     const rf_value *manifest) {
    rf_arena *arena = r->arena;
    const rf_value *own = rf_get(r->parent->manifest, "metadata");
    const rf_value *old = child->observed ? child->observed->manifest : NULL;
    const rf_value *name = rf_at(old ? old : manifest, "metadata.name");
    const rf_value *namespace = rf_at(old, "metadata.namespace");
    namespace = namespace ? namespace : rf_get(own, "namespace");
    if (rf_is_zero(name))
        name = rf_string(arena, rf_child_name(arena, r->parent, child->name));
    manifest = rf_with(arena, labelled(r, manifest), "metadata.name", name);
    if (namespace)
        manifest = rf_with(arena, manifest, "metadata.namespace", namespace);
    if (!rf_at(manifest, EXTERNAL_NAME))
        manifest = rf_with(arena, manifest, EXTERNAL_NAME, rf_at(old, EXTERNAL_NAME));
    manifest = rf_with(arena, manifest, "metadata.annotations[" RF_TEMPLATE_NAME "]",
                       rf_string(arena, child->name));
    return rf_with(arena, manifest, "metadata.ownerReferences", owners_for(r));
}

bool rf_validate_child(rf_arena *arena, const rf_catalog *catalog, rf_child *child,
                       rf_value *warnings, rf_error *err) {
    rf_manifests set = {arena, catalog, .rendered = true};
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

// For a child that is about to be deleted and can't be rendered, only the new policies matter.
static const rf_value *with_policies_of(rf_arena *arena, const rf_value *old, const rf_value *new) {
    static const char *const paths[] = {"spec.deletionPolicy", "spec.managementPolicies"};
    for (size_t i = 0; i < RF_COUNT(paths); i++)
        old = rf_at(new, paths[i]) ? rf_with(arena, old, paths[i], rf_at(new, paths[i])) : old;
    return old;
}

// The checks that even an incomplete child must pass, since no later value could mend an unknown
// kind or field.
static bool check_known_fields(renderer *r, rf_child *child) {
    const rf_value *manifest = child->manifest.value;
    const rf_catalog *catalog = r->parent->catalog;
    if (!rf_kind_of_manifest(catalog, rf_get_str(manifest, "apiVersion"),
                             rf_get_str(manifest, "kind")))
        return r->parent->leaving ||
               rf_validate_child(r->arena, catalog, child, r->warnings, r->patching.err);
    const char *line = rf_str(rf_item(rf_stray_fields_of(r->arena, catalog, manifest).unknown, 0));
    child->stray_field = line;
    return !line || r->parent->leaving || rf_fail(r->patching.err, RF_BAD_INPUT, "%s", line);
}

static bool finish_child(renderer *r, rf_child *child) {
    const rf_parent *parent = r->parent;
    rf_error *err = r->patching.err;
    if (child->incomplete)
        return check_known_fields(r, child);
    bool valid = rf_validate_child(r->arena, parent->catalog, child, r->warnings, err);
    if (!valid && !check_known_fields(r, child))
        return false;
    if (!valid && parent->leaving && child->observed) {
        child->manifest.value =
            with_policies_of(r->arena, child->observed->manifest, child->manifest.value);
        valid = rf_validate_child(r->arena, parent->catalog, child, r->warnings, err);
    }
    if (!valid) {
        child->incomplete =
            parent->leaving || is_waiting(child->sources) ? rf_strdup(r->arena, err->text) : NULL;
        return child->incomplete != NULL;
    }
    return parent->leaving ||
           rf_eq(rf_parent_key(r->arena, parent->catalog, child->manifest.value), parent->key) ||
           rf_fail(err, RF_BAD_INPUT,
                   "a namespaced composite can have only namespaced resources, and none with a "
                   "claimRef");
}

// Instead of running the patch, keeps the value that the existing child has at the patch's target.
static const rf_value *left_as_is(const renderer *r, const rf_child *child, const rf_value *patch,
                                  const rf_value *manifest) {
    const char *target = rf_patch_target(patch);
    const rf_value *old = child->observed ? rf_patch_read(child->observed->manifest, target) : NULL;
    const rf_value *kept = old ? rf_with(r->arena, manifest, target, old) : NULL;
    return kept ? kept : manifest;
}

// NULL on failure.
static const rf_value *patch_child(renderer *r, rf_child *child, const rf_value *patch,
                                   const rf_value *manifest) {
    const char *lacks = rf_patch_lacks(r->arena, patch, r->composite);
    if (!lacks) {
        const rf_value *patched = rf_patch(&r->patching, patch, r->composite, manifest);
        return patched || !r->parent->leaving ? patched : left_as_is(r, child, patch, manifest);
    }
    if (!rf_eq(rf_str(rf_at(patch, "policy.fromFieldPath")), "Required"))
        return manifest;
    const char *why = rf_format(r->arena, "the composite has no %s, which a patch requires", lacks);
    if (child->observed)
        rf_push(r->arena, r->warnings,
                rf_string(r->arena, rf_format(r->arena, "resource %s: %s", child->name, why)));
    else if (!child->incomplete)
        child->incomplete = why;
    return left_as_is(r, child, patch, manifest);
}

static bool patch_to_child(renderer *r, const rf_value *template, rf_child *child) {
    const rf_value *manifest = rf_get(template, "base");
    rf_value *sources = rf_object(r->arena);
    child->sources = sources;
    RF_EACH(patch, rf_get(template, "patches")) {
        if (rf_writes_composite(patch->value))
            continue;
        RF_EACH(path, rf_patch_sources(r->arena, patch->value))
            note_sources(r, rf_str(path->value), child->name, sources);
        manifest = patch_child(r, child, patch->value, manifest);
        if (!manifest)
            return false;
    }
    child->manifest.value = with_metadata(r, child, rf_with_sealed_data(&r->patching, manifest));
    return finish_child(r, child);
}

// The composite's manifest, with the fields that Crossplane would have added, for patches to read.
static const rf_value *composite_of(rf_arena *arena, const rf_parent *parent) {
    const rf_value *uid = rf_parent_uid(arena, parent);
    const rf_value *composite = rf_with(arena, parent->manifest, "metadata.uid", uid);
    const rf_value *namespace =
        rf_at(parent->composition, "spec.writeConnectionSecretsToNamespace");
    if (!namespace || rf_at(composite, "spec.writeConnectionSecretToRef"))
        return composite;
    composite = rf_with(arena, composite, "spec.writeConnectionSecretToRef.name", uid);
    return rf_with(arena, composite, "spec.writeConnectionSecretToRef.namespace", namespace);
}

static bool check_distinct_names(rf_arena *arena, const rf_rendering *out, rf_error *err) {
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

static bool render_composite(rf_patching *patching, const rf_parent *parent, rf_rendering *out) {
    rf_arena *arena = patching->arena;
    rf_error *err = patching->err;
    const rf_value *templates = rf_templates_of(arena, parent->composition, err);
    if (!templates || !(parent->leaving || check_entry_names(arena, parent, err)))
        return false;
    renderer r = {arena,
                  parent,
                  *patching,
                  composite_of(arena, parent),
                  rf_object(arena),
                  rf_object(arena),
                  rf_list(arena)};
    *out = (rf_rendering){RF_NEW(arena, rf_child, rf_count(templates) + 1), rf_count(templates),
                          .connection = r.connection, .warnings = r.warnings};
    for (size_t i = 0; i < out->count; i++)
        if (!patch_from_child(&r, rf_item(templates, i), &out->children[i]))
            return rf_wrap(err, "resource %s", out->children[i].name);
    for (size_t i = 0; i < out->count; i++)
        if (!patch_to_child(&r, rf_item(templates, i), &out->children[i]))
            return rf_wrap(err, "resource %s", out->children[i].name);
    out->status = rf_merge(arena, rf_get(r.composite, "status"), NULL);
    *patching = r.patching;
    return parent->leaving || check_distinct_names(arena, out, err);
}

static void compare_with_0_1(rf_arena *arena, const rf_parent *parent, rf_rendering *out) {
    rf_error unused;
    rf_rendering former;
    if (!render_composite(&(rf_patching){arena, &unused, .as_in_0_1 = true}, parent, &former))
        return;
    for (size_t i = 0; i < out->count; i++)
        out->children[i].in_0_1 =
            former.children[i].incomplete ? NULL : &former.children[i].manifest;
}

bool rf_render(rf_arena *arena, const rf_parent *parent, rf_rendering *out, rf_error *err) {
    if (parent->kind->definition->fault && !parent->leaving)
        return rf_fail(err, RF_BAD_INPUT, "correct its XRD: %s", parent->kind->definition->fault);
    if (parent->kind->claim)
        return rf_render_claim(arena, parent, out, err);
    rf_patching patching = {arena, .err = err};
    if (!render_composite(&patching, parent, out))
        return false;
    if (patching.corrected && !parent->life && parent->observed_count)
        compare_with_0_1(arena, parent, out);
    return true;
}
