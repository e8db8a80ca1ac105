// Long-running operations, for any cloud: a write whose reply only says that the work has begun.
//
// Such a write's task ends at once, and its result is a record of the operation, such as
// {"call": "compute.networks.patch", "operation": "operation-17"}. The engine journals that
// record, and passes it to each RF_TASK_POLL until the operation has ended.
#ifndef ADAPTERS_CLOUD_LONG_RUNNING_H
#define ADAPTERS_CLOUD_LONG_RUNNING_H

#include "adapters/cloud/job.h"

// An operation, as one reply shows it.
typedef struct {
    rf_operation_state state; // RF_NO_OPERATION if the reply isn't about an operation
    const char *id;           // may be blank once the operation has ended
    const rf_value *output;   // after a success: what the write would have returned by itself
    // After a failure. The reason is one line with the cause and the way out, and no id or time.
    rf_fault fault;
    const char *code, *reason;
} rf_long_running;

// The operation in a successful reply to a write or to a poll.
rf_long_running rf_job_operation_in(rf_job *job, const rf_reply *reply);

// For a write whose call succeeded. If the reply names an operation that has not succeeded yet,
// replaces what the adapter put in the result, and returns true.
bool rf_job_leave_running(rf_job *job, const rf_reply *reply, rf_result *result);

// In an RF_TASK_POLL: the id of the operation to ask about, and whether a create started it.
const char *rf_job_polled_operation(const rf_job *job);
bool rf_job_polls_a_create(const rf_job *job);
// Ends an RF_TASK_POLL with the cloud's reply, which may be an error. Returns the operation's
// output if it has succeeded, and otherwise NULL.
const rf_value *rf_job_report_operation(rf_job *job, const rf_reply *reply, rf_result *result);

#endif
