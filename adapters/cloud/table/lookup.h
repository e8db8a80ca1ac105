// The key `read.lookup`, which finds a value that the read needs, such as the id for a name.
#ifndef ADAPTERS_CLOUD_TABLE_LOOKUP_H
#define ADAPTERS_CLOUD_TABLE_LOOKUP_H

#include "adapters/cloud/table/check.h"
#include "adapters/cloud/table/section.h"

// NULL if the read has no lookup. The other functions then do nothing.
const rf_lookup *rf_lookup_parse(rf_section *read);
void rf_lookup_check(rf_table_checker *checker, const rf_lookup *lookup);
// Sets the lookup's variable if the task needs it, or sets *absent if there is no object to read.
// Returns false if the run has stopped, as in operation.h.
bool rf_lookup_run(rf_operation *op, bool *absent);

#endif
