// A reconcile's reads and barriers, and the results that it keeps for its next decisions.
#include "engine/worker/common/copy.h"
#include "engine/worker/common/follower.h"
#include "engine/worker/reconcile/machine.h"
#include "engine/worker/reconcile/oversize.h"
#include "engine/worker/reconcile/sweep.h"

#include <assert.h>

enum { RESULT_LIFETIME_IN_CALL_TIMEOUTS = 4 };

void rf_reconcile_forget_reads(rf_reconcile *r) {
    // In these states the cloud or the log still needs the task or the reply in the arena.
    assert(r->state != RF_RECONCILE_READING && r->state != RF_RECONCILE_WRITING &&
           r->state != RF_RECONCILE_RETRYING_REPLY);
    rf_arena_free(&r->arena);
    r->reads.results = NULL;
    r->reads.of_objects = false;
    r->reads.basis = r->resource->basis;
}

// If the resource's basis has changed since the reads, another worker has acted on the resource.
bool rf_reconcile_lacks_fresh_reads(const rf_worker *w, const rf_reconcile *r) {
    return !r->reads.results || r->reads.basis != r->resource->basis ||
           w->now > r->reads.since + RESULT_LIFETIME_IN_CALL_TIMEOUTS * w->options.call_timeout;
}

bool rf_reconcile_has_secondhand_read(const rf_reconcile *r) {
    for (const rf_read_result *each = r->reads.results; each; each = each->next)
        if (each->result.secondhand)
            return true;
    return false;
}

static bool has_failed_read(const rf_reconcile *r) {
    for (const rf_read_result *each = r->reads.results; each; each = each->next)
        if (each->result.fault)
            return true;
    return false;
}

static void keep_result(const rf_worker *w, rf_reconcile *r, const rf_result *result) {
    if (!r->reads.of_objects)
        r->reads.since = w->now;
    r->reads.of_objects |= r->state == RF_RECONCILE_AT_BARRIER || r->task.type != RF_TASK_CONNECT;
    rf_read_result *kept = RF_NEW(&r->arena, rf_read_result, 1);
    *kept = (rf_read_result){r->reads.results, r->read_name, r->asked_at,
                             rf_result_copy(&r->arena, result)};
    r->reads.results = kept;
}

void rf_reconcile_start_read(rf_worker *w, rf_reconcile *r, const rf_step *step) {
    rf_reconcile_enter(w, r, RF_RECONCILE_READING);
    r->read_name = rf_strdup(&r->arena, step->read_name);
    r->asked_at = w->now;
    r->task = rf_task_copy(&r->arena, &step->task);
    r->task.background = r->background;
    // If the reconcile already has read results or a permit, this read gets priority. While it
    // waits, those results expire and the permit goes unused.
    r->task.sequel = r->reads.of_objects || r->permit;
    w->options.cloud->ops->start(w->options.cloud, &r->task, &r->ticket);
}

static bool is_likely_to_pass(rf_fault fault) {
    return rf_is_transient(fault) || fault == RF_FAULT_NOT_YET;
}

static void update_backoff(rf_worker *w, const rf_reconcile *r, rf_fault fault) {
    rf_reconcile_slot *slot = rf_reconcile_slot_of(w, r->resource);
    if (fault) {
        if (slot->read_failures < UINT8_MAX)
            slot->read_failures++;
        slot->read_after = w->now + rf_backoff(is_likely_to_pass(fault) ? RF_FAULT_UNKNOWN : fault,
                                               slot->read_failures, r->resource->key);
    } else if (!has_failed_read(r)) { // reading one object doesn't end the back-off for another
        if (r->task.type != RF_TASK_CONNECT)
            slot->read_failures = 0;
        slot->read_after = 0;
    }
}

void rf_reconcile_on_read(rf_worker *w, rf_reconcile *r, const rf_result *result) {
    RF_SCRATCH(scratch);
    const rf_result bounded = rf_bounded_reading(&scratch, r->resource, &r->task, result);
    if (bounded.fault && rf_sweep_awaits(w, r->resource))
        rf_sweep_count_failure(w);
    if (bounded.fault && is_likely_to_pass(bounded.fault) && r->background && r->recheck) {
        r->recheck = false; // the next sweep reads again, so the failure isn't worth an event
    } else {
        update_backoff(w, r, bounded.fault);
        keep_result(w, r, &bounded);
    }
    rf_reconcile_enter(w, r, RF_RECONCILE_READY);
}

void rf_reconcile_start_barrier(rf_worker *w, rf_reconcile *r, const rf_step *step) {
    r->read_name = rf_strdup(&r->arena, step->read_name);
    r->barrier = rf_barrier_request(w);
    rf_reconcile_enter(w, r, RF_RECONCILE_AT_BARRIER);
}

void rf_reconcile_on_barrier(rf_worker *w, rf_reconcile *r) {
    assert(r->state == RF_RECONCILE_AT_BARRIER);
    keep_result(w, r, &(rf_result){0});
    rf_reconcile_enter(w, r, RF_RECONCILE_READY);
}
