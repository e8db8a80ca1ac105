// A dry run: what some requests would lead to. A plan folds the requests into a private state and
// takes the steps that rf_next_step gives. Reads go to the cloud, calls to the functions, and
// writes only to a model of the cloud. Nothing is appended to the log.
#ifndef ENGINE_PLAN_PLAN_H
#define ENGINE_PLAN_PLAN_H

#include "engine/plan/prune.h"
#include "refold/cloud.h"
#include "refold/functions.h"
#include "refold/request.h"
#include "refold/state.h"

typedef struct rf_plan rf_plan;

// One record of a request that is yet to be planned or sent.
typedef struct {
    const char *key;
    rf_request request; // `following` is filled in
} rf_dry_record;

// Of the lists `losses` and `kept`, which a rollback adds to its report.
#define RF_LOSSES_HEADING "Can't come back:"
#define RF_KEPT_HEADING "Left as it is:"

// The cloud's answers to the reads of earlier plans. Start with a zeroed one, and free both
// members.
typedef struct {
    rf_arena arena;
    rf_map results;
} rf_read_cache;

typedef struct {
    rf_state *state;         // borrowed; the plan folds made-up events into it
    rf_cloud *cloud;         // borrowed
    rf_functions *functions; // borrowed; NULL if no function has an address
    rf_catalog *catalog;     // the plan adds the kinds of XRDs
    struct rf_keys *keys;    // for the secrets that composites render; may be NULL
    const char *team;        // whose requests these are; NULL for the administrators
    const char *name;        // of the Plan, if the dry run is to be saved or checks one
    rf_read_cache *cache;    // borrowed; may be NULL
    bool has_cluster; // else plain and delegated objects are taken to be as they were last read
    int64_t now, call_timeout, visibility_window;
} rf_plan_options;

rf_plan *rf_plan_new(const rf_plan_options *options);
void rf_plan_free(rf_plan *plan); // close the cloud and the functions first

// Adds one record of a request. The whole request is admitted or refused at its last record, whose
// `following` is 0.
void rf_plan_request(rf_plan *plan, const char *key, const rf_request *request);
// Takes the requests' steps, then prunes unless `prune` is NULL. It acts as if every approval that
// a resource waits for had been given, and marks the changes that follow as `afterApproval`. True
// once nothing is left to do. Else call again when the cloud's or the functions' fd is readable, or
// at *wake.
bool rf_plan_advance(rf_plan *plan, const rf_prune *prune, int64_t now, int64_t *wake);
const char *rf_plan_prune_obstacle(const rf_plan *plan); // why nothing is pruned, or NULL
void rf_plan_note(rf_plan *plan, const char *line);

// The object of `plan -o json`, without secrets. It borrows from the plan and the state.
const rf_value *rf_plan_report(rf_plan *plan);
// Why the plan can't be carried out to its end, as one line, or NULL.
const char *rf_plan_unfinished(rf_plan *plan, const rf_value *report);
// These print a report. Text from manifests or the cloud can't act as terminal escapes or Markdown.
const char *rf_plan_text(rf_arena *arena, const rf_value *report, bool colour);
const char *rf_plan_markdown(rf_arena *arena, const rf_value *report);

#endif
