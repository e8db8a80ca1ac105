// The HTTP server, on libmicrohttpd.
#include "adapters/http/server.h"

#include "adapters/http/host.h"

#include <arpa/inet.h>
#include <errno.h>
#include <microhttpd.h>
#include <netdb.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// libmicrohttpd's connection limit is twice MOST_OPEN, because a connection that cut_oldest has
// shut down still counts until libmicrohttpd closes its socket.
enum { MOST_OPEN = 64, MOST_CONNECTIONS = 2 * MOST_OPEN, CONNECTION_BYTES = 32 << 10 };
enum { BUSY_POLL = 50 };
#define LONGEST_CONNECTION (10 * RF_SECOND)

typedef struct {
    int fd;
    int64_t deadline;
} client;

struct rf_http_server {
    struct MHD_Daemon *daemon;
    rf_http_handler *handler;
    void *context;
    char *address;
    bool is_loopback;
    int64_t now;
    client clients[MOST_OPEN]; // oldest first
    size_t client_count;
    size_t connections; // as libmicrohttpd counts: `clients`, plus sockets shut down but not closed
};

// A listening socket, or -1 with errno set.
static int listen_at(const struct addrinfo *at) {
    int fd = socket(at->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0), on = 1;
    if (fd < 0 || (setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
                   bind(fd, at->ai_addr, at->ai_addrlen) == 0 && listen(fd, MOST_CONNECTIONS) == 0))
        return fd;
    int failure = errno;
    close(fd);
    errno = failure;
    return -1;
}

static bool open_socket(const char *address, int *fd, rf_error *err) {
    RF_SCRATCH(scratch);
    const char *host = NULL, *port = NULL;
    if (!rf_http_split_address(&scratch, address, &host, &port))
        return rf_fail(err, RF_BAD_INPUT,
                       "cannot listen on \"%s\"; write HOST:PORT, such as 127.0.0.1:8080 or "
                       "[::1]:8080, with a port from 1 to 65535",
                       address);
    struct addrinfo hints = {.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM}, *found = NULL;
    int failure = getaddrinfo(*host ? host : "0.0.0.0", port, &hints, &found);
    if (failure)
        return rf_fail(err, RF_UNAVAILABLE, "cannot listen on %s: %s; check the host", address,
                       gai_strerror(failure));
    *fd = listen_at(found);
    failure = errno;
    freeaddrinfo(found);
    return *fd >= 0 || rf_fail(err, RF_UNAVAILABLE, "cannot listen on %s: %s; use another address",
                               address, strerror(failure));
}

static bool is_on_loopback(int fd) {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } own = {.v6 = {0}};
    socklen_t size = sizeof own;
    if (getsockname(fd, &own.any, &size) != 0)
        return false;
    return own.any.sa_family == AF_INET
               ? ntohl(own.v4.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET
               : IN6_IS_ADDR_LOOPBACK(&own.v6.sin6_addr);
}

bool rf_http_server_is_loopback(const rf_http_server *server) {
    return server->is_loopback;
}

bool rf_http_server_is_named(const rf_http_server *server, const char *host_header) {
    return rf_http_host_is_allowed(server->address, host_header);
}

// libmicrohttpd first calls this when the headers are in. Answering then leaves any body unread.
static enum MHD_Result answer(void *context, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *upload,
                              size_t *upload_size, // NOLINT(readability-non-const-parameter)
                              void **request) {
    (void)version, (void)upload, (void)upload_size, (void)request;
    RF_SCRATCH(scratch);
    const rf_http_server *server = context;
    rf_http_page page = {MHD_HTTP_METHOD_NOT_ALLOWED, .body = "only GET and HEAD are served\n"};
    rf_http_visit visit = {path, MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Host")};
    if (rf_eq(method, "GET") || rf_eq(method, "HEAD"))
        page = server->handler(server->context, &scratch, &visit);
    struct MHD_Response *response = MHD_create_response_from_buffer(
        strlen(page.body), (void *)page.body, MHD_RESPMEM_MUST_COPY);
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, "Content-Type",
                            page.type ? page.type : "text/plain; charset=utf-8");
    MHD_add_response_header(response, "Allow", "GET, HEAD");
    MHD_add_response_header(response, "Connection", "close");
    for (const char *const *header = page.headers; header && *header; header += 2)
        MHD_add_response_header(response, header[0], header[1]);
    enum MHD_Result queued = MHD_queue_response(connection, page.status, response);
    MHD_destroy_response(response);
    return queued;
}

static void forget(rf_http_server *server, size_t index) {
    client *gone = &server->clients[index];
    memmove(gone, gone + 1, (--server->client_count - index) * sizeof *gone);
}

// Only shuts the socket down: libmicrohttpd owns it, and closes it on its next run.
static void cut_oldest(rf_http_server *server) {
    shutdown(server->clients[0].fd, SHUT_RDWR);
    forget(server, 0);
}

// At the limit, a new connection evicts the oldest, so slow clients can't lock out a health probe.
static void track(void *context, struct MHD_Connection *connection, void **own,
                  enum MHD_ConnectionNotificationCode change) {
    (void)own;
    rf_http_server *server = context;
    int fd = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    if (change == MHD_CONNECTION_NOTIFY_STARTED) {
        if (server->client_count == MOST_OPEN)
            cut_oldest(server);
        server->clients[server->client_count++] = (client){fd, server->now + LONGEST_CONNECTION};
        server->connections++;
        return;
    }
    server->connections--;
    for (size_t i = 0; i < server->client_count; i++)
        if (server->clients[i].fd == fd)
            forget(server, i);
}

rf_http_server *rf_http_listen(const char *address, rf_http_handler *handler, void *context,
                               rf_error *err) {
    int fd = -1;
    if (!open_socket(address, &fd, err))
        return NULL;
    rf_http_server *server = rf_heap_alloc(sizeof *server);
    *server = (rf_http_server){.handler = handler,
                               .context = context,
                               .address = rf_heap_strdup(address),
                               .is_loopback = is_on_loopback(fd)};
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, fd, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, MOST_CONNECTIONS, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BYTES, NULL},
        {MHD_OPTION_END, 0, NULL},
    };
    // epoll, because libmicrohttpd's poll mode needs a thread, and select fails on high
    // descriptors.
    server->daemon =
        MHD_start_daemon(MHD_USE_EPOLL, 0, NULL, NULL, answer, server, MHD_OPTION_NOTIFY_CONNECTION,
                         track, server, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
    if (server->daemon)
        return server;
    rf_fail(err, RF_UNAVAILABLE, "cannot serve HTTP on %s: %s", address, strerror(errno));
    free(server->address);
    free(server);
    return NULL;
}

void rf_http_server_close(rf_http_server *server) {
    MHD_stop_daemon(server->daemon);
    free(server->address);
    free(server);
}

int rf_http_server_fd(const rf_http_server *server) {
    return MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
}

// At its limit libmicrohttpd stops accepting connections, and resumes only one run after a slot
// has become free. So one more poll is scheduled after the last connection has closed.
void rf_http_server_poll(rf_http_server *server, int64_t now, int64_t *wake) {
    MHD_UNSIGNED_LONG_LONG wait = BUSY_POLL;
    bool was_busy = server->connections > 0;
    server->now = now;
    while (server->client_count && server->clients[0].deadline <= now)
        cut_oldest(server);
    MHD_run(server->daemon);
    bool has_work = MHD_get_timeout(server->daemon, &wait) == MHD_YES;
    int64_t due = now + (wait < BUSY_POLL ? (int64_t)wait : BUSY_POLL);
    if ((was_busy || has_work || server->connections) && due < *wake)
        *wake = due;
}
