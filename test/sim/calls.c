// The network between a worker and the model cloud, with its delays, lost replies and stale calls.
#include "test/sim/sim.h"

#include "engine/worker/common/copy.h"

#include <stddef.h>

typedef struct {
    sim_process *process;
    void *cookie;
    rf_task task; // a read's task is borrowed, and is freed when its process dies
    const sim_intent *intent;
    bool answered;
} call;

static const rf_result unknown = {RF_UNKNOWN, RF_FAULT_UNKNOWN, .message = "no reply"};
static const rf_result unsent = {RF_REFUSED, RF_FAULT_UNSENT, .message = "not sent"};
static const rf_result throttled = {RF_REFUSED, RF_FAULT_THROTTLED, .message = "slow down"};
static const rf_result timed_out = {RF_REFUSED, RF_FAULT_UNKNOWN, .message = "the read timed out"};

static sim_process *process_of(rf_cloud *cloud) {
    return (sim_process *)(void *)((char *)cloud - offsetof(sim_process, cloud));
}

static void answer(call *c, int64_t due, const rf_result *result) {
    if (!c->answered)
        sim_post(c->process, &c->process->from_cloud,
                 (sim_message){.due = due,
                               .cookie = c->cookie,
                               .result = rf_memdup(sim.arena, result, sizeof *result)});
    c->answered = true;
}

static int64_t latency(int64_t most) {
    return sim_chance(sim.faults.slow_call) ? sim_between(0, most) : sim_between(1, 5);
}

static void trace_call(const call *c, const char *remark, const rf_result *result) {
    static const char *const names[] = {"connect", "read",   "find",   "list",   "users",
                                        "poll",    "create", "update", "delete", "orphan"};
    static const char *const presences[] = {"absent", "pending", "ready", "foreign"};
    const rf_task *task = &c->task;
    const rf_observation *seen = &result->found.observation;
    const char *outcome = c->intent ? result->found.id : presences[seen->presence];
    outcome = result->message ? result->message : outcome;
    if (task->type == RF_TASK_LIST)
        outcome = rf_format(sim.arena, "%zu", result->listed_count);
    if (task->type != RF_TASK_CONNECT)
        sim_trace("cloud", "%s: %s %s %s%s -> %s %s %s", c->process->name, names[task->type],
                  task->kind->name,
                  rf_blank(task->identity.id) ? task->identity.key : task->identity.id, remark,
                  outcome ? outcome : "done", seen->fields ? seen->fields : "",
                  seen->owner_tags.uid ? seen->owner_tags.uid : "");
}

static void land_read(void *argument) {
    call *c = argument;
    if (!c->process->worker)
        return;
    // The window must cover the clocks' disagreement as well as the cloud's lag.
    int64_t lag =
        sim_chance(sim.faults.stale_read) ? sim_between(0, SIM_WINDOW - sim.most_skew - 1) : 0;
    rf_result result = sim_read(&c->task, sim.now - lag);
    if (sim.setup.tracing)
        trace_call(c, lag ? rf_format(sim.arena, " (%d ms old)", (int)lag) : "", &result);
    answer(c, sim.now + latency(SIM_TIMEOUT / 2), &result);
}

static void land_write(void *argument) {
    call *c = argument;
    // A call is stale if its deadline has passed by some worker's clock, so that worker no longer
    // waits.
    bool stale = sim.now + sim.most_skew >= c->task.deadline;
    rf_result result = sim_write(&c->task, c->intent, stale);
    sim.writes++;
    sim.last_activity = sim.now;
    if (sim.setup.tracing)
        trace_call(c, stale ? " (STALE)" : c->answered ? " (reply lost)" : "", &result);
    answer(c, sim.now + latency(SIM_TIMEOUT), &result);
}

static void send_write(call *c) {
    int64_t deadline = c->task.deadline - c->process->skew;
    int64_t last_in_time = c->task.deadline - sim.most_skew - 1;
    if (sim.now >= deadline || (sim.now > last_in_time && !sim.faults.stale_call)) {
        answer(c, sim.now, &unsent);
        return;
    }
    int64_t landing = sim.now + latency(last_in_time - sim.now);
    landing = landing < last_in_time || sim.now > last_in_time ? landing : last_in_time;
    if (sim_chance(sim.faults.stale_call)) { // the worker froze just before sending
        landing = sim_between(deadline, deadline + 5 * SIM_WINDOW);
        sim_freeze(c->process, landing);
    }
    bool lost = sim_chance(sim.faults.lost_call);
    if (lost) // a time-out, or a 5xx that says nothing of what is still to come
        answer(c, sim_chance(50) ? deadline : sim.now + 1, &unknown);
    if (lost && landing < last_in_time && sim_chance(50))
        landing = sim_between(landing, last_in_time);
    if (!lost || sim_chance(70))
        sim_at(landing, land_write, c);
}

static void start(rf_cloud *cloud, const rf_task *task, void *cookie) {
    bool writes = task->type >= RF_TASK_CREATE;
    call *c = RF_NEW(sim.arena, call, 1);
    *c = (call){process_of(cloud), cookie, writes ? rf_task_copy(sim.arena, task) : *task,
                writes ? sim_watch_send(task) : NULL, false};
    if (sim.failure)
        return;
    if (sim_chance(sim.faults.refused_call))
        answer(c, sim.now + 1, sim_chance(50) ? &throttled : writes ? &unsent : &timed_out);
    else if (writes)
        send_write(c);
    else
        sim_at(sim.now + latency(SIM_TIMEOUT / 2), land_read, c);
}

static void poll_cloud(rf_cloud *cloud, rf_task_done *done, void *context, int64_t now,
                       int64_t *wake) { // NOLINT(readability-non-const-parameter)
    (void)now, (void)wake;
    sim_process *p = process_of(cloud);
    for (const sim_message *message; (message = sim_collect(p, &p->from_cloud));) {
        done(context, message->cookie, message->result);
    }
}

const rf_cloud_ops sim_cloud_ops = {.start = start, .poll = poll_cloud};
