// Admission of a single record, to an empty log that has no keys.
#ifndef TEST_SUPPORT_ADMIT_H
#define TEST_SUPPORT_ADMIT_H

#include "engine/admission/admission.h"

// Fills *request. The record must not be one that abandons a request, which has no event.
// For a record that admission skips, the event's source is RF_NONE, and nothing else is set.
rf_event admit_alone(rf_arena *arena, const rf_catalog *catalog, const rf_record *record,
                     rf_request *request);

#endif
