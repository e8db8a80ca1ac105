// The keys `items`, `only` and `except`, with which several forms choose entries from a list.
#ifndef ADAPTERS_CLOUD_FORMS_SELECTION_H
#define ADAPTERS_CLOUD_FORMS_SELECTION_H

#include "adapters/cloud/table/check.h"
#include "adapters/cloud/table/section.h"

rf_selection rf_selection_parse(rf_section *keys);
// Checks the paths against the reply to the call.
void rf_selection_check(rf_table_checker *checker, const rf_selection *selection,
                        const rf_call_spec *request);
// The list of the chosen entries in `from`. Never NULL.
const rf_value *rf_select(rf_operation *op, const rf_selection *selection, const rf_value *from);

#endif
