// A read-only HTTP server that runs in its owner's event loop. It answers GET and HEAD, takes no
// request body, and bounds its connections, their memory and how long each may last.
#ifndef ADAPTERS_HTTP_SERVER_H
#define ADAPTERS_HTTP_SERVER_H

#include "refold/text.h"

typedef struct rf_http_server rf_http_server;

typedef struct {
    unsigned status;
    const char *type; // NULL for plain text
    const char *body;
    const char *const *headers; // more of them, as name, value, ..., NULL; may be NULL
} rf_http_page;

typedef struct {
    const char *path; // decoded, and without the query
    const char *host; // the Host header, or NULL
} rf_http_visit;

// The page may point into the arena.
typedef rf_http_page rf_http_handler(void *context, rf_arena *arena, const rf_http_visit *visit);

// `address` is HOST:PORT, [IPV6]:PORT, or :PORT for every IPv4 interface. Any other form is
// RF_BAD_INPUT.
rf_http_server *rf_http_listen(const char *address, rf_http_handler *handler, void *context,
                               rf_error *err);
void rf_http_server_close(rf_http_server *server);

bool rf_http_server_is_loopback(const rf_http_server *server);
// As rf_http_host_is_allowed, for the address that the server listens on.
bool rf_http_server_is_named(const rf_http_server *server, const char *host_header);

int rf_http_server_fd(const rf_http_server *server); // readable when poll has work
// Never blocks. Lowers *wake to the time of the next poll, which is due even if the fd stays quiet.
void rf_http_server_poll(rf_http_server *server, int64_t now, int64_t *wake);

#endif
