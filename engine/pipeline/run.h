// What run.c, which runs the steps, shares with answer.c, which writes their outcome.
#ifndef ENGINE_PIPELINE_RUN_H
#define ENGINE_PIPELINE_RUN_H

#include "engine/pipeline/inputs.h"
#include "engine/pipeline/secrets.h"

// All of this may hold secrets in clear, except where it says otherwise.
typedef struct {
    const rf_catalog *catalog;
    const rf_value *last;         // the previous answer, sealed
    bool publishes;               // the composite has connection details
    const rf_value *allowed_keys; // the XRD's connectionSecretKeys
    const rf_value *spec;         // the composite's, sealed
    const rf_value *desired;      // of the last response
    // One {step, function, added, changed, removed, required, results} for each step that began.
    // The results are as a response has them.
    rf_value *steps;
    rf_value *conditions; // as responses have them
    const char *fatal;
    int64_t ttl;
} rf_outcome_of_run;

// NULL if a secret can't be sealed.
const rf_value *rf_answer_of(rf_secrets *secrets, const rf_outcome_of_run *outcome, rf_error *err);

#endif
