// Puts CRDs together from their names, their versions and schemas/crds/parts.yaml.
#include "engine/crds/crds.h"

#include "engine/catalog/cluster_kinds.h"
#include "engine/catalog/upstream.h"
#include "engine/crds/schema.h"
#include "refold/files.h"
#include "refold/state.h"
#include "refold/yaml.h"

#include <string.h>

typedef struct {
    rf_arena *arena;
    const rf_catalog *catalog; // NULL if only an XRD's CRDs are made
    const rf_value *parts;
    rf_value *crds;
} maker;

static maker maker_of(rf_arena *arena, const rf_catalog *catalog) {
    static const char path[] = "crds/parts.yaml";
    rf_error unused; // the file is refold's own
    return (maker){arena, catalog, rf_yaml_parse(arena, path, rf_file_find(path), &unused),
                   rf_list(arena)};
}

static void push_all(rf_arena *arena, rf_value *list, const rf_value *items) {
    RF_EACH(item, items)
        rf_push(arena, list, item->value);
}

static void push_word(rf_arena *arena, rf_value *list, const char *word) {
    if (!rf_blank(word) && !rf_has_str(list, word))
        rf_push(arena, list, rf_string(arena, word));
}

// `given` has the labels and annotations that an XRD asks for, or is NULL.
static void add_crd(const maker *m, const char *group, bool namespaced, const rf_value *names,
                    const rf_value *versions, const rf_value *given) {
    rf_arena *arena = m->arena;
    rf_value *crd = rf_object(arena), *metadata = rf_object(arena), *spec = rf_object(arena);
    rf_value *labels = rf_merge(arena, rf_get(given, "labels"), NULL);
    rf_set_str(arena, labels, RF_CRD_LABEL, "true");
    rf_set_str(arena, metadata, "name",
               rf_format(arena, "%s.%s", rf_bytes_of(rf_get_str(names, "plural")).data, group));
    rf_set(arena, metadata, "labels", labels);
    rf_set(arena, metadata, "annotations", rf_get(given, "annotations"));
    rf_set_str(arena, spec, "group", group);
    rf_set_str(arena, spec, "scope", namespaced ? "Namespaced" : "Cluster");
    rf_set(arena, spec, "names", names);
    rf_set(arena, spec, "versions", versions);
    rf_set_str(arena, crd, "apiVersion", "apiextensions.k8s.io/v1");
    rf_set_str(arena, crd, "kind", "CustomResourceDefinition");
    rf_set(arena, crd, "metadata", metadata);
    rf_set(arena, crd, "spec", spec);
    rf_push(arena, m->crds, crd);
}

// A version of the CRD without its name. `role` is "managed", "composite", "claim" or "local".
static rf_value *version_of(const maker *m, const char *role, const char *about,
                            rf_value *properties, const rf_value *own_columns) {
    rf_arena *arena = m->arena;
    const rf_value *shared = rf_get(m->parts, "columns");
    rf_value *version = rf_object(arena), *columns = rf_list(arena);
    push_all(arena, columns, own_columns);
    push_all(arena, columns, rf_get(shared, "first"));
    push_all(arena, columns, rf_get(shared, role));
    push_all(arena, columns, rf_get(shared, "last"));
    rf_value *status = rf_edit(arena, rf_get(m->parts, "status"));
    rf_value *fields = rf_edit(arena, rf_at(properties, "status.properties"));
    RF_EACH(field, rf_merge(arena, rf_get(status, "properties"),
                            rf_get(rf_get(m->parts, "statusOf"), role)))
        rf_set(arena, fields, field->key, field->value);
    rf_set(arena, status, "properties", fields);
    rf_set(arena, properties, "status", status);
    rf_value *schema = rf_crd_open_schema(arena, "object", properties);
    rf_set_str(arena, schema, "description", about);
    rf_set(arena, version, "schema", rf_with(arena, NULL, "openAPIV3Schema", schema));
    rf_set(arena, version, "subresources", rf_with(arena, NULL, "status", rf_object(arena)));
    rf_set(arena, version, "additionalPrinterColumns", columns);
    return version;
}

// The same version under each name. A CRD can't drop a version that was ever stored, so to allow a
// return to upstream's CRD, the stored version must be one that upstream still has.
static const rf_value *versions_named(rf_arena *arena, const rf_value *names,
                                      const rf_value *version, bool stores_last) {
    rf_value *versions = rf_list(arena);
    const rf_entry *stored = stores_last ? rf_end(names) - 1 : rf_begin(names);
    RF_EACH(name, names) {
        rf_value *named = rf_edit(arena, version);
        rf_set(arena, named, "name", name->value);
        rf_set(arena, named, "served", rf_bool(true));
        rf_set(arena, named, "storage", rf_bool(name == stored));
        rf_push(arena, versions, named);
    }
    return versions;
}

// Kinds that come from files.

static bool is_legacy(const char *group) {
    return rf_ends(group, ".tf.crossplane.io") || rf_ends(group, ".jet.crossplane.io");
}

// The versions that admission takes in the group.
static const rf_value *versions_in(const maker *m, const rf_kind *kind, const char *group) {
    rf_value *candidates = rf_list(m->arena), *served = rf_list(m->arena);
    if (is_legacy(group)) {
        push_word(m->arena, candidates, "v1alpha1");
        push_word(m->arena, candidates, "v1alpha2");
        return candidates;
    }
    if (!rf_has_str(kind->versions, "v1beta1")) // where upstream's namespaced groups start
        push_word(m->arena, candidates, "v1beta1");
    push_all(m->arena, candidates, kind->versions);
    RF_EACH(version, candidates) {
        const char *api_version = rf_format(m->arena, "%s/%s", group, rf_str(version->value));
        if (rf_kind_of_manifest(m->catalog, api_version, kind->name) == kind)
            rf_push(m->arena, served, version->value);
    }
    return served;
}

static const rf_value *names_of(const maker *m, const rf_kind *kind) {
    rf_arena *arena = m->arena;
    rf_value *names = rf_object(arena), *categories = rf_list(arena);
    push_all(arena, categories, rf_get(rf_get(m->parts, "categories"), kind->name));
    push_word(arena, categories, "crossplane");
    push_word(arena, categories, kind->local ? NULL : "managed");
    push_word(arena, categories, kind->cloud);
    rf_set_str(arena, names, "kind", kind->name);
    rf_set_str(arena, names, "plural", kind->plural);
    rf_set(arena, names, "shortNames", kind->local ? kind->short_names : NULL);
    rf_set(arena, names, "categories", categories);
    return names;
}

// An XRD without a scope means another one in each version. The version is lost once the XRD is
// stored, so the API server must fill the scope in.
static const rf_value *with_default_scopes(rf_arena *arena, const rf_value *versions) {
    rf_value *changed = rf_list(arena);
    RF_EACH(each, versions) {
        bool is_first = rf_eq(rf_get_str(each->value, "name"), "v1");
        rf_push(arena, changed,
                rf_with(arena, each->value,
                        "schema.openAPIV3Schema.properties.spec.properties.scope.default",
                        rf_string(arena, is_first ? "LegacyCluster" : "Namespaced")));
    }
    return changed;
}

static void add_kind_in(const maker *m, const rf_kind *kind, const char *group) {
    rf_arena *arena = m->arena;
    rf_value *properties = rf_crd_properties(arena, kind, m->parts);
    const rf_value *version =
        version_of(m, kind->local ? "local" : "managed", kind->about, properties, NULL);
    const rf_value *versions = versions_named(arena, versions_in(m, kind, group), version,
                                              !kind->local && rf_eq(group, kind->group));
    if (rf_eq(kind->id, RF_XRD_ID))
        versions = with_default_scopes(arena, versions);
    add_crd(m, group, rf_is_namespaced(kind, rf_format(arena, "%s/", group)), names_of(m, kind),
            versions, NULL);
}

// Kinds that XRDs define.

static const rf_value *xrd_versions(const maker *m, const rf_value *xrd, const rf_kind *kind) {
    rf_arena *arena = m->arena;
    const char *stored = rf_str(rf_item(kind->versions, rf_count(kind->versions) - 1));
    rf_value *versions = rf_list(arena);
    RF_EACH(each, rf_at(xrd, "spec.versions")) {
        const rf_value *written = each->value;
        const char *about = rf_str(rf_at(written, "schema.openAPIV3Schema.description"));
        rf_value *version =
            version_of(m, kind->claim ? "claim" : "composite", about ? about : kind->about,
                       rf_crd_xrd_properties(arena, xrd, written, kind->claim),
                       rf_get(written, "additionalPrinterColumns"));
        rf_set(arena, version, "name", rf_get(written, "name"));
        rf_set(arena, version, "served", rf_bool(rf_true(rf_get(written, "served"))));
        rf_set(arena, version, "storage", rf_bool(rf_eq(rf_get_str(written, "name"), stored)));
        if (rf_true(rf_get(written, "deprecated"))) {
            rf_set(arena, version, "deprecated", rf_bool(true));
            rf_set(arena, version, "deprecationWarning", rf_get(written, "deprecationWarning"));
        }
        rf_push(arena, versions, version);
    }
    return versions;
}

static const char *xrd_name(const rf_definition *xrd) {
    return strchr(xrd->key, '/') + 1;
}

static void add_defined_kind(const maker *m, const rf_kind *kind) {
    rf_arena *arena = m->arena;
    const rf_value *xrd = rf_json_read(arena, kind->definition->manifest);
    rf_value *names = rf_edit(arena, rf_at(xrd, kind->claim ? "spec.claimNames" : "spec.names"));
    rf_value *categories = rf_list(arena);
    push_all(arena, categories, rf_get(names, "categories"));
    push_word(arena, categories, kind->claim ? "claim" : "composite");
    rf_set(arena, names, "categories", categories);
    const rf_value *owner = rf_with(arena, NULL, "annotations[" RF_CRD_XRD_ANNOTATION "]",
                                    rf_string(arena, xrd_name(kind->definition)));
    add_crd(m, kind->group, kind->scope == RF_SCOPE_NAMESPACE, names, xrd_versions(m, xrd, kind),
            rf_merge(arena, rf_at(xrd, "spec.metadata"), owner));
}

// Kubernetes has Secrets of its own, refold makes CompositionRevisions and Delegations itself, and
// the other kinds of a cluster have their own controllers. A Team bounds what a cluster's bridge
// may do, so it doesn't come from a cluster.
bool rf_kind_has_crd(const rf_kind *kind) {
    return !rf_blank(kind->group) && !rf_eq(kind->id, RF_REVISION_ID) &&
           !rf_eq(kind->id, RF_DELEGATION_ID) && !rf_eq(kind->id, RF_PLAN_ID) &&
           !rf_eq(kind->id, RF_TEAM_ID) && !rf_kind_is_gone(kind) && !kind->in_cluster;
}

static void add_kind(const maker *m, const rf_kind *kind) {
    if (!rf_kind_has_crd(kind))
        return;
    if (kind->definition) {
        add_defined_kind(m, kind);
        return;
    }
    add_kind_in(m, kind, kind->group);
    if (kind->scope == RF_SCOPE_BOTH)
        add_kind_in(m, kind, strchr(kind->namespaced_id, '.') + 1);
}

static void add_packages(const maker *m) {
    const rf_value *packages = rf_get(m->parts, "packages");
    RF_EACH(each, rf_get(packages, "kinds")) {
        const char *group = rf_get_str(each->value, "group");
        rf_value *names = rf_edit(m->arena, each->value);
        rf_set(m->arena, names, "group", NULL);
        rf_set(m->arena, names, "versions", NULL);
        add_crd(m, group ? group : rf_get_str(packages, "group"), false, names,
                versions_named(m->arena, rf_get(each->value, "versions"),
                               rf_get(packages, "version"), false),
                NULL);
    }
}

const rf_value *rf_all_crds(rf_arena *arena, const rf_catalog *catalog) {
    maker m = maker_of(arena, catalog);
    for (size_t i = 0; i < rf_catalog_size(catalog); i++)
        add_kind(&m, rf_catalog_at(catalog, i));
    add_packages(&m);
    return m.crds;
}

const rf_value *rf_xrd_crds(rf_arena *arena, const rf_definition *xrd) {
    maker m = maker_of(arena, NULL);
    if (xrd->composite)
        add_defined_kind(&m, xrd->composite);
    if (xrd->claim)
        add_defined_kind(&m, xrd->claim);
    return m.crds;
}

// Choosing CRDs by a word.

// Whether `typed` is blank, the CRD's group or its first labels, perhaps after a version.
static bool fits_group(const rf_value *spec, const char *typed) {
    const char *group = rf_get_str(spec, "group");
    RF_EACH(version, rf_get(spec, "versions")) {
        const char *name = rf_get_str(version->value, "name");
        if (rf_starts(typed, name) && strchr(".", typed[strlen(name)]))
            typed += strlen(name) + (typed[strlen(name)] == '.');
    }
    return !*typed || (rf_starts(group, typed) && strchr(".", group[strlen(typed)]));
}

static bool is_named(rf_arena *arena, const rf_value *crd, const char *name, const char *group) {
    const rf_value *names = rf_at(crd, "spec.names");
    bool fits = rf_eq(name, rf_lower(arena, rf_get_str(names, "kind"))) ||
                rf_eq(name, rf_get_str(names, "plural")) ||
                rf_has_str(rf_get(names, "shortNames"), name) ||
                rf_has_str(rf_get(names, "categories"), name);
    return fits && fits_group(rf_get(crd, "spec"), group);
}

static void add_legacy(const maker *m, const char *name, const char *group) {
    const char *api_version = rf_format(m->arena, "%s/v1alpha1", group);
    for (const rf_kind *const *kind = rf_kinds_named(m->arena, m->catalog, name); *kind; kind++)
        if (rf_kind_of_manifest(m->catalog, api_version, (*kind)->name) == *kind)
            add_kind_in(m, *kind, group);
}

const rf_value *rf_crds_named(rf_arena *arena, const rf_catalog *catalog, const rf_value *words,
                              rf_error *err) {
    maker legacy = maker_of(arena, catalog);
    const rf_value *all = rf_all_crds(arena, catalog);
    rf_value *by_name = rf_object(arena), *chosen = rf_list(arena);
    RF_EACH(word, words) {
        char *rest = rf_lower(arena, rf_str(word->value));
        const char *name = strsep(&rest, "."), *group = rest ? rest : "";
        rf_value *found = legacy.crds = rf_list(arena);
        if (is_legacy(group))
            add_legacy(&legacy, name, group);
        RF_EACH(crd, all)
            if (is_named(arena, crd->value, name, group))
                rf_push(arena, found, crd->value);
        if (!rf_count(found)) {
            rf_fail(err, RF_BAD_INPUT, "no CRD for \"%s\"; %s", rf_str(word->value),
                    *rf_kinds_named(arena, catalog, name) && !*group
                        ? "the cluster needs none for that kind"
                        : rf_advice_on_kind_word(arena, catalog, rf_str(word->value)));
            return NULL;
        }
        RF_EACH(crd, found)
            rf_set(arena, by_name, rf_str(rf_at(crd->value, "metadata.name")), crd->value);
    }
    push_all(arena, chosen, by_name);
    return chosen;
}

bool rf_crd_is_ours(const rf_value *crd) {
    return rf_eq(rf_get_str(rf_at(crd, "metadata.labels"), RF_CRD_LABEL), "true");
}

bool rf_crd_is_of_xrd(const rf_value *crd, const rf_definition *xrd) {
    return rf_crd_is_ours(crd) &&
           rf_eq(rf_get_str(rf_at(crd, "metadata.annotations"), RF_CRD_XRD_ANNOTATION),
                 xrd_name(xrd));
}
