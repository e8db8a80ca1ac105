// Hands a Plan and its manifests to the worker's checker, and takes its answer.
#include "engine/worker/admission/plan_check.h"

#include "engine/admission/assembly.h"
#include "refold/plan_check.h"

static void start_checker(rf_worker *w, const rf_batch *batch, bool again) {
    RF_SCRATCH(scratch);
    rf_plan_checker *checker = w->options.plan_checker;
    rf_checked_record *records = RF_NEW(&scratch, rf_checked_record, batch->count);
    size_t count = 0;
    for (const rf_part *part = batch->first; part; part = part->next)
        if (part != batch->plan)
            records[count++] = (rf_checked_record){part->key, part->request};
    checker->start(checker, w->state, rf_worker_bookmarks(w),
                   &(rf_checked_record){batch->plan->key, batch->plan->request}, records, count,
                   again, w->now);
}

void rf_plan_check_start(rf_worker *w, rf_plan_check *check, rf_admission_gate gate,
                         const rf_batch *parked) {
    *check = (rf_plan_check){RF_CHECK_READING, .request = parked->first->offset};
    for (const rf_part *part = parked->first; part; part = part->next) {
        rf_part alone = *part;
        alone.next = NULL;
        rf_batch_add(&check->copy, &alone);
    }
    check->closing = rf_closing_request(&check->copy);
    gate.graph = NULL; // it may not be flushed, and a plan's request deletes nothing
    if (!w->options.plan_checker)
        check->refusal = "the admitting worker can't check a plan";
    else if (!rf_admit(&gate, &check->copy) || check->copy.refused || !check->copy.plan)
        check->refusal = "the plan was invalid when its check began; apply it again";
    else
        start_checker(w, &check->copy, false);
}

static bool poll_checker(rf_worker *w, rf_plan_check *check, int64_t *wake) {
    rf_plan_checker *checker = w->options.plan_checker;
    const char *refusal = check->refusal;
    if (!refusal && !checker->poll(checker, w->now, wake, &refusal))
        return false;
    check->refusal = refusal;
    check->stage = RF_CHECK_READ;
    return true;
}

bool rf_plan_check_poll(rf_worker *w, rf_plan_check *check, int64_t *wake) {
    return check->stage == RF_CHECK_READING && poll_checker(w, check, wake);
}

bool rf_plan_check_judge(rf_worker *w, rf_plan_check *check, rf_batch *batch, int64_t request,
                         int64_t *wake) {
    if (check->stage < RF_CHECK_READ || check->request != request) {
        rf_refuse_plan(batch, "the plan's check was cut short, as by a worker's restart; apply it "
                              "again");
        return true;
    }
    if (check->stage == RF_CHECK_READ && check->overtaken && !check->refusal) {
        check->stage = RF_CHECK_REPEATING;
        start_checker(w, batch, true);
    }
    if (check->stage == RF_CHECK_REPEATING && !poll_checker(w, check, wake))
        return false;
    if (check->refusal)
        rf_refuse_plan(batch, check->refusal);
    return true;
}

void rf_plan_check_stop(rf_worker *w, rf_plan_check *check) {
    if (w->options.plan_checker)
        w->options.plan_checker->stop(w->options.plan_checker);
    rf_arena_free(&check->copy.arena);
    *check = (rf_plan_check){0};
}
