// Runs an adapter once, serves what it asks for, and holds it to one write.
#include "adapters/cloud/dispatch.h"
#include "refold/cloud_limits.h"

#include <stdarg.h>
#include <stdio.h>

const rf_task *rf_job_task(const rf_job *job) {
    return &job->task;
}

rf_arena *rf_job_arena(rf_job *job) {
    return job->arena;
}

const char *rf_job_account(const rf_job *job) {
    return job->batch->account;
}

int64_t rf_job_now(const rf_job *job) {
    return job->batch->dispatcher->now;
}

const rf_session *rf_job_session(const rf_job *job) {
    return &job->batch->session;
}

void *rf_job_context(const rf_job *job) {
    return job->batch->dispatcher->options.context;
}

size_t rf_job_peer_count(const rf_job *job) {
    return job->peers->count;
}

const rf_task *rf_job_peer(const rf_job *job, size_t index) {
    return &job->peers->jobs[index]->task;
}

rf_arena *rf_job_batch_arena(rf_job *job) {
    return &job->batch->arena;
}

const void *rf_job_memo(const rf_job *job, const char *name) {
    return rf_map_get(&job->batch->memos, name);
}

void rf_job_set_memo(rf_job *job, const char *name, const void *memo) {
    if (memo)
        rf_map_put(&job->batch->memos, rf_strdup(&job->batch->arena, name), (void *)memo);
}

static void name_call(rf_result *result, const rf_reply *reply) {
    result->call = reply->call;
    result->code = reply->code;
    result->request_id = reply->request_id;
}

bool rf_job_fail(rf_result *result, const rf_reply *reply) {
    name_call(result, reply);
    result->outcome = RF_REFUSED;
    result->fault = reply->fault;
    result->message = reply->message;
    return true;
}

bool rf_job_refuse(rf_job *job, rf_result *result, rf_fault fault, const char *format, ...) {
    char text[sizeof(rf_error)];
    va_list args;
    va_start(args, format);
    (void)vsnprintf(text, sizeof text, format, args);
    va_end(args);
    result->outcome = RF_REFUSED;
    result->fault = fault;
    result->message = rf_one_line(job->arena, text, sizeof text);
    return true;
}

void rf_job_excuse_write(rf_job *job) {
    job->excused = true;
}

void rf_job_reject_write(rf_job *job) {
    job->rejected = true;
}

bool rf_job_writes(const rf_job *job) {
    rf_task_type type = job->task.type;
    return type == RF_TASK_CREATE || type == RF_TASK_UPDATE || type == RF_TASK_DELETE ||
           type == RF_TASK_ORPHAN;
}

// NULL if the job has made too many calls.
static rf_exchange *shared_read(rf_job *job, const rf_call *call) {
    RF_SCRATCH(scratch);
    rf_batch *batch = job->batch;
    const char *key = rf_format(&scratch, "%d %s %s %s", call->mode, call->service, call->operation,
                                rf_count(call->params) ? rf_json(&scratch, call->params) : "");
    rf_exchange *exchange = rf_map_get(&batch->reads, key);
    if (!exchange && job->started < RF_MOST_TASK_CALLS) {
        job->started++;
        exchange = rf_exchange_start(job, call);
        rf_map_put(&batch->reads, rf_strdup(&batch->arena, key), exchange);
    }
    return exchange;
}

static uint64_t hash_of_write(const rf_job *job, const char *operation, const rf_value *params) {
    RF_SCRATCH(scratch);
    const char *id = job->task.identity.id;
    return rf_hash(rf_format(&scratch, "%s %s %s", id ? id : "", operation,
                             rf_count(params) ? rf_json(&scratch, params) : ""));
}

bool rf_job_repeats_step(const rf_job *job, const char *operation, const rf_value *params) {
    if (job->write || !rf_has_str(job->task.steps_taken, operation))
        return false;
    const rf_dispatcher *dispatcher = job->batch->dispatcher;
    uint64_t hash = hash_of_write(job, operation, params);
    for (size_t i = 0; i < RF_COUNT(dispatcher->steps); i++)
        if (dispatcher->steps[i] == hash)
            return true;
    return false;
}

static void remember_step(const rf_job *job) {
    rf_dispatcher *dispatcher = job->batch->dispatcher;
    dispatcher->steps[dispatcher->step_count++ % RF_COUNT(dispatcher->steps)] = job->write_hash;
}

// NULL if the job may not make this call.
static rf_exchange *only_write(rf_job *job, const rf_call *call) {
    if (!job->write && rf_job_writes(job)) {
        if (job->task.type == RF_TASK_UPDATE || job->task.type == RF_TASK_DELETE)
            job->write_hash = hash_of_write(job, call->operation, call->params);
        job->write = rf_exchange_start(job, call);
    }
    return job->write && rf_eq(job->write->reply.call, call->operation) ? job->write : NULL;
}

static const rf_reply *forbid(rf_job *job, const rf_call *call) {
    if (job->too_many)
        return job->too_many;
    rf_arena *arena = &job->batch->arena;
    rf_reply reply =
        call->mode == RF_WRITE
            ? rf_reply_invalid(arena, call->operation,
                               "this step may make no further write; report this as a bug")
            : rf_reply_too_large(
                  arena, call->operation,
                  rf_format(arena, "the reading takes more than %d calls", RF_MOST_TASK_CALLS));
    return job->too_many = rf_memdup(arena, &reply, sizeof reply);
}

const rf_reply *rf_job_ask(rf_job *job, const rf_call *call) {
    rf_exchange *exchange = call->mode == RF_WRITE ? only_write(job, call) : shared_read(job, call);
    if (!exchange)
        return forbid(job, call);
    if (exchange->answered)
        return &exchange->reply;
    rf_exchange_await(exchange, job);
    return NULL;
}

// Sets the result from the write's reply, as the table in job.h says.
static void follow_write(rf_job *job, rf_result *result) {
    const rf_exchange *write = job->write;
    const rf_reply *reply = &write->reply;
    if (!reply->fault && rf_job_leave_running(job, reply, result))
        return;
    bool failed = result->fault || result->outcome == RF_REFUSED;
    name_call(result, reply);
    if (!reply->fault) {
        if (failed && !job->rejected)
            result->outcome = RF_UNKNOWN;
        if (result->outcome == RF_UNKNOWN)
            result->fault = RF_FAULT_UNKNOWN;
    } else if (!write->harmless) {
        rf_job_fail(result, reply);
        result->outcome = RF_UNKNOWN;
    } else if (failed || !job->excused) {
        result->outcome = RF_REFUSED;
        result->fault = result->fault ? result->fault : reply->fault;
        result->message = rf_blank(result->message) ? reply->message : result->message;
    }
}

static bool run_adapter(rf_job *job, rf_result *result) {
    const rf_batch *batch = job->batch;
    if (!job->peers)
        return batch->provider->identify(job, result);
    if (batch->failure.fault) {
        *result = batch->failure;
        return true;
    }
    return job->task.type == RF_TASK_CONNECT || batch->provider->run(job, result);
}

bool rf_job_run(rf_job *job, rf_arena *arena, rf_result *result) {
    job->arena = arena;
    job->excused = job->rejected = false;
    bool complete = run_adapter(job, result);
    if (job->write && !job->write->answered)
        return false;
    if (!complete && job->awaited)
        return false;
    if (!complete)
        rf_job_refuse(job, result, RF_FAULT_INVALID,
                      "this step waits for a call that it never made; report this as a bug");
    bool partly = result->outcome == RF_PARTLY;
    if (job->write)
        follow_write(job, result);
    else if (job->task.follows_update && !result->fault)
        rf_job_refuse(job, result, RF_FAULT_NOT_YET, "reads don't show its previous update yet");
    // A step that is still running has the outcome "unknown" until a poll ends it.
    bool was_accepted = partly && job->write && !job->write->reply.fault;
    if (job->write_hash && (was_accepted || result->outcome == RF_PARTLY))
        remember_step(job);
    if (job->peers) {
        result->account = job->batch->account;
        result->principal = job->batch->principal;
    }
    return true;
}
