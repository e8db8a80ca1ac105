// Has a request's Plan checked against the cloud. The check runs while the request is parked, and
// other requests are admitted meanwhile. If any was, the check is repeated when the request ends,
// with the cloud's earlier answers.
#ifndef ENGINE_WORKER_ADMISSION_PLAN_CHECK_H
#define ENGINE_WORKER_ADMISSION_PLAN_CHECK_H

#include "engine/admission/admission.h"
#include "engine/worker/common/context.h"

// Start with a zeroed one.
typedef struct {
    enum { RF_CHECK_NONE, RF_CHECK_READING, RF_CHECK_READ, RF_CHECK_REPEATING } stage;
    int64_t request;     // the offset of the request's first record
    bool overtaken;      // the caller sets this whenever it admits a record
    rf_batch copy;       // of the parked request
    rf_request closing;  // the record that ends the request; it borrows from `copy`
    const char *refusal; // at RF_CHECK_READ: NULL if the steps are the reviewed ones
} rf_plan_check;

// The gate's state must have every admitted request folded.
void rf_plan_check_start(rf_worker *w, rf_plan_check *check, rf_admission_gate gate,
                         const rf_batch *parked);
// True once, when the caller is to append `closing`.
bool rf_plan_check_poll(rf_worker *w, rf_plan_check *check, int64_t *wake);
// For an ended request that rf_admit has passed, that has a Plan, and that began at `request`. True
// once the batch is judged: it is refused unless the steps are the reviewed ones.
bool rf_plan_check_judge(rf_worker *w, rf_plan_check *check, rf_batch *batch, int64_t request,
                         int64_t *wake);
void rf_plan_check_stop(rf_worker *w, rf_plan_check *check);

#endif
