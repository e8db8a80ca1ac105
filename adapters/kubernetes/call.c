// Puts a request into the parameters of an rf_call, which provider.c encodes.
#include "adapters/kubernetes/call.h"

#include "adapters/cloud/provider.h"

#define SERVICE "api"

static rf_value *request_for(rf_arena *arena, const char *method, const char *path) {
    rf_value *params = rf_object(arena);
    rf_set_str(arena, params, "method", method);
    rf_set_str(arena, params, "path", path);
    return params;
}

const rf_reply *rf_kube_ask_discovery(rf_job *job, const char *path) {
    const rf_value *params = request_for(rf_job_arena(job), "GET", path);
    return rf_job_ask(job, &(rf_call){RF_READ_ONE, SERVICE, "discover", params});
}

static const rf_reply *invalid(rf_arena *arena, const char *operation, const rf_error *err) {
    rf_reply reply = {.fault = RF_FAULT_INVALID,
                      .call = operation,
                      .code = "",
                      .detail = "",
                      .message = rf_strdup(arena, err->text),
                      .request_id = ""};
    return rf_memdup(arena, &reply, sizeof reply);
}

static const rf_reply *ask(rf_job *job, rf_call_mode mode, const rf_kube_ref *ref,
                           const rf_kube_write *call) {
    rf_arena *arena = rf_job_arena(job);
    rf_error err;
    const char *path = rf_eq(call->method, "POST") ? rf_kube_collection_path(arena, ref, &err)
                                                   : rf_kube_object_path(arena, ref, &err);
    if (!path)
        return invalid(arena, call->operation, &err);
    rf_value *params = request_for(
        arena, call->method, call->query ? rf_format(arena, "%s?%s", path, call->query) : path);
    rf_set_str(arena, params, "plural", ref->plural);
    rf_set_str(arena, params, "name", ref->name);
    rf_set_str(arena, params, "type", call->type);
    rf_set(arena, params, "body", call->body);
    return rf_job_ask(job, &(rf_call){mode, SERVICE, call->operation, params});
}

const rf_reply *rf_kube_ask_object(rf_job *job, const rf_kube_ref *ref) {
    return ask(job, RF_READ_ONE, ref, &(rf_kube_write){.operation = "get", .method = "GET"});
}

const rf_reply *rf_kube_ask_write(rf_job *job, const rf_kube_ref *ref, const rf_kube_write *write) {
    return ask(job, RF_WRITE, ref, write);
}

const rf_reply *rf_kube_ask_dry_create(rf_job *job, const rf_kube_ref *ref,
                                       const rf_value *object) {
    return ask(job, RF_READ_ONE, ref,
               &(rf_kube_write){"try", "POST", "dryRun=All", RF_KUBE_JSON, object});
}
