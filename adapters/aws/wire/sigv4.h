// AWS Signature Version 4.
#ifndef ADAPTERS_AWS_WIRE_SIGV4_H
#define ADAPTERS_AWS_WIRE_SIGV4_H

#include "adapters/http/message.h"

typedef struct {
    const char *access_key_id, *secret_access_key;
    const char *session_token; // may be blank
    const char *region;
    const char *service; // the signing name; "s3" gets S3's rules for paths and payloads
    int64_t time;        // now, in milliseconds
} rf_sigv4_params;

// Recently derived signing keys. Zero-initialise; there is nothing to free. One cache serves any
// mix of credentials, regions and services.
typedef struct {
    struct {
        unsigned char id[32], key[32];
    } slots[16];
    size_t next;
} rf_sigv4_cache;

// Sets Host, X-Amz-Date, Authorization and, where they apply, X-Amz-Security-Token and
// X-Amz-Content-Sha256. The request must be complete, host included; it may be signed again.
// Every header is signed but those that proxies change, such as User-Agent. A header that
// rf_http_headers_check refuses is RF_BAD_INPUT.
RF_MUST_CHECK bool rf_sigv4_sign(rf_arena *arena, rf_sigv4_cache *cache,
                                 const rf_sigv4_params *params, rf_http_request *request,
                                 rf_error *err);
// The request's URL with a signature in its query, which is valid for the duration `life`. Host is
// signed, and so are the request's headers, whose names must be in lower case, in order, and after
// "host". Not for S3, which hashes a presigned payload differently.
const char *rf_sigv4_presign(rf_arena *arena, const rf_sigv4_params *params,
                             rf_http_request request, int64_t life, rf_error *err);

#endif
