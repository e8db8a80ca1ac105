// Kubernetes for the dispatcher: the encoding of calls, and the meaning of their replies.
#include "adapters/kubernetes/provider.h"

#include "adapters/kubernetes/api/status.h"
#include "adapters/kubernetes/session.h"
#include "adapters/kubernetes/tasks.h"
#include "refold/cluster_object.h"

static bool encode(const rf_session *session, rf_arena *arena, const rf_call *call,
                   rf_http_request *request, rf_error *err) {
    const rf_kube_access *access = rf_kube_session_access(session, err);
    const rf_value *body = rf_get(call->params, "body");
    request->method = rf_get_str(call->params, "method");
    if (body) {
        request->body = rf_bytes_of(rf_json(arena, body));
        rf_http_header_set(arena, &request->headers, "Content-Type",
                           rf_get_str(call->params, "type"));
    }
    return access && rf_kube_request(arena, access, rf_get_str(call->params, "path"), request, err);
}

static bool sign(const rf_session *session, rf_arena *arena, const rf_call *call, int64_t now,
                 rf_http_request *request, rf_error *err) {
    (void)session, (void)arena, (void)call, (void)now;
    return rf_http_headers_check(&request->headers, err);
}

static void decode_success(rf_arena *arena, const rf_call *call, const rf_http_response *response,
                           rf_reply *reply) {
    rf_error unused;
    const rf_value *value = rf_json_parse(arena, response->body, &unused);
    if (rf_get_str(value, "kind")) {
        reply->value = value;
        return;
    }
    reply->fault = RF_FAULT_UNKNOWN;
    reply->message = rf_format(
        arena,
        "%s: the reply is no Kubernetes object; check the kubeconfig's server, and any proxy",
        call->operation);
}

static const rf_value *fields_at_fault(rf_arena *arena, const rf_http_response *response) {
    rf_error unused;
    rf_value *fields = rf_list(arena);
    RF_EACH(cause, rf_at(rf_json_parse(arena, response->body, &unused), "details.causes"))
        if (!rf_blank(rf_get_str(cause->value, "field")))
            rf_push(arena, fields, rf_get(cause->value, "field"));
    return fields;
}

static void decode(const rf_session *session, rf_arena *arena, const rf_call *call,
                   const rf_http_response *response, rf_reply *reply) {
    reply->request_id = rf_http_header_get(&response->headers, "Audit-Id");
    if (response->status / 100 == 2) {
        decode_success(arena, call, response, reply);
        return;
    }
    rf_kube_status status = rf_kube_status_of(arena, response);
    const char *plural = rf_get_str(call->params, "plural");
    // Only a complaint about the body can quote it.
    bool quotes_secret = rf_eq(plural, "secrets") &&
                         (rf_eq(call->operation, "apply") || rf_eq(call->operation, "try")) &&
                         (status.fault == RF_FAULT_INVALID || status.fault == RF_FAULT_UNKNOWN);
    reply->fault = status.fault;
    reply->code = status.reason;
    reply->refused = status.fault == RF_FAULT_INVALID; // an unknown field gets a 500
    reply->message = quotes_secret
                         ? rf_format(arena,
                                     "apply: %s; its words are withheld, as they may quote the "
                                     "Secret; `kubectl apply --dry-run=server` shows them",
                                     status.discreet)
                         : rf_format(arena, "%s: %s", call->operation, status.message);
    // Something else is missing, such as the namespace, which another resource may be making.
    if (status.fault == RF_FAULT_ABSENT &&
        !(plural && rf_kube_is_absent(&status, plural, rf_get_str(call->params, "name"))))
        reply->fault = RF_FAULT_NOT_YET;
    const rf_value *fields =
        status.fault == RF_FAULT_INVALID ? fields_at_fault(arena, response) : NULL;
    reply->detail = rf_str(rf_item(fields, 0));
    // A patch whose uid is another object's is refused as an edit of the uid.
    if (rf_has_str(fields, "metadata.uid")) {
        reply->fault = RF_FAULT_NOT_YET;
        reply->message = rf_format(arena, "%s: another object has taken its name", call->operation);
    }
    if (response->status == 401 && rf_kube_session_renew(session))
        reply->fault = RF_FAULT_NOT_YET;
}

const rf_provider rf_kubernetes_provider = {
    .cloud = RF_KUBERNETES,
    .account_word = "cluster",
    .trust_hint = "check the kubeconfig's server and certificate authority",
    .open = rf_kube_sessions_open,
    .close = rf_kube_sessions_close,
    .begin = rf_kube_session_begin,
    .identify = rf_kube_identify,
    .run = rf_kube_run,
    .encode = encode,
    .sign = sign,
    .decode = decode,
};
