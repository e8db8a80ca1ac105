// Reads a manifest's policies and annotations, and finds the places where it refers to other
// resources.
#include "engine/spec/spec.h"

#include "engine/spec/in_cluster.h"
#include "engine/spec/lineage.h"

#include <string.h>

static const char *controller_of(rf_arena *arena, const rf_value *manifest) {
    const rf_value *owner = rf_controlling_owner(manifest);
    owner = owner ? owner : rf_get(rf_get(manifest, "spec"), "claimRef");
    const char *uid = rf_get_str(owner, "uid");
    if (!owner || !rf_blank(uid))
        return uid;
    return rf_format(arena, "%s/%s", rf_bytes_of(rf_get_str(owner, "kind")).data,
                     rf_bytes_of(rf_get_str(owner, "name")).data);
}

const rf_value *rf_local_value(const rf_spec *spec, const char *field) {
    const rf_value *value = rf_get(spec->for_provider, field);
    return value ? value : rf_get(spec->init_provider, field);
}

static void read_policies(rf_spec *spec, const rf_value *written) {
    const rf_value *actions = rf_get(written, "managementPolicies");
    bool all = written && (!actions || rf_has_str(actions, "*"));
    spec->paused |= actions && !rf_count(actions);
    spec->may_create = all || rf_has_str(actions, "Create");
    spec->may_update = all || rf_has_str(actions, "Update");
    // As in Crossplane, a Delete listed in managementPolicies overrides deletionPolicy: Orphan.
    spec->may_delete = rf_has_str(actions, "Delete") ||
                       (all && !rf_eq(rf_get_str(written, "deletionPolicy"), "Orphan"));
    // Some of GCP's kinds have a field of their own that says the same.
    spec->may_delete &= !rf_eq(rf_str(rf_local_value(spec, "deletionPolicy")), "ABANDON");
}

rf_spec rf_spec_read(rf_arena *arena, const rf_kind *kind, const char *manifest) {
    const rf_value *whole = rf_json_read(arena, manifest);
    const rf_value *metadata = rf_get(whole, "metadata"), *written = rf_get(whole, "spec");
    const rf_value *annotations = rf_get(metadata, "annotations");
    const char *external_name = rf_get_str(annotations, "crossplane.io/external-name");
    const char *config = rf_get_str(rf_get(written, "providerConfigRef"), "name");
    rf_spec spec = {
        .kind = kind,
        .manifest = whole,
        .name = rf_get_str(metadata, "name"),
        .namespace = rf_get_str(metadata, "namespace"),
        .external_name = rf_blank(external_name) ? NULL : external_name,
        .config = rf_eq(config, "default") ? NULL : config,
        .controller = controller_of(arena, whole),
        .labels = rf_get(metadata, "labels"),
        .for_provider = rf_get(written, "forProvider"),
        .init_provider = rf_get(written, "initProvider"),
        .flows = rf_get(written, "fieldsFrom"),
        .paused = rf_eq(rf_get_str(annotations, "crossplane.io/paused"), "true"),
        .protect = rf_eq(rf_get_str(annotations, "refold.io/protect"), "true"),
        .always_delete = rf_eq(rf_get_str(annotations, "refold.io/delete"), "allow"),
        .always_replace = rf_eq(rf_get_str(annotations, "refold.io/replace"), "allow"),
    };
    read_policies(&spec, written);
    if (kind && kind->credential)
        spec.may_create = spec.may_update = spec.may_delete = false;
    if (kind && kind->in_cluster)
        rf_read_as_object(arena, &spec);
    return spec;
}

rf_spec rf_spec_recall(rf_spec_memo *memo, const rf_kind *kind, const char *manifest) {
    if (!memo->manifest || !rf_eq(memo->manifest, manifest)) {
        rf_arena_free(&memo->arena);
        memo->manifest = rf_strdup(&memo->arena, manifest);
        memo->spec = rf_spec_read(&memo->arena, kind, manifest);
    }
    return memo->spec;
}

bool rf_only_watches(const rf_spec *spec) {
    return !spec->may_create && !spec->may_update && !spec->may_delete;
}

typedef struct {
    rf_arena *arena;
    const rf_catalog *catalog;
    const rf_kind *kind;
    rf_site **last;
} site_walk;

static const rf_value *as_refs(rf_arena *arena, const rf_value *written) {
    if (!rf_is(written, RF_OBJECT))
        return rf_count(written) ? written : NULL;
    rf_value *list = rf_list(arena);
    rf_push(arena, list, written);
    return list;
}

static void add_site(site_walk *walk, const rf_field *field, const rf_value *holder,
                     const char *parent) {
    const rf_reference *reference = field->reference;
    rf_site site = {.field = field,
                    .parent = parent,
                    .literal = rf_get(holder, field->name),
                    .selector = rf_get(holder, reference->selector),
                    .refs = as_refs(walk->arena, rf_get(holder, reference->ref))};
    if (!site.literal && !site.selector && !rf_get(holder, reference->ref))
        return;
    site.path = *parent ? rf_format(walk->arena, "%s%s", parent, field->name) : field->name;
    site.target = rf_kind_of_reference(walk->catalog, walk->kind, reference->to);
    *walk->last = rf_memdup(walk->arena, &site, sizeof site);
    walk->last = &(*walk->last)->next;
}

static void walk_object(site_walk *walk, const rf_field *object, const rf_value *holder,
                        const char *parent) {
    for (const rf_field *field = object->fields; field < object->fields + object->field_count;
         field++) {
        if (field->reference) {
            add_site(walk, field, holder, parent);
            continue;
        }
        const rf_field *shape = field->type == RF_FIELD_LIST ? field->element : field;
        const rf_value *value = shape->type == RF_FIELD_OBJECT ? rf_get(holder, field->name) : NULL;
        if (value && shape == field)
            walk_object(walk, shape, value, rf_format(walk->arena, "%s%s.", parent, field->name));
        for (size_t i = 0; shape != field && i < rf_count(value); i++)
            walk_object(walk, shape, rf_item(value, i),
                        rf_format(walk->arena, "%s%s[%zu].", parent, field->name, i));
    }
}

// For a kind whose references are known only by their names.
static void walk_any(site_walk *walk, const rf_value *holder, const char *path) {
    RF_EACH(each, holder) {
        const rf_field *field = rf_reference_with_key(walk->kind, each->key);
        if (field) {
            const char *ref = field->reference->ref;
            if (rf_eq(each->key, ref) || !rf_get(holder, ref))
                add_site(walk, field, holder, rf_format(walk->arena, "%s.", path));
        } else if (rf_count(each->value) && !each->key) {
            walk_any(walk, each->value,
                     rf_format(walk->arena, "%s[%td]", path, each - rf_begin(holder)));
        } else if (rf_count(each->value) && !strpbrk(each->key, ".[]") && *each->key) {
            walk_any(walk, each->value, rf_format(walk->arena, "%s.%s", path, each->key));
        }
    }
}

const rf_site *rf_sites(rf_arena *arena, const rf_catalog *catalog, const rf_spec *spec,
                        const rf_value *fields) {
    rf_site *first = NULL;
    site_walk walk = {arena, catalog, spec->kind, &first};
    if (fields && spec->kind->references.field_count)
        walk_any(&walk, rf_at(fields, "manifest.spec"), "manifest.spec");
    else if (fields)
        walk_object(&walk, &spec->kind->for_provider, fields, "");
    return first;
}

static const char *namespace_in(const rf_spec *spec, const rf_value *pointer) {
    const char *namespace = rf_get_str(pointer, "namespace");
    return rf_blank(namespace) ? spec->namespace : namespace;
}

const char *rf_site_ref_key(rf_arena *arena, const rf_spec *spec, const rf_site *site,
                            const rf_value *ref) {
    return rf_resource_key(arena, site->target, namespace_in(spec, ref), rf_get_str(ref, "name"));
}

rf_query rf_site_query(rf_arena *arena, const rf_spec *spec, const rf_site *site) {
    rf_query query = {rf_resource_key(arena, site->target, namespace_in(spec, site->selector), ""),
                      rf_get(site->selector, "matchLabels"), NULL};
    // No resource has "" as its controller, so a selector in a resource without an owner matches
    // nothing.
    if (rf_true(rf_get(site->selector, "matchControllerRef")))
        query.controller = spec->controller ? spec->controller : "";
    return query;
}

const char *rf_site_literal_key(rf_arena *arena, const rf_spec *spec, const rf_site *site) {
    const char *name = rf_str(site->literal);
    if (rf_blank(name) || !site->target || site->target->in_cluster ||
        site->target->naming != RF_NAMED_BY_USER)
        return NULL;
    return rf_resource_key(arena, site->target, spec->namespace, name);
}

rf_query rf_flow_query(rf_arena *arena, const rf_catalog *catalog, const rf_spec *spec,
                       const rf_value *flow, const char **key) {
    const rf_value *from = rf_get(flow, "from");
    const char *api_version = rf_get_str(from, "apiVersion"), *name = rf_get_str(from, "name");
    const rf_kind *kind = rf_kind_of_manifest(catalog, api_version, rf_get_str(from, "kind"));
    bool namespaced =
        kind && (kind->scope == RF_SCOPE_UNKNOWN || rf_is_namespaced(kind, api_version));
    rf_query query = {"", rf_get(from, "matchLabels"), NULL};
    const char *namespace = namespaced ? namespace_in(spec, from) : "";
    bool defaults = kind && kind->scope == RF_SCOPE_NAMESPACE && rf_blank(namespace);
    if (kind)
        query.scope = rf_resource_key(arena, kind, defaults ? "default" : namespace, "");
    *key = rf_blank(name) ? NULL : rf_format(arena, "%s%s", query.scope, name);
    return query;
}

const rf_field *rf_top_field(const rf_kind *kind, const char *path) {
    size_t size = strcspn(path, ".[");
    const rf_field *all = &kind->for_provider;
    for (const rf_field *field = all->fields; field < all->fields + all->field_count; field++)
        if (strncmp(field->name, path, size) == 0 && !field->name[size])
            return field;
    return NULL;
}

const rf_value *rf_with_initial(rf_arena *arena, const rf_value *given, const rf_value *initial) {
    if (!given)
        return initial;
    if (!rf_count(initial) || initial->type != given->type)
        return given;
    if (given->type == RF_LIST) {
        rf_value *items = rf_list(arena);
        for (size_t i = 0; i < given->count; i++)
            rf_push(arena, items, rf_with_initial(arena, rf_item(given, i), rf_item(initial, i)));
        return items;
    }
    rf_value *members = rf_edit(arena, given);
    RF_EACH(member, initial)
        rf_set(arena, members, member->key,
               rf_with_initial(arena, rf_get(given, member->key), member->value));
    return members;
}
