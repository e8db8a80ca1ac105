// Decodes replies from Google's APIs, and from any proxy or gateway that answers in their place.
#ifndef ADAPTERS_GCP_REPLY_H
#define ADAPTERS_GCP_REPLY_H

#include "adapters/cloud/job.h"
#include "adapters/cloud/table/error_rules.h"
#include "adapters/http/message.h"

// The error code for a write with a stale etag. Cloud Storage's HTTP 412 gets this code too.
#define RF_GCP_ABORTED "ABORTED"

// What the decoder must know about the request.
typedef struct {
    const char *call;           // the method's id, such as "pubsub.projects.topics.get"
    bool returns_operation;     // the method returns a long-running operation
    const rf_value *secrets;    // a list of strings that must not appear in a message
    rf_error_rule_cache *rules; // may be NULL
} rf_gcp_asked;

// Fills the reply's fault, code, detail, message and value. Any bytes are safe to pass.
void rf_gcp_decode(rf_arena *arena, const rf_gcp_asked *asked, const rf_http_response *response,
                   rf_reply *reply);

// The rule of schemas/services/ that matches an error, or NULL.
const rf_error_rule *rf_gcp_error_rule(rf_arena *arena, const rf_gcp_asked *asked, const char *code,
                                       const char *message);

// The parts of an error line. rf_gcp_cause and rf_gcp_error_code turn Google's text, which may be
// NULL, into one short line without secrets. rf_gcp_way_out gives the advice.
const char *rf_gcp_cause(rf_arena *arena, const char *message, const rf_value *secrets);
const char *rf_gcp_error_code(rf_arena *arena, const char *code, const rf_value *secrets);
const char *rf_gcp_way_out(rf_fault fault, int http_status);

#endif
