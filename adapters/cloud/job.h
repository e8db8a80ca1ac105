// A task in progress, as its adapter sees it. An adapter is the function that performs a task. It
// is straight-line code without I/O:
//
//     const rf_reply *reply = rf_aws_read(job, "ec2", "DescribeVpcs", params);
//     if (!reply)
//         return false;
//     if (reply->fault)
//         return rf_job_fail(result, reply);
//     result->found = ...;
//     return true;
//
// Asking for a call that has no answer yet queues it and gives NULL. The adapter returns false,
// and is run again from the top, with a zeroed result, once all that it asked for is answered. So
// calls that are asked for in one run go in parallel, and the same replies must lead to the same
// requests.
//
// The READ tasks that start between two polls with the same config, account, region, `sequel` and
// `background` form a batch, and so do such LIST tasks with `tags`. Any other task is a batch of
// one. A batch sends equal reads once and keeps the replies until its last task ends, so repeating
// a read never gives a newer answer.
#ifndef ADAPTERS_CLOUD_JOB_H
#define ADAPTERS_CLOUD_JOB_H

#include "refold/cloud.h"

typedef struct rf_job rf_job;

// Lives as long as the batch. Its strings are never NULL.
typedef struct {
    rf_fault fault;      // RF_FAULT_NONE for a success
    const char *call;    // "DescribeVpcs"
    const char *code;    // the cloud's error code; blank if it gave none
    const char *detail;  // the cloud's own message: for matching, never for display
    const char *message; // the line for users, as in rf_result.message
    const char *request_id;
    int status;              // HTTP; 0 without a reply
    bool refused;            // the code proves that the call had no effect, despite a 5xx status
    const rf_value *headers; // an object of strings, by lower-case name
    const rf_value *value;   // the decoded output of a success
} rf_reply;

const rf_task *rf_job_task(const rf_job *job);
// Scratch for one run. The result may point into it, into replies and into the task.
rf_arena *rf_job_arena(rf_job *job);
// The credentials' account. If the task names an account, it has been checked to be this one.
const char *rf_job_account(const rf_job *job);
int64_t rf_job_now(const rf_job *job); // the engine's clock

// A job's peers are the batch's tasks of the same kind, the job's own among them, in the order they
// started. They stay the same for the batch's life; of a peer that has ended, only `kind` and
// `identity` are kept.
size_t rf_job_peer_count(const rf_job *job);
const rf_task *rf_job_peer(const rf_job *job, size_t index);

// A memo keeps work that a batch need do only once, such as indexing a listing. A memo may point
// into replies and into the batch's arena, but not into a task or a job's arena. The name is
// copied.
rf_arena *rf_job_batch_arena(rf_job *job);
const void *rf_job_memo(const rf_job *job, const char *name); // NULL if there is none
void rf_job_set_memo(rf_job *job, const char *name, const void *memo);

// Both end a task as RF_REFUSED and return true, for `return rf_job_fail(result, reply)`.
bool rf_job_fail(rf_result *result, const rf_reply *reply);
bool rf_job_refuse(rf_job *job, rf_result *result, rf_fault fault, const char *format, ...)
    RF_PRINTF(4);

// Once a job has asked for its write, the result's outcome, call, code and request id follow from
// the write's reply, whatever the adapter says:
//
//     the write    the adapter        the outcome
//     is running   anything           RF_UNKNOWN without a fault: see long_running.h
//     succeeded    set no fault       the adapter's: RF_DONE or RF_PARTLY
//     succeeded    set a fault        RF_UNKNOWN
//     was refused  anything           RF_REFUSED, with the adapter's fault and message if it has
//     is unknown   anything           RF_UNKNOWN
//
// rf_job_excuse_write makes a refused write count as a success. Use it when the refusal shows that
// nothing was left to do, as when the thing to delete is gone already. It applies only to this run,
// and does nothing for an unknown outcome.
void rf_job_excuse_write(rf_job *job);
// The reverse: the reply has a good status, but says that the write wasn't carried out. The
// adapter's refusal then stands.
void rf_job_reject_write(rf_job *job);

// Whether this very write has just succeeded as a step of the same task: see `steps_taken`.
bool rf_job_repeats_step(const rf_job *job, const char *operation, const rf_value *params);

// Takes a lock until the job ends, so that writes to a shared document don't invalidate each
// other's etags. Gives false, like a call without a reply, until earlier holders have ended. A job
// takes at most one lock.
bool rf_job_lock(rf_job *job, const char *name);
// Forgets a write that was refused, and so had no effect, with the reads that led to it. The next
// read waits for a random moment. False if the job has started over too often, or if its write may
// have had an effect.
bool rf_job_start_over(rf_job *job);

#endif
