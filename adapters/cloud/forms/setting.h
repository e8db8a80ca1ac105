// The form `setting`: a kind that is one setting of a parent object, such as a bucket's encryption.
//
//     setting:
//       stock: {"OwnershipControls.Rules[0].ObjectOwnership": BucketOwnerEnforced}
//
// The cloud gives every parent this setting, so there is always something to read, and a delete can
// only put back the stock (default) value. A setting with its stock value therefore counts as
// absent, unless a resource holds it. A resource holds the setting from refold's create until its
// delete, and also when the resource's external name asks to adopt it.
//
// Functions that take an operation follow the convention in operation.h, and do nothing for a table
// without this form.
#ifndef ADAPTERS_CLOUD_FORMS_SETTING_H
#define ADAPTERS_CLOUD_FORMS_SETTING_H

#include "adapters/cloud/table/check.h"
#include "adapters/cloud/table/section.h"

void rf_setting_parse(rf_section *calls, rf_table *table);
void rf_setting_check(rf_table_checker *checker);
bool rf_setting_is_held(const rf_operation *op);
// For a create or an update: adds the present values at the `keep` paths that the parameters lack.
rf_value *rf_setting_keep(rf_operation *op, rf_value *params);
// Records in a delete's result that the resource no longer holds the setting.
void rf_setting_release(rf_operation *op);

#endif
