// Reads the long-running operations that Google's APIs return.
#ifndef ADAPTERS_GCP_LONG_RUNNING_H
#define ADAPTERS_GCP_LONG_RUNNING_H

#include "adapters/cloud/long_running.h"
#include "adapters/gcp/reply.h"

// Whether a reply's body is an operation: either one that can be polled, or one that has ended.
bool rf_gcp_is_operation(const rf_value *body);
// Any value is safe to pass. `asked` is the call that returned the body.
rf_long_running rf_gcp_read_operation(rf_arena *arena, const rf_gcp_asked *asked,
                                      const rf_value *body);

#endif
