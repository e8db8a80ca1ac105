// The client's queues and its event loop. A call goes from `delayed` to `queued`, and from there
// to `in_flight`. If the call's pool is at its limit, the call waits in the pool's own queue, and
// returns to the head of `queued` when the pool has room. A stream goes from `delayed` straight to
// `streams`.
#include "adapters/http/client.h"

#include "adapters/http/client_transfer.h"
#include "refold/map.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/queue.h>
#include <unistd.h>

// Each wake-up costs the worker a pass over its work and a commit to the log. So while many calls
// are in flight, the client delivers their replies in batches. The interval between batches is a
// tenth of a call's average duration.
enum {
    BATCH_FROM = 16, // calls in flight
    BATCHES_PER_CALL = 10,
    LONGEST_BATCH_MS = 100,
    SMOOTHING = 16, // of the moving average of call times
};

typedef struct entry {
    rf_transfer transfer;
    struct pool *pool;     // NULL for a stream
    size_t replies_before; // the pool's count of replies when this call was launched
    int64_t due, launched; // by the monotonic clock
    TAILQ_ENTRY(entry) link;
} entry;

TAILQ_HEAD(queue, entry);

typedef struct pool {
    char *name;
    size_t calls, in_flight, replies;
    struct queue waiting[RF_HTTP_PRIORITIES];
} pool;

struct rf_http_client {
    int epoll;   // the client's fd: watches `wake_fd`, and `sockets` unless `sockets_muted`
    int sockets; // an epoll set of libcurl's sockets
    int wake_fd; // an eventfd, for rf_http_wake
    bool woken, sockets_muted;
    double usual_time;  // the moving average of a call's duration
    int64_t next_batch; // when the next batch of replies is due
    CURLM *multi;
    CURLSH *share; // TLS sessions, which make a new connection cheaper
    rf_map pools;
    bool holds_last;
    struct queue delayed, queued[RF_HTTP_PRIORITIES], in_flight, streams;
    bool has_cancelled;
    size_t in_flight_count, most_calls;
    size_t buffered;       // bytes of the replies that are coming in
    size_t in_flight_last; // the calls in flight that have priority RF_HTTP_LAST
};

static void init_queues(struct queue queues[RF_HTTP_PRIORITIES]) {
    for (int i = 0; i < RF_HTTP_PRIORITIES; i++)
        TAILQ_INIT(&queues[i]);
}

static entry *take_first(struct queue *queues, size_t count) {
    for (size_t i = 0; i < count; i++) {
        entry *first = TAILQ_FIRST(&queues[i]);
        if (first) {
            TAILQ_REMOVE(&queues[i], first, link);
            return first;
        }
    }
    return NULL;
}

rf_http_client *rf_http_open(size_t most_calls, rf_error *err) {
    rf_http_client *client = rf_heap_alloc(sizeof *client);
    client->most_calls = most_calls;
    TAILQ_INIT(&client->delayed);
    TAILQ_INIT(&client->in_flight);
    TAILQ_INIT(&client->streams);
    init_queues(client->queued);
    client->epoll = epoll_create1(EPOLL_CLOEXEC);
    client->sockets = epoll_create1(EPOLL_CLOEXEC);
    client->wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    struct epoll_event event = {.events = EPOLLIN};
    if (client->epoll >= 0 && client->sockets >= 0 && client->wake_fd >= 0 &&
        epoll_ctl(client->epoll, EPOLL_CTL_ADD, client->sockets, &event) == 0 &&
        epoll_ctl(client->epoll, EPOLL_CTL_ADD, client->wake_fd, &event) == 0)
        return client;
    rf_fail(err, RF_UNAVAILABLE, "cannot start the HTTP client: %s; raise the limit on open files",
            strerror(errno));
    rf_http_close(client);
    return NULL;
}

static void drop(rf_http_client *client, entry *call) {
    if (call->transfer.easy)
        curl_multi_remove_handle(client->multi, call->transfer.easy);
    rf_transfer_free(&call->transfer);
    free(call);
}

static void drop_all(rf_http_client *client, struct queue *queues, size_t count) {
    for (entry *call; (call = take_first(queues, count));)
        drop(client, call);
}

void rf_http_close(rf_http_client *client) {
    drop_all(client, &client->in_flight, 1);
    drop_all(client, &client->streams, 1);
    drop_all(client, &client->delayed, 1);
    drop_all(client, client->queued, RF_HTTP_PRIORITIES);
    size_t cursor = 0;
    for (pool *each; (each = rf_map_next(&client->pools, &cursor));) {
        drop_all(client, each->waiting, RF_HTTP_PRIORITIES);
        free(each->name);
        free(each);
    }
    rf_map_free(&client->pools);
    if (client->multi) {
        curl_multi_cleanup(client->multi);
        curl_share_cleanup(client->share);
    }
    close(client->wake_fd);
    close(client->sockets);
    close(client->epoll);
    free(client);
}

int rf_http_fd(const rf_http_client *client) {
    return client->epoll;
}

void rf_http_wake(rf_http_client *client) {
    if (!client->woken)
        client->woken = eventfd_write(client->wake_fd, 1) == 0;
}

void rf_http_hold_last(rf_http_client *client, bool on) {
    client->holds_last = on;
    rf_http_wake(client);
}

static int watch_socket(CURL *easy, curl_socket_t socket, int what, void *context, void *unused) {
    (void)easy, (void)unused;
    const rf_http_client *client = context;
    struct epoll_event event = {.data.fd = socket};
    event.events = (what & CURL_POLL_IN ? EPOLLIN : 0U) | (what & CURL_POLL_OUT ? EPOLLOUT : 0U);
    // If the socket can't be watched, its call times out.
    if (what == CURL_POLL_REMOVE)
        epoll_ctl(client->sockets, EPOLL_CTL_DEL, socket, NULL);
    else if (epoll_ctl(client->sockets, EPOLL_CTL_ADD, socket, &event) != 0)
        epoll_ctl(client->sockets, EPOLL_CTL_MOD, socket, &event);
    return 0;
}

static void init_curl(void) {
    curl_global_init(CURL_GLOBAL_DEFAULT);
}

// Clients come and go on several threads. Before libcurl 7.84, neither its global set-up nor its
// clean-up is thread-safe, so it is set up once and never cleaned up.
static void start_curl(rf_http_client *client) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, init_curl);
    client->multi = curl_multi_init();
    curl_multi_setopt(client->multi, CURLMOPT_SOCKETFUNCTION, watch_socket);
    curl_multi_setopt(client->multi, CURLMOPT_SOCKETDATA, client);
    curl_multi_setopt(client->multi, CURLMOPT_MAXCONNECTS, 2L * (long)client->most_calls);
    client->share = curl_share_init();
    curl_share_setopt(client->share, CURLSHOPT_SHARE, CURL_LOCK_DATA_SSL_SESSION);
}

static pool *join_pool(rf_http_client *client, const char *name) {
    pool *found = rf_map_get(&client->pools, name);
    if (!found) {
        found = rf_heap_alloc(sizeof *found);
        found->name = rf_heap_strdup(name);
        init_queues(found->waiting);
        rf_map_put(&client->pools, found->name, found);
    }
    found->calls++;
    return found;
}

size_t rf_http_pool_limit(const rf_http_client *client) {
    size_t half = (client->most_calls + 1) / 2;
    return half < RF_HTTP_CALLS_PER_POOL ? half : RF_HTTP_CALLS_PER_POOL;
}

// A pool never has more calls in flight than the client has free slots, so pools that hang always
// leave slots for the others. RF_HTTP_LAST calls may use only three quarters of a pool's limit.
static bool has_room(const rf_http_client *client, const pool *in, rf_http_priority priority) {
    size_t limit = rf_http_pool_limit(client),
           vacant = client->most_calls - client->in_flight_count;
    limit = vacant < limit ? vacant : limit;
    return in->in_flight < limit - (priority == RF_HTTP_LAST ? limit / 4 : 0);
}

static void requeue_next(rf_http_client *client, pool *in) {
    for (rf_http_priority i = RF_HTTP_FIRST; i < RF_HTTP_PRIORITIES; i++) {
        entry *next = has_room(client, in, i) ? take_first(&in->waiting[i], 1) : NULL;
        if (next) {
            TAILQ_INSERT_HEAD(&client->queued[i], next, link);
            return;
        }
    }
}

static void leave_pool(rf_http_client *client, pool *left) {
    requeue_next(client, left);
    if (--left->calls == 0) {
        rf_map_remove(&client->pools, left->name);
        free(left->name);
        free(left);
    }
}

// Keeps `delayed` sorted by due time. The list is short: it holds only retries of recent failures.
static void delay(rf_http_client *client, entry *call) {
    call->due = rf_transfer_clock(CLOCK_MONOTONIC) + call->transfer.call.delay;
    entry *before = TAILQ_LAST(&client->delayed, queue);
    while (before && before->due > call->due)
        before = TAILQ_PREV(before, queue, link);
    if (before)
        TAILQ_INSERT_AFTER(&client->delayed, before, call, link);
    else
        TAILQ_INSERT_HEAD(&client->delayed, call, link);
}

// A write that is sent just before its deadline would time out, and its outcome would be unknown.
// So a write isn't sent in the last tenth of its time, and then it has certainly had no effect.
static int64_t last_moment_to_send(const rf_http_call *call) {
    int64_t left = call->deadline - rf_transfer_clock(CLOCK_REALTIME);
    return call->once && left > 0 ? call->deadline - left / 10 : call->deadline;
}

void rf_http_send(rf_http_client *client, const rf_http_call *call) {
    if (!client->multi)
        start_curl(client);
    entry *added = rf_heap_alloc(sizeof *added);
    added->transfer.call = *call;
    added->transfer.send_by = last_moment_to_send(call);
    if (!call->take)
        added->pool = join_pool(client, call->pool ? call->pool : call->origin);
    if (call->delay > 0 || call->take)
        delay(client, added);
    else
        TAILQ_INSERT_TAIL(&client->queued[call->priority], added, link);
    rf_http_wake(client);
}

// Only marks them, since libcurl can't remove a handle from inside a callback.
void rf_http_cancel_streams(rf_http_client *client, const void *owner) {
    struct queue *queues[] = {&client->delayed, &client->streams};
    for (size_t i = 0; i < RF_COUNT(queues); i++)
        for (entry *call = TAILQ_FIRST(queues[i]); call; call = TAILQ_NEXT(call, link))
            if (!call->pool && call->transfer.call.owner == owner)
                call->transfer.cancelled = client->has_cancelled = true;
    rf_http_wake(client);
}

static void drop_cancelled(rf_http_client *client, struct queue *from) {
    for (entry *call = TAILQ_FIRST(from), *next; call; call = next) {
        next = TAILQ_NEXT(call, link);
        if (call->transfer.cancelled) {
            TAILQ_REMOVE(from, call, link);
            drop(client, call);
        }
    }
}

static void finish(rf_http_client *client, entry *call) {
    if (call->pool)
        leave_pool(client, call->pool);
    if (!call->transfer.cancelled)
        call->transfer.call.done(call->transfer.call.owner, &call->transfer.result);
    rf_transfer_free(&call->transfer);
    free(call);
}

static bool start_transfer(rf_http_client *client, entry *call) {
    rf_transfer *transfer = &call->transfer;
    if (transfer->cancelled || !rf_transfer_begin(transfer, client->share, &client->buffered))
        return false;
    curl_easy_setopt(transfer->easy, CURLOPT_PRIVATE, call);
    if (curl_multi_add_handle(client->multi, transfer->easy) == CURLM_OK)
        return true;
    rf_transfer_end(transfer, CURLE_FAILED_INIT);
    return false;
}

static void launch(rf_http_client *client, entry *call) {
    if (!start_transfer(client, call)) {
        finish(client, call);
    } else if (!call->pool) {
        TAILQ_INSERT_TAIL(&client->streams, call, link);
    } else {
        TAILQ_INSERT_TAIL(&client->in_flight, call, link);
        client->in_flight_count++;
        client->in_flight_last += call->transfer.call.priority == RF_HTTP_LAST;
        call->launched = rf_transfer_clock(CLOCK_MONOTONIC);
        call->pool->in_flight++;
        call->replies_before = call->pool->replies;
        requeue_next(client, call->pool);
    }
}

static void launch_queued(rf_http_client *client) {
    entry *call = NULL;
    size_t priorities = client->holds_last ? RF_HTTP_LAST : RF_HTTP_PRIORITIES;
    while (client->in_flight_count < client->most_calls &&
           (call = take_first(client->queued, priorities))) {
        if (has_room(client, call->pool, call->transfer.call.priority))
            launch(client, call);
        else
            TAILQ_INSERT_TAIL(&call->pool->waiting[call->transfer.call.priority], call, link);
    }
}

// Queues the delayed calls that are due. Returns the time until the next delayed call is due.
static int64_t queue_due(rf_http_client *client) {
    int64_t now = rf_transfer_clock(CLOCK_MONOTONIC);
    for (entry *call; (call = TAILQ_FIRST(&client->delayed));) {
        if (call->due > now)
            return call->due - now;
        TAILQ_REMOVE(&client->delayed, call, link);
        if (call->pool)
            TAILQ_INSERT_TAIL(&client->queued[call->transfer.call.priority], call, link);
        else
            launch(client, call);
    }
    return RF_NEVER;
}

static void serve_sockets(rf_http_client *client) {
    struct epoll_event events[2 * RF_HTTP_CALLS];
    int count = epoll_wait(client->sockets, events, RF_COUNT(events), 0), running = 0;
    // Given no flags, libcurl asks the socket itself what it is ready for.
    for (int i = 0; i < count; i++)
        curl_multi_socket_action(client->multi, events[i].data.fd, 0, &running);
    curl_multi_socket_action(client->multi, CURL_SOCKET_TIMEOUT, 0, &running);
}

// Fails the waiting RF_HTTP_LAST calls of a pool that gave no reply for a whole time-out. Otherwise
// they would be sent a few at a time, and each group would take another time-out to fail.
static void fail_background_calls(rf_http_client *client, pool *silent) {
    struct queue shed = TAILQ_HEAD_INITIALIZER(shed);
    TAILQ_CONCAT(&shed, &silent->waiting[RF_HTTP_LAST], link);
    for (entry *call; (call = take_first(&shed, 1));) {
        call->transfer.result =
            (rf_http_result){.end = RF_HTTP_LATE, .reason = "other calls timed out"};
        finish(client, call);
    }
}

static void leave_flight(rf_http_client *client, entry *call) {
    TAILQ_REMOVE(&client->in_flight, call, link);
    client->in_flight_count--;
    client->in_flight_last -= call->transfer.call.priority == RF_HTTP_LAST;
    call->pool->in_flight--;
    rf_http_end end = call->transfer.result.end;
    call->pool->replies += end == RF_HTTP_REPLIED;
    double took = (double)(rf_transfer_clock(CLOCK_MONOTONIC) - call->launched);
    if (end == RF_HTTP_REPLIED)
        client->usual_time += (took - client->usual_time) / SMOOTHING;
    if (end == RF_HTTP_TIMED_OUT && call->pool->replies == call->replies_before)
        fail_background_calls(client, call->pool);
}

static void finish_completed(rf_http_client *client) {
    int left = 0;
    for (const CURLMsg *message; (message = curl_multi_info_read(client->multi, &left));) {
        char *owner = NULL;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &owner);
        entry *call = (void *)owner;
        rf_transfer_end(&call->transfer, message->data.result);
        curl_multi_remove_handle(client->multi, call->transfer.easy);
        if (call->pool)
            leave_flight(client, call);
        else
            TAILQ_REMOVE(&client->streams, call, link);
        finish(client, call);
    }
}

// Whether replies are being batched. While any call above RF_HTTP_LAST is in flight, only such
// calls are counted, so that a large sweep doesn't delay the replies to a few urgent calls.
static bool is_batching(const rf_http_client *client) {
    size_t urgent = client->in_flight_count - client->in_flight_last;
    return (urgent ? urgent : client->in_flight_last) >= BATCH_FROM;
}

// Stops watching the sockets until the next batch is due. Returns the time until then, or RF_NEVER
// if replies aren't being batched.
static int64_t mute_sockets(rf_http_client *client, int64_t now) {
    bool sockets_muted = is_batching(client) && client->next_batch > now;
    struct epoll_event event = {.events = sockets_muted ? 0 : EPOLLIN};
    if (sockets_muted != client->sockets_muted)
        epoll_ctl(client->epoll, EPOLL_CTL_MOD, client->sockets, &event);
    client->sockets_muted = sockets_muted;
    return sockets_muted ? client->next_batch - now : RF_NEVER;
}

// Delivers the replies that have arrived. Returns false if they must wait for the next batch.
static bool deliver_replies(rf_http_client *client, int64_t now) {
    if (is_batching(client) && client->next_batch > now)
        return false;
    finish_completed(client);
    int64_t pause = (int64_t)(client->usual_time / BATCHES_PER_CALL);
    client->next_batch = now + (pause < LONGEST_BATCH_MS ? pause : LONGEST_BATCH_MS);
    return true;
}

int64_t rf_http_poll(rf_http_client *client) {
    eventfd_t wakes = 0;
    if (client->woken)
        client->woken = eventfd_read(client->wake_fd, &wakes) != 0;
    if (!client->multi)
        return RF_NEVER;
    if (client->has_cancelled) {
        drop_cancelled(client, &client->delayed);
        drop_cancelled(client, &client->streams);
        client->has_cancelled = false;
    }
    serve_sockets(client);
    int64_t now = rf_transfer_clock(CLOCK_MONOTONIC);
    bool delivered = deliver_replies(client, now);
    int64_t wait = queue_due(client);
    launch_queued(client);
    if (!delivered && !is_batching(client))
        rf_http_wake(client); // an urgent call has just been launched, which ends the batching
    int64_t pause = mute_sockets(client, now);
    wait = pause < wait ? pause : wait;
    long curl_wait = -1;
    curl_multi_timeout(client->multi, &curl_wait);
    return curl_wait >= 0 && curl_wait < wait ? curl_wait : wait;
}
