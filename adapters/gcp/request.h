// Requests to Google's REST APIs, from the tables in schemas/apis/.
#ifndef ADAPTERS_GCP_REQUEST_H
#define ADAPTERS_GCP_REQUEST_H

#include "adapters/http/message.h"
#include "refold/value.h"

// "pubsub" for the method "pubsub.projects.topics.get".
const char *rf_gcp_service_of(rf_arena *arena, const char *method);
// Whether a method, given as its row in an API table, has this parameter.
bool rf_gcp_takes(const rf_value *row, const char *parameter);
// `method` is a discovery id. `params` holds its parameters by name, and its request as "body".
RF_MUST_CHECK bool rf_gcp_encode(rf_arena *arena, const rf_value *table, const char *method,
                                 const rf_value *params, rf_http_request *request, rf_error *err);
// Applies REFOLD_GCP_ENDPOINT to a request for one of Google's hosts.
RF_MUST_CHECK bool rf_gcp_redirect(rf_arena *arena, rf_http_request *request, rf_error *err);

#endif
