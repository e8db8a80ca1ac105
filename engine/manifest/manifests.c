// Collects the manifests of many inputs, and finds duplicates among them.
#include "engine/manifest/checker.h"

#include "engine/manifest/packages.h"
#include "refold/map.h"

#include <string.h>

static void keep(rf_manifests *set, const rf_manifest *manifest) {
    if (set->count == set->capacity) {
        set->capacity = set->capacity ? set->capacity * 2 : 8;
        rf_manifest *larger = RF_NEW(set->arena, rf_manifest, set->capacity);
        if (set->count)
            memcpy(larger, set->manifests, set->count * sizeof *larger);
        set->manifests = larger;
    }
    set->manifests[set->count++] = *manifest;
}

// `crossplane render` prints the composite first, with its status and nothing that a user wrote.
static bool is_rendered_composite(const rf_node *document) {
    RF_CHILDREN(member, rf_node_get(document, "spec")) {
        if (!rf_eq(member->key, "resourceRefs") && !rf_eq(member->key, "crossplane"))
            return false;
    }
    return rf_node_get(rf_node_get(document, "status"), "conditions") &&
           !rf_node_get(rf_node_get(document, "metadata"), "uid") &&
           rf_may_be_defined(rf_node_text(rf_node_get(document, "apiVersion")));
}

// Skips a document that only a Kubernetes cluster or its tools need, such as a Namespace or a
// Crossplane package, and reports a warning or an error for some of them. Returns whether the
// document was skipped.
static bool skip_if_for_cluster(rf_checker *check, const rf_node *document) {
    rf_place root = {.node = document}, kind = rf_place_of(&root, "kind");
    const char *api_version = rf_node_text(rf_node_get(document, "apiVersion"));
    if (rf_skip_cluster_setup(check, document))
        return true;
    if (rf_starts(api_version, "kustomize.config.k8s.io/") ||
        (!kind.node && rf_ends(check->file, "kustomization.yaml"))) {
        rf_problem(check, &root,
                   "this is for kustomize; run `kustomize build DIR | refold apply -f -`");
        return true;
    }
    if (kind.node && is_rendered_composite(document)) {
        rf_warn(check, &kind, "skipped, as the composite that `crossplane render` prints first");
        return true;
    }
    return rf_starts(api_version, "render.crossplane.io/");
}

static void note_refusal(rf_manifests *set, const rf_manifest *manifest, const rf_node *document) {
    const char *group = rf_node_text(rf_node_get(rf_node_get(document, "spec"), "group"));
    if (!group || !manifest->kind || !rf_eq(manifest->kind->id, RF_XRD_ID))
        return;
    set->refused_groups = set->refused_groups ? set->refused_groups : rf_object(set->arena);
    rf_set(set->arena, set->refused_groups, rf_strdup(set->arena, group), rf_null());
}

static bool take_document(void *context, const rf_node *document) {
    rf_checker *check = context;
    const rf_node *items = rf_list_items(document);
    rf_manifest manifest;
    if (!items && !skip_if_for_cluster(check, document)) {
        if (rf_checked_manifest(check, document, &manifest))
            keep(check->set, &manifest);
        else
            note_refusal(check->set, &manifest, document);
    }
    RF_CHILDREN(item, items) {
        if (!rf_node_is_null(item) && !take_document(check, item))
            break;
    }
    return !rf_problems_full(check->set);
}

bool rf_manifests_read(rf_manifests *set, const char *file, rf_bytes text) {
    rf_checker check = {.set = set, .file = rf_strdup(set->arena, file)};
    rf_syntax_error why;
    if (rf_problems_full(set))
        return false;
    if (!rf_read_documents(text, take_document, &check, &why))
        rf_problem_on_line(&check, why.line, why.error.text);
    return check.faults == 0;
}

rf_stray_fields rf_stray_fields_of(rf_arena *arena, const rf_catalog *catalog,
                                   const rf_value *manifest) {
    rf_manifests set = {arena, catalog, .reading = RF_READ_FIELDS};
    rf_manifests_read(&set, "", rf_bytes_of(rf_json(arena, manifest)));
    return (rf_stray_fields){rf_without_lines(arena, set.problems),
                             rf_without_lines(arena, set.warnings)};
}

static void refuse_duplicate(rf_manifests *set, const rf_manifest *first,
                             const rf_manifest *second) {
    RF_SCRATCH(scratch);
    rf_checker check = {.set = set, .file = second->file};
    rf_problem_on_line(
        &check, second->line,
        rf_format(&scratch, "metadata.name: %s is defined differently at %s:%d; keep one",
                  rf_resource_label(&scratch, set->catalog, first->key), first->file, first->line));
}

bool rf_manifests_finish(rf_manifests *set) {
    rf_map seen = {0};
    size_t kept = 0;
    for (size_t i = 0; i < set->count; i++) {
        const rf_manifest *next = &set->manifests[i];
        rf_manifest *first = rf_map_get(&seen, next->key);
        if (!first) {
            set->manifests[kept] = *next;
            rf_map_put(&seen, next->key, &set->manifests[kept++]);
        } else if (rf_reads_whole(set) && !rf_eq(first->json, next->json)) {
            refuse_duplicate(set, first, next);
            // A delete may name a resource twice. Merge the copies, to keep the safeguards of both.
        } else if (!rf_eq(first->json, next->json)) {
            first->value = rf_merge(set->arena, first->value, next->value);
            first->json = rf_json(set->arena, first->value);
        }
    }
    set->count = kept;
    rf_map_free(&seen);
    return !rf_count(set->problems);
}
