// The steps that a decision can end in, and the waits that every write must pass.
#include "engine/decide/decider.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

// How long a failure that may pass counts as progress, for those who wait on it.
#define PATIENCE RF_MINUTE
#define QUICKEST_POLL (RF_SECOND / 10)
#define SLOWEST_POLL (15 * RF_SECOND)
enum { CONFLICTS_BORNE = 2 }; // a conflict is often a read that lagged

bool rf_idle(rf_decider *d, rf_phase phase, int64_t wake) {
    static const int urgency[] = {[RF_PHASE_BUSY] = 4,
                                  [RF_PHASE_STUCK] = 3,
                                  [RF_PHASE_WAITING] = 2,
                                  [RF_PHASE_PAUSED] = 1,
                                  [RF_PHASE_DONE] = 0};
    if (urgency[phase] > urgency[d->step.phase])
        d->step.phase = phase;
    if (wake < d->step.wake)
        d->step.wake = wake;
    return false;
}

void rf_await(rf_decider *d, const char *key) {
    d->awaits = d->awaits ? d->awaits : rf_list(d->arena);
    rf_push(d->arena, d->awaits, rf_string(d->arena, key));
}

bool rf_wait_for(rf_decider *d, const char *key) {
    rf_await(d, key);
    return rf_idle(d, RF_PHASE_WAITING, RF_NEVER);
}

bool rf_poll(rf_decider *d, int64_t since, int64_t latest) {
    int64_t interval = (d->now - since) / 4;
    interval = interval < QUICKEST_POLL  ? QUICKEST_POLL
               : interval > SLOWEST_POLL ? SLOWEST_POLL
                                         : interval;
    bool sooner = latest > d->now && latest < d->now + interval;
    return rf_idle(d, RF_PHASE_BUSY, sooner ? latest : d->now + interval);
}

bool rf_not_before(rf_decider *d, int64_t time) {
    return d->now >= time || rf_idle(d, RF_PHASE_BUSY, time);
}

bool rf_hold_on(rf_decider *d, const char *subject, rf_phase phase, rf_cause why,
                const char *format, ...) {
    if (!d->hold.why) { // the current object's comes first, and wins
        rf_error line;
        va_list args;
        va_start(args, format);
        (void)vsnprintf(line.text, sizeof line.text, format, args);
        va_end(args);
        d->hold = (rf_hold){.why = why,
                            .subject = subject,
                            .message = rf_one_line(d->arena, line.text, sizeof line.text),
                            .needs_person = phase == RF_PHASE_STUCK};
    }
    return rf_idle(d, phase, RF_NEVER);
}

rf_event *rf_append(rf_decider *d, rf_event_type type) {
    d->step.type = RF_STEP_APPEND;
    d->step.phase = RF_PHASE_BUSY;
    d->step.event = rf_decided_event(type, d->resource, d->now);
    return &d->step.event;
}

rf_event *rf_intend(rf_decider *d, rf_verb verb, const rf_identity *identity,
                    const rf_value *inputs) {
    rf_event *event = rf_append(d, RF_INTENDED);
    event->intended.verb = verb;
    event->intended.identity = *identity;
    event->intended.inputs = rf_json(d->arena, inputs);
    event->intended.deadline = d->now + d->view->call_timeout;
    return event;
}

bool rf_may_write(rf_decider *d, rf_verb verb) {
    if (d->view->state->paused || d->view->observe_only)
        return rf_idle(d, RF_PHASE_PAUSED, RF_NEVER);
    // A late update is drift, which a sweep repairs. A late create or delete is not.
    return d->resource->intent ||
           (rf_not_before(d, d->resource->unanswered_until) &&
            rf_not_before(d, verb == RF_UPDATE ? 0 : d->resource->uncertain_until));
}

bool rf_is_transient(rf_fault fault) {
    return fault == RF_FAULT_UNSENT || fault == RF_FAULT_THROTTLED || fault == RF_FAULT_UNKNOWN;
}

int64_t rf_backoff(rf_fault fault, int64_t count, const char *key) {
    bool lasting = fault == RF_FAULT_DENIED || fault == RF_FAULT_INVALID;
    int64_t delay = lasting ? 5 * RF_SECOND : RF_SECOND;
    int64_t longest = rf_is_transient(fault) ? RF_MINUTE : RF_HOUR;
    for (int64_t i = 1; i < count && delay < longest; i++)
        delay *= 2;
    uint64_t seed = rf_hash(key) + (uint64_t)count;
    return (delay < longest ? delay : longest) * (int64_t)(80 + rf_random(&seed) % 21) / 100;
}

rf_phase rf_failure_phase(const rf_decider *d, const rf_failure *failure) {
    bool lasts = failure->fault == RF_FAULT_DENIED || failure->fault == RF_FAULT_INVALID ||
                 (failure->fault == RF_FAULT_CONFLICT && failure->count > CONFLICTS_BORNE) ||
                 d->now - failure->since >= PATIENCE;
    return lasts ? RF_PHASE_STUCK : RF_PHASE_BUSY;
}

bool rf_has_backed_off(rf_decider *d, const rf_failure *failure, const char *inputs) {
    if (!failure || failure->offset < d->resource->requested ||
        failure->offset < d->local->forgiven || (inputs && !rf_eq(inputs, failure->inputs)))
        return true;
    int64_t due = failure->time + rf_backoff(failure->fault, failure->count, d->resource->key);
    return d->now >= due || rf_has_new_credentials(d, failure->time) ||
           rf_idle(d, rf_failure_phase(d, failure), due);
}

bool rf_pass_barrier(rf_decider *d) {
    const char *name = rf_format(d->arena, "barrier %" PRId64, d->resource->generation);
    if (rf_read_named(d, name))
        return true;
    d->step.type = RF_STEP_BARRIER;
    d->step.phase = rf_phase_of_reading(d); // a read follows, and it may be failing
    d->step.sight = name;
    return false;
}

const char *rf_label(const rf_decider *d, const char *key) {
    return rf_resource_label(d->arena, d->view->catalog, key);
}

const char *rf_approve_command(const rf_decider *d, const char *key) {
    return rf_approval_command(d->arena, d->view->catalog, key);
}
