// The dispatcher's own types. The dispatcher runs the engine's tasks against the real clouds:
//
//     a job       is one task in progress; job.c runs its adapter
//     a batch     is the jobs that share credentials and replies; dispatch.c forms batches
//     an exchange is one API call with its retries and pages; see exchange.c and pages.c
//     a probe     is the job that finds out which account a batch's credentials are for
//     a permit    is rate limit capacity reserved for one write; see permit.c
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
    STAILQ_HEAD(, rf_batch) unsealed; // batches begun since the last poll
    rf_map joinable;                  // the unsealed batches that further reads may join
    STAILQ_HEAD(, rf_job) ready;
    rf_arena arena;
    rf_map accounts; // by a session's credentials
    rf_map probing;  // by probe_key: the batch that is asking which account its credentials are for
    rf_map locks;    // by lock name: the last job in the queue for that lock
    rf_limiter *limiter;
    int64_t now; // the time of the current poll
    LIST_HEAD(, rf_permit) permits;
    rf_map last_writes;   // by kind and type of write: the rf_call last made
    rf_command *commands; // the credential commands that are running
    // Hashes of the latest requests that ended RF_PARTLY, as a ring. They stay out of the journal,
    // since a request may hold a secret.
    uint64_t steps[256];
    size_t step_count;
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
    const char *principal; // NULL unless the batch waited for a probe
    rf_result failure;     // if it has a fault, it is the result of every task
    rf_peers *kinds;
    size_t holds;     // a reference count: unfinished jobs and exchanges
    size_t kept_size; // the bytes that its exchanges keep
    rf_map reads, memos;
    SLIST_HEAD(, rf_exchange) exchanges;
    const char *probe_key;
    STAILQ_HEAD(, rf_batch) followers; // the batches that wait for this batch's probe
    STAILQ_ENTRY(rf_batch) link;       // in `unsealed`, and then in `followers`
    LIST_ENTRY(rf_batch) alive;
};

struct rf_job {
    rf_task task;
    void *cookie;
    rf_batch *batch;
    rf_peers *peers; // NULL in a probe
    rf_arena *arena; // during a run
    size_t awaited;
    size_t started;           // reads that it started, not counting those it joined
    const rf_reply *too_many; // the reply to every call past the job's limit
    rf_exchange *write;
    uint64_t write_hash;
    const char *lock;      // the name of the lock that it holds or waits for
    rf_job *next_for_lock; // the job that gets that lock next
    unsigned restarts;     // how often rf_job_start_over has restarted it
    bool excused, rejected, ended;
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
    bool harmless; // the call failed, and certainly had no effect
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
    bool prepaid; // the task's permit has taken this call's rate limit token
    const char *user_agent;
    unsigned retries, pages;
    int64_t pause;           // the delay before the request is first sent
    int64_t sent_at, waited; // the last request's time; the total wait for replies
    uint64_t *asked;         // a hash of each page's parameters
    rf_value *lists;         // the items of the pages so far, by name
};

// False if the job must wait. Otherwise the result is final, and may point into the arena.
bool rf_job_run(rf_job *job, rf_arena *arena, rf_result *result);
bool rf_job_writes(const rf_job *job);
void rf_job_unlock(rf_job *job);

// The exchange is answered at once if the call can't be encoded.
rf_exchange *rf_exchange_start(const rf_job *asker, const rf_call *call);
// Makes the job ready once this exchange, and everything else that the job awaits, is answered.
void rf_exchange_await(rf_exchange *exchange, rf_job *job);
// Continues an exchange that has waited for the rate limiter.
void rf_exchange_proceed(rf_exchange *exchange);
// A reply for a call that refold itself refuses to make.
rf_reply rf_reply_invalid(rf_arena *arena, const char *operation, const char *reason);
// Like rf_reply_invalid, with the code RF_CODE_TOO_LARGE.
rf_reply rf_reply_too_large(rf_arena *arena, const char *operation, const char *excess);

bool rf_has_too_many_values(rf_bytes body);
// The page, with the items of the pages before it at the front of its lists.
const rf_value *rf_pages_merge(rf_exchange *exchange, const rf_value *page);
// Counts a page. If a limit forbids asking for the next page, describes that limit. Otherwise NULL.
const char *rf_pages_excess(rf_arena *arena, rf_exchange *exchange, const rf_value *next);
// Counts the exchange's replies towards its batch's memory limit. False if they don't fit.
bool rf_batch_can_keep(rf_exchange *exchange);
void rf_pages_drop(rf_exchange *exchange);

// `reserve` and `release` of rf_cloud_ops.
rf_permit *rf_permit_reserve(rf_cloud *cloud, const rf_task *task, void *cookie, int64_t now,
                             bool *granted);
void rf_permit_release(rf_cloud *cloud, rf_permit *permit, int64_t now);
// Uses up the job's permit. True if the permit took its token from the gate that this call needs.
bool rf_permit_spend(const rf_job *job, const rf_call *call, const rf_gate *gate);

// Wakes the jobs whose credential commands have ended.
void rf_commands_poll(rf_dispatcher *self, int64_t *wake);
void rf_commands_close(rf_dispatcher *self);

// Drops one of the batch's `holds`, and frees the batch with the last.
void rf_batch_release(rf_batch *batch);

#endif
