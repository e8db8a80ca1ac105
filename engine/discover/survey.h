// A survey finds the cloud objects that no resource holds, and writes manifests for them. It does
// no I/O: its caller runs the tasks that it asks for, none of which writes.
//
//     while there is a task from rf_survey_next, or one is under way:
//         start it, and give its result to rf_survey_take
//     rf_survey_finish
#ifndef ENGINE_DISCOVER_SURVEY_H
#define ENGINE_DISCOVER_SURVEY_H

#include "engine/discover/tfstate.h"
#include "refold/cloud.h"
#include "refold/state.h"

// Everything is borrowed, and must stay as it is while the survey lives.
typedef struct {
    const rf_catalog *catalog;
    const rf_state *state;
    const rf_value *kinds;       // the ids of the kinds to print; NULL for all
    const char *cloud;           // whose kinds "all" means, unless there is a `terraform`
    const char *region;          // NULL if none was given
    const char *namespace;       // NULL for cluster-scoped manifests
    const rf_tfstate *terraform; // the objects to read in place of a listing, or NULL
    // In place of a listing of the account: the keys of resources of the catalogue's kinds. Only
    // those kinds' `additions` are listed, and the findings have `additions` and no manifests.
    const rf_value *parents;
} rf_survey_terms;

typedef struct {
    const rf_value *manifests; // sorted by kind and name
    // Lists of lines. The first say what was left out and why, and the second what failed.
    const rf_value *notes, *failures;
    size_t held; // objects that resources of the log hold already
    // {PARENT'S KEY: [words, ...]}, for the children that no resource holds and the cloud didn't
    // make.
    const rf_value *additions;
} rf_findings;

typedef struct rf_survey rf_survey;
typedef struct rf_inquiry rf_inquiry; // a task, and what it is for

// The survey and its findings live in the arena. Fails if the terms lack a region that is needed.
rf_survey *rf_survey_new(rf_arena *arena, const rf_survey_terms *terms, rf_error *err);
void rf_survey_free(rf_survey *survey);

rf_inquiry *rf_survey_next(rf_survey *survey); // NULL if there is none for now
const rf_task *rf_inquiry_task(const rf_inquiry *inquiry);
void rf_survey_take(rf_survey *survey, rf_inquiry *inquiry, const rf_result *result);
rf_findings rf_survey_finish(rf_survey *survey);

// The permissions that a survey on these terms needs in their `cloud`, as rf_cloud_add_permissions
// takes them: an rf_kind_use for each kind.
rf_buf rf_survey_uses(rf_arena *arena, const rf_survey_terms *terms);

#endif
