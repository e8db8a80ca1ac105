// What the hooks of Cloud SQL's kinds share.
#ifndef ADAPTERS_GCP_HOOKS_CLOUD_SQL_H
#define ADAPTERS_GCP_HOOKS_CLOUD_SQL_H

#include "adapters/cloud/table/operation.h"

// A `fetch` hook for an instance, or for something in the instance $instance. Cloud SQL may answer
// 403 about an instance that doesn't exist, so this then looks in the project's listing.
bool rf_sql_fetch(rf_operation *op, const rf_value **item);

#endif
