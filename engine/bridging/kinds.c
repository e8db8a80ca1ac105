// Follows the CRDs' metadata, reads those that may be of refold's kinds, and watches their objects.
#include "engine/bridging/kinds.h"

#include "engine/bridge/status.h"
#include "engine/bridging/deployments.h"
#include "engine/bridging/identity.h"
#include "engine/bridging/objects.h"
#include "engine/crds/crds.h"

#include <stdlib.h>
#include <string.h>

#define TOPIC "can't watch the cluster's CRDs"
#define RECHECK_DELAY RF_SECOND

enum { FORBIDDEN = 403, NOT_FOUND = 404 };

typedef struct rf_watched_kinds {
    rf_kube_reflector *reflector;
    rf_map by_name, by_id;
    uint64_t list;
    bool known;
    int64_t recheck_at;
} kinds;

#define EACH_KIND(kind, bridge)                                                                    \
    size_t kind##_cursor = 0;                                                                      \
    for (rf_watched_kind * (kind);                                                                 \
         ((kind) = rf_map_next(&(bridge)->kinds->by_name, &kind##_cursor));)

rf_watched_kind *rf_watched_kind_named(const rf_bridge *bridge, const char *crd_name) {
    rf_watched_kind *kind = rf_map_get(&bridge->kinds->by_name, crd_name);
    return kind && kind->crd ? kind : NULL;
}

rf_watched_kind *rf_watched_kind_of_key(const rf_bridge *bridge, const char *key) {
    RF_SCRATCH(scratch);
    return rf_map_get(&bridge->kinds->by_id, rf_strndup(&scratch, key, strcspn(key, "/")));
}

static bool may_be_of_xrd(const rf_watched_kind *kind) {
    RF_SCRATCH(scratch);
    return rf_may_be_defined(rf_format(&scratch, "%s/v1", strchr(kind->name, '.') + 1));
}

// An XRD's status says whether its CRDs are served.
static void wake_xrds(const rf_watched_kind *changed) {
    const rf_watched_kind *xrds = rf_watched_kind_of_key(changed->work.bridge, RF_XRD_ID);
    if (xrds && may_be_of_xrd(changed))
        rf_objects_wake_all(xrds);
}

static const char *watch_topic(rf_arena *arena, const rf_watched_kind *kind) {
    return rf_format(arena, "can't watch %s", kind->name);
}

static void on_object(void *owner, const rf_kube_change *change) {
    rf_objects_note(owner, change);
}

static void on_objects_listing(void *owner) {
    rf_watched_kind *kind = owner;
    kind->synced = false;
    kind->list++;
}

static void on_objects_synced(void *owner) {
    RF_SCRATCH(scratch);
    rf_watched_kind *kind = owner;
    kind->synced = true;
    rf_keep_text(&kind->refusal, NULL);
    rf_bridge_recovered(kind->work.bridge, watch_topic(&scratch, kind));
    rf_cluster_identity_doubt(kind->work.bridge);
    rf_objects_drop_unlisted(kind);
    rf_objects_wake_all(kind);
    wake_xrds(kind);
}

// The watch on CRDs reports an outage once for all kinds, and shows when a kind has gone.
static void on_objects_failure(void *owner, const rf_kube_status *status) {
    RF_SCRATCH(scratch);
    rf_watched_kind *kind = owner;
    rf_bridge *bridge = kind->work.bridge;
    kind->synced = false;
    bool is_own_fault =
        status->code == FORBIDDEN || (status->code && status->code != NOT_FOUND &&
                                      bridge->kinds->known && status->fault == RF_FAULT_UNKNOWN);
    if (!is_own_fault || rf_eq(kind->refusal, status->message))
        return;
    rf_keep_text(&kind->refusal, status->message);
    rf_bridge_trouble(bridge, watch_topic(&scratch, kind), status->message);
    wake_xrds(kind);
}

static void stop_watch(rf_watched_kind *kind) {
    if (!kind->reflector)
        return;
    rf_kube_reflector_stop(kind->reflector);
    kind->reflector = NULL;
    rf_map *by_id = &kind->work.bridge->kinds->by_id;
    rf_watched_kind *first = rf_map_remove(by_id, kind->id), **link = &first;
    while (*link != kind)
        link = &(*link)->same_id;
    *link = kind->same_id;
    if (first)
        rf_map_put(by_id, first->id, first);
    rf_keep_text(&kind->refusal, NULL);
    on_objects_listing(kind);
    rf_objects_drop_unlisted(kind);
}

typedef struct {
    const char *version, *api_version, *id; // all NULL if there is nothing to watch
} watch_choice;

static void start_watch(rf_watched_kind *kind, const rf_value *crd, watch_choice choice) {
    RF_SCRATCH(scratch);
    rf_bridge *bridge = kind->work.bridge;
    rf_kube_ref ref = {choice.api_version, .plural = rf_str(rf_at(crd, "spec.names.plural"))};
    rf_error err;
    rf_kube_watch watch = {rf_kube_collection_path(&scratch, &ref, &err),
                           .owner = kind,
                           .changed = on_object,
                           .listing = on_objects_listing,
                           .synced = on_objects_synced,
                           .failed = on_objects_failure};
    if (!watch.path) {
        rf_bridge_trouble(bridge, watch_topic(&scratch, kind), err.text);
        return;
    }
    rf_keep_text(&kind->api_version, ref.api_version);
    rf_keep_text(&kind->plural, ref.plural);
    rf_keep_text(&kind->kind, rf_str(rf_at(crd, "spec.names.kind")));
    rf_keep_text(&kind->id, choice.id);
    kind->same_id = rf_map_remove(&bridge->kinds->by_id, kind->id);
    rf_map_put(&bridge->kinds->by_id, kind->id, kind);
    kind->reflector = rf_kube_reflect(bridge->client, &watch);
}

static bool is_established(const rf_value *crd) {
    RF_EACH(condition, rf_at(crd, "status.conditions"))
        if (rf_eq(rf_get_str(condition->value, "type"), "Established"))
            return rf_eq(rf_get_str(condition->value, "status"), "True");
    return false;
}

// The objects of a CRD that refold made for an XRD are watched even while the log lacks that XRD:
// they need a status that says so, and their finalizers must be able to go.
static const char *key_start(rf_arena *arena, const rf_catalog *catalog, const rf_value *crd,
                             const char *api_version) {
    const char *name = rf_str(rf_at(crd, "spec.names.kind"));
    const rf_kind *kind = name ? rf_kind_of_manifest(catalog, api_version, name) : NULL;
    if (kind && !kind->in_cluster)
        return rf_eq(rf_str(rf_at(crd, "spec.scope")), "Namespaced") ? kind->namespaced_id
                                                                     : kind->id;
    return name && rf_annotation_of(crd, RF_CRD_XRD_ANNOTATION)
               ? rf_kind_id(arena, api_version, name)
               : NULL;
}

// Prefers the stored version, which the API server gives without conversion.
static watch_choice choose_version(rf_arena *arena, const rf_catalog *catalog,
                                   const rf_value *crd) {
    watch_choice choice = {0};
    const char *group = rf_str(rf_at(crd, "spec.group"));
    RF_EACH(each, group && is_established(crd) ? rf_at(crd, "spec.versions") : NULL) {
        const char *version = rf_get_str(each->value, "name");
        if (!version || !rf_true(rf_get(each->value, "served")) ||
            (choice.id && !rf_true(rf_get(each->value, "storage"))))
            continue;
        const char *api_version = rf_format(arena, "%s/%s", group, version);
        const char *id = key_start(arena, catalog, crd, api_version);
        if (id)
            choice = (watch_choice){version, api_version, id};
    }
    return choice;
}

static const rf_value *without_zeros(rf_arena *arena, const rf_value *value) {
    rf_value *kept = rf_is(value, RF_LIST) ? rf_list(arena) : rf_object(arena);
    RF_EACH(entry, value) {
        const rf_value *inner = without_zeros(arena, entry->value);
        if (entry->key)
            rf_set(arena, kept, entry->key, inner);
        else
            rf_push(arena, kept, inner);
    }
    value = rf_count(value) ? kept : value;
    return rf_is_zero(value) ? NULL : value;
}

uint64_t rf_crd_shape(const rf_value *crd) {
    RF_SCRATCH(scratch);
    static const char *const parts[] = {"spec.versions", "spec.names.shortNames",
                                        "spec.names.categories"};
    rf_value *shape = rf_object(&scratch);
    for (size_t i = 0; i < RF_COUNT(parts); i++)
        rf_set(&scratch, shape, parts[i], without_zeros(&scratch, rf_at(crd, parts[i])));
    return rf_hash(rf_json(&scratch, shape));
}

static void examine(rf_watched_kind *kind, const rf_value *crd) {
    RF_SCRATCH(scratch);
    watch_choice choice = choose_version(&scratch, kind->work.bridge->catalog, crd);
    if (!choice.id || !rf_eq(choice.api_version, kind->api_version) || !rf_eq(choice.id, kind->id))
        stop_watch(kind);
    if (choice.id && !kind->reflector)
        start_watch(kind, crd, choice);
    const rf_value *schema =
        choice.id && !rf_crd_is_ours(crd) ? rf_status_schema(&scratch, crd, choice.version) : NULL;
    rf_keep_text(&kind->schema, schema ? rf_json(&scratch, schema) : NULL);
    kind->shape = may_be_of_xrd(kind) ? rf_crd_shape(crd) : 0;
    kind->examined = !kind->work.again;
    rf_objects_wake_all(kind);
    wake_xrds(kind);
}

static void on_whole_crd(rf_work *work, const rf_kube_reply *reply) {
    RF_SCRATCH(scratch);
    rf_watched_kind *kind = (rf_watched_kind *)work;
    const char *topic = rf_format(&scratch, "can't read the CRD %s", kind->name);
    if (!kind->crd)
        return;
    if (!reply->value) {
        rf_work_failed(work, topic, reply->status.fault ? reply->status.message : "it isn't JSON");
        return;
    }
    work->failures = 0;
    rf_bridge_recovered(work->bridge, topic);
    examine(kind, reply->value);
}

// A cluster may have a thousand CRDs of a megabyte each, so only likely ones are read.
static bool may_be_known(const rf_watched_kind *kind) {
    RF_SCRATCH(scratch);
    const char *plural = rf_strndup(&scratch, kind->name, strcspn(kind->name, "."));
    return kind->reflector || *rf_kinds_named(&scratch, kind->work.bridge->catalog, plural) ||
           rf_annotation_of(rf_json_read(&scratch, kind->crd), RF_CRD_XRD_ANNOTATION);
}

static void read_crd(rf_work *work) {
    RF_SCRATCH(scratch);
    rf_watched_kind *kind = (rf_watched_kind *)work;
    if (!kind->crd || !may_be_known(kind)) {
        kind->examined = true;
        return;
    }
    const char *path =
        rf_format(&scratch, RF_CRDS_PATH "/%s", rf_url_encode(&scratch, kind->name, ""));
    rf_work_call(work, (rf_kube_call){"GET", .path = path}, on_whole_crd);
}

static void forget_crd(rf_watched_kind *kind) {
    stop_watch(kind);
    rf_keep_text(&kind->crd, NULL);
    wake_xrds(kind);
}

static void keep_crd(rf_watched_kind *kind, const rf_value *crd) {
    RF_SCRATCH(scratch);
    const rf_value *old = rf_json_read(&scratch, kind->crd);
    const char *json = rf_json(&scratch, rf_without_bulk(&scratch, crd));
    if (rf_eq(json, kind->crd))
        return;
    if (!rf_eq(rf_metadata_text(old, "uid"), rf_metadata_text(crd, "uid")))
        stop_watch(kind);
    rf_keep_text(&kind->crd, json);
    kind->terminating = *rf_metadata_text(crd, "deletionTimestamp");
    kind->crossplane = rf_deployments_verdict(kind->work.bridge, crd);
    kind->examined = false;
    rf_work_wake(&kind->work);
}

static void on_crd(void *owner, const rf_kube_change *change) {
    rf_bridge *bridge = owner;
    const char *name = rf_metadata_text(change->object, "name");
    if (!strchr(name, '.'))
        return;
    rf_watched_kind *kind = rf_map_get(&bridge->kinds->by_name, name);
    if (!kind) {
        kind = rf_heap_alloc(sizeof *kind);
        *kind = (rf_watched_kind){{bridge, .run = read_crd}, .name = rf_heap_strdup(name)};
        rf_map_put(&bridge->kinds->by_name, kind->name, kind);
    }
    kind->crd_list = bridge->kinds->list;
    if (change->gone)
        forget_crd(kind);
    else
        keep_crd(kind, change->object);
}

static void on_crds_listing(void *owner) {
    kinds *all = ((rf_bridge *)owner)->kinds;
    all->known = false;
    all->list++;
}

static void on_crds_synced(void *owner) {
    rf_bridge *bridge = owner;
    bridge->kinds->known = true;
    rf_cluster_identity_doubt(bridge);
    if (rf_bridge_recovered(bridge, TOPIC))
        bridge->options.inform("", "the cluster answers again");
    EACH_KIND(kind, bridge)
    if (kind->crd && kind->crd_list != bridge->kinds->list)
        forget_crd(kind);
}

static void on_crds_failure(void *owner, const rf_kube_status *status) {
    rf_bridge *bridge = owner;
    bridge->kinds->known = false;
    rf_bridge_trouble(bridge, TOPIC, status->message);
}

void rf_watched_kinds_open(rf_bridge *bridge) {
    kinds *all = bridge->kinds = rf_heap_alloc(sizeof *all);
    all->recheck_at = RF_NEVER;
    rf_kube_watch watch = {RF_CRDS_PATH,
                           .metadata_only = true,
                           .owner = bridge,
                           .changed = on_crd,
                           .listing = on_crds_listing,
                           .synced = on_crds_synced,
                           .failed = on_crds_failure};
    all->reflector = rf_kube_reflect(bridge->client, &watch);
}

static void free_kind(rf_watched_kind *kind) {
    rf_objects_free(kind);
    char *texts[] = {kind->name, kind->crd,    kind->schema, kind->api_version,
                     kind->kind, kind->plural, kind->id,     kind->refusal};
    for (size_t i = 0; i < RF_COUNT(texts); i++)
        free(texts[i]);
    free(kind);
}

void rf_watched_kinds_close(rf_bridge *bridge) {
    EACH_KIND(kind, bridge)
    free_kind(kind);
    rf_map_free(&bridge->kinds->by_name);
    rf_map_free(&bridge->kinds->by_id);
    free(bridge->kinds);
}

void rf_watched_kinds_relist(rf_bridge *bridge) {
    EACH_KIND(kind, bridge)
    forget_crd(kind);
    bridge->kinds->known = false;
    rf_kube_reflector_relist(bridge->kinds->reflector);
}

bool rf_watched_kinds_are_known(const rf_bridge *bridge) {
    return bridge->kinds->known;
}

rf_watch_counts rf_watched_kinds_count(const rf_bridge *bridge) {
    rf_watch_counts counts = {0};
    EACH_KIND(kind, bridge) {
        counts.kinds += kind->reflector != NULL;
        counts.objects += kind->objects.count;
        counts.unlisted += (kind->crd && !kind->examined && !kind->work.failures) ||
                           (kind->reflector && !kind->synced && !kind->refusal);
    }
    return counts;
}

void rf_watched_kinds_note_xrd(rf_bridge *bridge) {
    EACH_KIND(kind, bridge)
    if (kind->crd && may_be_of_xrd(kind))
        rf_work_wake(&kind->work);
}

void rf_watched_kinds_note_crossplane(rf_bridge *bridge) {
    EACH_KIND(kind, bridge) {
        RF_SCRATCH(scratch);
        rf_crossplane before = kind->crossplane;
        if (kind->crd)
            kind->crossplane = rf_deployments_verdict(bridge, rf_json_read(&scratch, kind->crd));
        if (kind->crossplane != before)
            rf_objects_wake_all(kind);
    }
}

void rf_watched_kinds_note_state(rf_bridge *bridge) {
    if (bridge->kinds->recheck_at == RF_NEVER)
        bridge->kinds->recheck_at = rf_clock_now() + RECHECK_DELAY;
}

void rf_watched_kinds_turn(rf_bridge *bridge, rf_turn *turn) {
    if (!rf_turn_reached(turn, bridge->kinds->recheck_at))
        return;
    bridge->kinds->recheck_at = RF_NEVER;
    EACH_KIND(kind, bridge)
    rf_objects_wake_rechecks(kind);
}
