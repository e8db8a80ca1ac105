// Starts a decision, and ends it with a step or a wait.
#include "engine/decide/questions.h"

#include "engine/harm/approval.h"
#include "engine/spec/label.h"
#include "engine/spec/policy.h"

#include <assert.h>

#define QUICKEST_POLL (RF_SECOND / 10)
#define SLOWEST_POLL (15 * RF_SECOND)

rf_decider rf_decider_for(rf_arena *arena, const rf_view *view, const rf_resource *resource,
                          const rf_local *local) {
    rf_decider d = {.arena = arena,
                    .view = view,
                    .resource = resource,
                    .local = local,
                    .kind = rf_kind_of_key(view->catalog, resource->key),
                    .now = view->now,
                    .step = {.phase = RF_PHASE_DONE, .wake = RF_NEVER}};
    if (!d.kind)
        return d;
    d.window = view->visibility_window == RF_NONE ? d.kind->visibility : view->visibility_window;
    if (local && local->memo && rf_blank(resource->next_manifest)) {
        d.spec = rf_spec_recall(local->memo, d.kind, resource->manifest);
        rf_inherit_policies(arena, view->state, view->catalog, &d.spec);
    } else {
        d.spec = rf_spec_in_force(arena, view->state, view->catalog, resource);
    }
    return d;
}

bool rf_is_idle(const rf_decider *d) {
    return d->step.type == RF_STEP_IDLE;
}

rf_ruling rf_take_step(rf_decider *d, rf_step_type type, rf_phase phase) {
    assert(type != RF_STEP_IDLE);
    assert(rf_is_idle(d) || d->step_is_provisional);
    d->step_is_provisional = false;
    d->step.type = type;
    d->step.phase = phase;
    return RF_STOP;
}

rf_ruling rf_append(rf_decider *d, rf_event event) {
    const rf_resource *resource = d->resource;
    assert(!rf_event_is_request(event.type));
    if (!event.resource) {
        event.resource = resource->key;
        event.uid = resource->uid;
    }
    event.time = d->now;
    event.basis = resource->basis;
    event.generation = resource->generation;
    d->step.event = event;
    return rf_take_step(d, RF_STEP_APPEND, RF_PHASE_BUSY);
}

rf_ruling rf_intend(rf_decider *d, rf_intended_event write) {
    assert(!d->resource->intent);
    assert(!rf_writes_are_paused(d));
    assert((write.verb == RF_CREATE) == (write.object == RF_NONE));
    write.deadline = d->now + d->view->call_timeout;
    return rf_append(d, (rf_event){.type = RF_INTENDED, .intended = write});
}

rf_ruling rf_drop(rf_decider *d, const rf_object_state *object, const char *reason) {
    rf_dropped_event dropped = {.object = object->serial, .reason = reason};
    return rf_append(d, (rf_event){.type = RF_DROPPED, .dropped = dropped});
}

rf_ruling rf_idle(rf_decider *d, rf_phase phase, int64_t wake) {
    static const int urgency[] = {[RF_PHASE_BUSY] = 4,
                                  [RF_PHASE_STUCK] = 3,
                                  [RF_PHASE_WAITING] = 2,
                                  [RF_PHASE_PAUSED] = 1,
                                  [RF_PHASE_DONE] = 0};
    if (urgency[phase] > urgency[d->step.phase])
        d->step.phase = phase;
    if (wake < d->step.wake)
        d->step.wake = wake;
    return RF_STOP;
}

void rf_await(rf_decider *d, const char *key) {
    d->awaits = d->awaits ? d->awaits : rf_list(d->arena);
    rf_push(d->arena, d->awaits, rf_string(d->arena, key));
}

rf_ruling rf_wait_for(rf_decider *d, const char *key) {
    rf_await(d, key);
    return rf_idle(d, RF_PHASE_WAITING, RF_NEVER);
}

rf_ruling rf_poll(rf_decider *d, int64_t since, int64_t latest) {
    int64_t interval = (d->now - since) / 4;
    interval = interval < QUICKEST_POLL  ? QUICKEST_POLL
               : interval > SLOWEST_POLL ? SLOWEST_POLL
                                         : interval;
    bool sooner = latest > d->now && latest < d->now + interval;
    return rf_idle(d, RF_PHASE_BUSY, sooner ? latest : d->now + interval);
}

rf_ruling rf_poll_until_visible(rf_decider *d, const rf_object_state *new_object) {
    return rf_poll(d, new_object->created, new_object->created + d->window);
}

const char *rf_label(const rf_decider *d, const char *key) {
    return rf_distinct_label(d->arena, d->view->catalog, d->view->state, key);
}

const char *rf_approve_command(const rf_decider *d) {
    return rf_approval_command(d->arena, d->view, d->resource->key);
}
