// Calls functions by name: their addresses, a connection to each, and what a status means.
#include "refold/functions.h"

#include "adapters/functions/grpc.h"
#include "adapters/functions/messages.h"
#include "adapters/functions/tls.h"
#include "adapters/http/message.h"
#include "refold/suggest.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define METHOD(version) "/apiextensions.fn.proto." version ".FunctionRunnerService/RunFunction"
#define LONGEST_HOST 253
#define LONGEST_EXPLANATION 400

enum { INVALID_ARGUMENT = 3, PERMISSION_DENIED = 7, UNIMPLEMENTED = 12, UNAUTHENTICATED = 16 };

typedef struct {
    const char *name;
    rf_socket_target target;
} function;

typedef struct connection {
    struct connection *next;
    const char *address;
    rf_grpc *grpc;
} connection;

typedef struct call {
    struct call *next;
    rf_arena arena;
    const function *function; // NULL if there is no address
    bool is_beta, is_repeat;
    rf_grpc_call grpc;
    rf_function_reply reply;
} call;

typedef struct {
    rf_functions base; // its fd is an epoll fd
    rf_arena arena;
    function *functions;
    size_t count;
    int64_t call_timeout;
    int started; // an eventfd, readable from `start` until the next poll
    connection *connections;
    call *calls, **last; // oldest first
    call *lent;          // has the reply that the caller is reading
} client;

static const function *function_named(const client *self, const char *name) {
    for (size_t i = 0; i < self->count; i++)
        if (rf_eq(self->functions[i].name, name))
            return &self->functions[i];
    return NULL;
}

static bool has(const rf_functions *functions, const char *name) {
    return function_named((const client *)functions, name) != NULL;
}

static rf_grpc *connection_to(client *self, const rf_socket_target *target, rf_error *err) {
    for (const connection *each = self->connections; each; each = each->next)
        if (rf_eq(each->address, target->address) && rf_grpc_takes_calls(each->grpc))
            return each->grpc;
    rf_grpc *grpc = rf_grpc_open(target, err);
    if (grpc) {
        connection *made = rf_heap_alloc(sizeof *made);
        *made = (connection){self->connections, target->address, grpc};
        self->connections = made;
    }
    return grpc;
}

// Sends the request, for the first time or again.
static void send_call(client *self, call *c, int64_t now) {
    c->grpc = (rf_grpc_call){&c->arena, c->is_beta ? METHOD("v1beta1") : METHOD("v1"),
                             c->grpc.request, .deadline = c->grpc.deadline};
    rf_grpc *grpc = connection_to(self, &c->function->target, &c->grpc.failure);
    if (grpc)
        rf_grpc_start(grpc, &c->grpc, now);
    else
        c->grpc.ended = true;
    (void)eventfd_write(self->started, 1);
}

static void fail_without_address(const client *self, const char *name, rf_error *err) {
    RF_SCRATCH(scratch);
    rf_value *given = rf_list(&scratch);
    for (size_t i = 0; i < self->count; i++)
        rf_push(&scratch, given, rf_string(&scratch, self->functions[i].name));
    // A user who has given an address under another name needs to see that the names differ.
    const char *similar = rf_suggest(name, given);
    rf_fail(err, RF_BAD_INPUT,
            "function %s has no address; run it, and pass --function %s=HOST:PORT%s", name, name,
            similar ? rf_format(&scratch, " (there is an address for %s)", similar) : "");
}

static void start(rf_functions *functions, const char *name, const rf_value *request, int64_t now,
                  void *caller) {
    client *self = (client *)functions;
    call *c = rf_heap_alloc(sizeof *c);
    *self->last = c;
    self->last = &c->next;
    c->reply.caller = caller;
    c->function = function_named(self, name);
    c->grpc.deadline = now + self->call_timeout;
    // A probe is not protobuf, so the server refuses it once it has found the method. An empty
    // request could crash a function that expects an input.
    c->grpc.request = rf_bytes_of("\xFF");
    rf_error err;
    if (!c->function) {
        fail_without_address(self, name, &c->grpc.failure);
    } else if (request && !rf_function_request_pack(&c->arena, request, &c->grpc.request, &err)) {
        rf_fail(&c->grpc.failure, err.code, "the request %s", err.text);
    } else {
        send_call(self, c, now);
        return;
    }
    c->grpc.ended = true;
    (void)eventfd_write(self->started, 1);
}

// A call that has ended gets one more try on a new connection if its own was stale, and one as
// v1beta1, which is all that older functions serve.
static bool send_again(client *self, call *c, int64_t now) {
    if (now >= c->grpc.deadline)
        return false;
    if (c->grpc.stale && !c->is_repeat)
        c->is_repeat = true;
    else if (!c->grpc.failure.code && c->grpc.status == UNIMPLEMENTED && !c->is_beta)
        c->is_beta = true;
    else
        return false;
    send_call(self, c, now);
    return true;
}

static bool explain_status(call *c, rf_error *err) {
    static const char *const names[] = {"OK",
                                        "CANCELLED",
                                        "UNKNOWN",
                                        "INVALID_ARGUMENT",
                                        "DEADLINE_EXCEEDED",
                                        "NOT_FOUND",
                                        "ALREADY_EXISTS",
                                        "PERMISSION_DENIED",
                                        "RESOURCE_EXHAUSTED",
                                        "FAILED_PRECONDITION",
                                        "ABORTED",
                                        "OUT_OF_RANGE",
                                        "UNIMPLEMENTED",
                                        "INTERNAL",
                                        "UNAVAILABLE",
                                        "DATA_LOSS",
                                        "UNAUTHENTICATED"};
    int status = c->grpc.status;
    if (status == UNIMPLEMENTED)
        return rf_fail(err, RF_BAD_INPUT,
                       "it is not a composition function; check the address in --function");
    bool lasts =
        status == INVALID_ARGUMENT || status == PERMISSION_DENIED || status == UNAUTHENTICATED;
    const char *message = rf_one_line(&c->arena, c->grpc.message, LONGEST_EXPLANATION);
    c->reply.reached = true;
    return rf_fail(err, lasts ? RF_BAD_INPUT : RF_UNAVAILABLE, "it failed with %s%s%s; see its log",
                   (size_t)status < RF_COUNT(names) ? names[status] : "UNKNOWN",
                   *message ? ": " : "", message);
}

static bool read_response(call *c, rf_error *err) {
    *err = c->grpc.failure;
    if (err->code)
        return false;
    if (c->grpc.status != 0)
        return explain_status(c, err);
    rf_error why;
    c->reply.reached = true;
    c->reply.response = rf_function_response_unpack(&c->arena, c->grpc.response, &why);
    return c->reply.response ||
           rf_fail(err, why.code, "its response %s; correct the function", why.text);
}

static const rf_function_reply *next_reply(client *self, int64_t now) {
    for (call **link = &self->calls; *link; link = &(*link)->next) {
        call *c = *link;
        if (!c->grpc.ended || send_again(self, c, now))
            continue;
        *link = c->next;
        if (!c->next)
            self->last = link;
        self->lent = c;
        if (!read_response(c, &c->reply.failure) && c->function)
            rf_wrap(&c->reply.failure, "function %s at %s", c->function->name,
                    c->function->target.address);
        return &c->reply;
    }
    return NULL;
}

static void drop_connection(connection **link) {
    connection *gone = *link;
    *link = gone->next;
    rf_grpc_close(gone->grpc);
    free(gone);
}

static void work(client *self, int64_t now, int64_t *wake) {
    if (self->calls)
        (void)eventfd_read(self->started, &(eventfd_t){0});
    for (connection **link = &self->connections; *link;) {
        rf_grpc *grpc = (*link)->grpc;
        rf_grpc_work(grpc, now, wake);
        if (rf_grpc_is_idle(grpc) && !rf_grpc_takes_calls(grpc))
            drop_connection(link);
        else
            link = &(*link)->next;
    }
}

static void free_call(call *c) {
    if (c)
        rf_arena_free(&c->arena);
    free(c);
}

static const rf_function_reply *poll_calls(rf_functions *functions, int64_t now, int64_t *wake) {
    client *self = (client *)functions;
    free_call(self->lent);
    self->lent = NULL;
    const rf_function_reply *reply = next_reply(self, now);
    if (!reply) {
        work(self, now, wake);
        reply = next_reply(self, now);
    }
    if (reply && !self->calls)
        (void)eventfd_read(self->started, &(eventfd_t){0});
    else if (reply) // others may have ended too, and the caller need not poll again this turn
        *wake = now < *wake ? now : *wake;
    return reply;
}

static void close_client(rf_functions *functions) {
    client *self = (client *)functions;
    while (self->connections)
        drop_connection(&self->connections);
    for (call *c = self->calls, *next = NULL; c; c = next) {
        next = c->next;
        free_call(c);
    }
    free_call(self->lent);
    if (self->started >= 0)
        close(self->started);
    if (self->base.fd >= 0)
        close(self->base.fd);
    rf_arena_free(&self->arena);
    free(self);
}

static bool is_made_of(const char *text, const char *characters) {
    return *text && !text[strspn(text, characters)];
}

static bool split_address(rf_arena *arena, rf_socket_target *target) {
    const char *address = target->address, *colon = strrchr(address, ':');
    if (!colon || colon - address > LONGEST_HOST)
        return false;
    size_t length = (size_t)(colon - address);
    bool is_v6 = length > 2 && address[0] == '[' && colon[-1] == ']';
    target->host = rf_lower(arena, rf_strndup(arena, address + is_v6, length - (is_v6 ? 2 : 0)));
    target->port = colon + 1;
    long port = is_made_of(target->port, "0123456789") ? strtol(target->port, NULL, 10) : 0;
    return port > 0 && port <= UINT16_MAX && strlen(target->port) <= 5 &&
           is_made_of(target->host,
                      is_v6 ? "0123456789abcdef:." : "0123456789abcdefghijklmnopqrstuvwxyz.-_");
}

// Splits the target's address. Returns NULL, or the words that say which rule NAME=ADDRESS breaks.
static const char *fault_of_setting(rf_arena *arena, const char *name, rf_socket_target *target) {
    if (!*name || !*target->address)
        return " as one word, with both a name and an address";
    if (!is_made_of(name, "0123456789abcdefghijklmnopqrstuvwxyz.-"))
        return " with NAME of lower-case letters, digits, dots and hyphens";
    if (strstr(target->address, "://"))
        return " with no scheme before HOST";
    return split_address(arena, target) ? NULL : " with a host and a port from 1 to 65535";
}

static bool add_function(client *self, const rf_entry *given, const rf_functions_options *options,
                         rf_error *err) {
    rf_arena *arena = &self->arena;
    const char *name = rf_strdup(arena, given->key),
               *address = rf_strdup(arena, rf_str(given->value));
    const char *folder = options->tls_folder ? rf_strdup(arena, options->tls_folder) : NULL;
    rf_socket_target target = {address, .tls_folder = folder, .epoll = self->base.fd};
    const char *fault = fault_of_setting(arena, name, &target);
    if (fault)
        return rf_fail(err, RF_BAD_INPUT,
                       "--function and $REFOLD_FUNCTIONS take NAME=HOST:PORT%s, not \"%s%s%s\"",
                       fault, name, *address ? "=" : "", address);
    if (!folder && !options->insecure && !rf_http_is_loopback(target.host) &&
        !rf_eq(target.host, "::1"))
        return rf_fail(err, RF_BAD_INPUT,
                       "function %s at %s would get secrets in clear over the network; pass "
                       "--function-tls DIR, or --function-insecure to allow that",
                       name, address);
    self->functions[self->count++] = (function){name, target};
    return true;
}

static bool set_up(client *self, const rf_functions_options *options, rf_error *err) {
    self->base.fd = epoll_create1(EPOLL_CLOEXEC);
    self->started = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    struct epoll_event readable = {.events = EPOLLIN};
    if (self->base.fd < 0 || self->started < 0 ||
        epoll_ctl(self->base.fd, EPOLL_CTL_ADD, self->started, &readable) != 0)
        return rf_fail(err, RF_UNAVAILABLE, "cannot prepare to call functions: %s",
                       strerror(errno));
    self->functions = RF_NEW(&self->arena, function, rf_count(options->addresses));
    RF_EACH(given, options->addresses)
        if (!add_function(self, given, options, err))
            return false;
    if (!options->tls_folder)
        return true;
    SSL *trial = rf_tls_client(options->tls_folder, "localhost", err);
    bool usable = trial != NULL;
    SSL_free(trial);
    return usable;
}

rf_functions *rf_functions_open(const rf_functions_options *options, rf_error *err) {
    static const rf_functions_ops ops = {has, start, poll_calls, close_client};
    client *self = rf_heap_alloc(sizeof *self);
    *self = (client){{.ops = &ops}, .call_timeout = options->call_timeout, .last = &self->calls};
    if (set_up(self, options, err))
        return &self->base;
    close_client(&self->base);
    return NULL;
}
