// What the hooks of RDS's instances and clusters share.
#ifndef ADAPTERS_AWS_HOOKS_RDS_DATABASE_H
#define ADAPTERS_AWS_HOOKS_RDS_DATABASE_H

#include "adapters/aws/hooks/hooks.h"

// A member's value once RDS has made the changes that it has queued.
const rf_value *rf_rds_coming(const rf_value *item, const char *member);
// Whether two of an engine's versions differ at most in their minor parts. `engine` may be NULL.
bool rf_rds_same_major_version(const char *engine, const char *a, const char *b);

// Shows the manifest's spelling of a version or a KMS key that the database satisfies, and fails a
// copy that lacks the wanted encryption. With `upgrades_itself`, a later minor version will do.
void rf_rds_describe(rf_operation *op, rf_value *fields, bool upgrades_itself);

#endif
