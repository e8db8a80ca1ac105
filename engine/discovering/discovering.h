// Runs a survey against the real clouds, in an event loop of its own.
#ifndef ENGINE_DISCOVERING_DISCOVERING_H
#define ENGINE_DISCOVERING_DISCOVERING_H

#include "engine/discover/survey.h"
#include "engine/runtime/runtime.h"

// Returns once every task has ended. Fails at the options' time-out, since findings that lack an
// unknown part would pass for whole ones.
RF_MUST_CHECK bool rf_survey_run(rf_survey *survey, const rf_runtime_options *options,
                                 rf_error *err);

#endif
