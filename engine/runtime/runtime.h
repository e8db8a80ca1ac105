// An open log with a worker on it, and the one loop that does all the waiting.
#ifndef ENGINE_RUNTIME_RUNTIME_H
#define ENGINE_RUNTIME_RUNTIME_H

#include "engine/runtime/snapshot_cache.h"

typedef enum {
    CLI_READS,  // changes nothing, and has no cloud
    CLI_WRITES, // may submit requests, and join the workers
    CLI_SERVES, // the same without an end: has no deadline, sweeps, and outlasts trouble
} cli_role;

// Set the first eight and zero the rest. The hooks may be changed at any time.
typedef struct {
    const cli_args *args;
    cli_role role;
    rf_worker_hooks hooks;
    bool resumes;    // may start from a snapshot, whose events the hooks never see
    cli_flag moment; // a reader stops at this flag's value, if it has one; 0 means --at
    const struct cli_query *only; // a reader that needs just these names may get cli_lookup's state
    bool has_sequel; // the process goes on to open another, so this one must free its memory
    bool state_only; // a reader that needs no worker and no hooks, so threads may do the fold

    struct cli_monitor *monitor; // NULL without --listen
    rf_log *log;
    rf_cloud *cloud;
    rf_registry *registry;
    rf_worker *worker; // NULL after a short cut, or with no log at the default location
    rf_state *state;
    const char *name; // the worker's
    int64_t now, deadline;
    int64_t cut_time; // of the moment; `now` becomes this once the session has caught up
    uint64_t events;  // folded so far
    rf_error error;   // why the last call failed

    cli_cache cache;
    int signals;
    bool interrupted, stopping, broken;
    int64_t trouble_since;
    rf_arena notes_arena;
    size_t trouble_note; // which of the notes, from 1, last told of the log's trouble; or 0
    rf_value *notes;
} cli_session;

typedef enum { CLI_REACHED, CLI_TIMED_OUT, CLI_INTERRUPTED, CLI_BROKEN } cli_ending;

// Asked after each tick. It may lower *wake to be asked again by then.
typedef bool cli_goal(cli_session *session, void *context, int64_t *wake);

// After a failure there is nothing to close. Unless the role is CLI_READS, the first SIGINT or
// SIGTERM from now on ends cli_session_run, and the second ends the process.
RF_MUST_CHECK bool cli_session_open(cli_session *session);
// Ticks until the goal is reached. Any other ending also sets session->error.
cli_ending cli_session_run(cli_session *session, cli_goal *goal, void *context);
// Folds all that the journal holds.
RF_MUST_CHECK bool cli_session_catch_up(cli_session *session);
// A reader's state, to be changed at will. No snapshot is written, and the session may only close.
rf_state *cli_session_take_state(cli_session *session);
// Records the replies in flight, and frees everything. Gives `status`, or a failure of its own.
cli_status cli_session_close(cli_session *session, cli_status status);

// Opens, catches up, calls `body` and closes. Reports failures.
cli_status cli_session_with(cli_session *session, cli_status (*body)(cli_session *, void *),
                            void *context);

rf_log_options cli_log_options(const cli_args *args, rf_log_mode mode);
// Whether --log names a folder that is missing or empty.
bool cli_log_is_unmade(const cli_args *args);
rf_log *cli_log_open(const cli_args *args, rf_log_mode mode, rf_error *err);
rf_cloud *cli_cloud_open(const cli_args *args, struct cli_monitor *monitor, rf_error *err);
int64_t cli_now(void);
// Whether `time` has come. If it hasn't, lowers *wake to it.
bool cli_due(const cli_session *session, int64_t time, int64_t *wake);
const char *cli_host(rf_arena *arena);
uint64_t cli_random(void);

#endif
