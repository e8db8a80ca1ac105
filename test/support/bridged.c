// Plays the API server, admission and the bridge's runtime around the bridge's rules.
#include "test/support/bridged.h"

#include "engine/admission/admission.h"
#include "refold/cloud.h"
#include "refold/manifest.h"
#include "refold/secret.h"
#include "test/support/shared_codec.h"

#include <inttypes.h>

bridged_log bridged_log_new(rf_arena *arena) {
    bridged_log log = {arena, journal_new(1), .catalog = rf_catalog_builtin(rf_rules_named)};
    log.graph = rf_graph_new(log.j.state, log.catalog);
    rf_graph_flush(log.graph, rf_stop_at_any, NULL);
    log.facts = (rf_bridge_facts){log.j.state, log.catalog, log.graph,
                                  rf_keys_at(arena, "/nonexistent/keys", RF_KEYS_REHEARSED),
                                  .cluster = "east"};
    log.crd = json(arena, "{'metadata':{'creationTimestamp':'1970-01-01T00:00:00Z'}}");
    log.namespace = json(arena, "{'metadata':{}}");
    return log;
}

void bridged_log_free(bridged_log *log) {
    rf_graph_free(log->graph);
    rf_catalog_free(log->catalog);
    journal_free(&log->j);
}

static void fold(bridged_log *log, rf_event event) {
    CHECK_STR(journal_fold(&log->j, event), "accepted");
    const rf_resource *resource = log->j.verdict.resource;
    if (event.type == RF_APPLIED && rf_starts(resource->key, RF_XRD_ID "/"))
        rf_catalog_define(log->catalog, resource->key, resource->manifest, event.source);
    rf_graph_note(log->graph, &event, &log->j.verdict);
    rf_graph_flush(log->graph, rf_stop_at_any, NULL);
}

bool log_admit(bridged_log *log, const rf_request *request) {
    RF_SCRATCH(scratch);
    rf_record record = rf_request_record(&scratch, request);
    record.offset = ++log->j.source;
    rf_part part = rf_decode(&scratch, &record, NULL);
    rf_batch batch = {0};
    rf_batch_add(&batch, &part);
    rf_admission_gate gate = {log->j.state, log->catalog, log->facts.keys, .graph = log->graph};
    CHECK(rf_admit(&gate, &batch));
    bool stale = rf_is_stale(&gate, batch.first);
    if (!stale) {
        rf_event event = rf_part_event(&scratch, &batch, batch.first), read;
        rf_bytes bytes;
        rf_error err;
        event.time = log->j.now + RF_SECOND;
        CHECK(rf_event_encode(shared_codec(), &scratch, &event, &bytes, &err));
        CHECK(rf_event_decode(shared_codec(), &scratch, bytes, &read, &err));
        fold(log, read);
        log->events++;
    }
    rf_arena_free(&batch.arena);
    return !stale;
}

void log_decide(bridged_log *log, const char *key, rf_event event) {
    event.resource = key;
    fold(log, journal_event(&log->j, event));
}

static const rf_value *with_text(bridged_log *log, const rf_value *object, const char *path,
                                 const char *text) {
    return rf_with(log->arena, object, path, rf_string(log->arena, text));
}

static const rf_value *written(bridged_log *log, const rf_value *object, bool is_edit) {
    double generation = rf_num(rf_at(object, "metadata.generation")) + is_edit;
    if (!rf_eq(rf_get_str(object, "kind"), "Secret"))
        object =
            rf_with(log->arena, object, "metadata.generation", rf_number(log->arena, generation));
    return with_text(log, object, "metadata.resourceVersion",
                     rf_format(log->arena, "%" PRId64, ++log->revision));
}

static const char *tick(bridged_log *log) {
    log->clock += RF_SECOND;
    return rf_time_text(log->arena, log->clock, false);
}

const rf_value *kube_create(bridged_log *log, const char *text) {
    const rf_value *object =
        with_text(log, json(log->arena, text), "metadata.creationTimestamp", tick(log));
    const char *uid = rf_format(log->arena, "uid-%" PRId64, log->clock);
    return written(log, with_text(log, object, "metadata.uid", uid), true);
}

const rf_value *kube_set(bridged_log *log, const rf_value *object, const char *path,
                         const rf_value *value) {
    return written(log, rf_with(log->arena, object, path, value), rf_starts(path, "spec"));
}

const rf_value *kube_delete(bridged_log *log, const rf_value *object) {
    if (!rf_count(rf_at(object, "metadata.finalizers")))
        return NULL;
    return written(log, with_text(log, object, "metadata.deletionTimestamp", tick(log)), true);
}

const rf_value *kube_write(bridged_log *log, const rf_value *object, const rf_bridge_step *step) {
    if (step->action == RF_BRIDGE_FINALIZERS)
        return !rf_count(step->finalizers) && rf_at(object, "metadata.deletionTimestamp")
                   ? NULL
                   : kube_set(log, object, "metadata.finalizers", step->finalizers);
    rf_value *conditions = rf_list(log->arena), *synced = rf_object(log->arena);
    rf_set_str(log->arena, synced, "type", "Synced");
    rf_set_str(log->arena, synced, "message", rf_strdup(log->arena, step->verdict.message));
    rf_push(log->arena, conditions, synced);
    return rf_equal(conditions, rf_at(object, "status.conditions"))
               ? object
               : kube_set(log, object, "status.conditions", conditions);
}

rf_bridge_step bridge_settle(bridged_log *log, const rf_value **object) {
    enum { MOST_STEPS = 20 };
    rf_bridge_reads reads = {RF_NONE, log->crd, log->namespace};
    bool is_secret = rf_eq(rf_get_str(*object, "kind"), "Secret");
    for (int i = 0; i < MOST_STEPS; i++) {
        rf_bridge_facts facts = log->facts;
        facts.reads = reads.serial == RF_NONE ? NULL : &reads;
        rf_bridge_step step =
            (is_secret ? rf_bridge_next_for_secret : rf_bridge_next)(log->arena, &facts, *object);
        log->note = step.note ? step.note : log->note;
        reads.serial = step.action == RF_BRIDGE_READ ? step.serial : RF_NONE;
        const rf_value *before = *object;
        if (step.action == RF_BRIDGE_SUBMIT)
            CHECK(log_admit(log, &step.request));
        if (step.action == RF_BRIDGE_FINALIZERS || step.action == RF_BRIDGE_STATUS)
            *object = kube_write(log, *object, &step);
        if (!*object || step.action == RF_BRIDGE_IGNORE ||
            (step.action == RF_BRIDGE_STATUS && *object == before))
            return step;
    }
    check_fail(__FILE__, __LINE__, "the bridge never comes to rest");
}
