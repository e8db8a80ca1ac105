// IAM actions, and the policies that allow them.
#ifndef ADAPTERS_AWS_POLICY_H
#define ADAPTERS_AWS_POLICY_H

#include "refold/value.h"

// These are the members of rf_dialect with the same names.
bool rf_aws_only_reads(const char *call);
const char *rf_aws_usual_permission(rf_arena *arena, const char *api, const char *call);
// The service's name in its actions and its ARNs, which isn't always botocore's name for it.
const char *rf_aws_service_prefix(const char *api);
const rf_value *rf_aws_permission_documents(rf_arena *arena, const rf_value *permissions);
// Those documents with one more statement: in the last of them if it fits, and else in a new one.
const rf_value *rf_aws_add_statement(rf_arena *arena, const rf_value *documents,
                                     const rf_value *statement);

#endif
