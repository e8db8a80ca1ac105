// Asks for an object's next step, and makes the reads, the patch or the request that it calls for.
#include "engine/bridging/step.h"

#include "engine/bridging/secrets.h"
#include "engine/bridging/write_status.h"
#include "engine/bridging/xrds.h"

// An edit that no worker has admitted after this long gets a status that says it is pending. A
// prompt admission thus costs no extra write.
#define PROMPT_ADMISSION (RF_SECOND / 2)

enum { NOT_FOUND = 404 };

static rf_status_facts status_facts(rf_arena *arena, const rf_watched *watched,
                                    const rf_value *object, const rf_bridge_verdict *verdict) {
    static const rf_kind awaiting_xrd = {.id = "", .local = true};
    const rf_bridge *bridge = watched->work.bridge;
    const rf_kind *kind =
        rf_kind_of_manifest(bridge->catalog, watched->kind->api_version, watched->kind->kind);
    rf_view view = rf_bridge_view(bridge);
    return (rf_status_facts){.view = rf_memdup(arena, &view, sizeof view),
                             .kind = kind && !kind->in_cluster ? kind : &awaiting_xrd,
                             .object = object,
                             .verdict = *verdict,
                             .now = bridge->now};
}

// What belongs to an object is written before the status that calls the object Ready.
static void show_verdict(rf_arena *arena, rf_watched *watched, const rf_value *object,
                         const rf_bridge_verdict *verdict) {
    rf_status_facts facts = status_facts(arena, watched, object, verdict);
    rf_show_unforwarded_secret(arena, watched->work.bridge, &facts.verdict);
    if (rf_apply_crds(arena, watched, &facts) &&
        rf_connection_is_settled(arena, watched->work.bridge, &facts))
        rf_write_status(arena, watched, &facts);
}

static void on_finalizers(rf_work *work, const rf_kube_reply *reply) {
    rf_watched *watched = (rf_watched *)work;
    if (rf_watched_wrote(watched, reply, "finalizers"))
        rf_post_events(work->bridge, watched->exchange->object, watched->exchange->events);
    rf_exchange_end(watched);
}

// Another controller may be changing the list, so the patch holds only for the list that was seen.
static void write_finalizers(rf_arena *arena, rf_watched *watched, const rf_value *object,
                             const rf_bridge_step *step) {
    const char *path = rf_watched_path(arena, watched, NULL);
    if (!path)
        return;
    const rf_value *metadata = rf_get(object, "metadata"), *old = rf_get(metadata, "finalizers");
    rf_value *patch = rf_list(arena);
    rf_patch_add(arena, patch, "test", "/metadata/uid", rf_get(metadata, "uid"));
    if (old)
        rf_patch_add(arena, patch, "test", "/metadata/finalizers", old);
    else
        rf_patch_add(arena, patch, "replace", "/metadata/resourceVersion",
                     rf_get(metadata, "resourceVersion"));
    rf_patch_add(arena, patch, "add", "/metadata/finalizers", step->finalizers);
    rf_exchange *exchange = rf_exchange_begin(watched, object);
    exchange->events = rf_copy(&exchange->arena, rf_log_note(arena, watched, step->note));
    rf_work_call(&watched->work,
                 (rf_kube_call){"PATCH", path, RF_KUBE_JSON_PATCH, .body = rf_json(arena, patch),
                                .unparsed = true},
                 on_finalizers);
}

static void submit(rf_arena *arena, rf_watched *watched, const rf_value *object,
                   const rf_bridge_step *step) {
    rf_work *work = &watched->work;
    rf_work_submit(work, &watched->last_request, step->key, &step->request);
    if (step->request.op != RF_OP_APPLY)
        return;
    int64_t late = watched->last_request.time + PROMPT_ADMISSION;
    if (work->bridge->now < late) {
        rf_work_wake_at(work, late);
        return;
    }
    rf_status_facts facts = status_facts(arena, watched, object, &step->verdict);
    rf_write_status(arena, watched, &facts);
}

static void begin_reads(rf_arena *arena, rf_watched *watched, int64_t serial);

static void take(rf_arena *arena, rf_watched *watched, const rf_value *object,
                 const rf_bridge_reads *reads) {
    rf_bridge *bridge = watched->work.bridge;
    rf_bridge_facts facts = rf_bridge_facts_of(bridge);
    facts.unselected =
        !rf_selector_matches(bridge->options.selector, rf_at(object, "metadata.labels"));
    facts.crd_terminating = watched->kind->terminating;
    facts.crossplane = watched->kind->crossplane;
    facts.reads = reads;
    rf_bridge_step step = rf_bridge_next(arena, &facts, object);
    watched->recheck = step.recheck;
    switch (step.action) {
    case RF_BRIDGE_IGNORE:
        rf_post_events(bridge, object, rf_log_note(arena, watched, step.note));
        break;
    case RF_BRIDGE_READ:
        if (reads) // the log has moved on since they began
            rf_work_retry(&watched->work);
        else if (!rf_work_is_submitting(&watched->work))
            begin_reads(arena, watched, step.serial);
        break;
    case RF_BRIDGE_FINALIZERS:
        write_finalizers(arena, watched, object, &step);
        break;
    case RF_BRIDGE_SUBMIT:
        submit(arena, watched, object, &step);
        break;
    case RF_BRIDGE_STATUS:
        rf_post_events(bridge, object, rf_log_note(arena, watched, step.note));
        show_verdict(arena, watched, object, &step.verdict);
        break;
    }
}

// Copies the reply's value into the exchange. If there is none, ends the reads and gives NULL.
static const rf_value *take_reply(rf_watched *watched, const rf_kube_reply *reply) {
    RF_SCRATCH(scratch);
    if (reply->value)
        return rf_copy(&watched->exchange->arena, rf_without_bulk(&scratch, reply->value));
    rf_exchange_end(watched);
    if (reply->status.code == NOT_FOUND)
        rf_work_retry(&watched->work);
    else
        rf_work_failed(&watched->work, rf_watched_label(&scratch, watched),
                       rf_format(&scratch, "can't read it, its CRD or its namespace: %s",
                                 reply->status.fault ? reply->status.message : "it isn't JSON"));
    return NULL;
}

// The step is taken from the queue, like any other, so that it never rests on a view in doubt.
static void on_namespace(rf_work *work, const rf_kube_reply *reply) {
    rf_watched *watched = (rf_watched *)work;
    const rf_value *namespace = take_reply(watched, reply);
    if (!namespace)
        return;
    watched->exchange->reads.namespace = namespace;
    rf_work_wake(work);
}

static void read_metadata(rf_work *work, const char *collection, const char *name,
                          rf_work_reply *replied) {
    RF_SCRATCH(scratch);
    const char *path = rf_format(&scratch, "%s/%s", collection, rf_url_encode(&scratch, name, ""));
    rf_work_call(work, (rf_kube_call){"GET", path, .accept = RF_ONLY_METADATA}, replied);
}

static void on_crd(rf_work *work, const rf_kube_reply *reply) {
    rf_watched *watched = (rf_watched *)work;
    const rf_value *crd = take_reply(watched, reply);
    if (!crd)
        return;
    watched->exchange->reads.crd = crd;
    const char *namespace = rf_metadata_text(watched->exchange->object, "namespace");
    if (*namespace)
        read_metadata(work, "/api/v1/namespaces", namespace, on_namespace);
    else
        rf_work_wake(work);
}

static void on_object(rf_work *work, const rf_kube_reply *reply) {
    rf_watched *watched = (rf_watched *)work;
    const rf_value *object = take_reply(watched, reply);
    if (!object)
        return;
    watched->exchange->object = object;
    read_metadata(work, RF_CRDS_PATH, watched->kind->name, on_crd);
}

static void begin_reads(rf_arena *arena, rf_watched *watched, int64_t serial) {
    const char *path = rf_watched_path(arena, watched, NULL);
    if (!path)
        return;
    rf_exchange *exchange = rf_exchange_begin(watched, NULL);
    exchange->reads.serial = serial;
    exchange->list = watched->kind->list;
    exchange->seen = rf_hash(watched->json);
    rf_work_call(&watched->work, (rf_kube_call){"GET", .path = path}, on_object);
}

// Its spec is unknown, and may ask to keep the cloud's object. So not even a deletion is passed on.
static void refuse_unreadable(rf_arena *arena, rf_watched *watched, const rf_value *object) {
    const rf_bridge *bridge = watched->work.bridge;
    if (!rf_selector_matches(bridge->options.selector, rf_at(object, "metadata.labels")) ||
        watched->kind->crossplane == RF_CROSSPLANE_RUNNING)
        return;
    rf_bridge_verdict verdict = {
        .problem = RF_BRIDGE_REJECTED,
        .reason = "Rejected",
        .message =
            rf_format(arena, "refold can't read this object: %s; correct it", watched->unreadable)};
    // Its status can't be read either, so one write for each generation has to do.
    const char *note = rf_format(arena, "generation %.0f: %s",
                                 rf_num(rf_at(object, "metadata.generation")), verdict.message);
    rf_status_facts facts = status_facts(arena, watched, object, &verdict);
    if (rf_log_note(arena, watched, note))
        rf_write_status(arena, watched, &facts);
}

void rf_watched_step(rf_watched *watched) {
    RF_SCRATCH(scratch);
    const rf_exchange *read = watched->exchange;
    bool has_reads = read && read->list == watched->kind->list;
    const rf_value *object = rf_json_read(&scratch, watched->json);
    bool unchanged = has_reads && read->seen == rf_hash(watched->json);
    // The reads count only for the version that they gave. Otherwise they are made again.
    has_reads = has_reads && rf_equal(rf_get(object, "metadata"), rf_get(read->object, "metadata"));
    rf_bridge_reads reads = {0};
    if (has_reads)
        reads = (rf_bridge_reads){read->reads.serial, rf_copy(&scratch, read->reads.crd),
                                  rf_copy(&scratch, read->reads.namespace)};
    rf_exchange_end(watched);
    if (unchanged && !has_reads) // the watch lags, and wakes the object when it catches up
        rf_work_retry(&watched->work);
    else if (watched->unreadable)
        refuse_unreadable(&scratch, watched, object);
    else
        take(&scratch, watched, object, has_reads ? &reads : NULL);
}
