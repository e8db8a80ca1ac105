// What a reconcile does in READY: it decides the next step, and starts that step or ends.
#include "engine/compose/compose.h"
#include "engine/worker/common/assignment.h"
#include "engine/worker/reconcile/machine.h"
#include "engine/worker/reconcile/schedule.h"
#include "engine/worker/reconcile/sweep.h"

#include <assert.h>

static rf_reconcile *current(const rf_worker *w, const rf_resource *resource) {
    return rf_reconcile_slot_of(w, resource)->current;
}

static rf_reconcile *begin(rf_worker *w, const rf_resource *resource) {
    bool swept = rf_sweep_awaits(w, resource);
    rf_reconcile *r =
        rf_reconcile_begin(w, resource, swept && !rf_reconcile_owes_read(w, resource));
    int64_t watch_at = rf_reconcile_slot_of(w, resource)->watch_at;
    r->recheck = swept || (watch_at && w->now >= watch_at);
    return r;
}

static rf_step decide(rf_worker *w, rf_reconcile *r, rf_arena *scratch) {
    rf_reconcile_slot *slot = rf_reconcile_slot_of(w, r->resource);
    // A required read must start after it was required, so earlier results can't satisfy it. It is
    // therefore taken on only when the reconcile has no fresh results.
    if (rf_reconcile_lacks_fresh_reads(w, r)) {
        rf_reconcile_forget_reads(r);
        r->recheck |= slot->owes_read;
        slot->owes_read = false;
    }
    rf_view view = rf_view_of(w);
    rf_local local = {.reads = r->reads.results,
                      .recheck = r->recheck,
                      .read_after = slot->read_after,
                      .forgiven = rf_sweep_forgiven(w, r->resource->partition),
                      .duplicate = rf_sweep_duplicate(w, r->resource),
                      .memo = &r->memo,
                      .repeats = r->repeats,
                      .run = rf_reconcile_run_memory(w, r->resource)};
    return rf_next_step(scratch, &view, r->resource, &local);
}

// A listing may be out of date, so no event may be based on one. If the next step is an event and a
// result came from a listing, the object itself is read first.
static rf_step decide_firsthand(rf_worker *w, rf_reconcile *r, rf_arena *scratch) {
    rf_step step = decide(w, r, scratch);
    if (step.type != RF_STEP_APPEND || !rf_reconcile_has_secondhand_read(r))
        return step;
    rf_reconcile_to_foreground(w, r);
    rf_reconcile_forget_reads(r);
    return decide(w, r, scratch);
}

// The limit that the reconcile must enter before this step, or NULL. A sweep's reads need none,
// because the sweep bounds them itself.
static rf_concurrency_limit *limit_to_enter(rf_worker *w, const rf_reconcile *r,
                                            const rf_step *step) {
    if (r->limit)
        return NULL;
    if (step->type == RF_STEP_RUN)
        return rf_concurrency_limit_for_runs(w, step->composition);
    if (step->type == RF_STEP_SUBMIT && !rf_blank(r->resource->team))
        return rf_concurrency_limit_for_submits(w, r->resource->team);
    if (step->type == RF_STEP_APPEND && rf_announces_write(&step->event)) {
        rf_task write = rf_reconcile_foresee_write(w, r, &step->event);
        return rf_concurrency_limit_for(w, &write);
    }
    bool reads = step->type == RF_STEP_READ && !r->background;
    return reads ? rf_concurrency_limit_for(w, &step->task) : NULL;
}

// Ends a reconcile that has read nothing yet. Its resource starts afresh when the limit allows.
static void postpone(rf_worker *w, rf_reconcile *r, rf_concurrency_limit *limit) {
    rf_reconcile_slot_of(w, r->resource)->owes_read |= r->recheck;
    rf_schedule_when_free(w, r->resource, limit);
    rf_reconcile_enter(w, r, RF_RECONCILE_ENDED);
}

// When to decide again after an idle step. Other decisions don't put a watch's next read off.
static int64_t time_to_wake(const rf_worker *w, const rf_reconcile *r, const rf_step *step) {
    int64_t *watch_at = &rf_reconcile_slot_of(w, r->resource)->watch_at;
    if (step->defers_read && r->recheck) {
        *watch_at = w->now;
        return step->wake;
    }
    if (!step->read_again_in || *watch_at <= w->now || r->recheck)
        *watch_at = step->read_again_in ? w->now + step->read_again_in : 0;
    return *watch_at && *watch_at < step->wake ? *watch_at : step->wake;
}

static void start_step(rf_worker *w, rf_reconcile *r, rf_arena *scratch, rf_step *step) {
    switch (step->type) {
    case RF_STEP_RUN:
        rf_reconcile_start_run(w, r);
        break;
    case RF_STEP_IDLE:
        rf_schedule_at(w, r->resource, time_to_wake(w, r, step));
        rf_graph_await(w->graph, r->resource, step->awaits);
        rf_reconcile_end(w, r->resource);
        break;
    case RF_STEP_READ:
        rf_reconcile_start_read(w, r, step);
        break;
    case RF_STEP_BARRIER:
        rf_reconcile_start_barrier(w, r, step);
        break;
    case RF_STEP_APPEND:
        rf_reconcile_start_append(w, r, scratch, &step->event);
        break;
    case RF_STEP_SUBMIT:
        rf_reconcile_start_submit(w, r, &step->requests);
        break;
    }
}

void rf_reconcile_advance(rf_worker *w, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    rf_reconcile *r = current(w, resource) ? current(w, resource) : begin(w, resource);
    assert(r->state == RF_RECONCILE_READY);
    rf_step step = decide_firsthand(w, r, &scratch);
    if (step.type != RF_STEP_SUBMIT)
        r->repeats = (rf_repeats){0};
    if (step.type == RF_STEP_RUN)
        rf_reconcile_to_foreground(w, r);
    rf_concurrency_limit *limit = limit_to_enter(w, r, &step);
    if (limit && !r->reads.results && !r->background && rf_concurrency_is_full(w, limit)) {
        postpone(w, r, limit);
        return;
    }
    if (limit) {
        rf_concurrency_enter(limit);
        r->limit = limit;
    }
    start_step(w, r, &scratch, &step);
}

void rf_reconcile_end(rf_worker *w, const rf_resource *resource) {
    rf_reconcile_slot *slot = rf_reconcile_slot_of(w, resource);
    if (slot->current)
        rf_reconcile_enter(w, slot->current, RF_RECONCILE_ENDED);
    if (slot->run)
        rf_run_memory_trim(slot->run);
    if (!rf_assignment_is_active(w, resource->partition))
        slot->owes_read = false;
    if (slot->owes_read) // a request came while the cloud was being read
        rf_schedule(w, resource);
    else
        rf_sweep_release(w, resource);
}

// Whether the journal alone, without the sweep, gives the resource an event to append or something
// to read. A composite's requests for its children don't count.
static bool has_own_work(const rf_worker *w, const rf_resource *resource) {
    RF_SCRATCH(scratch);
    rf_view view = rf_view_of(w);
    rf_local local = {.read_after = rf_reconcile_slot_of(w, resource)->read_after};
    rf_step_type next = rf_next_step(&scratch, &view, resource, &local).type;
    return next != RF_STEP_IDLE && next != RF_STEP_SUBMIT;
}

void rf_reconcile_overtake_sweep(rf_worker *w, const rf_resource *resource) {
    rf_reconcile_slot *slot = rf_reconcile_slot_of(w, resource);
    if (!rf_sweep_awaits(w, resource) ||
        (slot->current && !rf_reconcile_is_reading_for_sweep(w, resource)))
        return;
    slot->owes_read = slot->owes_read || has_own_work(w, resource);
    if (slot->current && slot->owes_read)
        rf_reconcile_enter(w, slot->current, RF_RECONCILE_ABANDONED);
}

void rf_reconcile_require_read(rf_worker *w, const rf_resource *resource) {
    rf_reconcile_slot_of(w, resource)->owes_read = true;
}

bool rf_reconcile_owes_read(const rf_worker *w, const rf_resource *resource) {
    return rf_reconcile_slot_of(w, resource)->owes_read;
}

void rf_reconcile_skip_backoff(rf_worker *w, const rf_resource *resource) {
    rf_reconcile_slot_of(w, resource)->read_after = 0;
    rf_reconcile_slot_of(w, resource)->owes_run = true;
}

void rf_reconcile_note_request(rf_worker *w, const rf_resource *resource) {
    rf_reconcile_require_read(w, resource);
    rf_reconcile_skip_backoff(w, resource);
    rf_reconcile_slot_of(w, resource)->read_failures = 0;
}

bool rf_reconcile_is_under_way(const rf_worker *w, const rf_resource *resource) {
    return current(w, resource) != NULL;
}

bool rf_reconcile_is_mid_step(const rf_worker *w, const rf_resource *resource) {
    const rf_reconcile *r = current(w, resource);
    return r && r->state != RF_RECONCILE_READY;
}

bool rf_reconcile_is_reading_for_sweep(const rf_worker *w, const rf_resource *resource) {
    const rf_reconcile *r = current(w, resource);
    return r && r->background && r->state == RF_RECONCILE_READING;
}

int64_t rf_reconcile_age(const rf_worker *w, const rf_resource *resource) {
    const rf_reconcile *r = current(w, resource);
    return r ? w->now - r->began_at : RF_NEVER;
}

int64_t rf_reconcile_last_submitted(const rf_worker *w, const rf_resource *resource) {
    const rf_reconcile *r = current(w, resource);
    return r ? r->submitted.last_offset : RF_NONE;
}

size_t rf_reconcile_count(const rf_worker *w) {
    return w->reconciler->count;
}

size_t rf_reconciles_in_foreground(const rf_worker *w) {
    return w->reconciler->count - w->reconciler->background_count;
}

size_t rf_reconciles_writing(const rf_worker *w) {
    return w->reconciler->writing_count;
}
