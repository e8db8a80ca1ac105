// An HTTP/1.1 client that runs many calls at once behind one file descriptor. It verifies TLS,
// follows no redirect and never blocks.
//
// Each call belongs to a pool, such as one service in one region. A pool has its own concurrency
// limit, so an endpoint that hangs can't take every connection.
#ifndef ADAPTERS_HTTP_CLIENT_H
#define ADAPTERS_HTTP_CLIENT_H

#include "adapters/http/message.h"

enum {
    RF_HTTP_CALLS = 128,         // the default limit on calls in flight
    RF_HTTP_CALLS_PER_POOL = 32, // the limit on one pool's calls in flight
    RF_HTTP_REPLY_MIB = 16,      // the largest body
    RF_HTTP_BUFFERED_MIB = 128,  // while all bodies together exceed this, each is limited to 1 MiB
};

// Queued calls start in this order. Writes go first, and a sweep's background reads last.
typedef enum { RF_HTTP_FIRST, RF_HTTP_NORMAL, RF_HTTP_LAST, RF_HTTP_PRIORITIES } rf_http_priority;

typedef enum {
    RF_HTTP_REPLIED,
    RF_HTTP_UNPREPARED, // `prepare` failed
    RF_HTTP_LATE,       // not sent: the deadline had passed, or was too near, when its turn came
    RF_HTTP_UNREACHABLE,
    RF_HTTP_UNTRUSTED, // the certificate is not trusted, or the CA file can't be read
    RF_HTTP_TIMED_OUT,
    RF_HTTP_BROKEN, // the connection closed early, or the reply was not HTTP
    RF_HTTP_TOO_LARGE,
    RF_HTTP_CROWDED_OUT, // see RF_HTTP_BUFFERED_MIB
} rf_http_end;

typedef struct {
    rf_http_end end;
    bool sent;          // false only if it is certain that no byte of the request went out
    const char *reason; // why the call failed: a few words, the same for the same failure
    rf_http_response response;
} rf_http_result;

// TLS settings, with PEM text in memory. A blank member keeps the default.
typedef struct {
    const char *ca;                // trusted instead of the system's authorities
    const char *certificate, *key; // the client's
    const char *server_name;       // asked for and verified, instead of the URL's host
    bool insecure;                 // the server's certificate isn't verified
} rf_http_tls;

// A call to make. The client borrows the strings until `done` is called.
typedef struct {
    const char *origin;     // "https://HOST:PORT"
    const char *pool;       // the name of the call's pool; NULL for the origin
    const char *ca_file;    // trusted instead of the system's authorities; may be NULL
    const rf_http_tls *tls; // may be NULL; read just after `prepare`, and not kept
    const char *proxy;      // a URL to use instead of the environment's proxy; may be NULL
    rf_http_priority priority;
    // Send the request at most once. Without this, libcurl silently resends a request when a reused
    // connection turns out to be dead.
    bool once;
    bool direct;      // never through a proxy
    int64_t delay;    // how long the call waits before it joins the queue
    int64_t timeout;  // counted from when the call leaves the queue
    int64_t deadline; // the wall-clock time at which to give up, or RF_NEVER
    void *owner;
    // Makes the request when the call leaves the queue, so that a signature is fresh.
    bool (*prepare)(void *owner, rf_arena *arena, int64_t now, rf_http_request *request,
                    rf_error *err);
    // Called once, from rf_http_poll. The callback borrows the result, and may send more calls.
    void (*done)(void *owner, const rf_http_result *result);
    // Set for a stream, such as a watch. A stream never waits in a queue and counts towards no
    // limit. The body of a 200 reply comes here piece by piece, from rf_http_poll, and isn't kept.
    // False ends the call as RF_HTTP_BROKEN.
    bool (*take)(void *owner, rf_bytes piece);
} rf_http_call;

typedef struct rf_http_client rf_http_client;

// Cheap: libcurl starts with the first call.
rf_http_client *rf_http_open(size_t most_calls, rf_error *err);
void rf_http_close(rf_http_client *client); // drops unfinished calls without calling `done`
size_t rf_http_pool_limit(const rf_http_client *client); // on one pool's calls in flight

void rf_http_send(rf_http_client *client, const rf_http_call *call);
// Drops the owner's streams, which get no more callbacks. Any callback may call this.
void rf_http_cancel_streams(rf_http_client *client, const void *owner);
// Returns the longest time that may pass before the next poll, or RF_NEVER. With many calls in
// flight, their replies are delivered together, up to a tenth of a second late.
int64_t rf_http_poll(rf_http_client *client);
void rf_http_hold_last(rf_http_client *client, bool on); // keeps RF_HTTP_LAST calls queued
int rf_http_fd(const rf_http_client *client);            // readable when a poll has work
void rf_http_wake(rf_http_client *client); // makes the fd readable until the next poll

#endif
