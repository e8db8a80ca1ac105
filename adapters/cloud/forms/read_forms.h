// The named forms that shape a read. Each is a key of the call table, and has a file here.
//
// A form's `parse` gives NULL if the table doesn't use the form, and its other functions then do
// nothing. Functions that take an operation follow the convention in operation.h.
#ifndef ADAPTERS_CLOUD_FORMS_READ_FORMS_H
#define ADAPTERS_CLOUD_FORMS_READ_FORMS_H

#include "adapters/cloud/table/check.h"
#include "adapters/cloud/table/section.h"

// picks.c: `picks` names parts of the item's lists, so that plain paths can reach them.
const rf_picks *rf_picks_parse(rf_section *calls);
// The field as $item shows it without the entries that only `orNamedIn` adds. Gives `whole` for a
// field that no pick names.
const rf_value *rf_picks_without_named(rf_operation *op, const rf_field *field,
                                       const rf_value *whole);
// The item with a member added for each pick, which also becomes $item. NULL gives NULL.
const rf_value *rf_picks_add(rf_operation *op, const rf_value *item);

// switches.c: `switches` are booleans in atProvider that the cloud shows as a state.
const rf_switches *rf_switches_parse(rf_section *calls);
void rf_switches_describe(rf_operation *op, const rf_value *item, rf_value *fields);

// queued.c: `queued` is where the item holds the changes that the cloud will make later.
void rf_queued_describe(rf_operation *op, const rf_value *item, rf_value *fields);

// respelled.c: `respelled` lists the fields that a read doesn't show as the manifest gave them.
const rf_respellings *rf_respellings_parse(rf_section *calls);
void rf_respellings_describe(rf_operation *op, rf_value *fields);

// denied.c: `deniedIfMissing` tells an absent object from a denial.
void rf_denied_parse(rf_section *calls, rf_table *table);
void rf_denied_check(rf_table_checker *checker, const rf_denied *form);

// sweep.c: `sweep` reads many objects from one listing of the whole account.
const rf_sweep *rf_sweep_parse(rf_section *calls);
void rf_sweep_check(rf_table_checker *checker, const rf_sweep *sweep);
// Leaves *items NULL if the object is to be read by itself.
bool rf_sweep_items(rf_operation *op, const rf_value **items);
// The same for the listings' whole entry, from which those items are chosen.
bool rf_sweep_entry(rf_operation *op, const rf_value **found);

// token_record.c: `tokenRecord` finds a create's token in the cloud's record of its requests.
const rf_token_record *rf_token_record_parse(rf_section *calls);
void rf_token_record_check(rf_table_checker *checker, const rf_token_record *form);
// After a lost reply, gives $item the task's token if the record shows that the create made it.
bool rf_token_record_note(rf_operation *op, rf_owner_tags *owner_tags);

#endif
