// Reads the long-running operations that Google's APIs return.
#ifndef ADAPTERS_GCP_LONG_RUNNING_H
#define ADAPTERS_GCP_LONG_RUNNING_H

#include "adapters/cloud/long_running.h"

// Whether a reply's body is an operation: either one that can be polled, or one that has ended.
bool rf_gcp_is_operation(const rf_value *body);
// Any value is safe to pass. No string of the list `secrets` appears in the code or the reason.
rf_long_running rf_gcp_read_operation(rf_arena *arena, const rf_value *body,
                                      const rf_value *secrets);

#endif
