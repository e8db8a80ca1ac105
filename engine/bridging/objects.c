// The table of a kind's objects.
#include "engine/bridging/objects.h"

#include "engine/bridging/step.h"
#include "engine/spec/key_parts.h"

#include <stdlib.h>
#include <string.h>

#define LAST_APPLIED "kubectl.kubernetes.io/last-applied-configuration"

enum { NOT_FOUND = 404, CONFLICT = 409 };

#define EACH_OBJECT(each, kind)                                                                    \
    size_t each##_cursor = 0;                                                                      \
    for (rf_watched * (each); ((each) = rf_map_next(&(kind)->objects, &each##_cursor));)

rf_exchange *rf_exchange_begin(rf_watched *watched, const rf_value *object) {
    rf_exchange *exchange = watched->exchange = rf_heap_alloc(sizeof *exchange);
    exchange->object = rf_copy(&exchange->arena, object);
    return exchange;
}

void rf_exchange_end(rf_watched *watched) {
    if (watched->exchange)
        rf_arena_free(&watched->exchange->arena);
    free(watched->exchange);
    watched->exchange = NULL;
}

rf_value *rf_without_bulk(rf_arena *arena, const rf_value *object) {
    rf_value *slim = rf_edit(arena, object), *metadata = rf_edit(arena, rf_get(object, "metadata"));
    rf_value *annotations = rf_edit(arena, rf_get(metadata, "annotations"));
    rf_set(arena, annotations, LAST_APPLIED, NULL);
    rf_set(arena, metadata, "annotations", rf_count(annotations) ? annotations : NULL);
    rf_set(arena, metadata, "managedFields", NULL);
    rf_set(arena, slim, "metadata", metadata);
    return slim;
}

uint64_t rf_status_hash(const rf_value *status) {
    RF_SCRATCH(scratch);
    return rf_hash(rf_json(&scratch, status));
}

static void free_object(rf_watched *watched) {
    rf_exchange_end(watched);
    free(watched->json);
    free(watched->unreadable);
    free(watched->crd_problem);
    free(watched);
}

static void run(rf_work *work) {
    rf_watched *watched = (rf_watched *)work;
    if (watched->json && watched->kind->synced && watched->kind->examined) {
        rf_watched_step(watched);
    } else if (!watched->json && rf_work_is_idle(work)) {
        rf_map_remove(&watched->kind->objects, watched->name);
        free_object(watched);
    }
}

static rf_watched *add_object(rf_watched_kind *kind, const char *name) {
    rf_watched *watched = rf_heap_alloc(sizeof *watched + strlen(name) + 1);
    watched->work = (rf_work){kind->work.bridge, .run = run};
    watched->kind = kind;
    memcpy(watched->name, name, strlen(name) + 1);
    rf_map_put(&kind->objects, watched->name, watched);
    return watched;
}

static void drop(rf_watched *watched) {
    RF_SCRATCH(scratch);
    rf_bridge_recovered(watched->work.bridge, rf_watched_label(&scratch, watched));
    rf_keep_text(&watched->json, NULL);
    rf_keep_text(&watched->crd_problem, NULL);
    watched->status = (rf_status_memory){0};
    rf_work_wake(&watched->work);
}

static void keep(rf_arena *arena, rf_watched *watched, const rf_kube_change *change) {
    const rf_value *status = rf_get(change->object, "status");
    rf_value *slim = rf_without_bulk(arena, change->object), *conditions = rf_object(arena);
    rf_set(arena, conditions, "conditions", rf_get(status, "conditions"));
    rf_set(arena, slim, "status", status ? conditions : NULL);
    rf_keep_text(&watched->json, rf_json(arena, slim));
    rf_keep_text(&watched->unreadable, change->unreadable);
    watched->status.shown = rf_status_hash(status);
    watched->status.outdated = false;
    watched->list = watched->kind->list;
    watched->work.failures = 0;
    if (watched->kind->synced)
        rf_work_wake(&watched->work);
}

void rf_objects_note(rf_watched_kind *kind, const rf_kube_change *change) {
    RF_SCRATCH(scratch);
    const char *namespace = rf_metadata_text(change->object, "namespace");
    const char *name = rf_format(&scratch, "%s%s%s", namespace, *namespace ? "/" : "",
                                 rf_metadata_text(change->object, "name"));
    rf_watched *watched = rf_map_get(&kind->objects, name);
    if (!change->gone)
        keep(&scratch, watched ? watched : add_object(kind, name), change);
    else if (watched)
        drop(watched);
}

void rf_objects_drop_unlisted(const rf_watched_kind *kind) {
    EACH_OBJECT(each, kind)
    if (each->list != kind->list)
        drop(each);
}

void rf_objects_wake_all(const rf_watched_kind *kind) {
    EACH_OBJECT(each, kind)
    rf_work_wake(&each->work);
}

void rf_objects_wake_rechecks(const rf_watched_kind *kind) {
    EACH_OBJECT(each, kind)
    if (each->recheck)
        rf_work_wake(&each->work);
}

void rf_objects_free(rf_watched_kind *kind) {
    EACH_OBJECT(each, kind)
    free_object(each);
    rf_map_free(&kind->objects);
}

static rf_watched *find(const rf_watched_kind *kind, const char *key) {
    const char *slash = strchr(key, '/');
    rf_watched *watched = slash ? rf_map_get(&kind->objects, slash + 1) : NULL;
    return watched && watched->json ? watched : NULL;
}

void rf_objects_wake_key(const rf_bridge *bridge, const char *key) {
    for (const rf_watched_kind *kind = rf_watched_kind_of_key(bridge, key); kind;
         kind = kind->same_id) {
        rf_watched *watched = find(kind, key);
        if (!watched)
            continue;
        watched->status.writes = 0;
        rf_work_wake(&watched->work);
    }
}

const rf_value *rf_object_of_key(rf_arena *arena, const rf_bridge *bridge, const char *key) {
    for (const rf_watched_kind *kind = rf_watched_kind_of_key(bridge, key); kind;
         kind = kind->same_id)
        if (find(kind, key))
            return rf_json_read(arena, find(kind, key)->json);
    return NULL;
}

const char *rf_watched_label(rf_arena *arena, const rf_watched *watched) {
    return rf_format(arena, "%s/%s", watched->kind->kind, watched->name);
}

const char *rf_watched_path(rf_arena *arena, const rf_watched *watched, const char *subresource) {
    const char *label = rf_watched_label(arena, watched);
    rf_kube_ref ref = {watched->kind->api_version, watched->kind->plural,
                       rf_key_namespace(arena, label), rf_key_name(label), subresource};
    rf_error err;
    const char *path = rf_kube_object_path(arena, &ref, &err);
    if (!path)
        rf_bridge_trouble(watched->work.bridge, label, err.text);
    return path;
}

bool rf_watched_wrote(rf_watched *watched, const rf_kube_reply *reply, const char *what) {
    RF_SCRATCH(scratch);
    const char *label = rf_watched_label(&scratch, watched);
    if (!reply->status.fault)
        rf_bridge_recovered(watched->work.bridge, label);
    else if (reply->status.code == CONFLICT || reply->status.code == NOT_FOUND)
        rf_work_retry(&watched->work);
    else
        rf_work_failed(&watched->work, label,
                       rf_format(&scratch, "can't write its %s: %s", what, reply->status.message));
    return !reply->status.fault;
}
