// Reads the long-running operations that AWS's APIs return: EKS's and MSK's updates, and IAM's
// deletions of service-linked roles.
#ifndef ADAPTERS_AWS_LONG_RUNNING_H
#define ADAPTERS_AWS_LONG_RUNNING_H

#include "adapters/cloud/long_running.h"

// Takes the reply to a write or to a poll. Any reply is safe to pass.
rf_long_running rf_aws_read_operation(rf_arena *arena, const rf_reply *reply);

#endif
