// What the files of a plan share.
#ifndef ENGINE_PLAN_PLANNER_H
#define ENGINE_PLAN_PLANNER_H

#include "engine/admission/admission.h"
#include "engine/compose/compose.h"
#include "engine/compose/runs.h"
#include "engine/harm/reviewed.h"
#include "engine/plan/plan.h"

// All that happens to one resource, either before the supposed approvals or after them.
typedef struct rf_plan_change {
    struct rf_plan_change *next;
    const rf_resource *resource;
    const char *action, *reason, *id;
    const rf_value *before, *after, *forced;
    rf_value *harms; // a list of {type, message}, or NULL
    bool after_approval, deletes_first, keeps_old;
} rf_plan_change;

// A resource that the plan has reached, by a request or through another resource.
typedef struct rf_plan_subject {
    struct rf_plan_subject *next, *next_queued;
    const rf_resource *resource;
    bool queued, reading;
    bool recheck; // see rf_local
    bool edited;  // a request has given it a new generation
    int waits_skipped, steps;
    rf_repeats repeats;
    rf_phase phase;
    int64_t wake;
    const char *awaited;         // the key of a resource that it waits for, or NULL
    const char *manifest_before; // its manifest before the plan's requests, or NULL
    const char *failure;         // why it can't be planned
    rf_plan_change *change;

    // For its step in a saved plan; see engine/harm/reviewed.h. Each pointer may be NULL.
    int64_t object;       // the serial of its object before the plan, or RF_NONE
    const char *parent;   // the key of its claim or composite
    const char *edit;     // a hash of its manifest before and after a person's request
    const char *approved; // what an approval that the plan has supposed allows
    const char *before_prune, *adopts, *account;
    rf_value *sets;

    rf_arena arena; // of the read results and the task
    const rf_read_result *results;
    const char *read_name; // of the read in flight
    rf_task task;

    rf_job *job; // the run of its pipeline that is under way, or NULL
    rf_run_memory run;
} rf_plan_subject;

struct rf_plan {
    rf_arena arena;
    const char *team;
    rf_state *state;
    rf_cloud *cloud;
    rf_read_cache *cache;
    rf_functions *functions;
    rf_catalog *catalog;
    struct rf_keys *keys;
    rf_graph *graph;
    rf_view view;     // the view's clock jumps ahead over waits
    int64_t clock;    // the real time
    int64_t source;   // the last offset on P.desired, real or made up
    bool has_cluster; // as in rf_plan_options
    bool has_edit;    // a request has given some resource a new generation
    rf_batch batch;   // the records of the request that is being made

    rf_map subjects;
    rf_plan_subject *first, **last, *queue, **queue_end;
    size_t reads, runs;   // in flight
    bool has_cached_read; // the last round has left an answer for the next

    rf_map objects; // the model: an rf_found for each place that has been written to
    rf_map written; // the ids of those objects
    // The status.atProvider fields that other resources read, as {KIND ID: {PATH: bool}}. True
    // means that a reference reads the field.
    rf_value *consumed;
    rf_value *unknowns; // for each placeholder, the label of the resource that gives its value

    const rf_value *pruned; // as from rf_prune_keys; NULL until the pruning begins
    const char *prune_obstacle;

    rf_plan_change *changes, **changes_end;
    rf_value *drift, *approvals, *problems, *notes;
};

// plan.c
bool rf_plan_settle(rf_plan *plan, int64_t now, int64_t *wake); // one round of rf_plan_advance
// Supposes the approvals that resources wait for. False if there is none.
bool rf_plan_approve(rf_plan *plan);

// model.c
// Notes which fields of other resources this resource reads, so that the model can supply them.
void rf_model_learn(rf_plan *plan, const rf_resource *resource);
// Answers a read from the model. NULL if only the cloud can answer, in which case the task's inputs
// are stripped of placeholders.
const rf_found *rf_model_read(rf_plan *plan, rf_arena *arena, rf_task *task);
// Answers a read of the resource from the journal, for want of a cluster.
rf_result rf_model_recall(const rf_resource *resource, const rf_task *task);
// Applies the write of the resource's open intent to the model. Gives the object's id.
const char *rf_model_write(rf_plan *plan, const rf_resource *resource);
// The JSON of RF_TASK_USERS, without the users that the plan has changed or deleted.
const char *rf_model_users(rf_plan *plan, rf_arena *arena, const char *users);
bool rf_model_has(rf_plan *plan, const rf_kind *kind, const rf_identity *identity);
// The text for people: each placeholder becomes "(known after RESOURCE)", and secrets are redacted.
const char *rf_model_readable(rf_plan *plan, const char *text);

// functions.c
const rf_run_memory *rf_plan_run_memory(const rf_plan_subject *subject); // for rf_local
// Takes RF_STEP_RUN. Sets subject->reading unless the run has ended already.
void rf_plan_start_run(rf_plan *plan, rf_plan_subject *subject);
void rf_plan_poll_functions(rf_plan *plan, int64_t *wake); // needs a flushed graph

// changes.c
// Adds the event to the subject's change. Call it before the event is folded.
void rf_plan_record(rf_plan *plan, rf_plan_subject *subject, const rf_event *event);
// Starts an entry of the report, and adds it to the list.
rf_value *rf_plan_entry(rf_plan *plan, rf_value *list, const char *key);
void rf_plan_problem(rf_plan *plan, const char *key, const char *reason, const char *message);

// steps.c
// Notes what the event means for the subject's step. Call it before the event is folded.
void rf_plan_note_step(rf_plan *plan, rf_plan_subject *subject, const rf_event *event);
const rf_value *rf_plan_steps(rf_plan *plan);  // a Plan's spec.steps; call it before the report
const rf_value *rf_plan_pruned(rf_plan *plan); // its spec.prune

// harms.c
// Adds the event's harms to the change. Call it before the event is folded.
void rf_plan_note_harms(rf_plan *plan, rf_plan_change *change, const rf_event *event);

// settings.c
// As rf_plan_fields, for annotations, labels, policies and the fields that only steer refold.
const rf_value *rf_plan_settings(rf_plan *plan, const rf_plan_subject *subject);

// fields.c
// A list of {path, from, to, forcesReplacement}, for the kind's fields that differ.
const rf_value *rf_plan_fields(rf_plan *plan, const rf_kind *kind, const rf_value *before,
                               const rf_value *after, const rf_value *forced);

#endif
