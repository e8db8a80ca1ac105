// Runs a plan on the event loop: it reads the real cloud, and writes nowhere.
#ifndef ENGINE_RUNTIME_DRY_RUN_H
#define ENGINE_RUNTIME_DRY_RUN_H

#include "engine/plan/plan.h"
#include "engine/runtime/runtime.h"
#include "refold/plan_check.h"

// Set the first group and zero the rest.
typedef struct {
    const rf_manifests *manifests; // to apply; their secrets get sealed
    const rf_prune *prune;         // NULL to prune nothing
    bool adopt;
    // If `manifests` is NULL: the records of one request, with their secrets sealed.
    const rf_dry_record *records;
    size_t record_count;
    const char *name; // of the Plan, if the dry run is to be saved

    const rf_value *saved;      // with a name: the manifest of the Plan
    const rf_value *report;     // the result, as rf_plan_report gives it
    const char *prune_obstacle; // why the pruning would not happen, or NULL

    // Private.
    rf_cloud *cloud;
    rf_functions *functions;
    rf_plan *plan;
} rf_dry_run;

// Uses the options' catalogue, keys, cloud settings, functions and timeout. The state is changed,
// and is good for nothing else afterwards. Free the dry run whether or not this succeeds.
RF_MUST_CHECK bool rf_dry_run_on(rf_dry_run *run, rf_state *state,
                                 const rf_runtime_options *options, rf_error *err);
void rf_dry_run_free(rf_dry_run *run); // the report goes with it

// plan_check.c: the dry runs by which a worker checks saved plans. The checker borrows the options
// and the loop, which each check's replies wake. It opens nothing until a check starts.
rf_plan_checker *rf_plan_checker_new(const rf_runtime_options *options, rf_loop *loop);
void rf_plan_checker_free(rf_plan_checker *checker); // may be NULL

#endif
