// The dispatcher's own types. dispatch.c forms batches and checks their accounts, job.c runs an
// adapter, exchange.c takes one call from asked to answered, pages.c bounds its cost, and room.c
// paces writes.
#ifndef ADAPTERS_CLOUD_DISPATCH_H
#define ADAPTERS_CLOUD_DISPATCH_H

#include "adapters/cloud/limiter.h"
#include "adapters/cloud/provider.h"
#include "adapters/http/client.h"
#include "refold/map.h"

#include <sys/queue.h>

typedef struct rf_batch rf_batch;
typedef struct rf_exchange rf_exchange;
typedef struct rf_command rf_command;

typedef struct {
    rf_cloud cloud;
    rf_cloud_options options;
    rf_http_client *http;
    const rf_provider *const *providers;
    void **states; // by provider; NULL until it is first needed
    size_t provider_count;
    uint64_t jitter;
    LIST_HEAD(, rf_batch) batches;
    STAILQ_HEAD(, rf_batch) unsealed; // begun since the last poll
    rf_map joinable;                  // those of them that hold reads, by key
    STAILQ_HEAD(, rf_job) ready;
    rf_arena arena;
    rf_map accounts; // by a session's credentials
    rf_map probing;  // the batch that is asking for its account, by its probe_key
    rf_map turns;    // the last job in each line, by its `turn`
    rf_limiter *limiter;
    int64_t now; // of the poll
    LIST_HEAD(, rf_permit) permits;
    rf_map habits;        // the rf_call that each sort of write last made
    rf_command *commands; // those that run
} rf_dispatcher;

struct rf_permit {
    rf_pass pass;
    bool spent;
    LIST_ENTRY(rf_permit) link;
};

// A batch's jobs of one kind.
typedef struct rf_peers {
    const rf_kind *kind;
    rf_job **jobs;
    size_t count, capacity;
    struct rf_peers *next;
} rf_peers;

struct rf_batch {
    rf_dispatcher *dispatcher;
    rf_arena arena; // holds the jobs and the exchanges too
    const rf_provider *provider;
    rf_session session;
    rf_identity where;
    const rf_value *config;
    const char *account;
    rf_result failure; // with a fault, the result of every task
    rf_peers *kinds;
    size_t holds;     // jobs that haven't ended, and exchanges that aren't answered
    size_t kept_size; // of its exchanges
    rf_map reads, memos;
    SLIST_HEAD(, rf_exchange) exchanges;
    const char *probe_key;
    STAILQ_HEAD(, rf_batch) followers; // wait for this batch's probe
    STAILQ_ENTRY(rf_batch) link;       // in `unsealed`, and then in `followers`
    LIST_ENTRY(rf_batch) alive;
};

struct rf_job {
    rf_task task;
    void *cookie;
    rf_batch *batch;
    rf_peers *peers; // NULL in a probe, the job that asks for the batch's account
    rf_arena *arena; // during a run
    size_t awaited;
    size_t started;           // reads that it was the first to ask for
    const rf_reply *too_many; // the answer to each call past its limit
    rf_exchange *write;
    const char *turn; // the line that it has joined
    rf_job *behind;   // the next in that line
    unsigned rounds;  // how often it has started over
    bool excused, ended;
    STAILQ_ENTRY(rf_job) link;
};

typedef struct rf_waiter {
    rf_job *job;
    STAILQ_ENTRY(rf_waiter) link;
} rf_waiter;

struct rf_exchange {
    rf_batch *batch;
    rf_reply reply;
    bool answered;
    bool harmless; // a failure that certainly had no effect
    STAILQ_HEAD(, rf_waiter) waiters;
    SLIST_ENTRY(rf_exchange) link;
    rf_arena kept; // the reply's value
    size_t kept_size;
    // Until it is answered:
    rf_arena arena;
    rf_call call;
    rf_http_request request;
    rf_http_call sending;
    rf_pass pass;
    bool paid; // by the task's room
    const char *user_agent;
    unsigned retries, pages;
    int64_t pause;           // before the request is first sent
    int64_t sent_at, waited; // the last request, and for all the replies
    uint64_t *asked;         // a hash of each page's parameters
    rf_value *lists;         // the items of the pages so far, by name
};

// False if the job must wait. Otherwise the result is final, and may point into the arena.
bool rf_job_run(rf_job *job, rf_arena *arena, rf_result *result);
bool rf_job_writes(const rf_job *job);
void rf_job_unlock(rf_job *job);

// The exchange is answered at once if the call can't be encoded.
rf_exchange *rf_exchange_start(const rf_job *asker, const rf_call *call);
// Makes the job ready when this, and all else that it awaits, is answered.
void rf_exchange_await(rf_exchange *exchange, rf_job *job);
// Goes on with one whose pass the limiter has given back.
void rf_exchange_proceed(rf_exchange *exchange);
// A reply for a call that refold itself refuses to make.
rf_reply rf_reply_invalid(rf_arena *arena, const char *operation, const char *reason);
// The same, with RF_CODE_TOO_LARGE.
rf_reply rf_reply_too_large(rf_arena *arena, const char *operation, const char *excess);

bool rf_is_too_dense(rf_bytes body);
// The page, with the items of the pages before it at the front of its lists.
const rf_value *rf_pages_merge(rf_exchange *exchange, const rf_value *page);
// Counts a page. Says which limit forbids asking for the next, or gives NULL.
const char *rf_pages_excess(rf_arena *arena, rf_exchange *exchange, const rf_value *next);
// Counts what the exchange keeps against its batch. False if that is too much.
bool rf_batch_can_keep(rf_exchange *exchange);
void rf_pages_drop(rf_exchange *exchange);

// As rf_cloud_ops has them.
rf_permit *rf_permit_reserve(rf_cloud *cloud, const rf_task *task, void *cookie, int64_t now,
                             bool *granted);
void rf_permit_release(rf_cloud *cloud, rf_permit *permit, int64_t now);
// Whether the job's room has paid for this write.
bool rf_permit_spend(const rf_job *job, const rf_call *call, const rf_gate *gate);

// Makes the jobs ready whose commands have ended.
void rf_commands_poll(rf_dispatcher *self, int64_t *wake);
void rf_commands_close(rf_dispatcher *self);

// Frees the batch with its last hold.
void rf_batch_release(rf_batch *batch);

#endif
