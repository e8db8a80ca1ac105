// Turns one document into a canonical manifest, and checks its kind, name and metadata.
#include "engine/manifest/checker.h"

#include "engine/catalog/cluster_kinds.h"
#include "engine/manifest/safeguards.h"
#include "engine/spec/lineage.h"
#include "engine/state/in_cluster.h"
#include "refold/secret.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_NAME = 253, LONGEST_NAMESPACE = 63 };

// Finds an XRD's kind whatever the version. A delete must work even if the XRD no longer serves the
// version in which the resource was applied.
static const rf_kind *in_any_version(const rf_catalog *catalog, const char *api_version,
                                     const char *name) {
    RF_SCRATCH(scratch);
    const rf_kind *kind = rf_kind_of_key(catalog, rf_kind_id(&scratch, api_version, name));
    return kind && kind->definition && !rf_kind_is_gone(kind) ? kind : NULL;
}

static bool is_of_refused_xrd(const rf_manifests *set, const char *api_version) {
    RF_SCRATCH(scratch);
    return rf_get(set->refused_groups,
                  rf_strndup(&scratch, api_version, strcspn(api_version, "/"))) != NULL;
}

const rf_kind *rf_checked_kind(rf_checker *check, const rf_place *map, rf_kind_role role) {
    rf_place version_at = rf_place_of(map, "apiVersion"), kind_at = rf_place_of(map, "kind");
    const char *api_version = rf_node_text(version_at.node), *name = rf_node_text(kind_at.node);
    if (!api_version)
        rf_expected(check, &version_at, "GROUP/VERSION, such as ec2.aws.upbound.io/v1beta1");
    if (!name)
        rf_expected(check, &kind_at, "a kind's name, such as Subnet");
    if (!api_version || !name)
        return NULL;
    const rf_kind *kind = rf_kind_of_manifest(check->set->catalog, api_version, name);
    if (kind && kind->in_cluster &&
        (is_of_refused_xrd(check->set, api_version) ||
         !rf_may_use_cluster_kind(check->set, kind, map->node, role)))
        kind = NULL;
    if (!kind && check->set->reading == RF_READ_NAMES)
        kind = in_any_version(check->set->catalog, api_version, name);
    if (!kind && is_of_refused_xrd(check->set, api_version))
        check->faults++;
    else if (!kind && check->set->defers &&
             (rf_may_be_defined(api_version) ||
              rf_may_be_delegated(check->set->catalog, api_version, name)))
        check->set->deferred++;
    else if (!kind && !rf_problems_full(check->set))
        rf_refuse_kind(check, &version_at, &kind_at);
    return kind;
}

// RFC 1123, as Kubernetes applies it.
static bool is_name(const char *text, const char *separators, size_t longest) {
    size_t size = text ? strlen(text) : 0;
    for (size_t i = 0; i < size; i++) {
        if (islower((unsigned char)text[i]) || isdigit((unsigned char)text[i]))
            continue;
        bool inside = i > 0 && i + 1 < size && text[i - 1] != '.' && text[i + 1] != '.';
        if (!inside || !strchr(separators, text[i]))
            return false;
    }
    return size > 0 && size <= longest;
}

// `crossplane render` gives a composed resource only a generateName, so refold derives a stable
// name from that.
static const char *name_of(rf_arena *arena, const rf_place *metadata) {
    rf_place annotations = rf_place_of(metadata, "annotations");
    const char *name = rf_node_text(rf_place_of(metadata, "name").node);
    const char *prefix = rf_node_text(rf_place_of(metadata, "generateName").node);
    const char *template = rf_node_text(rf_place_of(&annotations, RF_TEMPLATE_NAME).node);
    if (!rf_blank(name) || !prefix || !template)
        return name;
    const rf_value *owner =
        rf_item(rf_node_value(arena, rf_place_of(metadata, "ownerReferences").node), 0);
    return rf_generated_name(arena, prefix,
                             rf_format(arena, "%s %s", rf_type_id(arena, owner), template));
}

// Checks the name and the namespace, copies them to `metadata`, and returns the resource's key.
// NULL after a problem.
static const char *checked_key(rf_checker *check, const rf_kind *kind, bool namespaced,
                               const rf_place *at, rf_value *metadata) {
    rf_arena *arena = check->set->arena;
    rf_place name_at = rf_place_of(at, "name"), namespace_at = rf_place_of(at, "namespace");
    const char *name = name_of(arena, at), *namespace = NULL;
    size_t faults_before = check->faults;
    // The names of roles and their bindings often have colons.
    if (!is_name(name, kind->in_cluster ? "-.:" : "-.", LONGEST_NAME))
        rf_expected(check, &name_at,
                    "up to 253 lower-case letters, digits, - and ., with a letter or digit at each "
                    "end");
    if (namespaced) {
        namespace = namespace_at.node ? namespace_at.node->text : "";
        namespace = namespace && !*namespace ? "default" : namespace;
        if (!is_name(namespace, "-", LONGEST_NAMESPACE))
            rf_expected(check, &namespace_at,
                        "up to 63 lower-case letters, digits and -, with no - at either end");
        rf_set_str(arena, metadata, "namespace", rf_strdup(arena, namespace));
    } else if (!rf_blank(rf_node_text(namespace_at.node)) && rf_reads_whole(check->set)) {
        rf_warn(check, &namespace_at, "has no effect, as this kind and group have no namespaces");
    }
    rf_set_str(arena, metadata, "name", rf_strdup(arena, name));
    return check->faults == faults_before ? rf_resource_key(arena, kind, namespace, name) : NULL;
}

// Tools such as kapp copy the applied manifest into an annotation, as kubectl does. For a Secret,
// that copy would put its values in the journal in clear.
static const rf_value *users_annotations(rf_arena *arena, const rf_value *annotations) {
    rf_value *kept = rf_object(arena);
    RF_EACH(entry, annotations) {
        if (!rf_starts(entry->key, "crossplane.io/external-create-") &&
            !rf_eq(entry->key, "kubectl.kubernetes.io/last-applied-configuration") &&
            !rf_is_copy_of_secret(rf_str(entry->value)))
            rf_add_unsorted(arena, kept, entry->key, entry->value);
    }
    return kept;
}

static void add_metadata(rf_checker *check, const rf_place *at, rf_value *metadata) {
    // checked_key checks the name and the namespace. The rest are Kubernetes' own metadata, which
    // refold drops, apart from the finalizers of an object that goes to a cluster.
    static const char *const others[] = {"name",
                                         "namespace",
                                         "generateName",
                                         "generation",
                                         "resourceVersion",
                                         "uid",
                                         "selfLink",
                                         "creationTimestamp",
                                         "deletionTimestamp",
                                         "managedFields",
                                         "finalizers",
                                         "deletionGracePeriodSeconds",
                                         NULL};
    rf_arena *arena = check->set->arena;
    const rf_value *typed = rf_typed_object(check, &rf_metadata_shape, at, others);
    rf_check_required(check, &rf_metadata_shape, at, NULL, NULL);
    rf_check_annotations(check, at);
    RF_EACH(member, typed) {
        const rf_value *value = rf_eq(member->key, "annotations")
                                    ? users_annotations(arena, member->value)
                                    : member->value;
        if (rf_count(value))
            rf_set(arena, metadata, member->key, value);
    }
}

static void add_body(rf_checker *check, const rf_kind *kind, const rf_place *root, rf_value *value,
                     rf_value *metadata) {
    static const char *const parts[] = {"apiVersion", "kind", "metadata", "spec", "status", NULL};
    static const rf_field nothing_else = {.type = RF_FIELD_OBJECT};
    rf_place metadata_at = rf_place_of(root, "metadata"), spec_at = rf_place_of(root, "spec");
    if (kind->in_cluster) {
        add_metadata(check, &metadata_at, metadata);
        rf_add_cluster_body(check, kind, root, value, metadata);
        return;
    }
    if (kind->local) {
        add_metadata(check, &metadata_at, metadata);
        rf_add_local_body(check, kind, root, value);
        return;
    }
    rf_typed_object(check, &nothing_else, root, parts);
    add_metadata(check, &metadata_at, metadata);
    rf_set(check->set->arena, value, "spec", rf_checked_spec(check, kind, &spec_at));
}

const rf_node *rf_list_items(const rf_node *document) {
    static const rf_node none = {.type = RF_NODE_LIST};
    if (document->type == RF_NODE_LIST)
        return document;
    const char *kind = rf_node_text(rf_node_get(document, "kind"));
    const rf_node *items = rf_ends(kind, "List") ? rf_node_get(document, "items") : NULL;
    if (items)
        return items->type == RF_NODE_LIST ? items : NULL;
    return rf_eq(kind, "List") ? &none : NULL;
}

bool rf_checked_manifest(rf_checker *check, const rf_node *document, rf_manifest *out) {
    rf_arena *arena = check->set->arena;
    size_t faults_before = check->faults;
    rf_place root = {.node = document}, metadata_at = rf_place_of(&root, "metadata");
    *out = (rf_manifest){.file = check->file, .line = document->line};
    if (document->type != RF_NODE_MAP)
        return rf_problem(check, &root, "expected a manifest, with apiVersion, kind and metadata");
    if (rf_node_get(document, "refoldPlan") && !rf_node_get(document, "kind"))
        return rf_problem(check, &root,
                          "this is a saved plan; give it to `refold apply --plan`, and keep it "
                          "out of the manifests' folders");
    out->kind = rf_checked_kind(check, &root, RF_KIND_OF_DOCUMENT);
    if (!out->kind)
        return false;
    if (rf_eq(out->kind->id, RF_REVISION_ID))
        return rf_problem(check, &root,
                          "refold makes and deletes CompositionRevisions itself; leave this out, "
                          "and apply or delete its Composition");
    const char *api_version = rf_node_get(document, "apiVersion")->text;
    bool namespaced = out->kind->scope == RF_SCOPE_UNKNOWN
                          ? !rf_blank(rf_node_text(rf_place_of(&metadata_at, "namespace").node))
                          : rf_is_namespaced(out->kind, api_version);
    rf_value *value = rf_object(arena), *metadata = rf_object(arena);
    out->key = checked_key(check, out->kind, namespaced, &metadata_at, metadata);
    rf_set_str(arena, value, "apiVersion", rf_strdup(arena, api_version));
    rf_set_str(arena, value, "kind",
               out->kind->in_cluster ? rf_strdup(arena, rf_node_get(document, "kind")->text)
                                     : out->kind->name);
    rf_set(arena, value, "metadata", metadata);
    if (check->set->reading != RF_READ_NAMES ||
        (check->set->defers && rf_eq(out->kind->id, RF_XRD_ID)))
        add_body(check, out->kind, &root, value, metadata);
    else
        value = rf_edit(arena, rf_with_safeguards(arena, value, document));
    if (!out->kind->in_cluster && rf_is_in_cluster(value))
        rf_problem(check, &metadata_at,
                   "refold manages this kind itself; remove the annotation " RF_IN_CLUSTER);
    if (check->faults != faults_before || rf_problems_full(check->set))
        return false;
    RF_SCRATCH(scratch); // so that the set's arena keeps only the final text
    const char *json = rf_json(&scratch, value);
    if (strlen(json) > RF_LARGEST_MANIFEST)
        return rf_problem(check, &root, "larger than %d KiB as JSON; move bulky content elsewhere",
                          RF_LARGEST_MANIFEST >> 10);
    out->value = value;
    out->json = rf_strdup(arena, json);
    return true;
}
