// A running refold: an open log, a worker that folds it, and for a writer the cloud, all wired to
// one event loop. Every command that reads the log opens one. It prints nothing, and knows only
// its options.
#ifndef ENGINE_RUNTIME_RUNTIME_H
#define ENGINE_RUNTIME_RUNTIME_H

#include "engine/query/moment.h"
#include "engine/query/search.h"
#include "engine/runtime/snapshot_cache.h"
#include "engine/runtime/system.h"

typedef enum {
    RF_RUNTIME_READER, // changes nothing, and has no cloud
    RF_RUNTIME_WRITER, // may submit requests, and join the workers' group
    RF_RUNTIME_SERVER, // a writer that runs until it is stopped, and waits out the log's outages
} rf_runtime_role;

// Pointers are borrowed until the runtime closes.
typedef struct {
    rf_runtime_role role;
    rf_arena *arena;
    rf_catalog *catalog;  // gains the kinds of the log's XRDs
    struct rf_keys *keys; // may be NULL

    rf_log_options log; // the role decides its mode, and its member_name names the worker
    rf_cloud_options cloud;
    rf_functions_options functions;
    rf_snapshot_options snapshots;
    const char *schema_registry; // a URL, or NULL
    const char *listen;          // HOST:PORT for /healthz, /readyz and /metrics, or NULL

    int64_t timeout;          // for all that the runtime does; none unless it is above 0
    const char *timeout_text; // as the user wrote it, for messages
    int64_t visibility_window, sweep_interval;
    bool observe_only, repairs_status; // as in rf_worker_options
    bool client_only; // a writer or server that never joins the workers, and so opens no cloud

    // The worker may start from a snapshot, so the hooks see only the events after it.
    bool from_snapshot;
    // Closing frees the state. That costs a fifth as much as folding it, so a process that is
    // about to exit leaves this off.
    bool frees_state;

    // These four are for readers only.
    bool log_may_be_missing; // a folder that doesn't exist reads as an empty log
    const rf_moment *moment; // read the journal only up to this moment; NULL for all of it
    const rf_search *only;   // only these named resources are needed: see partial_fold.h
    bool state_only;         // no worker or hooks are needed: see parallel_fold.h

    rf_worker_hooks hooks;            // without a `note` hook, the worker's warnings go to `warn`
    void (*warn)(const char *line);   // required
    void (*inform)(const char *line); // required: explains a wait
} rf_runtime_options;

typedef struct {
    rf_runtime_options options;

    // For the caller to read.
    rf_log *log;       // NULL if it is missing and may be
    rf_worker *worker; // NULL without a log, or if `only` or `state_only` made it unnecessary
    rf_state *state;
    // Its fd is in the loop. A writer's worker polls it; in a reader, whoever starts a call does.
    rf_functions *functions;
    int64_t now;     // of the last turn; after catching up to a `moment`, that moment's time
    uint64_t events; // folded so far, not counting those in a snapshot
    bool broken;     // a run ended with RF_RUN_BROKEN
    rf_error error;  // why the last call failed
    // For the caller to change at any time.
    rf_worker_hooks hooks;
    rf_loop loop; // takes further event sources

    // Private.
    struct rf_plan_checker *plan_checker;
    rf_cloud *cloud;
    rf_registry *registry;
    struct rf_monitor *monitor;
    rf_snapshot_cache cache;
    rf_stop_signals signals;
    int64_t deadline, moment_time, trouble_since;
    bool stopping;
    struct {
        rf_arena arena;
        rf_value *lines;
        size_t about_trouble; // which line, counting from 1, reports the log's trouble; or 0
    } warnings;               // of the present turn
} rf_runtime;

typedef enum {
    RF_RUN_REACHED,
    RF_RUN_TIMED_OUT,
    RF_RUN_INTERRUPTED, // by SIGINT or SIGTERM
    RF_RUN_BROKEN,      // by a fatal error, or by trouble with the log that lasted too long
} rf_run_result;

// The runtime must stay at its address until it closes. After a failure there is nothing to close.
// Except in a reader, the first SIGINT or SIGTERM from now on ends rf_runtime_run, and the second
// ends the process.
RF_MUST_CHECK bool rf_runtime_open(rf_runtime *runtime, const rf_runtime_options *options);
// Runs the loop until `goal` returns true. Any other result also sets runtime->error.
rf_run_result rf_runtime_run(rf_runtime *runtime, rf_loop_done *goal, void *context);
// Folds all that the journal holds.
RF_MUST_CHECK bool rf_runtime_catch_up(rf_runtime *runtime);
// Whether the worker started from a snapshot.
bool rf_runtime_resumed(const rf_runtime *runtime);
// Lets the caller change a reader's state, as a plan does. No snapshot will be written, and only
// rf_runtime_close may follow.
rf_state *rf_runtime_take_state(rf_runtime *runtime);
// Journals the replies to cloud calls in flight, and leaves the workers' group. Call it before
// closing. It does nothing in a reader, or once the runtime is broken.
RF_MUST_CHECK bool rf_runtime_stop(rf_runtime *runtime);
void rf_runtime_close(rf_runtime *runtime);

// Whether the location is an embedded log's folder that is missing or empty.
bool rf_log_is_unmade(const char *location);

#endif
