// When an object in a cluster counts as ready: the policies of an Object's spec.readiness.
#ifndef ENGINE_OBJECT_READINESS_H
#define ENGINE_OBJECT_READINESS_H

#include "refold/kind.h"

typedef enum {
    RF_READY_WHEN_CREATED,  // SuccessfulCreate
    RF_READY_BY_CONDITION,  // DeriveFromObject
    RF_READY_WHEN_ALL_TRUE, // AllTrue
    RF_READY_BY_QUERY,      // DeriveFromCelQuery
} rf_readiness_policy;

typedef struct {
    rf_readiness_policy policy;
    const char *query;
} rf_readiness;

// The policy of a resource of a cluster kind, from its whole manifest. For a kind other than
// Object, a managed resource follows its Ready condition, and anything else need only exist.
rf_readiness rf_readiness_of(const rf_kind *kind, const rf_value *manifest);
// Checks a celQuery's syntax, and the names and types that it uses.
RF_MUST_CHECK bool rf_check_readiness_query(const char *query, rf_error *err);
// Why the live object isn't ready, or NULL if it is. The text quotes no condition's message, so
// that it changes seldom.
const char *rf_why_not_ready(rf_arena *arena, rf_readiness readiness, const rf_value *live);

#endif
