// Fences the bridges' requests, and decides which cluster's object drives a resource.
#include "engine/admission/bridged.h"

#include "engine/admission/stages.h"
#include "engine/resolve/family.h"
#include "engine/state/copies.h"
#include "refold/secret.h"

#include <string.h>

bool rf_needs_confirming(const rf_cluster_copy *copy, const rf_provenance *object) {
    return object->terminating ||
           (copy && (!rf_is_copy_of(copy, object) || rf_is_behind(copy, object)));
}

bool rf_is_stale_bridged(const rf_admission_gate *gate, const rf_part *part) {
    const rf_bridge_request *bridge = part->request.bridge;
    const rf_provenance *from = &bridge->from;
    const rf_resource *resource = rf_resource_find(gate->state, part->key);
    if (bridge->serial != rf_bridged_serial(resource))
        return true;
    // The last edit of an object that is being deleted must not make the resource again.
    if (from->asks == RF_ASKS_APPLY && from->terminating && !rf_exists(resource))
        return true;
    return !bridge->confirmed && rf_needs_confirming(rf_copy_in(resource, from->cluster), from);
}

// This also refuses what the fold would void, since a void event leaves no trace for the bridge.
void rf_guard_bridged(const rf_admission_gate *gate, rf_batch *batch, rf_part *part) {
    const rf_provenance *from = &part->request.bridge->from;
    const rf_resource *resource = rf_resource_find(gate->state, part->key);
    const rf_cluster_copy *copy = rf_copy_in(resource, from->cluster);
    if (from->asks == RF_ASKS_APPLY)
        return;
    if (!rf_exists(resource) || !rf_is_copy_of(copy, from) || !copy->drives ||
        rf_is_behind(copy, from))
        rf_refuse(batch, part, RF_REFUSAL_SUPERSEDED, "the log has no resource from this object");
    else if (from->asks == RF_ASKS_DELETE && !from->terminating)
        rf_refuse(batch, part, RF_REFUSAL_MALFORMED, "the object isn't being deleted");
    else if (from->asks == RF_ASKS_APPROVAL && resource->deleting && !resource->side_effect)
        rf_refuse(batch, part, RF_REFUSAL_OUTDATED, "its deletion needs no approval");
}

const rf_value *rf_stated_body(rf_arena *arena, const rf_kind *kind, const rf_value *manifest) {
    static const struct {
        const char *field, *json;
    } defaults[] = {
        {"deletionPolicy", "\"Delete\""},
        {"managementPolicies", "[\"*\"]"},
        {"providerConfigRef", "{\"name\":\"default\"}"},
        {"providerConfigRef", "{\"kind\":\"ClusterProviderConfig\",\"name\":\"default\"}"},
    };
    rf_value *body = rf_edit(arena, manifest);
    rf_set(arena, body, "apiVersion", NULL);
    rf_set(arena, body, "kind", NULL);
    rf_set(arena, body, "metadata", NULL);
    if (kind->local)
        return body;
    rf_value *spec = rf_edit(arena, rf_get(body, "spec"));
    for (size_t i = 0; i < RF_COUNT(defaults); i++)
        if (rf_eq(rf_json(arena, rf_get(spec, defaults[i].field)), defaults[i].json))
            rf_set(arena, spec, defaults[i].field, NULL);
    rf_set(arena, body, "spec", spec);
    return body;
}

static bool is_of_a_tool(const char *label) {
    static const char *const marks[] = {"app.kubernetes.io/instance",
                                        "app.kubernetes.io/managed-by",
                                        "argoproj.io/",
                                        "fluxcd.io/",
                                        "velero.io/",
                                        "helm.sh/",
                                        "k14s.io/",
                                        "applyset.kubernetes.io/"};
    for (size_t i = 0; i < RF_COUNT(marks); i++)
        if (strstr(label, marks[i]))
            return true;
    return false;
}

static const char *meaning_of(rf_arena *arena, const rf_kind *kind, const char *json) {
    const rf_value *manifest = rf_json_read(arena, rf_sealed_meaning(arena, json));
    if (rf_eq(kind->id, RF_SECRET_ID))
        return rf_json(arena, rf_get(manifest, "data"));
    rf_value *labels = rf_object(arena), *annotations = rf_object(arena);
    RF_EACH(label, rf_at(manifest, "metadata.labels"))
        if (!is_of_a_tool(label->key))
            rf_add_unsorted(arena, labels, label->key, label->value);
    RF_EACH(note, rf_at(manifest, "metadata.annotations"))
        if (rf_starts(note->key, "refold.io/") || rf_starts(note->key, "crossplane.io/"))
            rf_add_unsorted(arena, annotations, note->key, note->value);
    return rf_format(arena, "%s%s%s", rf_json(arena, labels), rf_json(arena, annotations),
                     rf_json(arena, rf_stated_body(arena, kind, manifest)));
}

bool rf_asks_the_same(const rf_kind *kind, const rf_resource *resource, const char *manifest) {
    RF_SCRATCH(scratch);
    return rf_exists(resource) && rf_eq(meaning_of(&scratch, kind, rf_newest_manifest(resource)),
                                        meaning_of(&scratch, kind, manifest));
}

// Velero makes each object anew, so only its label tells that the object comes from a backup.
static bool is_from_velero(const char *manifest) {
    RF_SCRATCH(scratch);
    return rf_at(rf_json_read(&scratch, manifest), "metadata.labels[velero.io/restore-name]");
}

static const rf_cluster_copy *leading_copy(const rf_resource *resource) {
    const rf_cluster_copy *copy = resource->bridged ? resource->bridged->copies : NULL;
    while (copy && !copy->leads)
        copy = copy->next;
    return copy;
}

// The identity of the cluster that the resource follows, or NULL if that is the object's, or none.
static const char *other_cluster(rf_arena *arena, const rf_resource *resource,
                                 const rf_provenance *object) {
    const rf_cluster_copy *leader = leading_copy(resource);
    size_t size = leader ? strcspn(leader->from.cluster, "/") : 0;
    return leader && strncmp(leader->from.cluster, object->cluster, size + 1) != 0
               ? rf_strndup(arena, leader->from.cluster, size)
               : NULL;
}

#define OTHER_CLUSTER "the log follows an object in another cluster or API group"
#define OLDER_COPY "the log has followed a newer copy of this object, as after a restore"

// Why the apply may be older than what the log has, or NULL.
static const char *doubt_about(const rf_resource *resource, const rf_part *part) {
    const rf_provenance *from = &part->request.bridge->from;
    const rf_cluster_copy *copy = rf_copy_in(resource, from->cluster);
    bool known = rf_is_copy_of(copy, from), was_refused = known && copy->superseded;
    if (leading_copy(resource) && leading_copy(resource) != copy)
        return rf_exists(resource) || (known && (was_refused || copy->displaced)) ? OTHER_CLUSTER
                                                                                  : NULL;
    if (rf_is_behind(copy, from) ||
        (!(known && copy->drives) && is_from_velero(part->request.manifest)))
        return OLDER_COPY;
    if (copy && copy->leads)
        return was_refused ? OLDER_COPY : NULL;
    // A creationTimestamp has whole seconds.
    bool predates = rf_exists(resource) && from->created + RF_SECOND <= resource->requested_time;
    return predates || was_refused ? "another client has applied it since this object was made"
                                   : NULL;
}

// Why an object in doubt may not take over, as words to follow the doubt. NULL if it may.
static const char *obstacle_to(const rf_kind *kind, const rf_resource *resource,
                               const rf_provenance *object, const char *manifest) {
    const rf_cluster_copy *copy = rf_copy_in(resource, object->cluster);
    if (!rf_exists(resource) || rf_is_leaving(resource))
        return ", and the resource was deleted";
    // An object that was left behind in a move must not win the resource back just because both
    // clusters get the same edit: emptying the old cluster would then delete it.
    if (rf_is_copy_of(copy, object) && copy->displaced && !rf_eq(kind->id, RF_SECRET_ID))
        return "";
    return rf_asks_the_same(kind, resource, manifest) ? NULL : ", and the manifests differ";
}

bool rf_may_move_from(const char *cluster, const rf_kind *kind, const rf_resource *resource,
                      const rf_provenance *object, const char *manifest) {
    RF_SCRATCH(scratch);
    return cluster && resource && rf_eq(other_cluster(&scratch, resource, object), cluster) &&
           !obstacle_to(kind, resource, object, manifest);
}

void rf_guard_takeover(const rf_admission_gate *gate, rf_batch *batch, rf_part *part) {
    RF_SCRATCH(scratch);
    const rf_bridge_request *bridge = part->request.bridge;
    const rf_resource *resource = rf_resource_find(gate->state, part->key);
    const char *doubt =
        bridge && !bridge->insists && rf_was_applied(resource) ? doubt_about(resource, part) : NULL;
    if (!doubt)
        return;
    const rf_kind *kind = rf_kind_of_key(gate->catalog, part->key);
    const char *obstacle = obstacle_to(kind, resource, &bridge->from, part->request.manifest);
    // The same manifests don't tell a move from the wrong kubeconfig. A Secret needs no such proof:
    // only a cluster that drives a resource forwards the Secrets that it names.
    const char *other = other_cluster(&scratch, resource, &bridge->from);
    if (obstacle)
        rf_refuse(batch, part, RF_REFUSAL_SUPERSEDED, rf_format(&scratch, "%s%s", doubt, obstacle));
    else if (other && !rf_eq(kind->id, RF_SECRET_ID))
        rf_refuse(batch, part, RF_REFUSAL_SUPERSEDED,
                  rf_format(&scratch,
                            "the log follows an object in another cluster; check the bridge's "
                            "kubeconfig, or to move here, give the bridge --take-over-from %s",
                            other));
}
