// What a failed call means, from the API's Status object or from whatever else answered.
#ifndef ADAPTERS_KUBERNETES_API_STATUS_H
#define ADAPTERS_KUBERNETES_API_STATUS_H

#include "adapters/http/message.h"
#include "refold/event.h"
#include "refold/value.h"

//     the reply                                    the fault
//     2xx                                          none
//     404 with a Status that names an object       RF_FAULT_ABSENT: see rf_kube_is_absent
//     any other 404, as for a kind with no CRD     RF_FAULT_NOT_YET
//     409 AlreadyExists                            RF_FAULT_CONFLICT
//     any other 409, 410, a terminating namespace  RF_FAULT_NOT_YET
//     429                                          RF_FAULT_THROTTLED
//     401, 403                                     RF_FAULT_DENIED
//     any other 3xx or 4xx but 408                 RF_FAULT_INVALID
//     500 for a patch that doesn't fit the schema  RF_FAULT_INVALID
//     408, any other 5xx                           RF_FAULT_UNKNOWN
//
// The strings are never NULL.
typedef struct {
    rf_fault fault;
    int code;           // HTTP; 0 without a reply
    const char *reason; // "NotFound", "Conflict", "Expired"; blank if the reply is no Status
    const char *group, *plural, *name; // the object that the Status is about, if it says
    const char *message;  // one line for users, with the server's words, which may quote a value
    const char *discreet; // the same with only the reason and the fields, for calls with secrets
    int64_t retry_after;  // the wait that the server asked for, or 0
} rf_kube_status;

rf_kube_status rf_kube_status_of(rf_arena *arena, const rf_http_response *response);
// From a Status object alone, as in a watch's ERROR event.
rf_kube_status rf_kube_status_from(rf_arena *arena, const rf_value *status);

// Whether the API itself says that this very object doesn't exist. A proxy's 404, a kind that isn't
// served and a write's missing namespace are no such proof.
bool rf_kube_is_absent(const rf_kube_status *status, const char *plural, const char *name);

#endif
