// Waits that many steps share: for references, for late writes, after a failure, and for the fold.
#include "engine/decide/rules.h"

#include <assert.h>
#include <inttypes.h>

enum { CONFLICTS_TOLERATED = 2 }; // a conflict often means only that a read lagged

static bool has_offers(const rf_decider *d) {
    return !rf_graph_givers(d->view->graph, d->resource, rf_stop_at_any, NULL);
}

rf_ruling rf_wait_for_references(rf_decider *d, const rf_resolution *incomplete) {
    assert(incomplete->waiting);
    RF_EACH(key, incomplete->awaits)
        rf_wait_for(d, rf_str(key->value));
    // A short wait for a busy source isn't recorded as a hold, which would report a working object
    // as out of sync. The exception is a resource that is being offered an object. The source may
    // be waiting for that object, and recording a hold gives up this resource's key locks.
    if (incomplete->only_busy && d->resource->objects && !has_offers(d))
        return rf_idle(d, RF_PHASE_WAITING, RF_NEVER);
    rf_phase phase = incomplete->why == RF_CAUSE_NOT_ALLOWED ? RF_PHASE_STUCK : RF_PHASE_WAITING;
    return rf_hold_on(d, incomplete->subject, phase, incomplete->why, "%s", incomplete->waiting);
}

RF_RULE rf_resolve_init_provider(rf_decider *d) {
    if (d->spec.init_provider)
        d->initial = rf_resolve_initial(d->arena, d->view, d->resource, &d->spec);
    return d->initial.waiting ? rf_wait_for_references(d, &d->initial) : RF_GO_ON;
}

RF_RULE rf_hold_if_cyclic(rf_decider *d) {
    const char *cycle = rf_find_cycle(d->arena, d->view, d->resource, d->wanted.sources);
    if (!cycle)
        return RF_GO_ON;
    return rf_hold_for(d, RF_CAUSE_CYCLE, "its references form a cycle, %s; remove one of them",
                       cycle);
}

RF_RULE rf_wait_until(rf_decider *d, int64_t time) {
    return d->now >= time ? RF_GO_ON : rf_idle(d, RF_PHASE_BUSY, time);
}

RF_RULE rf_wait_for_late_writes(rf_decider *d) {
    RF_TRY(rf_wait_until(d, d->resource->unanswered_until));
    return rf_wait_until(d, d->resource->uncertain_until);
}

bool rf_writes_are_paused(const rf_decider *d) {
    return d->view->state->paused || d->view->observe_only;
}

RF_RULE rf_wait_until_writable(rf_decider *d, rf_verb verb) {
    if (rf_writes_are_paused(d))
        return rf_idle(d, RF_PHASE_PAUSED, RF_NEVER);
    if (d->resource->intent) // a retry: the intent waited before it was opened
        return RF_GO_ON;
    // An update waits only for attempts that got no reply at all. If another late write undoes the
    // update, a sweep repairs that as drift.
    if (verb == RF_UPDATE)
        return rf_wait_until(d, d->resource->unanswered_until);
    return rf_wait_for_late_writes(d);
}

bool rf_is_transient(rf_fault fault) {
    return fault == RF_FAULT_UNSENT || fault == RF_FAULT_THROTTLED || fault == RF_FAULT_UNKNOWN;
}

bool rf_is_permanent(rf_fault fault) {
    return fault == RF_FAULT_DENIED || fault == RF_FAULT_INVALID;
}

int64_t rf_backoff(rf_fault fault, int64_t count, const char *key) {
    int64_t delay = rf_is_permanent(fault) ? 5 * RF_SECOND : RF_SECOND;
    int64_t longest = rf_is_transient(fault) ? RF_MINUTE : RF_HOUR;
    for (int64_t i = 1; i < count && delay < longest; i++)
        delay *= 2;
    uint64_t seed = rf_hash(key) + (uint64_t)count;
    return (delay < longest ? delay : longest) * (int64_t)(80 + rf_random(&seed) % 21) / 100;
}

// For as long as reads lag behind an earlier write, a create may meet the object that was deleted,
// and a conditional update may rest on an old version.
static bool is_lasting_conflict(const rf_decider *d, const rf_failure *failure) {
    const rf_object_state *object = rf_current(d->resource);
    int64_t earlier = failure->verb == RF_CREATE             ? d->resource->deleted_at
                      : failure->verb == RF_UPDATE && object ? object->written
                                                             : 0;
    bool may_lag = earlier && failure->time < earlier + d->window;
    return failure->fault == RF_FAULT_CONFLICT && failure->count > CONFLICTS_TOLERATED && !may_lag;
}

int64_t rf_failure_lasts_from(const rf_failure *failure) {
    return rf_is_permanent(failure->fault) ? 0 : failure->since + RF_PATIENCE;
}

rf_phase rf_phase_after_failure(const rf_decider *d, const rf_failure *failure) {
    bool lasts = rf_is_permanent(failure->fault) || is_lasting_conflict(d, failure) ||
                 (!d->local->patient && d->now >= rf_failure_lasts_from(failure));
    return lasts ? RF_PHASE_STUCK : RF_PHASE_BUSY;
}

// An operation that has run and failed costs more than a refusal, so it starts at a longer wait.
// An error that is likely to pass is tried every minute for a while, since someone may be waiting.
static int64_t wait_after(const rf_failure *failure, const char *key) {
    enum { DOUBLINGS_FOR_OPERATION = 4, COUNT_AT_A_MINUTE = 7, TRIES_AT_A_MINUTE = 10 };
    int64_t count = failure->count;
    if (failure->was_begun && rf_is_permanent(failure->fault))
        count += DOUBLINGS_FOR_OPERATION;
    if (failure->fault == RF_FAULT_NOT_YET && count > COUNT_AT_A_MINUTE)
        count = count > COUNT_AT_A_MINUTE + TRIES_AT_A_MINUTE ? count - TRIES_AT_A_MINUTE
                                                              : COUNT_AT_A_MINUTE;
    return rf_backoff(failure->fault, count, key);
}

// A new request, new inputs and new credentials each lead to a retry at once.
RF_RULE rf_back_off(rf_decider *d, const rf_failure *failure, const char *inputs) {
    if (!failure || failure->offset < d->resource->requested ||
        failure->offset < d->local->forgiven || (inputs && !rf_eq(inputs, failure->inputs)))
        return RF_GO_ON;
    int64_t due = failure->time + wait_after(failure, d->resource->key);
    if (d->now >= due || rf_credentials_edited_since(d, failure->time))
        return RF_GO_ON;
    rf_await_credentials(d);
    return rf_idle(d, rf_phase_after_failure(d, failure), due);
}

RF_RULE rf_wait_for_barrier(rf_decider *d) {
    const char *name = rf_format(d->arena, "barrier %" PRId64, d->resource->generation);
    if (rf_read_named(d, name))
        return RF_GO_ON;
    d->step.read_name = name;
    // The barrier reports the phase of the read that follows it. Otherwise a resource whose read
    // keeps failing would look busy, instead of failing, at each barrier.
    return rf_take_step(d, RF_STEP_BARRIER, rf_phase_while_reading(d));
}
