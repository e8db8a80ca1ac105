// The cloud's reports of changes, which may be late, repeated or false, and go to any worker.
#include "test/sim/sim.h"

#include "engine/worker/reconcile/hints.h"

#define SERVICE "model"

static const rf_value *writes_of(rf_arena *arena, const rf_kind *kind) {
    rf_value *actions = rf_list(arena);
    rf_push(arena, actions, rf_string(arena, rf_format(arena, "Change%s", kind->name)));
    return rf_with(arena, NULL, SERVICE, actions);
}

void sim_expect_reports(sim_process *process) {
    if (sim.has.reports)
        rf_worker_expect_changes(process->worker, writes_of);
}

static void deliver(void *argument) {
    const rf_change *change = argument;
    sim_process *p = sim.processes[sim_pick(sim.process_count)];
    if (!p->worker || p->frozen_until > sim.now)
        return;
    SIM_TRACE(p->name, "is told of %s %s", change->action, rf_json(sim.arena, change->names));
    rf_worker_take_change(p->worker, change);
    sim_wake_by(p, sim.now);
}

// The simulator's own state stands in for the call's parameters.
static void report(const rf_resource *resource) {
    const rf_object_state *object = rf_current(resource);
    const rf_kind *kind = rf_kind_of_key(sim.setup.catalogs[0], resource->key);
    if (!object || !kind || kind->local)
        return;
    rf_value *names = rf_list(sim.arena);
    rf_push(sim.arena, names, rf_string(sim.arena, rf_strdup(sim.arena, object->identity.id)));
    RF_EACH(each, rf_json_read(sim.arena, object->identity.locator))
        rf_push(sim.arena, names, rf_string(sim.arena, rf_text_of(sim.arena, each->value)));
    rf_change *change = RF_NEW(sim.arena, rf_change, 1);
    *change = (rf_change){.account = rf_strdup(sim.arena, object->identity.account),
                          .region = "",
                          .service = SERVICE,
                          .action = rf_format(sim.arena, "Change%s", kind->name),
                          .principal = "outsider",
                          .id = "",
                          .time = sim.now,
                          .user_agent = "",
                          .names = names};
    for (int copies = 1 + sim_chance(30); copies; copies--)
        sim_at(sim.now + sim_between(0, 4 * SIM_TIMEOUT >> sim_pick(11)), deliver, change);
}

void sim_send_reports(void) {
    for (size_t i = 0; sim.has.reports && i < sim.state->resource_count; i++)
        if (sim_chance(60))
            report(sim.state->resources[i]);
}
