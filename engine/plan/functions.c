// Runs composites' pipelines for a plan. A run counts as a read: its round waits for it.
#include "engine/plan/planner.h"

enum { MOST_RUNS = 16 }; // at once, so that no call spends its deadline in a function's queue

#define UNFORESEEN                                                                                 \
    "functions saw only the id, the ARN and the given fields of objects that don't exist yet, so " \
    "they may ask for more during apply"

const rf_run_memory *rf_plan_run_memory(const rf_plan_subject *subject) {
    const rf_run_memory *memory = &subject->run;
    // With no memory, an answer never expires, so the plan's jumps in time call no function.
    return memory->again || memory->has_event || memory->why ? memory : NULL;
}

static void advance(rf_plan *plan, rf_plan_subject *subject, const rf_function_reply *reply) {
    rf_view present = plan->view; // a call's deadline is by the real clock
    present.now = plan->clock;
    if (!rf_job_advance(subject->job, &present, plan->functions, reply, subject))
        return;
    rf_job_finish(subject->job, &plan->view, &subject->run);
    subject->job = NULL;
    plan->runs--;
    if (subject->run.why && !subject->run.refused) // as after a failed read, the plan can't tell
        subject->failure = rf_strdup(&plan->arena, subject->run.message);
}

void rf_plan_start_run(rf_plan *plan, rf_plan_subject *subject) {
    if (plan->runs < MOST_RUNS) {
        subject->run.again = false;
        subject->job = rf_job_new(&plan->view, subject->resource, plan->keys);
        plan->runs++;
        advance(plan, subject, NULL);
        subject->reading = subject->job != NULL;
    } else {
        subject->steps--;
        subject->reading = true; // so that it asks again in the next round
    }
    if (subject->reading && rf_count(plan->unknowns) && !rf_has_str(plan->notes, UNFORESEEN))
        rf_plan_note(plan, UNFORESEEN);
}

// It polls even with no run under way. A function may close an idle connection, and the loop would
// spin until that was read.
void rf_plan_poll_functions(rf_plan *plan, int64_t *wake) {
    for (const rf_function_reply *reply;
         plan->functions &&
         (reply = plan->functions->ops->poll(plan->functions, plan->clock, wake));)
        advance(plan, reply->caller, reply);
}
