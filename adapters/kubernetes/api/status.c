#include "adapters/kubernetes/api/status.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_MESSAGE = 600, LONGEST_WORD = 120, MOST_FIELDS = 5, LONGEST_WAIT_SECONDS = 300 };

static const char *text_at(const rf_value *object, const char *key) {
    return rf_bytes_of(rf_get_str(object, key)).data;
}

static bool has_cause(const rf_value *details, const char *reason) {
    RF_EACH(cause, rf_get(details, "causes")) {
        if (rf_eq(rf_get_str(cause->value, "reason"), reason))
            return true;
    }
    return false;
}

// The API has no reason or cause for an apply that doesn't fit the schema, only a 500 and these
// words.
static bool is_misfit(const char *message) {
    return rf_starts(message, "failed to create typed patch object");
}

static rf_fault fault_of(const rf_kube_status *status, const rf_value *given) {
    switch (status->code) {
    case 401:
        return RF_FAULT_DENIED;
    case 403:
        return has_cause(rf_get(given, "details"), "NamespaceTerminating") ? RF_FAULT_NOT_YET
                                                                           : RF_FAULT_DENIED;
    case 404:
        return rf_eq(status->reason, "NotFound") && *status->name ? RF_FAULT_ABSENT
                                                                  : RF_FAULT_NOT_YET;
    case 408:
        return RF_FAULT_UNKNOWN;
    case 409:
        return rf_eq(status->reason, "AlreadyExists") ? RF_FAULT_CONFLICT : RF_FAULT_NOT_YET;
    case 410:
        return RF_FAULT_NOT_YET;
    case 429:
        return RF_FAULT_THROTTLED;
    case 500:
        return is_misfit(text_at(given, "message")) ? RF_FAULT_INVALID : RF_FAULT_UNKNOWN;
    default:
        return status->code >= 300 && status->code < 500 ? RF_FAULT_INVALID : RF_FAULT_UNKNOWN;
    }
}

static const char *discreet_message(rf_arena *arena, const rf_kube_status *status,
                                    const rf_value *details) {
    rf_buf line = {.arena = arena};
    rf_buf_format(&line, "the cluster answered %d", status->code);
    if (*status->reason)
        rf_buf_format(&line, " %s", rf_one_line(arena, status->reason, LONGEST_WORD));
    int fields = 0;
    RF_EACH(cause, rf_get(details, "causes")) {
        const char *field = text_at(cause->value, "field");
        if (*field && fields < MOST_FIELDS)
            rf_buf_format(&line, "%s%s", fields++ ? ", " : " for ",
                          rf_one_line(arena, field, LONGEST_WORD));
    }
    return rf_buf_text(&line);
}

static int64_t wait_of(double seconds) {
    return seconds > 0
               ? (int64_t)(seconds < LONGEST_WAIT_SECONDS ? seconds : LONGEST_WAIT_SECONDS) *
                     RF_SECOND
               : 0;
}

static rf_kube_status failure(rf_arena *arena, int code, const rf_value *given) {
    const rf_value *details = rf_get(given, "details");
    rf_kube_status status = {
        .code = code,
        .reason = text_at(given, "reason"),
        .group = text_at(details, "group"),
        .plural = text_at(details, "kind"),
        .name = text_at(details, "name"),
        .retry_after = wait_of(rf_num(rf_get(details, "retryAfterSeconds"))),
    };
    status.fault = fault_of(&status, given);
    status.discreet = discreet_message(arena, &status, details);
    status.message = rf_one_line(arena, text_at(given, "message"), LONGEST_MESSAGE);
    if (code == 401)
        status.message = status.discreet = "the cluster does not accept the credentials (401)";
    else if (!*status.message)
        status.message = status.discreet;
    return status;
}

static const rf_value *only_a_status(const rf_value *value) {
    return rf_eq(rf_get_str(value, "kind"), "Status") ? value : NULL;
}

rf_kube_status rf_kube_status_from(rf_arena *arena, const rf_value *status) {
    double code = rf_num(rf_get(only_a_status(status), "code"));
    return failure(arena, code >= 300 && code < 600 ? (int)code : 500, only_a_status(status));
}

rf_kube_status rf_kube_status_of(rf_arena *arena, const rf_http_response *response) {
    if (response->status >= 200 && response->status < 300)
        return (rf_kube_status){RF_FAULT_NONE, response->status, "", "", "", "", "", "", 0};
    rf_error ignored;
    const rf_value *given = only_a_status(rf_json_parse(arena, response->body, &ignored));
    rf_kube_status status = failure(arena, response->status, given);
    const char *header = rf_http_header_get(&response->headers, "Retry-After");
    if (header)
        status.retry_after = wait_of((double)strtol(header, NULL, 10));
    return status;
}

bool rf_kube_is_absent(const rf_kube_status *status, const char *plural, const char *name) {
    return status->fault == RF_FAULT_ABSENT && rf_eq(status->plural, plural) &&
           rf_eq(status->name, name);
}
