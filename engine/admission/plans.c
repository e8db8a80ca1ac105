// The rules for a Plan that need no cloud. The worker then compares its steps with the cloud.
#include "engine/admission/stages.h"

#include "engine/harm/reviewed.h"
#include "engine/state/copies.h"

static bool applies_plan(const rf_part *part) {
    return part->request.op == RF_OP_APPLY && part->request.manifest && rf_is_plan(part->key);
}

static bool only_applies_others(const rf_batch *batch, const rf_part *plan) {
    for (const rf_part *part = batch->first; part; part = part->next)
        if (part->request.op != RF_OP_APPLY || part->request.parent || part->request.bridge ||
            (part != plan && rf_is_plan(part->key)))
            return false;
    return true;
}

static void guard_plan(const rf_admission_gate *gate, rf_batch *batch, rf_part *part) {
    RF_SCRATCH(scratch);
    const rf_resource *earlier = rf_resource_find(gate->state, part->key);
    const rf_value *manifest = rf_json_read(&scratch, part->request.manifest);
    const char *log = rf_str(rf_at(manifest, "spec.log"));
    if (rf_count(rf_get(manifest, "metadata")) > 1) // a protected one, say, could never end
        rf_refuse(batch, part, RF_REFUSAL_NOT_ALLOWED,
                  "a Plan has only a name and a spec, and takes no label or annotation");
    else if (!only_applies_others(batch, part) || rf_blank(part->request.request_id))
        rf_refuse(batch, part, RF_REFUSAL_NOT_ALLOWED,
                  "a Plan comes only with the manifests that it was made from, under a request "
                  "id; use `refold apply --plan`");
    else if (!rf_blank(log) && !rf_eq(log, rf_log_id(gate->state)))
        rf_refuse(batch, part, RF_REFUSAL_STALE_PLAN,
                  "the plan was made for another log; check --log, or plan again");
    else if (rf_was_applied(earlier))
        rf_refuse(batch, part, RF_REFUSAL_STALE_PLAN,
                  rf_format(&scratch, "the plan was applied already, at %s, and %s",
                            rf_time_text(&scratch, earlier->created, false),
                            rf_exists(earlier) ? "is still running; a worker finishes it, or on an "
                                                 "embedded log `refold worker --once`"
                                               : "has ended; plan again"));
    else
        batch->plan = part;
}

bool rf_guard_plans(const rf_admission_gate *gate, rf_batch *batch) {
    for (rf_part *part = batch->first; part; part = part->next) {
        // An approval would replace the request id that ties the Plan to its resources.
        if (part->request.op == RF_OP_APPROVE && rf_is_plan(part->key))
            rf_refuse(batch, part, RF_REFUSAL_NOT_ALLOWED,
                      "a Plan needs no approval; approve the resource that is held, which "
                      "`refold status` names");
        if (!applies_plan(part))
            continue;
        if (gate->unfolded && gate->unfolded->count) // any change may bear on the steps
            return false;
        guard_plan(gate, batch, part);
    }
    return true;
}

void rf_refuse_plan(rf_batch *batch, const char *reason) {
    rf_refuse(batch, batch->plan, RF_REFUSAL_STALE_PLAN, reason);
    batch->culprit = batch->plan;
    batch->refused = true;
}
