// rf_cloud for the real clouds: gathers tasks into batches, finds each batch's account, and runs
// the jobs that are ready.
#include "adapters/cloud/dispatch.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static rf_identity copy_identity(rf_arena *arena, const rf_identity *from) {
    return (rf_identity){
        .config = rf_strdup(arena, from->config),
        .account = rf_strdup(arena, from->account),
        .region = rf_strdup(arena, from->region),
        .key = rf_strdup(arena, from->key),
        .id = rf_strdup(arena, from->id),
        .locator = rf_strdup(arena, from->locator),
    };
}

static void fail_batch(rf_batch *batch, rf_fault fault, const char *message) {
    batch->failure.outcome = RF_REFUSED;
    batch->failure.fault = fault;
    batch->failure.message = rf_one_line(&batch->arena, message, sizeof(rf_error));
}

static void begin_session(rf_batch *batch, const rf_kind *kind) {
    rf_dispatcher *self = batch->dispatcher;
    rf_error err;
    for (size_t i = 0; i < self->provider_count; i++) {
        const rf_provider *provider = self->providers[i];
        if (kind && !rf_eq(kind->cloud, provider->cloud))
            continue;
        if (!self->states[i])
            self->states[i] = provider->open();
        batch->provider = provider;
        rf_config config = {batch->where.config, batch->config, &self->options};
        if (!rf_blank(config.key) && !config.spec)
            fail_batch(
                batch, RF_FAULT_DENIED,
                rf_format(&batch->arena, "unknown ProviderConfig %s; apply it again", config.key));
        else if (!provider->begin(self->states[i], &batch->arena, &batch->where, &config,
                                  &batch->session, &err))
            fail_batch(batch, RF_FAULT_DENIED,
                       config.spec ? rf_format(&batch->arena, "%s: %s", config.key, err.text)
                                   : err.text);
        return;
    }
    fail_batch(batch, RF_FAULT_INVALID, "this build cannot reach the kind's cloud; upgrade refold");
}

static rf_batch *new_batch(rf_dispatcher *self, const rf_task *task) {
    rf_batch *batch = rf_heap_alloc(sizeof *batch);
    batch->dispatcher = self;
    batch->where = copy_identity(&batch->arena, &task->identity);
    batch->config = rf_copy(&batch->arena, task->config);
    STAILQ_INIT(&batch->followers);
    LIST_INSERT_HEAD(&self->batches, batch, alive);
    STAILQ_INSERT_TAIL(&self->unsealed, batch, link);
    return batch;
}

static void free_batch(rf_batch *batch) {
    LIST_REMOVE(batch, alive);
    for (rf_exchange *each = SLIST_FIRST(&batch->exchanges); each; each = SLIST_NEXT(each, link)) {
        rf_arena_free(&each->arena);
        rf_arena_free(&each->kept);
    }
    rf_map_free(&batch->reads);
    rf_map_free(&batch->memos);
    rf_arena_free(&batch->arena);
    free(batch);
}

void rf_batch_release(rf_batch *batch) {
    if (--batch->holds == 0)
        free_batch(batch);
}

static rf_batch *batch_for(rf_dispatcher *self, const rf_task *task) {
    bool seeks = task->type == RF_TASK_LIST && task->tags;
    bool in_parent = task->discovers && !rf_blank(task->identity.locator);
    if (task->type != RF_TASK_READ && !seeks && !in_parent)
        return new_batch(self, task);
    RF_SCRATCH(scratch);
    const rf_identity *where = &task->identity;
    const char *parts[] = {task->kind->cloud,
                           where->config,
                           rf_json(&scratch, task->config),
                           where->account,
                           where->region,
                           task->background ? "background" : "",
                           task->sequel ? "sequel" : "",
                           seeks ? "seek" : "",
                           in_parent ? "list" : ""};
    rf_buf key = {.arena = &scratch};
    for (size_t i = 0; i < RF_COUNT(parts); i++) {
        rf_bytes part = rf_bytes_of(parts[i]);
        rf_buf_format(&key, "%zu:%s", part.size, part.data);
    }
    rf_batch *batch = rf_map_get(&self->joinable, key.data);
    if (!batch) {
        batch = new_batch(self, task);
        rf_map_put(&self->joinable, rf_strdup(&batch->arena, key.data), batch);
    }
    return batch;
}

static void join_peers(rf_batch *batch, rf_job *job) {
    rf_peers **at = &batch->kinds;
    while (*at && (*at)->kind != job->task.kind)
        at = &(*at)->next;
    if (!*at)
        *at = RF_NEW(&batch->arena, rf_peers, 1);
    rf_peers *peers = *at;
    peers->kind = job->task.kind;
    if (peers->count == peers->capacity) {
        peers->capacity = peers->capacity * 2 + 1;
        rf_job **jobs = RF_NEW(&batch->arena, rf_job *, peers->capacity);
        for (size_t i = 0; i < peers->count; i++)
            jobs[i] = peers->jobs[i];
        peers->jobs = jobs;
    }
    job->peers = peers;
    peers->jobs[peers->count++] = job;
}

static rf_job *new_job(rf_batch *batch) {
    rf_job *job = RF_NEW(&batch->arena, rf_job, 1);
    job->batch = batch;
    batch->holds++;
    return job;
}

static void start(rf_cloud *cloud, const rf_task *task, void *cookie) {
    rf_dispatcher *self = (rf_dispatcher *)cloud;
    rf_batch *batch = batch_for(self, task);
    rf_job *job = new_job(batch);
    job->task = *task;
    job->task.identity = copy_identity(&batch->arena, &task->identity); // outlives the task
    job->cookie = cookie;
    join_peers(batch, job);
    rf_http_wake(self->http);
}

static void refuse_other_account(rf_batch *batch) {
    const char *word = batch->provider->account_word ? batch->provider->account_word : "account";
    fail_batch(batch, RF_FAULT_DENIED,
               rf_format(&batch->arena,
                         "the credentials are for %s %s, but this object is in %s %s; use "
                         "credentials for that %s",
                         word, batch->account, word, batch->where.account, word));
}

// Lets the jobs run, now that the batch has its account or has failed.
static void admit(rf_batch *batch) {
    const char *wanted = batch->where.account;
    const char *no_default = batch->failure.fault ? NULL : batch->provider->no_default_account;
    if (no_default && !rf_blank(wanted))
        batch->account = wanted;
    else if (no_default && rf_blank(batch->account))
        fail_batch(batch, RF_FAULT_DENIED, no_default);
    if (!batch->failure.fault && !rf_blank(wanted) && !rf_eq(wanted, batch->account))
        refuse_other_account(batch);
    for (const rf_peers *peers = batch->kinds; peers; peers = peers->next)
        for (size_t i = 0; i < peers->count; i++)
            STAILQ_INSERT_TAIL(&batch->dispatcher->ready, peers->jobs[i], link);
}

// Gives the batch whose probe will find the account of these credentials. If no probe is under way,
// starts one in this batch.
static rf_batch *ask_for_account(rf_batch *batch) {
    rf_dispatcher *self = batch->dispatcher;
    batch->probe_key =
        rf_format(&batch->arena, "%s %s", batch->session.credentials, batch->session.identify_at);
    rf_batch *leader = rf_map_get(&self->probing, batch->probe_key);
    if (!leader) {
        leader = batch;
        rf_map_put(&self->probing, batch->probe_key, batch);
        rf_job *probe = new_job(batch);
        probe->task.type = RF_TASK_CONNECT;
        STAILQ_INSERT_TAIL(&self->ready, probe, link);
    }
    return leader;
}

static void take_account(rf_batch *leader, const rf_result *result) {
    rf_dispatcher *self = leader->dispatcher;
    rf_map_remove(&self->probing, leader->probe_key);
    char *account = result->fault ? NULL : rf_map_get(&self->accounts, leader->session.credentials);
    if (!result->fault && (!account || !rf_eq(account, result->account))) {
        account = rf_strdup(&self->arena, result->account);
        rf_map_put(&self->accounts, rf_strdup(&self->arena, leader->session.credentials), account);
    }
    for (rf_batch *each = STAILQ_FIRST(&leader->followers); each; each = STAILQ_NEXT(each, link)) {
        each->account = account;
        each->principal = rf_strdup(&each->arena, result->principal);
        if (result->fault) {
            // If sign-in failed with "absent" or "conflict", the engine would apply that fault to
            // the task's object. So it is reported as "denied".
            bool misleads = result->fault == RF_FAULT_ABSENT || result->fault == RF_FAULT_CONFLICT;
            fail_batch(each, misleads ? RF_FAULT_DENIED : result->fault, result->message);
            each->failure.call = rf_strdup(&each->arena, result->call);
            each->failure.code = rf_strdup(&each->arena, result->code);
            each->failure.request_id = rf_strdup(&each->arena, result->request_id);
        }
        admit(each);
    }
}

static void seal_batches(rf_dispatcher *self) {
    rf_map_free(&self->joinable);
    for (rf_batch *batch; (batch = STAILQ_FIRST(&self->unsealed));) {
        STAILQ_REMOVE_HEAD(&self->unsealed, link);
        begin_session(batch, batch->kinds->kind);
        if (!batch->failure.fault && !batch->session.expired)
            batch->account = rf_map_get(&self->accounts, batch->session.credentials);
        if (!batch->account && !batch->failure.fault) {
            rf_batch *leader = ask_for_account(batch);
            STAILQ_INSERT_TAIL(&leader->followers, batch, link);
            continue;
        }
        if (batch->session.stale && !batch->failure.fault)
            ask_for_account(batch);
        admit(batch);
    }
}

static void run_ready(rf_dispatcher *self, rf_task_done *done, void *context) {
    for (rf_job *job; (job = STAILQ_FIRST(&self->ready));) {
        STAILQ_REMOVE_HEAD(&self->ready, link);
        RF_SCRATCH(scratch);
        rf_result result = {0};
        if (!rf_job_run(job, &scratch, &result))
            continue;
        if (job->peers)
            done(context, job->cookie, &result);
        else
            take_account(job->batch, &result);
        job->ended = true;
        rf_job_unlock(job);
        job->task = (rf_task){.kind = job->task.kind, .identity = job->task.identity};
        rf_batch_release(job->batch);
    }
}

static void open_gates(rf_dispatcher *self, rf_task_done *done, void *context, int64_t *wake) {
    for (rf_pass *pass; (pass = rf_limiter_next(self->limiter, self->now, wake));)
        if (pass->type == RF_PASS_WRITE)
            done(context, pass->owner, &(rf_result){0});
        else
            rf_exchange_proceed(pass->owner);
}

static void share(rf_cloud *cloud, double part) {
    rf_limiter_share(((rf_dispatcher *)cloud)->limiter, part);
}

static void hold_back(rf_cloud *cloud, bool on) {
    rf_http_hold_last(((rf_dispatcher *)cloud)->http, on);
}

static void poll_cloud(rf_cloud *cloud, rf_task_done *done, void *context, int64_t now,
                       int64_t *wake) {
    rf_dispatcher *self = (rf_dispatcher *)cloud;
    self->now = now;
    seal_batches(self);
    run_ready(self, done, context);
    int64_t wait = rf_http_poll(self->http);
    run_ready(self, done, context);
    rf_commands_poll(self, wake);
    open_gates(self, done, context, wake);
    if (!STAILQ_EMPTY(&self->unsealed) || !STAILQ_EMPTY(&self->ready))
        rf_http_wake(self->http); // rf_http_poll may have consumed the wake-up for this work
    if (wait != RF_NEVER && now + wait < *wake)
        *wake = now + wait;
}

static void close_cloud(rf_cloud *cloud) {
    rf_dispatcher *self = (rf_dispatcher *)cloud;
    rf_http_close(self->http);
    rf_commands_close(self);
    for (rf_batch *batch = LIST_FIRST(&self->batches), *next; batch; batch = next) {
        next = LIST_NEXT(batch, alive);
        free_batch(batch);
    }
    for (size_t i = 0; i < self->provider_count; i++)
        if (self->states[i])
            self->providers[i]->close(self->states[i]);
    rf_map_free(&self->joinable);
    rf_map_free(&self->accounts);
    rf_map_free(&self->probing);
    rf_map_free(&self->locks);
    rf_map_free(&self->last_writes);
    for (rf_permit *permit = LIST_FIRST(&self->permits), *next; permit; permit = next) {
        next = LIST_NEXT(permit, link);
        free(permit);
    }
    rf_limiter_free(self->limiter);
    rf_arena_free(&self->arena);
    free((void *)self->states);
    free(self);
}

rf_cloud *rf_cloud_open_with(const rf_cloud_options *options, const rf_provider *const *providers,
                             size_t count, rf_error *err) {
    static const rf_cloud_ops ops = {.start = start,
                                     .poll = poll_cloud,
                                     .close = close_cloud,
                                     .reserve = rf_permit_reserve,
                                     .release = rf_permit_release,
                                     .share = share,
                                     .hold_back = hold_back};
    size_t most_calls = options->most_calls ? options->most_calls : RF_HTTP_CALLS;
    rf_http_client *http = rf_http_open(most_calls, err);
    if (!http)
        return NULL;
    rf_dispatcher *self = rf_heap_alloc(sizeof *self);
    *self = (rf_dispatcher){
        .cloud = {.ops = &ops, .fd = rf_http_fd(http)},
        .options = *options,
        .http = http,
        .limiter = rf_limiter_new(options->rate_limit, rf_http_pool_limit(http)),
        .providers = providers,
        .states = (void **)rf_heap_alloc(count * sizeof(void *)),
        .provider_count = count,
        .jitter = (uint64_t)time(NULL) << 32 ^ (uint64_t)getpid(),
    };
    if (self->options.call_timeout <= 0)
        self->options.call_timeout = 30 * RF_SECOND;
    STAILQ_INIT(&self->unsealed);
    STAILQ_INIT(&self->ready);
    return &self->cloud;
}
