// An exchange is one call with its retries. It is `waiting` for its time and for credentials, and
// then `sent`, which means that the HTTP client has it.
#include "adapters/kubernetes/client/client.h"

#include "adapters/kubernetes/api/paths.h"
#include "adapters/kubernetes/client/credentials.h"
#include "adapters/kubernetes/client/exchange.h"
#include "refold/map.h"

#include <stdlib.h>
#include <unistd.h>

enum { CALL_TIMEOUT = 30 * RF_SECOND, MOST_THROTTLED = 5, USUAL_RETRY_AFTER = RF_SECOND };

struct rf_kube_exchange {
    rf_kube_client *client;
    rf_kube_call call; // its strings are on the heap: an arena for each queued call would cost more
    rf_kube_manner manner;
    int64_t due; // 0 until the poll that follows its start
    unsigned renewals, throttled;
    bool sent, refused, cancelled;
    TAILQ_ENTRY(rf_kube_exchange) link;
};

TAILQ_HEAD(exchanges, rf_kube_exchange);
LIST_HEAD(parts, rf_kube_part);

struct rf_kube_client {
    rf_http_client *http;
    rf_kube_credentials credentials;
    struct exchanges waiting, sent;
    struct parts parts, retired;
    int64_t now;
    uint64_t seed;
};

rf_kube_client *rf_kube_open(const rf_kube_access *access, rf_error *err) {
    rf_http_client *http = rf_http_open(RF_HTTP_CALLS, err);
    if (!http)
        return NULL;
    rf_kube_client *client = rf_heap_alloc(sizeof *client);
    client->http = http;
    client->credentials.given = client->credentials.current = *access;
    client->seed = (uint64_t)getpid() ^ (uintptr_t)client;
    TAILQ_INIT(&client->waiting);
    TAILQ_INIT(&client->sent);
    return client;
}

static void free_exchange(rf_kube_exchange *exchange) {
    const rf_kube_call *call = &exchange->call;
    const char *const owned[] = {call->method, call->path, call->content_type, call->accept,
                                 call->body};
    for (size_t i = 0; i < RF_COUNT(owned); i++)
        free((char *)owned[i]);
    free(exchange);
}

static void free_exchanges(struct exchanges *list) {
    for (rf_kube_exchange *each = TAILQ_FIRST(list), *next; each; each = next) {
        next = TAILQ_NEXT(each, link);
        free_exchange(each);
    }
}

static void free_parts(struct parts *list) {
    for (rf_kube_part *each = LIST_FIRST(list), *next; each; each = next) {
        next = LIST_NEXT(each, link);
        each->free(each);
    }
    LIST_INIT(list);
}

void rf_kube_close(rf_kube_client *client) {
    rf_http_close(client->http);
    free_exchanges(&client->waiting);
    free_exchanges(&client->sent);
    free_parts(&client->parts);
    free_parts(&client->retired);
    rf_kube_credentials_free(&client->credentials);
    free(client);
}

int rf_kube_fd(const rf_kube_client *client) {
    return rf_http_fd(client->http);
}

void rf_kube_adopt(rf_kube_client *client, rf_kube_part *part) {
    LIST_INSERT_HEAD(&client->parts, part, link);
}

void rf_kube_retire(rf_kube_client *client, rf_kube_part *part) {
    LIST_REMOVE(part, link);
    LIST_INSERT_HEAD(&client->retired, part, link);
}

int64_t rf_kube_now(const rf_kube_client *client) {
    return client->now;
}

int64_t rf_kube_jitter(rf_kube_client *client, int64_t most) {
    return (int64_t)(rf_random(&client->seed) % (uint64_t)(most + 1));
}

rf_kube_status rf_kube_own_failure(rf_fault fault, const char *message) {
    return (rf_kube_status){fault, 0, "", "", "", "", message, message, 0};
}

static void await_turn(rf_kube_exchange *exchange, int64_t delay) {
    exchange->manner.delay = delay;
    exchange->due = 0;
    exchange->sent = false;
    TAILQ_INSERT_TAIL(&exchange->client->waiting, exchange, link);
    rf_http_wake(exchange->client->http);
}

rf_kube_exchange *rf_kube_start(rf_kube_client *client, const rf_kube_call *call,
                                rf_kube_manner manner) {
    rf_kube_exchange *exchange = rf_heap_alloc(sizeof *exchange);
    *exchange = (rf_kube_exchange){.client = client, .call = *call, .manner = manner};
    exchange->call.method = rf_heap_strdup(call->method);
    exchange->call.path = rf_heap_strdup(call->path);
    exchange->call.content_type =
        rf_heap_strdup(call->content_type ? call->content_type : RF_KUBE_JSON);
    exchange->call.accept = rf_heap_strdup(call->accept ? call->accept : RF_KUBE_JSON);
    exchange->call.body = call->body ? rf_heap_strdup(call->body) : NULL;
    await_turn(exchange, manner.delay);
    return exchange;
}

void rf_kube_send(rf_kube_client *client, const rf_kube_call *call) {
    rf_kube_start(client, call, (rf_kube_manner){0});
}

// A call that has been sent runs to its end. Anything else is freed by the next poll.
void rf_kube_cancel(rf_kube_exchange *exchange) {
    rf_kube_client *client = exchange->client;
    exchange->cancelled = true;
    if (exchange->sent && exchange->manner.take) {
        rf_http_cancel_streams(client->http, exchange);
        TAILQ_REMOVE(&client->sent, exchange, link);
        await_turn(exchange, 0);
    }
}

static void finish(rf_kube_exchange *exchange, const rf_kube_reply *reply) {
    if (!exchange->cancelled && exchange->call.done)
        exchange->call.done(exchange->call.owner, reply);
    free_exchange(exchange);
}

static bool prepare(void *owner, rf_arena *arena, int64_t now, rf_http_request *request,
                    rf_error *err) {
    (void)now;
    rf_kube_exchange *exchange = owner;
    const rf_kube_call *call = &exchange->call;
    const rf_kube_credentials *credentials = &exchange->client->credentials;
    if (exchange->cancelled)
        return rf_fail(err, RF_UNAVAILABLE, "cancelled");
    exchange->renewals = credentials->renewals;
    request->method = call->method;
    request->body = rf_bytes_of(call->body);
    rf_http_header_add(arena, &request->headers, "Accept", call->accept);
    if (call->body)
        rf_http_header_add(arena, &request->headers, "Content-Type", call->content_type);
    return rf_kube_request(arena, &credentials->current, call->path, request, err);
}

static rf_kube_reply read_reply(rf_arena *arena, const rf_kube_exchange *exchange,
                                const rf_http_result *result) {
    if (result->end != RF_HTTP_REPLIED) {
        rf_fault fault = result->sent ? RF_FAULT_UNKNOWN : RF_FAULT_UNSENT;
        const char *message = rf_format(arena, "no answer from %s: %s",
                                        exchange->client->credentials.given.server, result->reason);
        return (rf_kube_reply){
            .status = rf_kube_own_failure(
                result->end == RF_HTTP_UNTRUSTED ? RF_FAULT_DENIED : fault, message),
            .too_large = result->end == RF_HTTP_TOO_LARGE || result->end == RF_HTTP_CROWDED_OUT,
        };
    }
    rf_kube_reply reply = {.status = rf_kube_status_of(arena, &result->response),
                           .body = result->response.body};
    rf_error ignored;
    if (!reply.status.fault && !exchange->call.unparsed && exchange->call.done)
        reply.value = rf_json_parse(arena, reply.body, &ignored);
    return reply;
}

// The server has done nothing in either case.
static bool try_again(rf_kube_exchange *exchange, const rf_kube_status *status) {
    rf_kube_client *client = exchange->client;
    if (status->code == 401 && !exchange->refused) {
        exchange->refused = true;
        rf_kube_credentials_refused(&client->credentials, exchange->renewals, client->now);
        await_turn(exchange, 0);
        return true;
    }
    if (status->code == 429 && exchange->throttled++ < MOST_THROTTLED) {
        int64_t wait = status->retry_after ? status->retry_after : USUAL_RETRY_AFTER;
        await_turn(exchange, wait + rf_kube_jitter(client, wait / 4));
        return true;
    }
    return false;
}

static void replied(void *owner, const rf_http_result *result) {
    RF_SCRATCH(arena);
    rf_kube_exchange *exchange = owner;
    TAILQ_REMOVE(&exchange->client->sent, exchange, link);
    rf_kube_reply reply = read_reply(&arena, exchange, result);
    if (!try_again(exchange, &reply.status))
        finish(exchange, &reply);
}

static bool take(void *owner, rf_bytes piece) {
    const rf_kube_exchange *exchange = owner;
    return exchange->manner.take(exchange->call.owner, piece);
}

static void hand_over(rf_kube_client *client, rf_kube_exchange *exchange) {
    const rf_kube_access *access = &client->credentials.current;
    exchange->sent = true;
    TAILQ_INSERT_TAIL(&client->sent, exchange, link);
    rf_http_call call = {
        .origin = access->server,
        .tls = &access->tls,
        .proxy = access->proxy,
        .direct = access->direct,
        .priority = exchange->call.priority,
        .timeout = exchange->manner.timeout ? exchange->manner.timeout : CALL_TIMEOUT,
        .deadline = RF_NEVER,
        .owner = exchange,
        .prepare = prepare,
        .done = replied,
        .take = exchange->manner.take ? take : NULL,
    };
    rf_http_send(client->http, &call);
}

// False if the exchange must go on waiting.
static bool move_on(rf_kube_client *client, rf_kube_exchange *exchange, int64_t *wake) {
    if (exchange->cancelled) {
        free_exchange(exchange);
        return true;
    }
    if (!exchange->due)
        exchange->due = client->now + exchange->manner.delay;
    if (exchange->due > client->now) {
        *wake = exchange->due < *wake ? exchange->due : *wake;
        return false;
    }
    rf_kube_credentials *credentials = &client->credentials;
    rf_kube_readiness readiness = rf_kube_credentials_poll(credentials, client->now, wake);
    if (readiness == RF_KUBE_USABLE)
        hand_over(client, exchange);
    else if (readiness == RF_KUBE_LACKING)
        finish(exchange, &(rf_kube_reply){.status = rf_kube_own_failure(
                                              RF_FAULT_DENIED, credentials->failure.text)});
    return readiness != RF_KUBE_AWAITED;
}

// What a callback starts meanwhile is left for the next poll.
static void serve_waiting(rf_kube_client *client, int64_t *wake) {
    struct exchanges turn = TAILQ_HEAD_INITIALIZER(turn);
    TAILQ_CONCAT(&turn, &client->waiting, link);
    for (rf_kube_exchange *each = TAILQ_FIRST(&turn), *next; each; each = next) {
        next = TAILQ_NEXT(each, link);
        if (!move_on(client, each, wake))
            TAILQ_INSERT_TAIL(&client->waiting, each, link);
    }
}

void rf_kube_poll(rf_kube_client *client, int64_t now, int64_t *wake) {
    client->now = now;
    // This clears the wake-up, so it comes before anything that may ask for another.
    int64_t wait = rf_http_poll(client->http);
    if (wait != RF_NEVER && now + wait < *wake)
        *wake = now + wait;
    if (client->credentials.plugin.pid)
        rf_kube_credentials_poll(&client->credentials, now, wake);
    serve_waiting(client, wake);
    free_parts(&client->retired);
}
