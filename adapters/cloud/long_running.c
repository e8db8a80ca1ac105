// Turns the replies that are about a long-running operation into the results of tasks.
#include "adapters/cloud/long_running.h"

#include "adapters/cloud/dispatch.h"

// The other members of an operation's record, beside RF_OPERATION_ID.
#define STARTED_BY "call"
#define CREATES "creates"
#define MORE_TO_DO "partly" // the write is one of several that its step needs

rf_long_running rf_job_operation_in(rf_job *job, const rf_reply *reply) {
    const rf_provider *provider = job->batch->provider;
    if (!provider->read_operation)
        return (rf_long_running){.state = RF_NO_OPERATION};
    return provider->read_operation(&job->batch->session, job->arena, reply);
}

static const char *failure_line(rf_arena *arena, const char *call,
                                const rf_long_running *operation) {
    return rf_format(arena, "%s: the operation failed: %s", call, operation->reason);
}

bool rf_job_leave_running(rf_job *job, const rf_reply *reply, rf_result *result) {
    rf_long_running operation = rf_job_operation_in(job, reply);
    if (operation.state == RF_NO_OPERATION || operation.state == RF_OPERATION_SUCCEEDED)
        return false;
    rf_arena *arena = job->arena;
    bool partly = result->outcome == RF_PARTLY;
    *result =
        (rf_result){.outcome = RF_UNKNOWN, .call = reply->call, .request_id = reply->request_id};
    if (rf_blank(operation.id)) { // it has failed, and only a read can tell what it left behind
        result->fault = operation.fault;
        result->code = operation.code;
        result->message = failure_line(arena, reply->call, &operation);
        return true;
    }
    // An operation that has failed already is polled too, so that every failure takes one path.
    rf_value *record = rf_object(arena);
    rf_set_str(arena, record, RF_OPERATION_ID, operation.id);
    rf_set_str(arena, record, STARTED_BY, reply->call);
    rf_set(arena, record, CREATES, job->task.type == RF_TASK_CREATE ? rf_bool(true) : NULL);
    rf_set(arena, record, MORE_TO_DO, partly ? rf_bool(true) : NULL);
    result->result = rf_json(arena, record);
    return true;
}

const char *rf_job_polled_operation(const rf_job *job) {
    return rf_get_str(job->task.result, RF_OPERATION_ID);
}

bool rf_job_polls_a_create(const rf_job *job) {
    return rf_true(rf_get(job->task.result, CREATES));
}

const rf_value *rf_job_report_operation(rf_job *job, const rf_reply *reply, rf_result *result) {
    if (reply->fault && reply->fault != RF_FAULT_ABSENT) {
        rf_job_fail(result, reply);
        return NULL;
    }
    const rf_value *record = job->task.result;
    const char *call = rf_bytes_of(rf_get_str(record, STARTED_BY)).data;
    result->call = call;
    if (reply->fault) {
        result->operation = RF_OPERATION_EXPIRED;
        result->message = rf_format(
            job->arena, "%s: the cloud no longer knows the operation; refold will read the object",
            call);
        return NULL;
    }
    rf_long_running operation = rf_job_operation_in(job, reply);
    result->operation = operation.state;
    switch (operation.state) {
    case RF_OPERATION_SUCCEEDED:
        result->outcome = rf_true(rf_get(record, MORE_TO_DO)) ? RF_PARTLY : RF_DONE;
        return operation.output;
    case RF_OPERATION_FAILED:
        result->operation_fault = operation.fault;
        result->code = operation.code;
        result->message = failure_line(job->arena, call, &operation);
        break;
    case RF_NO_OPERATION:
        rf_job_refuse(job, result, RF_FAULT_INVALID,
                      "%s doesn't return an operation; report this as a bug", reply->call);
        break;
    case RF_OPERATION_RUNNING:
    case RF_OPERATION_EXPIRED:
        break;
    }
    return NULL;
}
