// --delegate: an operator's patterns of API groups, which the log keeps as Delegations so that
// clients and other workers need no flag.
#ifndef ENGINE_RUNTIME_DELEGATION_H
#define ENGINE_RUNTIME_DELEGATION_H

#include "refold/worker.h"

// Checks a list of patterns, which may be NULL, and delegates them in this process's catalogue.
RF_MUST_CHECK bool rf_delegate_groups(rf_catalog *catalog, const rf_value *patterns, rf_error *err);
// Submits a Delegation for each of those patterns that the worker's state lacks.
void rf_record_delegations(rf_worker *worker, const rf_value *patterns, const char *actor);

#endif
