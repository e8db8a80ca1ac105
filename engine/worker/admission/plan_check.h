// Has a request's Plan checked against the cloud, before admission gives its verdict.
#ifndef ENGINE_WORKER_ADMISSION_PLAN_CHECK_H
#define ENGINE_WORKER_ADMISSION_PLAN_CHECK_H

#include "engine/admission/admission.h"
#include "engine/worker/common/context.h"

// For a batch that rf_admit has passed, and that has a Plan.
void rf_plan_check_start(rf_worker *w, const rf_batch *batch);
// True once the check has ended. It refuses the batch unless the steps are the reviewed ones.
bool rf_plan_check_poll(rf_worker *w, rf_batch *batch, int64_t *wake);
void rf_plan_check_stop(rf_worker *w);

#endif
