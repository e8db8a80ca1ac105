// Turns an operation's parameters into an HTTP request, and its response into a value, for the
// query, ec2, json, rest-json and rest-xml protocols. No I/O, no clock. model.h says which value
// stands for each shape.
#ifndef ADAPTERS_AWS_WIRE_CODEC_H
#define ADAPTERS_AWS_WIRE_CODEC_H

#include "adapters/aws/wire/model.h"
#include "adapters/aws/wire/xml.h"
#include "adapters/http/message.h"

// Replies and parameters that nest deeper are refused.
#define RF_WIRE_DEPTH 100

// Fills the request's method, path, query, headers and body. Its `host` becomes what the operation
// puts before the endpoint's host name, nearly always "". The caller completes scheme and host,
// then signs. S3's paths start with "/BUCKET", which virtual-hosted addressing must remove.
//
// Null members are left out, and no idempotency token is invented. A scalar of another type is
// converted where nothing is lost: "80" to 80, true to "true". An unknown member, a value that
// doesn't fit, a missing URI label or a line break in a header is RF_BAD_INPUT, naming the member
// and never its value. Whether other required members are there is for AWS to say.
RF_MUST_CHECK bool rf_wire_encode(rf_arena *arena, const rf_wire_operation *operation,
                                  const rf_value *params, rf_http_request *request, rf_error *err);

typedef struct {
    const rf_value *output; // an object; NULL if AWS answered with an error
    // An error's code and message; "" for a success. A failing status without a readable error,
    // such as a HEAD's or a proxy's HTML page, has the status as its code ("404") and the reason
    // phrase as its message. Both are AWS's text: pass them through rf_one_line before showing
    // them.
    const char *code, *message;
    const char *request_id; // "" if there is none
    // An error's other top-level strings by name, such as S3's "Region". May be NULL.
    const rf_value *details;
    // The body, if it parses in the protocol's syntax.
    const rf_xml *xml;
    const rf_value *json;
} rf_wire_reply;

// True if the response is either a result or an error; S3 may send an error with status 200. False
// (RF_UNAVAILABLE) if the status says success but the body is not this operation's reply, so the
// outcome of the call is unknown. Members that the model lacks are ignored. The reply lives in the
// arena, except for its objects' keys, which live as long as the service.
RF_MUST_CHECK bool rf_wire_decode(rf_arena *arena, const rf_wire_operation *operation,
                                  const rf_http_response *response, rf_wire_reply *reply,
                                  rf_error *err);
// Checks a reply that has an output. Returns false if the reply contains an error, or if the call
// reads or removes something and the reply lacks what AWS always sends, as a proxy's `{}` would.
// Such a reply proves nothing, least of all that an object is absent.
bool rf_wire_is_whole(rf_arena *arena, const rf_wire_operation *operation,
                      const rf_http_response *response, const rf_wire_reply *reply);

#endif
