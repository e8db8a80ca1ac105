// One call on one libcurl handle. Private to the client.
#ifndef ADAPTERS_HTTP_CLIENT_TRANSFER_H
#define ADAPTERS_HTTP_CLIENT_TRANSFER_H

#include "adapters/http/client.h"

#include <curl/curl.h>
#include <time.h>

// Zero-initialise all but `call` and `send_by`. libcurl keeps a pointer to the transfer, so it must
// not move after rf_transfer_begin.
typedef struct {
    rf_http_call call;
    int64_t send_by; // the last wall-clock time at which the request may go out
    rf_http_result result;
    rf_arena arena;
    CURL *easy;
    struct curl_slist *header_lines;
    rf_buf body;
    size_t header_bytes;
    bool cancelled;   // a stream that is yet to be removed
    size_t *buffered; // the client's count of the body bytes in all its transfers
} rf_transfer;

int64_t rf_transfer_clock(clockid_t clock); // in milliseconds

// Prepares the request and sets up `easy`. On failure, `result` says why.
bool rf_transfer_begin(rf_transfer *transfer, CURLSH *share, size_t *buffered);
void rf_transfer_end(rf_transfer *transfer, CURLcode code); // completes the result
void rf_transfer_free(rf_transfer *transfer);

#endif
