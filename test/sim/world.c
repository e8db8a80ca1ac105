// The virtual clock, and starting, freezing and killing the worker processes.
#include "test/sim/sim.h"

#include <stdarg.h>
#include <stdio.h>

// Longer than any wait after a failure that may pass.
#define QUIET (70 * RF_SECOND)
enum { MOST_STEPS = 100000, MOST_EVENTS = 5000 };

typedef struct sim_timer {
    struct sim_timer *next;
    int64_t time;
    void (*run)(void *);
    void *argument;
} timer;

sim_world sim;

int64_t sim_between(int64_t least, int64_t most) {
    return most > least ? least + (int64_t)(rf_random(&sim.random) % (uint64_t)(most - least + 1))
                        : least;
}

int sim_pick(int count) {
    return (int)sim_between(0, count - 1);
}

bool sim_chance(int percent) {
    return percent && sim_pick(100) < percent;
}

void sim_trace(const char *who, const char *format, ...) {
    va_list args;
    va_start(args, format);
    printf("%9.3f %-7s ", (double)(sim.now - RF_HOUR) / RF_SECOND, who);
    vprintf(format, args);
    putchar('\n');
    va_end(args);
}

void sim_fail(const char *format, ...) {
    if (sim.failure)
        return;
    rf_error line;
    va_list args;
    va_start(args, format);
    (void)vsnprintf(line.text, sizeof line.text, format, args);
    va_end(args);
    sim.failure = rf_strdup(sim.arena, line.text);
    SIM_TRACE("FAILED", "%s", line.text);
    sim.setup.tracing = false;
}

void sim_at(int64_t time, void (*run)(void *), void *argument) {
    timer **link = &sim.timers;
    while (*link && (*link)->time <= time)
        link = &(*link)->next;
    *link = rf_memdup(sim.arena, &(timer){*link, time, run, argument}, sizeof(timer));
}

void sim_wake_by(sim_process *process, int64_t time) {
    process->wake = time < process->wake ? time : process->wake;
}

void sim_post(sim_process *process, sim_message **box, sim_message message) {
    while (*box && (*box)->due <= message.due)
        box = &(*box)->next;
    message.next = *box;
    *box = rf_memdup(sim.arena, &message, sizeof message);
    sim_wake_by(process, message.due);
}

const sim_message *sim_collect(sim_process *process, sim_message **box) {
    sim_message *first = *box;
    if (first && first->due <= sim.now) {
        *box = first->next;
        return first;
    }
    if (first)
        sim_wake_by(process, first->due);
    return NULL;
}

static void on_note(void *context, rf_note_level level, const char *line) {
    (void)level;
    SIM_TRACE(((sim_process *)context)->name, "notes: %s", line);
    sim.strays = rf_format(sim.arena, "%s %s", sim.strays, line);
}

void sim_start(int position) {
    sim_process *p = sim.processes[position] = RF_NEW(sim.arena, sim_process, 1);
    p->name = rf_format(sim.arena, "w%d", ++sim.lives);
    p->log = (rf_log){&sim_log_ops, "the log", sim.partitions, .fd = -1};
    p->cloud = (rf_cloud){&sim_cloud_ops, -1};
    p->functions = (rf_functions){&sim_function_ops, -1};
    p->skew = sim_between(0, sim.most_skew);
    p->streams[sim.partitions].next = RF_NONE;
    rf_worker_options options = {.log = &p->log,
                                 .cloud = &p->cloud,
                                 .functions = sim.has.function ? &p->functions : NULL,
                                 .catalog = sim.setup.catalogs[position],
                                 .codec = sim.setup.codec,
                                 .name = p->name,
                                 .seed = rf_random(&sim.random),
                                 .call_timeout = SIM_TIMEOUT,
                                 .visibility_window = SIM_WINDOW,
                                 .poll = sim.poll,
                                 .hooks = {.context = p, .note = on_note}};
    rf_error err;
    SIM_TRACE(p->name, "starts, its clock %d ms ahead", (int)p->skew);
    sim_forget_definitions(options.catalog);
    p->worker = rf_worker_new(&options, &err);
    sim_expect_reports(p);
    rf_worker_join(p->worker);
}

void sim_kill(sim_process *process) {
    rf_worker_free(process->worker);
    process->worker = NULL;
}

static void evict(void *argument) {
    sim_process *process = argument;
    process->evicted = !process->worker || process->frozen_until > sim.now;
    sim_rebalance();
}

void sim_freeze(sim_process *process, int64_t until) {
    if (until <= process->frozen_until)
        return;
    SIM_TRACE(process->name, "freezes for %d ms", (int)(until - sim.now));
    process->frozen_until = until;
    sim_at(sim_between(sim.now, until), evict, process);
    sim_at(until, evict, process);
}

static void tick(sim_process *p) {
    int64_t wake = RF_NEVER;
    rf_error err;
    p->wake = RF_NEVER;
    if (!rf_worker_tick(p->worker, sim.now + p->skew, &wake, &err))
        sim_fail("%s stopped: %s", p->name, err.text);
    if (wake != RF_NEVER)
        sim_wake_by(p, wake - p->skew);
}

// Advances the clock to the next timer or worker and runs it, unless that is due after `latest`.
static bool step(int64_t latest) {
    int64_t time = sim.timers ? sim.timers->time : RF_NEVER;
    sim_process *next = NULL;
    for (int i = 0, first = sim_pick(sim.process_count); i < sim.process_count; i++) {
        sim_process *p = sim.processes[(first + i) % sim.process_count];
        int64_t wake = p->wake > p->frozen_until ? p->wake : p->frozen_until;
        wake = wake > sim.now ? wake : sim.now;
        if (p->worker && wake < time) {
            time = wake;
            next = p;
        }
    }
    if (sim.failure || time > latest) {
        sim.now = latest;
        return false;
    }
    sim.now = time;
    if (next) {
        tick(next);
    } else if (sim.timers) {
        const timer *due = sim.timers;
        sim.timers = due->next;
        due->run(due->argument);
    }
    return true;
}

static void count_step(int *steps) {
    if (++*steps > MOST_STEPS || sim.events > MOST_EVENTS)
        sim_fail("G7: the workers never come to rest");
}

void sim_run_until(int64_t time) {
    for (int steps = 0; step(time);)
        count_step(&steps);
}

void sim_settle(void) {
    int64_t began = sim.now;
    for (int steps = 0; step((sim.last_activity > began ? sim.last_activity : began) + QUIET);)
        count_step(&steps);
}
