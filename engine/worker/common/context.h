// The worker's context: what every part of the worker may use, and a handle to each part's state.
//
// A part's struct is defined in that part's own source file, so other parts reach it only through
// its header. The folders depend one way: common, admission, reconcile, status, and last worker.c,
// which routes the log's callbacks to the parts and runs their ticks.
#ifndef ENGINE_WORKER_COMMON_CONTEXT_H
#define ENGINE_WORKER_COMMON_CONTEXT_H

#include "engine/resolve/view.h"
#include "refold/worker.h"

struct rf_worker {
    rf_worker_options options;
    rf_log *log;
    rf_codec *codec;
    rf_state *state;  // only the follower changes it
    rf_graph *graph;  // the index of references in `state`
    int64_t now;      // the time of the current tick
    bool again;       // set this to get another tick at once
    rf_error fatal;   // once set, the worker does nothing more
    rf_error trouble; // a problem with the log that may pass, such as an unreachable broker
    bool joined, acting, stopping, stopped; // see the functions with these names in worker.h

    struct rf_follower *follower;
    struct rf_assignment *assignment;
    struct rf_appender *appender;
    struct rf_upgrade *upgrade;
    struct rf_admission *admission;
    struct rf_schemas *schemas;
    struct rf_refusals *refusals;
    struct rf_scheduler *scheduler;
    struct rf_concurrency *concurrency;
    struct rf_reconciler *reconciler;
    struct rf_sweeper *sweeper;
    struct rf_hints *hints; // NULL unless changes are expected
    struct rf_publisher *publisher;
    struct rf_repairer *repairer;
    struct rf_progress_memory *progress;
};

// The callbacks for the answer to an append or a cloud task. Whoever waits for the answer embeds a
// ticket, passes its address as the cookie, and gets back to its own struct with RF_OWNER.
typedef struct rf_ticket rf_ticket;
struct rf_ticket {
    void (*appended)(rf_worker *w, rf_ticket *ticket, int64_t offset, const rf_error *err);
    void (*done)(rf_worker *w, rf_ticket *ticket, const rf_result *result);
};

#define RF_OWNER(ticket, type, member) ((type *)(void *)((char *)(ticket)-offsetof(type, member)))

// Gives the operator one line, through the `note` hook.
void rf_note(rf_worker *w, rf_note_level level, const char *format, ...) RF_PRINTF(3);
// What `decide` may see of the worker.
rf_view rf_view_of(const rf_worker *w);

// Lowers *wake, so that the worker gets a tick at `time`.
void rf_wake_at(int64_t time, int64_t *wake);
// True if `time` has come. Otherwise asks for a tick at that time, as rf_wake_at does.
bool rf_due_or_wake(const rf_worker *w, int64_t time, int64_t *wake);

#endif
