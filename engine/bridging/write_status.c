// Patches the status subresource, and posts Events.
#include "engine/bridging/write_status.h"

#include <inttypes.h>

// More writes than this without news from the journal mean that another controller, or a bridge
// with other settings, keeps undoing them.
enum { PROMPT_WRITES = 5, CONFLICT = 409 };

const rf_value *rf_log_note(rf_arena *arena, rf_watched *watched, const char *note) {
    uint64_t before = watched->status.note;
    watched->status.note = note ? rf_hash(note) : 0;
    if (!note || watched->status.note == before)
        return NULL;
    watched->work.bridge->options.warn(
        rf_format(arena, "%s: %s", rf_watched_label(arena, watched), note));
    rf_value *events = rf_list(arena), *event = rf_object(arena);
    rf_set_str(arena, event, "type", "Warning");
    rf_set_str(arena, event, "reason", "LeftAlone");
    rf_set_str(arena, event, "message", note);
    rf_push(arena, events, event);
    return events;
}

static const rf_value *reference_to(rf_arena *arena, const rf_value *object) {
    static const char *const copied[] = {"name", "namespace", "uid"};
    rf_value *reference = rf_object(arena);
    rf_set(arena, reference, "apiVersion", rf_get(object, "apiVersion"));
    rf_set(arena, reference, "kind", rf_get(object, "kind"));
    for (size_t i = 0; i < RF_COUNT(copied); i++)
        rf_set(arena, reference, copied[i], rf_get(rf_get(object, "metadata"), copied[i]));
    return reference;
}

// The name follows from the object's version and the Event's words. So a second bridge, or one that
// has restarted, can't post the same Event again.
static const char *event_name(rf_arena *arena, const rf_value *object, const rf_value *words) {
    const char *occasion = rf_format(arena, "%s %s", rf_metadata_text(object, "resourceVersion"),
                                     rf_json(arena, words));
    return rf_format(arena, "%s.%016" PRIx64, rf_metadata_text(object, "uid"), rf_hash(occasion));
}

void rf_post_events(rf_bridge *bridge, const rf_value *object, const rf_value *events) {
    RF_EACH(words, events) {
        RF_SCRATCH(scratch);
        const char *namespace = rf_metadata_text(object, "namespace");
        const char *time = rf_time_text(&scratch, bridge->now, false);
        rf_value *event = rf_edit(&scratch, words->value), *source = rf_object(&scratch),
                 *metadata = rf_object(&scratch);
        rf_set_str(&scratch, metadata, "name", event_name(&scratch, object, words->value));
        rf_set_str(&scratch, source, "component", RF_BRIDGE_NAME);
        rf_set(&scratch, event, "metadata", metadata);
        rf_set(&scratch, event, "source", source);
        rf_set(&scratch, event, "involvedObject", reference_to(&scratch, object));
        rf_set_str(&scratch, event, "firstTimestamp", time);
        rf_set_str(&scratch, event, "lastTimestamp", time);
        rf_set(&scratch, event, "count", rf_number(&scratch, 1));
        // Kubernetes keeps the Events of cluster-scoped objects in `default`.
        rf_kube_ref ref = {"v1", "events", .namespace = *namespace ? namespace : "default"};
        const char *path = rf_kube_collection_path(&scratch, &ref, &(rf_error){0});
        if (path)
            rf_bridge_post(bridge, path, rf_json(&scratch, event));
    }
}

static void on_status(rf_work *work, const rf_kube_reply *reply) {
    RF_SCRATCH(scratch);
    rf_watched *watched = (rf_watched *)work;
    const rf_exchange *exchange = watched->exchange;
    const char *version = rf_metadata_text(exchange->object, "resourceVersion");
    bool superseded = reply->status.fault
                          ? reply->status.code == CONFLICT
                          : !rf_eq(version, rf_metadata_text(reply->value, "resourceVersion"));
    watched->status.outdated =
        superseded &&
        rf_eq(version, rf_metadata_text(rf_json_read(&scratch, watched->json), "resourceVersion"));
    if (rf_watched_wrote(watched, reply, "status")) {
        watched->status.sent = exchange->status;
        watched->status.stored = rf_status_hash(rf_get(reply->value, "status"));
        watched->status.writes++;
        watched->status.time = work->bridge->now;
        rf_post_events(work->bridge, exchange->object, exchange->events);
    } else if (watched->unreadable) {
        watched->status.note = 0; // which alone says whether such an object has its status
    }
    rf_exchange_end(watched);
}

// A CRD's schema may prune or default a status, so the one that is stored needn't be the one sent.
static bool is_shown(const rf_status_memory *memory, uint64_t wanted) {
    return wanted == memory->shown || (wanted == memory->sent && memory->stored == memory->shown);
}

// The patch holds only for the version of the object that the status was made from. So it can't
// land on a new object of the same name, on a newer spec, or over what another bridge wrote since.
// If it loses, it is the bridge that tries again, and never the user.
static const char *status_patch(rf_arena *arena, const rf_value *object, const rf_value *status) {
    rf_value *patch = rf_list(arena);
    rf_patch_add(arena, patch, "test", "/metadata/uid", rf_at(object, "metadata.uid"));
    rf_patch_add(arena, patch, "replace", "/metadata/resourceVersion",
                 rf_at(object, "metadata.resourceVersion"));
    rf_patch_add(arena, patch, "add", "/status", status);
    return rf_json(arena, patch);
}

void rf_write_status(rf_arena *arena, rf_watched *watched, rf_status_facts *facts) {
    const rf_status_memory *memory = &watched->status;
    if (memory->outdated)
        return;
    facts->schema = rf_json_read(arena, watched->kind->schema);
    const rf_value *status = rf_cluster_status(arena, facts);
    uint64_t wanted = rf_status_hash(status);
    if (!status || is_shown(memory, wanted))
        return;
    if (memory->writes >= PROMPT_WRITES) {
        int64_t allowed = memory->time + rf_bridge_pause(memory->writes - PROMPT_WRITES);
        if (facts->now < allowed) {
            rf_work_wake_at(&watched->work, allowed);
            return;
        }
    }
    const char *path = rf_watched_path(arena, watched, "status");
    if (!path)
        return;
    rf_exchange *exchange = rf_exchange_begin(watched, facts->object);
    exchange->status = wanted;
    exchange->events =
        rf_copy(&exchange->arena, rf_status_events(arena, rf_at(facts->object, "status.conditions"),
                                                   rf_get(status, "conditions")));
    rf_work_call(&watched->work,
                 (rf_kube_call){"PATCH", path, RF_KUBE_JSON_PATCH,
                                .body = status_patch(arena, facts->object, status)},
                 on_status);
}
