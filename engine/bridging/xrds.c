// Creates and updates the CRDs of an XRD.
#include "engine/bridging/xrds.h"

#include "engine/crds/crds.h"

enum { CONFLICT = 409 };

// The watch on CRDs wakes the XRD once it shows the write. Until then the write isn't repeated.
static void on_written(rf_work *work, const rf_kube_reply *reply) {
    RF_SCRATCH(scratch);
    rf_watched *xrd = (rf_watched *)work;
    const char *name = rf_metadata_text(xrd->exchange->object, "name");
    const char *problem = NULL;
    const char *advice =
        reply->status.fault == RF_FAULT_DENIED
            ? rf_format(&scratch, "; run `refold crds %s | kubectl apply --server-side -f -`", name)
            : "";
    if (reply->status.fault && reply->status.code != CONFLICT) {
        problem = rf_format(&scratch, "can't write the CRD %s: %s%s", name, reply->status.message,
                            advice);
        rf_bridge_trouble(work->bridge, rf_watched_label(&scratch, xrd), problem);
        rf_work_wake(work);
    }
    rf_keep_text(&xrd->crd_problem, problem);
    rf_exchange_end(xrd);
    xrd->crd_retry_at = work->bridge->now + rf_bridge_pause(xrd->crd_writes++);
    rf_work_wake_at(work, xrd->crd_retry_at);
}

static void write_crd(rf_arena *arena, rf_watched *xrd, const rf_value *wanted,
                      const rf_value *found) {
    rf_kube_call call = {"POST", RF_CRDS_PATH, .body = rf_json(arena, wanted), .unparsed = true};
    if (found) {
        rf_value *patch = rf_list(arena);
        rf_patch_add(arena, patch, "test", "/metadata/uid", rf_at(found, "metadata.uid"));
        rf_patch_add(arena, patch, "replace", "/spec", rf_get(wanted, "spec"));
        const char *name = rf_url_encode(arena, rf_metadata_text(found, "name"), "");
        call = (rf_kube_call){"PATCH", rf_format(arena, RF_CRDS_PATH "/%s", name),
                              RF_KUBE_JSON_PATCH, .body = rf_json(arena, patch), .unparsed = true};
    }
    rf_exchange_begin(xrd, wanted);
    rf_work_call(&xrd->work, call, on_written);
}

static bool needs_writing(const rf_watched_kind *kind, const rf_value *found,
                          const rf_definition *definition, const rf_value *wanted) {
    return !kind || (kind->examined && !kind->terminating && rf_crd_is_of_xrd(found, definition) &&
                     kind->shape != rf_crd_shape(wanted));
}

bool rf_apply_crds(rf_arena *arena, rf_watched *watched, rf_status_facts *facts) {
    const rf_bridge *bridge = watched->work.bridge;
    const rf_resource *xrd = facts->verdict.resource;
    const rf_definition *definition = xrd ? rf_definition_at(bridge->catalog, xrd->key) : NULL;
    if (!definition)
        return true;
    bool leaving = *rf_metadata_text(facts->object, "deletionTimestamp"), lacking = false;
    facts->established = true;
    RF_EACH(each, rf_xrd_crds(arena, definition)) {
        const rf_watched_kind *kind =
            rf_watched_kind_named(bridge, rf_metadata_text(each->value, "name"));
        const rf_value *found = kind ? rf_json_read(arena, kind->crd) : NULL;
        if (kind && kind->reflector && !kind->refusal && !(kind->examined && kind->synced) &&
            !kind->work.failures)
            return false; // the answer is on its way, and the status shouldn't flicker meanwhile
        if (kind && kind->refusal)
            facts->crd_problem = rf_format(arena, "can't watch %s: %s", kind->name, kind->refusal);
        facts->established &= kind && kind->synced && !kind->terminating;
        if (leaving || !facts->verdict.current ||
            !needs_writing(kind, found, definition, each->value))
            continue;
        lacking = true;
        if (bridge->now >= watched->crd_retry_at) {
            write_crd(arena, watched, each->value, found);
            return false;
        }
        rf_work_wake_at(&watched->work, watched->crd_retry_at);
    }
    if (lacking) {
        facts->established = false;
        facts->crd_problem = watched->crd_problem;
    } else {
        watched->crd_writes = 0;
    }
    return true;
}
