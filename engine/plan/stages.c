// Takes a plan through the same stages as `apply`: the requests, pruning, and approvals.
#include "engine/plan/planner.h"

// Notes how each resource stands when the pruning begins, which a saved plan waits for.
static void note_standings(rf_plan *plan) {
    for (rf_plan_subject *subject = plan->first; subject; subject = subject->next) {
        const rf_hold *hold = subject->resource->hold;
        subject->before_prune = subject->phase == RF_PHASE_DONE ? RF_PLAN_READY
                                : hold                          ? rf_cause_reason(hold->why)
                                                                : NULL;
    }
}

static void request_pruning(rf_plan *plan, const rf_prune *prune) {
    const rf_value *keys = plan->pruned = rf_prune_keys(prune, plan->state);
    if (rf_count(keys))
        note_standings(plan);
    RF_EACH(each, keys) {
        const rf_resource *resource = rf_resource_find(plan->state, each->key);
        rf_plan_request(plan, each->key,
                        &(rf_request){.op = RF_OP_DELETE,
                                      .manifest = rf_naming_manifest(&plan->arena, resource),
                                      .following = rf_end(keys) - 1 - each,
                                      .side_effect = true});
    }
}

// Each round assumes the approvals that the previous round waited for. Those approvals may remove
// an obstacle to pruning.
bool rf_plan_advance(rf_plan *plan, const rf_prune *prune, int64_t now, int64_t *wake) {
    while (rf_plan_settle(plan, now, wake)) {
        bool is_due = prune && !plan->pruned;
        plan->prune_obstacle = is_due ? rf_prune_obstacle(prune, plan->state) : NULL;
        if (is_due && !plan->prune_obstacle) {
            request_pruning(plan, prune);
        } else if (!rf_plan_approve(plan)) {
            if (plan->prune_obstacle)
                rf_plan_note(plan, plan->prune_obstacle);
            return true;
        }
    }
    return false;
}

const char *rf_plan_prune_obstacle(const rf_plan *plan) {
    return plan->prune_obstacle;
}
