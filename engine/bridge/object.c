// Turns an object of the cluster into a manifest and its provenance.
#include "engine/bridge/object.h"

#include "engine/admission/bridged.h"
#include "engine/render/render.h"
#include "engine/spec/lineage.h"
#include "engine/state/copies.h"
#include "refold/cluster_object.h"
#include "refold/secret.h"

#include <inttypes.h>
#include <string.h>

enum { HASH_DIGITS = 16, MOST_DIGITS = 15 };

bool rf_is_copied_secret(const rf_value *secret) {
    RF_SCRATCH(scratch);
    const rf_value *metadata = rf_get(secret, "metadata");
    const char *written_at = rf_get_str(rf_get(metadata, "annotations"), RF_WRITTEN_AT);
    const char *place =
        rf_format(&scratch, "%s/%s", rf_bytes_of(rf_get_str(metadata, "namespace")).data,
                  rf_bytes_of(rf_get_str(metadata, "name")).data);
    return written_at && !rf_eq(written_at, place);
}

bool rf_is_written_by_refold(const rf_value *object) {
    const rf_value *annotations = rf_at(object, "metadata.annotations");
    return (rf_get(annotations, RF_WRITTEN_BY) && !rf_is_copied_secret(object)) ||
           rf_get(annotations, RF_LOG_ANNOTATION);
}

// These change with each sync, or are the bridge's own business.
static bool is_bookkeeping(const char *annotation) {
    static const char *const prefixes[] = {"kubectl.kubernetes.io/", "argocd.argoproj.io/",
                                           "reconcile.fluxcd.io/", "kapp.k14s.io/",
                                           "crossplane.io/external-create-"};
    for (size_t i = 0; i < RF_COUNT(prefixes); i++)
        if (rf_starts(annotation, prefixes[i]))
            return true;
    return rf_eq(annotation, RF_APPROVE);
}

// Other controllers own objects too, and those are ordinary manifests.
static bool is_composed(const rf_value *object) {
    return rf_composite_setting(object, "claimRef") ||
           (rf_controlling_owner(object) &&
            (rf_at(object, "metadata.labels[crossplane.io/composite]") ||
             rf_at(object, "metadata.annotations[" RF_TEMPLATE_NAME "]")));
}

static const rf_value *metadata_of(const rf_bridged_object *o, bool is_secret) {
    rf_value *metadata = rf_object(o->arena), *annotations = rf_object(o->arena);
    rf_set(o->arena, metadata, "name", rf_get(o->metadata, "name"));
    rf_set(o->arena, metadata, "namespace", rf_get(o->metadata, "namespace"));
    if (is_secret) // only its data counts, and an annotation may hold a copy of that
        return metadata;
    RF_EACH(each, rf_get(o->metadata, "annotations"))
        if (each->key && !is_bookkeeping(each->key))
            rf_add_unsorted(o->arena, annotations, each->key, each->value);
    rf_set(o->arena, metadata, "annotations", rf_count(annotations) ? annotations : NULL);
    rf_set(o->arena, metadata, "labels", rf_get(o->metadata, "labels"));
    // Any controller counts for a selector with matchControllerRef.
    rf_value *owners = rf_list(o->arena);
    rf_push(o->arena, owners, rf_controlling_owner(o->object));
    rf_set(o->arena, metadata, "ownerReferences", rf_count(owners) ? owners : NULL);
    return metadata;
}

static const rf_value *manifest_of(const rf_bridged_object *o, bool is_secret) {
    rf_value *manifest = rf_edit(o->arena, o->object);
    rf_set(o->arena, manifest, "status", NULL);
    if (is_secret)
        rf_set(o->arena, manifest, "immutable", NULL);
    rf_set(o->arena, manifest, "metadata", metadata_of(o, is_secret));
    return manifest;
}

static int64_t count_in(const char *text) {
    return text && strlen(text) <= MOST_DIGITS ? rf_version_number(text) : 0;
}

// A Secret has no generation.
static int64_t generation_of(const rf_bridged_object *o) {
    int64_t generation = count_in(rf_json(o->arena, rf_get(o->metadata, "generation")));
    return generation ? generation : 1;
}

// "3" is the first approval of generation 3, and "3.2" the second.
static int64_t approvals_of(const rf_bridged_object *o) {
    const char *given = rf_get_str(rf_get(o->metadata, "annotations"), RF_APPROVE);
    const char *first = rf_format(o->arena, "%" PRId64, generation_of(o));
    if (!given || !rf_starts(given, first))
        return 0;
    const char *rest = given + strlen(first);
    return !*rest ? 1 : *rest == '.' ? count_in(rest + 1) : 0;
}

const char *rf_next_approval(const rf_bridged_object *o, const rf_cluster_copy *copy) {
    int64_t generation = copy->from.generation + copy->from.terminating;
    const char *again =
        copy->from.approvals ? rf_format(o->arena, ".%" PRId64, copy->from.approvals + 1) : "";
    return rf_format(o->arena, "the annotation " RF_APPROVE ": \"%" PRId64 "%s\"", generation,
                     again);
}

static const char *hash_of(rf_arena *arena, const rf_value *value) {
    return rf_strndup(arena, rf_sha256_hex(arena, rf_bytes_of(rf_json(arena, value))), HASH_DIGITS);
}

static rf_provenance provenance_of(const rf_bridged_object *o, const char *api_version) {
    int group = (int)strcspn(api_version, "/");
    rf_provenance from = {.cluster =
                              rf_format(o->arena, "%s/%.*s", o->facts->cluster, group, api_version),
                          .uid = rf_get_str(o->metadata, "uid"),
                          .version = rf_version_number(rf_get_str(o->metadata, "resourceVersion")),
                          .approvals = approvals_of(o),
                          .metadata = hash_of(o->arena, rf_get(o->manifest, "metadata")),
                          .terminating = rf_get_str(o->metadata, "deletionTimestamp") != NULL};
    from.generation = generation_of(o) - from.terminating;
    const char *created = rf_get_str(o->metadata, "creationTimestamp");
    if (!created || !rf_time_parse(created, &from.created) || from.created < 0)
        from.created = 0;
    // The generation tells of an edit. The hash is for a generation that comes twice, as it does
    // after a restore.
    bool in_clear = o->kind && !o->kind->takes_secrets && !o->kind->definition;
    from.spec = in_clear ? hash_of(o->arena, rf_stated_body(o->arena, o->kind, o->manifest)) : "";
    return from;
}

static const char *key_of(const rf_bridged_object *o, const char *api_version, const char *name) {
    rf_kind unknown = {0};
    unknown.id = unknown.namespaced_id = rf_kind_id(o->arena, api_version, name);
    return rf_resource_key(o->arena, o->kind ? o->kind : &unknown,
                           rf_get_str(o->metadata, "namespace"),
                           rf_bytes_of(rf_get_str(o->metadata, "name")).data);
}

rf_bridged_object rf_bridged_object_of(rf_arena *arena, const rf_bridge_facts *facts,
                                       const rf_value *object) {
    const char *api_version = rf_bytes_of(rf_get_str(object, "apiVersion")).data;
    const char *kind = rf_bytes_of(rf_get_str(object, "kind")).data;
    rf_bridged_object o = {arena, facts, object, rf_get(object, "metadata"),
                           .kind = rf_kind_of_manifest(facts->catalog, api_version, kind)};
    o.kind = o.kind && o.kind->in_cluster ? NULL : o.kind; // so is any kind whose XRD is missing
    o.key = key_of(&o, api_version, kind);
    o.composed = is_composed(object) || rf_parent_key(arena, facts->catalog, object);
    o.manifest = manifest_of(&o, o.kind && rf_eq(o.kind->id, RF_SECRET_ID));
    o.from = provenance_of(&o, api_version);
    o.resource = rf_resource_find(facts->state, o.key);
    o.copy = rf_copy_in(o.resource, o.from.cluster);
    o.known = rf_is_copy_of(o.copy, &o.from);
    o.drives = o.known && o.copy->drives;
    o.fresh = facts->reads && facts->reads->serial == rf_bridged_serial(o.resource);
    return o;
}

bool rf_has_news(const rf_bridged_object *o) {
    if (!o->known || rf_is_behind(o->copy, &o->from))
        return true;
    const rf_provenance *heard = &o->copy->from;
    return heard->generation != o->from.generation || !rf_eq(heard->metadata, o->from.metadata) ||
           (*heard->spec && *o->from.spec && !rf_eq(heard->spec, o->from.spec));
}
