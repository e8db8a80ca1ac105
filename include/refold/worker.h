// A worker folds the journal into the state. As a member of the workers' consumer group, it also
// admits requests and reconciles the resources of its partitions. It does no I/O and reads no clock
// of its own: the log, the cloud and the time are handed in, so the simulator runs this very code.
// Every command that reads the log runs a worker, which only folds the journal until rf_worker_join
// is called.
#ifndef REFOLD_WORKER_H
#define REFOLD_WORKER_H

#include "refold/cloud.h"
#include "refold/codec.h"
#include "refold/functions.h"
#include "refold/registry.h"
#include "refold/status.h"

typedef struct rf_worker rf_worker;

typedef enum {
    RF_NOTE_INFO,
    RF_NOTE_WARNING,
    RF_NOTE_TROUBLE, // a warning about the log; rf_worker_trouble now gives it too
} rf_note_level;

// Any of these may be NULL. Arguments are borrowed for the call.
typedef struct {
    void *context;
    // After each journal event has been folded, from the start of the log or from `state`.
    void (*event)(void *context, int32_t partition, int64_t offset, const rf_event *event,
                  const rf_verdict *verdict);
    // One line for an operator about something that no event records, such as an unreachable
    // broker or a stray cloud object. Trouble with the log is noted once, not at each retry.
    void (*note)(void *context, rf_note_level level, const char *line);
} rf_worker_hooks;

typedef struct {
    // All borrowed. The cloud may be NULL for a worker that never joins.
    rf_log *log;
    rf_cloud *cloud;
    rf_catalog *catalog; // the worker adds the kinds of the log's XRDs
    rf_codec *codec;     // NULL: the worker makes its own
    const char *name;    // recorded in the worker's events
    uint64_t seed;       // for nonces and jitter: must differ between processes
    int64_t call_timeout;
    int64_t visibility_window; // RF_NONE: each kind's own
    int64_t poll;              // the time between drift sweeps; 0 for no sweeps
    bool observe_only;
    bool repairs_status;   // reads P.status, and corrects what differs from the fold
    rf_registry *registry; // borrowed; may be NULL
    struct rf_keys *keys;  // borrowed; without any, admission rejects secrets that arrive unsealed
    rf_functions *functions;              // borrowed; may be NULL. The tick polls it
    struct rf_plan_checker *plan_checker; // borrowed; without one, admission refuses every Plan
    rf_worker_hooks hooks;
    // A snapshot to go on from, or NULL. rf_worker_new takes ownership of the state, even if it
    // fails, and copies the bookmarks.
    rf_state *state;
    const rf_bookmark *bookmarks;
} rf_worker_options;

rf_worker *rf_worker_new(const rf_worker_options *options, rf_error *err);
void rf_worker_free(rf_worker *worker); // close the log and the cloud first

// Does a bounded amount of work. Call it again when the log's or the cloud's fd is readable, at
// *wake, or after any call below that asks for something. False means RF_FATAL: stop.
RF_MUST_CHECK bool rf_worker_tick(rf_worker *worker, int64_t now, int64_t *wake, rf_error *err);

void rf_worker_join(rf_worker *worker);
// Starts no more cloud writes, records the replies to those in flight, then leaves the group.
void rf_worker_stop(rf_worker *worker);
bool rf_worker_stopped(const rf_worker *worker);
bool rf_worker_has_partitions(const rf_worker *worker);
// With false, the worker admits requests but takes no step, as `apply --no-wait` needs.
void rf_worker_set_acting(rf_worker *worker, bool acting);

// Asks the worker to fold all that the journal holds now. A new worker does that unasked.
void rf_worker_catch_up(rf_worker *worker);
bool rf_worker_caught_up(const rf_worker *worker);
// Asks for one sweep of the worker's partitions, which also retries each failed write at once.
void rf_worker_sweep(rf_worker *worker);
// Whether the worker has partitions, has admitted all that it has read, and has no sweep, call or
// append under way or due. Resources may still wait on timers.
bool rf_worker_idle(const rf_worker *worker);

// Appends to P.desired, copying the request.
void rf_worker_submit(rf_worker *worker, const rf_request *request);

typedef struct {
    size_t unanswered;     // submitted and not yet durable
    const rf_error *error; // the first failure to append, or NULL
    bool admitted;         // all are durable, admitted and folded
} rf_submission;
rf_submission rf_worker_submission(const rf_worker *worker);

// The log's present trouble, such as a full disk, or NULL.
const rf_error *rf_worker_trouble(const rf_worker *worker);
// How many reads failed in the last finished sweep.
int64_t rf_worker_sweep_failures(const rf_worker *worker);
// How long a sweep that is due or under way has gone without advancing, or 0.
int64_t rf_worker_sweep_stall(const rf_worker *worker, int64_t now);

rf_state *rf_worker_state(const rf_worker *worker);
const rf_bookmark *rf_worker_bookmarks(const rf_worker *worker); // how far each partition is folded
// Whether a snapshot may be taken now. False while a rejection has yet to be published on
// P.rejected, since a worker that resumed from the snapshot would never publish it.
bool rf_worker_resumable(const rf_worker *worker);
rf_codec *rf_worker_codec(const rf_worker *worker);

typedef struct {
    const rf_resource *resource;
    rf_phase phase;
    bool asked;    // its key was passed in; otherwise it is only related to such a resource
    bool may_pass; // it is stuck only because an error that should pass by itself has lasted long
} rf_progress;

// The phases of the resources in `keys`, of their dependents, and of the resources that they wait
// for. Nothing is left to do when no phase is RF_PHASE_BUSY. If `keys` is NULL, every resource is
// included. Unknown keys are left out. The result also includes the resources that earlier calls
// asked for, and their dependents. Each resource costs one decision, so don't call this at every
// tick of a large apply.
rf_progress *rf_worker_progress(rf_worker *worker, rf_arena *arena, const char *const *keys,
                                size_t key_count, size_t *count);

#endif
