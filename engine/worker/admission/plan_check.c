// Hands a Plan and its manifests to the worker's checker, and takes its answer.
#include "engine/worker/admission/plan_check.h"

#include "refold/plan_check.h"

void rf_plan_check_start(rf_worker *w, const rf_batch *batch) {
    RF_SCRATCH(scratch);
    rf_plan_checker *checker = w->options.plan_checker;
    rf_checked_record *records = RF_NEW(&scratch, rf_checked_record, batch->count);
    size_t count = 0;
    for (const rf_part *part = batch->first; part; part = part->next)
        if (part != batch->plan)
            records[count++] = (rf_checked_record){part->key, part->request};
    if (checker)
        checker->start(checker, w->state, rf_worker_bookmarks(w),
                       &(rf_checked_record){batch->plan->key, batch->plan->request}, records, count,
                       w->now);
}

bool rf_plan_check_poll(rf_worker *w, rf_batch *batch, int64_t *wake) {
    rf_plan_checker *checker = w->options.plan_checker;
    const char *refusal = "the admitting worker can't check a plan";
    if (checker && !checker->poll(checker, w->now, wake, &refusal))
        return false;
    if (refusal)
        rf_refuse_plan(batch, refusal);
    rf_plan_check_stop(w);
    return true;
}

void rf_plan_check_stop(rf_worker *w) {
    if (w->options.plan_checker)
        w->options.plan_checker->stop(w->options.plan_checker);
}
