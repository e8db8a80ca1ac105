// Carries out RF_STEP_RUN. A *job* runs a composite's pipeline and leaves the outcome in an
// rf_run_memory. Given that memory in rf_local, rf_next_step then gives the event or the hold that
// records the outcome. Calls go through the transport that the caller hands in.
#ifndef ENGINE_COMPOSE_RUNS_H
#define ENGINE_COMPOSE_RUNS_H

#include "engine/pipeline/calls.h"
#include "engine/resolve/view.h"

// What one process remembers of a composite's last run. Start with a zeroed one. A process that
// should trust the journal's answer for a while sets `ended` to the present time.
typedef struct rf_run_memory {
    bool again; // run even if the answer holds, or a failure is backing off; clear it at each job
    int64_t ended;         // when the last run ended
    int64_t ttl;           // of its answer, or 0 if there was none
    int failures;          // in a row
    int64_t failing_since; // when the first of those ended

    // The rest describes the outcome, and lives in the arena.
    rf_arena arena;
    rf_event event; // Answered or Confirmed, if `has_event`. Its header says what the run saw
    bool has_event;
    const char *revision;
    rf_cause why; // of the failure, if any
    const char *message;
    const rf_value *refused; // the answer that was fatal or unusable, or NULL
    const char *inputs;      // of that answer
} rf_run_memory;

// Frees the event once the journal has it, and keeps the rest.
void rf_run_memory_trim(rf_run_memory *memory);
void rf_run_memory_free(rf_run_memory *memory);

typedef struct rf_job rf_job;

// The resource's next step must be RF_STEP_RUN. The state may change while the job lasts.
rf_job *rf_job_new(const rf_view *view, const rf_resource *resource, rf_keys *keys);
// `reply` is NULL the first time. True once the job is done. Otherwise a call has been started for
// `caller`, whose reply must be passed in next.
bool rf_job_advance(rf_job *job, const rf_view *view, rf_functions *functions,
                    const rf_function_reply *reply, void *caller);
// Stores the outcome of a job that is done, and frees the job.
void rf_job_finish(rf_job *job, const rf_view *view, rf_run_memory *memory);
void rf_job_free(rf_job *job); // may be NULL

#endif
